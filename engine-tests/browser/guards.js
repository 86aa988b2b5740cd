import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { eventually, serve, visit } from "./support.js";

test("a closed tab leaves no search running", async (t) => {
  const server = await serve(t);
  const user = await visit(t, `${server.address}#analyse`);
  await user.reads("#engine-depth", /depth/);
  await eventually(server.isBusy, true);
  await user.page.close();
  await eventually(server.isBusy, false, 10_000);
});

test("another page is refused even with the secret, and so is an address without it", async (t) => {
  const { address } = await serve(t);
  const other = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  t.after(() => other.close());
  await once(other, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (other.address());
  const user = await visit(t, `http://127.0.0.1:${port}/`);
  const resign = `${address}api/play/resign?job`;
  await user.page.evaluate((url) => fetch(url, { method: "POST", mode: "no-cors" }).then(() => {}, () => {}), resign);
  assert.equal((await user.page.goto(new URL("/", address).href))?.status(), 403);
  await user.page.goto(address);
  await user.reads("#play-status", "Your move");
});

test("names and comments stay text, a huge file is refused, and a phone needs no sideways scrolling", async (t) => {
  const markup = "<img src=x onerror=alert(1)><b id=planted>";
  const phone = { viewport: { width: 320, height: 640 }, hasTouch: true };
  const user = await visit(t, `${(await serve(t)).address}#analyse`, phone);
  await user.page.getByRole("switch", { name: "Engine" }).uncheck();
  await user.paste(`[White "${markup}"]\n\n1. e4 {${markup}} *`);
  await user.reads("#analyse-bottom .name", markup);
  await user.reads("#analyse-moves .comment", `${markup} `);
  assert.equal(await user.page.locator("#planted, main img").count(), 0);

  await user.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(33 << 20)], "huge.pgn"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await user.reads("#toast", /32 MB/);
  await user.reads("#analyse-bottom .name", markup);

  for (const use of ["Analyse", "Solve", "Play"]) {
    await user.goTo(use);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 320, use);
  }
  await user.reads("#play-status", "Your move");
  await user.square("d2").tap();
  await user.square("d4").tap();
  await user.sees("d4, white pawn");
});
