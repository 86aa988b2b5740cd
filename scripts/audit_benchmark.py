#!/usr/bin/env python3
"""Measure the speed and the memory of `proofmate audit`, on a file and on one ten times as long.

Example:
  scripts/audit_benchmark.py target/release/proofmate DATA/games --peer pgn-extract

The games are real ones from a PGN file or a folder of them, such as the start of a month of the
Lichess database, repeated to the wanted number. The peer only reads and replays them.
"""

import argparse
import math
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path


def count_games(engine: str, text: bytes) -> int:
    """Takes the number from the audit's own summary, so that it is that of the games it judges."""
    done = subprocess.run([engine, "audit"], input=text, capture_output=True, check=False)
    summary = re.search(rb"^(\d+) games?: ", done.stderr, re.MULTILINE)
    if done.returncode != 0 or not summary:
        raise SystemExit(f"the games cannot be audited:\n{done.stderr.decode(errors='replace')}")
    return int(summary[1])


def peak_kilobytes(pid: int) -> int:
    """Asks Linux, because the figure that `wait4` gives would include this script's own memory."""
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
    processor = usage.ru_utime + usage.ru_stime
    print(
        f"{title}, {games} games: {games / seconds:.0f} a second in {seconds:.1f} s; "
        f"{processor:.1f} s of processor time, {1e6 * processor / games:.0f} µs each; "
        f"{peak / 1024:.1f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("games", type=Path, help="a PGN file, or a folder of them")
    parser.add_argument("--peer", help="the pgn-extract program")
    parser.add_argument("--thousands", type=int, default=30, help="of games in the shorter file")
    arguments = parser.parse_args()

    files = sorted(arguments.games.glob("*.pgn")) if arguments.games.is_dir() else [arguments.games]
    text = b"".join(file.read_bytes() + b"\n" for file in files)
    different_games = count_games(arguments.engine, text)
    fewer_copies = math.ceil(1000 * arguments.thousands / different_games)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pgn")
        for copies in [fewer_copies, 10 * fewer_copies]:
            with path.open("wb") as file:
                file.writelines([text] * copies)
            games = copies * different_games
            measure("Proofmate", [arguments.engine, "audit", str(path)], games)
            if arguments.peer and copies == fewer_copies:
                measure("pgn-extract", [arguments.peer, "-r", "-s", "--quiet", str(path)], games)


if __name__ == "__main__":
    main()
