// Joins the screen, the line entry and the live map to the game's WebSocket (see browser_link.py).

import { Atlas } from "./atlas.js";
import { readCensus, readMap } from "./reports.js";
import { PlainScreen, XtermScreen } from "./screens.js";

const LARGEST_FRAME = 1024;

const byId = (id) => document.getElementById(id);
const encoder = new TextEncoder();
const line = byId("line");
// A phone's keyboard composes and corrects words, which works in a field and not in a terminal.
const usesLineEntry = !window.Terminal || matchMedia("(pointer: coarse)").matches;
document.body.classList.toggle("line-entry", usesLineEntry);
const screen = window.Terminal
  ? new XtermScreen(byId("screen"), sendKeys, !usesLineEntry)
  : new PlainScreen(byId("screen"));
const atlas = new Atlas();
const earlierLines = [];
let linesBack = 0;
let socket;

function sendKeys(keys) {
  if (socket.readyState !== WebSocket.OPEN) return;
  const bytes = encoder.encode(keys);
  for (let start = 0; start < bytes.length; start += LARGEST_FRAME) {
    socket.send(bytes.subarray(start, start + LARGEST_FRAME));
  }
  screen.showEnd();
}

function takeMessage({ version, columnFirst, hidden, report, typed, text }) {
  if (version) {
    // The next visit may be another country's.
    atlas.columnFirst = Boolean(columnFirst);
    atlas.clear();
  }
  if (hidden !== undefined) line.type = hidden ? "password" : "text";
  if (report === "map") atlas.learn(readMap(text, typed, atlas.columnFirst));
  if (report === "census") atlas.learn(readCensus(text, atlas.columnFirst));
}

function showStatus(words, isConnected) {
  byId("status").textContent = words;
  document.body.classList.toggle("connected", isConnected);
}

function focusInput() {
  (usesLineEntry ? line : screen).focus();
}

function connect() {
  byId("reconnect").hidden = true;
  showStatus("Connecting", false);
  socket = new WebSocket(new URL("terminal", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    showStatus("Connected", true);
    focusInput();
  };
  socket.onmessage = ({ data }) =>
    typeof data === "string" ? takeMessage(JSON.parse(data)) : screen.write(new Uint8Array(data));
  socket.onclose = () => {
    showStatus("Offline", false);
    screen.write(encoder.encode("\r\n"));
    Object.assign(line, { value: "", type: "text" });
    earlierLines.length = linesBack = 0;
    byId("reconnect").hidden = false;
    byId("reconnect").focus();
  };
}

byId("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  sendKeys(line.value + "\r");
  if (line.type === "text" && line.value) earlierLines.push(line.value);
  line.value = "";
  linesBack = 0;
});

byId("again").addEventListener("click", () => {
  linesBack = Math.min(linesBack + 1, earlierLines.length);
  line.value = earlierLines.at(-linesBack) ?? "";
});

for (const button of byId("entry").querySelectorAll("button")) {
  // Keep the focus in the field, or the phone puts its keyboard away.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  const { text, key } = button.dataset;
  if (text || key) button.addEventListener("click", () => sendKeys(key ?? text + "\r"));
}

byId("show-map").addEventListener("click", ({ currentTarget }) => {
  byId("atlas").hidden = !byId("atlas").hidden;
  currentTarget.setAttribute("aria-pressed", !byId("atlas").hidden);
  if (!usesLineEntry) focusInput();
});

byId("reconnect").addEventListener("click", connect);
connect();
