// A finished review: each side's figures, the graph, the remark on a move, and retrying the mistakes.

import { Graph } from "../../notation/page/graph.js";
import { button, byId, capitalised, make, setText } from "./dom.js";
import { Task } from "./task.js";

/**
 * @typedef {import("./api.js").Study} Study
 * @typedef {import("./api.js").Side} Side
 * @typedef {import("./mover.js").Marks} Marks
 * @typedef {{report: import("./api.js").Report, best: string[][]}} Findings
 */

/** @type {Record<string, {sign: string, words: string}>} */
const JUDGEMENTS = {
  inaccuracy: { sign: "?!", words: "an inaccuracy" },
  mistake: { sign: "?", words: "a mistake" },
  blunder: { sign: "??", words: "a blunder" },
};

/**
 * @param {string[]} squares
 * @param {"good" | "bad"} kind
 */
const arrow = ([from, to], kind) => ({ from, to, kind });

/** @param {import("./api.js").Scene} scene */
const label = ({ number, san }) => `${number} ${san}`;

export class Review {
  findings;
  #nodes;
  #graph;
  #onRetry;

  /**
   * @param {Study} study
   * @param {Findings} findings
   * @param {(node: number) => void} onPick
   * @param {(nodes: number[]) => void} onRetry
   */
  constructor({ nodes }, findings, onPick, onRetry) {
    this.findings = findings;
    this.#nodes = nodes;
    this.#onRetry = onRetry;
    const points = findings.report.moves.map((move, ply) => ({ ...move, label: label(nodes[ply + 1]) }));
    this.#graph = new Graph(byId("review-graph"), points, onPick);
    byId("review-players").replaceChildren(this.#summary("white"), this.#summary("black"));
  }

  /** @param {Side} side */
  #summary(side) {
    const { moves, accuracy } = this.findings.report;
    const own = moves.map((move, ply) => ({ ...move, node: ply + 1 })).filter(({ node }) => this.#nodes[node].turn !== side);
    const tally = Object.entries(JUDGEMENTS).map(([judgement, { sign }]) => {
      const count = own.filter((move) => move.judgement === judgement).length;
      const words = `${capitalised(judgement)}: ${count}`;
      return make("span", { className: judgement, role: "img", title: words, ariaLabel: words }, `${count} ${sign}`);
    });
    // An inaccuracy often has no one better move to find.
    const mistakes = own.filter((move) => move.reason && move.judgement !== "inaccuracy").map(({ node }) => node);
    const text = mistakes.length === 0 ? "No mistakes" : `Retry ${mistakes.length} mistake${mistakes.length > 1 ? "s" : ""}`;
    const retry = { className: "small", ariaLabel: `${capitalised(side)}: ${text}`, disabled: mistakes.length === 0 };
    return make(
      "div",
      {},
      make(
        "p",
        { className: "figure" },
        make("span", { className: `disc ${side}`, role: "img", ariaLabel: side }),
        make("b", {}, `${Math.round(accuracy[side])}%`),
        make("span", { className: "muted" }, "accuracy"),
      ),
      make("p", { className: "tally" }, ...tally),
      make("button", { ...retry, onclick: () => this.#onRetry(mistakes) }, text),
    );
  }

  /**
   * Shows the remark on the move that led to a node, and gives what to mark on the board.
   * @param {number} node
   * @returns {Marks | null}
   */
  show(node) {
    const { moves } = this.findings.report;
    const move = node > 0 && node <= moves.length ? moves[node - 1] : null;
    this.#graph.mark(node <= moves.length ? node : null);
    button("review-retry").hidden = !move?.reason;
    button("review-retry").onclick = () => this.#onRetry([node]);
    const remark = byId("review-remark");
    remark.className = move?.reason ? "" : "muted";
    if (!move?.reason) {
      setText(remark, "Click a dot in the graph, or step through the game, to see what went wrong.");
      return null;
    }
    const kind = move.judgement ?? "";
    const played = label(this.#nodes[node]);
    const heading = kind ? `${played} is ${JUDGEMENTS[kind].words}.` : `${played}:`;
    const reason = ` ${move.reason} ${move.line_san[0]} was best.`;
    if (remark.textContent !== heading + reason) remark.replaceChildren(make("b", { className: kind }, heading), reason);
    const square = this.#nodes[node].lastMove?.[1];
    const badge = square && kind ? { square, kind, text: JUDGEMENTS[kind].sign } : null;
    return { arrows: [arrow(this.findings.best[node - 1], "good")], badge };
  }
}

/** Puts the position before each mistake on the board, and judges the moves tried there. */
export class Retrial {
  /** @type {{study: Study, findings: Findings, nodes: number[]} | null} */
  #subject = null;
  #index = 0;
  /** @type {import("./api.js").Answers["analyse/retry"] | null} */
  #attempt = null;
  #isRevealed = false;
  #task = new Task(byId("retry-working"));
  #onChange;

  /**
   * @param {() => void} onChange
   * @param {(node: number) => void} onEnd Is given the last mistake.
   */
  constructor(onChange, onEnd) {
    this.#onChange = onChange;
    const end = () => {
      const node = this.#subject?.nodes[this.#index] ?? 0;
      this.stop();
      onEnd(node);
    };
    button("retry-again").onclick = () => this.#pose(this.#index, false);
    button("retry-answer").onclick = () => this.#pose(this.#index, true);
    button("retry-next").onclick = () => this.#pose(this.#index + 1, false);
    button("retry-done").onclick = end;
  }

  get isActive() {
    return this.#subject !== null;
  }

  /**
   * @param {Study} study
   * @param {Findings} findings
   * @param {number[]} nodes
   */
  start(study, findings, nodes) {
    this.#subject = { study, findings, nodes };
    this.#pose(0, false);
  }

  stop() {
    this.#task.cancel();
    this.#subject = null;
  }

  /**
   * @param {number} index
   * @param {boolean} isRevealed
   */
  #pose(index, isRevealed) {
    this.#task.cancel();
    [this.#index, this.#attempt, this.#isRevealed] = [index, null, isRevealed];
    this.#onChange();
    byId("retry-heading").focus({ preventScroll: true });
  }

  /** @param {string} move */
  async attempt(move) {
    if (!this.#subject) return;
    const request = { pgn: this.#subject.study.pgn, node: this.#subject.nodes[this.#index] - 1, move };
    this.#attempt = await this.#task.run("Judging the move", "analyse/retry", request);
  }

  /** @param {import("./mover.js").Mover} mover */
  draw(mover) {
    if (!this.#subject) return;
    const { study, findings, nodes } = this.#subject;
    const node = nodes[this.#index];
    const [before, played, report] = [study.nodes[node - 1], study.nodes[node], findings.report.moves[node - 1]];
    const verdict = this.#attempt?.verdict;
    const arrows = [arrow(played.lastMove ?? ["", ""], "bad")];
    if (this.#isRevealed) arrows.push(arrow(findings.best[node - 1], "good"));
    if (this.#attempt) mover.show(this.#attempt.scene, false);
    else mover.show(before, true, { arrows });

    const question = `${label(played)} was played. Find a better move for ${capitalised(before.turn)}.`;
    const answer = `${report.line_san[0]} was best, and not ${played.san}. ${report.reason}`;
    const isLast = this.#index + 1 === nodes.length;
    setText(byId("retry-heading"), verdict ? (verdict.is_good ? "Well found" : "Not that one") : "Find a better move");
    setText(byId("retry-count"), nodes.length > 1 ? `${this.#index + 1} of ${nodes.length}` : "");
    setText(byId("retry-text"), verdict?.text ?? (this.#isRevealed ? answer : question));
    byId("retry-text").className = `verdict ${verdict ? (verdict.is_good ? "good" : "bad") : ""}`;
    button("retry-again").hidden = !verdict || verdict.is_good;
    button("retry-answer").hidden = this.#isRevealed || verdict?.is_good === true;
    button("retry-next").hidden = isLast;
    for (const id of ["retry-again", "retry-next", "retry-done"]) {
      const isAdvised = verdict && id === (verdict.is_good ? (isLast ? "retry-done" : "retry-next") : "retry-again");
      button(id).className = isAdvised ? "primary" : "";
    }
  }
}
