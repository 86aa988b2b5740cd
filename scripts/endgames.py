#!/usr/bin/env python3
"""Play seeded won endings against a defender, and count those that end in mate.

Examples:
  scripts/endgames.py target/release/proofmate stockfish DATA/syzygy --count 200 --seconds 0.02
  scripts/endgames.py target/release/proofmate stockfish DATA/syzygy --elementary --count 100

The tables choose the positions, and the defender always has them. The engine has them too for
random four-man endings, all of which it must win. With --elementary it has none, and must win 95%
of each of the four elementary mates; with --unaided, 95% of the random endings. The exit status is
1 if it falls short.
"""

import argparse
import random
import sys
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

from referee import ending

DEFENCE = 0.02
"""Seconds for each of the defender's moves."""
ELEMENTARY = ["Q", "R", "BB", "BN"]


def won_position(rng: random.Random, tables: chess.syzygy.Tablebase, men: str) -> chess.Board:
    """White moves and wins. With no `men`, two are drawn at random."""
    while True:
        letters = "Kk" + (men or "".join(rng.choices("PPNBRQppnbrq", k=2)))
        board = chess.Board(None)
        for square, letter in zip(rng.sample(chess.SQUARES, len(letters)), letters, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid() and tables.probe_wdl(board) == 2:
            return board


def converts(board: chess.Board, engines: list[chess.engine.SimpleEngine], seconds: float) -> bool:
    game = object()
    while (outcome := ending(board)) is None:
        mover, time = (engines[0], seconds) if board.turn == chess.WHITE else (engines[1], DEFENCE)
        played = mover.play(board, chess.engine.Limit(time=time), game=game)
        board.push(played.move or sys.exit(f"no move in {board.fen()}"))
    if outcome.winner != chess.WHITE:
        print(f"{outcome.reason}: {board.root().fen()}")
    return outcome.winner == chess.WHITE


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("defender", help="a UCI engine with SyzygyPath")
    parser.add_argument("tables", type=Path)
    parser.add_argument("--elementary", action="store_true")
    parser.add_argument("--unaided", action="store_true", help="four men, without the tables")
    parser.add_argument("--count", type=int, default=100, help="of each kind")
    parser.add_argument("--seconds", type=float, default=0.1, help="for each of the engine's moves")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    rng, passes = random.Random(arguments.seed), True
    with (
        chess.syzygy.open_tablebase(str(arguments.tables)) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
        chess.engine.SimpleEngine.popen_uci(arguments.defender) as defender,
    ):
        is_unaided = arguments.elementary or arguments.unaided
        for player in [defender] if is_unaided else [engine, defender]:
            player.configure({"SyzygyPath": str(arguments.tables)})
        for men in ELEMENTARY if arguments.elementary else [""]:
            boards = [won_position(rng, tables, men) for _ in range(arguments.count)]
            won = sum(converts(board, [engine, defender], arguments.seconds) for board in boards)
            print(
                f"{f'K{men} against K' if men else 'Four men'}: {won} of {len(boards)}", flush=True
            )
            passes &= won >= len(boards) * (0.95 if is_unaided else 1)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
