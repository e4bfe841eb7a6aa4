
// The dictionary. Addresses: #word=示す, #word=示す&entry=PATTERN, #text=QUERY, and # for all.

const { entries, headwords } = DATA;
const filters = byId("filters");
const GAP = " … ";
const SCORES = {
  assoc: "Assoc",
  log_dice: "logDice",
  log_likelihood: "Log-likelihood",
  salience: "Salience",
};
const byText = new Map(headwords.map((word) => [word.text, word]));
// Gaps and spaces need not be typed.
const squeeze = (text) => text.replace(/[\s~]|\.\.\./g, "");

for (const word of headwords) {
  word.keys = [word.text, ...word.forms, ...word.bases].map(fold);
  word.size = 0;
  for (const [, numbers] of word.frames) {
    word.size += numbers.length;
    for (const at of numbers) entries[at].headword ??= word.text;
  }
}
for (const entry of entries) entry.keys = entry.variants.map(([text]) => squeeze(fold(text)));

let view; // {word, groups: [[frame, entries]]}, before filtering

const wording = (text, name = "span") =>
  corpusText(text.split(GAP).flatMap((run, at) => [at && h("span.gap", GAP), run]), name);
const routeOf = (entry, word = entry.headword) => ({ word, entry: entry.pattern });
const wordLink = (text, name) => h(name, { href: address({ word: text }), lang: LANGUAGE }, text);
const section = (title, content) => h("section", h("h3.caption", title), content);

function tree({ words, slots }) {
  const node = (place) => {
    const [label, , , isContent] = words[place];
    const children = [...words.keys()].filter((other) => words[other][1] === place);
    children.sort((a, b) => words[a][2] - words[b][2]);
    const below = children.map(node);
    if (!below.length && slots.some(([at]) => at === place) && !isContent) {
      below.push(h("li", corpusText("～", "span.node.open")));
    }
    const name = isContent ? "node.content" : "node";
    const own = byText.has(label) ? wordLink(label, `a.${name}`) : corpusText(label, `span.${name}`);
    return h("li", own, below.length && h("ul", below));
  };
  return h("div.tree", h("ul", node(0)));
}

function variants(entry) {
  const row = (name, count) => {
    const share = count / entry.count;
    const percent = share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
    return h("li", name, bar(share), figure(percent), figure(number(count)));
  };
  const rest = entry.variants.reduce((left, [, count]) => left - count, entry.count);
  return h(
    "ul.variants",
    entry.variants.map(([text, count]) => row(wording(text), count)),
    rest && row(figure(counted(entry.others, "other")), rest),
  );
}

function slot([, text, fillers]) {
  const chip = ([word, count]) => h("span.chip", corpusText(word), figure(number(count)));
  return h("li", corpusText(text), h("span.chips", fillers.map(chip)));
}

function body(entry) {
  const scores = [
    ...Object.entries(SCORES).map(([key, name]) => [name, entry[key].toFixed(2)]),
    ["Documents", number(entry.documents)],
    ["Size", number(entry.size)],
  ];
  const href = address(routeOf(entry, view.word));
  return h(
    "div.body",
    h(
      "div",
      entry.examples.length &&
        section("Examples", h("ul.quotes", entry.examples.map((example) => quote(...example)))),
      entry.variants.length > 1 && section("Variants", variants(entry)),
      entry.slots.length && section("Open places", h("ul.slots", entry.slots.map(slot))),
    ),
    h(
      "aside",
      tree(entry),
      h("dl.scores", scores.flatMap(([name, value]) => [h("dt", name), h("dd", value)])),
      h("a.permalink", { href }, "Link to this entry"),
    ),
  );
}

/** The test that the filters set. */
function passes() {
  const { gaps, ...least } = Object.fromEntries(new FormData(filters));
  return (entry) =>
    ["count", "size", "documents"].every((key) => entry[key] >= Number(least[key])) &&
    (gaps === "any" || entry.text.includes(GAP) === (gaps === "with"));
}

/** Draws the view's entries that pass the filters. Returns the row of `chosen`, opened. */
function drawGroups(chosen) {
  const sort = filters.elements.sort.value;
  const score = sort in SCORES ? sort : "assoc";
  const total = (rows) => rows.reduce((sum, entry) => sum + entry.count, 0);
  const groups = view.groups
    .map(([frame, rows]) => [frame, rows.filter(passes()).sort((a, b) => b[sort] - a[sort])])
    .filter(([, rows]) => rows.length)
    .sort(([, a], [, b]) => total(b) - total(a));
  const most = groups.flatMap(([, rows]) => rows).reduce((top, row) => Math.max(top, row.count), 1);
  let target;

  const row = (entry) => {
    const summary = [
      wording(entry.text, "span.wording"),
      bar(entry.count / most),
      figure(number(entry.count)),
      h("span.figure.wide", number(entry.documents)),
      figure(entry[score].toFixed(1)),
    ];
    const details = disclosure("details.entry", summary, () => body(entry), entry === chosen);
    if (entry === chosen) target = details.firstChild;
    return details;
  };
  const cards = groups.map(([frame, rows]) => {
    const title = frame ? corpusText(frame) : "Collocations";
    const first = Math.max(groups.length > 1 ? 6 : 50, rows.indexOf(chosen) + 1);
    return h(
      "section.group.card",
      h(
        "div.columns",
        h("h2", title, figure(number(rows.length))),
        h("span.caption", "Count"),
        h("span.caption.wide", "Docs"),
        h("span.caption", score === "log_likelihood" ? "G²" : SCORES[score]),
      ),
      longList("ul", rows, row, first),
    );
  });
  const jump = ([frame, rows], at) => {
    const onclick = () => {
      cards[at].scrollIntoView();
      cards[at].querySelector("summary").focus({ preventScroll: true });
    };
    return h("button.chip", { onclick }, corpusText(frame), figure(number(rows.length)));
  };
  const nothing = view.groups.length ? "No collocation passes these filters." : "Nothing is here.";
  byId("groups").replaceChildren(
    groups.length > 3 ? h("div.chips", groups.slice(0, 12).map(jump)) : "",
    ...(cards.length ? cards : [h("p.empty", nothing)]),
  );
  return target;
}

/** The headwords that share a dictionary form with this one. */
function relatives(word) {
  const family = (one) => [one.text, ...one.bases];
  const own = new Set(family(word));
  const others = headwords.filter((one) => one !== word && family(one).some((base) => own.has(base)));
  const links = others.slice(0, 12).map(({ text }) => wordLink(text, "a.chip"));
  return links.length && h("p.chips", h("span.caption", "See also"), links);
}

function show(route) {
  const word = byText.get(route.word);
  const query = route.word ?? route.text;
  let heading;
  if (word) {
    const groups = word.frames.map(([frame, numbers]) => [frame, numbers.map((at) => entries[at])]);
    view = { word: word.text, groups };
    const lead = `${counted(word.size, "collocation")} in ${counted(groups.length, "pattern")}`;
    heading = [corpusText(word.text, "h1"), h("p.lead", lead), relatives(word)];
  } else {
    const rows = query === undefined ? entries : matchingForms(entries, squeeze(fold(query)));
    view = { groups: rows.length ? [["", rows]] : [] };
    const size = counted(rows.length, "collocation");
    heading =
      query === undefined
        ? [h("h1", "All collocations"), h("p.lead", `${size} of ${counted(headwords.length, "word")}`)]
        : [corpusText(query, "h1"), h("p.lead", `${size} with this text`)];
  }
  byId("heading").replaceChildren(...heading.filter(Boolean));
  const chosen = word && entries.find((entry) => entry.pattern === route.entry);
  if (chosen && !passes()(chosen)) filters.reset();
  return drawGroups(chosen);
}

/** As `matching`. A Japanese dictionary form that matches nothing is tried by its stem. */
function matchingForms(items, query) {
  const found = matching(items, query);
  const stem = query.replace(/(?:する|[うくぐすつぬぶむるい])$/, "");
  return found.length || !stem ? found : matching(items, stem);
}

function find(query) {
  const words = {
    title: "Words",
    items: query ? matchingForms(headwords, query) : headwords,
    first: query ? 12 : 100,
    describe: ({ text, size }) => ({ text, count: size, route: { word: text } }),
  };
  if (!squeeze(query)) return [words];
  const isWhole = (entry) => entry.keys.includes(squeeze(query));
  const rows = matchingForms(entries, squeeze(query));
  rows.sort((a, b) => isWhole(b) - isWhole(a) || b.count - a.count);
  const phrases = {
    title: "Collocations",
    items: rows,
    first: 20,
    describe: (entry) => ({ text: entry.text, count: entry.count, route: routeOf(entry) }),
  };
  const everything = {
    title: "All with this text",
    items: rows.length > 1 ? [query] : [],
    first: 1,
    describe: (text) => ({ text, count: rows.length, route: { text } }),
  };
  const isPhrase = rows.some(isWhole) && !words.items[0]?.keys.includes(query);
  return isPhrase ? [phrases, words, everything] : [words, everything, phrases];
}

filters.oninput = () => drawGroups();
filters.onsubmit = (event) => event.preventDefault();
start({ find, show });
