// The views of a query: its lines, fillers, rates and spread, and its place in the dictionary.

const NEAR = LANGUAGE === "ja" ? 22 : 8; // the characters, or words, of context on a phone

/** The documents and the kind of match that a query's views share. */
const scopeOf = ({ where, rest, label, ordered }) => ({ where, rest, label, ordered });

function queryPage(route, found, tools, body) {
  const own = { q: route.q, title: route.title, word: route.word, ...scopeOf(route) };
  const tab = (view, exists = true) => exists && { view, ...own };
  const ofWord = route.word ? ["entry", "network"].map((view) => ({ view, word: route.word })) : [];
  const tabs = [
    ...ofWord,
    tab("lines"),
    tab("fillers", found.slots),
    tab("rates", groupings().length),
    tab("spread"),
    tab("related", found.is_phrase && !found.slots),
  ];
  const limit = (text, without) =>
    h(
      "a.chip",
      { href: address({ ...route, ...without, page: "", open: "" }), title: T.remove },
      text,
      " ×",
    );
  const notes = [
    route.title && !route.word && corpusText(route.q, "code"),
    route.where.length > 0 &&
      limit(`${route.rest ? `${T.outside} ` : ""}${route.where.join(", ")}`, {
        where: [],
        rest: "",
      }),
    route.field && limit(`${route.field}=${route.value ?? ""}`, { field: "", value: "" }),
    found.pair &&
      routeLink(
        "a.chip",
        { view: "compare", word: found.pair[0], versus: found.pair[1] },
        T.compareThem(...found.pair),
      ),
  ].filter(Boolean);
  const uses = routeLink(
    "a",
    { view: "lines", ...own, field: route.field, value: route.value },
    T.useCount(found.uses),
  );
  const facts = [
    uses,
    routeLink(
      "a",
      { ...tab("spread"), field: route.field, value: route.value },
      T.documentCount(found.documents),
    ),
    !route.field && T.rate(decimal(found.per_million)),
  ];
  return [
    pageHeading(corpusText(route.title ?? route.q), ...(found.uses ? facts : [])),
    found.in_compounds &&
      !route.field &&
      h("p.lead", bothUses(found.in_compounds, { where: route.where, rest: route.rest }).flatMap((link) => [" · ", link]).slice(1)),
    notes.length > 0 && h("div.chips.notes", notes),
    found.uses > 0 && tabBar(route.view, tabs, tools, downloads(route.view, route)),
    found.uses ? body() : notice(T.nothing, found.why_empty),
  ];
}

/** The fields that group documents, those with the fewest values first. */
const groupings = () => Object.keys(CORPUS.fields).filter((name) => name !== "document");

function lineItem(line, at, route) {
  const match = () => line.match.map((part, place) => (place % 2 ? h("mark", part) : part));
  const [left, right] = [line.left, line.right].map((side) =>
    LANGUAGE === "ja" ? [...side] : side.split(/(?= )/),
  );
  const far = (pieces) => pieces.length > 0 && h("span.far", h("span", pieces.join("")));
  const text = h(
    "span.kwic",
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
    const { before, after, metadata, tree } = await ask("line", { ...route, line: at });
    const joiner = LANGUAGE === "ja" ? "" : " ";
    const own = h("span.own", line.left, match(), line.right);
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
    if (details.open || currentRoute().open === String(at)) amend({ open: details.open ? at : "" });
    if (!details.open || details.children.length > 1) return;
    const body = details.appendChild(h("div.opened"));
    body.append(...(await fill().catch((error) => [notice(T.failed, error.message)])));
  };
  details.open = route.open === String(at);
  return h("li", details);
}

async function linesView(route) {
  const found = await ask("lines", route);
  const tools = [
    routeChoice(route, "sort", [
      ["", T.corpusOrder],
      ...["left", "match", "right"].map((side) => [side, T[side]]),
    ]),
    (found.uses > 100 || route.sample) &&
      routeChoice(route, "sample", [
        ["", T.all],
        ["100", "100"],
        ["1000", "1,000"],
        ["10000", "10,000"],
      ]),
  ];
  const item = (line, at) => lineItem(line, firstRow(route) + at, route);
  return queryPage(route, found, tools, () => [
    h("ol.card.lines", found.rows.map(item)),
    pager(route, found.total),
  ]);
}

async function fillersView(route) {
  const found = await ask("fillers", route);
  const columns = [
    [
      T.filler,
      "t",
      (row) =>
        found.slots === 1 && route.label !== "pos" ? entryLink(row.text) : corpusText(row.text),
    ],
    ["", "share", (row) => bar(row.uses / found.most)],
    [T.uses, "n", (row) => usesLink(row.uses, linesOf(row.query, "", scopeOf(route)))],
    [
      T.documents,
      "n",
      (row) => usesLink(row.documents, { view: "spread", q: row.query, ...scopeOf(route) }),
    ],
    [T.per_million, "n.extra", (row) => decimal(row.per_million)],
  ];
  return queryPage(route, found, [], () => [
    dataTable(columns, found.rows),
    pager(route, undefined, found.has_more),
  ]);
}

async function ratesView(given) {
  const fields = groupings();
  const route = {
    by: fields.find((name) => name !== "file" && name !== "folder") ?? fields[0],
    ...given,
  };
  const found = await ask("rates", route);
  const lines = (row) =>
    linesOf(route.q, route.title, { ...scopeOf(route), field: route.by, value: row.value });
  const named = found.rows.filter((row) => row.value);
  // Years and dates are a series, and keep their order. Other values are ranked.
  const isSeries =
    named.length > 2 && named.every((row) => /^\d+([-/.年]\d*)*[月日s]?$/.test(row.value));
  const order = isSeries
    ? (a, b) => naturally(a.value, b.value)
    : (a, b) => b.per_million - a.per_million;
  const series = () => {
    const isYears = named.every((row) => /^\d{1,4}$/.test(row.value));
    const column = (row, at) => ({
      at: isYears ? +row.value : at,
      value: row.per_million,
      name: row.value,
      route: lines(row),
    });
    const columns = named.sort(order).map(column);
    return columnChart(T.ratesNote, columns, columns[0].at, columns.at(-1).at);
  };
  const most = largest(found.rows.map((row) => row.per_million));
  const columns = [
    [route.by, "t", (row) => corpusText(row.value || T.none)],
    ["", "share", (row) => row.uses > 0 && bar(row.per_million / most)],
    [T.per_million, "n", (row) => decimal(row.per_million)],
    [T.uses, "n", (row) => usesLink(row.uses, lines(row))],
    [T.documents, "n.extra", (row) => usesLink(row.documents, { ...lines(row), view: "spread" })],
  ];
  const rows = found.rows.sort(order).slice(firstRow(route), firstRow(route) + PAGE_ROWS);
  const tools = routeChoice(
    route,
    "by",
    fields.map((name) => [name, name]),
  );
  return queryPage(route, found, tools, () => [
    isSeries && series(),
    dataTable(columns, rows),
    pager(route, found.rows.length),
  ]);
}

async function spreadView(route) {
  const found = await ask("spread", route);
  const columns = [
    [T.document, "t.source", (row) => row.document],
    [T.position, "strip", (row) => barcode(row.parts)],
    [
      T.uses,
      "n",
      (row) =>
        usesLink(
          row.uses,
          linesOf(route.q, route.title, {
            ...scopeOf(route),
            field: "document",
            value: row.document,
          }),
        ),
    ],
    [T.per_million, "n.extra", (row) => decimal(row.per_million)],
  ];
  const overview = () =>
    columnChart(
      T.spreadNote,
      found.rates.map(([at, value]) => ({ at, value })),
      0,
      found.document_count - 1,
      130,
    );
  return queryPage(route, found, [], () => [
    found.document_count > 1 && overview(),
    dataTable(columns, found.rows),
    pager(route, found.total),
  ]);
}

async function relatedView(route) {
  const found = await ask("related", route);
  const words =
    found.words.length > 0 && h("div.chips.notes", found.words.slice(0, 40).map(wordChip));
  const rows = found.total
    ? renderRows(found.rows, entryOptions(route))
    : !words && notice(T.nothing);
  return queryPage(route, found, [], () => [words, rows, pager(route, found.total)]);
}
