#!/usr/bin/env python3
"""Compare `proofmate unwinnable` with chasolver on random blockades and few-man positions.

Example:
  scripts/unwinnable_crosscheck.py target/release/proofmate --count 100000

Every helpmate is replayed on python-chess, which settles any claim that it contradicts. The exit
status is 1 if a helpmate fails, or if chasolver wins a position that Proofmate calls unwinnable.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator

import chess

from unwinnability import ask_chasolver, ask_proofmate, build_chasolver, is_helpmate, write_query

BATCH = 2000
CORNER = [square for square in chess.SQUARES if square % 8 < 4 and square < 32]


def wall(rng: random.Random) -> dict[int, str]:
    """Locked pawns from edge to edge, sometimes with a hole."""
    men: dict[int, str] = {}
    rank, file = rng.randint(1, 5), rng.randint(0, 1)
    while file < 8:
        if rng.random() < 0.97:
            men |= {8 * rank + file: "P", 8 * rank + 8 + file: "p"}
        if rng.random() < 0.5:
            file += 2
        else:
            file, rank = file + 1, rng.choice([r for r in (rank - 1, rank + 1) if 1 <= r <= 5])
    return men


def random_board(rng: random.Random) -> chess.Board:
    men: dict[int, str] = {}
    area, kind = list(chess.SQUARES), rng.random()
    if kind < 0.6:
        men, extras = wall(rng), rng.choices("PPPBBBBBNRpppbbbbbnr", k=rng.randint(0, 4))
    elif kind < 0.8:
        extras = rng.choices("PBBNNRQpbbnnrq", k=rng.randint(1, 3))
    else:
        area = rng.choice([CORNER, [63 - square for square in CORNER]])
        extras = rng.choices("PPBBNRQppbbnrq", k=rng.randint(2, 6))
    letters = ["K", "k", *extras]
    men |= zip(rng.sample([s for s in area if s not in men], len(letters)), letters, strict=True)
    board = chess.Board(None)
    for square, letter in men.items():
        board.set_piece_at(chess.SQUARES[square], chess.Piece.from_symbol(letter))
    board.turn = rng.choice([chess.WHITE, chess.BLACK])
    return board


def random_queries(rng: random.Random) -> Iterator[str]:
    while True:
        board = random_board(rng)
        if board.is_valid():
            yield write_query(board, rng.choice([chess.WHITE, chess.BLACK]))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=69)
    arguments = parser.parse_args()

    peer, stream = build_chasolver(), random_queries(random.Random(arguments.seed))
    pairs: Counter[tuple[str, str]] = Counter()
    faults = 0
    for done in range(0, arguments.count, BATCH):
        queries = [next(stream) for _ in range(min(BATCH, arguments.count - done))]
        answers = ask_proofmate(arguments.engine, queries, "--threads", "1")
        for query, ours, theirs in zip(queries, answers, ask_chasolver(peer, queries), strict=True):
            pair = ours.verdict, theirs.verdict
            pairs[pair] += 1
            is_false = ours.verdict == "winnable" and not is_helpmate(query, ours.helpmate)
            faults += is_false or pair == ("unwinnable", "winnable")
            if is_false or ours.verdict != theirs.verdict or "undetermined" in pair:
                print(
                    f"{'FALSE HELPMATE ' * is_false}{' against '.join(pair)}: {query}", flush=True
                )
        print(f"{done + len(queries)} done", file=sys.stderr)
    for (our_verdict, their_verdict), count in pairs.most_common():
        print(f"{count} Proofmate {our_verdict}, chasolver {their_verdict}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
