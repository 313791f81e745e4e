// The line being typed. It is edited here, and nothing of it reaches the game until the player sends it.

import { byId } from "./dom.js";

const [INTERRUPT, END_OF_INPUT] = ["\x03", "\x04"];
const MOST_REMEMBERED = 200;

export class TypedLine {
  #input = byId("line");
  #send;
  #prompt = null; // null while the game has the last line, or is out of reach
  #earlier = [];
  #linesBack = 0;
  #unanswered = ""; // the last line sent, until its reply comes
  #setAside = ""; // a draft that waits while the player logs in again

  // `send` takes keys, and says whether they have gone.
  constructor(send) {
    this.#send = send;
    this.#input.value = sessionStorage.draft ?? "";
    this.#input.oninput = () => this.#keep();
    this.#input.onkeydown = (event) => this.#takeKey(event);
    this.#input.onpaste = (event) => this.#paste(event);
    byId("entry").onsubmit = (event) => {
      event.preventDefault();
      if (this.#sendLine(this.#input.value)) this.#put("");
    };
    byId("again").onclick = () => this.#recall(1);
    byId("interrupt").onclick = () => this.#send(INTERRUPT);
    byId("end-of-input").onclick = () => this.#send(END_OF_INPUT);
    // Keep the focus in the field, or a phone puts its keyboard away.
    for (const key of byId("entry").querySelectorAll("button"))
      key.onmousedown = (event) => event.preventDefault();
  }

  get isAtCommand() {
    return Boolean(this.#prompt?.atCommand);
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  // Write a command for the player to read and send. On a touch screen, focus would raise the keyboard.
  propose(command, takesFocus = true) {
    if (!this.isAtCommand) return;
    this.#put(command);
    const isByKeyboard = document.activeElement.matches(":focus-visible");
    if (takesFocus && (isByKeyboard || !matchMedia("(pointer: coarse)").matches)) this.focus();
  }

  showPrompt(prompt) {
    const type = prompt.hidden ? "password" : "text";
    if (this.#input.type === "password" && !(prompt.hidden || prompt.atCommand)) this.#put("");
    [this.#prompt, this.#unanswered, this.#input.type] = [prompt, "", type];
    if (prompt.atCommand && this.#setAside) {
      this.#put(this.#input.value || this.#setAside);
      this.#setAside = "";
    }
  }

  // Whether a line was on its way. It is put back, and is not sent again unless the player sends it.
  goOffline() {
    const lost = this.#input.value ? "" : this.#unanswered;
    if (lost) this.#put(lost);
    if (this.#input.type === "password") this.#put("");
    [this.#prompt, this.#unanswered] = [null, ""];
    return Boolean(lost);
  }

  // The seat has gone, and what was typed for it is no answer to the login's questions.
  setAside() {
    if (this.#input.type === "text") this.#setAside ||= this.#input.value;
    this.#put("");
  }

  clear() {
    [this.#prompt, this.#earlier, this.#setAside, this.#unanswered] = [null, [], "", ""];
    this.#put("");
    this.#input.type = "text";
  }

  #sendLine(text) {
    const prompt = this.#prompt;
    if (!this.#send(`${text}\r`)) return false;
    // A line typed ahead of its prompt may be a password.
    const isPlain = prompt !== null && !prompt.secret;
    if (isPlain && text && text !== this.#earlier.at(-1)) {
      this.#earlier = [...this.#earlier.slice(-MOST_REMEMBERED), text];
    }
    [this.#prompt, this.#unanswered, this.#linesBack] = [null, isPlain ? text : "", 0];
    byId("entry").dispatchEvent(new Event("sent"));
    return true;
  }

  #put(text) {
    this.#input.value = text;
    this.#keep();
  }

  #keep() {
    sessionStorage.draft = this.#input.type === "password" || this.#prompt?.secret ? "" : this.#input.value;
    byId("entry").dispatchEvent(new Event("edited"));
  }

  #recall(further) {
    if (this.#input.type === "password") return;
    this.#linesBack = Math.max(0, Math.min(this.#linesBack + further, this.#earlier.length));
    this.#put(this.#linesBack ? this.#earlier.at(-this.#linesBack) : "");
  }

  #takeKey(event) {
    const { value, selectionStart, selectionEnd } = this.#input;
    const key = event.ctrlKey ? `^${event.key}` : event.key;
    if (key === "ArrowUp" || key === "^p") this.#recall(1);
    else if (key === "ArrowDown") this.#recall(-1);
    else if (key === "^u") this.#put("");
    else if (key === "^d" && !value) this.#send(END_OF_INPUT);
    else if (key === "^c" && selectionStart === selectionEnd) {
      if (this.#send(INTERRUPT)) this.#put("");
    } else return;
    event.preventDefault();
  }

  // As at any terminal, the whole lines of a paste are sent, and the rest stays to be finished.
  #paste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    if (!/[\r\n]/.test(pasted)) return;
    const { value, selectionStart, selectionEnd } = this.#input;
    const lines = (value.slice(0, selectionStart) + pasted).split(/\r\n|\r|\n/);
    const rest = lines.pop() + value.slice(selectionEnd);
    if (!lines.every((line) => this.#sendLine(line))) return;
    event.preventDefault();
    this.#put(rest);
  }
}
