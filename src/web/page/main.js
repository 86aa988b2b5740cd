// The page: its three screens, the way between them, and the keys that all share.

import { AnalyseScreen } from "./analyse.js";
import { call } from "./api.js";
import { byId, capitalised, clearToast, recall, remember, toast } from "./dom.js";
import { PlayScreen } from "./play.js";
import { SolveScreen } from "./solve.js";

/** @typedef {"play" | "analyse" | "solve"} Use */

/** @type {Record<string, import("./mover.js").Direction>} */
const STEP_KEYS = { ArrowLeft: "back", ArrowRight: "forward", ArrowUp: "up", ArrowDown: "down", Home: "first", End: "last" };
/** A node beyond any game, which the server takes for the last. */
const LAST_NODE = 1_000_000;

const play = new PlayScreen((pgn, side) => {
  analyse.open(pgn, side, LAST_NODE);
  go("analyse");
});
const analyse = new AnalyseScreen({
  play: async (fen) => {
    await go("play");
    play.askForNewGame(fen);
  },
  solve: (fen) => {
    go("solve");
    solve.setUp(fen, null, "");
  },
});
const solve = new SolveScreen((fen) => {
  analyse.importer.read(new Blob([fen]));
  go("analyse");
});
const screens = { play, analyse, solve };

/** @type {Use | null} */
let current = null;

/** @param {Use} use */
async function go(use) {
  if (use === current) return;
  if (current) screens[current].leave();
  if (location.hash !== `#${use}`) history[current ? "pushState" : "replaceState"](null, "", `#${use}`);
  current = use;
  clearToast();
  document.title = `${capitalised(use)} · Proofmate`;
  for (const name of Object.keys(screens)) byId(`${name}-screen`).hidden = name !== use;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${use}` ? "page" : null;
  }
  await screens[use].enter();
}

function followAddress() {
  const name = location.hash.slice(1);
  go(name === "analyse" || name === "solve" ? name : "play");
}

/** @param {Event} event */
function isForAControl({ target }) {
  const isField = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
  return isField || document.querySelector("dialog[open]") !== null;
}

/** @param {DataTransfer | null} transfer What was pasted or dropped. */
function open(transfer) {
  const text = transfer?.getData("text/plain");
  const content = transfer?.files[0] ?? (text ? new Blob([text]) : null);
  if (!content) return;
  if (current !== "solve") go("analyse");
  (current === "solve" ? solve : analyse).importer.read(content);
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (!current || isForAControl(event) || event.altKey || event.ctrlKey || event.metaKey) return;
  const direction = STEP_KEYS[event.key];
  // Only Analyse has side lines to go up and down; elsewhere those keys scroll.
  if (direction && (current === "analyse" || !["up", "down"].includes(direction))) screens[current].mover.step(direction);
  else if (event.key === "f") screens[current].mover.flip();
  else return;
  event.preventDefault();
});
document.addEventListener("paste", (event) => isForAControl(event) || open(event.clipboardData));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (isForAControl(event) && !event.dataTransfer?.files.length) return;
  event.preventDefault();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  open(event.dataTransfer);
});
// A hidden tab needs no analysis, and on its return the game may have moved on.
document.addEventListener("visibilitychange", () => {
  if (current) screens[current][document.hidden ? "leave" : "enter"]();
});

// What the command line named is opened once; after a reload the tab shows its own work.
const launch = recall("launched") ? "nothing" : await call("launch").catch(toast);
remember("launched", true);
if (!launch || launch === "nothing") {
  followAddress();
} else if ("games" in launch) {
  go("analyse");
  analyse.importer.offer(launch.games);
} else {
  go("solve");
  solve.importer.offer(launch.problems);
}
