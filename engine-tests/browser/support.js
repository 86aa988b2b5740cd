// Starting the program and a browser, and using the page as a person does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} TestContext */

const PATIENCE_MILLISECONDS = 30_000;
const program = process.argv[2];
assert(program, "usage: node engine-tests/browser/run.js PROOFMATE");

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
assert(executablePath, "no chromium is on the PATH");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

export const closeBrowser = () => browser.close();

/** @param {TestContext} t */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "proofmate-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Runs `proofmate board` until the test ends.
 * @param {TestContext} t
 * @param {string[]} [words]
 * @param {string} [state] Where it keeps the unfinished game.
 */
export async function serve(t, words = [], state = scratchFolder(t)) {
  const child = spawn(program, ["board", ...words, "--port", "0", "--no-open"], {
    env: { ...process.env, XDG_STATE_HOME: state },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), exit);
  t.after(kill);
  const failure = exit.then(() => ["the program ended"]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failure]);
  assert.match(address, /^http:/);
  /** Whether the program uses a processor just now. It reads Linux's /proc. */
  const isBusy = async () => {
    const ticks = () => Number(readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ")[13]);
    const before = ticks();
    await sleep(300);
    return ticks() > before + 1;
  };
  return { address: String(address), kill, isBusy };
}

/**
 * Waits until a value is as expected.
 * @param {() => Promise<unknown>} read
 * @param {unknown} expected A value, or a pattern for text.
 * @param {number} [patience] In milliseconds.
 */
export async function eventually(read, expected, patience = PATIENCE_MILLISECONDS) {
  for (const end = Date.now() + patience; ; await sleep(25)) {
    const value = await read();
    try {
      if (expected instanceof RegExp) assert.match(String(value), expected);
      else assert.deepEqual(value, expected);
      return;
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/**
 * Opens the page. The test fails if a script throws, or if anything is fetched from elsewhere.
 * @param {TestContext} t
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(t, address, options) {
  const context = await browser.newContext({ viewport: { width: 1000, height: 700 }, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().includes("//127.0.0.1:") || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return new User(page);
}

class User {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.screen = page.locator("main > section:not([hidden])");
  }

  /** @param {string} name */
  square(name) {
    return this.screen.locator(`[data-square=${name}]`);
  }

  /** @param {import("playwright-core").Locator} locator */
  async centre(locator) {
    const box = await locator.boundingBox();
    assert(box);
    return /** @type {[number, number]} */ ([box.x + box.width / 2, box.y + box.height / 2]);
  }

  /** @param {string[]} names */
  async click(...names) {
    for (const name of names) await this.page.mouse.click(...(await this.centre(this.square(name))));
  }

  /**
   * @param {string | import("playwright-core").Locator} from A square, or anything else on the page.
   * @param {string | import("playwright-core").Locator} to
   */
  async drag(from, to) {
    const [start, end] = [from, to].map((place) => (typeof place === "string" ? this.square(place) : place));
    await this.page.mouse.move(...(await this.centre(start)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.centre(end)), { steps: 2 });
    await this.page.mouse.up();
  }

  /** @param {string | RegExp} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).filter({ visible: true }).last().click();
  }

  /** @param {string} name */
  async goTo(name) {
    await this.page.getByRole("link", { name }).click();
    await this.reads("nav [aria-current]", name);
  }

  /** @param {string} move */
  async type(move) {
    const field = this.screen.getByLabel("Type a move");
    await field.fill(move);
    await field.press("Enter");
    await field.blur();
  }

  /** @param {string} text */
  async paste(text) {
    await this.press("Open…");
    await this.page.locator("#import-text").fill(text);
    await this.press("Open");
  }

  /**
   * @param {string} selector
   * @param {string | RegExp} text
   */
  reads(selector, text) {
    return eventually(() => this.page.locator(selector).textContent(), text);
  }

  /**
   * Waits until a screen reader would say this of a square.
   * @param {string} description Such as "e4, white pawn".
   */
  sees(description) {
    return eventually(() => this.square(description.slice(0, 2)).getAttribute("aria-label"), description);
  }

  /** @param {string} state Such as "target". */
  squares(state) {
    const squares = this.screen.locator(`.square.${state}`);
    return squares.evaluateAll((cells) => cells.map((cell) => cell.dataset.square).sort());
  }

  /** @param {string} name */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path(), "utf8");
  }
}
