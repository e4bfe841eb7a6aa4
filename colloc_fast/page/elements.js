"use strict";
// The elements that all pages share. Corpus text enters a page only through `h`, and so only as text.

const byId = (id) => document.getElementById(id);
const LANGUAGE = document.documentElement.dataset.language ?? "";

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
const corpusText = (text, name = "span") => h(name, { lang: LANGUAGE, dir: "auto" }, text);
const figure = (text) => h("span.figure", text);

function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span.bar", filled);
}

/** A sentence, given in parts of which every second one is marked, and its source. */
function quote(parts, source) {
  const marked = parts.map((part, at) => (at % 2 ? h("mark", part) : part));
  return h("li", { dir: "auto" }, h("span", { lang: LANGUAGE }, marked), h("cite", source));
}

const showMore = (next, left) => `Show ${next} more${left > next ? ` of ${number(left)}` : ""}`;

/** How far each long list was unfolded. A page that keeps this in its address replaces both. */
const unfolded = { recall: () => 0, note() {} };

/** A list that draws its first items, and more on request, so that its length costs nothing. */
function longList(name, items, draw, first, step = 100, label = showMore) {
  const list = h(name);
  const more = h("button.more", { type: "button" });
  const extend = (count) => {
    const shown = list.children.length;
    for (const item of items.slice(shown, shown + count)) list.append(h("li", draw(item)));
    const left = items.length - list.children.length;
    more.hidden = !left;
    more.textContent = label(Math.min(step, left), left);
    return list.children[shown];
  };
  more.onclick = () => {
    extend(step).querySelector("a, summary, button")?.focus();
    unfolded.note(items, list.children.length);
  };
  extend(Math.max(first, unfolded.recall(items)));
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
