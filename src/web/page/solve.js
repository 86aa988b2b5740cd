// Solve: set up a position, then try moves and walk through the solution, or watch a helpmate.

import { call } from "./api.js";
import { button, byId, capitalised, make, setText, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { Importer } from "./import.js";
import { Mover, stepped } from "./mover.js";
import { MoveList, asNodes } from "./moves.js";
import { Task } from "./task.js";

/**
 * @typedef {import("./api.js").Step} Step
 * @typedef {import("./api.js").Choice} Choice
 */

const PLY_MILLISECONDS = 650;
const VERDICT_CLASSES = { open: "", works: "good", solved: "good", fails: "bad" };

/**
 * @param {string[]} line
 * @param {string[]} start
 */
const startsWith = (line, start) => start.every((move, ply) => line[ply] === move);

export class SolveScreen {
  mover = new Mover(byId("solve-board"), byId("solve-stepper"), {
    move: (move) => this.#tryMove(move),
    step: (direction) => this.#step && this.#look(stepped(this.#plies, this.#step.trail.length - 1, direction)),
    draw: () => this.#draw(),
  });
  importer = new Importer("problems", ({ text, stipulation, title }) => this.setUp(text, stipulation, title));

  #editor = new Editor(this.mover.board, () => this.#edit());
  /** @type {import("./api.js").Diagram | null} The problem being solved; none while a helpmate is watched. */
  #diagram = null;
  /** @type {Step[]} The way to what is shown, for going back. It is empty while the position is set up. */
  #history = [];
  /** How far along the line the board stands. */
  #plies = 0;
  /** Whether the user has asked for the solution, so that each defence comes with its answer. */
  #isRevealed = false;
  /** @type {Set<string>} The lines that have been on the board. */
  #seen = new Set();
  #timer = 0;
  #line = new MoveList(byId("solve-line"), (plies) => this.#look(plies));
  #starting = new Task(byId("editor-working"));
  #working = new Task(byId("solve-working"));

  /** @param {(fen: string) => void} analyse */
  constructor(analyse) {
    byId("editor-form").onsubmit = (event) => {
      event.preventDefault();
      this.#begin();
    };
    button("editor-open").onclick = () => this.importer.ask();
    button("editor-list").onclick = () => this.importer.showList();
    button("editor-analyse").onclick = async () => {
      const fen = await this.#position();
      if (fen) analyse(fen);
    };
    button("ask-white").onclick = () => this.#askWinnability("white");
    button("ask-black").onclick = () => this.#askWinnability("black");
    button("solve-edit").onclick = () => {
      this.#edit();
      byId("editor-title").focus({ preventScroll: true });
    };
    button("solve-reveal").onclick = () => this.#reveal();
    button("solve-watch").onclick = () => this.#watch(0);
    button("solve-back").onclick = () => this.#goBack(this.#history.length - 1);
    button("solve-restart").onclick = () => this.#goBack(1);
  }

  enter() {
    this.#draw();
  }

  leave() {
    clearTimeout(this.#timer);
  }

  /**
   * @param {string} fen
   * @param {string | null} stipulation
   * @param {string} title
   */
  setUp(fen, stipulation, title) {
    if (!this.#editor.parse(stipulation)) return toast(`Only \`proofmate solve\` takes the stipulation ${stipulation}`);
    this.#editor.load(fen, stipulation, title);
    this.#edit();
  }

  /** @returns {Step | undefined} */
  get #step() {
    return this.#history.at(-1);
  }

  #edit() {
    this.#starting.cancel();
    this.#working.cancel();
    clearTimeout(this.#timer);
    this.#history = [];
    this.#draw();
  }

  /** The whole FEN of the position set up, if it is a legal one. */
  async #position() {
    return (await call("solve/diagram", this.#editor.diagram).catch(toast))?.fen;
  }

  async #begin() {
    const diagram = this.#editor.diagram;
    const step = await this.#starting.run("Looking for a mate", "solve/step", { diagram, line: [], reveal: false });
    if (!step) return;
    this.#diagram = { ...diagram, stipulation: step.stipulation };
    this.#open(this.#editor.parse(step.stipulation)?.words ?? step.stipulation, step);
  }

  /** @param {import("./api.js").Side} winner */
  async #askWinnability(winner) {
    const fen = await this.#position();
    const answer = fen && (await this.#starting.run("Searching", "solve/winnability", { fen, winner }));
    if (!answer) return;
    const status = answer.verdict === "winnable" ? "solved" : answer.verdict === "unwinnable" ? "fails" : "open";
    this.#diagram = null;
    this.#open(answer.heading, { ...answer, status, stipulation: "", line: [], choices: [] });
  }

  /**
   * @param {string} heading
   * @param {Step} step
   */
  #open(heading, step) {
    setText(byId("solve-heading"), heading);
    this.#seen.clear();
    [this.#history, this.#isRevealed] = [[step], false];
    this.#line.showLine(asNodes(step.trail));
    this.#watch(0);
    byId("solve-heading").focus({ preventScroll: true });
  }

  /**
   * @param {string[]} line
   * @param {string} [move]
   */
  #ask(line, move) {
    clearTimeout(this.#timer);
    return this.#working.run("Solving", "solve/step", { diagram: this.#diagram, line, move, reveal: this.#isRevealed });
  }

  /**
   * Shows a step, playing out the moves that are new.
   * @param {Step | null} step
   */
  #advance(step) {
    if (!step) return;
    const shown = this.#step?.line.slice(0, this.#plies) ?? [];
    const differsAt = step.line.findIndex((move, ply) => shown[ply] !== move);
    this.#history.push(step);
    step.line.forEach((_, ply) => this.#seen.add(String(step.line.slice(0, ply + 1))));
    this.#line.showLine(asNodes(step.trail));
    this.#watch(differsAt < 0 ? step.line.length : differsAt + 1);
  }

  /** @param {string} move */
  async #tryMove(move) {
    this.#advance(await this.#ask(this.#step?.line.slice(0, this.#plies) ?? [], move));
  }

  /** @param {Choice} choice */
  async #choose(choice) {
    this.#advance(await this.#ask(choice.line));
  }

  async #reveal() {
    this.#isRevealed = true;
    const step = await this.#ask(this.#step?.line ?? []);
    if (step?.status === "open" && step.choices.length === 1) await this.#choose(step.choices[0]);
    else this.#advance(step);
  }

  /** @param {number} steps How many steps of the history to keep. */
  #goBack(steps) {
    this.#working.cancel();
    this.#history.length = steps;
    if (steps === 1) this.#isRevealed = false;
    const { trail } = this.#history[steps - 1];
    this.#line.showLine(asNodes(trail));
    this.#look(trail.length - 1);
  }

  /** @param {number} plies */
  #look(plies) {
    clearTimeout(this.#timer);
    this.#plies = plies;
    this.#draw();
  }

  /**
   * Plays the line on the board from here to its end.
   * @param {number} plies
   */
  #watch(plies) {
    this.#look(plies);
    if (plies + 1 < (this.#step?.trail.length ?? 0)) {
      this.#timer = window.setTimeout(() => this.#watch(plies + 1), PLY_MILLISECONDS);
    }
  }

  #draw() {
    const step = this.#step;
    for (const id of ["editor-panel", "palette-black", "palette-white"]) byId(id).hidden = step !== undefined;
    byId("solve-panel").hidden = byId("solve-top").hidden = !step;
    button("editor-list").hidden = !this.importer.hasList;
    if (!step) return this.#editor.draw();

    const isAtEnd = this.#plies === step.trail.length - 1;
    const kind = step.status === "fails" ? /** @type {const} */ ("bad") : /** @type {const} */ ("good");
    // Defences are too many to draw; a refutation and the revealed moves are not.
    const marked = !isAtEnd || step.status === "works" ? [] : step.choices.slice(0, step.status === "fails" ? 1 : 6);
    const arrows = marked.map(({ squares: [from, to] }) => ({ from, to, kind }));
    this.mover.show(step.trail[this.#plies], this.#diagram !== null, { arrows });
    this.#line.mark(this.#plies);

    const { turn } = step.trail[0];
    byId("solve-top").replaceChildren(
      make("span", { className: `disc ${turn}` }),
      make("span", { className: "name" }, `${capitalised(turn)} starts`),
      make("span", { className: "muted end" }, this.#editor.title),
    );
    setText(byId("solve-text"), step.text);
    byId("solve-text").className = `verdict ${VERDICT_CLASSES[step.status]}`;
    const isHidden = step.status === "open" ? step.choices.length === 0 : step.status === "works" && !this.#isRevealed;
    button("solve-reveal").hidden = !this.#diagram || !isHidden;
    const wanted = step.line.length === 0 ? "solution" : step.status === "works" ? "answers" : "answer";
    setText(button("solve-reveal"), `Show the ${wanted}`);
    button("solve-watch").hidden = this.#diagram !== null || step.trail.length === 1;
    button("solve-back").hidden = button("solve-restart").hidden = this.#history.length === 1;
    this.#drawChoices(step);
  }

  /**
   * At the end of a line the last list stays, so that the next defence is one click away.
   * @param {Step} step
   */
  #drawChoices(step) {
    const source = this.#history.findLast(({ choices, line }) => choices.length > 0 && startsWith(step.line, line));
    const isShown = source && (source === step || step.status !== "fails");
    byId("solve-choices-card").hidden = !isShown;
    if (!isShown) return;
    const seen = source.choices.filter(({ line }) => this.#seen.has(String(line))).length;
    const noun = { works: "Defences", fails: "Refutations", open: "Solutions", solved: "" }[source.status];
    setText(byId("solve-choices-heading"), `${noun}: ${seen} of ${source.choices.length} seen`);
    const list = byId("solve-choices");
    const focused = [...list.children].findIndex((node) => node === document.activeElement);
    const buttons = source.choices.map((choice) => {
      const className = this.#seen.has(String(choice.line)) ? "seen" : "";
      const ariaCurrent = String(startsWith(step.line, choice.line));
      return make("button", { className, ariaCurrent, onclick: () => this.#choose(choice) }, choice.label);
    });
    list.replaceChildren(...buttons);
    if (focused >= 0) (buttons[focused] ?? buttons[0]).focus({ preventScroll: true });
  }
}
