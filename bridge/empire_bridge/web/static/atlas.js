// The live map: the sectors that this visit's reports have shown, and the figures of the one pointed at.

const DARK = "#10151c";
const KINDS = {
  ".": ["sea", "#14406b", "#5f9bd4"],
  "-": ["wilderness", "#35573a", "#93bb8c"],
  "^": ["mountain", "#5d5853", "#e2dcd3"],
  "?": ["foreign", "#a5343a", "#ffe1df"],
  "s": ["sanctuary", "#f4efdc"],
  "c": ["capital", "#ffb238"],
  "u": ["urban area", "#f0c9a0"],
  "d": ["defense plant", "#ee8f6a"],
  "i": ["shell industry", "#e3a6a1"],
  "m": ["mine", "#c39a6b"],
  "g": ["gold mine", "#f2dc5d"],
  "h": ["harbor", "#63c7e0"],
  "w": ["warehouse", "#c9c08a"],
  "a": ["agribusiness", "#d6e8a0"],
  "t": ["technical center", "#b59cf0"],
  "f": ["fortress", "#f07f9e"],
  "r": ["research lab", "#dba5ee"],
  "+": ["highway", "#b4bcc6"],
  "*": ["airport", "#9db8f7"],
  ")": ["radar station", "#6fdcc0"],
  "!": ["weather station", "#b5e6e3"],
  "#": ["bridge head", "#a9a295"],
  "=": ["bridge span", "#8ba7bd"],
  "b": ["bank", "#8fdc7c"],
  "x": ["exchange", "#c8e668"],
};
const FIGURES = {
  eff: "efficiency", min: "minerals", gold: "gold", mob: "mobility", civ: "civilians", civl: "civilians",
  mil: "military", sh: "shells", gun: "guns", pl: "planes", ore: "ore", bar: "bars", prod: "production",
};
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MARGIN = 24;
const SMALLEST_CELL = 10;
const LARGEST_CELL = 56;
const WIDEST_CANVAS = 4000; // phones draw nothing on a canvas much larger

function kindOf(symbol) {
  const [name, ground, ink = DARK] = KINDS[symbol] ?? ["sector", "#b4bcc6"];
  return { name, ground, ink };
}

// Text from the game is only ever given to the page as text, never as markup.
function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

const byId = (id) => document.getElementById(id);

export class Atlas {
  columnFirst = false;
  #sectors = new Map();
  #chosen = null;
  #frame = null;
  #canvas = byId("map");

  constructor() {
    new ResizeObserver(() => this.#draw()).observe(byId("chart"));
    for (const type of ["pointermove", "pointerdown"]) {
      this.#canvas.addEventListener(type, ({ offsetX, offsetY }) => {
        const { top, left, cell } = this.#frame;
        this.#choose(top + Math.floor((offsetY - MARGIN) / cell), left + Math.floor((offsetX - MARGIN) / cell));
      });
    }
    this.#canvas.addEventListener("keydown", (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      this.#choose(this.#chosen.row + STEPS[event.key][0], this.#chosen.column + STEPS[event.key][1]);
      this.#centre();
    });
  }

  clear() {
    this.#sectors.clear();
    this.#chosen = null;
    this.learn([]);
  }

  learn(sectors) {
    for (const sector of sectors) {
      const key = `${sector.row},${sector.column}`;
      const known = this.#sectors.get(key);
      // Figures outlive a map that agrees with them, but not a change of designation or of owner.
      this.#sectors.set(key, known?.symbol === sector.symbol ? { ...known, ...sector } : sector);
    }
    this.#chosen ??= this.#sectors.get("0,0") ?? sectors[0] ?? null;
    byId("hint").hidden = Boolean(this.#chosen);
    this.#canvas.hidden = byId("sector").hidden = !this.#chosen;
    this.#canvas.dataset.sectors = this.#sectors.size;
    this.#listKinds();
    this.#describe();
    this.#draw();
  }

  #choose(row, column) {
    const { top, left, rows, columns } = this.#frame;
    const isInside = row >= top && row < top + rows && column >= left && column < left + columns;
    if (!isInside || (row === this.#chosen.row && column === this.#chosen.column)) return;
    const before = this.#chosen;
    this.#chosen = { row, column };
    this.#describe();
    this.#drawSector(before);
    this.#drawSector(this.#chosen);
  }

  #listKinds() {
    const seen = new Set([...this.#sectors.values()].map((sector) => sector.symbol));
    byId("legend").replaceChildren(...Object.keys(KINDS).filter((symbol) => seen.has(symbol)).map((symbol) => {
      const { name, ground, ink } = kindOf(symbol);
      const swatch = element("b", symbol);
      Object.assign(swatch.style, { background: ground, color: ink });
      return element("li", swatch, name);
    }));
  }

  #describe() {
    if (!this.#chosen) return;
    const { row, column } = this.#chosen;
    const sector = this.#sectors.get(`${row},${column}`);
    const place = this.columnFirst ? `${column},${row}` : `${row},${column}`;
    byId("sector-name").textContent = `${place} ${sector ? kindOf(sector.symbol).name : "not seen"}`;
    byId("figures").replaceChildren(...Object.entries(sector?.figures ?? {}).map(
      ([heading, value]) => element("div", element("dt", FIGURES[heading] ?? heading), element("dd", value))));
    byId("sector-note").textContent = sector && !sector.figures ? "No census has shown its figures." : "";
  }

  #measure() {
    let [top, bottom, left, right] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { row, column } of this.#sectors.values()) {
      [top, bottom] = [Math.min(top, row), Math.max(bottom, row)];
      [left, right] = [Math.min(left, column), Math.max(right, column)];
    }
    const [rows, columns] = [bottom - top + 1, right - left + 1];
    const { offsetWidth, offsetHeight } = byId("chart");
    const fitting = Math.min((offsetWidth - MARGIN - 1) / columns, (offsetHeight - MARGIN - 1) / rows);
    const largest = Math.min(LARGEST_CELL, WIDEST_CANVAS / Math.max(rows, columns));
    const cell = Math.max(1, Math.floor(Math.min(largest, Math.max(SMALLEST_CELL, fitting))));
    return { top, left, rows, columns, cell };
  }

  #draw() {
    if (!this.#chosen) return;
    this.#frame = this.#measure();
    const { rows, columns, cell } = this.#frame;
    const [width, height] = [MARGIN + columns * cell, MARGIN + rows * cell];
    const scale = Math.min(devicePixelRatio, WIDEST_CANVAS / Math.max(width, height));
    Object.assign(this.#canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    Object.assign(this.#canvas.style, { width: `${width}px`, height: `${height}px` });
    const pen = this.#canvas.getContext("2d");
    pen.scale(scale, scale);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    this.#drawMargins(pen);
    pen.font = `bold ${Math.max(8, Math.round(cell * 0.52))}px ui-monospace, Menlo, Consolas, monospace`;
    for (const sector of this.#sectors.values()) this.#drawSector(sector);
    this.#drawSector(this.#chosen);
    this.#centre();
  }

  // A map too large for its panel scrolls.
  #centre() {
    const { top, left, cell } = this.#frame;
    const chart = byId("chart");
    chart.scrollLeft = MARGIN + (this.#chosen.column - left) * cell - chart.clientWidth / 2;
    chart.scrollTop = MARGIN + (this.#chosen.row - top) * cell - chart.clientHeight / 2;
  }

  #drawMargins(pen) {
    const { top, left, rows, columns, cell } = this.#frame;
    const every = cell >= 22 ? 1 : cell >= 12 ? 2 : 5;
    Object.assign(pen, { font: "11px system-ui, sans-serif", fillStyle: "#93a4ba" });
    for (let index = 0; index < Math.max(rows, columns); index++) {
      const middle = MARGIN + (index + 0.5) * cell;
      if (index < rows && (top + index) % every === 0) pen.fillText(top + index, MARGIN / 2 - 1, middle);
      if (index < columns && (left + index) % every === 0) pen.fillText(left + index, middle, MARGIN / 2 + 2);
    }
  }

  #drawSector({ row, column }) {
    const { top, left, cell } = this.#frame;
    const [x, y] = [MARGIN + (column - left) * cell, MARGIN + (row - top) * cell];
    const size = cell - (cell >= 24 ? 2 : cell >= 6 ? 1 : 0);
    const pen = this.#canvas.getContext("2d");
    const sector = this.#sectors.get(`${row},${column}`);
    pen.clearRect(x, y, cell, cell);
    if (sector) {
      const { ground, ink } = kindOf(sector.symbol);
      pen.fillStyle = ground;
      pen.fillRect(x, y, size, size);
      pen.fillStyle = ink;
      if (cell >= SMALLEST_CELL) pen.fillText(sector.symbol, x + size / 2, y + size / 2);
      if (sector.figures && cell >= 20) {
        // A bar for efficiency.
        const length = size * 0.7;
        pen.globalAlpha = 0.2;
        pen.fillRect(x + size * 0.15, y + size * 0.82, length, size * 0.06);
        pen.globalAlpha = 0.8;
        pen.fillRect(x + size * 0.15, y + size * 0.82, (length * sector.figures.eff) / 100, size * 0.06);
        pen.globalAlpha = 1;
      }
    }
    if (row === this.#chosen.row && column === this.#chosen.column) {
      Object.assign(pen, { strokeStyle: "#ffffff", lineWidth: 2 });
      pen.strokeRect(x + 1, y + 1, size - 2, size - 2);
    }
  }
}
