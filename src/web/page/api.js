// The calls to the server, and the types of their answers. src/web/routes.rs has the other end.

/**
 * @typedef {import("../../notation/page/board.js").Side} Side
 *
 * @typedef {object} Scene A position, and the move that led to it.
 * @property {string} fen
 * @property {Side} turn
 * @property {string | null} check
 * @property {string[]} legal
 * @property {string[] | null} lastMove
 * @property {string} san
 * @property {string} number
 * @property {string} spoken
 *
 * @typedef {object} Branching
 * @property {number} parent
 * @property {number | null} next
 * @property {number[]} alternatives
 * @property {string[]} preface
 * @property {string[]} comments
 * @property {number[]} glyphs
 * @typedef {Scene & Branching} GameNode Node n is the end of the main line's first n plies.
 *
 * @typedef {{isEngine: boolean, captures: string, lead: number, milliseconds: number | null,
 *   isClockRunning: boolean}} Player
 * @typedef {{revision: number, scenes: Scene[], white: Player, black: Player, level: number, ratings: number[],
 *   chess960: boolean, clock: string | null, isEngineToMove: boolean, canTakeBack: boolean, finish: string | null,
 *   pgn: string, notice: string | null}} Game
 *
 * @typedef {{pgn: string, white: string | null, black: string | null, occasion: string, result: string,
 *   plies: number, nodes: GameNode[], node: number}} Study
 * @typedef {{cp?: number, mate?: number, text: string, first: string, squares: string[]}} EngineLine
 * @typedef {{chances: number, standing: string, depth: number, lines: EngineLine[]}} Lines
 * @typedef {{chances: number, judgement: string | null, reason: string | null, line_san: string[]}} MoveReport
 * @typedef {{accuracy: Record<Side, number>, moves: MoveReport[]}} Report
 *
 * @typedef {{title: string, text: string, stipulation: string | null, warnings: string[],
 *   error: string | null}} Item
 * @typedef {{items: Item[], hasMore: boolean}} Listing
 *
 * @typedef {{fen: string, turn: string | null, stipulation: string | null}} Diagram
 * @typedef {{label: string, line: string[], squares: string[]}} Choice
 * @typedef {{stipulation: string, line: string[], trail: Scene[], status: "open" | "works" | "fails" | "solved",
 *   text: string, choices: Choice[]}} Step
 *
 * @typedef {{
 *   "launch": "nothing" | {games: Listing} | {problems: Listing},
 *   "import/games": Listing,
 *   "import/problems": Listing,
 *   "play/view": Game,
 *   "play/start": Game,
 *   "play/move": Game,
 *   "play/reply": Game,
 *   "play/undo": Game,
 *   "play/hint": {text: string, squares: string[]},
 *   "play/draw": Game,
 *   "play/resign": Game,
 *   "analyse/view": Study,
 *   "analyse/move": Study,
 *   "analyse/delete": Study,
 *   "analyse/lines": Lines,
 *   "analyse/review": {study: Study, report: Report, best: string[][]} | null,
 *   "analyse/retry": {scene: Scene, verdict: {is_good: boolean, text: string}},
 *   "solve/diagram": Scene,
 *   "solve/step": Step,
 *   "solve/winnability": {verdict: string, heading: string, text: string, trail: Scene[]},
 * }} Answers
 */

/** @type {Set<string>} */
const running = new Set();

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function post(path, options) {
  const response = await fetch(`api/${path}`, { method: "POST", ...options }).catch(() => {
    throw new Error("Proofmate is no longer running. Start `proofmate board` again.");
  });
  const isJson = response.headers.get("content-type") === "application/json";
  const news = isJson ? await response.json() : { error: await response.text() };
  if ("error" in news) throw new Error(news.error);
  return news;
}

/** @param {string} job */
function stop(job) {
  // If the server is gone, so is the job.
  post(`stop?${job}`, { keepalive: true }).catch(() => {});
}

/**
 * Runs a job on the server. A stopped job still answers, with whatever it has.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [request] A Blob is sent as it is.
 * @param {{signal?: AbortSignal, onProgress?: (progress: any) => void}} [options]
 * @returns {Promise<Answers[Name]>}
 */
export async function call(name, request = {}, { signal, onProgress } = {}) {
  const job = crypto.randomUUID();
  running.add(job);
  signal?.addEventListener("abort", () => running.has(job) && stop(job));
  try {
    let news = await post(`${name}?${job}`, { body: request instanceof Blob ? request : JSON.stringify(request) });
    while ("progress" in news) {
      // The first stop may have overtaken the request that started the job.
      if (signal?.aborted) stop(job);
      else onProgress?.(news.progress);
      news = await post(`news?${job}`);
    }
    return news.result;
  } finally {
    running.delete(job);
  }
}

addEventListener("pagehide", () => running.forEach(stop));
