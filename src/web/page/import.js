// Opening games or problems: pasted, from a file, or chosen from the list of a file that has several.

import { call } from "./api.js";
import { button, byId, clearToast, find, make, sentence, toast } from "./dom.js";

/** @typedef {import("./api.js").Listing} Listing */

const WORDING = {
  games: { heading: "Open a game or a position", label: "Paste PGN or a FEN", others: "games" },
  problems: { heading: "Open a problem", label: "Paste a FEN, EPD or Popeye's input", others: "problems" },
};
/** A longer list is slow to draw, and the search finds the rest. */
const MAX_SHOWN = 500;

export class Importer {
  /** @type {Listing | null} */
  #listing = null;
  #kind;
  #onOpen;

  /**
   * @param {"games" | "problems"} kind
   * @param {(item: import("./api.js").Item) => Promise<unknown> | void} onOpen
   */
  constructor(kind, onOpen) {
    this.#kind = kind;
    this.#onOpen = onOpen;
  }

  /** Whether the last file has others to choose from. */
  get hasList() {
    return (this.#listing?.items.length ?? 0) > 1;
  }

  ask() {
    const dialog = find("import-dialog", HTMLDialogElement);
    const [text, file] = [find("import-text", HTMLTextAreaElement), find("import-file", HTMLInputElement)];
    /** @param {Blob} content */
    const submit = async (content) => {
      try {
        const listing = await call(`import/${this.#kind}`, content);
        dialog.close();
        this.offer(listing);
      } catch (error) {
        byId("import-error").textContent = sentence(error);
      }
      file.value = "";
    };
    byId("import-heading").textContent = WORDING[this.#kind].heading;
    byId("import-label").textContent = WORDING[this.#kind].label;
    byId("import-error").textContent = text.value = "";
    button("import-cancel").onclick = () => dialog.close();
    button("import-browse").onclick = () => file.click();
    file.onchange = () => file.files?.[0] && submit(file.files[0]);
    byId("import-form").onsubmit = (event) => {
      event.preventDefault();
      submit(new Blob([text.value]));
    };
    dialog.showModal();
  }

  /**
   * Opens what was pasted or dropped on the page.
   * @param {Blob} content
   */
  read(content) {
    call(`import/${this.#kind}`, content).then((listing) => this.offer(listing), toast);
  }

  /** @param {Listing} listing */
  offer(listing) {
    this.#listing = listing;
    if (this.hasList) this.showList();
    else this.#open(listing.items[0]);
  }

  showList() {
    if (!this.#listing) return;
    const { items, hasMore } = this.#listing;
    const [dialog, filter] = [find("list-dialog", HTMLDialogElement), find("list-filter", HTMLInputElement)];
    const rows = items.map((item, index) => {
      const title = item.error ?? [item.title || item.text, item.stipulation].filter(Boolean).join(", ");
      return { item, title, number: String(index + 1) };
    });
    const draw = () => {
      const wanted = filter.value.trim().toLowerCase();
      const found = rows.filter(({ title, number }) => number === wanted || title.toLowerCase().includes(wanted));
      const buttons = found.slice(0, MAX_SHOWN).map(({ item, title, number }) => {
        const onclick = () => {
          dialog.close();
          this.#open(item);
        };
        const label = make("span", { className: "muted" }, `${number} `);
        return make("button", { disabled: item.error !== null, onclick }, label, title);
      });
      const rest = found.length > MAX_SHOWN ? `Search by name or number to see the other ${found.length - MAX_SHOWN}.` : "";
      byId("list-items").replaceChildren(...buttons, make("p", { className: "muted" }, rest));
    };
    byId("list-heading").textContent = `${hasMore ? "The first " : ""}${items.length} ${WORDING[this.#kind].others}`;
    button("list-cancel").onclick = () => dialog.close();
    filter.value = "";
    filter.oninput = draw;
    draw();
    dialog.showModal();
  }

  /** @param {import("./api.js").Item} item */
  async #open(item) {
    clearToast();
    await this.#onOpen(item);
    if (item.warnings.length > 0) toast(item.warnings.slice(0, 3).map(sentence).join(" "));
  }
}
