// How one sector or ship looks. Whose it is shows in its shape as well as in its colour.

import { MONO } from "./dom.js";

export const SMALLEST_LETTERED = 16; // the cell that has room for 12-pixel letters
const SMALLEST_NUMBERED = 26;
const DARK = "#10151c";
const LIGHT = "#f4f7fb";
const SEA = "#123a5e";
const LAND = "#39583f";
const ROCK = "#565552";
const SIDES = { ally: "#1f7f78", enemy: "#a52f38", foreign: "#6a6480" };
const HULLS = { own: "#ffd98a", ally: "#7fe0d6", enemy: "#ff8d87", foreign: "#d3cde8", "": "#d3cde8" };
const KINDS = {
  "-": "#86ad74",
  "^": "#b9b3a8",
  s: "#f4efdc",
  c: "#ffb238",
  u: "#f0c9a0",
  d: "#ee8f6a",
  i: "#e3a6a1",
  m: "#c9a274",
  g: "#f2dc5d",
  h: "#63c7e0",
  w: "#c9c08a",
  a: "#d6e8a0",
  t: "#b59cf0",
  f: "#f07f9e",
  r: "#dba5ee",
  "*": "#9db8f7",
  ")": "#6fdcc0",
  "!": "#b5e6e3",
  "#": "#a9a295",
  "=": "#8ba7bd",
  b: "#8fdc7c",
  x: "#c8e668",
};
const HEAT = ["#2a2350", "#3f3f86", "#33638d", "#1f7a86", "#4ac16d", "#a0da39", "#fde725"];

// Each layer but the first and the last shades a figure, up to its usual greatest value.
export const LAYERS = {
  Sectors: {},
  People: { most: 254, of: ({ civilians, military }) => civilians + (military ?? 0) },
  Efficiency: { most: 100, of: ({ efficiency }) => efficiency },
  "Iron deposits": { most: 127, of: ({ iron }) => iron },
  "Gold deposits": { most: 127, of: ({ gold }) => gold },
  Mobility: { most: 127, of: ({ mobility }) => mobility },
  Deliveries: { arrows: true },
};

export const kindColour = (letter) => KINDS[letter] ?? "#b4bcc6";

// All that decides how a sector is drawn. Sectors that look alike share one picture.
export function lookOf(atlas, sector, layer) {
  const { letter, figures } = sector;
  const side = atlas.side(sector);
  const isWater = Boolean(atlas.terrain(sector).open_water);
  const ground = isWater ? SEA : letter === "^" ? ROCK : LAND;
  const isOld = atlas.isOld((layer.of && sector.surveyed) || sector.seen) && (side !== "" || ground === LAND);
  const look = {
    letter,
    side,
    ground,
    isWater,
    isOld,
    fill: side === "own" ? kindColour(letter) : SIDES[side],
  };
  look.ink = side === "own" ? DARK : LIGHT;
  const value = layer.of?.(figures);
  if (Number.isFinite(value)) {
    const heat = Math.max(0, Math.min(HEAT.length - 1, Math.floor((value / layer.most) * HEAT.length)));
    return { ...look, value, fill: HEAT[heat], ink: heat > 3 ? DARK : LIGHT };
  }
  if (layer.of || layer.arrows) return { ...look, isMuted: true };
  return side === "own" && letter !== "-" ? { ...look, efficiency: figures.efficiency } : look;
}

export function drawTile(pen, size, look) {
  pen.fillStyle = look.ground;
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "#0000001c";
  pen.fillRect(size - 1, 0, 1, size);
  pen.fillRect(0, size - 1, size - 1, 1);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  if (look.fill) drawHolding(pen, size, look);
  else drawCountryside(pen, size, look);
  pen.fillStyle = "#0b111980";
  if (look.isMuted || look.isOld) pen.fillRect(0, 0, size, size);
  if (look.isOld) drawClock(pen, size);
}

function drawHolding(pen, size, { letter, side, fill, ink, value, efficiency }) {
  const gap = Math.max(1, Math.round(size * 0.07));
  const [near, far] = [gap, size - gap];
  const shape = new Path2D();
  if (side === "foreign") {
    const cut = size * 0.24;
    trace(shape, [near + cut, near], [far - cut, near], [far, near + cut], [far, far - cut]);
    for (const corner of [
      [far - cut, far],
      [near + cut, far],
      [near, far - cut],
      [near, near + cut],
    ]) {
      shape.lineTo(...corner);
    }
  } else {
    shape.roundRect(near, near, far - near, far - near, { ally: size, enemy: 0 }[side] ?? size * 0.12);
  }
  pen.fillStyle = fill;
  pen.fill(shape);
  if (side === "enemy") {
    pen.save();
    pen.clip(shape);
    Object.assign(pen, { strokeStyle: "#00000059", lineWidth: size / 11 });
    pen.beginPath();
    for (let x = size / 4; x < 2 * size; x += size / 3.5) trace(pen, [x, 0], [x - size, size]);
    pen.stroke();
    pen.restore();
  }
  const isNumber = value !== undefined && size >= SMALLEST_NUMBERED;
  const hasBar = efficiency !== undefined && size >= SMALLEST_NUMBERED;
  pen.fillStyle = ink;
  pen.font = `bold ${Math.max(12, Math.round(size * (isNumber ? 0.36 : 0.5)))}px ${MONO}`;
  pen.fillText(isNumber ? value : letter, size / 2, size * (hasBar ? 0.45 : 0.52));
  if (hasBar) {
    pen.fillStyle = "#0000002e";
    pen.fillRect(size * 0.2, size * 0.76, size * 0.6, size * 0.07);
    pen.fillStyle = ink;
    pen.fillRect(size * 0.2, size * 0.76, size * 0.006 * efficiency, size * 0.07);
  }
}

function drawCountryside(pen, size, { letter }) {
  const at = (x, y) => [x * size, y * size];
  pen.lineWidth = Math.max(1, size / 26);
  pen.beginPath();
  if (letter === ".") {
    pen.strokeStyle = "#2f6494";
    pen.moveTo(...at(0.3, 0.52));
    pen.bezierCurveTo(...at(0.45, 0.34), ...at(0.55, 0.68), ...at(0.7, 0.5));
  } else if (letter === "-") {
    pen.strokeStyle = "#6b9464";
    trace(pen, at(0.38, 0.47), at(0.44, 0.6));
    trace(pen, at(0.5, 0.41), at(0.5, 0.6));
    trace(pen, at(0.62, 0.47), at(0.56, 0.6));
  } else if (letter === "^") {
    Object.assign(pen, { strokeStyle: "#d9d4ca", fillStyle: "#7d7a74" });
    trace(pen, at(0.14, 0.76), at(0.42, 0.24), at(0.57, 0.52), at(0.66, 0.4), at(0.86, 0.76));
    pen.fill();
  } else {
    const colour = kindColour(letter);
    Object.assign(pen, {
      fillStyle: colour,
      strokeStyle: colour,
      font: `bold ${Math.max(12, size / 2)}px ${MONO}`,
    });
    pen.roundRect(...at(0.1, 0.1), size * 0.8, size * 0.8, size * 0.12);
    pen.fillText(letter, size / 2, size * 0.52);
  }
  pen.stroke();
}

function drawClock(pen, size) {
  const radius = Math.max(3, size * 0.13);
  const [x, y] = [size - radius - 2, radius + 2];
  Object.assign(pen, { strokeStyle: "#aebccd", lineWidth: 1 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  trace(pen, [x, y - radius * 0.6], [x, y], [x + radius * 0.5, y]);
  pen.stroke();
}

// The country's own ships are hulls, an ally's is round, an enemy's a diamond, and any other a square.
export function drawShip(pen, x, y, size, { side, text, isOld }) {
  const half = Math.max(3, Math.min(size * 0.5, Math.max(10, size * 0.32)));
  const at = (across, down) => [x + across * half, y + down * half];
  Object.assign(pen, {
    fillStyle: HULLS[side],
    strokeStyle: DARK,
    lineWidth: 1.5,
    globalAlpha: isOld ? 0.6 : 1,
  });
  pen.beginPath();
  if (side === "own") trace(pen, at(-1.25, -0.7), at(1.25, -0.7), at(0.75, 0.75), at(-0.75, 0.75));
  else if (side === "enemy") trace(pen, at(0, -1.2), at(1.2, 0), at(0, 1.2), at(-1.2, 0));
  else pen.roundRect(...at(-0.85, -0.85), half * 1.7, half * 1.7, side === "ally" ? half : 0);
  pen.closePath();
  pen.fill();
  pen.setLineDash(isOld ? [3, 3] : []);
  pen.stroke();
  pen.setLineDash([]);
  Object.assign(pen, { fillStyle: DARK, font: `bold ${Math.max(12, half)}px ${MONO}`, globalAlpha: 1 });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  if (size >= SMALLEST_LETTERED) pen.fillText(text, x, y + 1);
}

export function trace(path, first, ...rest) {
  path.moveTo(...first);
  for (const point of rest) path.lineTo(...point);
}

// A small canvas with one thing drawn on it, sharp on this screen.
export function picture(size, draw) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = Math.ceil(size * devicePixelRatio);
  canvas.style.width = canvas.style.height = `${size}px`;
  const pen = canvas.getContext("2d");
  pen.scale(canvas.width / size, canvas.width / size);
  draw(pen);
  return canvas;
}

export function keyEntries(size) {
  const tile = (look) => picture(size, (pen) => drawTile(pen, size, { ground: LAND, ink: LIGHT, ...look }));
  const ship = (side) => picture(size, (pen) => drawShip(pen, size / 2, size / 2, size, { side, text: "d" }));
  const foreign = (side) => tile({ letter: "m", side, fill: SIDES[side] });
  return [
    [
      tile({ letter: "m", side: "own", fill: KINDS.m, ink: DARK, efficiency: 60 }),
      "Yours, with its efficiency",
    ],
    [tile({ letter: "m" }), "Yours or deserted: take a census"],
    [foreign("ally"), "An ally's"],
    [foreign("enemy"), "An enemy's"],
    [foreign("foreign"), "Another country's"],
    [tile({ letter: "-" }), "Wilderness"],
    [tile({ letter: "^", ground: ROCK }), "Mountain"],
    [tile({ letter: ".", ground: SEA }), "Sea"],
    [tile({ letter: "-", isOld: true }), "Seen long ago"],
    [ship("own"), "Your ship"],
    [ship("ally"), "An ally's ship"],
    [ship("enemy"), "An enemy's ship"],
    [ship("foreign"), "Another ship"],
  ];
}
