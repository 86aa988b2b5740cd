// One side's clock, counting down from what the server last said. Only the server judges a fallen flag.

import { make, setText } from "./dom.js";

const LOW_MILLISECONDS = 10_000;

/** @param {number} milliseconds */
function format(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (/** @type {number} */ number) => String(number).padStart(2, "0");
  const tenths = milliseconds < LOW_MILLISECONDS ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}${tenths}`;
}

export class Clock {
  element = make("span", { className: "clock", role: "timer" });
  #timer = 0;
  #onZero;

  /** @param {() => void} onZero */
  constructor(onZero) {
    this.#onZero = onZero;
  }

  /** @param {import("./api.js").Player} player */
  set({ milliseconds, isClockRunning }) {
    clearInterval(this.#timer);
    this.element.hidden = milliseconds === null;
    this.element.classList.toggle("running", isClockRunning);
    const end = performance.now() + (milliseconds ?? 0);
    const show = (/** @type {number} */ left) => {
      setText(this.element, format(left));
      this.element.classList.toggle("low", left < LOW_MILLISECONDS);
    };
    show(milliseconds ?? 0);
    if (!isClockRunning) return;
    this.#timer = window.setInterval(() => {
      const left = Math.max(0, end - performance.now());
      show(left);
      if (left > 0) return;
      clearInterval(this.#timer);
      this.#onZero();
    }, 100);
  }
}
