// The page of `proofmate review --html`. It shows what the review found, and knows no rule of chess.

import { Board } from "../../notation/page/board.js";
import { Graph } from "../../notation/page/graph.js";

/**
 * The types of mod.rs.
 * @typedef {{fen: string, lastMove: string[] | null, check: string | null}} Scene
 * @typedef {{number: string, san: string, scene: Scene}} Move
 * @typedef {Move & {evaluation: string, chances: number, judgement: string | null, remarks: string[],
 *   comment: string, better: Move[]}} Review
 * @typedef {{name: string, accuracy: number, loss: number, judgements: number[]}} Side
 * @typedef {{sides: Side[], details: string[], bottom: "white" | "black", start: Scene, moves: Review[]}} Game
 */

/** @type {Record<string, string>} */
const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {string} tag
 * @param {string} text
 */
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @param {string} text
 * @param {() => void} onClick
 */
function moveButton(text, onClick, className = "") {
  return Object.assign(element("button", text, `move ${className}`), { onclick: onClick });
}

/** @param {Move} move */
function isBlacks(move) {
  return move.number.endsWith("...");
}

/** @param {Review} move */
function withGlyph(move) {
  return move.san + (move.judgement ? GLYPHS[move.judgement] : "");
}

/** @param {Game} game */
function titleOf(game) {
  return game.sides.map((side) => side.name).join(" – ");
}

/** @type {Game[]} */
const games = [...document.querySelectorAll("script.game")].map((script) => JSON.parse(script.textContent));
const board = new Board(find("#board"));
let game = games[0];
/** @type {Graph} */
let graph;
/** How many moves of the game have been played. */
let plies = 0;
/** How many moves of the better line stand in place of the last of those. */
let betterPlies = 0;

/** @param {Game} chosen */
function showGame(chosen) {
  game = chosen;
  document.title = find("h1").textContent = titleOf(game);
  find("#details").textContent = game.details.join(" · ");
  const rows = game.sides.map(({ name, accuracy, loss, judgements }) => {
    const row = element("tr", "");
    const figures = [`${accuracy.toFixed(1)}%`, loss, ...judgements];
    row.append(element("th", name), ...figures.map((figure) => element("td", String(figure))));
    return row;
  });
  find("#sides").replaceChildren(...rows);
  const cells = game.moves.flatMap((move, ply) => {
    const classes = `${move.judgement ?? ""} ${isBlacks(move) ? "black" : ""}`;
    const button = moveButton(withGlyph(move), () => goTo(ply + 1), classes);
    return isBlacks(move) && ply > 0 ? [button] : [element("span", move.number, "muted"), button];
  });
  find("#moves").replaceChildren(...cells);
  const points = game.moves.map((move) => ({ ...move, label: `${move.number} ${move.san}` }));
  graph = new Graph(find("#graph"), points, goTo);
  board.side = game.bottom;
  goTo(0);
}

/** @param {number} target In plies. */
function goTo(target) {
  plies = Math.max(0, Math.min(game.moves.length, target));
  graph.mark(plies);
  const list = find("#moves");
  const current = markCurrent(list, plies);
  // Unlike scrollIntoView, this leaves the page itself where it is.
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  describe(game.moves[plies - 1]);
  showBetter(0);
}

/**
 * @param {HTMLElement} list
 * @param {number} number Of the button to mark, from 1.
 */
function markCurrent(list, number) {
  const buttons = list.querySelectorAll("button");
  buttons.forEach((button, index) => button.setAttribute("aria-current", String(index + 1 === number)));
  return buttons.item(number - 1);
}

/** @param {Review | undefined} move */
function describe(move) {
  const verdict = move?.judgement ? `, ${move.judgement}` : "";
  find("#heading").textContent = move ? `${move.number} ${withGlyph(move)}${verdict}` : "Start of the game";
  find("#heading").className = move?.judgement ?? "";
  find("#evaluation").textContent = move ? move.evaluation.replace(/^#0$/, "Checkmate").replace(/^\d/, "+$&") : "";
  find("#remarks").textContent = move?.remarks.join(" ") ?? "Step with the arrow keys, or pick a mistake on the graph.";
  find("#comment").textContent = move?.comment ?? "";
  const line = (move?.better ?? []).map((better, index) => {
    const text = isBlacks(better) && index > 0 ? better.san : `${better.number} ${better.san}`;
    return moveButton(text, () => showBetter(index + 1));
  });
  find("#better").replaceChildren(...(line.length ? [element("span", "Better: ", "muted"), ...line] : []));
}

/** @param {number} count The moves of the better line to show, or 0 for the game's own move. */
function showBetter(count) {
  const move = game.moves[plies - 1];
  betterPlies = Math.min(count, move?.better.length ?? 0);
  markCurrent(find("#better"), betterPlies);
  if (!move || betterPlies > 0) return board.show(move?.better[betterPlies - 1].scene ?? game.start);
  const [best, played] = [move.better[0]?.scene.lastMove, move.scene.lastMove];
  board.show({
    ...move.scene,
    arrows: best ? [{ from: best[0], to: best[1], kind: "good" }] : [],
    badge: move.judgement && played ? { square: played[1], text: GLYPHS[move.judgement], kind: move.judgement } : null,
  });
}

/** @param {number} change Along the better line if that is on the board, or else along the game. */
function step(change) {
  if (betterPlies > 0) showBetter(betterPlies + change);
  else goTo(plies + change);
}

/** After the last mistake comes the first again. */
function nextMistake() {
  const faulty = game.moves.flatMap((move, ply) => (move.better.length ? [ply + 1] : []));
  goTo(faulty.find((later) => later > plies) ?? faulty[0] ?? plies);
}

/** @type {[button: string, key: string | null, action: () => void][]} */
const CONTROLS = [
  ["#first", "Home", () => goTo(0)],
  ["#back", "ArrowLeft", () => step(-1)],
  ["#forward", "ArrowRight", () => step(1)],
  ["#last", "End", () => goTo(Infinity)],
  ["#flip", null, () => board.flip()],
  ["#mistake", null, nextMistake],
];

if (games.length) {
  const menu = /** @type {HTMLSelectElement} */ (find("#games"));
  games.forEach((each, index) => menu.add(new Option(`${index + 1}. ${[titleOf(each), ...each.details].join(", ")}`)));
  menu.hidden = games.length === 1;
  menu.onchange = () => showGame(games[menu.selectedIndex]);
  for (const [button, , action] of CONTROLS) find(button).onclick = action;
  document.addEventListener("keydown", (event) => {
    const control = CONTROLS.find(([, key]) => key === event.key);
    const isTaken = event.defaultPrevented || event.target === menu || event.altKey || event.metaKey;
    if (!control || isTaken) return;
    event.preventDefault();
    control[2]();
  });
  find("header").hidden = find("main").hidden = false;
  showGame(game);
}
