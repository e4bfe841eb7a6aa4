
// Draws an entry, as `Entry.to_json` gives it. It decides nothing, and knows no addresses.

const ENTRY_WORDS = {
  en: {
    lead: (uses, rate, all) =>
      `${counted(uses, "use")}${all ? " by itself" : ""}, ${number(rate)} per million` +
      (all ? ` · ${counted(all, "use")} including compounds` : ""),
    spread: (documents) => `In ${counted(documents, "document")}`,
    more: showMore,
    moreLonger: (_, left) => `${left} longer`,
    forms: "Forms",
    seeAlso: "See also",
    uses: "Uses",
    log_dice: "logDice",
    salience: "Salience",
    collocations: "Collocations",
    examples: "Examples",
    variants: "Variants",
    others: "Others",
    slots: "Slots",
    copy: "Copy link",
    copied: "Link copied",
    filteredOut: "No collocation passes these filters.",
    relations: { grammar: "grammatical phrases", other: "other collocations" },
  },
  ja: {
    lead: (uses, rate, all) =>
      `${all ? "単独で " : ""}${number(uses)} 例（100万語あたり ${number(rate)}）` +
      (all ? ` · 複合語を含めて ${number(all)} 例` : ""),
    spread: (documents) => `${number(documents)} 文書`,
    more: (next, left) => `さらに ${next} 件${left > next ? `（残り ${number(left)} 件）` : ""}`,
    moreLonger: (_, left) => `ほか ${left} 件`,
    forms: "語形",
    seeAlso: "関連語",
    uses: "頻度",
    log_dice: "logDice",
    salience: "顕著度",
    collocations: "コロケーション",
    examples: "用例",
    variants: "異形",
    others: "その他",
    slots: "スロット",
    copy: "リンクをコピー",
    copied: "コピーしました",
    filteredOut: "条件に合うコロケーションはありません。",
    relations: {
      grammar: "文型・複合辞",
      other: "その他",
      particle: "助詞・不変化詞",
      "particle of": "結び付く動詞",
      modifier: "修飾語",
      modifies: "被修飾語",
      "modifying verb": "連体修飾する動詞",
      "modified noun": "修飾される名詞",
      adverb: "副詞",
      "adverb of": "修飾する述語",
      "verb before": "前の動詞",
      "verb after": "後の動詞",
      object: "目的語",
      "object of": "目的語にとる動詞",
      subject: "主語",
      "subject of": "主語にとる動詞",
      "indirect object": "間接目的語",
      "indirect object of": "間接目的語にとる動詞",
      predicate: "述語形容詞",
      "predicate of": "叙述される名詞",
      complement: "補語",
      "complement of": "補語にとる動詞",
      "and/or": "並列",
      preposition: "前置詞",
      "pronoun object": "代名詞の目的語",
      "pronoun subject": "代名詞の主語",
    },
  },
};

const { renderEntry, renderRows } = (() => {
  const FIRST = { rows: 6, longer: 2, forms: 10, list: 50 };

  function settled(options) {
    const defaults = { words: ENTRY_WORDS.en, sort: "log_dice", keep: () => true, wordLink() {} };
    return { ...defaults, ...options, opened: new Set() };
  }

  /** Corpus text, with its gaps and open classes set off. */
  function wording(text, name = "span") {
    const runs = text.split(/( … |⟨[^⟩]*⟩|～)/);
    return corpusText(runs.map((run, at) => (at % 2 ? h("span.gap", run) : run)), name);
  }

  function count({ text, uses, query }, { countLink }) {
    const href = query && countLink?.(query, text);
    return href ? h("a.figure", { href }, number(uses)) : figure(number(uses));
  }

  function word(text, name, { wordLink }) {
    const href = wordLink(text);
    return Object.assign(wording(text, `${href ? "a" : "span"}.${name}`), href && { href });
  }

  const chip = (item, options) => h("span.chip", wording(item.text), count(item, options));
  const section = (title, content) => h("section", h("h3.caption", title), content);

  function tree(words, options) {
    const node = (at) => {
      const [label, , , isContent] = words[at];
      const children = [...words.keys()].filter((other) => words[other][1] === at);
      children.sort((a, b) => words[a][2] - words[b][2]);
      const own = word(label, isContent ? "node.content" : "node", options);
      return h("li", own, children.length && h("ul", children.map(node)));
    };
    return h("div.tree", h("ul", node(0)));
  }

  function variants(row, { words }) {
    const line = (name, uses) => {
      const share = uses / row.uses;
      const percent = share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
      return h("li", name, bar(share), figure(percent), figure(number(uses)));
    };
    const rest = row.variants.reduce((left, { uses }) => left - uses, row.uses);
    const lines = row.variants.map(({ text, uses }) => line(wording(text), uses));
    return h("ul.variants", lines, rest && line(figure(words.others), rest));
  }

  function copier(row, { words, rowLink }) {
    const button = h("button.more", { type: "button", ariaLive: "polite" }, words.copy);
    button.onclick = async () => {
      const value = new URL(rowLink(row), location).href;
      try {
        await navigator.clipboard.writeText(value);
        button.textContent = words.copied;
      } catch {
        // Browsers keep the clipboard from pages that are not served securely.
        const field = h("input", { value, readOnly: true, ariaLabel: words.copy });
        button.replaceWith(field);
        field.select();
      }
    };
    return button;
  }

  function body(row, options) {
    const { words } = options;
    const slot = ({ text, fillers }) =>
      h("li", wording(text), h("span.chips", fillers.map((filler) => chip(filler, options))));
    const quotes = row.examples.map(({ parts, source }) => quote(parts, source));
    const related = options.isList ? row.headword : row.collocate;
    return h(
      "div.details",
      row.note && h("p.note", { dir: "auto" }, row.note),
      quotes.length && section(words.examples, h("ul.quotes", quotes)),
      row.variants.length > 1 && section(words.variants, variants(row, options)),
      row.slots.length && section(words.slots, h("ul.slots", row.slots.map(slot))),
      row.words.length > 1 && tree(row.words, options),
      h(
        "p.foot",
        figure(words.spread(row.documents)),
        related && options.wordLink(related) && word(related, "chip", options),
        options.rowLink && copier(row, options),
      ),
    );
  }

  const isChosen = (row, { open }) => [open].flat().includes(row.id);
  const holdsChosen = (row, options) =>
    isChosen(row, options) || row.longer.some((longer) => isChosen(longer, options));

  /** The rows that pass the filter, best first. One that does not gives way to its longer ones. */
  function arranged(rows, { keep, sort }) {
    const kept = rows.flatMap((row) => (keep(row) ? [row] : row.longer.filter(keep)));
    return sort ? kept.sort((a, b) => (b[sort] ?? -Infinity) - (a[sort] ?? -Infinity) || 0) : kept;
  }

  function list(name, rows, first, label, options) {
    const shown = Math.max(first, rows.findLastIndex((row) => holdsChosen(row, options)) + 1);
    const draw = (row) => line(row, options);
    return longList(name, rows, draw, shown && rows.length === shown + 1 ? shown + 1 : shown, 50, label);
  }

  function line(row, options) {
    const score = row[options.score];
    const summary = [wording(row.text, "span.wording"), count(row, options), figure(score?.toFixed(1))];
    const open = isChosen(row, options) && !options.opened.has(row.id);
    options.opened.add(row.id); // it may stand under several pairs
    const details = disclosure(`details.row${open ? ".chosen" : ""}`, summary, () => body(row, options), open);
    let wasOpen = open;
    details.addEventListener("toggle", () => {
      if (details.open !== wasOpen) options.onToggle?.(row, (wasOpen = details.open));
    });
    const longer = row.longer.filter(options.keep);
    const more = options.words.moreLonger;
    // What extends only a case frame, such as ～を示す, is mostly loose.
    const first = row.text.startsWith("～") ? 0 : FIRST.longer;
    return h("div", details, longer.length && list("ul.longer", longer, first, more, options));
  }

  function card(title, rows, first, options) {
    const { words } = options;
    return h(
      "section.relation.card",
      h(
        "div.columns",
        h("h2", title, figure(number(rows.length))),
        h("span.caption", words.uses),
        h("span.caption", rows.some((row) => row[options.score] !== null) && words[options.score]),
      ),
      list("ul", rows, first, words.more, options),
    );
  }

  /** Each card goes under the shortest column. Opening a row moves only the cards after it. */
  function packed(cards) {
    const fit = () => {
      const heights = cards.map((own) => own.offsetHeight);
      cards.forEach((own, at) => heights[at] && (own.style.gridRowEnd = `span ${Math.ceil(heights[at] / 8) + 2}`));
    };
    const observer = new ResizeObserver(fit);
    for (const own of cards) observer.observe(own);
    return Object.assign(h("div.relations", cards), { fit });
  }

  function renderRows(rows, given = {}) {
    const score = given.sort === "log_dice" ? "log_dice" : "salience";
    const options = settled({ sort: null, ...given, score, isList: true });
    const kept = arranged(rows.map((row) => ({ __proto__: row, longer: [] })), options);
    if (!kept.length) return h("p.empty", options.words.filteredOut);
    const title = given.title ?? options.words.collocations;
    return h("div.entry", card(title, kept, given.first ?? FIRST.list, options));
  }

  function renderEntry(entry, given = {}) {
    const options = settled({ ...given, score: given.sort === "salience" ? "salience" : "log_dice" });
    const { words } = options;
    const cards = entry.relations.flatMap(({ name, rows }) => {
      const kept = arranged(rows, options);
      const title = Object.hasOwn(words.relations, name) ? words.relations[name] : corpusText(name);
      return kept.length ? [card(title, kept, FIRST.rows, options)] : [];
    });
    const chips = (title, items) => items.length && h("p.chips", h("span.caption", title), items);
    const href = entry.query && options.countLink?.(entry.query, entry.word);
    const lead = words.lead(entry.uses, Math.round(10 * entry.per_million) / 10, entry.in_all);
    const forms = entry.forms.length > 1 ? entry.forms.slice(0, FIRST.forms) : [];
    return h(
      "article.entry",
      h("div.title", wording(entry.word, "h1"), h("p.lead", href ? h("a", { href }, lead) : lead)),
      chips(words.forms, forms.map((form) => chip(form, options))),
      chips(words.seeAlso, entry.see_also.map((other) => word(other, "chip", options))),
      options.controls,
      cards.length ? packed(cards) : h("p.empty", entry.why_empty || words.filteredOut),
    );
  }

  return { renderEntry, renderRows };
})();
