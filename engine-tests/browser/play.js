import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, scratchFolder, serve, visit } from "./support.js";

/**
 * Starts a game from the position that Analyse shows.
 * @param {Awaited<ReturnType<typeof visit>>} user
 * @param {string} side
 * @param {string} [clock]
 */
async function playFromHere(user, side, clock) {
  await user.press("More");
  await user.press("Play from here");
  await user.page.getByRole("radio", { name: side }).check();
  if (clock) {
    await user.page.locator("#new-clock").selectOption("other");
    await user.page.getByLabel("Minutes + seconds").fill(clock);
  }
  await user.press("Start");
  await user.reads("#play-detail", /Two players|Level/);
  await eventually(() => user.page.locator("#new-dialog").isVisible(), false);
}

test("a game is played by clicks and drags, and survives a reload and a restart", async (t) => {
  const state = scratchFolder(t);
  const server = await serve(t, [], state);
  let user = await visit(t, server.address);
  const moves = () => user.page.locator("#play-moves button").count();
  await user.reads("#play-status", "Your move");

  await user.click("g1");
  assert.deepEqual(await user.squares("target"), ["f3", "h3"]);
  await user.drag("f1", "c4");
  await user.reads("#toast", /e2/);
  await user.sees("f1, white bishop");

  await user.click("e2", "e4");
  await eventually(moves, 2);
  assert.equal((await user.squares("moved")).length, 2);
  await user.drag("g1", "f3");
  await eventually(moves, 4);
  await user.press("Take back");
  await user.sees("g1, white knight");
  await user.press("Hint");
  await user.screen.locator(".arrow").waitFor();
  await user.press("Offer draw");
  await user.reads("#toast", /declines/);

  await user.page.reload();
  await user.sees("e4, white pawn");
  await server.kill();
  await user.press("Resign");
  await user.reads("#toast", /no longer running/);
  user = await visit(t, (await serve(t, [], state)).address);
  await user.sees("e4, white pawn");
  await user.press("Resign");
  await user.reads("#play-detail", /White resigns/);
  assert.match(await user.download("Download PGN"), /1\. e4 \S+ 0-1/);

  await user.press("New game");
  await user.page.getByRole("radio", { name: "Black" }).check();
  await user.page.getByLabel(/^Level/).fill("1");
  await user.page.getByLabel("Chess960").check();
  await user.press("Start");
  await user.reads("#play-detail", /Level 1 · Chess960/);
  await eventually(moves, 1);
  const corner = () => user.screen.locator(".square").first().getAttribute("data-square");
  assert.equal(await corner(), "h1");
  await user.press("Flip the board");
  assert.equal(await corner(), "a8");
});

test("the keyboard alone promotes and castles, and the moves are spoken", async (t) => {
  const user = await visit(t, (await serve(t, ["8/1P1k4/8/8/8/8/7p/R3K3 w Q - 0 1"])).address);
  await user.sees("b7, white pawn");
  await playFromHere(user, "Both");
  const keys = async (/** @type {string[]} */ ...names) => {
    for (const name of names) await user.page.keyboard.press(name);
  };
  await user.screen.locator('.square[tabindex="0"]').focus();
  await keys("ArrowRight", ...Array(6).fill("ArrowUp"), "Enter", "ArrowUp", "Enter");
  await user.page.getByRole("dialog", { name: "Promote to" }).waitFor();
  await keys("Tab", "Tab", "Tab", "Enter");
  await user.sees("b8, white knight");
  await user.sees("d7, black king, in check");
  await user.reads("#announcer", /promotes to a knight, with check/);
  await user.type("Kc7");
  await user.sees("c7, black king");
  await user.type("O-O-O");
  await user.sees("d1, white rook");
  await user.press("Offer draw");
  await user.reads("#play-detail", /Draw by agreement/);
});

test("a fallen flag is a draw if the other side could never mate", async (t) => {
  const user = await visit(t, (await serve(t, ["4k3/8/8/8/8/8/8/3QK3 b - - 0 1"])).address);
  await user.sees("d1, white queen");
  await playFromHere(user, "Both", "0.05+0");
  await user.type("Kf7");
  await user.reads("#play-detail", /1\/2-1\/2/);
  await user.reads("#play-bottom .clock", "0:00.0");
});
