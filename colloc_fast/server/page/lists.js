// The views that mine: collocations, keyness and trends. Their work goes on while other views are open.

/** The place of a task's result, which `draw(result)` fills. */
function taskResult(route, draw) {
  const place = h("div.result", { ariaBusy: "true" });
  const filled = runTask(route, route.view)
    .then((found) => (found ? draw(found) : [cancelledNotice()]))
    .catch((error) => [notice(T.failed, error.message)])
    .then((parts) => {
      place.ariaBusy = "false";
      place.append(...parts.flat().filter(Boolean));
    });
  // A result that is at hand comes with the page, so that Back finds its place in it.
  return Promise.race([filled, new Promise((resolve) => setTimeout(resolve, 250))]).then(
    () => place,
  );
}

/** Rows of field, sign and value, as --where takes them. `read()` gives the conditions. */
async function conditionList(title, conditions, whenEmpty) {
  const list = h("div.conditions");
  const add = async (condition = "") => {
    const [, field, sign, value] = condition.match(/^(.+?)(!=|<=|>=|=|<|>)(.*)$/s) ?? [];
    const fields = choice([...groupings(), "document"], field, { ariaLabel: T.field });
    const signs = choice(["=", ["!=", "≠"], "<", ["<=", "≤"], ">", [">=", "≥"]], sign, { ariaLabel: T.sign });
    const values = h("select", { ariaLabel: T.value });
    const offer = async (chosen) => {
      const known = (await ask("values", { field: fields.value })).values;
      const offered = [...new Set([...known, chosen ?? known[0]])].sort(naturally);
      values.replaceChildren(...optionsOf(offered.map((one) => [one, one || T.none]), chosen));
    };
    fields.onchange = () => offer();
    const row = h(
      "div",
      fields,
      signs,
      values,
      button("button.more", "×", () => row.remove(), { ariaLabel: T.remove }),
    );
    list.append(row);
    await offer(value);
  };
  await Promise.all(conditions.map(add));
  const more = button("button.more", T.addCondition, () => add());
  const read = () =>
    [...list.children].map((row) =>
      [...row.querySelectorAll("select")].map(({ value }) => value).join(""),
    );
  return {
    read,
    element: h("fieldset", h("legend.caption", title), list, h("p.otherwise", whenEmpty), more),
  };
}

/** The mining options. Those left as they are stay out of the address, and so are the API's own. */
function miningForm(route, { sorts, groups, choices = [], action }) {
  // Keyness and trends, which choose between words and phrases, have defaults of their own.
  const own = choices.length && { select: "core", min_size: 1, sort: sorts[0], min_docs: T.automatic };
  const defaults = { ...CORPUS.settings, label: CORPUS.label, ...own };
  const amount = (name) =>
    labelled(
      T[name],
      h("input", {
        type: "number",
        name,
        min: 0,
        value: route[name] ?? "",
        placeholder: defaults[name],
      }),
    );
  const menu = (name, values) =>
    labelled(
      T[name],
      choice(
        values.map((value) => [value === defaults[name] ? "" : value, T[value]]),
        route[name] ?? "",
        { name },
      ),
    );
  const flag = (name) => h("label.flag", checkbox(name, route[name], { value: 1 }), T[name]);
  const options = h(
    "div.options",
    ["min_count", "min_docs", "min_size", "max_size", "margin"].map(amount),
    [
      menu("label", CORPUS.labels),
      menu("select", ["paper", "core"]),
      menu("sort", sorts),
      CORPUS.labels.includes("pos") &&
        labelled(T.shape, h("input", { name: "shape", value: route.shape ?? "", placeholder: "VERB NOUN" })),
      h("div", flag("gapped"), flag("ordered")),
    ],
  );
  const onsubmit = (event) => {
    event.preventDefault();
    const chosen = Object.entries(groups).map(([name, group]) => [name, group.read()]);
    const next = {
      view: route.view,
      ...Object.fromEntries([...new FormData(event.target), ...chosen]),
    };
    runAgain(next);
  };
  const terms = glossary("min_count", "min_size", "margin", "select", "shape", "ordered");
  const folding = h("details", { open: innerWidth > 832 }, h("summary", T.options), options, terms);
  const documents = h(
    "div.groups",
    choices.length > 0 && h("div.options.choices", choices),
    Object.values(groups).map(({ element }) => element),
  );
  return h("form.card.mining", { onsubmit }, folding, documents, h("button.action", action));
}

function resultBar(route, found, ...tools) {
  const filter = routeBox("has", route.has, (has) => changed(route, { has }));
  return h(
    "div.tabbar",
    h("h2.total", T.rowCount(found.total, route.words)),
    h("div.tools", tools, filter, downloads(route.view, route)),
  );
}

function resultTable(route, found, columns, ...terms) {
  if (!found.total) return [notice(T.nothing, route.has ? "" : found.why_empty)];
  return [glossary("uses", ...terms), ...paged(route, found.total, dataTable(columns, found.rows))];
}

const documentChoice = async (route) =>
  CORPUS.documents > 1 ? { where: await conditionList(T.corpusPart, route.where, T.allDocuments) } : {};

const phraseColumn = (route, lines) => [
  route.words ? T.word : T.text,
  "t",
  (row) => routeLink("a.term", lines(row), corpusText(row.text)),
];

async function collocationsView(route) {
  const groups = await documentChoice(route);
  const sorts = ["salience", "assoc", "log_dice", "log_likelihood", "uses", "count"];
  const form = miningForm(route, { sorts, groups, action: T.mine });
  const lines = (row) =>
    linesOf(row.pattern, row.text, { ...scopeOf(route), label: route.label ?? CORPUS.label });
  const ranked = route.sort && route.sort !== "uses" ? route.sort : "salience";
  const columns = [
    phraseColumn(route, lines),
    usesColumn(lines),
    documentsColumn(lines),
    scoreColumn(ranked, "n", ranked === "count" ? 0 : 2),
    ...["assoc", "log_dice"]
      .filter((name) => name !== ranked)
      .map((name) => scoreColumn(name, "n.extra", 2)),
  ];
  const draw = (found) => [
    resultBar(route, found),
    resultTable(route, found, columns, ...new Set([ranked, "assoc", "log_dice"])),
  ];
  return [pageHeading(T.collocations, T.collocationsLead), form, await taskResult(route, draw)];
}

const keynessForm = (route, groups, choices) =>
  miningForm(route, { sorts: ["log_likelihood", "log_ratio", "uses"], groups, choices, action: T.findKey });

const wordsChoice = (route) =>
  labelled(T.rows, choice([["", T.collocations], ["1", T.words]], route.words ?? "", { name: "words" }));

/** A field, and the periods that suit it. */
function fieldChoices(route, fields, whenNone) {
  const by = choice(fields, route.by ?? defaultField(fields), { name: "by" });
  const period = h("select", { name: "period" });
  const label = labelled(T.period, period);
  const offer = (chosen) => {
    period.replaceChildren(...optionsOf(periodOptions(by.value, whenNone)));
    if (![...period.options].some(({ value }) => value === chosen)) period.add(new Option(chosen, chosen));
    period.value = chosen;
    label.hidden = !CORPUS.periods[by.value];
  };
  by.onchange = () => offer("");
  offer(route.period ?? "");
  return [labelled(T.by, by), label, wordsChoice(route)];
}

function keynessTop(route) {
  const tab = (view, text) => viewLink({ view }, route.view, text);
  return [
    pageHeading(T.keyness, T.keynessLead),
    groupings().length > 0 &&
      h("div.tabbar", h("div.tabs", tab("keyness", T.twoGroups), tab("groups", T.groups))),
  ];
}

const rowLines = (route, row) =>
  linesOf(row.query, row.text, { where: route.where, ordered: route.ordered });

async function keynessView(route) {
  const top = keynessTop(route);
  if (CORPUS.documents < 2) return [top, notice(T.oneGroup)];
  const [where, against] = await Promise.all([
    conditionList(T.typicalOf, route.where.length ? route.where : [""], T.allDocuments),
    conditionList(T.against, route.against, T.otherDocuments),
  ]);
  const form = keynessForm(route, { where, against }, [wordsChoice(route)]);
  if (!route.where.length) return [top, form];
  const lines = (row) => rowLines(route, row);
  const reference = route.against.length ? { where: route.against } : { rest: 1 };
  const columns = [
    phraseColumn(route, lines),
    usesColumn(lines, T.usesHere),
    [T.usesThere, "n", (row) => usesLink(row.reference_uses, { ...lines(row), ...reference })],
    documentsColumn(lines),
    scoreColumn("log_ratio", "n", 2),
    scoreColumn("log_likelihood", "n.extra"),
  ];
  const draw = (found) => [
    resultBar(route, found),
    found.total > 1 && !firstRow(route) && keynessPlot(found.plotted, lines),
    resultTable(route, found, columns, "log_ratio", "log_likelihood"),
  ];
  return [top, form, await taskResult(route, draw)];
}

/** Phrases by groups. A cell has the uses, and its shade the rate beside the row's highest. */
async function groupsView(route) {
  const form = keynessForm(route, await documentChoice(route), fieldChoices(route, groupings(), T.eachValue));
  if (!route.by) return [keynessTop(route), form];
  const lines = (row, value = row.value) => narrowed(rowLines(route, row), route.by, value, route.period);
  const draw = (found) => {
    const cell = (at) => (row) => {
      const rates = row.group_uses.map((uses, group) => (uses * 1e6) / found.sizes[group]);
      const link = usesLink(row.group_uses[at], lines(row, found.values[at]));
      link.style.setProperty("--share", `${(100 * rates[at]) / largest(rates)}%`);
      return Object.assign(link, { title: `${found.values[at]}: ${T.rate(decimal(rates[at]))}` });
    };
    const columns = [
      phraseColumn(route, lines),
      [T.typicalOf, "t.source.extra", (row) => corpusText(row.value)],
      ...found.values.map((value, at) => [corpusText(value || T.none), "n.shaded", cell(at)]),
      scoreColumn("log_likelihood", "n.extra"),
    ];
    const each = routeChoice(route, "each", ["3", ["", "10"], "50", ["0", T.allRows]]);
    return [
      resultBar(route, found, each),
      found.total > 0 && h("p.aside", T.groupsNote),
      resultTable(route, found, columns, "per_million", "log_likelihood"),
    ];
  };
  return [keynessTop(route), form, await taskResult(route, draw)];
}

async function trendsView(route) {
  const top = pageHeading(T.trends, T.trendsLead);
  if (!orderedFields().length) return [top, notice(T.noOrder)];
  const form = miningForm(route, {
    sorts: ["p", "rising", "falling", "trend", "uses"],
    groups: await documentChoice(route),
    choices: fieldChoices(route, orderedFields(), T.automatic),
    action: T.findTrends,
  });
  if (!route.by) return [top, form];
  const draw = (found) => {
    const within = (row, value) => narrowed(rowLines(route, row), route.by, value, found.period);
    const lines = (row) => (found.left_out ? within(row, null) : rowLines(route, row));
    const chart = (row) =>
      sparkline(
        row.period_uses.map((uses, at) => {
          const value = (uses * 1e6) / found.sizes[at];
          const name = `${found.periods[at]}: ${T.useCount(uses)}, ${T.rate(decimal(value))}`;
          return { at: found.places[at], name, value, route: within(row, found.periods[at]) };
        }),
      );
    const period = found.period === "each" ? "" : found.period;
    const slope = (row) =>
      h(
        "a.tally",
        { href: address({ ...lines(row), view: "rates", by: route.by, period }), title: T[row.direction] ?? "" },
        row.direction && h(`b.${row.direction}`, row.direction === "rising" ? "↑ " : "↓ "),
        `${row.trend > 0 ? "+" : ""}${decimal(100 * row.trend)}%`,
      );
    const columns = [
      phraseColumn(route, lines),
      [`${found.periods[0]} → ${found.periods.at(-1)}`, "series", (row) => h(`div.${row.direction || "level"}`, chart(row))],
      usesColumn(lines),
      documentsColumn(lines),
      [T.trend, "n", slope],
      ["p", "n.extra", (row) => (row.p < 0.001 ? "< 0.001" : decimal(row.p, 3))],
    ];
    return [
      resultBar(route, found),
      found.left_out > 0 && h("p.aside", T.leftOut(found.left_out, route.by)),
      resultTable(route, found, columns, "trend", "p"),
    ];
  };
  return [top, form, await taskResult(route, draw)];
}
