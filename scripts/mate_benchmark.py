#!/usr/bin/env python3
"""Send `go mate N movetime T` for a seeded sample of mates, and replay every line reported.

Example:
  scripts/mate_benchmark.py target/release/proofmate matetrack.epd --peer stockfish

Each line of the file is `FEN bm #N;`, with the best known length, negative if the mover is mated.
The exit status is 1 if our engine gives a false score or a broken line.
"""

import argparse
import collections
import random
import re
import sys
from pathlib import Path

import chess
import chess.engine

from positions import read_text

HASH_MEGABYTES = 256
LONG_MOVES = 10


def read_mates(path: Path) -> list[tuple[chess.Board, int]]:
    mates = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if found := re.fullmatch(r"(.*?)\s+bm\s+#(-?\d+)\b.*", line.strip()):
            mates.append((chess.Board(found[1]), int(found[2])))
        elif line.strip():
            raise ValueError(f"{path}, line {number}: expected 'FEN bm #N;'")
    return mates


def fault_of(board: chess.Board, best: int, mate: int, line: list[chess.Move]) -> str | None:
    """What is wrong with a reported mate. One shorter than the best known counts as false."""
    if mate * best <= 0 or abs(mate) < abs(best):
        return "false scores"
    board = board.copy()
    for move in line:
        if not board.is_legal(move) or board.is_repetition(3) or board.is_fifty_moves():
            return "broken lines"
        board.push(move)
    is_whole = board.is_checkmate() and len(line) == (2 * mate - 1 if mate > 0 else -2 * mate)
    return None if is_whole else "broken lines"


def attempt(
    engine: chess.engine.SimpleEngine, board: chess.Board, best: int, limit: chess.engine.Limit
) -> set[str]:
    """Which of the counted things happened."""
    events, mate = set(), None
    with engine.analysis(board, limit, game=object()) as analysis:
        for info in analysis:
            if info.get("string", "").startswith("no mate") and best > 0:
                events.add("false scores")
            if "score" in info and not (info.get("lowerbound") or info.get("upperbound")):
                mate = info["score"].relative.mate()
                if mate is not None and (fault := fault_of(board, best, mate, info.get("pv", []))):
                    events.add(fault)
    if mate == best:
        events |= {"best", "long"} if abs(best) >= LONG_MOVES else {"best"}
    return events | ({"any"} if mate else set())


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", help="the proofmate program")
    parser.add_argument("problems", type=Path)
    parser.add_argument(
        "--peer", action="append", default=[], help="a UCI engine that takes turns with ours"
    )
    parser.add_argument("--plain", action="store_true", help="send `go movetime T` instead")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--nodes", type=int, help="run an ordinary search of this size instead")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    commands = [arguments.engine, *arguments.peer]
    engines: list[chess.engine.SimpleEngine] = []
    tallies = [collections.Counter[str]() for _ in commands]
    try:
        mates = read_mates(arguments.problems)
        mates = random.Random(arguments.seed).sample(mates, min(arguments.count, len(mates)))
        for command in commands:
            engines.append(chess.engine.SimpleEngine.popen_uci(command))
            engines[-1].configure({"Hash": HASH_MEGABYTES, "Threads": arguments.threads})
        for board, best in mates:
            limit = chess.engine.Limit(
                mate=None if arguments.plain else abs(best), time=arguments.seconds
            )
            if arguments.nodes:
                limit = chess.engine.Limit(nodes=arguments.nodes)
            for engine, tally in zip(engines, tallies, strict=True):
                events = attempt(engine, board, best, limit)
                tally.update(events)
                if engine is engines[0] and (wrong := events - {"best", "long", "any"}):
                    print(f"{', '.join(wrong)}: {board.fen()} #{best}", file=sys.stderr)
    except (OSError, ValueError, chess.engine.EngineError) as error:
        sys.exit(f"mate_benchmark.py: {error}")
    finally:
        for engine in engines:
            engine.close()

    long_mates = sum(abs(best) >= LONG_MOVES for _, best in mates)
    for command, tally in zip(commands, tallies, strict=True):
        print(
            f"{command}: the best known length on {tally['best']} of {len(mates)}, and on "
            f"{tally['long']} of the {long_mates} from {LONG_MOVES} moves; "
            f"any mate on {tally['any']}; "
            f"{tally['false scores']} false scores, {tally['broken lines']} broken lines"
        )
    return int(tallies[0]["false scores"] + tallies[0]["broken lines"] > 0)


if __name__ == "__main__":
    sys.exit(main())
