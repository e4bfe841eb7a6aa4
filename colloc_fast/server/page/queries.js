// The views of a query: its lines, fillers, rates and spread, and its place in the dictionary.

const NEAR = LANGUAGE === "ja" ? 22 : 8; // the characters, or words, of context on a phone

/** A chip for each thing that limits the view's lines. It leads to the view without that. */
function restrictions(route) {
  const chip = (text, without) =>
    h("a.chip.limit", { href: address(changed(route, without)), title: T.remove }, text, " ×");
  const group = (own) => {
    const [field, value] = JSON.parse(own);
    const text = value === null ? T.withValue(field) : `${field}=${value || T.none}`;
    return chip(text, { within: route.within.filter((other) => other !== own) });
  };
  const where = `${route.rest ? `${T.outside} ` : ""}${route.where.join(", ")}`;
  const hasBareLabels = /^\s*\(/.test(route.q) || route.view === "fillers";
  return [
    route.where.length > 0 && chip(where, { where: [], rest: "" }),
    ...route.within.map(group),
    route.ordered && chip(T.ordered, { ordered: "" }),
    route.label && hasBareLabels && chip(`${T.label}: ${T[route.label]}`, { label: "" }),
  ];
}

const allLines = (route) => linesOf(route.q, route.title, { word: route.word, ...scopeOf(route) });

function queryPage(route, found, tools, body) {
  const tab = (view, exists = true) => exists && { ...allLines(route), view };
  const ofWord = route.word ? ["entry", "network"].map((view) => ({ view, word: route.word })) : [];
  const tabs = [
    ...ofWord,
    tab("lines"),
    tab("fillers", found.slots),
    tab("rates", groupings().length),
    tab("spread"),
    // The dictionary is of the whole corpus.
    tab("related", found.is_phrase && !found.slots && !restrictions(route).some(Boolean)),
  ];
  const asQuery = changed(route, { title: "", word: "" });
  const notes = [
    route.title &&
      !route.word &&
      h("a", { href: address(asQuery), title: T.editQuery }, corpusText(route.q, "code")),
    ...restrictions(route),
    found.pair &&
      routeLink(
        "a.chip",
        { view: "compare", word: found.pair[0], versus: found.pair[1] },
        T.compareThem(...found.pair),
      ),
  ].filter(Boolean);
  const lacks = route.where.length || route.within.length ? "these documents lack" : "$&";
  const whyEmpty = found.why_empty.replace(/^the corpus lacks/, lacks);
  const facts = [
    routeLink("a", tab("lines"), T.useCount(found.uses)),
    routeLink("a", tab("spread"), T.documentCount(found.documents)),
    T.rate(decimal(found.per_million)),
  ];
  return [
    pageHeading(corpusText(route.title ?? route.q), ...(found.uses ? facts : [])),
    found.in_compounds &&
      h("p.lead", bothUses(found.in_compounds, { ...scopeOf(route), label: "" }).flatMap((link) => [" · ", link]).slice(1)),
    notes.length > 0 && h("div.chips.notes", notes),
    found.uses > 0 && tabBar(route.view, tabs, tools, downloads(route.view, route)),
    found.uses ? body() : notice(T.nothing, whyEmpty),
  ];
}

/** The fields that group documents, those with the fewest values first. */
const groupings = () => Object.keys(CORPUS.fields).filter((name) => name !== "document");
const orderedFields = () => groupings().filter((name) => CORPUS.periods[name]);

function lineItem(line, at, route) {
  const match = () => line.match.map((part, place) => (place % 2 ? h("mark", part) : part));
  const [left, right] = [line.left, line.right].map((side) =>
    LANGUAGE === "ja" ? [...side] : side.split(/(?= )/),
  );
  const far = (pieces) => pieces.length > 0 && h("span.far", h("span", pieces.join("")));
  const text = h(
    route.context ? "span.kwic.wide" : "span.kwic",
    { lang: LANGUAGE, dir: "auto" },
    h("span.before", h("span", far(left.slice(0, -NEAR)), left.slice(-NEAR).join(""))),
    h("span.after", match(), right.slice(0, NEAR).join(""), far(right.slice(NEAR))),
  );
  const details = h(
    "details.line",
    h(
      "summary",
      h("span.figure", number(at + 1)),
      text,
      h("cite", { title: line.document }, line.document),
    ),
  );
  const fill = async () => {
    const { before, left, right, after, metadata, tree } = await ask("line", { ...route, line: at });
    const joiner = LANGUAGE === "ja" ? "" : " ";
    const own = h("span.own", left, match(), right);
    const facts = Object.entries({ document: line.document, sentence: line.sentence, ...metadata });
    return [
      h(
        "p.passage",
        { lang: LANGUAGE, dir: "auto" },
        [...before, ""].join(joiner),
        own,
        ["", ...after].join(joiner),
      ),
      h(
        "p.facts",
        facts.map(([name, value]) => h("span", `${name} `, h("b", value))),
      ),
      treePicker(tree, route, at),
    ];
  };
  details.ontoggle = async () => {
    if (!details.isConnected) return;
    noteOpened(at, details.open);
    if (!details.open || details.children.length > 1) return;
    const body = details.appendChild(h("div.opened"));
    body.append(...(await fill().catch((error) => [notice(T.failed, error.message)])));
  };
  details.open = route.opened.includes(String(at));
  return h("li", details);
}

async function linesView(route) {
  const found = await ask("lines", route);
  const tools = [
    routeChoice(route, "sort", [
      ["", T.corpusOrder],
      ...["left", "match", "right"].map((side) => [side, T[side]]),
    ]),
    routeChoice(route, "context", ["", "1", "2", "5"].map((own) => [own, T.sentencesAround(own)])),
    (found.uses > 100 || route.sample) &&
      routeChoice(route, "sample", [
        ["", T.all],
        ["100", "100"],
        ["1000", "1,000"],
        ["10000", "10,000"],
      ]),
  ];
  const item = (line, at) => lineItem(line, firstRow(route) + at, route);
  return queryPage(route, found, tools, () =>
    paged(route, found.total, h("ol.card.lines", found.rows.map(item))),
  );
}

async function fillersView(route) {
  const found = await ask("fillers", route);
  const lines = (row) => {
    const isPlain = found.is_phrase && found.slots === 1 && !/[[\\]/.test(route.q);
    const title = isPlain ? route.q.replace(/[?？]/, () => row.text) : row.text;
    return linesOf(row.query, title, scopeOf(route));
  };
  const columns = [
    [
      T.filler,
      "t",
      (row) =>
        found.slots === 1 && route.label !== "pos" ? entryLink(row.text) : corpusText(row.text),
    ],
    ["", "share", (row) => bar(row.uses / found.most)],
    usesColumn(lines),
    documentsColumn(lines, "n"),
    scoreColumn("per_million", "n.extra"),
  ];
  return queryPage(route, found, [], () => paged(route, found.total, dataTable(columns, found.rows)));
}

const defaultField = (fields) =>
  fields.find((name) => name !== "file" && name !== "folder") ?? fields[0];

/** The lengths of period that suit a field, as options of a choice. */
const periodOptions = (field, whenNone) => [
  ["", whenNone],
  ...(CORPUS.periods[field] ?? []).map((own) => [own, T.periodName(own)]),
];

async function ratesView(given) {
  const fields = groupings();
  const route = { by: defaultField(fields), ...given };
  const found = await ask("rates", route);
  const lines = (row) => narrowed(allLines(route), route.by, row.value, route.period);
  // Numbers and dates are a series. Years stand as far apart as they are.
  const series = () => {
    const rows = found.rows.slice(0, found.places.length);
    const isYears = !route.period && rows.every((row) => /^\d{1,4}$/.test(row.value));
    const columns = rows.map((row, at) => ({
      at: isYears ? +row.value : found.places[at],
      value: row.per_million,
      name: row.value,
      route: lines(row),
    }));
    return columnChart(T.ratesNote, columns, columns[0].at, columns.at(-1).at);
  };
  const most = largest(found.rows.map((row) => row.per_million));
  const columns = [
    [route.by, "t", (row) => corpusText(row.value || T.none)],
    ["", "share", (row) => row.uses > 0 && bar(row.per_million / most)],
    scoreColumn("per_million", "n"),
    usesColumn(lines),
    documentsColumn(lines),
  ];
  const rows = found.rows.slice(firstRow(route), firstRow(route) + PAGE_ROWS);
  const tools = [
    routeChoice(route, "by", fields, { period: "" }),
    CORPUS.periods[route.by] && routeChoice(route, "period", periodOptions(route.by, T.eachValue)),
  ];
  return queryPage(route, found, tools, () => [
    found.places.length > 2 && series(),
    paged(route, found.rows.length, dataTable(columns, rows)),
  ]);
}

async function spreadView(route) {
  const found = await ask("spread", route);
  const lines = (document) => narrowed(allLines(route), "document", document);
  const strip = (row) =>
    h("a", { href: address(lines(row.document)), tabIndex: -1, title: row.document }, barcode(row.parts));
  const columns = [
    [T.document, "t.source", (row) => row.document],
    [T.position, "strip", strip],
    [T.uses, "n", (row) => usesLink(row.uses, lines(row.document))],
    scoreColumn("per_million", "n.extra"),
  ];
  const bars = found.rates.map(([at, name, value]) => ({ at, name, value, route: lines(name) }));
  bars.sort((a, b) => a.at - b.at);
  return queryPage(route, found, [], () => [
    found.document_count > 1 && columnChart(T.spreadNote, bars, 0, found.document_count - 1, 150),
    paged(route, found.total, dataTable(columns, found.rows)),
  ]);
}

async function relatedView(route) {
  const found = await ask("related", route);
  const words =
    found.words.length > 0 && h("div.chips.notes", found.words.slice(0, 40).map(wordChip));
  const rows = found.total
    ? renderRows(found.rows, entryOptions(route))
    : !words && notice(T.nothing);
  return queryPage(route, found, [], () => [
    words,
    paged(route, found.total, rows),
    found.total > 0 && glossary("uses", "salience"),
  ]);
}
