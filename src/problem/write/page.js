// The page on which a reader clicks through the solution of a problem.

import { Board } from "../../notation/page/board.js";

/**
 * @typedef {object} Step A move, the board after it, and the moves that may follow.
 * @property {string} san
 * @property {boolean} passes Whether the other side passes before it, as in a series.
 * @property {string[]} squares
 * @property {string} board
 * @property {string | null} check
 * @property {string} note
 * @property {Step[]} next
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLButtonElement} */ (document.getElementById(id));

/** @type {{diagram: string, start: Step, firstPly: number, isHelp: boolean, remarks: string}} */
const problem = JSON.parse(byId("data").textContent ?? "");
const board = new Board(byId("board"));
/** @type {Step[]} */
const path = [];

/** @param {number} index The place of a move in the line. */
const isDefence = (index) => !problem.isHelp && (problem.firstPly + index) % 2 === 1;

/**
 * @param {Step} step
 * @param {number} index
 */
function numbered(step, index) {
  const passes = path.slice(0, index + 1).filter((earlier) => earlier.passes).length;
  const ply = problem.firstPly + index + passes;
  const number = (ply >> 1) + 1;
  if (ply % 2 === 0) return `${number}. ${step.san}`;
  return index === 0 ? `${number}. ... ${step.san}` : step.san;
}

/** @param {Step} step */
function choice(step) {
  const button = document.createElement("button");
  button.textContent = step.san;
  button.onclick = () => play(step);
  return button;
}

function show() {
  const step = path.at(-1) ?? problem.start;
  board.show({ fen: step.board, lastMove: step.squares, check: step.check });
  byId("line").textContent = path.map(numbered).join(" ");
  const prompt = isDefence(path.length) ? "Choose a defence:" : "Choose a move:";
  byId("note").textContent = [step.note, step.next.length > 0 && prompt].filter(Boolean).join(" ");
  byId("back").disabled = byId("start").disabled = path.length === 0;
  byId("choices").replaceChildren(...step.next.map(choice));
}

/**
 * A defence is shown with its answer.
 * @param {Step} step
 */
function play(step) {
  path.push(step, ...(isDefence(path.length) ? step.next : []));
  show();
}

byId("reveal").onclick = () => {
  byId("reveal").hidden = true;
  byId("solution").hidden = false;
  byId("remarks").textContent = problem.remarks;
  if (problem.start.next.length === 1 && !isDefence(0)) play(problem.start.next[0]);
  else show();
};
byId("back").onclick = () => {
  path.pop();
  if (path.length > 0 && isDefence(path.length - 1)) path.pop();
  show();
};
byId("start").onclick = () => {
  path.length = 0;
  show();
};
board.show({ fen: problem.diagram });
