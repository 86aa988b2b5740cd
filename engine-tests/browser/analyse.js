import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, scratchFolder, serve, visit } from "./support.js";

const MATE = '[White "Müller"]\n[Black "B"]\n[Result "1-0"]\n\n1. e4 e5 2. Qh5 {Early.} Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n';

test("a game is opened, stepped through, given a side line and downloaded", async (t) => {
  const user = await visit(t, `${(await serve(t)).address}#analyse`);
  await user.press("Open…");
  const file = { name: "games.pgn", mimeType: "text/plain", buffer: Buffer.from(`1. d4 d5 *\n\n${MATE}`, "latin1") };
  await user.page.locator("#import-file").setInputFiles(file);
  await user.press(/Müller - B/);
  await user.reads("#analyse-bottom .name", "Müller");
  await user.page.keyboard.press("End");
  await user.reads("#engine-standing", "Checkmate: White wins");
  await user.page.keyboard.press("ArrowLeft");
  await user.reads("#engine-lines button:first-child", "+M14. Qxf7#");
  await eventually(() => user.page.locator("#engine-lines button:visible").count(), 3);
  assert(Number(await user.page.getByRole("meter").getAttribute("aria-valuenow")) > 95);
  await user.page.getByRole("switch", { name: "Engine" }).uncheck();

  await user.page.keyboard.press("ArrowLeft");
  await user.drag("g7", "g6");
  await user.reads("#analyse-moves [aria-current]", "3... g6");
  await user.type("Qf3");
  await user.sees("f3, white queen");
  await user.page.reload();
  await user.sees("f3, white queen");
  await user.page.getByRole("switch", { name: "Engine" }).uncheck();

  await user.paste("1. e4 e5 2. Ke3");
  await user.reads("#import-error", /Ke3.*illegal/);
  await user.press("Cancel");
  await user.sees("f3, white queen");
  const pgn = (await user.download("Download")).replace(/\s+/g, " ");
  assert.match(pgn, /2\. Qh5 \{Early\.\} 2\.\.\. Nc6 3\. Bc4 Nf6 \( 3\.\.\. g6 4\. Qf3 \) 4\. Qxf7# 1-0/);
});

test("a review finds the blunder, which can then be retried", async (t) => {
  const path = join(scratchFolder(t), "game.pgn");
  writeFileSync(path, MATE);
  const user = await visit(t, (await serve(t, [path])).address);
  await user.press("Review game");
  await user.press("3... Nf6, blunder");
  await user.reads("#review-remark", /Nf6 is a blunder.*mate in 1/);
  await user.reads("#analyse-board .badge", "??");
  await user.press("Retry");
  await user.drag("a7", "a6");
  await user.reads("#retry-heading", "Not that one");
  await user.press("Try again");
  await user.drag("g7", "g6");
  await user.reads("#retry-heading", "Well found");
  await user.press("Done");
  assert.match(await user.download("Download"), /Nf6\s+\$4/);
});
