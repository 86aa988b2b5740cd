// Analyse: the page holds the game as PGN, and the server reads it again for every change.

import { call } from "./api.js";
import { button, byId, capitalised, download, make, recall, remember, toast } from "./dom.js";
import { Importer } from "./import.js";
import { EngineLines } from "./lines.js";
import { Mover } from "./mover.js";
import { MoveList } from "./moves.js";
import { Retrial, Review } from "./review.js";
import { Task } from "./task.js";

/**
 * @typedef {import("./api.js").Study} Study
 * @typedef {import("./api.js").Side} Side
 * @typedef {import("./review.js").Findings} Findings
 */

/** A review begins each of its comments with this, and closes its side lines with it. */
const SIGNATURE = "Proofmate";

export class AnalyseScreen {
  /** @type {Mover} */
  mover = new Mover(byId("analyse-board"), byId("analyse-stepper"), {
    move: (move) => (this.#retrial.isActive ? this.#retrial.attempt(move) : this.#edit("analyse/move", move)),
    step: (direction) => this.#retrial.isActive || this.#goTo(this.#neighbour(direction)),
    draw: () => this.#draw(),
  });
  importer = new Importer("games", (item) => this.open(item.text, "white"));

  /** @type {Study | null} */
  #study = null;
  #node = 0;
  /** @type {Review | null} */
  #review = null;
  #isShown = false;
  /** Counts the games opened, so that a late answer about an earlier one is dropped. */
  #opened = 0;
  #moves = new MoveList(byId("analyse-moves"), (node) => this.#goTo(node));
  #engine = new EngineLines((move) => this.#edit("analyse/move", move), () => this.#draw());
  #retrial = new Retrial(() => this.#draw(), (node) => this.#goTo(node));
  #reviewing = new Task(byId("review-working"));

  /** @param {{play: (fen: string) => void, solve: (fen: string) => void}} links */
  constructor(links) {
    const fen = () => this.#study?.nodes[this.#node].fen ?? "";
    button("analyse-open").onclick = () => this.importer.ask();
    button("review-start").onclick = () => this.#startReview();
    button("analyse-download").onclick = () => this.#study && download("analysis.pgn", this.#study.pgn);
    button("analyse-list").onclick = () => this.importer.showList();
    button("analyse-delete").onclick = () => this.#edit("analyse/delete", "");
    button("analyse-play").onclick = () => links.play(fen());
    button("analyse-solve").onclick = () => links.solve(fen());
    button("analyse-copy").onclick = () => navigator.clipboard.writeText(fen()).then(() => toast("The FEN is copied"), toast);
    button("analyse-clear").onclick = () => this.open("", "white");
    const menu = byId("analyse-menu");
    menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
    button("analyse-more").onclick = () => {
      const { top, right } = button("analyse-more").getBoundingClientRect();
      const { clientWidth, clientHeight } = document.documentElement;
      Object.assign(menu.style, { right: `${clientWidth - right}px`, bottom: `${clientHeight - top + 4}px` });
      button("analyse-list").hidden = !this.importer.hasList;
      button("analyse-delete").hidden = this.#node <= (this.#study?.plies ?? 0);
    };
    addEventListener("pagehide", () => {
      const [pgn, side, findings] = [this.#study?.pgn, this.mover.board.side, this.#review?.findings];
      if (pgn) remember("analyse", { pgn, side, node: this.#node, findings });
    });
  }

  enter() {
    this.#isShown = true;
    if (this.#opened > 0) return this.#draw();
    const kept = recall("analyse");
    this.open(kept?.pgn ?? "", kept?.side ?? "white", kept?.node, kept?.findings);
  }

  leave() {
    this.#isShown = false;
    this.#engine.follow(null);
  }

  /**
   * @param {string} pgn
   * @param {Side} side
   * @param {number} [node]
   * @param {Findings | null} [findings]
   */
  async open(pgn, side, node = 0, findings = null) {
    const opened = ++this.#opened;
    const study = await call("analyse/view", { pgn, node }).catch(toast);
    if (!study || opened !== this.#opened) return;
    this.#reviewing.cancel();
    this.#retrial.stop();
    this.mover.board.side = side;
    this.#receive(study, findings);
  }

  /**
   * @param {"analyse/move" | "analyse/delete"} name
   * @param {string} move
   */
  async #edit(name, move) {
    const old = this.#study;
    if (!old || this.#reviewing.isRunning) return;
    const study = await call(name, { pgn: old.pgn, node: this.#node, move }).catch(toast);
    // A review holds as long as the main line is the same.
    if (study && old === this.#study) this.#receive(study, study.plies === old.plies ? this.#review?.findings : null);
  }

  async #startReview() {
    const running = this.#reviewing.run("Reviewing", "analyse/review", { pgn: this.#study?.pgn });
    this.#draw();
    const reviewed = await running;
    if (!reviewed) return this.#draw();
    const { study, report, best } = reviewed;
    // The review adds side lines, so only the main line's nodes keep their numbers.
    this.#receive({ ...study, node: this.#node <= study.plies ? this.#node : 0 }, { report, best });
  }

  /**
   * @param {Study} study
   * @param {Findings | null} [findings]
   */
  #receive(study, findings) {
    this.#study = study;
    this.#review = findings ? new Review(study, findings, (node) => this.#goTo(node), (nodes) => this.#retry(nodes)) : null;
    // While the review is shown, its remarks have a place of their own.
    const isShown = (/** @type {string} */ text) => (findings ? !text.startsWith(SIGNATURE) : text !== SIGNATURE);
    const nodes = study.nodes.map((node) => ({ ...node, comments: node.comments.filter(isShown) }));
    const result = study.result === "*" ? "" : study.result.replace("1/2-1/2", "½-½");
    this.#moves.showSheet(nodes, study.plies === 0 ? "Move the men, or open a game." : result);
    this.#goTo(study.node);
  }

  /** @param {number[]} nodes */
  #retry(nodes) {
    if (!this.#study || !this.#review) return;
    this.mover.board.side = this.#study.nodes[nodes[0] - 1].turn;
    this.#retrial.start(this.#study, this.#review.findings, nodes);
  }

  /** @param {import("./mover.js").Direction} direction */
  #neighbour(direction) {
    if (!this.#study) return 0;
    const { nodes, plies } = this.#study;
    const { parent, next } = nodes[this.#node];
    if (direction === "up" || direction === "down") {
      /** @type {(first: number) => number[]} A move, and those played in its place. */
      const family = (first) => [first, ...nodes[first].alternatives.flatMap(family)];
      const siblings = this.#node === 0 ? [0] : family(nodes[parent].next ?? this.#node);
      return siblings[siblings.indexOf(this.#node) + (direction === "up" ? -1 : 1)] ?? this.#node;
    }
    return { first: 0, back: parent, forward: next ?? this.#node, last: plies }[direction];
  }

  /** @param {number} node */
  #goTo(node) {
    this.#node = node;
    this.#draw();
    this.#moves.mark(node);
  }

  /** @returns {void} */
  #draw() {
    const study = this.#study;
    if (!study) return;
    const [isRetrying, isReviewing] = [this.#retrial.isActive, this.#reviewing.isRunning];
    // The engine would give away the answer to a retry, and would slow a review.
    this.#engine.follow(this.#isShown && !isRetrying && !isReviewing ? { pgn: study.pgn, node: this.#node } : null);
    for (const id of ["engine-card", "analyse-moves", "analyse-actions"]) byId(id).hidden = isRetrying;
    byId("retry-card").hidden = !isRetrying;
    byId("review-card").hidden = isRetrying || !this.#review;
    button("review-start").disabled = study.plies === 0 || isReviewing;
    button("review-start").hidden = this.#review !== null;
    this.#drawPlayers(study);
    if (isRetrying) return this.#retrial.draw(this.mover);

    /** @type {import("../../notation/page/board.js").Arrow[]} */
    const arrows = this.#engine.firstMoves.map(([from, to], index) => ({ from, to, kind: index === 0 ? "good" : "faint" }));
    this.mover.show(study.nodes[this.#node], !isReviewing, this.#review?.show(this.#node) ?? { arrows });
  }

  /** @param {Study} study */
  #drawPlayers(study) {
    const bottom = this.mover.board.side;
    /** @param {Side} side */
    const player = (side) => [
      make("span", { className: `disc ${side}`, role: "img", ariaLabel: side }),
      make("span", { className: "name" }, study[side] ?? capitalised(side)),
    ];
    const occasion = make("span", { className: "muted end" }, study.occasion);
    byId("analyse-top").replaceChildren(...player(bottom === "white" ? "black" : "white"), occasion);
    byId("analyse-bottom").replaceChildren(...player(bottom));
    byId("analyse-bar").classList.toggle("flipped", bottom === "black");
  }
}
