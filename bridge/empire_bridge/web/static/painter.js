// Draws the part of the atlas that is in view. The work for a frame depends on the window, not on the world.

import { drawShip, drawTile, lookOf, picture, SMALLEST_LETTERED, trace } from "./tiles.js";

export const RULER = { width: 32, height: 20 };
const UNSEEN = "#0e1621";
const ACCENT = "#ffb238";

export class Painter {
  #atlas;
  #layer;
  #overview = document.createElement("canvas"); // a pixel for each sector
  #looks = new Map(); // by sector, until anything that they depend on changes
  #pictures = new Map(); // by look, at one size
  #pictureSize = 0;

  constructor(atlas) {
    this.#atlas = atlas;
  }

  // With no sectors given, all of them may have changed.
  refresh(layer, sectors) {
    const { rows, columns } = this.#atlas.legend;
    this.#layer = layer;
    if (!sectors) {
      this.#looks.clear();
      Object.assign(this.#overview, { width: columns, height: rows });
    }
    const pen = this.#overview.getContext("2d");
    for (const sector of sectors ?? this.#atlas.sectors.values()) {
      const look = lookOf(this.#atlas, sector, layer);
      this.#looks.set(this.#atlas.key(sector.place), { ...look, name: Object.values(look).join() });
      pen.fillStyle = (!look.isMuted && look.fill) || look.ground;
      pen.fillRect(sector.place[1] + (columns >> 1), sector.place[0] + (rows >> 1), 1, 1);
    }
  }

  // `view` has the canvas's size, the cell's, and the point x,y of the capital's top left corner.
  paint(pen, view, { chosen, target, route }) {
    const { cell, x, y, width, height } = view;
    const { rows, columns } = this.#atlas.legend;
    const [top, left] = [-(rows >> 1), -(columns >> 1)];
    const world = [x + left * cell, y + top * cell, columns * cell, rows * cell];
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = UNSEEN;
    pen.fillRect(...world);
    const shown = {
      top: Math.max(top, Math.floor(-y / cell)),
      bottom: Math.min(top + rows - 1, Math.floor((height - y) / cell)),
      left: Math.max(left, Math.floor(-x / cell)),
      right: Math.min(left + columns - 1, Math.floor((width - x) / cell)),
    };
    pen.imageSmoothingEnabled = false;
    if (cell < SMALLEST_LETTERED) pen.drawImage(this.#overview, ...world);
    else this.#paintSectors(pen, view, shown);
    Object.assign(pen, { lineCap: "round", lineJoin: "round" });
    if (this.#layer.arrows) this.#paintDeliveries(pen, view);
    if (route) paintRoute(pen, view, route);
    this.#paintShips(pen, view);
    if (this.#atlas.traveller) paintTraveller(pen, view, this.#atlas.traveller);
    if (chosen) paintFrame(pen, view, chosen, "#ffffff");
    if (target) paintFrame(pen, view, target, ACCENT);
    paintRulers(pen, view, shown);
  }

  #paintSectors(pen, { cell, x, y }, shown) {
    if (this.#pictureSize !== cell * devicePixelRatio) this.#pictures.clear();
    this.#pictureSize = cell * devicePixelRatio;
    const [grid, coast, border] = [new Path2D(), new Path2D(), new Path2D()];
    const lookAt = (row, column) => this.#looks.get(this.#atlas.key([row, column]));
    for (let row = shown.top; row <= shown.bottom; row++) {
      for (let column = shown.left; column <= shown.right; column++) {
        const [left, top, look] = [x + column * cell, y + row * cell, lookAt(row, column)];
        if (look) pen.drawImage(this.#picture(look, cell), left, top, cell, cell);
        else grid.rect(left + cell / 2 - 1, top + cell / 2 - 1, 2, 2);
        for (const [other, end] of [
          [lookAt(row - 1, column), [left + cell, top]],
          [lookAt(row, column - 1), [left, top + cell]],
        ]) {
          if ((look?.side === "own") !== (other?.side === "own")) trace(border, [left, top], end);
          else if (look && other && look.isWater !== other.isWater) trace(coast, [left, top], end);
        }
      }
    }
    pen.fillStyle = "#1e2b3c";
    pen.fill(grid);
    Object.assign(pen, { lineCap: "square", lineWidth: 1.5, strokeStyle: "#9cb98f" });
    pen.stroke(coast);
    Object.assign(pen, { lineWidth: 2, strokeStyle: ACCENT });
    pen.stroke(border);
  }

  #picture(look, size) {
    if (!this.#pictures.has(look.name)) {
      this.#pictures.set(
        look.name,
        picture(size, (pen) => drawTile(pen, size, look)),
      );
    }
    return this.#pictures.get(look.name);
  }

  #paintDeliveries(pen, view) {
    const arrows = new Path2D();
    for (const { place, deliveries } of this.#atlas.sectors.values()) {
      if (!isInView(view, place)) continue;
      for (const [down, across] of Object.values(deliveries)) {
        traceArrow(arrows, view, place, { down, across }, 0.25, 0.75);
      }
    }
    strokeClearly(pen, arrows, view.cell, "#fde725");
  }

  #paintShips(pen, view) {
    const afloat = this.#atlas.ships.filter(({ place }) => isInView(view, place));
    for (const ships of Map.groupBy(afloat, ({ place }) => this.#atlas.key(place)).values()) {
      // A stranger among the country's own ships is the one to see.
      const ship = ships.find((each) => this.#atlas.side(each) !== "own") ?? ships[0];
      const [x, y] = middleOf(view, ship.place);
      const text = ships.length > 1 ? ships.length : ship.letter;
      const look = { side: this.#atlas.side(ship), text, isOld: this.#atlas.isOld(ship.seen) };
      const aside = this.#looks.get(this.#atlas.key(ship.place))?.fill ? view.cell * 0.26 : 0;
      drawShip(pen, x + aside, y + aside, view.cell * (aside ? 0.8 : 1), look);
    }
  }
}

export const middleOf = ({ cell, x, y }, [row, column]) => [
  x + (column + 0.5) * cell,
  y + (row + 0.5) * cell,
];

function isInView(view, place) {
  const [x, y] = middleOf(view, place);
  return x > -view.cell && y > -view.cell && x < view.width + view.cell && y < view.height + view.cell;
}

function traceArrow(path, view, from, { down, across }, start, end, hasHead = true) {
  const along = (part) => middleOf(view, [from[0] + down * part, from[1] + across * part]);
  const [x, y] = along(end);
  const barb = (turn) => {
    const angle = Math.atan2(down, across) + turn;
    return [x + Math.cos(angle) * view.cell * 0.2, y + Math.sin(angle) * view.cell * 0.2];
  };
  trace(path, along(start), [x, y]);
  if (hasHead) trace(path, barb(2.6), [x, y], barb(-2.6));
}

function strokeClearly(pen, path, cell, colour) {
  const lineWidth = Math.max(1.5, cell / 16);
  Object.assign(pen, { strokeStyle: "#0b1119", lineWidth: lineWidth + 3 });
  pen.stroke(path);
  Object.assign(pen, { strokeStyle: colour, lineWidth });
  pen.stroke(path);
}

function paintRoute(pen, view, { steps }) {
  const path = new Path2D();
  for (const step of steps) traceArrow(path, view, step.from, step, 0, 1, step === steps.at(-1));
  strokeClearly(pen, path, view.cell, "#ffffff");
}

function paintTraveller(pen, view, place) {
  const ring = new Path2D();
  ring.arc(...middleOf(view, place), Math.max(5, view.cell * 0.4), 0, 2 * Math.PI);
  strokeClearly(pen, ring, view.cell, "#ffffff");
}

function paintFrame(pen, { cell, x, y }, [row, column], colour) {
  const frame = new Path2D();
  frame.roundRect(x + column * cell, y + row * cell, cell, cell, cell * 0.12);
  strokeClearly(pen, frame, Math.min(cell, 36), colour);
}

function paintRulers(pen, view, shown) {
  pen.fillStyle = "#131c28e6";
  pen.fillRect(0, 0, view.width, RULER.height);
  pen.fillRect(0, RULER.height, RULER.width, view.height);
  Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  pen.fillStyle = "#a3b3c7";
  const every = [1, 2, 5, 10, 20, 50, 100].find((count) => count * view.cell >= 26);
  const first = (least) => Math.ceil(least / every) * every;
  for (let column = first(shown.left); column <= shown.right; column += every) {
    const [x] = middleOf(view, [0, column]);
    if (x > RULER.width) pen.fillText(column, x, RULER.height / 2 + 1);
  }
  for (let row = first(shown.top); row <= shown.bottom; row += every) {
    const [, y] = middleOf(view, [row, 0]);
    if (y > RULER.height + 6) pen.fillText(row, RULER.width / 2, y);
  }
}
