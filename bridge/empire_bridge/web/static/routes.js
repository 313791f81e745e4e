// The cheapest way between two places, through sectors that the atlas knows to be open.

const SCALE = 100; // costs are queued in hundredths

// What it costs to enter a sector, or null if the way is shut.
const WAYS = {
  land(atlas, sector) {
    const { march, paved } = atlas.terrain(sector);
    if (march === null || !(paved || ["own", ""].includes(atlas.side(sector)))) return null;
    return paved ? (march * (100 - (sector.figures.efficiency ?? 0))) / 100 : march;
  },
  sea(atlas, sector) {
    const { open_water, harbor } = atlas.terrain(sector);
    return open_water || (harbor && ["own", ""].includes(atlas.side(sector))) ? 1 : null;
  },
};

// Gives {steps, cost}, or null. Each step is the legend's, with the place that it leaves.
export function cheapestRoute(atlas, way, from, to) {
  const goal = atlas.key(to);
  if (!atlas.at(to) || WAYS[way](atlas, atlas.at(to)) === null || goal === atlas.key(from)) return null;
  const reached = new Set();
  // Dijkstra's search, with a list of arrivals for each cost.
  const arrivals = [[{ place: from, cost: 0 }]];
  const best = new Map();
  for (let index = 0; index < arrivals.length; index++) {
    for (const arrival of arrivals[index] ?? []) {
      const key = atlas.key(arrival.place);
      if (key === goal) return { steps: stepsTo(arrival), cost: arrival.cost / SCALE };
      if (reached.has(key)) continue;
      reached.add(key);
      for (const step of atlas.legend.steps) {
        const sector = atlas.at([arrival.place[0] + step.down, arrival.place[1] + step.across]);
        const toll = sector ? WAYS[way](atlas, sector) : null;
        if (toll === null) continue;
        const cost = arrival.cost + Math.round(toll * step.cost * SCALE);
        if (cost >= best.get(sector)) continue;
        best.set(sector, cost);
        arrivals[cost] ??= [];
        arrivals[cost].push({ place: sector.place, cost, step, before: arrival });
      }
    }
  }
  return null;
}

function stepsTo(arrival) {
  const steps = [];
  for (let at = arrival; at.before; at = at.before) steps.push({ ...at.step, from: at.before.place });
  return steps.reverse();
}
