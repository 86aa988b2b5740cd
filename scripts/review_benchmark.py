#!/usr/bin/env python3
"""Compare the verdicts of `proofmate review` with those of a referee under Lichess's rule.

Example:
  scripts/review_benchmark.py target/release/proofmate stockfish games.pgn --cache referee.json

The referee takes about half a processor minute a game, so --cache keeps its scores for the next
run. The exit status is 1 if a target of docs/review.md is missed.
"""

import argparse
import itertools
import json
import math
import os
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import chess.pgn

MISTAKE, BLUNDER = 10, 15
"""Percentage points of the chances that a move loses."""
LEAST_FOUND, LEAST_CONFIRMED, MOST_SECONDS = 0.95, 0.93, 3.0


def chances(centipawns: int) -> float:
    return 100 / (1 + math.exp(-0.00368 * max(-1000, min(1000, centipawns))))


def referee_scores(referee: str, game: chess.pgn.Game, nodes: int) -> list[int]:
    """White's centipawns in each position of the game."""
    scores = []
    with chess.engine.SimpleEngine.popen_uci(referee, timeout=None) as engine:
        for node in [game, *game.mainline()]:
            score = engine.analyse(node.board(), chess.engine.Limit(nodes=nodes))["score"]
            scores.append(score.white().score(mate_score=100_000))
    return scores


def losses(game: chess.pgn.Game, scores: list[int]) -> list[float]:
    signs = itertools.cycle([1, -1] if game.turn() == chess.WHITE else [-1, 1])
    return [next(signs) * (chances(old) - chances(new)) for old, new in itertools.pairwise(scores)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", help="the proofmate program")
    parser.add_argument("referee", help="a UCI engine")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--games", type=int, default=60, help="from the start of the file")
    parser.add_argument("--nodes", type=int, default=300_000, help="the referee's, a position")
    parser.add_argument("--cache", type=Path, help="a JSON file for the referee's scores")
    arguments = parser.parse_args()

    with arguments.pgn.open(encoding="utf-8-sig") as file:
        games = list(
            itertools.islice(iter(lambda: chess.pgn.read_game(file), None), arguments.games)
        )
    has_cache = arguments.cache and arguments.cache.exists()
    cache: dict[str, list[int]] = json.loads(arguments.cache.read_text()) if has_cache else {}
    theirs: list[float] = []
    for game in games:
        moves = " ".join(move.uci() for move in game.mainline_moves())
        key = f"{Path(arguments.referee).name} {arguments.nodes} {game.board().fen()} {moves}"
        if key not in cache:
            cache[key] = referee_scores(arguments.referee, game, arguments.nodes)
            if arguments.cache:
                arguments.cache.write_text(json.dumps(cache))
        theirs += losses(game, cache[key])

    before = os.times()
    output = subprocess.check_output(
        [arguments.engine, "review", "--json", "--threads", "1", "-"],
        input="\n\n".join(map(str, games)),
        encoding="utf-8",
    )
    after = os.times()
    seconds = (sum(after[2:4]) - sum(before[2:4])) / len(games)
    ours = [move["judgement"] for line in output.splitlines() for move in json.loads(line)["moves"]]
    pairs = list(zip(ours, theirs, strict=True))
    found = [verdict in ("mistake", "blunder") for verdict, loss in pairs if loss >= BLUNDER]
    confirmed = [loss >= MISTAKE for verdict, loss in pairs if verdict == "blunder"]

    print(f"{len(games)} games, {len(pairs)} moves, {seconds:.2f} processor seconds a game")
    print(f"The referee's blunders that are our mistakes or blunders: {sum(found)} of {len(found)}")
    print(f"Our blunders that are its mistakes or blunders: {sum(confirmed)} of {len(confirmed)}")
    passes = (
        sum(found) >= LEAST_FOUND * len(found) > 0
        and sum(confirmed) >= LEAST_CONFIRMED * len(confirmed)
        and seconds <= MOST_SECONDS
    )
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
