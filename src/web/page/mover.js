// The board of a screen with the controls under it: stepping, flipping, and moves made by hand or typed.

import { Board, drawMan, nameOf, sideOf } from "../../notation/page/board.js";
import { announce, clearToast, find, icon, make } from "./dom.js";

/**
 * @typedef {"first" | "back" | "forward" | "last" | "up" | "down"} Direction
 *
 * @typedef {object} Handlers
 * @property {(move: string) => Promise<unknown>} move Gets coordinates, or what was typed.
 * @property {(direction: Direction) => void} step
 * @property {() => void} draw Draws the screen again, which ends in a call of `show`.
 *
 * @typedef {Pick<import("../../notation/page/board.js").Scene, "arrows" | "badge">} Marks
 */

/** @type {[Direction, string, string][]} */
const STEPS = [
  ["first", "First position", "M7 6v12M17 6l-6 6 6 6"],
  ["back", "Previous move", "M15 6l-6 6 6 6"],
  ["forward", "Next move", "M9 6l6 6-6 6"],
  ["last", "Last position", "M17 6v12M7 6l6 6-6 6"],
];
const FLIP = "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4";

/**
 * Asks which piece a pawn becomes. It gives its letter, or "" if the user thinks better of it.
 * @param {import("./api.js").Side} side
 * @param {HTMLElement} boardElement
 * @returns {Promise<string>}
 */
function pickPromotion(side, boardElement) {
  const dialog = find("promotion-dialog", HTMLDialogElement);
  const choices = [..."qrbn"].map((role) => {
    const man = side === "white" ? role.toUpperCase() : role;
    return make("button", { ariaLabel: nameOf(man), onclick: () => dialog.close(role) }, drawMan(man));
  });
  const { left, top, width, height } = boardElement.getBoundingClientRect();
  Object.assign(dialog.style, { left: `${left + width / 2}px`, top: `${Math.max(60, top + height / 2)}px` });
  dialog.replaceChildren(...choices);
  dialog.returnValue = "";
  dialog.onpointerdown = (event) => event.target === dialog && dialog.close();
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

export class Mover {
  board;
  #element;
  #handlers;
  /** @type {import("./api.js").Scene | null} The position, if a move may be made in it. */
  #movable = null;
  #isSending = false;
  #field = make("input", {
    placeholder: "Type a move",
    ariaLabel: "Type a move",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });

  /** @type {import("../../notation/page/board.js").Input} */
  #input = {
    canLift: (_, man) => sideOf(man) === this.#movable?.turn,
    targets: (from) => this.#movable?.legal.filter((move) => move.startsWith(from)).map((move) => move.slice(2, 4)) ?? [],
    move: (from, to) => void (to && this.#moveByHand(from + to)),
  };

  /**
   * @param {HTMLElement} boardElement
   * @param {HTMLElement} controls
   * @param {Handlers} handlers
   */
  constructor(boardElement, controls, handlers) {
    this.board = new Board(boardElement);
    this.#element = boardElement;
    this.#handlers = handlers;
    /** @type {(title: string, outline: string, onclick: () => void) => HTMLElement} */
    const tool = (title, outline, onclick) => make("button", { title, ariaLabel: title, onclick }, icon(outline));
    const form = make("form", {}, this.#field);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.#field.value.trim();
      if (!text || !this.#movable) return;
      this.#field.value = "";
      this.#send(text);
    });
    controls.className = "stepper";
    controls.append(
      ...STEPS.map(([direction, title, outline]) => tool(title, outline, () => this.step(direction))),
      tool("Flip the board", FLIP, () => this.flip()),
      form,
    );
  }

  /** @param {Direction} direction */
  step(direction) {
    this.#handlers.step(direction);
  }

  flip() {
    this.board.flip();
    this.#handlers.draw();
  }

  /**
   * @param {import("./api.js").Scene} scene
   * @param {boolean} canMove
   * @param {Marks} [marks]
   */
  show(scene, canMove, marks) {
    this.#movable = canMove && scene.legal.length > 0 ? scene : null;
    this.board.input = this.#input;
    this.board.show({ ...scene, ...marks });
    if (this.#element.offsetParent) announce(scene.spoken);
  }

  /** @param {string} move */
  async #moveByHand(move) {
    const scene = this.#movable;
    const isPromotion = scene?.legal.includes(`${move}q`);
    const piece = scene && isPromotion ? await pickPromotion(scene.turn, this.#element) : "";
    if (isPromotion && !piece) this.#handlers.draw();
    else await this.#send(move + piece);
  }

  /** @param {string} move */
  async #send(move) {
    // A second move must wait for the position after the first.
    if (!this.#isSending) {
      this.#isSending = true;
      clearToast();
      await this.#handlers.move(move).finally(() => (this.#isSending = false));
    }
    this.#handlers.draw();
  }
}

/**
 * The place on a plain line after a step.
 * @param {number} plies
 * @param {number} length
 * @param {Direction} direction
 */
export function stepped(plies, length, direction) {
  const places = { first: 0, back: plies - 1, forward: plies + 1, last: length, up: plies, down: plies };
  return Math.max(0, Math.min(length, places[direction]));
}
