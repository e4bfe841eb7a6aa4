// The parts that views share. Corpus text enters the page only through `h` and `s`, as text.

const PAGE_ROWS = 50;
const decimal = (value, digits = 1) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const naturally = new Intl.Collator(UI_LANGUAGE, { numeric: true }).compare;
const routeLink = (name, route, ...children) => h(name, { href: address(route) }, ...children);
const usesLink = (uses, route) =>
  uses ? routeLink("a.tally", route, number(uses)) : h("span.tally", "0");
const entryLink = (word) => routeLink("a.term", { view: "entry", word }, corpusText(word));
/** A word's uses by itself and including compounds, where those differ. */
const bothUses = (counts, scope) =>
  counts.map(([uses, q], at) =>
    routeLink("a", linesOf(q, "", scope), [T.byItself, T.inCompounds][at](T.useCount(uses))),
  );
const wordChip = (word) => routeLink("a.chip", { view: "entry", word }, corpusText(word));
const labelled = (text, control) => h("label", h("span", text), control);

/** A command's advice, in this page's terms: a control for its option, and no command to type. */
function forThisPage(advice) {
  const control = (flag, name) => {
    name = name.replaceAll("-", "_");
    return name in (CORPUS?.settings ?? {}) || name === "label" ? `“${T[name]}”` : flag;
  };
  return advice
    .replace(/(?<=^| )--([a-z-]+)/g, control)
    .replace(/; `colloc find .*` lists them| with `colloc find`/, "")
    .replace(/`colloc count ['"]?(.*?)['"]?`/, "the search $1")
    .replace("`colloc trees`", "a line's tree");
}

function notice(title, detail, ...children) {
  const [cause, ...place] = (detail ?? "").split("\n");
  const pointer = place.length > 0 && h("pre", place.join("\n"));
  return h(
    "div.notice.card",
    { role: "alert" },
    h("h2", title),
    cause && h("p", { lang: "en" }, forThisPage(cause)),
    pointer,
    ...children,
  );
}

function pageHeading(title, ...facts) {
  const lead = facts.filter(Boolean).flatMap((fact, at) => [at > 0 && " · ", h("span", fact)]);
  return h("div.masthead", h("h1", title), h("p.lead", lead));
}

/** `routes` are the views to offer, and `tools` stand at the other end. */
function tabBar(current, routes, ...tools) {
  const tab = (route) =>
    h(
      "a",
      { href: address(route), ariaCurrent: route.view === current ? "page" : null },
      T[route.view],
    );
  return h("div.tabbar", h("div.tabs", routes.filter(Boolean).map(tab)), h("div.tools", ...tools));
}

/** A <select> of [value, text] pairs. */
function choice(options, value, properties = {}) {
  const option = ([own, text]) => h("option", { value: own, selected: own === value }, text);
  return h("select", properties, options.map(option));
}

/** A choice that is one of the route's parameters. */
function routeChoice(route, name, options) {
  const onchange = ({ target }) => goTo({ ...route, [name]: target.value, page: "", open: "" });
  return labelled(T[name], choice(options, route[name] ?? "", { onchange, name }));
}

/** A text box that goes to `routeFor(text)` on Enter. */
function routeBox(name, value, routeFor) {
  const box = h("input", {
    name,
    value: value ?? "",
    ariaLabel: T[name],
    placeholder: T[name],
    autocomplete: "off",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    goTo(routeFor(box.value.trim()));
  };
  return h("form", { onsubmit }, box);
}

function downloads(name, route) {
  const button = (format, text) => {
    const onclick = async ({ currentTarget: pressed }) => {
      pressed.disabled = true;
      try {
        const response = await request(name, { ...route, format });
        if (response.status !== 200) return showRoute(); // the result was dropped, and is being redone
        const href = URL.createObjectURL(await response.blob());
        const subject = (route.title ?? route.word ?? route.q ?? CORPUS.title).slice(0, 60);
        h("a", { href, download: `${subject} ${name}.${format}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      } catch (error) {
        pressed.closest(".tabbar").after(notice(T.failed, error.message));
      } finally {
        pressed.disabled = false;
      }
    };
    return h(
      "button",
      { type: "button", onclick, ariaLabel: `${T.download} ${text}` },
      `↓ ${text}`,
    );
  };
  return h("span.downloads", button("xlsx", "Excel"), button("csv", "CSV"));
}

const firstRow = (route) => (Math.max(+route.page || 1, 1) - 1) * PAGE_ROWS;

/** Where the total is not known, `hasMore` says whether a page follows. */
function pager(route, total, hasMore = firstRow(route) + PAGE_ROWS < total) {
  const page = firstRow(route) / PAGE_ROWS + 1;
  if (page === 1 && !hasMore) return null;
  const at = (wanted) => ({ ...route, page: wanted, open: "" });
  const step = (text, wanted, exists) =>
    exists ? routeLink("a", at(wanted), text) : h("span", text);
  const last = total && Math.ceil(total / PAGE_ROWS);
  const onchange = ({ target }) => target.reportValidity() && goTo(at(target.value));
  const box = h("input", {
    type: "number",
    min: 1,
    max: last ?? "",
    value: page,
    ariaLabel: T.page,
    onchange,
  });
  return h(
    "div.pager",
    step(`‹ ${T.previous}`, page - 1, page > 1),
    h("label", box, last && `/ ${number(last)}`),
    step(`${T.next} ›`, page + 1, hasMore),
  );
}

/** Columns are [title, classes, cell(row)]. "n" is a number, and "extra" is left out on a phone. */
function dataTable(columns, rows) {
  const head = h(
    "tr",
    columns.map(([title, kind]) => h(`th.${kind}`, { scope: "col" }, title)),
  );
  const line = (row) =>
    h(
      "tr",
      columns.map(([, kind, cell]) => h(`td.${kind}`, cell(row))),
    );
  return h("div.card.sheet", h("table", h("thead", head), h("tbody", rows.map(line))));
}
