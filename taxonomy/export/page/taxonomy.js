
// The taxonomy. Addresses: #word=crane, #word=crane&sense=bird, and # for the top.

/** What a term is looked up by: letter case, accents and full stops play no part. */
const plain = (text) =>
  fold(text).normalize("NFD").replace(/[\u0300-\u036f.]/g, "").replace(/\s+/g, " ").normalize();

const plurals = new Map(DATA.plurals);
const meant = new Map(DATA.meant);
const words = new Map();

function wordOf([key, term]) {
  if (!words.has(key)) words.set(key, { key, term, keys: [key], senses: [], weight: 0 });
  const word = words.get(key);
  if (!word.keys.includes(plain(term))) word.keys.push(plain(term));
  return word;
}

const nodes = DATA.nodes.map(([key, senseKey, term, sense, synonyms = [], gloss]) => {
  const own = [[key, term], ...synonyms].map(wordOf);
  const links = { up: [], down: [], looseUp: [], looseDown: [] };
  const node = { word: own[0], words: new Set(own), term, sense, senseKey, synonyms, gloss, ...links, size: 0, added: 0, weight: 0 };
  for (const word of node.words) word.senses.push(node);
  return node;
});
for (const at of DATA.roles) nodes[at].isRole = true;
for (const at of DATA.instances) nodes[at].isInstance = true;
for (const at of DATA.new) nodes[at].isNew = true;
for (const kind of ["edges", "implied", "loose"]) {
  for (const [from, to, score, documents, quotes, basis] of DATA[kind]) {
    const [child, parent] = [nodes[from], nodes[to]];
    const edge = { child, parent, score, documents, quotes, basis, kind };
    (kind === "loose" ? child.looseUp : child.up).push(edge);
    (kind === "loose" ? parent.looseDown : parent.down).push(edge);
    for (const holder of [child, parent, child.word, parent.word]) holder.weight += documents;
  }
}

function ancestors(node) {
  node.ancestors ??= new Set(node.up.flatMap(({ parent }) => [parent, ...ancestors(parent)]));
  return node.ancestors;
}
for (const node of nodes) {
  for (const ancestor of ancestors(node)) {
    ancestor.size += 1;
    if (node.isNew) ancestor.added += 1;
  }
}

const byKey = new Map([...words.values()].flatMap((word) => word.keys.map((key) => [key, word])));
const byWeight = [...words.values()].sort((a, b) => b.weight - a.weight);
const strongest = (a, b) => b.documents - a.documents || b.score - a.score;
const senseAddress = ({ word, senseKey }) => address({ word: word.key, sense: senseKey });

/** The words that a typed one may be: the one that the commands take it for, and then the others. */
function lookUp(text) {
  const whole = plain(text);
  const key = whole.replace(/^the /, "");
  const singulars = [
    (noun) => plurals.get(noun) ?? noun,
    ...[[/ies$/, "y"], [/s$/, ""], [/es$/, ""]].map((rule) => (noun) => noun.replace(...rule)),
  ].map((singular) => key.replace(/[^ -]+(?= of |$)/, singular));
  const forms = [meant.get(key), key, ...singulars, whole];
  return forms.map((form) => words.get(form) ?? byKey.get(form)).filter(Boolean);
}

/** The sentence in parts, with the terms marked where they stand, also in the plural. */
function marked(sentence, terms) {
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const stems = terms.map((term) => `${escaped(term)}(?:e?s)?|${escaped(term.slice(0, -1) || term)}[iv]es`);
  const irregular = [...plurals].filter(([, noun]) => terms.includes(noun)).map(([form]) => escaped(form));
  return sentence.split(new RegExp(`(?<![\\p{L}\\d])(${[...stems, ...irregular].join("|")})(?![\\p{L}\\d])`, "iu"));
}

const EXPLANATIONS = {
  name: ({ child, parent }) => `No sentence is needed: “${child.term}” is a narrower name for “${parent.term}”.`,
  path: () => "No sentence says so. It follows through classes that are not among these terms.",
  members: () => "Seldom stated, but what else the members of these classes are called bears it out.",
  inferred: ({ child, parent }) => `No sentence says so. It is inferred: the members of “${child.term}” are also called “${parent.term}”.`,
  pronoun: ({ child }) => `Seldom or never stated. It is inferred from the relative pronoun that “${child.term}” takes.`,
  decision: () => "Kept by the table of decisions.",
  weak: ({ child }) => `Seldom stated, but the best place for “${child.term}” among these terms.`,
};

function evidence(edge) {
  const { child, parent, score, documents, quotes, basis } = edge;
  const sentences = quotes.map((at) => {
    const [sentence, source] = DATA.sentences[at];
    return quote(marked(sentence, [child.term, parent.term]), source);
  });
  const rest = documents > quotes.length ? `; ${quotes.length} of ${number(documents)} documents` : "";
  const notes = [documents && `Score ${score.toFixed(2)}${rest}.`, EXPLANATIONS[basis]?.(edge)];
  return h("div.evidence", h("ul.quotes", sentences), h("p.figure", notes.filter(Boolean).join(" ")));
}

/** A button that shows and hides what `make` draws, in `holder`. */
function toggle(name, properties, holder, make, ...label) {
  const button = h(name, { type: "button", ariaExpanded: "false", ...properties }, label);
  button.onclick = () => {
    const open = button.ariaExpanded === "false";
    button.ariaExpanded = open;
    holder.replaceChildren(open ? make() : "");
  };
  return button;
}

/** The class through which an implied edge's child reaches its parent. */
const via = ({ child, parent }) =>
  child.up.filter((edge) => ancestors(edge.parent).has(parent)).sort(strongest)[0].parent;

/** A line of a list or tree: a sense, and the edge that led to it, if any. */
function row(node, edge, { opens }) {
  const [sentences, branch] = [h("div"), h("div")];
  const label = `What is under ${node.term}`;
  const twisty =
    opens && node.size
      ? toggle("button.twisty", { ariaLabel: label }, branch, () => h("div.branch", below(node)))
      : h("span.leaf");
  const notes = [
    opens && !edge && node.word.senses.length > 1 && `(${node.sense})`,
    opens && node.size && number(node.size),
    opens && node.added && `${number(node.added)} new`,
    edge && node.isRole && "role",
    edge?.kind === "implied" && `via ${via(edge).term}`,
  ];
  const name = h(
    opens && node.size ? "a.name.class" : "a.name",
    { href: senseAddress(node) },
    h("span.term", node.term),
    node.isNew && h("small.new", "new"),
    notes.map((note) => note && h("small", note)),
  );
  const reason = edge && figure(edge.documents ? counted(edge.documents, "doc") : edge.basis === "inferred" ? edge.basis : `by ${edge.basis}`);
  const why = edge && edge.basis !== "seed" && toggle("button.why", { title: "Show why" }, sentences, () => evidence(edge), reason);
  return h("div", h("div.row", twisty, name, why), sentences, branch);
}

/** A class's members. Its well-attested subclasses lead, and those by name alone come after. */
function below(node) {
  const rank = ({ child, documents }) => (documents || 0.5) * (1 + Math.sqrt(child.size));
  const members = node.down.sort((a, b) => rank(b) - rank(a) || strongest(a, b));
  const list = (edges) => longList("ul", edges, (edge) => row(edge.child, edge, { opens: true }), 15);
  // Thousands of additions must not bury the seed's own subclasses.
  const parts = [members.filter(({ child }) => !child.isNew), members.filter(({ child }) => child.isNew)];
  return h("div", parts.filter((part) => part.length).map(list));
}

/** Links from the top down to the sense, by the nearest kinds. */
function trail(node) {
  const rank = ({ parent, documents }) => !parent.isRole * (documents || 1) * (1 + ancestors(parent).size);
  const [best] = node.up.filter((edge) => edge.kind === "edges").sort((a, b) => rank(b) - rank(a));
  if (!best) return [];
  return [...trail(best.parent), h("a", { href: senseAddress(best.parent) }, best.parent.term), "›"];
}

function card(node) {
  const list = (edges, end, first) =>
    longList("ul", edges.sort(strongest), (edge) => row(edge[end], edge, { opens: false }), first);
  const title = h("a", { href: senseAddress(node), title: "A link to this sense" }, node.term);
  if (node.sense) title.append(h("span.gloss", ` (${node.sense})`));
  if (node.isNew) title.append(h("small.new", "new"));
  return h(
    "section.sense.card",
    h("h2", { tabIndex: -1 }, title),
    node.gloss && h("p", node.gloss),
    node.synonyms.length && h("p", `Also: ${node.synonyms.map(([, term]) => term).join(", ")}`),
    node.up.length && [h("p.trail", trail(node), h("span", node.term)), h("h3.caption", node.isInstance ? "Is an instance of" : "Is a kind of"), list(node.up, "parent", 6)],
    node.size && [h("h3.caption", node.isRole ? "Things in this role" : "Kinds and instances"), below(node)],
    node.looseUp.length && [
      h("h3.caption", "Is also called"),
      h("p", "Stated, but outside the tree: it may not hold of this sense, or of all that is under it."),
      list(node.looseUp, "parent", 3),
    ],
    node.looseDown.length && [h("h3.caption", "Also called so, outside the tree"), list(node.looseDown, "child", 3)],
  );
}

function overview() {
  const tree = (title, about, list) =>
    list.length &&
    h("section.sense.card", h("h2", title), h("p", about), longList("ul", list, (node) => row(node, null, { opens: true }), 25));
  // A class's subclasses say more of its height than its instances, which may be thousands of names.
  const heights = new Map();
  for (const node of nodes.filter(({ size }) => size)) {
    for (const ancestor of ancestors(node)) heights.set(ancestor, (heights.get(ancestor) ?? 0) + 1);
  }
  const tops = nodes
    .filter((node) => node.size && !node.up.length)
    .sort((a, b) => (heights.get(b) ?? 0) - (heights.get(a) ?? 0) || b.size - a.size);
  const alone = nodes.filter((node) => !node.weight && !node.size && !node.up.length);
  return [
    h("h1", "The hierarchy"),
    h("p.lead", `${counted(nodes.length, "sense")} of ${counted(words.size, "word")}`, DATA.new.length && `; ${number(DATA.new.length)} new`),
    h(
      "div.senses",
      tree("Kinds", "What things are. Those with most subclasses come first.", tops.filter((node) => !node.isRole)),
      tree("Roles and vague classes", "What things do, or are counted among.", tops.filter((node) => node.isRole)),
      tree("Not placed", "Nothing links these terms to the others.", alone),
    ),
  ];
}

function entry(word, senseKey) {
  const senses = word.senses.sort((a, b) => !b.isNew - !a.isNew || b.weight - a.weight);
  const cards = senses.map(card);
  // With room to spare, each sense shows its best sentences at once.
  if (innerWidth > 832 && !senses.some((node) => node.size)) {
    for (const element of cards) element.querySelector(".why")?.click();
  }
  const chosen = senseKey !== undefined && cards[senses.findIndex((node) => plain(node.senseKey) === plain(senseKey))];
  if (chosen) chosen.ariaCurrent = "true";
  const missing = senseKey && !chosen ? `; none is named “${senseKey}”` : "";
  return [h("h1", senses[0].word === word ? senses[0].term : word.term), h("p.lead", counted(senses.length, "sense"), missing), h("div.senses", cards)];
}

function draw(route) {
  if (route.word === undefined) return overview();
  const word = words.get(route.word) ?? lookUp(route.word)[0];
  if (word) return entry(word, route.sense);
  return [h("h1", route.word), h("p.empty", "This word is not in the hierarchy.")];
}

function show(route, memory) {
  memory.elements ??= draw(route); // so that Back finds the tree open as it was left
  byId("view").replaceChildren(...memory.elements);
  return byId("view").querySelector(".sense[aria-current]:not(:first-child) h2") ?? undefined;
}

function find(query) {
  const key = plain(query);
  return [
    {
      title: "Words, by evidence",
      items: key ? [...new Set([...lookUp(query), ...matching(byWeight, key)])] : byWeight,
      first: 50,
      describe: (word) => ({ text: word.term, count: word.weight, route: { word: word.key } }),
    },
  ];
}

start({ find, show });
