// What the country knows of the world, as the server has told it. A place is [row, column] from the capital.

const OLD_AFTER = 48; // time units

const FIGURES = [
  "efficiency",
  "mobility",
  "civilians",
  "military",
  "crew",
  "iron",
  "gold",
  "shells",
  "guns",
  "planes",
  "ore",
  "bars",
  "production",
  "technology",
];

const centred = (coordinate, size) => ((((coordinate + (size >> 1)) % size) + size) % size) - (size >> 1);

export const samePlace = (one, other) => one?.[0] === other?.[0] && one?.[1] === other?.[1];

export class Atlas {
  legend = null; // the edition's letters, costs and commands
  countries = []; // by number: {name, side}
  sectors = new Map();
  ships = [];
  traveller = null; // where the goods, ships or planes that are under way have got to
  now = 0;

  clear() {
    this.sectors.clear();
    this.ships = [];
    this.traveller = null;
  }

  // Takes the server's facts, and gives the sectors that they were of.
  learn({ sectors = [], ships }) {
    if (ships) this.ships = ships.filter((facts) => "row" in facts).map((facts) => this.#read(facts));
    const learnt = sectors.map((facts) => this.#read(facts));
    for (const sector of learnt) this.sectors.set(this.key(sector.place), sector);
    return learnt;
  }

  #read(facts) {
    const {
      row,
      column,
      designation,
      kind,
      number,
      ours,
      owner,
      foreign,
      seen,
      surveyed,
      rough = [],
    } = facts;
    const [figures, deliveries] = [{}, {}];
    for (const name of FIGURES) if (name in facts) figures[name] = facts[name];
    for (const goods of Object.values(this.legend.goods)) {
      const step = this.legend.delivery_steps[facts[`${goods}_route`]];
      if (step) deliveries[goods] = step;
    }
    const [place, letter] = [[row, column], designation ?? kind ?? "?"];
    return { place, letter, number, ours, owner, foreign, seen, surveyed, rough, figures, deliveries };
  }

  // The world wraps, and each sector is shown once, the short way round from the capital.
  wrap([row, column]) {
    return [centred(row, this.legend.rows), centred(column, this.legend.columns)];
  }

  key(place) {
    const [row, column] = this.wrap(place);
    return (row + 1024) * 2048 + column + 1024;
  }

  at(place) {
    return this.sectors.get(this.key(place));
  }

  shipsAt(place) {
    return this.ships.filter((ship) => samePlace(ship.place, place));
  }

  terrain(sector) {
    return this.legend.terrains[sector.letter] ?? { name: "sector", march: null };
  }

  // "own", "ally", "enemy", "foreign", or "" for what is nobody's.
  side({ ours, owner, foreign }) {
    if (ours) return "own";
    return foreign || owner ? (this.countries[owner]?.side ?? "foreign") : "";
  }

  // A plain map draws the country's own sectors as it does deserted ones.
  mayBeOwn(sector) {
    const { ours, owner, foreign, letter } = sector;
    return ours === undefined && owner === undefined && !foreign && !"-^.?".includes(letter);
  }

  isOld(time) {
    return this.now - time > OLD_AFTER * this.legend.time_unit;
  }

  // As the game writes and reads it.
  name([row, column]) {
    return this.legend.columns_first ? `${column},${row}` : `${row},${column}`;
  }

  bounds() {
    let [top, bottom, left, right] = [0, 0, 0, 0];
    for (const { place } of this.sectors.values()) {
      [top, bottom] = [Math.min(top, place[0]), Math.max(bottom, place[0])];
      [left, right] = [Math.min(left, place[1]), Math.max(right, place[1])];
    }
    return { top, bottom, left, right };
  }
}
