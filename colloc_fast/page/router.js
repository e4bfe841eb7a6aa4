// A view is its address: "#view=lines&q=…". The offline pages and the server's share this router.

/** A route's parameters. A list repeats its name; what is empty is left out. */
function parameters(route) {
  const pairs = Object.entries(route).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value || value === 0));
}

function currentRoute() {
  const given = new URLSearchParams(location.hash.slice(1));
  const lists = ["where", "against", "within", "opened", "more", "pick"].map((name) => [name, given.getAll(name)]);
  return Object.fromEntries([...given, ...lists]);
}

const address = (route) => `#${parameters(route)}`;
const goTo = (route) => (location.hash = address(route));

/** Keeps a change within the view in the address, without a step for Back. */
function amend(changes) {
  history.replaceState(history.state, "", address({ ...currentRoute(), ...changes }));
}

/**
 * Calls `show(route, visit)` now and for each new address, after `leave()`. Back and Forward
 * return to the same `visit`, with the `top` and `focus` that it was left at. The function
 * returned starts a visit afresh.
 */
function followAddresses(show, leave) {
  const visits = new Map(); // by the number that each entry of the history is given
  let visit = {};

  function go() {
    leave?.();
    if (byId("main").ariaBusy !== "true") {
      Object.assign(visit, { top: scrollY, focus: document.activeElement });
    }
    if (!history.state?.id) history.replaceState({ id: Math.random() + 1 }, "");
    if (!visits.has(history.state.id)) visits.set(history.state.id, { top: history.state.top });
    show(currentRoute(), (visit = visits.get(history.state.id)));
  }

  // The browser would restore the place before the view is there.
  history.scrollRestoration = "manual";
  addEventListener("beforeunload", () => history.replaceState({ ...history.state, top: scrollY }, ""));
  addEventListener("hashchange", go);
  addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    if (event.key !== "/" || !isPlain || event.target.matches("input, select")) return;
    event.preventDefault();
    byId("search").focus();
    byId("search").select();
  });
  go();
  return () => {
    history.replaceState(null, "");
    go();
  };
}
