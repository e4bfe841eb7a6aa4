
// The dictionary. Addresses: #word=示す, #text=PHRASE and # for all, each with the controls' values
// and with row=ID for the open row.

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** For each key, the numbers of its words' entries, and the key of its commonest lemma. */
function byKey({ keys, sizes, places, numbers, lemmas, others }) {
  const wordsByKey = new Map();
  const lemmaByKey = new Map();
  const add = (key, number) => {
    const listed = wordsByKey.get(key) ?? wordsByKey.set(key, []).get(key);
    if (number !== null && !listed.includes(number)) listed.push(number);
  };
  let at = 0;
  keys.forEach((key, id) => {
    if (lemmas) lemmaByKey.set(key, lemmas[places[at]]);
    for (const stop = at + sizes[id]; at < stop; at++) add(key, numbers[places[at]]);
  });
  for (const other of others) add(...other);
  return [wordsByKey, lemmaByKey];
}

function run(contents, words, headings, details) {
  const counts = (pairs) => pairs.map(([text, uses]) => ({ text, uses }));

  class Row {
    longer = [];
    constructor([text, uses, documents, headword, relation, log_dice, salience, main, rare, labels], at) {
      Object.assign(this, { text, uses, documents, headword, relation, log_dice, salience, main, rare, labels, at });
    }
    get id() { return `${this.relation}:${this.text}`; }
    get variants() { return counts(details[this.at][0]); }
    get slots() { return details[this.at][1].map(([text, fillers]) => ({ text, fillers: counts(fillers) })); }
    get examples() { return details[this.at][2].map(([source, ...parts]) => ({ source, parts })); }
    get words() { return details[this.at][3]; }
    get note() { return details[this.at][4]; }
  }

  const allRows = headings.map((fields, at) => new Row(fields, at));
  const rows = allRows.slice(0, contents.listed); // each heading once
  const formulas = rows.filter((row) => row.relation === "grammar");
  const entries = new Map(contents.entries.map((fields) => [fields[0], fields]));
  const [wordsByKey, lemmas] = byKey(words);
  const rules = contents.rules.map(([pattern, replacement]) => [new RegExp(pattern, "g"), replacement]);
  const keyOf = (text) => rules.reduce((key, rule) => key.replace(...rule), ` ${fold(text)} `);

  function entryOf([word, uses, per_million, forms, see_also, groups, in_all]) {
    const relations = groups.map(([relation, listed]) => ({
      name: relation,
      rows: listed.map(([at, collocate, log_dice, longer]) => {
        const under = (other) => ({ __proto__: allRows[other], relation, collocate });
        return Object.assign(under(at), { log_dice, longer: longer.map(under) });
      }),
    }));
    return { word, uses, per_million, forms: counts(forms), see_also, relations, in_all };
  }

  function matching(key, isWhole) {
    const isFormula = formulas.some((row) => row.main[0] === key);
    const has = (row) => {
      const mustBeWhole = isWhole || (isFormula && row.relation !== "grammar");
      return row.rare.includes(key) || row.main.some((own) => (mustBeWhole ? own === key : own.includes(key)));
    };
    return key.trim() ? rows.filter(has) : [];
  }

  /** The rows whose words are all in a phrase, or that have all of its words. Closest first. */
  function overlapping(key) {
    const typed = new Set();
    for (let word of key.trim().split(" ").map(keyOf)) {
      while (word) {
        let end = word.length;
        while (word[0] !== " " && end > 1 && !lemmas.has(word.slice(0, end))) end--;
        typed.add(lemmas.get(word.slice(0, end)) ?? word.slice(0, end));
        word = word.slice(end);
      }
    }
    const shared = (row) => new Set(row.labels.filter((label) => typed.has(label))).size;
    const isNear = (row) => shared(row) > 1 && [new Set(row.labels).size, typed.size].includes(shared(row));
    const found = typed.size > contents.mostOverlapping ? [] : rows.filter(isNear);
    return found.sort((a, b) => shared(b) - shared(a) || b.uses - a.uses);
  }

  function uninflected(word) {
    const at = [...Array(word.length).keys()].find((at) => lemmas.has(word.slice(at)));
    return at === undefined ? word : word.slice(0, at) + lemmas.get(word.slice(at));
  }

  /** As `Dictionary.search`, by the keys that it made. */
  function matches(key) {
    const plain = keyOf(key.trim().split(" ").map(keyOf).map(uninflected).join(" "));
    const numbers = wordsByKey.get(key) ?? (key.trim().includes(" ") ? wordsByKey.get(plain) : undefined);
    let found = matching(key, Boolean(numbers));
    if (!numbers && !found.length) found = matching(plain, true);
    found.sort((a, b) => b.uses - a.uses);
    if (!numbers && !found.length) found = overlapping(key);
    return { words: (numbers ?? []).map((at) => contents.entries[at]), rows: found };
  }

  const wordItem = ([text, count]) => ({ text, count, route: { word: text } });
  const rowItem = ({ text, uses, headword, id }) => {
    const place = entries.has(headword) ? { word: headword } : { text };
    return { text, count: uses, route: { ...place, row: id } };
  };

  function find(text) {
    const key = keyOf(text);
    if (!key.trim()) return [{ title: "Words", items: contents.entries, first: 100, describe: wordItem }];
    const found = matches(key);
    const sections = [
      { title: "Words", items: found.words, first: 12, describe: wordItem },
      { title: "Collocations", items: found.rows, first: 20, describe: rowItem },
      {
        title: "All with this text",
        items: found.rows.length > 1 ? [text] : [],
        first: 1,
        describe: () => ({ text, count: found.rows.length, route: { text } }),
      },
    ];
    if (found.words.length) return sections;
    // Only while nothing is a word: what the typing may be the start of.
    const start = key.trimEnd();
    const begun = new Set([...wordsByKey].flatMap(([own, at]) => (own.startsWith(start) ? at : [])));
    const words = [...begun].sort((a, b) => a - b).map((at) => wordItem(contents.entries[at]));
    const isBegun = (row) => row.main[0].includes(start);
    const items = [...words, ...(found.rows.length ? [] : rows.filter(isBegun).map(rowItem))];
    return [...sections, { title: "Suggestions", items, first: 12, describe: (item) => item }];
  }

  function draw(route, controls, options) {
    if (entries.has(route.word)) return renderEntry(entryOf(entries.get(route.word)), { ...options, controls });
    const text = route.word ?? route.text;
    const found = text === undefined ? rows : matches(keyOf(text)).rows;
    const lead = counted(found.length, "collocation");
    const lists = found.length ? [renderRows(found, options)] : [h("p.empty", "Nothing is here.")];
    if (text === undefined && formulas.length) {
      lists.push(renderRows(formulas, { ...options, title: "Grammatical phrases" }));
    }
    return h(
      "div",
      text === undefined ? h("h1", "All collocations") : corpusText(text, "h1"),
      h("p.lead", text === undefined ? `${lead} of ${counted(entries.size, "word")}` : `${lead} with this text`),
      controls,
      h("div.lists", lists),
    );
  }

  function show(route, memory) {
    const view = byId("view");
    // Back returns to the very elements, with all that was opened in them.
    if (memory.address !== location.hash) {
      const controls = byId("controls").content.firstElementChild.cloneNode(true);
      for (const field of controls.elements) field.value = route[field.name] ?? "";
      const setRoute = (changes) => {
        amend(changes);
        route = currentRoute();
        memory.address = location.hash;
      };
      const redraw = () => {
        const isGapped = { with: true, without: false }[route.gaps];
        memory.element = draw(route, controls, {
          sort: controls.elements.sort.value || null,
          keep: (row) =>
            !(row.uses < route.uses || row.documents < route.documents) &&
            (isGapped === undefined || row.text.includes(" … ") === isGapped),
          open: route.row,
          wordLink: (word) => entries.has(word) && address({ word }),
          rowLink: (row) => address({ ...route, row: row.id }),
          onToggle: (row, isOpen) => (isOpen || route.row === row.id) && setRoute({ row: isOpen && row.id }),
        });
      };
      controls.onsubmit = (event) => event.preventDefault();
      controls.oninput = ({ target }) => {
        setRoute({ [target.name]: target.value });
        redraw();
        view.replaceChildren(memory.element);
        target.focus({ preventScroll: true });
      };
      memory.address = location.hash;
      redraw();
    }
    view.replaceChildren(memory.element);
    view.querySelector(".relations")?.fit(); // before the row is scrolled to
    return view.querySelector(".chosen[open] > summary");
  }

  start({ find, show });
}

Promise.all([DATA.contents, DATA.words, DATA.rows, DATA.details].map(unpack)).then((data) => run(...data));
