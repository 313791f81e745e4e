// Shows the times on a page of orders or reports in the reader's own zone.

const FORMAT = { weekday: "short", day: "numeric", month: "short", year: "numeric" };

for (const time of document.querySelectorAll("time")) {
  const clock = { hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  time.title = `${time.textContent} by the game's clock`;
  time.textContent = new Date(time.dateTime).toLocaleString([], { ...FORMAT, ...clock });
}
