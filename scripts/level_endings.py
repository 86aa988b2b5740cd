#!/usr/bin/env python3
"""Let the levels play queen or rook against a bare king that defends perfectly.

Example:
  scripts/level_endings.py target/release/proofmate DATA/syzygy --levels 1 2 3 9 --count 20

The exit status is 1 if a level from 3 up fails to mate.
"""

import argparse
import collections
import random
import sys
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

from endgames import won_position
from referee import ending

FIRST_SURE_LEVEL = 3
LIMIT = chess.engine.Limit(time=10)
"""The levels stop at their own limits on nodes, long before this."""


def best_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    """Draws if it can, and otherwise puts the mate off for longest."""

    def merit(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), tables.probe_dtz(after)

    return max(board.legal_moves, key=merit)


def play_out(
    board: chess.Board, engine: chess.engine.SimpleEngine, tables: chess.syzygy.Tablebase
) -> str:
    """Why the game ended."""
    game = object()
    while (outcome := ending(board)) is None:
        if board.turn == chess.WHITE:
            board.push(engine.play(board, LIMIT, game=game).move or sys.exit("no move"))
        else:
            board.push(best_defence(board, tables))
    return "mate" if outcome.winner == chess.WHITE else outcome.reason


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("tables", type=Path)
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, 10))
    parser.add_argument("--count", type=int, default=20, help="games for each level and piece")
    parser.add_argument("--seed", type=int, default=1, help="for the starting positions")
    arguments = parser.parse_args()

    rng, passes = random.Random(arguments.seed), True
    with (
        chess.syzygy.open_tablebase(str(arguments.tables)) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        for level in arguments.levels:
            engine.configure({"Skill Level": level})
            for piece in "QR":
                boards = [won_position(rng, tables, piece) for _ in range(arguments.count)]
                endings = collections.Counter(play_out(board, engine, tables) for board in boards)
                longest = max(board.fullmove_number for board in boards)
                print(f"level {level}, {piece}: {dict(endings)}, {longest} moves at most")
                passes &= level < FIRST_SURE_LEVEL or endings["mate"] == len(boards)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
