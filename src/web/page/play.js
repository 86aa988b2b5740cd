// Play: the server keeps the game, and this screen shows it.

import { drawMan, nameOf } from "../../notation/page/board.js";
import { call } from "./api.js";
import { Clock } from "./clock.js";
import { button, byId, capitalised, download, find, make, pause, sentence, setText, toast } from "./dom.js";
import { Mover, stepped } from "./mover.js";
import { MoveList, asNodes } from "./moves.js";
import { Task } from "./task.js";

/**
 * @typedef {import("./api.js").Game} Game
 * @typedef {import("./api.js").Side} Side
 */

/** An instant reply would hide the player's own move. */
const LEAST_REPLY_MILLISECONDS = 300;

export class PlayScreen {
  mover = new Mover(byId("play-board"), byId("play-stepper"), {
    move: (move) => this.#act("play/move", { move, revision: this.#game?.revision }),
    step: (direction) => this.#look(stepped(this.#plies, this.#length, direction)),
    draw: () => this.#draw(),
  });

  /** @type {Game | null} */
  #game = null;
  /** How far into the game the board stands. */
  #plies = 0;
  /** @type {{text: string, squares: string[]} | null} */
  #hint = null;
  /** @type {string | null} The position that the dialog would start from, if not the usual one. */
  #startFen = null;
  #isReplying = false;
  #moves = new MoveList(byId("play-moves"), (plies) => this.#look(plies));
  #thinking = new Task(byId("play-thinking"), "Move now");
  #working = new Task(byId("play-working"));
  #clocks = { white: new Clock(() => this.enter()), black: new Clock(() => this.enter()) };
  #dialog = find("new-dialog", HTMLDialogElement);
  #level = find("new-level", HTMLInputElement);
  #control = find("new-clock", HTMLSelectElement);

  /** @param {(pgn: string, side: Side) => void} analyse */
  constructor(analyse) {
    button("play-new").onclick = () => this.askForNewGame(null);
    button("play-undo").onclick = () => this.#act("play/undo");
    button("play-resign").onclick = () => this.#act("play/resign");
    button("play-hint").onclick = () => this.#askForHint();
    button("play-draw").onclick = async () => this.#receive(await this.#working.run("Considering", "play/draw"));
    button("play-analyse").onclick = () => this.#game && analyse(this.#game.pgn, this.mover.board.side);
    button("play-download").onclick = () => this.#game && download("game.pgn", this.#game.pgn);
    button("new-cancel").onclick = () => this.#dialog.close();
    byId("new-form").oninput = () => this.#drawDialog();
    byId("new-form").onsubmit = (event) => {
      event.preventDefault();
      this.#start();
    };
  }

  async enter() {
    this.#receive(await call("play/view").catch((error) => (toast(error), null)));
  }

  leave() {
    this.#working.cancel();
  }

  /** @param {string | null} fen */
  askForNewGame(fen) {
    this.#startFen = fen;
    byId("new-heading").textContent = fen ? "Play from this position" : "New game";
    byId("new-chess960-label").hidden = fen !== null;
    byId("new-error").textContent = "";
    if (this.#game) this.#level.value = String(this.#game.level);
    this.#drawDialog();
    this.#dialog.showModal();
  }

  get #length() {
    return (this.#game?.scenes.length ?? 1) - 1;
  }

  #drawDialog() {
    const level = this.#level.valueAsNumber;
    const ratings = this.#game?.ratings ?? [];
    const strength = level === ratings.length ? "full strength" : `roughly ${ratings[level - 1]} Elo`;
    byId("new-level-text").textContent = `Level ${level}, ${strength}`;
    byId("new-other-label").hidden = this.#control.value !== "other";
  }

  async #start() {
    const settings = {
      side: new FormData(find("new-form", HTMLFormElement)).get("side"),
      level: this.#level.valueAsNumber,
      chess960: find("new-chess960", HTMLInputElement).checked,
      clock: this.#control.value === "other" ? find("new-other", HTMLInputElement).value : this.#control.value,
      fen: this.#startFen,
    };
    try {
      const game = await call("play/start", settings);
      this.#dialog.close();
      this.#face(game);
      this.#receive(game);
    } catch (error) {
      byId("new-error").textContent = sentence(error);
    }
  }

  /**
   * Turns the board to the player.
   * @param {Game} game
   */
  #face(game) {
    this.mover.board.side = game.white.isEngine && !game.black.isEngine ? "black" : "white";
  }

  /**
   * @param {"play/move" | "play/undo" | "play/resign"} name
   * @param {object} [request]
   */
  async #act(name, request) {
    try {
      this.#receive(await call(name, request));
    } catch (error) {
      toast(error);
      // The cause may be a change that this tab has not seen.
      this.#receive(await call("play/view").catch(() => null));
    }
  }

  async #askForHint() {
    this.#hint = await this.#working.run("Looking for a good move", "play/hint");
    this.#look(this.#length);
  }

  /** @param {Game | null} game */
  #receive(game) {
    if (game?.notice) toast(game.notice);
    if (game && game.revision >= (this.#game?.revision ?? 0)) {
      if (!this.#game) this.#face(game);
      if (game.revision !== this.#game?.revision) {
        this.#working.cancel();
        this.#hint = null;
        this.#plies = game.scenes.length - 1;
        this.#moves.showSheet(asNodes(game.scenes), this.#plies === 0 ? "The moves will appear here." : "");
      }
      this.#game = game;
      this.#clocks.white.set(game.white);
      this.#clocks.black.set(game.black);
      this.#draw();
    }
    if (game && this.#game?.isEngineToMove && !this.#isReplying) this.#awaitReply();
  }

  async #awaitReply() {
    this.#isReplying = true;
    // With a clock the player's time runs from the moment of the reply, so it is not held back.
    const least = pause(this.#game?.clock ? 0 : LEAST_REPLY_MILLISECONDS);
    const [game] = await Promise.all([this.#thinking.run("Thinking", "play/reply"), least]);
    this.#isReplying = false;
    this.#receive(game);
  }

  /** @param {number} plies */
  #look(plies) {
    this.#plies = plies;
    this.#draw();
  }

  #draw() {
    const game = this.#game;
    if (!game) return;
    const isPlayersTurn = !game.finish && !game.isEngineToMove;
    const isAtEnd = this.#plies === this.#length;
    const arrows = this.#hint && isAtEnd ? [{ from: this.#hint.squares[0], to: this.#hint.squares[1] }] : [];
    this.mover.show(game.scenes[this.#plies], isPlayersTurn && isAtEnd, { arrows });
    this.#moves.mark(this.#plies);

    const bottom = this.mover.board.side;
    this.#drawPlayer(byId("play-bottom"), game, bottom);
    this.#drawPlayer(byId("play-top"), game, bottom === "white" ? "black" : "white");

    const { turn, check } = game.scenes[this.#length];
    const hasEngine = game.white.isEngine || game.black.isEngine;
    const toMove = game.isEngineToMove ? "Proofmate's move" : hasEngine ? "Your move" : `${capitalised(turn)} to move`;
    setText(byId("play-status"), game.finish ? "Game over" : toMove + (check ? ", in check" : ""));
    const settings = [hasEngine ? `Level ${game.level}` : "Two players", game.chess960 && "Chess960", game.clock ?? "no clock"];
    const earlier = isAtEnd ? null : "This is an earlier position. Go to the last one to play on.";
    const detail = game.finish ?? earlier ?? this.#hint?.text;
    setText(byId("play-detail"), detail ?? settings.filter(Boolean).join(" · "));
    byId("play-detail").className = detail ? "verdict" : "muted";

    button("play-new").classList.toggle("primary", game.finish !== null);
    button("play-undo").disabled = !game.canTakeBack;
    button("play-hint").disabled = button("play-draw").disabled = !isPlayersTurn;
    button("play-resign").disabled = game.finish !== null;
    button("play-analyse").disabled = button("play-download").disabled = this.#length === 0;
  }

  /**
   * @param {HTMLElement} bar
   * @param {Game} game
   * @param {Side} side
   */
  #drawPlayer(bar, game, side) {
    const { isEngine, captures, lead } = game[side];
    const person = game.white.isEngine || game.black.isEngine ? "You" : capitalised(side);
    const taken = { className: "captures", role: "img", ariaLabel: `Has taken: ${[...captures].map(nameOf).join(", ")}` };
    bar.replaceChildren(
      make("span", { className: `disc ${side}`, role: "img", ariaLabel: side }),
      make("span", { className: "name" }, isEngine ? "Proofmate" : person),
      make("span", taken, ...[...captures].map(drawMan)),
      make("span", { className: "muted" }, lead > 0 ? `+${lead}` : ""),
      this.#clocks[side].element,
    );
  }
}
