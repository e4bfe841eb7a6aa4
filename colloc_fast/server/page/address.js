// A view is its address: "#view=lines&q=…". The server takes the same parameters.

/** A route's parameters. A list repeats its name; what is empty is left out. */
function parameters(route) {
  const pairs = Object.entries(route).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value || value === 0));
}

function currentRoute() {
  const given = new URLSearchParams(location.hash.slice(1));
  return {
    ...Object.fromEntries(given),
    where: given.getAll("where"),
    against: given.getAll("against"),
  };
}

const hrefOf = (route) => `#${parameters(route)}`;
const goTo = (route) => (location.hash = hrefOf(route));
const apiAddress = (name, route) =>
  `api/${name}?${parameters({ ...route, view: "", open: "", title: "" })}`;

/** Keeps a change within the view in the address, without a step for Back. */
function amend(changes) {
  history.replaceState(history.state, "", hrefOf({ ...currentRoute(), ...changes }));
}

/** The route of a query's lines. `title` is its wording, for those who do not read queries. */
const linesOf = (q, title, scope = {}) => ({ view: "lines", q, title, ...scope });

async function request(name, route, method = "GET") {
  const response = await fetch(apiAddress(name, route), { method }).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 400) throw new Error((await response.json()).error);
  throw new Error(!response || response.status === 403 ? T.serverGone : T.serverFault);
}

/** The server's answer. If it takes long work, the progress is shown meanwhile. */
async function ask(name, route = {}) {
  const response = await request(name, route);
  const answer = await (response.status === 202
    ? runTask({ ...route, view: name }, "dictionary")
    : response.json());
  if (!answer) throw new DOMException(T.cancelled, "AbortError");
  return answer;
}
