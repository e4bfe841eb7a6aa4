// The pictures, as SVG drawn at the width that it is shown at, so that its text keeps its size.

/** As `h`, for SVG: s("circle.dot", {r: 3}). */
function s(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

/** Shapes as a link with a tooltip. Tab passes it by, since a table has the same link. */
const shapeLink = (route, title, ...shapes) =>
  s("a", { href: address(route), tabindex: -1 }, s("title", {}, title), shapes);
const axisText = (text, x, y, anchor = "middle") => s("text.axis", { x, y, "text-anchor": anchor }, text);
const stretched = (name, width, shapes) =>
  s(name, { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", "aria-hidden": true }, shapes);

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

function clipped(text, size, room) {
  const letters = [...text];
  if (textWidth(text, size) <= room) return text;
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, size) > room) letters.pop();
  return `${letters.join("")}…`;
}

const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

/** `draw(width)` gives [height, shapes], and is called again when the width changes. */
function picture(caption, draw) {
  const frame = h("div");
  let drawn = 0;
  new ResizeObserver(() => {
    const width = frame.clientWidth;
    if (!width || width === drawn) return;
    drawn = width;
    const [height, shapes] = draw(width);
    const svg = s(
      "svg",
      { width, height, role: "group", "aria-label": caption, lang: LANGUAGE },
      shapes,
    );
    requestAnimationFrame(() => frame.replaceChildren(svg));
  }).observe(frame);
  return h("figure.card", frame, h("figcaption", caption));
}

/** About five round values from `low` to `high`. */
function ticks(low, high) {
  const rough = (high - low || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(Math.ceil(high / step) - first, 1) + 1 },
    (_, at) => (first + at) * step,
  );
}

function gridLines(values, y, left, right) {
  const line = (value) => [
    s("line.rule", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    axisText(number(value), left - 8, y(value) + 4, "end"),
  ];
  return values.map(line).flat();
}

/** Columns {at, value, name, route} on an axis from `from` to `to`. Each is a link. */
function columnChart(caption, columns, from, to, height = 240) {
  return picture(caption, (width) => {
    const levels = ticks(0, largest(columns.map(({ value }) => value)));
    const [left, bottom] = [
      textWidth(number(levels.at(-1)), 12) + 12,
      height - 24,
    ];
    const pitch = (width - left) / (to - from + 1);
    const y = (value) => bottom - ((bottom - 8) * value) / levels.at(-1);
    let free = 0;
    const column = ({ at, value, name, route }) => {
      const [middle, breadth] = [
        left + (at - from + 0.5) * pitch,
        Math.min(Math.max(pitch * 0.75, 2), 56),
      ];
      const box = (kind, top) => s(kind, { x: middle - breadth / 2, y: top, width: breadth, height: bottom - top });
      // A column may be too low to hit, so its whole slot is the link.
      const [slot, shape] = [box("rect.slot", 0), box("rect.column", y(value))];
      const half = textWidth(name, 12) / 2;
      const fits = middle - half >= free && middle + half <= width;
      if (fits) free = middle + half + 14;
      const text = fits && axisText(name, middle, height - 6);
      return shapeLink(route, `${name}: ${decimal(value)}`, slot, shape, text);
    };
    return [height, [gridLines(levels, y, left, width), columns.map(column)]];
  });
}

/** A row's rate in each period {at, name, value, route}, as small columns that are links. */
function sparkline(periods) {
  const [from, most] = [periods[0].at, largest(periods.map(({ value }) => value))];
  const span = periods.at(-1).at - from;
  const step = Math.min(...periods.slice(1).map(({ at }, before) => at - periods[before].at));
  const width = Math.max(step, span / 100);
  const column = ({ at, name, value, route }) => {
    const [x, height] = [at - from, Math.max(value / most, 0.04)];
    const shape = s(value ? "rect.column" : "rect.zero", { x, y: 1 - height, width: 0.8 * width, height });
    return shapeLink(route, name, s("rect.slot", { x, y: 0, width, height: 1 }), shape);
  };
  return stretched("svg.sparkline", span + width, periods.map(column));
}

/** A document as a strip, with a stroke in each of its 200 parts that has a use. */
function barcode(parts) {
  const strokes = parts.map((part) => `M${part + 0.5} 0v1`).join("");
  return stretched("svg.barcode", 200, s("path", { d: strokes }));
}

/** Key phrases by uses and log ratio. The best are named, as long as there is room. */
function keynessPlot(rows, routeFor) {
  return picture(T.plotNote(number(rows.length)), (width) => {
    const [height, left, top] = [width < 600 ? 340 : 420, 34, 28];
    const [ratios, uses] = [rows.map((row) => row.log_ratio), rows.map((row) => row.uses)];
    const levels = ticks(Math.min(0, ...ratios), Math.max(0, ...ratios));
    const [least, most] = [Math.log(Math.min(...uses) / 1.15), Math.log(Math.max(...uses) * 1.3)];
    const x = (value) => left + ((width - left) * (Math.log(value) - least)) / (most - least);
    const y = (value) =>
      height - 40 - ((height - 40 - top) * (value - levels[0])) / (levels.at(-1) - levels[0]);
    const strongest = largest(rows.map((row) => Math.abs(row.log_likelihood))) || 1;
    const taken = [];
    const point = (row) => {
      const [cx, cy, r] = [
        x(row.uses),
        y(row.log_ratio),
        2.5 + 6 * Math.sqrt(Math.abs(row.log_likelihood) / strongest),
      ];
      const span = textWidth(row.text, 13);
      const extent = (start) => [Math.min(start, cx - r), Math.max(start + span, cx + r), cy];
      const isApart = ([from, to], [a, b, level]) =>
        from > b + 12 || to < a - 12 || Math.abs(level - cy) > 17;
      const isFree = (start) =>
        start > left &&
        start + span < width &&
        taken.every((other) => isApart(extent(start), other));
      const start = taken.length < width / 36 && [cx + r + 3, cx - r - 3 - span].find(isFree);
      if (start) taken.push(extent(start));
      const dot = s(start ? "circle.dot.named" : "circle.dot", { cx, cy, r });
      const name = start && s("text.name", { x: start, y: cy + 4.5 }, row.text);
      const title = `${row.text}: ${number(row.uses)} / ${number(row.reference_uses)}`;
      return shapeLink(routeFor(row), title, dot, name);
    };
    const points = rows.map(point).sort((a, b) => a.children.length - b.children.length);
    const marks = [0, 1, 2, 3, 4, 5, 6].flatMap((power) =>
      (width < 600 ? [1, 3] : [1, 2, 5]).map((factor) => factor * 10 ** power),
    );
    const mark = (value) => axisText(number(value), x(value), height - 22);
    const titles = [axisText(`↑ ${T.log_ratio}`, 0, 12, "start"), axisText(`${T.uses} →`, width, height - 4, "end")];
    return [
      height,
      [
        gridLines(levels, y, left, width),
        marks.filter((value) => x(value) > left && x(value) < width - 20).map(mark),
        titles,
        points,
      ],
    ];
  });
}

/** The word, its relations [name, rows] around it, and their collocates around those. */
function networkChart(word, relations) {
  return picture(T.networkNote, (width) => {
    const [pitch, isWide] = [25, width > 720];
    const sides = isWide ? [[], []] : [[]];
    const length = (side) => side.reduce((sum, [, rows]) => sum + (rows.length + 0.7) * pitch, 0);
    for (const relation of relations)
      sides.toSorted((a, b) => length(a) - length(b))[0].push(relation);
    const height = largest(sides.map(length)) + (isWide ? 10 : 56);
    const centre = isWide ? [width / 2, height / 2] : [14, 22];
    const [toHub, toLeaf] = isWide ? [width * 0.16, width * 0.3] : [66, 150];
    const all = relations.flatMap(([, rows]) => rows);
    const [most, best] = [
      largest(all.map((row) => row.uses)),
      largest(all.map((row) => row.log_dice)),
    ];
    const curve = ([x1, y1], [x2, y2], breadth) =>
      s("path.edge", {
        d: `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`,
        "stroke-width": breadth,
      });
    const pill = (name, [x, y], text, size) => {
      const span = textWidth(text, size) * 1.08 + size * 1.2;
      const middle = Math.max(x, span / 2 + 1);
      const box = s("rect", {
        x: middle - span / 2,
        y: y - size * 0.95,
        width: span,
        height: size * 1.9,
        rx: size * 0.95,
      });
      return s(
        name,
        {},
        box,
        s(
          "text",
          { x: middle, y: y + size * 0.36, "text-anchor": "middle", "font-size": size },
          text,
        ),
      );
    };
    const groups = sides.flatMap((side, at) => {
      const way = at ? -1 : 1;
      let top = isWide ? (height - length(side)) / 2 + pitch * 0.85 : 68;
      return side.map((relation) => {
        const [name, rows] = relation;
        const hub = [centre[0] + way * toHub, top + ((rows.length - 1) * pitch) / 2];
        const leaf = (row, place) => {
          const [x, y] = [centre[0] + way * toLeaf, top + place * pitch];
          const text = clipped(row.collocate, 15, (way > 0 ? width - x : x) - 62);
          const anchored = (offset) => ({
            x: x + way * offset,
            y: y + 5,
            "text-anchor": way > 0 ? "start" : "end",
          });
          return [
            curve(hub, [x, y], 0.6 + 3.4 * (Math.max(row.log_dice, 0) / best) ** 3),
            s(
              "a",
              { href: address({ view: "network", word: row.collocate }) },
              s("text.leaf", anchored(15), text),
            ),
            s(
              "a",
              { href: address(linesOf(row.query, row.text)) },
              s("title", {}, row.text),
              s("circle", { cx: x, cy: y, r: 3 + 7 * Math.sqrt(row.uses / most) }),
              s("circle.slot", { cx: x, cy: y, r: 12 }),
              s("text.tally", anchored(23 + textWidth(text, 15)), number(row.uses)),
            ),
          ];
        };
        const leaves = rows.map(leaf);
        top += (rows.length + 0.7) * pitch;
        const stem = isWide
          ? curve(centre, hub, 2.5)
          : s("path.stem", { d: `M${centre}V${hub[1] - 12}q0 12 12 12H${hub[0]}` });
        return s(
          `g.hue${relations.indexOf(relation) % 6}`,
          {},
          stem,
          leaves,
          pill("g.hub", hub, name, 12.5),
        );
      });
    });
    return [height, [groups, pill("g.centre", centre, word, 21)]];
  });
}
