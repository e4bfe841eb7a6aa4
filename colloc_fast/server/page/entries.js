// The views of words: the start page, an entry, its network, and two words side by side.

function entryOptions(route) {
  return {
    words: ENTRY_WORDS[UI_LANGUAGE],
    countLink: (query, text) => address(linesOf(query, text)),
    wordLink: (word) => address({ view: "entry", word }),
    ...(route.sort && { sort: route.sort }),
    open: route.opened,
    onToggle: (row, isOpen) => noteOpened(row.id, isOpen),
  };
}

const relationName = (name) => ENTRY_WORDS[UI_LANGUAGE].relations[name] ?? name;

/** [name, rows] for each relation. */
const byRelation = (rows) =>
  [...Map.groupBy(rows, (row) => row.relation)].map(([name, own]) => [relationName(name), own]);

async function homeView() {
  const common = await ask("common");
  const classes = Object.entries(common).filter(([, words]) => words.length);
  // The very commonest verbs are light ones, which make dull examples.
  const verbs = (common.verbs ?? []).slice(0, 5).slice(-2);
  const [a, b] = [...verbs, ...(common.nouns ?? []), "take", "make"];
  const phrase = CORPUS.unit === "bunsetsu" ? `? を ${a}` : `${a} ?`;
  const tree = CORPUS.unit === "bunsetsu" ? `(${a}(を(?)))` : `(${a}(?))`;
  const way = ([q, text]) =>
    h("li", routeLink("a.card", { view: "search", q }, corpusText(q, "b"), h("span", text)));
  return [
    pageHeading(
      CORPUS.title,
      T.documentCount(CORPUS.documents),
      T.sentenceCount(CORPUS.sentences),
      T.nodeCount(CORPUS.nodes, CORPUS.unit),
    ),
    h("h2.caption", T.ways),
    h(
      "ul.ways",
      [
        [a, T.wayWord],
        [`${a} vs ${b}`, T.wayVersus],
        [phrase, T.wayPhrase],
        [tree, T.wayTree],
      ].map(way),
    ),
    classes.flatMap(([name, words]) => [
      h("h2.caption", T[name]),
      h("div.chips.common", words.map(wordChip)),
    ]),
  ];
}

function wordPage(route, { lemma, uses, per_million, query, in_compounds, others = [] }, tools, body) {
  const lines = linesOf(query, lemma, { word: lemma });
  const count = T.useCount(uses);
  const word = route.word?.startsWith("lemma=") ? route.word : lemma;
  const otherChip = ({ lemma, uses }) => chipFor(lemma, `lemma=${lemma}`, ` ${T.useCount(uses)}`);
  const tabs = [
    { view: "entry", word },
    { view: "network", word },
    lines,
    groupings().length > 0 && { ...lines, view: "rates" },
    { ...lines, view: "spread" },
  ];
  const versus = routeBox("compareWith", "", (other) => ({
    view: "search",
    q: `lemma=${lemma} vs ${other}`,
  }));
  return [
    pageHeading(
      corpusText(lemma),
      uses > 0 && routeLink("a", lines, in_compounds ? T.byItself(count) : count),
      uses > 0 && T.rate(decimal(per_million)),
      in_compounds && bothUses(in_compounds)[1],
    ),
    others.length > 0 && h("div.chips.notes", T.mayMean(route.typed), others.map(otherChip)),
    uses > 0 && tabBar(route.view, tabs, tools, versus, downloads(route.view, route)),
    body,
  ];
}

function entryBody(entry, route) {
  if (!entry.relations.length) {
    const lines = routeLink("a.chip", linesOf(entry.query, entry.word), T.lines);
    const hasPartners = !route.min_count && entry.uses > 1;
    return notice(
      T.nothing,
      !entry.uses && entry.why_empty,
      entry.uses > 0 && h("p", T.noPartner(route.min_count ?? CORPUS.least), hasPartners && T.tryRarer),
      h("p.chips", entry.uses > 0 && lines, entry.see_also.map(wordChip)),
    );
  }
  const body = renderEntry(entry, entryOptions(route));
  body.querySelector(".title").remove(); // the page's heading has it
  return body;
}

function entryTools(route) {
  const onchange = ({ target }) => goTo(changed(route, { min_count: target.checked ? 2 : "" }));
  return [
    h("label", checkbox("rarer", route.min_count, { onchange }), T.rarer),
    routeChoice(route, "sort", [
      ["", T.log_dice],
      ["uses", T.uses],
    ]),
  ];
}

async function entryView(route) {
  const entry = await ask("entry", route);
  const body = [entryBody(entry, route), glossary("uses", "log_dice", "per_million")];
  return wordPage(route, { ...entry, lemma: entry.word }, entryTools(route), body);
}

async function networkView(route) {
  const { headword, rows, why_empty } = await ask("network", route);
  const main = byRelation(rows);
  return wordPage(
    route,
    headword,
    [],
    main.length ? networkChart(headword.lemma, main) : notice(T.nothing, why_empty),
  );
}

function pairPage(route, headwords, tools, body) {
  const { word, versus } = route;
  const title = [
    entryLink(headwords[0].lemma),
    h("span.versus", " vs "),
    entryLink(headwords[1].lemma),
  ];
  const fact = ({ lemma, uses, query }) =>
    h("span", corpusText(lemma), " ", routeLink("a", linesOf(query, lemma), T.useCount(uses)));
  const tabs = ["compare", "entries"].map((view) => ({ view, word, versus }));
  return [
    pageHeading(title, ...headwords.map(fact)),
    tabBar(route.view, tabs, tools, downloads(route.view, route)),
    body,
  ];
}

async function compareView(route) {
  const { headwords, rows, why_empty } = await ask("compare", route);
  const [a, b] = headwords.map(({ lemma }) => lemma);
  const draw = (row) => {
    const [one, other] = [row.uses / headwords[0].uses, row.versus_uses / headwords[1].uses];
    const balance = bar(one / (one + other));
    return [
      entryLink(row.collocate),
      usesLink(row.uses, linesOf(row.query, row.text)),
      balance,
      usesLink(row.versus_uses, linesOf(row.versus_query, row.versus_text)),
    ];
  };
  const relation = ([name, own]) => {
    const group = (title, prefers) => {
      const listed = own.filter(prefers);
      return h(
        listed.length ? "div" : "div.extra",
        h("h3.caption", title),
        longList("ul", listed, draw, 6, 30, ENTRY_WORDS[UI_LANGUAGE].more),
      );
    };
    const groups = [
      group(T.mostly(a), (row) => row.prefers === a),
      group(T.both, (row) => row.prefers !== a && row.prefers !== b),
      group(T.mostly(b), (row) => row.prefers === b),
    ];
    return h("section.card.contrast", h("h2", corpusText(name)), groups);
  };
  return pairPage(
    route,
    headwords,
    [],
    rows.length
      ? [h("p.aside", T.mostlyNote(...headwords)), byRelation(rows).map(relation)]
      : notice(T.nothing, why_empty),
  );
}

async function entriesView(route) {
  const { entries } = await ask("entries", route);
  const column = (entry) => h("section", h("h2", entryLink(entry.word)), entryBody(entry, route));
  return pairPage(
    route,
    entries.map((entry) => ({ ...entry, lemma: entry.word })),
    entryTools(route),
    h("div.abreast", entries.map(column)),
  );
}
