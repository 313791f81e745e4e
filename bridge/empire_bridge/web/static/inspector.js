// The panel for the chosen sector: its figures, its ships, and what can be done there.

import { samePlace } from "./atlas.js";
import { Chart } from "./chart.js";
import { button, byId, element, fill } from "./dom.js";
import { actionsAt, actionsOf, Plan } from "./plan.js";
import { kindColour } from "./tiles.js";

const STANDINGS = { ally: "ally", enemy: "enemy" };
const ALWAYS_SHOWN = ["efficiency", "mobility", "civilians", "military"]; // the others only if there are any
const SPANS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const PICKERS = { goods: "What", designation: "As", ship_kind: "Kind" };

function ago(age) {
  const [unit, seconds] = SPANS.find(([, length]) => age >= length) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / seconds), unit) : "just now";
}

export class Inspector {
  #atlas;
  #line;
  #onChoice;
  #chosen = null;
  #plan = null;
  #isAiming = false; // the next sector chosen is the plan's target

  constructor(atlas, line, onChoice) {
    this.#atlas = atlas;
    this.#line = line;
    this.#onChoice = onChoice;
    this.chart = new Chart(atlas, this);
  }

  // From the chart.

  choose(place, isSecond) {
    if (isSecond && !this.#isAiming) this.#beginJourney();
    if (this.#isAiming) {
      this.#plan.aim(place);
      this.confirm();
    } else {
      [this.#chosen, this.#plan] = [place, null];
      this.show();
    }
    this.#onChoice();
  }

  point(place) {
    if (!this.#isAiming || samePlace(place, this.#plan.target)) return;
    this.#plan.aim(place);
    this.#showPlan();
  }

  step(down, across) {
    const [row, column] = (this.#isAiming && this.#plan.target) || this.#chosen;
    const place = this.#atlas.wrap([row + down, column + across]);
    if (this.#isAiming) this.point(place);
    else this.choose(place);
    this.chart.reveal(place);
  }

  confirm() {
    if (this.#isAiming) this.#write(true);
    else byId("sector").querySelector("button:enabled")?.focus();
  }

  // From the page.

  cancel() {
    [this.#plan, this.#isAiming] = [null, false];
    this.show();
  }

  forget() {
    this.#chosen = null;
    this.cancel();
  }

  show() {
    const atlas = this.#atlas;
    this.#chosen = atlas.sectors.size ? (this.#chosen ?? [0, 0]) : null;
    byId("sector").hidden = !this.#chosen;
    const place = this.#chosen;
    const sector = place && atlas.at(place);
    const heading = place ? `${atlas.name(place)} ${sector ? atlas.terrain(sector).name : "not seen"}` : "";
    fill("sector-name", heading);
    byId("sector-note").textContent = sector ? this.#note(sector) : "";
    fill("figures", ...(sector ? this.#figures(sector) : []));
    fill("actions", ...(place ? this.#buttons(actionsAt(atlas, place)) : []));
    fill("ships", ...(place ? atlas.shipsAt(place) : []).map((ship) => this.#ship(ship)));
    byId("sector-details").hidden = Boolean(this.#plan);
    byId("plan").hidden = !this.#plan;
    this.#showPlan();
  }

  #note(fact) {
    const side = this.#atlas.side(fact);
    const name = this.#atlas.countries[fact.owner]?.name ?? "Another country";
    const whose =
      side === "own" ? "Yours" : side && `${name}'s${STANDINGS[side] ? ` (${STANDINGS[side]})` : ""}`;
    const [seen, surveyed] = [fact.seen, fact.surveyed ?? fact.seen].map((time) =>
      ago(this.#atlas.now - time),
    );
    const when = seen === surveyed ? seen : `${seen}, with figures from ${surveyed}`;
    return whose ? `${whose}, seen ${when}` : `Seen ${when}`;
  }

  #figures({ figures, rough, deliveries, place }) {
    const sent = Object.entries(deliveries).map(([goods, [down, across]]) => [
      `${goods} to`,
      this.#atlas.name(this.#atlas.wrap([place[0] + down, place[1] + across])),
    ]);
    const shown = Object.entries(figures)
      .filter(([name, value]) => value || ALWAYS_SHOWN.includes(name))
      .map(([name, value]) => [
        name,
        `${rough.includes(name) ? "~" : ""}${value}${name === "efficiency" ? "%" : ""}`,
      ]);
    return [...shown, ...sent].map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    );
  }

  #ship(ship) {
    const name = `${this.#atlas.legend.ships[ship.letter] ?? "ship"} #${ship.number ?? "?"}`;
    return element(
      "li",
      {},
      element("div", { className: "heading" }, element("h3", {}, name), element("p", {}, this.#note(ship))),
      element("dl", { className: "figures" }, ...this.#figures(ship)),
      element("div", { className: "chips" }, ...this.#buttons(actionsOf(this.#atlas, ship), ship)),
    );
  }

  #buttons(actions, ship) {
    const disabled = !this.#line.isAtCommand;
    return actions.map((action) => button(() => this.#begin(action, ship), { disabled }, action.label));
  }

  // Filling in an action.

  #beginJourney() {
    if (!this.#line.isAtCommand) return;
    const ship = this.#atlas.shipsAt(this.#chosen).find((each) => this.#atlas.side(each) === "own");
    const actions = ship ? actionsOf(this.#atlas, ship) : actionsAt(this.#atlas, this.#chosen);
    const journey = actions.find(({ command }) => command.includes("{route}"));
    if (journey) this.#begin(journey, ship);
  }

  #begin(action, ship) {
    const plan = new Plan(this.#atlas, action, this.#chosen, ship);
    const fields = Object.keys(PICKERS)
      .filter((slot) => plan.has(slot))
      .map((slot) => this.#picker(plan, slot));
    if (plan.has("amount")) fields.push(this.#amount(plan));
    if (!fields.length && !plan.needsTarget) return this.#line.propose(plan.command());
    [this.#plan, this.#isAiming] = [plan, plan.needsTarget];
    byId("plan-name").textContent = ship ? `${action.label} #${ship.number}` : action.label;
    byId("plan-fields").replaceChildren(...fields);
    this.show();
    this.#write(false);
    (this.#isAiming ? byId("map") : byId("plan-fields").querySelector("button, input")).focus();
  }

  #picker(plan, slot) {
    const chips = plan.choices(slot).map(([letter, name]) => {
      const key = element("b", {}, letter);
      if (slot === "designation")
        Object.assign(key.style, { background: kindColour(letter), color: "#10151c" });
      const pick = ({ currentTarget }) => {
        plan.set(slot, letter);
        for (const chip of chips) chip.ariaPressed = chip === currentTarget;
        if (plan.has("amount")) byId("amount").value = plan.values.amount;
        this.#write(!plan.needsTarget && !plan.has("amount"));
      };
      return button(pick, { ariaPressed: plan.values[slot] === letter }, key, name);
    });
    return element("div", { className: "chips", role: "group", ariaLabel: PICKERS[slot] }, ...chips);
  }

  #amount(plan) {
    const input = element("input", { id: "amount", type: "number", min: 1, value: plan.values.amount });
    input.oninput = () => {
      if (input.valueAsNumber >= 1) plan.set("amount", Math.floor(input.valueAsNumber));
      this.#write(false);
    };
    input.onkeydown = ({ key }) => key === "Enter" && (this.#isAiming ? byId("map") : this.#line).focus();
    return element("label", {}, "How many", input);
  }

  #write(isLastChoice) {
    // A target that is only pointed at has not been chosen.
    const command = this.#isAiming && !isLastChoice ? null : this.#plan.command();
    if (command) {
      this.#isAiming = false;
      this.#line.propose(command, isLastChoice);
    }
    this.#showPlan();
  }

  #showPlan() {
    const plan = this.#plan;
    fill("outlook", plan?.needsTarget ? plan.outlook() : "");
    byId("map").classList.toggle("aiming", this.#isAiming);
    this.chart.mark({ chosen: this.#chosen, target: plan?.target, route: plan?.route });
  }
}
