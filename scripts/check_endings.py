#!/usr/bin/env python3
"""Hold the engine's scores in endings, without tablebases, to the tablebases' results.

Example:
  scripts/check_endings.py target/release/proofmate DATA/syzygy

Positions have four men and nothing hanging. Each material that has both gets as many draws as wins.
The exit status is 1 if under 97% of either are scored rightly, or if a textbook draw is not.
"""

import argparse
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

DRAW_CENTIPAWNS, WIN_CENTIPAWNS, TEXTBOOK_CENTIPAWNS, TARGET = 30, 150, 50, 0.97
# A material has no draws, or no wins, if so many tries for each wanted position find none.
TRIES = 40
TEXTBOOK_DRAWS = {
    "wrong bishop": "7k/8/8/7P/7P/4K2P/8/1B6 w",
    "Vančura": "R7/6k1/P4r2/8/8/8/4K3/8 w",
    "opposite bishops": "8/4k3/2b5/4P3/3K1P2/4B3/8/8 w",
    "Philidor": "4k3/R7/1r6/3KP3/8/8/8/8 w",
}


def quiet_positions(material: str, rng: random.Random) -> Iterator[chess.Board]:
    """Positions in which neither side could capture or is in check."""
    white, black = material.split("v")
    while True:
        board = chess.Board(None)
        for symbol, square in zip(white + black.lower(), rng.sample(chess.SQUARES, 4), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        passed = board.copy()
        passed.turn = chess.BLACK
        sides = [board, passed]
        if all(side.is_valid() and not any(side.generate_legal_captures()) for side in sides):
            board = rng.choice(sides)
            if any(board.legal_moves):
                yield board.mirror() if rng.random() < 0.5 else board


def sample(
    tables: chess.syzygy.Tablebase, material: str, count: int, rng: random.Random
) -> list[tuple[chess.Board, int]]:
    """Positions, each with 1 if the mover wins, -1 if it loses, or 0."""
    draws: list[tuple[chess.Board, int]] = []
    wins: list[tuple[chess.Board, int]] = []
    for tried, board in enumerate(quiet_positions(material, rng)):
        result = int(tables.probe_wdl(board) / 2)
        (wins if result else draws).append((board, result))
        if min(len(draws), len(wins)) >= count // 2 or tried >= TRIES * count:
            break
    each = min(len(draws), len(wins), count // 2)
    return (draws[:each] + wins[:each]) or (draws + wins)[:count]


def score(engine: chess.engine.SimpleEngine, board: chess.Board, nodes: int) -> int:
    info = engine.analyse(board, chess.engine.Limit(nodes=nodes), game=object())
    return info["score"].relative.score(mate_score=100_000)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("syzygy", type=Path, help="a folder with all tables of three and four men")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    materials = sorted(path.stem for path in arguments.syzygy.glob("?????.rtbw"))
    if not materials:
        sys.exit(f"check_endings.py: {arguments.syzygy} has no table of four men")

    right: dict[str, list[bool]] = {"draws": [], "wins": []}
    with (
        chess.syzygy.open_tablebase(str(arguments.syzygy)) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        for left, material in zip(range(len(materials), 0, -1), materials, strict=True):
            wanted = (arguments.count - sum(map(len, right.values()))) // left
            for board, result in sample(tables, material, max(wanted, 2), rng):
                found = score(engine, board, arguments.nodes)
                holds = (
                    found * result >= WIN_CENTIPAWNS if result else abs(found) <= DRAW_CENTIPAWNS
                )
                right["wins" if result else "draws"].append(holds)
                if not holds:
                    print(f"{board.fen()}: {found}, for a result of {result}", file=sys.stderr)
        textbook = {
            name: score(engine, chess.Board(fen), 10 * arguments.nodes)
            for name, fen in TEXTBOOK_DRAWS.items()
        }

    for kind, outcomes in right.items():
        print(f"{kind}: {sum(outcomes)} of {len(outcomes)} scored rightly")
    print(", ".join(f"{name} {found}" for name, found in textbook.items()))
    is_met = all(sum(outcomes) >= TARGET * len(outcomes) for outcomes in right.values())
    return int(not is_met or max(map(abs, textbook.values())) > TEXTBOOK_CENTIPAWNS)


if __name__ == "__main__":
    sys.exit(main())
