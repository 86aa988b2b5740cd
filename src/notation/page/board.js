// The board of all our pages. It draws what it is given and reports what the user does with pointer or
// keyboard. It knows no rule of chess.

/**
 * @typedef {"white" | "black"} Side
 *
 * @typedef {object} Arrow
 * @property {string} from
 * @property {string} to
 * @property {"good" | "bad" | "faint"} [kind]
 *
 * @typedef {object} Scene What the board shows. Squares are named as in "e4".
 * @property {string} fen Only the placement of the men is read.
 * @property {string[] | null} [lastMove] The squares to mark.
 * @property {string | null} [check] The square of a king in check.
 * @property {Arrow[]} [arrows]
 * @property {{square: string, text: string, kind: string} | null} [badge] Such as "??" of kind "blunder".
 *
 * @typedef {object} Input How a page lets the user move men.
 * @property {(square: string, man: string) => boolean} canLift
 * @property {(from: string) => string[]} targets The squares to offer to a lifted man.
 * @property {(from: string, to: string | null) => void} move `to` is null off the board, and need not be a
 *   target. A man dropped on a target stays there until the next `show`.
 * @property {(square: string) => boolean} [press] Sees each press first, and returns true to take it.
 */

const SVG = "http://www.w3.org/2000/svg";
const FILES = "abcdefgh";
/** @type {Record<string, string>} */
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
/** @type {Record<string, [number, number]>} */
const CURSOR_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A press that travels fewer pixels than this is a click. */
const DRAG_THRESHOLD = 4;

/**
 * @param {string} man A letter as in FEN.
 * @returns {Side}
 */
export function sideOf(man) {
  return man < "a" ? "white" : "black";
}

/** @param {string} man */
export function nameOf(man) {
  return `${sideOf(man)} ${ROLES[man.toLowerCase()]}`;
}

/**
 * The men of a FEN by their squares.
 * @param {string} fen
 */
export function menOf(fen) {
  const letters = fen.split(" ")[0].replace(/\d/g, (run) => ".".repeat(Number(run))).replaceAll("/", "");
  /** @type {Map<string, string>} */
  const men = new Map();
  [...letters].forEach((man, index) => {
    if (man !== ".") men.set(FILES[index % 8] + (8 - (index >> 3)), man);
  });
  return men;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node[]} children
 */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} man */
export function drawMan(man) {
  const attributes = { class: `man ${sideOf(man)}`, viewBox: "0 0 100 100", "aria-hidden": "true" };
  return shape("svg", attributes, shape("use", { href: `#${man.toLowerCase()}` }));
}

/**
 * @param {string} className
 * @param {string} [role]
 */
function box(className, role) {
  const node = document.createElement("div");
  node.className = className;
  if (role) node.setAttribute("role", role);
  return node;
}

export class Board {
  /** @type {Input | null} Without it the men cannot be moved. Set it before `show`. */
  input = null;

  /** @type {Side} */
  #side = "white";
  /** @type {Scene} */
  #scene = { fen: "8/8/8/8/8/8/8/8" };
  /** @type {Map<string, {man: string, node: SVGElement}>} */
  #men = new Map();
  /** @type {HTMLElement[]} In reading order, whichever side is at the bottom. */
  #cells = [];
  /** @type {string | null} */
  #selected = null;
  /** @type {{from: string, x: number, y: number, wasSelected: boolean, hasMoved: boolean} | null} */
  #drag = null;
  #squares = box("squares", "grid");
  #menLayer = box("men");
  #arrowLayer = shape("svg", { viewBox: "0 0 8 8", "aria-hidden": "true" });
  #badgeLayer = box("badges");

  /** @param {HTMLElement} element An empty element, which becomes a square as wide as it is. */
  constructor(element) {
    for (let row = 0; row < 8; row++) {
      const rank = box("rank", "row");
      for (let column = 0; column < 8; column++) {
        const cell = box((row + column) % 2 ? "square dark" : "square", "gridcell");
        cell.tabIndex = row === 7 && column === 0 ? 0 : -1;
        this.#cells.push(rank.appendChild(cell));
      }
      this.#squares.append(rank);
    }
    this.#squares.setAttribute("aria-label", "Chess board");
    this.#badgeLayer.setAttribute("aria-hidden", "true");
    this.#squares.addEventListener("pointerdown", (event) => this.#onPointerDown(event));
    this.#squares.addEventListener("pointermove", (event) => this.#onPointerMove(event));
    this.#squares.addEventListener("pointerup", (event) => this.#onPointerUp(event));
    this.#squares.addEventListener("pointercancel", () => this.#putBack());
    this.#squares.addEventListener("keydown", (event) => this.#onKey(event));
    // A click must not take the focus, or the arrow keys would stop stepping through the game.
    this.#squares.addEventListener("mousedown", (event) => event.preventDefault());
    // A screen reader activates a square with a click that has no pointer events.
    this.#squares.addEventListener("click", (event) => {
      const square = /** @type {HTMLElement} */ (event.target).dataset.square;
      if (event.detail === 0 && square) this.#activate(square);
    });
    element.classList.add("board");
    element.append(this.#squares, this.#menLayer, this.#arrowLayer, this.#badgeLayer);
    this.#draw();
  }

  /** The side at the bottom. */
  get side() {
    return this.#side;
  }

  set side(side) {
    this.#side = side;
    this.#draw();
  }

  flip() {
    this.side = this.#side === "white" ? "black" : "white";
  }

  /**
   * Men slide from where they were. A lifted man stays lifted if no man has moved.
   * @param {Scene} scene
   */
  show(scene) {
    if (scene.fen !== this.#scene.fen) {
      this.#endDrag();
      this.#selected = null;
      this.#arrange(menOf(scene.fen));
    }
    this.#scene = scene;
    this.#draw();
  }

  /**
   * The square under a point of the window.
   * @param {{clientX: number, clientY: number}} point
   */
  squareAt(point) {
    const [column, row] = this.#coordinatesAt(point).map(Math.floor);
    return Math.min(column, row) < 0 || Math.max(column, row) > 7 ? null : this.#squareOf(column, row);
  }

  /** @param {{clientX: number, clientY: number}} point */
  #coordinatesAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#squares.getBoundingClientRect();
    return [((clientX - left) / width) * 8, ((clientY - top) / height) * 8];
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #squareOf(column, row) {
    return this.#side === "white" ? FILES[column] + (8 - row) : FILES[7 - column] + (row + 1);
  }

  /**
   * The column and row of a square on the screen.
   * @param {string} square
   */
  #coordinatesOf(square) {
    const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
    return this.#side === "white" ? [file, 7 - rank] : [7 - file, rank];
  }

  /**
   * Gives each man that has appeared the drawing of the nearest like man that has gone, so that it slides.
   * @param {Map<string, string>} wanted
   */
  #arrange(wanted) {
    const gone = [...this.#men].filter(([square, { man }]) => wanted.get(square) !== man);
    for (const [square] of gone) this.#men.delete(square);
    for (const [square, man] of wanted) {
      if (this.#men.has(square)) continue;
      const [column, row] = this.#coordinatesOf(square);
      const distance = (/** @type {string} */ other) => {
        const [otherColumn, otherRow] = this.#coordinatesOf(other);
        return Math.hypot(otherColumn - column, otherRow - row);
      };
      const [nearest] = gone.filter(([, old]) => old.man === man).sort(([a], [b]) => distance(a) - distance(b));
      if (nearest) gone.splice(gone.indexOf(nearest), 1);
      this.#men.set(square, nearest?.[1] ?? { man, node: this.#menLayer.appendChild(drawMan(man)) });
    }
    for (const [, { node }] of gone) node.remove();
  }

  /**
   * @param {HTMLElement | SVGElement} node
   * @param {number[]} coordinates
   */
  #place(node, [column, row]) {
    node.style.setProperty("--column", String(column));
    node.style.setProperty("--row", String(row));
  }

  #draw() {
    this.#drawSquares();
    for (const [square, { node }] of this.#men) {
      if (!node.classList.contains("lifted")) this.#place(node, this.#coordinatesOf(square));
    }
    const { arrows = [], badge } = this.#scene;
    const drawable = arrows.filter(({ from, to }) => from !== to);
    this.#arrowLayer.replaceChildren(...drawable.map((arrow) => this.#drawArrow(arrow)));
    this.#badgeLayer.replaceChildren();
    if (badge) {
      const holder = this.#badgeLayer.appendChild(box("badge-square"));
      holder.appendChild(box(`badge ${badge.kind}`)).textContent = badge.text;
      this.#place(holder, this.#coordinatesOf(badge.square));
    }
  }

  #drawSquares() {
    const targets = this.#targets();
    this.#cells.forEach((cell, index) => {
      const [column, row] = [index % 8, index >> 3];
      const square = this.#squareOf(column, row);
      const man = this.#men.get(square)?.man;
      const states = {
        occupied: man !== undefined,
        liftable: this.#canLift(square),
        moved: this.#scene.lastMove?.includes(square) ?? false,
        checked: this.#scene.check === square,
        selected: this.#selected === square,
        target: targets.includes(square),
      };
      for (const [name, isOn] of Object.entries(states)) cell.classList.toggle(name, isOn);
      cell.dataset.square = square;
      if (column === 0) cell.dataset.rank = square[1];
      if (row === 7) cell.dataset.file = square[0];
      const words = [square, man && nameOf(man), states.checked && "in check", states.target && "legal move"];
      cell.setAttribute("aria-label", words.filter(Boolean).join(", "));
      cell.setAttribute("aria-selected", String(states.selected));
    });
  }

  /** @param {Arrow} arrow */
  #drawArrow({ from, to, kind = "good" }) {
    const [[x, y], [toX, toY]] = [this.#coordinatesOf(from), this.#coordinatesOf(to)];
    const tip = Math.hypot(toX - x, toY - y) - 0.08;
    const neck = tip - 0.36;
    return shape("path", {
      class: `arrow ${kind}`,
      fill: "currentColor",
      d: `M.28 -.075H${neck}v-.15L${tip} 0L${neck} .225v-.15H.28a.075 .075 0 0 1 0 -.15z`,
      transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
    });
  }

  #targets() {
    return this.#selected && this.input ? this.input.targets(this.#selected) : [];
  }

  /** @param {string} square */
  #canLift(square) {
    const man = this.#men.get(square)?.man;
    return man !== undefined && (this.input?.canLift(square, man) ?? false);
  }

  /** @param {string | null} square */
  #select(square) {
    this.#selected = square;
    this.#drawSquares();
  }

  /**
   * Moves the selected man to the square, or selects the man on it.
   * @param {string} square
   */
  #press(square) {
    const from = this.#selected;
    if (this.input?.press?.(square)) {
      this.#select(null);
    } else if (from && from !== square && (this.#targets().includes(square) || !this.#canLift(square))) {
      this.#select(null);
      this.input?.move(from, square);
    } else {
      this.#select(this.#canLift(square) ? square : null);
    }
  }

  /**
   * A whole click: on the selected man it lets go.
   * @param {string} square
   */
  #activate(square) {
    if (square === this.#selected) this.#select(null);
    else this.#press(square);
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    const square = this.squareAt(event);
    if (!square || event.button !== 0 || !event.isPrimary) return;
    const wasSelected = square === this.#selected;
    this.#press(square);
    if (square === this.#selected) {
      this.#drag = { from: square, x: event.clientX, y: event.clientY, wasSelected, hasMoved: false };
      this.#squares.setPointerCapture(event.pointerId);
    }
  }

  /** @param {PointerEvent} event */
  #onPointerMove(event) {
    const drag = this.#drag;
    const node = drag && this.#men.get(drag.from)?.node;
    if (!drag || !node || !event.isPrimary) return;
    drag.hasMoved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) >= DRAG_THRESHOLD;
    if (!drag.hasMoved) return;
    node.classList.add("lifted");
    this.#place(node, this.#coordinatesAt(event).map((coordinate) => coordinate - 0.5));
    const hovered = this.squareAt(event);
    for (const cell of this.#cells) cell.classList.toggle("hovered", cell.dataset.square === hovered);
  }

  /** @param {PointerEvent} event */
  #onPointerUp(event) {
    const drag = this.#drag;
    if (!drag || !event.isPrimary) return;
    const to = drag.hasMoved ? this.squareAt(event) : drag.from;
    const isOnTarget = to !== null && this.#targets().includes(to);
    const node = this.#men.get(drag.from)?.node;
    this.#putBack();
    if (to === drag.from) {
      if (drag.wasSelected) this.#select(null);
      return;
    }
    if (node && to && isOnTarget) this.#place(node, this.#coordinatesOf(to));
    this.#select(null);
    this.input?.move(drag.from, to);
  }

  #endDrag() {
    if (this.#drag) this.#men.get(this.#drag.from)?.node.classList.remove("lifted");
    for (const cell of this.#cells) cell.classList.remove("hovered");
    this.#drag = null;
  }

  #putBack() {
    this.#endDrag();
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const cell = /** @type {HTMLElement} */ (event.target);
    const index = this.#cells.indexOf(cell);
    const [column, row] = [index % 8, index >> 3];
    const step = CURSOR_STEPS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const within = (/** @type {number} */ coordinate) => Math.max(0, Math.min(7, coordinate));
      const next = this.#cells[within(row + step[1]) * 8 + within(column + step[0])];
      cell.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#activate(this.#squareOf(column, row));
    } else if (event.key === "Escape" && this.#selected) {
      this.#select(null);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
