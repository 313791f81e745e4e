// One of the edition's actions, being filled in. It only ever makes a line for the player to read and send.

import { samePlace } from "./atlas.js";
import { cheapestRoute } from "./routes.js";

export function actionsAt(atlas, place) {
  const sector = atlas.at(place);
  const side = sector ? atlas.side(sector) : "";
  const subject = side === "own" || (sector && atlas.mayBeOwn(sector)) ? "own" : side ? "foreign" : "any";
  return atlas.legend.actions.filter(
    (each) => [subject, "any"].includes(each.subject) && suits(each, sector),
  );
}

export function actionsOf(atlas, ship) {
  if (atlas.side(ship) !== "own") return [];
  return atlas.legend.actions.filter((action) => action.subject === "ship" && suits(action, ship));
}

const suits = ({ letters }, thing) => !letters || letters.includes(thing?.letter);

export class Plan {
  values = {}; // the player's choices, by the name of their slot in the command
  target = null;
  route = null;
  #atlas;

  constructor(atlas, action, place, ship) {
    this.#atlas = atlas;
    Object.assign(this, { action, place, ship });
    if (this.has("goods")) this.set("goods", this.choices("goods")[0]?.[0]);
    else this.values.amount = Math.max(1, this.most() >> 1);
  }

  has(slot) {
    return this.action.command.includes(`{${slot}}`);
  }

  get needsTarget() {
    return this.has("route") || this.has("target");
  }

  // Letters and names. Only goods that are there can be moved.
  choices(slot) {
    const { goods, ships, terrains } = this.#atlas.legend;
    if (slot === "ship_kind") return Object.entries(ships);
    if (slot === "designation") {
      return Object.entries(terrains).flatMap(([letter, kind]) =>
        kind.designable ? [[letter, kind.name]] : [],
      );
    }
    return Object.entries(goods).filter(([, name]) => !this.has("amount") || this.#figures()[name] !== 0);
  }

  set(slot, value) {
    this.values[slot] = value;
    if (slot === "goods") this.values.amount = Math.max(1, Math.min(20, this.most() >> 1));
  }

  most() {
    return this.#figures()[this.#atlas.legend.goods[this.values.goods] ?? "military"];
  }

  aim(place) {
    this.target = samePlace(place, this.place) ? null : place;
    const way = this.ship ? "sea" : "land";
    this.route = this.target && this.has("route") ? cheapestRoute(this.#atlas, way, this.place, place) : null;
  }

  // What the target means for the action, in words.
  outlook() {
    if (!this.target) return "Choose where, on the map.";
    const to = this.#atlas.name(this.target);
    if (!this.#reaches())
      return this.has("route") ? `No known way leads to ${to}.` : `${to} is not next door.`;
    if (!this.route) return `To ${to}.`;
    const steps = `${this.route.steps.length} step${this.route.steps.length > 1 ? "s" : ""} to ${to}`;
    const rate = !this.ship && this.#atlas.terrain(this.#atlas.at(this.place)).loads?.[this.values.goods];
    if (!rate) return `${steps}.`;
    const [needed, { mobility }] = [Math.ceil(rate * this.values.amount * this.route.cost), this.#figures()];
    return `${steps}, for about ${needed} mobility${mobility === undefined ? "" : ` of ${mobility}`}.`;
  }

  // Null until every slot has been filled.
  command() {
    const slots = {
      ...this.values,
      place: this.#atlas.name(this.place),
      around: this.#box(),
      ship: this.ship?.number,
      target: this.#reaches() ? this.#atlas.name(this.target) : undefined,
      route: this.route?.steps.map((step) => step.key).join(""),
    };
    const slot = /\{(\w+)\}/g;
    const isFilled = [...this.action.command.matchAll(slot)].every(([, name]) => slots[name] !== undefined);
    return isFilled ? this.action.command.replace(slot, (_, name) => slots[name]) : null;
  }

  #box() {
    return this.#atlas.name(this.place.map((middle) => `${middle - 4}:${middle + 4}`));
  }

  #reaches() {
    if (!this.target) return false;
    if (this.has("route")) return this.route !== null;
    const offset = this.#atlas.wrap([this.target[0] - this.place[0], this.target[1] - this.place[1]]);
    return !this.action.next_door || offset.every((part) => Math.abs(part) <= 1);
  }

  #figures() {
    return (this.ship ?? this.#atlas.at(this.place))?.figures ?? {};
  }
}
