// Small tools for the page. Text always goes in as text, never as markup.

import { shape } from "../../notation/page/board.js";

const TOAST_MILLISECONDS = 7000;
let toastTimer = 0;

/**
 * The element with this id, which must be of this kind.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const node = document.getElementById(id);
  if (!(node instanceof kind)) throw new Error(`The page lacks its element ${id}.`);
  return node;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/** @param {string} outline A path on a square of 24 units. */
export function icon(outline) {
  return shape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, shape("path", { d: outline }));
}

/**
 * Leaves unchanged text alone, so that a screen reader does not read it again.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A message or an error as a sentence.
 * @param {unknown} cause
 */
export function sentence(cause) {
  const text = capitalised(cause instanceof Error ? cause.message : String(cause));
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/**
 * Shows a message for a while.
 * @param {unknown} cause
 */
export function toast(cause) {
  byId("toast").textContent = sentence(cause);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(clearToast, TOAST_MILLISECONDS);
}

export function clearToast() {
  byId("toast").textContent = "";
}

/**
 * Tells a screen reader what the eye sees on the board.
 * @param {string} text
 */
export function announce(text) {
  setText(byId("announcer"), text);
}

/**
 * @param {string} name
 * @param {string} pgn
 */
export function download(name, pgn) {
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Keeps a value for this tab, across reloads.
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It is too large to keep, and an older value must not come back in its place.
    sessionStorage.removeItem(key);
  }
}

/** @param {string} key */
export function recall(key) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null");
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
