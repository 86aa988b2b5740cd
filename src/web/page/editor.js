// Setting up a problem: the men, who moves, and the stipulation in words.

import { drawMan, menOf, nameOf } from "../../notation/page/board.js";
import { button, byId, find, icon, make, recall, remember } from "./dom.js";

const INITIAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
const EMPTY = "8/8/8/8/8/8/8/8";
/** A mate in two, so that a newcomer has something to try. */
const EXAMPLE = "kbK5/pp6/1P6/8/8/8/8/R7";
const ERASER = "x";
const BIN = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5";

/** @param {Map<string, string>} men */
function placement(men) {
  const ranks = [..."87654321"].map((rank) => [..."abcdefgh"].map((file) => men.get(file + rank) ?? "1").join(""));
  return ranks.join("/").replace(/1+/g, (run) => String(run.length));
}

export class Editor {
  /** The source of an opened problem. */
  title = "";
  /** An opened FEN stays whole, with its castling and en passant rights, until something is changed. */
  #fen = EXAMPLE;
  /** @type {string | null} The man that a click places, or the eraser. */
  #tool = null;
  /** @type {Map<string, HTMLElement>} */
  #tools = new Map();
  #board;
  #onChange;
  #kind = find("editor-kind", HTMLSelectElement);
  #length = find("editor-length", HTMLInputElement);
  #turn = find("editor-turn", HTMLSelectElement);

  /** @type {import("../../notation/page/board.js").Input} */
  #input = {
    canLift: () => this.#tool === null,
    targets: () => [],
    move: (from, to) => {
      const man = menOf(this.#fen).get(from) ?? null;
      this.#put([from, null], [to, man]);
    },
    press: (square) => {
      if (this.#tool === null) return false;
      const isRemoval = this.#tool === ERASER || menOf(this.#fen).get(square) === this.#tool;
      this.#put([square, isRemoval ? null : this.#tool]);
      return true;
    },
  };

  /**
   * @param {import("../../notation/page/board.js").Board} board
   * @param {() => void} onChange Must end in a call of `draw`.
   */
  constructor(board, onChange) {
    this.#board = board;
    this.#onChange = onChange;
    byId("palette-white").append(...[..."KQRBNP", ERASER].map((tool) => this.#toolButton(tool)));
    byId("palette-black").append(...[..."kqrbnp"].map((tool) => this.#toolButton(tool)));
    button("editor-clear").onclick = () => this.#setMen(EMPTY);
    button("editor-initial").onclick = () => this.#setMen(INITIAL);
    this.#kind.onchange = this.#length.oninput = this.#turn.onchange = onChange;
    const kept = recall("solve");
    if (kept) this.load(kept.fen, kept.stipulation, kept.title, kept.turn ?? "");
    addEventListener("pagehide", () => remember("solve", { ...this.diagram, title: this.title }));
  }

  /** @returns {import("./api.js").Diagram} */
  get diagram() {
    const stipulation = this.#kind.value ? this.#kind.value + this.#length.value : null;
    return { fen: this.#fen, turn: this.#turn.value || null, stipulation };
  }

  /**
   * A stipulation such as "h#2" in words, if it can be chosen here.
   * @param {string | null} stipulation
   */
  parse(stipulation) {
    const [, kind, length] = /^(\D*)(.*)$/.exec(stipulation ?? "") ?? [];
    const option = [...this.#kind.options].find(({ value }) => value === kind);
    return option && { kind, length, words: `${option.text} ${length}` };
  }

  /**
   * @param {string} fen
   * @param {string | null} stipulation
   * @param {string} title
   * @param {string} [turn]
   */
  load(fen, stipulation, title, turn) {
    // White to move may only be the default, which must not hold once a helpmate is chosen.
    turn ??= fen.split(" ")[1] === "b" ? "black" : stipulation ? "white" : "";
    const { kind, length } = this.parse(stipulation) ?? {};
    [this.#fen, this.title, this.#turn.value, this.#kind.value] = [fen, title, turn, kind ?? ""];
    if (length) this.#length.value = length;
  }

  draw() {
    this.#board.input = this.#input;
    this.#board.show({ fen: this.#fen });
    for (const [tool, node] of this.#tools) node.ariaPressed = String(tool === this.#tool);
    this.#length.disabled = !this.#kind.value;
    byId("editor-help").textContent = this.#kind.selectedOptions[0].dataset.help ?? "";
  }

  /** @param {string} men */
  #setMen(men) {
    [this.#fen, this.title] = [men, ""];
    this.#onChange();
  }

  /** @param {[string | null, string | null][]} changes Squares, each with its new man or none. */
  #put(...changes) {
    const men = menOf(this.#fen);
    for (const [square, man] of changes) {
      if (square && man) men.set(square, man);
      else if (square) men.delete(square);
    }
    this.#setMen(placement(men));
  }

  /**
   * A click chooses the tool, and a man can also be dragged straight to the board.
   * @param {string} tool
   */
  #toolButton(tool) {
    const isEraser = tool === ERASER;
    const label = isEraser ? "Remove men" : nameOf(tool);
    const picture = isEraser ? icon(BIN) : drawMan(tool);
    const node = make("button", { className: isEraser ? "eraser" : "", title: label, ariaLabel: label }, picture);
    this.#tools.set(tool, node);
    /** @type {SVGElement | null} */
    let carried = null;
    let wasDragged = false;
    node.onclick = (event) => {
      if (wasDragged && event.detail > 0) return;
      this.#tool = this.#tool === tool ? null : tool;
      this.draw();
    };
    if (isEraser) return node;
    node.onpointerdown = (event) => {
      wasDragged = false;
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      wasDragged ||= document.elementFromPoint(event.clientX, event.clientY) !== node;
      if (!wasDragged) return;
      carried ??= document.body.appendChild(drawMan(tool));
      carried.classList.add("carried");
      const width = `${byId("solve-board").offsetWidth / 8}px`;
      Object.assign(carried.style, { left: `${event.clientX}px`, top: `${event.clientY}px`, width });
    };
    node.onpointerup = (event) => {
      const square = this.#board.squareAt(event);
      if (square) this.#put([square, tool]);
    };
    node.onlostpointercapture = () => {
      carried?.remove();
      carried = null;
    };
    return node;
  }
}
