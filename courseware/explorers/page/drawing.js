// Draws the panels and marks that marks.py defines, as SVG.

const FULL = 1000;
const SPILL = 2; // Pixels by which a line may leave its frame, so that one on the edge is whole.

/** @type {Record<string, number[]>} In line widths, as matplotlib has them. */
const DASHES = { "-": [], "--": [3.7, 1.6], ":": [1, 1.65], "-.": [6.4, 1.6, 1, 1.6] };

/** @type {Record<string, (r: number) => string>} Matplotlib's markers, from their centre. */
const MARKERS = {
  o: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  s: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  "^": (r) => `m0 ${-r}l${r} ${2 * r}h${-2 * r}z`,
  D: (r) => `m0 ${-1.4 * r}l${[1, 1, -1, 1, -1, -1].map((n) => 1.4 * r * n)}z`,
  X: (r) => {
    const half = [1, -1, 1, 1, -1, 1, 1, 1, -1, 1, -1, -1];
    return `m0 ${-r / 2}l${[...half, ...half.map((n) => -n)].map((n) => (n * r) / 2)}z`;
  },
};

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Each point in pixels, or null for a gap.
 * @param {Pick<Mark, "x" | "y">} mark
 * @param {Frame} frame
 * @returns {(Point | null)[]}
 */
function pixels({ x, y }, { left, top, width, height }) {
  /** @param {Sum} sum @param {number} i */
  const added = ({ weights, columns }, i) => weights.reduce((s, w, n) => s + w * columns[n][i], 0);
  /** @param {number} length */
  const round = (length) => Math.round(10 * length) / 10;
  return x.map((across, i) => {
    // A sum can run far above the frame, where its dashes would take long to lay out.
    const up = Array.isArray(y) ? y[i] : Math.min(added(y, i), 1.1 * FULL);
    if (across === null || up === null) return null;
    return [round(left + (width * across) / FULL), round(top + height * (1 - up / FULL))];
  });
}

/** @param {(Point | null)[]} points @param {boolean} steps */
function route(points, steps) {
  const legs = points.map((point, i) => {
    if (!point) return "";
    if (!points[i - 1]) return `M${point}`;
    return steps ? `H${point[0]}V${point[1]}` : `L${point}`;
  });
  return legs.join("");
}

/**
 * On a narrow page, a label in a row moves a little to clear the one before, or else is left out.
 * @param {(Point | null)[]} points
 * @param {Labels} mark
 * @returns {(Point | null)[]}
 */
function spaced(points, { texts, bold }) {
  let [taken, row] = [0, Number.NaN];
  return points.map((point, i) => {
    if (!point) return null;
    const half = texts[i].length * (bold ? 3.9 : 3.3);
    const push = point[1] === row ? Math.max(0, taken + half - point[0]) : 0;
    if (push > 10) return null;
    [taken, row] = [point[0] + push + half + 4, point[1]];
    return [point[0] + push, row];
  });
}

/** @param {Mark} mark @param {Frame} frame @param {Themed} themed */
function drawMark(mark, frame, themed) {
  const points = pixels(mark, frame);
  const colour = themed[mark.colour] ?? mark.colour;
  switch (mark.kind) {
    case "Area":
      return svg("path", { d: route(points, false), fill: colour, "fill-opacity": mark.opacity });
    case "Line": {
      const [x, y] = [frame.left - SPILL, frame.top - SPILL];
      const [width, height] = [frame.width + 2 * SPILL, frame.height + 2 * SPILL];
      const line = svg("path", {
        d: route(points, mark.steps),
        fill: "none",
        stroke: colour,
        "stroke-width": mark.width,
        "stroke-opacity": mark.opacity,
        "stroke-linejoin": "round",
        "stroke-dasharray": DASHES[mark.dash].map((n) => n * mark.width).join(" "),
      });
      // An inner svg cuts the line off at the frame, and unlike a clip path it needs no id.
      return svg("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, line);
    }
    case "Dots": {
      const size = mark.crowd === null ? mark.size : mark.size * frame.shrink;
      const marker = MARKERS[mark.marker](Math.round(2 * size) / 4);
      const shown = points.slice(0, mark.crowd ?? undefined);
      const d = shown.map((point) => (point ? `M${point}${marker}` : "")).join("");
      return svg("path", { d, fill: colour, stroke: themed[mark.edge] ?? mark.edge });
    }
    case "Labels": {
      const texts = spaced(points, mark).map((point, i) => {
        if (!point) return "";
        const [x, y] = [point[0] + mark.right, point[1] + mark.down];
        const turn = mark.turned ? `rotate(-90 ${x} ${y})` : "";
        return svg("text", { x, y, dy: "0.35em", transform: turn }, mark.texts[i]);
      });
      const weight = mark.bold ? "bold" : "normal";
      return svg("g", { fill: colour, "text-anchor": mark.align, "font-weight": weight }, ...texts);
    }
  }
}

/** A legend entry: a small mark and its name. @param {Mark} mark @param {Themed} themed */
function legendEntry(mark, themed) {
  const frame = { left: 0, top: 0, width: 22, height: 16, shrink: 1 };
  const x = mark.kind === "Line" ? [0, FULL] : [FULL / 2];
  const sample = { ...mark, x, y: [FULL / 2, FULL / 2], crowd: null };
  const entry = document.createElement("span");
  entry.append(svg("svg", { width: 22, height: 16 }, drawMark(sample, frame, themed)));
  entry.append(mark.name ?? "");
  return entry;
}

/** One panel on the page. It redraws only the marks that have changed. */
// biome-ignore lint/correctness/noUnusedVariables: explorer.js uses it.
class PanelView {
  element = document.createElement("div");
  picture = svg("svg", {});
  /** @type {string[]} */
  drawn = [];

  /** @param {Panel} panel @param {Themed} themed */
  constructor(panel, themed) {
    this.themed = themed;
    this.width = panel.width;
    this.frame = this.frameOf(panel);
    const legend = document.createElement("div");
    legend.append(...panel.marks.filter((m) => m.name).map((m) => legendEntry(m, themed)));
    this.element.append(this.picture, legend);
    // It gives up a fifth of its width to stay beside the others, and then takes a row of its own.
    this.element.style.flex = `${panel.width} 1 ${0.8 * panel.width}px`;
    this.element.style.maxWidth = `${Math.max(panel.width, 338)}px`;
  }

  /** @param {Panel} panel @returns {Frame} */
  frameOf({ margins: [left, top, right, bottom], ...panel }) {
    const width = Math.max(1, this.width - left - right);
    const shrink = Math.min(1, width / (panel.width - left - right));
    const height = (panel.height - top - bottom) * (panel.keeps_shape ? shrink : 1);
    return { left, top, width, height, shrink };
  }

  /** @param {Panel} panel */
  draw(panel) {
    this.frame = this.frameOf(panel);
    const height = Math.ceil(this.frame.top + this.frame.height + panel.margins[3]);
    // Printing changes the width with no chance to redraw. The picture is then scaled, and not cut.
    const box = `0 0 ${this.width} ${height}`;
    if (this.picture.getAttribute("viewBox") !== box) {
      this.picture.setAttribute("viewBox", box);
      this.picture.style.height = `${height}px`;
    }
    panel.marks.forEach((mark, n) => {
      const looks = JSON.stringify([mark, this.frame]);
      if (looks === this.drawn[n]) return;
      const [old, drawing] = [this.picture.children[n], drawMark(mark, this.frame, this.themed)];
      if (old) old.replaceWith(drawing);
      else this.picture.append(drawing);
      this.drawn[n] = looks;
    });
  }
}
