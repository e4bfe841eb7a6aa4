// The editing screen: the dictionary's rows in a queue, each decided with one key.

const EDIT = inUiLanguage({
  title: ["Edit", "編集"],
  show: ["Show", "表示"],
  has: ["Containing", "含む語"],
  undecided: ["Undecided", "未判定"],
  kept: ["Kept", "採用"],
  dropped: ["Dropped", "不採用"],
  all: ["All", "すべて"],
  keep: ["Keep", "採用"],
  drop: ["Drop", "不採用"],
  clear: ["Clear", "未判定に戻す"],
  heading: ["Reword", "見出しを直す"],
  example: ["Example", "用例を選ぶ"],
  note: ["Note", "注記"],
  undo: ["Undo", "元に戻す"],
  more: ["Show more", "さらに表示"],
  tally: [
    (left, kept, dropped) => `${left} left · ${kept} kept · ${dropped} dropped`,
    (left, kept, dropped) => `残り ${left} 件 · 採用 ${kept} 件 · 不採用 ${dropped} 件`,
  ],
  saved: [(file) => `Saved in ${file}`, (file) => `${file} に保存済み`],
  waiting: [(n) => `${counted(n, "change")} not yet saved`, (n) => `未保存 ${number(n)} 件`],
  gone: [
    (n) => `${counted(n, "decision")} with no row now, still in the file`,
    (n) => `該当する行がなくなった判定 ${number(n)} 件（ファイルには残っています）`,
  ],
  none: ["No row is left here.", "該当する行はありません。"],
  readOnly: ["Changes cannot be saved", "変更は保存できません"],
  picking: ["↑ ↓ move, Enter picks, Esc closes", "↑ ↓ で移動、Enter で決定、Esc で閉じる"],
  notSaved: ["Not saved", "保存できませんでした"],
  changed: [
    (text) => `${text} was changed meanwhile, in another tab or program.`,
    (text) => `「${text}」は、別のタブかプログラムで先に変更されています。`,
  ],
  fileSays: ["The file says: ", "ファイルの内容: "],
  useMine: ["Use mine", "自分の変更で上書き"],
  useTheirs: ["Use the file's", "ファイルの内容を使う"],
  retry: ["Try again", "再試行"],
  download: ["Download unsaved changes", "未保存の変更をダウンロード"],
});
T.edit = EDIT.title;

const VERDICTS = { keep: EDIT.kept, drop: EDIT.dropped, "": EDIT.undecided };
const EDIT_KEYS = { k: "keep", d: "drop", c: "clear", r: "heading", e: "example", n: "note", u: "undo" };
const LOOK_AHEAD = 10; // rows before the end, at which more are fetched
const undoable = []; // {row, from}, which outlast the view

/** An example as the table has it, with the collocation in 【 】. */
function markedQuote({ example, source }) {
  const parts = example.split(/(?<!\\)【(.*?)(?<!\\)】/);
  return quote(parts.map((part) => part.replace(/\\(?=[【】])/g, "")), source);
}

/** The row's own examples and then its concordance. Gives the one picked, or nothing. */
function pickExample(row, within) {
  const { promise, resolve } = Promise.withResolvers();
  const [list, offered] = [h("ul.quotes"), new Set()];
  const panel = h("div.examples", h("p.caption", EDIT.picking), list);
  let [page, hasMore] = [0, true];
  const offer = (own) => {
    if (offered.has(own.example)) return;
    offered.add(own.example);
    list.append(Object.assign(markedQuote(own), { tabIndex: -1, onclick: () => resolve(own) }));
  };
  const extend = async () => {
    if (!hasMore) return;
    hasMore = false;
    try {
      const answer = await ask("uses", { q: row.query, page: ++page });
      answer.examples.forEach(offer);
      hasMore = answer.has_more;
    } catch (error) {
      panel.append(notice(T.failed, error.message));
    }
  };
  list.onscroll = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && extend();
  panel.onkeydown = (event) => {
    const { target } = event;
    const action = {
      ArrowDown: () => (target.nextSibling ? target.nextSibling.focus() : extend()),
      ArrowUp: () => target.previousSibling?.focus(),
      Enter: () => target.click(),
      Escape: () => resolve(),
    }[event.key];
    event.stopPropagation();
    if (action) event.preventDefault();
    action?.();
  };
  list.addEventListener("focusout", () =>
    setTimeout(() => panel.contains(document.activeElement) || resolve()),
  );
  row.examples.forEach(offer);
  within.append(panel);
  list.firstChild?.focus();
  panel.scrollIntoView({ block: "center" });
  extend();
  return promise.finally(() => panel.remove());
}

/** Gives what was typed, or nothing after Esc. Leaving the box keeps the text. */
function askText(label, value, within) {
  const { promise, resolve } = Promise.withResolvers();
  const box = h("input", { value, ariaLabel: label, lang: LANGUAGE, dir: "auto" });
  box.onblur = () => document.hasFocus() && resolve(box.value.trim());
  box.onkeydown = (event) => {
    event.stopPropagation();
    // Enter and Esc also end an input method's conversion, which Safari tells only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter") resolve(box.value.trim());
    if (event.key === "Escape") resolve();
  };
  within.append(box);
  box.focus();
  return promise.finally(() => box.remove());
}

class Queue {
  #items = new Map(); // by query: {row, element, content, verdict}
  #current;

  constructor(route, first) {
    Object.assign(this, { route, tally: first.tally, file: first.file, isReadOnly: first.why_unsaved });
    this.list = h("ul.queue.card");
    this.more = h("button.more", { type: "button", onclick: () => this.#extend() }, EDIT.more);
    [this.meter, this.left] = [h("progress", { ariaLabel: EDIT.title }), h("span.left")];
    this.state = h("span.state", { role: "status" });
    this.#append(first);
    this.#choose(this.#items.values().next().value);
    this.redraw();
  }

  /** Shows a row's decision, and the totals. */
  redraw(changed) {
    const item = this.#items.get(changed?.query);
    if (item) {
      item.row.saved = changed.saved;
      this.#draw(item);
    }
    const { keep, drop, "": left } = this.tally;
    this.left.textContent = EDIT.tally(...[left, keep, drop].map(number));
    this.meter.value = (keep + drop) / (keep + drop + left || 1);
    this.state.textContent = unsaved.length ? EDIT.waiting(unsaved.length) : EDIT.saved(this.file);
  }

  move(side) {
    const element = this.#current?.element[side];
    if (element) this.#choose(this.#items.get(element.query));
    this.#current?.element.focus();
  }

  async act(name) {
    if (this.isReadOnly) return;
    if (name === "undo") return this.#undo();
    const item = this.#current;
    if (!item || item.isAsking) return;
    const { row, element } = item;
    const now = decisionOf(row);
    if (name === "keep" || name === "drop") {
      this.#change(row, { decision: name, ...(name === "keep" && !now.example && row.examples[0]) });
      return this.move("nextSibling");
    }
    if (name === "clear") return this.#change(row, { decision: "" });
    item.isAsking = true;
    if (name === "example") {
      const picked = await pickExample(row, element);
      if (picked) this.#change(row, picked);
    } else {
      const mined = name === "heading" ? row.text : "";
      const text = await askText(EDIT[name], now[name] || mined, element);
      if (text !== undefined) this.#change(row, { [name]: text === mined ? "" : text });
    }
    item.isAsking = false;
    if (document.activeElement === document.body) this.#current.element.focus();
  }

  #change(row, changes) {
    const from = decisionOf(row);
    if (Object.keys(changes).every((name) => changes[name] === from[name])) return;
    undoable.push({ row, from });
    save(row, { ...from, ...changes });
    this.redraw(row);
  }

  #undo() {
    if (!undoable.length) return;
    const { row, from } = undoable.pop();
    // A row of an earlier view is brought into this one, so that nothing is undone unseen.
    if (!this.#items.has(row.query)) this.list.prepend(this.#item(row));
    const item = this.#items.get(row.query);
    save(item.row, from);
    this.redraw(item.row);
    this.#choose(item);
    item.element.focus();
  }

  #append({ rows, next }) {
    this.list.append(...rows.filter((row) => !this.#items.has(row.query)).map((row) => this.#item(row)));
    this.next = next;
    this.more.hidden = next === null;
  }

  async #extend() {
    const start = this.next;
    if (start === null) return;
    this.next = null;
    try {
      this.#append(await ask("edit", { ...this.route, start }));
    } catch {
      this.next = start; // the button stays, to try again
    }
  }

  #item(row) {
    const content = h("div");
    const element = h("li", { tabIndex: -1, query: row.query }, content);
    const item = { row, element, content, verdict: row.saved.decision };
    element.onfocus = () => this.#choose(item);
    this.#items.set(row.query, item);
    this.#draw(item);
    return element;
  }

  #choose(item) {
    if (!item || item === this.#current) return;
    this.#current?.element.classList.remove("current");
    this.#current?.element.setAttribute("tabindex", -1);
    this.#current = item;
    item.element.classList.add("current");
    item.element.tabIndex = 0;
    const elements = [...this.list.children];
    if (elements.indexOf(item.element) + LOOK_AHEAD >= elements.length) this.#extend();
  }

  #draw(item) {
    const { row, element, content } = item;
    const now = decisionOf(row);
    this.tally[item.verdict]--;
    this.tally[(item.verdict = now.decision)]++;
    element.dataset.decision = now.decision;
    element.classList.toggle("unsaved", now !== row.saved);
    const example = now.example ? now : row.examples[0];
    const link = (route, ...children) => h("a", { href: address(route), tabIndex: -1 }, ...children);
    const parts = [
      h("span.verdict", now.decision && VERDICTS[now.decision]),
      h("span.heading", corpusText(now.heading || row.text, "b"), now.heading && corpusText(row.text, "s")),
      h(
        "span.about",
        row.headword && link({ view: "entry", word: row.headword }, corpusText(row.headword)),
        corpusText(relationName(row.relation)),
        link(linesOf(row.query, row.text), T.useCount(row.uses)),
      ),
      example && h("ul.quotes", markedQuote(example)),
      now.note && h("p.note", { dir: "auto" }, now.note),
    ];
    content.replaceChildren(...parts.filter(Boolean));
  }
}

let shownQueue;

addEventListener("keydown", (event) => {
  if (!shownQueue?.list.isConnected || event.target.matches("input, select") || event.altKey) return;
  const side = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
  // With another script's layout, a key goes by its place.
  const key = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  const name = event.ctrlKey || event.metaKey ? key === "z" && !event.shiftKey && "undo" : EDIT_KEYS[key];
  if (!side && !name) return;
  event.preventDefault();
  if (side) shownQueue.move(side);
  else if (!event.repeat) shownQueue.act(name); // a key held down would decide rows unread
});

async function editView(route) {
  const first = await ask("edit", route);
  const queue = (shownQueue = new Queue(route, first));
  saving.onChange = (row) => queue.redraw(row);
  const button = ([key, name]) => {
    const properties = { type: "button", ariaKeyShortcuts: key, disabled: Boolean(first.why_unsaved) };
    return h("button", { ...properties, onclick: () => queue.act(name) }, h("kbd", key.toUpperCase()), EDIT[name]);
  };
  const shown = ["undecided", "kept", "dropped", "all"].map((name) => [name, EDIT[name]]);
  const onchange = ({ target }) => goTo({ ...route, [target.name]: target.value });
  const gone = () => longList("ul", first.gone, ([text, place]) => [corpusText(text), " ", figure(place)], 100);
  return [
    pageHeading(EDIT.title),
    first.why_unsaved && notice(EDIT.readOnly, first.why_unsaved),
    h(
      "div.tools",
      labelled(EDIT.show, choice(shown, route.show, { name: "show", onchange })),
      labelled(EDIT.has, h("input", { name: "has", value: route.has ?? "", lang: LANGUAGE, onchange })),
    ),
    first.gone.length > 0 && disclosure("details.gone", EDIT.gone(first.gone.length), gone),
    h("div.desk", h("p", queue.meter, queue.left, queue.state), h("p", Object.entries(EDIT_KEYS).map(button))),
    queue.list,
    first.rows.length ? queue.more : h("p.empty", EDIT.none),
  ];
}
