// The engine's live view of a position: the evaluation bar and the best lines.

import { call } from "./api.js";
import { byId, capitalised, find, make, setText, toast } from "./dom.js";

/** @param {import("./api.js").EngineLine} line */
function score({ cp = 0, mate }) {
  const value = mate ?? cp;
  const sign = value < 0 ? "−" : value > 0 ? "+" : "";
  return sign + (mate === undefined ? (Math.abs(cp) / 100).toFixed(2) : `M${Math.abs(mate)}`);
}

export class EngineLines {
  /** @type {string[][]} The squares of each line's first move. */
  firstMoves = [];
  #switch = find("engine-on", HTMLInputElement);
  #controller = new AbortController();
  /** @type {{pgn: string, node: number} | null} */
  #subject = null;
  #rows;
  #onChange;

  /**
   * @param {(move: string) => void} onPick
   * @param {() => void} onChange Is called when `firstMoves` has changed.
   */
  constructor(onPick, onChange) {
    this.#onChange = onChange;
    // The rows stay while their text changes, so that a click or the focus is not lost to an update.
    this.#rows = [0, 1, 2].map(() => {
      const [figure, text] = [make("b", {}), make("span", {})];
      const row = make("button", { className: "move", hidden: true, onclick: () => onPick(row.value) }, figure, text);
      return { row, figure, text };
    });
    byId("engine-lines").append(...this.#rows.map(({ row }) => row));
    this.#switch.onchange = () => {
      this.#restart();
      onChange();
    };
  }

  /** @param {{pgn: string, node: number} | null} subject The position to analyse, or null to rest. */
  follow(subject) {
    if (subject?.pgn === this.#subject?.pgn && subject?.node === this.#subject?.node) return;
    this.#subject = subject;
    this.#restart();
  }

  #restart() {
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    const request = this.#switch.checked ? this.#subject : null;
    this.firstMoves = [];
    for (const { row } of this.#rows) row.hidden = true;
    setText(byId("engine-depth"), "");
    setText(byId("engine-standing"), request ? "Thinking…" : this.#switch.checked ? "The engine is waiting" : "The engine is off");
    byId("engine-lines").hidden = !this.#switch.checked;
    byId("analyse-bar").classList.toggle("idle", !request);
    if (!request) return this.#setBar(50);
    /** @param {import("./api.js").Lines | null} lines */
    const onProgress = (lines) => lines && !signal.aborted && this.#draw(lines);
    call("analyse/lines", request, { signal, onProgress }).then(onProgress, (error) => signal.aborted || toast(error));
  }

  /** @param {number} chances */
  #setBar(chances) {
    byId("analyse-bar").style.setProperty("--chances", `${chances}%`);
    byId("analyse-bar").ariaValueNow = chances.toFixed(0);
  }

  /** @param {import("./api.js").Lines} analysis */
  #draw({ chances, standing, depth, lines }) {
    this.#setBar(chances);
    // The figure in brackets is beside the first line already.
    setText(byId("engine-standing"), capitalised(standing.replace(/ \(.*\)$/, "")));
    setText(byId("engine-depth"), depth > 0 ? `depth ${depth}` : "");
    this.#rows.forEach(({ row, figure, text }, index) => {
      const line = lines[index];
      row.hidden = !line;
      if (!line) return;
      row.value = line.first;
      figure.className = (line.mate ?? line.cp ?? 0) < 0 ? "black" : "";
      setText(figure, score(line));
      setText(text, line.text);
    });
    const firstMoves = lines.map((line) => line.squares);
    if (String(firstMoves) === String(this.firstMoves)) return;
    this.firstMoves = firstMoves;
    this.#onChange();
  }
}
