// Long work, one piece at a time, with its progress and a button that stops it.

import { call } from "./api.js";
import { make, toast } from "./dom.js";

/** Work that ends sooner than this shows no progress. */
const QUIET_MILLISECONDS = 400;

export class Task {
  /** @type {AbortController | null} */
  #current = null;
  #element;
  #label = make("span", {});
  #bar = make("progress", { ariaLabel: "Progress" });

  /**
   * @param {HTMLElement} element Where the progress is shown.
   * @param {string} [hurry] Names a button that keeps the answer so far, in place of one that drops the work.
   */
  constructor(element, hurry) {
    const onclick = () => (hurry ? this.#current?.abort() : this.cancel());
    element.className = "working";
    element.hidden = true;
    element.append(this.#label, this.#bar, make("button", { className: "small", onclick }, hurry ?? "Stop"));
    this.#element = element;
  }

  get isRunning() {
    return this.#current !== null;
  }

  cancel() {
    this.#current?.abort();
    this.#current = null;
    this.#element.hidden = true;
  }

  /**
   * Replaces any earlier work. It gives null if it was cancelled, or if it failed, which it tells the user.
   * @template {keyof import("./api.js").Answers} Name
   * @param {string} label
   * @param {Name} name
   * @param {object} [request]
   */
  async run(label, name, request) {
    this.cancel();
    const controller = (this.#current = new AbortController());
    const started = performance.now();
    /** @param {number | string | null} progress The share that is done, or words for the stage. */
    const onProgress = (progress) => {
      const elapsed = performance.now() - started;
      const isShare = typeof progress === "number";
      const amount = isShare ? `${Math.round(100 * progress)}%` : `${Math.floor(elapsed / 1000)} s`;
      this.#label.textContent = `${typeof progress === "string" ? progress : label}… ${amount}`;
      if (isShare) this.#bar.value = progress;
      else this.#bar.removeAttribute("value");
      this.#element.hidden = elapsed < QUIET_MILLISECONDS;
    };
    const answer = await call(name, request, { signal: controller.signal, onProgress }).catch((error) => {
      if (this.#current === controller) toast(error);
      return null;
    });
    if (this.#current !== controller) return null;
    this.cancel();
    return answer;
  }
}
