// The views that mine: collocations and keyness. Their work goes on while other views are open.

/** The place of a task's result, which `draw(result)` fills. */
function taskResult(route, draw) {
  const place = h("div.result", { ariaBusy: "true" });
  const filled = runTask(route, "list")
    .then((found) => (found ? draw(found) : [cancelledNotice()]))
    .catch((error) => [notice(T.failed, error.message)])
    .then((parts) => {
      place.ariaBusy = "false";
      place.append(...parts.filter(Boolean));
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
    const names = [...groupings(), "document"].map((name) => [name, name]);
    const fields = choice(names, field, { ariaLabel: T.field });
    const signs = choice(
      [
        ["=", "="],
        ["!=", "≠"],
        ["<", "<"],
        ["<=", "≤"],
        [">", ">"],
        [">=", "≥"],
      ],
      sign,
      { ariaLabel: T.sign },
    );
    const values = h("select", { ariaLabel: T.value });
    const offer = async (chosen) => {
      const known = (await ask("values", { field: fields.value })).values;
      const offered = [...new Set([...known, chosen ?? known[0]])].sort(naturally);
      values.replaceChildren(
        ...choice(
          offered.map((one) => [one, one || T.none]),
          chosen,
        ).children,
      );
      if (chosen !== undefined) values.value = chosen;
    };
    fields.onchange = () => offer();
    const row = h(
      "div",
      fields,
      signs,
      values,
      h("button.more", { type: "button", ariaLabel: T.remove, onclick: () => row.remove() }, "×"),
    );
    list.append(row);
    await offer(value);
  };
  await Promise.all(conditions.map(add));
  const more = h("button.more", { type: "button", onclick: () => add() }, T.addCondition);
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
function miningForm(route, { defaults, sorts, groups, action }) {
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
  const flag = (name) =>
    h(
      "label.flag",
      h("input", { type: "checkbox", name, value: 1, checked: Boolean(route[name]) }),
      T[name],
    );
  const options = h(
    "div.options",
    ["min_count", "min_docs", "min_size", "max_size", "margin"].map(amount),
    [
      menu("label", CORPUS.labels),
      menu("select", ["paper", "core"]),
      menu("sort", sorts),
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
    if (address(next) === location.hash) showRoute();
    else goTo(next);
  };
  const folding = h("details", { open: innerWidth > 832 }, h("summary", T.options), options);
  const documents = h(
    "div.groups",
    Object.values(groups).map(({ element }) => element),
  );
  return h("form.card.mining", { onsubmit }, folding, documents, h("button.action", action));
}

function resultBar(route, found) {
  const filter = routeBox("has", route.has, (has) => ({ ...route, has, page: "" }));
  return h(
    "div.tabbar",
    h("h2.total", T.rowCount(found.total)),
    h("div.tools", filter, downloads(route.view, route)),
  );
}

async function collocationsView(route) {
  const groups =
    CORPUS.documents > 1
      ? { where: await conditionList(T.corpusPart, route.where, T.allDocuments) }
      : {};
  const sorts = ["salience", "assoc", "log_dice", "log_likelihood", "uses", "count"];
  const form = miningForm(route, {
    defaults: { ...CORPUS.settings, label: CORPUS.label },
    sorts,
    groups,
    action: T.mine,
  });
  const lines = (row) =>
    linesOf(row.pattern, row.text, { ...scopeOf(route), label: route.label ?? CORPUS.label });
  const score = (name, kind) => [
    T[name],
    kind,
    (row) => decimal(row[name], name === "count" ? 0 : 2),
  ];
  const ranked = route.sort && route.sort !== "uses" ? route.sort : "salience";
  const columns = [
    [T.text, "t", (row) => routeLink("a.term", lines(row), corpusText(row.text))],
    [T.uses, "n", (row) => usesLink(row.uses, lines(row))],
    [T.documents, "n.extra", (row) => usesLink(row.documents, { ...lines(row), view: "spread" })],
    score(ranked, "n"),
    ...["assoc", "log_dice"]
      .filter((name) => name !== ranked)
      .map((name) => score(name, "n.extra")),
  ];
  const draw = (found) => [
    resultBar(route, found),
    found.total ? dataTable(columns, found.rows) : notice(T.nothing, found.why_empty),
    pager(route, found.total),
  ];
  return [pageHeading(T.collocations, T.collocationsLead), form, await taskResult(route, draw)];
}

async function keynessView(route) {
  const top = pageHeading(T.keyness, T.keynessLead);
  if (CORPUS.documents < 2) return [top, notice(T.oneGroup)];
  const [where, against] = await Promise.all([
    conditionList(T.typicalOf, route.where.length ? route.where : [""], T.allDocuments),
    conditionList(T.against, route.against, T.otherDocuments),
  ]);
  const defaults = {
    ...CORPUS.settings,
    label: CORPUS.label,
    select: "core",
    sort: "log_likelihood",
    min_docs: T.automatic,
  };
  const form = miningForm(route, {
    defaults,
    sorts: ["log_likelihood", "log_ratio", "uses"],
    groups: { where, against },
    action: T.findKey,
  });
  if (!route.where.length) return [top, form];
  const lines = (row) =>
    linesOf(row.query, row.text, { where: route.where, ordered: route.ordered });
  const reference = route.against.length ? { where: route.against } : { rest: 1 };
  const columns = [
    [T.text, "t", (row) => routeLink("a.term", lines(row), corpusText(row.text))],
    [T.usesHere, "n", (row) => usesLink(row.uses, lines(row))],
    [T.usesThere, "n", (row) => usesLink(row.reference_uses, { ...lines(row), ...reference })],
    [T.documents, "n.extra", (row) => usesLink(row.documents, { ...lines(row), view: "spread" })],
    [T.log_ratio, "n", (row) => decimal(row.log_ratio, 2)],
    [T.log_likelihood, "n.extra", (row) => decimal(row.log_likelihood)],
  ];
  const draw = (found) => [
    resultBar(route, found),
    found.total > 1 && !firstRow(route) && keynessPlot(found.plotted, lines),
    found.total ? dataTable(columns, found.rows) : notice(T.nothing, found.why_empty),
    pager(route, found.total),
  ];
  return [top, form, await taskResult(route, draw)];
}
