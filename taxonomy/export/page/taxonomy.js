
// The taxonomy. Addresses: #word=crane, #word=crane&sense=2, and # for the top.

const plurals = new Map(DATA.plurals);
const words = new Map();
const nodes = DATA.nodes.map(([id, term, sense]) => {
  const dot = id.lastIndexOf(".");
  const key = id.slice(0, dot);
  if (!words.has(key)) words.set(key, { key, term, keys: [key], senses: [], weight: 0 });
  const word = words.get(key);
  // `members` counts implied edges too, so it is what the text itself puts under the sense.
  const number = +id.slice(dot + 1);
  const node = { word, term, sense, number, up: [], down: [], members: 0, weight: 0 };
  word.senses.push(node);
  return node;
});
for (const kind of ["edges", "implied"]) {
  for (const [from, to, score, documents, quotes] of DATA[kind]) {
    const [child, parent] = [nodes[from], nodes[to]];
    const edge = { child, parent, score, documents, quotes, implied: kind === "implied" };
    child.up.push(edge);
    if (!edge.implied) parent.down.push(edge);
    parent.members += 1;
    for (const holder of [child, parent, child.word, parent.word]) holder.weight += documents;
  }
}
const byWeight = [...words.values()].sort((a, b) => b.weight - a.weight);
const bySize = nodes.filter((node) => node.members).sort((a, b) => b.members - a.members);

const strongest = (a, b) => b.documents - a.documents || b.score - a.score;
const largest = (a, b) => b.child.members - a.child.members || strongest(a, b);
const senseLink = ({ word, number, term }, name = "a") =>
  h(name, { href: address({ word: word.key, sense: number }) }, term);

/** The sentence in parts, with the terms marked where they stand, also in the plural. */
function marked(sentence, terms) {
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const stems = terms.map((term) => `${escaped(term)}(?:e?s)?|${escaped(term.slice(0, -1) || term)}[iv]es`);
  return sentence.split(new RegExp(`(?<![\\p{L}\\d])(${stems.join("|")})(?![\\p{L}\\d])`, "iu"));
}

function evidence({ child, parent, score, documents, quotes }) {
  const sentences = quotes.map((at) => {
    const [sentence, source] = DATA.sentences[at];
    return quote(marked(sentence, [child.term, parent.term]), source);
  });
  const rest = documents > quotes.length ? `; ${quotes.length} of ${number(documents)} documents` : "";
  return h("div.evidence", h("ul.quotes", sentences), h("p.figure", `Score ${score.toFixed(2)}${rest}`));
}

/** A button that shows and hides what `make` draws, in `holder`. */
function toggle(name, properties, holder, make) {
  const button = h(name, { type: "button", ariaExpanded: "false", ...properties });
  button.onclick = () => {
    const open = button.ariaExpanded === "false";
    button.ariaExpanded = open;
    holder.replaceChildren(open ? make() : "");
  };
  return button;
}

/** A line of a list or tree: a sense, and the edge that led to it, if any. */
function row(node, edge, { opens }) {
  const [sentences, branch] = [h("div"), h("div")];
  const label = `What is under ${node.term}`;
  const twisty =
    opens && node.down.length
      ? toggle("button.twisty", { ariaLabel: label }, branch, () => h("div.branch", below(node)))
      : h("span.leaf");
  const notes = [
    node.word.senses.length > 1 && opens && !edge && node.sense && `(${node.sense})`,
    opens && node.members && number(node.members),
    edge?.implied && "implied",
  ];
  const name = h(
    "span.name",
    senseLink(node, opens && node.members ? "a.class" : "a"),
    notes.map((note) => note && h("small", note)),
  );
  let why = edge && figure("by name");
  if (edge?.documents) {
    const properties = { textContent: counted(edge.documents, "doc"), title: "Show the sentences" };
    why = toggle("button.why.figure", properties, sentences, () => evidence(edge));
  }
  return h("div", h("div.row", twisty, name, why), sentences, branch);
}

function below(node) {
  const draw = (edge) => row(edge.child, edge, { opens: true });
  return longList("ul", node.down.sort(largest), draw, 15);
}

function card(node) {
  const parents = node.up.sort(strongest);
  return h(
    "section.sense.card",
    h("h2", { tabIndex: -1 }, node.term, node.sense && h("span.gloss", ` (${node.sense})`)),
    parents.length && [
      h("h3.caption", "Is a kind or instance of"),
      longList("ul", parents, (edge) => row(edge.parent, edge, { opens: false }), 8),
    ],
    node.down.length && [h("h3.caption", "Kinds and instances"), below(node)],
  );
}

function overview() {
  const tree = (title, list) =>
    h(
      "section.sense.card",
      h("h2", title),
      longList("ul", list, (node) => row(node, null, { opens: true }), 25),
    );
  const tops = bySize.filter((node) => !node.up.length);
  const inner = bySize.filter((node) => node.up.length);
  return [
    h("h1", "The hierarchy"),
    h("p.lead", `${counted(nodes.length, "sense")} of ${counted(words.size, "word")}`),
    h("div.senses", tree("From the top", tops), inner.length && tree("Large classes further down", inner)),
  ];
}

function show(route) {
  const view = byId("view");
  const word = words.get(route.word);
  if (route.word === undefined) {
    view.replaceChildren(...overview());
  } else if (!word) {
    view.replaceChildren(h("h1", route.word), h("p.empty", "This word is not in the hierarchy."));
  } else {
    const senses = word.senses.sort((a, b) => b.weight - a.weight);
    const cards = senses.map(card);
    // With room to spare, each sense shows its best sentences at once.
    if (innerWidth > 832 && !senses.some((node) => node.down.length)) {
      for (const element of cards) element.querySelector(".why")?.click();
    }
    view.replaceChildren(
      h("h1", word.term),
      h("p.lead", counted(senses.length, "sense")),
      h("div.senses", cards),
    );
    const chosen = senses.findIndex((node) => node.number === +route.sense);
    if (senses.length > 1) return cards[chosen]?.firstChild;
  }
}

function find(query) {
  const key = query.replaceAll(".", "");
  const singulars = [key.replace(/ies$/, "y"), key.replace(/es$/, ""), key.replace(/s$/, "")];
  const irregular = key.replace(/[^ -]+$/, (noun) => plurals.get(noun) ?? noun);
  const exact = [key, irregular, ...singulars].map((form) => words.get(form)).filter(Boolean);
  return [
    {
      title: "Words, by evidence",
      items: key ? [...new Set([...exact, ...matching(byWeight, key)])] : byWeight,
      first: 50,
      describe: (word) => ({ text: word.term, count: word.weight, route: { word: word.key } }),
    },
  ];
}

start({ find, show });
