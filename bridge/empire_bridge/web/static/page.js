// Joins the terminal, the line, the map and the panels to the game.

import { Atlas } from "./atlas.js";
import { Connection } from "./connection.js";
import { byId, fill } from "./dom.js";
import { Inspector } from "./inspector.js";
import { TypedLine } from "./line.js";
import { showGauges, showGuide, Tabs } from "./panels.js";
import { PlainScreen, XtermScreen } from "./screens.js";

const KEPT_OVER_A_RELOAD = 40000; // characters of the screen

export const atlas = new Atlas();
const screen = new (window.Terminal ? XtermScreen : PlainScreen)(byId("screen"));
const connection = new Connection({ takeText, takeNews, dropped });
const line = new TypedLine((keys) => connection.sendKeys(keys));
const tabs = new Tabs(askForAdvice);
export const inspector = new Inspector(atlas, line, () => tabs.open("sector"));
let shown = sessionStorage.screen ?? "";
let country = null;
let advice = null;

function takeText(text) {
  screen.write(text);
  shown = (shown + text).slice(-KEPT_OVER_A_RELOAD);
}

// Each part of a message is optional.
function takeNews(news) {
  if (news.legend) atlas.legend = news.legend;
  if ("seat" in news) takeSeat(news);
  if (news.gauges) showGauges(news.gauges);
  if (news.won) byId("to-standings").hidden = false;
  if (news.advice) advice = news.advice;
  if (["now", "countries", "traveller", "whole", "sectors", "ships"].some((part) => part in news))
    learn(news);
  if (news.prompt) {
    line.showPrompt(news.prompt);
    showStatus("online", "Connected");
  }
  if (news.ended) end(news.farewell);
  showPanels();
}

function learn(news) {
  const { whole, now = atlas.now, countries = atlas.countries, traveller = atlas.traveller } = news;
  // Sides and ages bear on every sector, so ages are looked at again only once in a time unit.
  const units = (time) => Math.floor(time / atlas.legend.time_unit);
  const isAllNew = whole || countries !== atlas.countries || units(now) !== units(atlas.now);
  if (whole) {
    atlas.clear();
    inspector.forget();
  }
  Object.assign(atlas, { now, countries, traveller });
  const learnt = atlas.learn(news);
  inspector.chart.refresh(isAllNew ? undefined : learnt);
  if (news.traveller) inspector.chart.reveal(traveller);
  showCountry(countries[country]?.name ?? "");
}

function takeSeat({ seat, signedIn }) {
  Object.assign(byId("play-as"), { hidden: !signedIn, textContent: `Play as ${signedIn}` });
  if (seat) {
    if (sessionStorage.seat) takeText("\r\n"); // to end the prompt that was left
    [sessionStorage.seat, country] = [seat.token, seat.country];
    if (seat.ticket) signIn(seat.ticket);
    askForAdvice();
  } else {
    if (sessionStorage.seat) line.setAside();
    forgetCountry();
  }
}

function signIn(ticket) {
  return fetch("sign-in", { method: "POST", body: new URLSearchParams({ ticket }) }).catch(() => {});
}

// With no farewell the page was turned away, and its seat may still be waiting.
function end(farewell) {
  connection.close();
  if (farewell === null) line.goOffline();
  else {
    line.clear();
    forgetCountry();
    screen.write(farewell.trimStart().replaceAll("\n", "\r\n"));
  }
  showStatus("ended", "Disconnected");
  byId("play-as").hidden = true;
  byId("reconnect").focus();
}

// The next person at this screen must learn nothing of the last one's country.
function forgetCountry() {
  sessionStorage.removeItem("seat");
  [shown, country, advice] = ["", null, null];
  screen.clear();
  atlas.clear();
  inspector.forget();
  inspector.chart.refresh();
  inspector.chart.fit();
  showGauges(null);
  showCountry("");
  tabs.open("terminal");
}

function dropped() {
  const mayBeLost = line.goOffline();
  showStatus("offline", mayBeLost ? "Offline. Your last line may not have arrived" : "Offline. Trying again");
  showPanels();
}

function askForAdvice() {
  connection.ask({ advice: tabs.current === "guide" });
}

function showPanels() {
  inspector.show();
  showGuide(advice, line);
  document.body.classList.toggle("charted", atlas.sectors.size > 0);
  byId("read").disabled = byId("survey").disabled = !line.isAtCommand;
}

function showCountry(name) {
  byId("country").textContent = name;
  document.title = name ? `${name} - Empire` : "Empire";
  document.body.classList.toggle("seated", Boolean(name));
}

function showStatus(state, words) {
  document.body.dataset.connection = state;
  fill("status", words);
}

function dial(asSignedIn = Boolean(sessionStorage.isAtHome)) {
  showStatus("offline", "Connecting");
  connection.dial({ asSignedIn });
  if (!matchMedia("(pointer: coarse)").matches) line.focus();
}

byId("entry").addEventListener("edited", () => screen.showEnd());
byId("entry").addEventListener("sent", () => {
  inspector.cancel();
  if (tabs.coverTerminal) tabs.open("terminal");
  showPanels();
});
byId("screen").addEventListener("click", () => screen.hasSelection() || line.focus());
byId("reconnect").onclick = () => dial();
byId("play-as").onclick = () => {
  screen.clear();
  shown = "";
  dial(true);
};
byId("read").onclick = () => line.propose(atlas.legend.read);
byId("survey").onclick = () => line.propose(atlas.legend.survey);
byId("cancel").onclick = () => {
  inspector.cancel();
  byId("map").focus();
};

// Escape goes between the line and the map. A letter typed anywhere else is meant for the line.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isInLine = target === byId("line");
  if (key === "Escape" && byId("plan").checkVisibility()) byId("cancel").click();
  else if (key === "Escape") (isInLine ? byId("map") : line).focus();
  else if (isInLine && (key === "PageUp" || key === "PageDown")) screen.turnPages(key === "PageUp" ? -1 : 1);
  else if (/^\S$/.test(key) && !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)) {
    if (!target.matches("input, select")) line.focus();
  }
});

addEventListener("pagehide", () => {
  sessionStorage.screen = sessionStorage.seat ? shown : "";
});

document.body.classList.toggle("xterm-screen-in-use", Boolean(window.Terminal));
screen.write(shown);
tabs.open("terminal");
showPanels();
// `empire play --web` opens the page with a ticket for its one player.
if (location.hash.startsWith("#ticket=")) {
  await signIn(location.hash.slice("#ticket=".length));
  sessionStorage.isAtHome = "yes";
  history.replaceState(null, "", location.pathname);
}
dial();
