// Two screens with the same few methods: xterm.js, and a plain one for a package built without it.

import { element, MONO } from "./dom.js";

const COLUMNS = 80; // the game's tables are laid out for this many
const [SMALLEST_FONT, LARGEST_FONT] = [12, 16];
const SCROLL_BAR = 14;
const LEAST_TO_TYPE_IN = 16; // columns

function fittingFontSize(width) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `100px ${MONO}`;
  const size = width / COLUMNS / (pen.measureText("0").width / 100);
  return Math.max(SMALLEST_FONT, Math.min(LARGEST_FONT, Math.floor(size * 4) / 4));
}

export class XtermScreen {
  #holder;
  #terminal;

  constructor(holder) {
    this.#holder = holder;
    this.#terminal = new window.Terminal({
      cols: COLUMNS,
      fontFamily: MONO,
      lineHeight: 1.15,
      scrollback: 10000,
      disableStdin: true,
      cursorInactiveStyle: "none",
      screenReaderMode: true,
      minimumContrastRatio: 4.5,
      theme: {
        background: "#0b1119",
        foreground: "#dce6f2",
        cursor: "#0b1119",
        selectionBackground: "#2f5c8f",
      },
    });
    this.#terminal.open(holder);
    // Keys are for the line, and the browser keeps its own: Tab, and copying a selection.
    this.#terminal.attachCustomKeyEventHandler(() => false);
    Object.assign(this.#terminal.textarea, { inputMode: "none", tabIndex: -1 });
    this.#terminal.onRender(() => this.#markCursor());
    this.#scrollByTouch();
    new ResizeObserver(() => this.#fit()).observe(holder);
  }

  write(text) {
    this.#terminal.write(text);
  }

  clear() {
    this.#terminal.write("\x1bc");
  }

  showEnd() {
    this.#terminal.scrollToBottom();
  }

  turnPages(count) {
    this.#terminal.scrollPages(count);
  }

  hasSelection() {
    return this.#terminal.hasSelection();
  }

  #cell() {
    const { width, height } = this.#holder.querySelector(".xterm-screen").getBoundingClientRect();
    return { width: width / this.#terminal.cols, height: height / this.#terminal.rows };
  }

  #fit() {
    const { clientWidth, clientHeight } = this.#holder;
    if (!clientHeight) return;
    this.#terminal.options.fontSize = fittingFontSize(clientWidth - SCROLL_BAR);
    const cell = this.#cell();
    if (!cell.width) return;
    const columns = Math.max(COLUMNS, Math.floor((clientWidth - SCROLL_BAR) / cell.width));
    this.#terminal.resize(columns, Math.max(2, Math.floor(clientHeight / cell.height)));
    this.#terminal.element.style.width = `${Math.floor(columns * cell.width) + SCROLL_BAR}px`;
  }

  // The style sheet puts the line where the cursor is, or under it if the prompt has left no room.
  #markCursor() {
    const { cursorX, cursorY, baseY, viewportY } = this.#terminal.buffer.active;
    const { cols, rows, options } = this.#terminal;
    const row = cursorY + baseY - viewportY;
    const isBeside = row < rows && cols - cursorX >= LEAST_TO_TYPE_IN;
    const { width, height } = this.#cell();
    const marks = {
      "--cursor-x": isBeside ? cursorX * width : 0,
      "--cursor-y": Math.min(rows, isBeside ? row : row + 1) * height,
      "--row-height": height,
      "--screen-font": options.fontSize,
    };
    for (const [name, pixels] of Object.entries(marks)) {
      this.#holder.parentElement.style.setProperty(name, `${pixels}px`);
    }
  }

  #scrollByTouch() {
    let last;
    const begin = ({ touches }) => {
      last = { x: touches[0].clientX, y: touches[0].clientY };
    };
    const drag = (event) => {
      if (event.touches.length > 1) return; // a pinch
      event.preventDefault();
      const [{ clientX, clientY }, { height }] = [event.touches[0], this.#cell()];
      const lines = Math.trunc((last.y - clientY) / height);
      this.#holder.scrollLeft += last.x - clientX;
      last = { x: clientX, y: last.y - lines * height };
      this.#terminal.scrollLines(lines);
    };
    this.#holder.addEventListener("touchstart", begin, { passive: true });
    this.#holder.addEventListener("touchmove", drag, { passive: false });
  }
}

export class PlainScreen {
  static #MOST_KEPT = 500000;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it must take out
  static #CODES = /\x1b\[[0-9;?]*[A-Za-z]|[\r\x07]/g;
  #paper = element("pre", { role: "log", tabIndex: 0 });

  constructor(holder) {
    holder.append(this.#paper);
    new ResizeObserver(() => {
      this.#paper.style.fontSize = `${fittingFontSize(holder.clientWidth - SCROLL_BAR)}px`;
      this.showEnd();
    }).observe(holder);
  }

  write(text) {
    const all = this.#paper.textContent + text.replace(PlainScreen.#CODES, "");
    this.#paper.textContent = all.slice(-PlainScreen.#MOST_KEPT);
    this.showEnd();
  }

  clear() {
    this.#paper.textContent = "";
  }

  showEnd() {
    this.#paper.scrollTop = this.#paper.scrollHeight;
  }

  turnPages(count) {
    this.#paper.scrollTop += count * this.#paper.clientHeight;
  }

  hasSelection() {
    return !getSelection().isCollapsed;
  }
}
