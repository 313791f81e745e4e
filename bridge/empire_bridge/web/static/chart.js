// The map's window on the world: panning, zooming and choosing, by mouse, touch or keyboard.

import { samePlace } from "./atlas.js";
import { byId, element } from "./dom.js";
import { middleOf, Painter, RULER } from "./painter.js";
import { LAYERS, SMALLEST_LETTERED } from "./tiles.js";

const [SMALLEST_CELL, LARGEST_CELL, LARGEST_FITTED] = [0.5, 96, 52];
const ZOOM_STEP = 1.3;
const DRAG_PIXELS = 5;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const within = (least, value, most) => Math.max(least, Math.min(most, value));

export class Chart {
  marks = {}; // chosen, target and route
  #atlas;
  #listener;
  #painter;
  #canvas = byId("map");
  #centre = [0.5, 0.5]; // the row and column in the middle of the window
  #zoom = LARGEST_FITTED;
  #keepsFitting = true; // until the player pans or zooms
  #pointers = new Map();
  #isDragging = false;
  #isFrameDue = false;

  // The listener has choose(place, isSecond), point(place), step(down, across), confirm() and cancel().
  constructor(atlas, listener) {
    this.#atlas = atlas;
    this.#listener = listener;
    this.#painter = new Painter(atlas);
    byId("layer").append(...Object.keys(LAYERS).map((name) => element("option", {}, name)));
    byId("layer").onchange = () => this.refresh();
    byId("zoom-in").onclick = () => this.#zoomBy(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.#zoomBy(1 / ZOOM_STEP);
    byId("fit").onclick = () => this.fit();
    this.#canvas.onpointerdown = (event) => this.#press(event);
    this.#canvas.onpointermove = (event) => this.#move(event);
    this.#canvas.onpointerup = this.#canvas.onpointercancel = (event) => this.#release(event);
    this.#canvas.onkeydown = (event) => this.#takeKey(event);
    this.#canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => (this.#keepsFitting ? this.fit() : this.draw())).observe(this.#canvas);
  }

  // After the atlas has changed: in these sectors, or with none given, anywhere.
  refresh(sectors) {
    if (!this.#atlas.legend) return;
    this.#painter.refresh(LAYERS[byId("layer").value], sectors);
    if (this.#keepsFitting) this.fit();
    this.draw();
  }

  fit() {
    const { top, bottom, left, right } = this.#atlas.bounds();
    const across = (this.#canvas.clientWidth - RULER.width) / (right - left + 2);
    const down = (this.#canvas.clientHeight - RULER.height) / (bottom - top + 2);
    this.#zoom = within(SMALLEST_CELL, Math.min(across, down), LARGEST_FITTED);
    this.#centre = [(top + bottom + 1) / 2, (left + right + 1) / 2];
    this.#keepsFitting = true;
    this.draw();
  }

  // Pans no further than it must.
  reveal(place) {
    const view = this.#view();
    const [x, y] = middleOf(view, place);
    const margin = view.cell / 2;
    const across = within(RULER.width + margin, x, view.width - margin) - x;
    const down = within(RULER.height + margin, y, view.height - margin) - y;
    if (across || down) this.#panBy(across, down);
  }

  pointOf(place) {
    return middleOf(this.#view(), place);
  }

  mark(marks) {
    this.marks = marks;
    this.draw();
  }

  draw() {
    if (this.#isFrameDue || !this.#atlas.legend) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      const view = this.#view();
      const [width, height] = [view.width, view.height].map((size) => Math.round(size * devicePixelRatio));
      if (this.#canvas.width !== width || this.#canvas.height !== height) {
        Object.assign(this.#canvas, { width, height });
      }
      const pen = this.#canvas.getContext("2d");
      pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      if (this.#atlas.sectors.size) this.#painter.paint(pen, view, this.marks);
      else pen.clearRect(0, 0, view.width, view.height);
    });
  }

  #view() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const cell = this.#zoom < SMALLEST_LETTERED ? this.#zoom : Math.floor(this.#zoom);
    const x = Math.round((width + RULER.width) / 2 - this.#centre[1] * cell);
    const y = Math.round((height + RULER.height) / 2 - this.#centre[0] * cell);
    return { width, height, cell, x, y };
  }

  #placeUnder({ offsetX, offsetY }) {
    const { cell, x, y } = this.#view();
    const place = [Math.floor((offsetY - y) / cell), Math.floor((offsetX - x) / cell)];
    return this.#atlas.sectors.size && samePlace(place, this.#atlas.wrap(place)) ? place : null;
  }

  #panBy(across, down) {
    if (!this.#atlas.legend) return;
    const { rows, columns } = this.#atlas.legend;
    const { cell } = this.#view();
    this.#centre = [
      within(-rows / 2, this.#centre[0] - down / cell, rows / 2),
      within(-columns / 2, this.#centre[1] - across / cell, columns / 2),
    ];
    this.#keepsFitting = false;
    this.draw();
  }

  // What is under the point stays under it.
  #zoomBy(factor, point) {
    const before = this.#view();
    const [x, y] = point ?? [before.width / 2, before.height / 2];
    this.#zoom = within(SMALLEST_CELL, this.#zoom * factor, LARGEST_CELL);
    const after = this.#view();
    const growth = after.cell / before.cell;
    this.#panBy(x - (x - before.x) * growth - after.x, y - (y - before.y) * growth - after.y);
  }

  #wheel(event) {
    event.preventDefault();
    const notches = within(-1, -event.deltaY / (event.deltaMode ? 3 : 100), 1);
    this.#zoomBy(ZOOM_STEP ** notches, [event.offsetX, event.offsetY]);
  }

  #press({ pointerId, offsetX, offsetY }) {
    this.#canvas.setPointerCapture(pointerId);
    this.#pointers.set(pointerId, [offsetX, offsetY]);
    this.#isDragging = this.#pointers.size > 1;
  }

  #move(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!before) return this.#listener.point(this.#placeUnder(event));
    const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
    this.#isDragging ||= apart(before, now) > DRAG_PIXELS;
    if (!this.#isDragging) return;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (other) this.#zoomBy(apart(now, other) / (apart(before, other) || 1), other);
    else this.#panBy(now[0] - before[0], now[1] - before[1]);
  }

  #release(event) {
    const wasPressed = this.#pointers.delete(event.pointerId);
    const place = this.#placeUnder(event);
    if (wasPressed && place && !this.#isDragging && event.type === "pointerup") {
      this.#listener.choose(place, event.shiftKey);
    }
  }

  #takeKey(event) {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.#atlas.sectors.size) return;
    if (ARROWS[key] && shiftKey) this.#panBy(-80 * ARROWS[key][1], -80 * ARROWS[key][0]);
    else if (ARROWS[key]) this.#listener.step(...ARROWS[key]);
    else if (key === "+" || key === "=") this.#zoomBy(ZOOM_STEP);
    else if (key === "-") this.#zoomBy(1 / ZOOM_STEP);
    else if (key === "Home") this.fit();
    else if (key === "Enter") this.#listener.confirm();
    else return;
    event.preventDefault();
  }
}
