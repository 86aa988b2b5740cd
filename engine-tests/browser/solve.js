import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, serve, visit } from "./support.js";

test("a problem is set up, a try is refuted, and every defence to the key is answered", async (t) => {
  const user = await visit(t, `${(await serve(t)).address}#solve`);
  const spare = (/** @type {string} */ name) => user.page.getByRole("button", { name, exact: true });
  await user.press("Clear");
  await user.press("Solve");
  await user.reads("#toast", /one king/);
  await user.drag(spare("white king"), "c6");
  await user.drag(spare("black king"), "a6");
  await user.drag("a6", "a7");
  await user.press("white pawn");
  await user.click("c7", "h2");
  await user.press("white pawn");
  await user.drag("h2", user.page.locator("h1"));
  await user.sees("h2");

  await user.page.getByLabel("Task").selectOption({ label: "Mate in" });
  await user.page.getByLabel("Moves", { exact: true }).filter({ visible: true }).fill("2");
  await user.press("Solve");
  await user.reads("#solve-heading", "Mate in 2");
  await user.drag("c6", "b5");
  await user.reads("#solve-text", "1. Kb5? is refuted by 1... Kb7!");
  await user.press("Back");
  await user.drag("c7", "c8");
  await user.press("white queen");
  await user.reads("#solve-text", /stalemate/);
  await user.press("Start again");
  await user.press("Show the solution");
  await user.reads("#solve-text", /^1\. c8=R! is the key/);
  await user.press("1... Ka6 2. Ra8#");
  await user.sees("a8, white rook");
  await user.reads("#solve-text", "2. Ra8# is checkmate.");
  await user.reads("#solve-choices-heading", "Defences: 1 of 1 seen");
});

test("the page tells whether a side can still mate, and plays the helpmate", async (t) => {
  const user = await visit(t, `${(await serve(t)).address}#solve`);
  await user.paste("6k1/5ppp/8/8/8/8/8/4K3 b - - 0 1");
  await user.sees("e1, white king");
  await user.press("Can White?");
  await user.reads("#solve-heading", "White can never mate");
  await user.press("Edit");
  await user.press("Can Black?");
  await user.reads("#solve-heading", "Black can still mate");
  await user.reads("#solve-line [aria-current]", /\w/);
  await user.press("Last position");
  await user.reads("#solve-line [aria-current]", /#$/);
  await user.reads("#announcer", /^Black.*with checkmate/);
});

test("long work shows its progress, and stops when asked", async (t) => {
  const server = await serve(t);
  const user = await visit(t, `${server.address}#solve`);
  await user.press("All men");
  await user.page.getByLabel("Task").selectOption({ label: "Shortest mate" });
  await user.press("Solve");
  await user.page.getByRole("progressbar").waitFor();
  await user.reads("#editor-working span", /Looking \d+ moves deep/);
  await eventually(server.isBusy, true);
  await user.press("Stop");
  await eventually(server.isBusy, false, 2500);
  assert(await user.page.getByRole("button", { name: "Clear" }).isVisible());
});
