// The WebSocket to the game (see browser_link.py). After a drop it dials again, and asks for the same seat.

const PROTOCOL = "empire.2";
const LARGEST_FRAME = 1024;
const [FIRST_RETRY, LONGEST_RETRY] = [500, 10000]; // milliseconds

export class Connection {
  #listener;
  #socket = null;
  #retry = FIRST_RETRY;
  #timer;

  // The listener has takeText(text), takeNews(object) and dropped().
  constructor(listener) {
    this.#listener = listener;
    addEventListener("offline", () => this.#socket && this.#drop());
    addEventListener("online", () => this.#timer && this.dial());
  }

  dial({ asSignedIn = false } = {}) {
    this.close();
    // The seat's token goes in a header, since proxies log addresses.
    const offers = [
      PROTOCOL,
      sessionStorage.seat && `seat.${sessionStorage.seat}`,
      asSignedIn && "signed-in",
    ];
    const protocols = offers.filter(Boolean);
    const decoder = new TextDecoder();
    this.#socket = new WebSocket(new URL("terminal", location.href).href.replace(/^http/, "ws"), protocols);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      this.#retry = FIRST_RETRY;
      if (typeof data === "string") this.#listener.takeNews(JSON.parse(data));
      else this.#listener.takeText(decoder.decode(data, { stream: true }));
    };
    this.#socket.onclose = () => this.#drop();
  }

  close() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = this.#timer = null;
  }

  sendKeys(keys) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    const bytes = new TextEncoder().encode(keys);
    for (let start = 0; start < bytes.length; start += LARGEST_FRAME) {
      this.#socket.send(bytes.subarray(start, start + LARGEST_FRAME));
    }
    return true;
  }

  ask(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  #drop() {
    this.close();
    this.#timer = setTimeout(() => this.dial(), this.#retry);
    this.#retry = Math.min(LONGEST_RETRY, 2 * this.#retry);
    this.#listener.dropped();
  }
}
