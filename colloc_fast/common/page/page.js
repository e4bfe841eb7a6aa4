"use strict";
// What both pages share. Corpus text enters the page only through `h`, and so only as text.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const LANGUAGE = byId("search").lang;
const TITLE = document.title;

/** An element: h("a.chip", {href}, "text"). Properties are optional; false children are skipped. */
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...children.flat().filter(Boolean));
  return element;
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'").trim();
const address = (route) => `#${new URLSearchParams(route)}`;
const corpusText = (text, name = "span") => h(name, { lang: LANGUAGE }, text);
const figure = (text) => h("span.figure", text);

function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span.bar", filled);
}

/** A sentence, given in parts of which every second one is marked, and its source. */
function quote(parts, source) {
  const marked = parts.map((part, at) => (at % 2 ? h("mark", part) : part));
  return h("li", corpusText(marked), h("cite", source));
}

/** A list that draws its first items, and more on request, so that its length costs nothing. */
function longList(name, items, draw, first, step = 100) {
  const list = h(name);
  const more = h("button.more", { type: "button" });
  const extend = (count) => {
    const shown = list.children.length;
    for (const item of items.slice(shown, shown + count)) list.append(h("li", draw(item)));
    const left = items.length - list.children.length;
    more.hidden = !left;
    more.textContent = left > step ? `Show ${step} more of ${number(left)}` : `Show ${left} more`;
    return list.children[shown];
  };
  more.onclick = () => extend(step).querySelector("a, summary, button")?.focus();
  extend(first);
  return h("div", list, more);
}

/** A <details> whose body is made when it is first opened. */
function disclosure(name, summary, makeBody, open = false) {
  const details = h(name, { open }, h("summary", summary));
  const fill = () => details.open && details.children.length === 1 && details.append(makeBody());
  details.addEventListener("toggle", fill);
  fill();
  return details;
}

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
  const setSearching = (on) => document.body.classList.toggle("searching", on);

  function markCurrent() {
    const here = new URLSearchParams(location.hash.slice(1)).get("word");
    for (const link of results.querySelectorAll("a")) {
      link.ariaCurrent = here !== null && link.hash === address({ word: here }) ? "page" : null;
    }
  }

  function list() {
    const sections = find(fold(search.value)).filter(({ items }) => items.length);
    const draw = ({ title, items, first, describe }) => {
      const link = (item) => {
        const { text, count, route } = describe(item);
        return h("a", { href: address(route) }, corpusText(text), figure(number(count)));
      };
      return h("section", h("h2.caption", title), longList("ul", items, link, first));
    };
    results.replaceChildren(...sections.map(draw));
    if (!sections.length) results.append(h("p.empty", "Nothing matches. Try a shorter part."));
    results.scrollTop = 0;
    const found = sections.reduce((sum, { items }) => sum + items.length, 0);
    byId("status").textContent = counted(found, "result");
    markCurrent();
  }

  const visits = new Map(); // by the number that each entry of the history is given
  let visit = {};
  history.scrollRestoration = "manual";

  function go() {
    Object.assign(visit, { top: scrollY, focus: document.activeElement });
    setSearching(false);
    if (!history.state) history.replaceState(Math.random() + 1, "");
    if (!visits.has(history.state)) visits.set(history.state, { memory: {} });
    visit = visits.get(history.state);
    const route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const target = show(route, visit.memory);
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
  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    results.querySelector("a")?.click();
  };
  // A link to the present address changes no hash.
  addEventListener("click", ({ target }) => {
    if (target.closest("nav a, #home")?.hash !== location.hash) return;
    visits.delete(history.state);
    go();
  });
  addEventListener("hashchange", go);
  addEventListener("keydown", (event) => {
    // While Japanese is being typed, these keys belong to the input method.
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = [search, ...results.querySelectorAll("a, button:not([hidden])")];
    const at = stops.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "/" && !event.target.matches("input")) {
      search.focus();
      search.select();
    } else if (step && at >= 0) {
      stops[at + step]?.focus();
    } else if (event.key === "Escape" && at >= 0) {
      search.value = "";
      setSearching(false);
      list();
      search.focus();
    } else {
      return;
    }
    event.preventDefault();
  });

  list();
  go();
}
