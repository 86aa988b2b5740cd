// Lists of moves that can be clicked: a score sheet with comments and side lines, or one running line.

import { make } from "./dom.js";

/**
 * @typedef {import("./api.js").Scene} Scene
 * @typedef {import("./api.js").GameNode} GameNode
 */

/** @type {Record<number, string>} The signs for PGN's numbered glyphs. */
const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞",
  14: " +=", 15: " =+", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 146: " N",
};
/** @type {Record<number, string>} */
const JUDGEMENTS = { 2: "mistake", 4: "blunder", 6: "inaccuracy" };

/** @param {Scene} scene */
const isSecondHalf = (scene) => scene.number.endsWith("...");

/**
 * A plain line as a tree.
 * @param {Scene[]} scenes
 * @returns {GameNode[]}
 */
export function asNodes(scenes) {
  return scenes.map((scene, index) => {
    const next = index + 1 < scenes.length ? index + 1 : null;
    return { ...scene, parent: Math.max(0, index - 1), next, alternatives: [], preface: [], comments: [], glyphs: [] };
  });
}

export class MoveList {
  #element;
  #onPick;
  /** @type {GameNode[]} */
  #nodes = [];
  /** @type {Map<number, HTMLElement>} */
  #buttons = new Map();
  /** @type {HTMLElement | undefined} */
  #current;

  /**
   * @param {HTMLElement} element
   * @param {(node: number) => void} onPick
   */
  constructor(element, onPick) {
    this.#element = element;
    this.#onPick = onPick;
  }

  /**
   * @param {GameNode[]} nodes
   * @param {string} footer Such as the result.
   */
  showSheet(nodes, footer) {
    this.#reset(nodes);
    const sheet = document.createDocumentFragment();
    /** @param {(Node | string)[]} content */
    const addWide = (content) => content.length > 0 && sheet.appendChild(make("div", { className: "wide" }, ...content));
    addWide(comments(nodes[0].comments));
    let isRowOpen = false;
    for (let index = nodes[0].next; index !== null; index = nodes[index].next) {
      const node = nodes[index];
      if (!isRowOpen) sheet.append(make("span", { className: "number" }, `${parseInt(node.number)}.`));
      if (!isRowOpen && isSecondHalf(node)) sheet.append(make("span", { className: "number" }, "…"));
      sheet.append(this.#button(index, false));
      const asides = [comments(node.comments), ...node.alternatives.map((first) => this.#line(first))];
      asides.forEach(addWide);
      isRowOpen = !isSecondHalf(node) && asides.flat().length === 0;
    }
    if (footer) sheet.append(make("p", { className: "plain muted" }, footer));
    this.#element.replaceChildren(sheet);
  }

  /** @param {GameNode[]} nodes */
  showLine(nodes) {
    this.#reset(nodes);
    this.#element.replaceChildren(...this.#line(nodes[0].next));
  }

  /**
   * Marks the move on the board, and scrolls the list, but not the page, to show it.
   * @param {number} node
   */
  mark(node) {
    const list = this.#element;
    const hasFocus = list.contains(document.activeElement);
    // Only one move is a stop for the Tab key; the arrow keys reach the others.
    if (this.#current) Object.assign(this.#current, { ariaCurrent: null, tabIndex: -1 });
    this.#current = this.#buttons.get(node);
    if (!this.#current) return void (list.scrollTop = 0);
    Object.assign(this.#current, { ariaCurrent: "true", tabIndex: 0 });
    if (hasFocus) this.#current.focus({ preventScroll: true });
    const { offsetTop, offsetHeight } = this.#current;
    const isInView = offsetTop >= list.scrollTop && offsetTop + 2 * offsetHeight <= list.scrollTop + list.clientHeight;
    if (!isInView) list.scrollTop = offsetTop - (list.clientHeight - offsetHeight) / 2;
  }

  /** @param {GameNode[]} nodes */
  #reset(nodes) {
    this.#nodes = nodes;
    this.#buttons.clear();
  }

  /**
   * @param {number} index
   * @param {boolean} isNumbered
   */
  #button(index, isNumbered) {
    const { number, san, glyphs } = this.#nodes[index];
    const text = san + glyphs.map((glyph) => GLYPHS[glyph] ?? "").join("");
    const judgement = glyphs.map((glyph) => JUDGEMENTS[glyph]).find(Boolean) ?? "";
    const properties = { className: `move ${judgement}`, ariaLabel: `${number} ${text} ${judgement}`.trim(), tabIndex: -1 };
    const onclick = () => this.#onPick(index);
    const node = make("button", { ...properties, onclick }, isNumbered ? `${number} ${text}` : text);
    this.#buttons.set(index, node);
    return node;
  }

  /**
   * A running line from its first node on, with its own side lines in brackets.
   * @param {number | null} first
   * @returns {(Node | string)[]}
   */
  #line(first) {
    const parts = [];
    let needsNumber = true;
    for (let index = first; index !== null; index = this.#nodes[index].next) {
      const node = this.#nodes[index];
      const asides = [...comments(node.comments), ...node.alternatives.flatMap((other) => ["(", ...this.#line(other), ")"])];
      parts.push(...comments(node.preface), this.#button(index, needsNumber || !isSecondHalf(node)), ...asides);
      needsNumber = asides.length > 0;
    }
    return parts;
  }
}

/** @param {string[]} texts */
function comments(texts) {
  return texts.map((text) => make("span", { className: "comment" }, `${text} `));
}
