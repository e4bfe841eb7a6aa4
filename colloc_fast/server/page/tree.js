// A sentence's tree, as arcs over its words. Picking words makes a query.

/** Each node's arc is one level above the highest that it spans. */
function arcLevels(nodes) {
  const arcs = nodes.flatMap(({ head }, at) =>
    head < 0 ? [] : [{ at, from: Math.min(at, head), to: Math.max(at, head) }],
  );
  arcs.sort((a, b) => a.to - a.from - (b.to - b.from));
  const levels = nodes.map(() => 0);
  for (const arc of arcs) {
    const spanned = arcs.filter(({ from, to }) => from < arc.to && to > arc.from);
    levels[arc.at] = 1 + largest(spanned.map(({ at }) => levels[at]));
  }
  return levels;
}

function treePicker(nodes, route, line) {
  const isOwn = (pick) => pick.startsWith(`${line}:`); // line:node:by
  const given = currentRoute().pick.filter(isOwn).map((pick) => pick.split(":"));
  const picks = new Map(given.filter(([, at]) => nodes[at]).map(([, at, by]) => [+at, by]));
  const names = nodes.map((node) => node.text || node.form || node.lemma);
  const widths = nodes.map(
    (node, at) =>
      Math.ceil(
        Math.max(textWidth(names[at], 15), textWidth(node.rel, 11), textWidth(node.pos, 11)),
      ) + 20,
  );
  let width = 0;
  const middles = widths.map((own) => (width += own + 4) - own / 2 - 4);
  const levels = arcLevels(nodes);
  const rise = Math.min(14, 150 / largest(levels));
  const base = largest(levels) * rise + 12;
  const arcs = nodes.map(({ head }, at) => {
    const end = middles[at];
    const tip = `M${end - 3} ${base - 5}l3 5l3 -5`;
    if (head < 0) return s("path.arc", { d: `M${end} 0V${base}${tip}` });
    const [way, top] = [Math.sign(at - head), base - 4 - levels[at] * rise];
    const start = middles[head] + way * 6;
    return s("path.arc", {
      d: `M${start} ${base}V${top + 7}q0 -7 ${way * 7} -7H${end - way * 7}q${way * 7} 0 ${way * 7} 7V${base}${tip}`,
    });
  });
  const buttons = nodes.map((node, at) => {
    const onclick = () => {
      if (!picks.delete(at)) picks.set(at, node.lemma ? "lemma" : "form");
      update();
    };
    const word = corpusText(names[at], node.is_marked ? "mark" : "span");
    const button = h(
      "button",
      { type: "button", onclick, ariaLabel: names[at], ariaPressed: "false" },
      h("small", node.rel),
      word,
      h("small", node.pos),
    );
    button.style.width = `${widths[at]}px`;
    return button;
  });

  const [chosen, result] = [h("div.picks"), h("div.picked", { ariaLive: "polite" }, T.pickHint)];
  let latest = 0;
  async function count() {
    const turn = ++latest;
    const own = [...picks].map(([at, by]) => `${at}:${by}`);
    const others = currentRoute().pick.filter((pick) => !isOwn(pick));
    amend({ pick: [...others, ...own.map((pick) => `${line}:${pick}`)] });
    if (!picks.size) return result.replaceChildren(T.pickHint);
    const shown = await ask("pick", { ...route, line, nodes: own }).then(
      ({ query, uses, slots }) => [
        corpusText(query, "code"),
        routeLink(
          "a.action",
          { view: slots ? "fillers" : "lines", q: query, ...scopeOf(route), label: "", ordered: "" },
          `${T.useCount(uses)} ›`,
        ),
      ],
      (error) => message(error.message),
    );
    if (turn === latest) result.replaceChildren(...shown);
  }
  function update() {
    buttons.forEach((button, at) => (button.ariaPressed = String(picks.has(at))));
    arcs.forEach((arc, at) =>
      arc.classList.toggle("on", picks.has(at) && picks.has(nodes[at].head)),
    );
    const control = ([at, by]) => {
      const options = Object.entries(T.pickBy).filter(([key]) => key === "any" || nodes[at][key]);
      const onchange = ({ target }) => picks.set(at, target.value) && count();
      return labelled(corpusText(names[at]), choice(options, by, { onchange }));
    };
    chosen.replaceChildren(...[...picks].sort(([a], [b]) => a - b).map(control));
    count();
  }

  const scroller = h(
    "div.arcs",
    { dir: "ltr" },
    s("svg", { width, height: base + 1, "aria-hidden": true }, arcs),
    h("div", buttons),
  );
  if (picks.size) update();
  const marked = middles.filter((_, at) => nodes[at].is_marked);
  requestAnimationFrame(
    () => (scroller.scrollLeft = (marked[0] + marked.at(-1) - scroller.clientWidth) / 2),
  );
  return h("div", scroller, chosen, result);
}
