// Reads sectors out of the text of `map` and `census`, as the game's front ends have always done.

// How the game writes a coordinate in a map's margin. Where the digits fill it, the sign is lost.
function label(number, width) {
  const digits = String(Math.abs(number));
  return number < 0 && digits.length < width ? "-" + digits.padStart(width - 1, "0") : digits.padStart(width, "0");
}

// The first of the consecutive coordinates that have these labels, or null if there is no telling.
function firstCoordinate(labels, typedRange) {
  const size = Math.abs(Number(labels[0]));
  const fitting = [...new Set([size, 0 - size])].filter(
    (first) => labels.every((text, index) => text === label(first + index, text.length)));
  if (fitting.length === 1) return fitting[0];
  const typed = parseInt(typedRange, 10);
  return fitting.includes(typed) ? typed : null;
}

export function readMap(text, typed, columnFirst) {
  const lines = text.split("\n");
  const gap = lines.findIndex((line, index) => line === "" && /^ +[- \d]*\d *$/.test(lines[index - 1] ?? ""));
  if (gap < 2) return [];
  const heading = lines.slice(Math.max(0, gap - 3), gap).filter((line) => /^ {2}[- \d]+$/.test(line));
  const positions = [...lines[gap - 1].matchAll(/\d/g)].map((digit) => digit.index);
  const end = lines.indexOf("", gap + 1);
  // No designation is a digit, so a third digit belongs to the margin.
  const width = /^.\d\d/.test(lines[gap + 1]) ? 3 : 2;
  const rows = lines.slice(gap + 1, end < 0 ? undefined : end)
    .filter((line) => /^[-\d]\d/.test(line) && line.trimEnd().endsWith(line.slice(0, width)));
  if (!rows.length) return [];
  const ranges = /(\S+),(\S+)/.exec(typed)?.slice(1) ?? [];
  const [typedRows, typedColumns] = columnFirst ? ranges.reverse() : ranges;
  const top = firstCoordinate(rows.map((line) => line.slice(0, width)), typedRows);
  const left = firstCoordinate(positions.map((at) => heading.map((line) => line[at]).join("")), typedColumns);
  if (top === null || left === null) return [];
  return rows.flatMap((line, down) =>
    positions
      .map((at, across) => ({ row: top + down, column: left + across, symbol: line[at] ?? " " }))
      .filter((sector) => sector.symbol !== " "));
}

export function readCensus(text, columnFirst) {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => /^[ #a-z$*%]* des +eff [ a-z]+$/.test(line));
  if (start < 0) return [];
  const headings = lines[start].split(" des ")[1].trim().split(/ +/);
  const row = new RegExp(`(\\S)((?: +-?\\d+){${headings.length}}) +(-?\\d+), *(-?\\d+) *$`);
  const sectors = [];
  for (const line of lines.slice(start + 1).filter((line) => !/^-+$/.test(line))) {
    // Langston's census puts the coordinates first, and a percent sign after the efficiency.
    const match = row.exec(line.replace(/^ *(-?\d+,-?\d+)(.* \d+)%(.*)$/, "$2$3 $1"));
    if (!match) break;
    const values = match[2].trim().split(/ +/).map(Number);
    const [first, second] = [Number(match[3]), Number(match[4])];
    sectors.push({
      row: columnFirst ? second : first,
      column: columnFirst ? first : second,
      symbol: match[1],
      figures: Object.fromEntries(headings.map((heading, index) => [heading, values[index]])),
    });
  }
  return sectors;
}
