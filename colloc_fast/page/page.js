// The frame of an offline page: its data, search box and list of words.

const DATA = JSON.parse(byId("data").textContent);
const TITLE = document.title;
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'").trim();

/** The items whose `keys` match a folded query: wholly, then at the start, then anywhere. */
function matching(items, query) {
  const [whole, start, inside] = [[], [], []];
  for (const item of items) {
    if (!item.keys.some((key) => key.includes(query))) continue;
    if (item.keys.includes(query)) whole[item.keys[0] === query ? "unshift" : "push"](item);
    else (item.keys.some((key) => key.startsWith(query)) ? start : inside).push(item);
  }
  return [...whole, ...start, ...inside];
}

/**
 * Runs the page.
 * `find(query)` gives sections of the list of words: {title, items, first, describe}, where
 * `describe(item)` is {text, count, route}. `show(route, memory)` draws an address, and may
 * return the element to go to. What it leaves in `memory` is there when Back or Forward returns.
 */
function start({ find, show }) {
  const [search, results, main] = ["search", "results", "main"].map(byId);
  let topBeforeSearch = 0;

  // On a phone the results take the page's place, so its scroll position must be kept for it.
  function setSearching(on) {
    const isHidden = !main.offsetParent;
    if (!isHidden) topBeforeSearch = scrollY;
    document.body.classList.toggle("searching", on);
    if (isHidden && !on) scrollTo(0, topBeforeSearch);
  }

  function cancel() {
    search.value = "";
    setSearching(false);
    list();
  }

  function markCurrent() {
    const here = currentRoute().word;
    for (const link of results.querySelectorAll("a")) {
      link.ariaCurrent = here && link.hash === address({ word: here }) ? "page" : null;
    }
  }

  function list() {
    const sections = find(fold(search.value)).filter(({ items }) => items.length);
    const draw = ({ title, items, first, describe }) => {
      const link = (item) => {
        const { text, count, route } = describe(item);
        const properties = { href: address(route), tabIndex: -1 };
        return h("a", properties, corpusText(text), figure(number(count)));
      };
      return h("section", h("h2.caption", title), longList("ul", items, link, first));
    };
    results.replaceChildren(...sections.map(draw));
    if (!sections.length) results.append(h("p.empty", "Nothing matches. Try a shorter part."));
    // The list is one stop for Tab; the arrow keys move within it.
    for (const more of results.querySelectorAll("button")) more.tabIndex = -1;
    results.querySelector("a")?.removeAttribute("tabindex");
    results.scrollTop = 0;
    const found = sections.reduce((sum, { items }) => sum + items.length, 0);
    byId("status").textContent = counted(found, "result");
    markCurrent();
  }

  function draw(route, visit) {
    const target = show(route, (visit.memory ??= {}));
    const heading = main.querySelector("h1").textContent;
    document.title = location.hash.length > 1 ? `${heading} · ${TITLE}` : TITLE;
    markCurrent();
    scrollTo(0, visit.top ?? 0);
    (main.contains(visit.focus) ? visit.focus : (target ?? main)).focus({ preventScroll: true });
    if (target && !visit.top && target.parentNode.getBoundingClientRect().bottom > innerHeight) {
      target.scrollIntoView();
    }
  }

  search.oninput = () => {
    setSearching(true);
    list();
  };
  search.onclick = () => setSearching(true);
  byId("cancel").onclick = cancel;
  byId("finder").onsubmit = (event) => event.preventDefault();
  // A link to the present address changes no hash.
  addEventListener("click", ({ target }) => {
    if (target.closest("nav a, #home")?.hash === location.hash) restart();
  });
  addEventListener("keydown", (event) => {
    // While Japanese is being typed, these keys belong to the input method. Safari says so by 229.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = [search, ...results.querySelectorAll("a, button:not([hidden])")];
    const at = stops.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === search) {
      results.querySelector("a")?.click();
    } else if (step && at >= 0) {
      stops[at + step]?.focus();
    } else if (event.key === "Escape" && at >= 0) {
      cancel();
      search.focus();
    } else {
      return;
    }
    event.preventDefault();
  });

  list();
  const restart = followAddresses(draw, () => setSearching(false));
}
