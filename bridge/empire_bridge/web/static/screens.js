// Two screens with the same few methods: xterm.js, and a plain one for a package built without it.

const COLUMNS = 80; // the game's tables are laid out for this many
const LARGEST_FONT = 16;
const FONT = getComputedStyle(document.documentElement).getPropertyValue("--mono");

function fittingFontSize(width) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `100px ${FONT}`;
  const size = width / COLUMNS / (pen.measureText("0").width / 100);
  return Math.max(5, Math.min(LARGEST_FONT, Math.floor(size * 4) / 4));
}

export class XtermScreen {
  #holder;
  #terminal;

  constructor(holder, onKeys, takesKeys) {
    this.#holder = holder;
    this.#terminal = new window.Terminal({
      cols: COLUMNS,
      fontFamily: FONT,
      lineHeight: 1.1,
      scrollback: 10000,
      cursorBlink: true,
      disableStdin: !takesKeys,
      theme: { background: "#0b1119", foreground: "#dce6f2", cursor: "#ffb238", selectionBackground: "#2f5c8f" },
    });
    this.#terminal.open(holder);
    this.#terminal.onData(onKeys);
    // Leave the browser its copy (when there is a selection) and its paste.
    this.#terminal.attachCustomKeyEventHandler(({ ctrlKey, key }) =>
      !(ctrlKey && (key === "v" || (key === "c" && this.#terminal.hasSelection()))));
    if (!takesKeys) {
      this.#terminal.textarea.inputMode = "none";
      this.#scrollByTouch();
    }
    new ResizeObserver(() => this.#fit()).observe(holder);
  }

  write(bytes) {
    this.#terminal.write(bytes);
  }

  showEnd() {
    this.#terminal.scrollToBottom();
  }

  focus() {
    this.#terminal.focus();
  }

  #cell() {
    const { width, height } = this.#holder.querySelector(".xterm-screen").getBoundingClientRect();
    return { width: width / this.#terminal.cols, height: height / this.#terminal.rows };
  }

  #fit() {
    const { clientWidth, clientHeight } = this.#holder;
    const width = clientWidth - (clientWidth > 600 ? 14 : 0); // room for the scroll bar
    this.#terminal.options.fontSize = fittingFontSize(width);
    const cell = this.#cell();
    if (!cell.width) return;
    const columns = Math.max(COLUMNS, Math.floor(width / cell.width));
    this.#terminal.resize(columns, Math.max(2, Math.floor(clientHeight / cell.height)));
  }

  #scrollByTouch() {
    let lastY = 0;
    this.#holder.addEventListener("touchstart", ({ touches }) => (lastY = touches[0].clientY), { passive: true });
    this.#holder.addEventListener("touchmove", (event) => {
      if (event.touches.length > 1) return; // a pinch
      event.preventDefault();
      const { height } = this.#cell();
      const lines = Math.trunc((lastY - event.touches[0].clientY) / height);
      lastY -= lines * height;
      this.#terminal.scrollLines(lines);
    }, { passive: false });
  }
}

export class PlainScreen {
  static #MOST_KEPT = 500000;
  #paper = document.createElement("pre");
  #decoder = new TextDecoder();

  constructor(holder) {
    holder.append(this.#paper);
    new ResizeObserver(() => {
      this.#paper.style.fontSize = `${fittingFontSize(holder.clientWidth)}px`;
      this.showEnd();
    }).observe(holder);
  }

  write(bytes) {
    const added = this.#decoder.decode(bytes, { stream: true }).replaceAll("\r", "").replaceAll("\x07", "");
    const [first, ...afterRubOuts] = added.split("\b \b");
    const text = afterRubOuts.reduce((kept, part) => kept.slice(0, -1) + part, this.#paper.textContent + first);
    this.#paper.textContent = text.slice(-PlainScreen.#MOST_KEPT);
    this.showEnd();
  }

  showEnd() {
    this.#paper.scrollTop = this.#paper.scrollHeight;
  }
}
