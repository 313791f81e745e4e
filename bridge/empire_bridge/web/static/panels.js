// The tabs beside the map, and the simpler panels behind them.

import { button, byId, element, fill } from "./dom.js";
import { keyEntries } from "./tiles.js";

const NARROW = matchMedia("(max-width: 959px)"); // as in play.css, where the terminal then has a tab
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 0 });
// How each gauge is written, and when it needs attention.
const GAUGES = {
  btus: [String, (btus) => btus <= 5],
  minutes: [String, (minutes) => minutes <= 5],
  money: [dollars.format, (money) => money <= 0],
  unread: [(unread) => (unread ? "New" : "No new"), Boolean],
};

export class Tabs {
  #tabs = [...byId("tabs").children];
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    for (const tab of this.#tabs) tab.onclick = () => this.open(tab.dataset.panel);
    NARROW.onchange = () => this.open(this.current);
    byId("key").append(...keyEntries(28).map((entry) => element("li", {}, ...entry)));
  }

  get current() {
    return document.body.dataset.panel;
  }

  get coverTerminal() {
    return NARROW.matches;
  }

  open(wanted) {
    const panel = wanted === "terminal" && !this.coverTerminal ? "sector" : wanted;
    const isNew = panel !== this.current;
    document.body.dataset.panel = panel;
    for (const tab of this.#tabs) tab.ariaPressed = tab.dataset.panel === panel;
    if (isNew) this.#onChange(panel);
  }
}

export function showGauges(gauges) {
  byId("gauges").hidden = !gauges;
  for (const [name, value] of Object.entries(gauges ?? {})) {
    const [write, isUrgent] = GAUGES[name];
    byId(name).textContent = value === null ? "?" : write(value);
    byId(name).parentElement.classList.toggle("urgent", value !== null && isUrgent(value));
  }
}

export function showGuide(advice, line) {
  if (!advice) return fill("guide", element("p", { className: "faint" }, "Log in for advice."));
  const { title, why, command, warnings } = advice;
  const write = button(
    () => line.propose(command),
    { className: "command", disabled: !line.isAtCommand },
    command,
  );
  fill(
    "guide",
    ...warnings.map((warning) => element("p", { className: "warning" }, warning)),
    element("h2", {}, title),
    element("p", {}, why),
    command ? write : "",
  );
}
