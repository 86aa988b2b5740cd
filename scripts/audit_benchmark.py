#!/usr/bin/env python3
"""Measure the speed and the memory of `proofmate audit`, on a file and on one ten times as long.

Example:
  scripts/audit_benchmark.py target/release/proofmate --peer pgn-extract

The games are seeded random ones in Lichess's form, with its tags and a clock after every move.
All are decisive, so each needs a helpmate. The peer only reads and replays them.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

import chess

DIFFERENT_GAMES = 1000


def random_game(rng: random.Random) -> str:
    board, words, result = chess.Board(), [], rng.choice(["1-0", "0-1"])
    for ply in range(rng.randint(30, 110)):
        move = rng.choice(list(board.legal_moves))
        text = board.san(move)
        board.push(move)
        if board.is_game_over():
            break
        clock = f"{{ [%clk 0:0{2 - ply // 40}:{rng.randrange(60):02}] }}"
        words.append(f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {text} {clock}")
    tags = {
        "Event": "Rated Blitz game",
        "Site": f"https://example.org/{rng.getrandbits(32):08x}",
        **dict.fromkeys(["Date", "UTCDate"], "2025.01.31"),
        "Round": "-",
        **{side: f"player{rng.randrange(10**6)}" for side in ["White", "Black"]},
        "Result": result,
        "UTCTime": "12:34:56",
        **{f"{side}Elo": str(rng.randint(800, 2400)) for side in ["White", "Black"]},
        **{f"{side}RatingDiff": f"{rng.randint(-9, 9):+}" for side in ["White", "Black"]},
        "ECO": "A00",
        "Opening": "Irregular Opening: Random Variation",
        "TimeControl": "180+0",
        "Termination": rng.choice(["Normal", "Normal", "Time forfeit"]),
    }
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{head}\n{' '.join(words)} {result}\n\n"


def peak_kilobytes(pid: int) -> int:
    """From Linux. The figure that `wait4` gives would include this script's own memory."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


def measure(title: str, command: list[str], games: int) -> None:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, peak_kilobytes(process.pid))
        time.sleep(0.01)
    _, status, usage = ended
    seconds = time.perf_counter() - started
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    print(
        f"{title}, {games} games: {games / seconds:.0f} a second, "
        f"{1e6 * (usage.ru_utime + usage.ru_stime) / games:.0f} µs of processor time each, "
        f"{peak / 1024:.1f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("--peer", help="the pgn-extract program")
    parser.add_argument("--thousands", type=int, default=30, help="of games in the shorter file")
    arguments = parser.parse_args()

    rng = random.Random(69)
    text = "".join(random_game(rng) for _ in range(DIFFERENT_GAMES))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pgn")
        for copies in [arguments.thousands, 10 * arguments.thousands]:
            with path.open("w") as file:
                file.writelines([text] * copies)
            games = copies * DIFFERENT_GAMES
            measure("Proofmate", [arguments.engine, "audit", str(path)], games)
            if arguments.peer and copies == arguments.thousands:
                measure("pgn-extract", [arguments.peer, "-r", "-s", "--quiet", str(path)], games)


if __name__ == "__main__":
    main()
