// The course of a game as a graph, on which the mistakes are buttons.

import { shape } from "./board.js";

/**
 * @typedef {object} Point The game after one ply.
 * @property {number} chances White's, from 0 to 100.
 * @property {string | null} judgement Such as "blunder".
 * @property {string} label Names the move, such as "12... Nf6".
 */

export class Graph {
  #plies = 0;
  #cursor = document.createElement("div");

  /**
   * @param {HTMLElement} element Its content is replaced.
   * @param {Point[]} points
   * @param {(plies: number) => void} onPick Is given the number of plies up to the chosen place.
   */
  constructor(element, points, onPick) {
    this.#plies = Math.max(1, points.length);
    const heights = [points[0]?.chances ?? 50, ...points.map((point) => point.chances)];
    const outline = heights.map((chances, plies) => `L${plies} ${100 - chances}`).join("");
    const plot = shape(
      "svg",
      { viewBox: `0 0 ${this.#plies} 100`, preserveAspectRatio: "none", "aria-hidden": "true" },
      shape("path", { class: "area", d: `M0 100${outline}V100z` }),
      shape("path", { class: "level", d: `M0 50H${this.#plies}` }),
    );
    plot.addEventListener("click", (event) => {
      const { left, width } = plot.getBoundingClientRect();
      onPick(Math.round(((event.clientX - left) / width) * points.length));
    });
    const dots = points.flatMap(({ chances, judgement, label }, ply) => {
      if (!judgement) return [];
      const dot = document.createElement("button");
      dot.className = `dot ${judgement}`;
      dot.title = `${label}, ${judgement}`;
      dot.setAttribute("aria-label", dot.title);
      dot.style.left = this.#offset(ply + 1);
      dot.style.bottom = `${chances}%`;
      dot.addEventListener("click", () => onPick(ply + 1));
      return [dot];
    });
    this.#cursor.className = "cursor";
    element.classList.add("graph");
    element.setAttribute("role", "group");
    element.setAttribute("aria-label", "White's chances through the game");
    element.replaceChildren(plot, this.#cursor, ...dots);
    this.mark(null);
  }

  /** @param {number | null} plies Where the board stands, if it is on the game's line. */
  mark(plies) {
    this.#cursor.hidden = plies === null;
    this.#cursor.style.left = this.#offset(plies ?? 0);
  }

  /** @param {number} plies */
  #offset(plies) {
    return `${(100 * plies) / this.#plies}%`;
  }
}
