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
    routeLink("a", linesOf(q, counts[1][1], scope), [T.byItself, T.inCompounds][at](T.useCount(uses))),
  );
const chipFor = (text, word, more) => routeLink("a.chip", { view: "entry", word }, corpusText(text), more);
const wordChip = (word) => chipFor(word, word);
const viewLink = (route, current, text = T[route.view]) =>
  h("a", { href: address(route), ariaCurrent: route.view === current ? "page" : null }, text);
const checkbox = (name, isOn, more) => h("input", { type: "checkbox", name, checked: Boolean(isOn), ...more });
const button = (name, text, onclick, more) => h(name, { type: "button", onclick, ...more }, text);
const labelled = (text, control) => h("label", h("span", text), control);

const notice = (title, detail, ...children) =>
  h("div.notice.card", { role: "alert" }, h("h2", title), detail && message(detail), ...children);

/** What these words of the interface mean. */
function glossary(...names) {
  const term = (name) => [h("dt", T[name]), h("dd", T.meanings[name])];
  return h("details.glossary", h("summary", T.glossary), h("dl", names.flatMap(term)));
}

/** Keeps in the address which of a view's rows are open. */
function noteOpened(id, isOpen) {
  const others = currentRoute().opened.filter((own) => own !== String(id));
  amend({ opened: isOpen ? [...others, id] : others });
}

/** A list goes by a hash of its first item, since others come and go around it. */
function listKey(items) {
  const name = `${items.length} ${items[0]?.id} ${items[0]?.query}`;
  return `${[...name].reduce((sum, sign) => (sum * 31 + sign.codePointAt(0)) >>> 0, 0).toString(36)}:`;
}
Object.assign(unfolded, {
  recall(items) {
    const key = listKey(items);
    return +currentRoute().more.find((own) => own.startsWith(key))?.slice(key.length) || 0;
  },
  note(items, shown) {
    const key = listKey(items);
    amend({ more: [...currentRoute().more.filter((own) => !own.startsWith(key)), key + shown] });
  },
});

/** The route with other rows: on their first page, and all folded. */
const changed = (route, changes) => ({ ...route, page: "", opened: [], more: [], pick: [], ...changes });

function pageHeading(title, ...facts) {
  const lead = facts.filter(Boolean).flatMap((fact, at) => [at > 0 && " · ", h("span", fact)]);
  return h("div.masthead", h("h1", title), h("p.lead", lead));
}

/** `routes` are the views to offer, and `tools` stand at the other end. */
function tabBar(current, routes, ...tools) {
  const tab = (route) => viewLink(route, current);
  return h("div.tabbar", h("div.tabs", routes.filter(Boolean).map(tab)), h("div.tools", ...tools));
}

/** Each is [value, text], or a value that is its own text. */
function optionsOf(options, chosen) {
  const option = (value, text = value) => h("option", { value, selected: value === chosen }, text);
  return options.map((own) => option(...[own].flat()));
}

const choice = (options, value, properties = {}) => h("select", properties, optionsOf(options, value));

/** A choice that is one of the route's parameters. */
function routeChoice(route, name, options, resets = {}) {
  const onchange = ({ target }) => goTo(changed(route, { [name]: target.value, ...resets }));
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

function saveAs(download, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function downloads(name, route) {
  const download = (format, text) => {
    const onclick = async ({ currentTarget: pressed }) => {
      pressed.disabled = true;
      try {
        const response = await request(name, { ...route, format });
        if (response.status !== 200) return runAgain(currentRoute()); // the result was dropped, and is being redone
        const subject = (route.title ?? route.word ?? route.q ?? CORPUS.title).slice(0, 60);
        saveAs(`${subject} ${name}.${format}`, await response.blob());
      } catch (error) {
        pressed.closest(".tabbar").after(notice(T.failed, error.message));
      } finally {
        pressed.disabled = false;
      }
    };
    return button("button", `↓ ${text}`, onclick, { ariaLabel: `${T.download} ${text}` });
  };
  return h("span.downloads", download("xlsx", "Excel"), download("csv", "CSV"));
}

const firstRow = (route) => (Math.max(+route.page || 1, 1) - 1) * PAGE_ROWS;

/** A page of rows, with the way to the others above and below it. A null total is not yet known. */
function paged(route, total, rows) {
  const page = firstRow(route) / PAGE_ROWS + 1;
  const last = total === null ? null : Math.max(Math.ceil(total / PAGE_ROWS), 1);
  const at = (wanted) => changed(route, { page: wanted });
  if (last && page > last && isShown(route)) location.replace(address(at(last)));
  if (last === 1) return [rows];
  const step = (name, text, wanted, exists) =>
    exists ? h("a", { href: address(at(wanted)), name }, text) : h("span", text);
  const onchange = ({ target }) => target.reportValidity() && goTo(at(target.value));
  const box = { type: "number", min: 1, max: last ?? "", value: page, ariaLabel: T.page, onchange };
  const pager = () =>
    h(
      "div.pager",
      step("previous", `‹ ${T.previous}`, page - 1, page > 1),
      h("label", h("input", { ...box }), last && `/ ${number(last)}`),
      step("next", `${T.next} ›`, page + 1, page !== last),
    );
  return [pager(), rows, pager()];
}

const usesColumn = (lines, title = T.uses) => [title, "n", (row) => usesLink(row.uses, lines(row))];
const documentsColumn = (lines, kind = "n.extra") =>
  [T.documents, kind, (row) => usesLink(row.documents, { ...lines(row), view: "spread" })];
const scoreColumn = (name, kind, digits) => [T[name], kind, (row) => decimal(row[name], digits)];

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
