#!/usr/bin/env python3
"""Measure speed, scaling, start-up and memory beside a peer, in one run.

Example:
  scripts/speed.py target/release/proofmate --peer stockfish --openings book.epd

The engines take turns, so that both meet the same load on the machine. The exit status is 1 if a
target is missed.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import chess
import chess.engine

from positions import read_positions

HASH_MEGABYTES = 64
MIN_SPEED_RATIO = 2.0
MIN_TWO_THREAD_RATIO = 1.8
MAX_GREETING_MILLISECONDS = 50.0
MAX_EXTRA_MEGABYTES = 40.0


def bench_speed(command: str) -> float:
    """Nodes a second in an engine's own `bench`, from our last line or from Stockfish's."""
    done = subprocess.run([command, "bench"], capture_output=True, text=True, check=True)
    found = re.search(r"nodes (\d+) nps\s*\Z|Nodes/second\s*: (\d+)", done.stderr + done.stdout)
    if not found:
        raise ValueError(f"{command} bench printed no speed")
    return float(found[1] or found[2])


def greeting_milliseconds(command: str) -> float:
    """From starting the process to `uciok`."""
    started = time.perf_counter()
    with subprocess.Popen([command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b"uci\n")
        process.stdin.flush()
        if not any(line.strip() == b"uciok" for line in process.stdout):
            raise ValueError(f"{command} never said uciok")
        return 1000 * (time.perf_counter() - started)


def peak_megabytes(engine: chess.engine.SimpleEngine) -> float:
    """Needs Linux."""
    status = Path(f"/proc/{engine.transport.get_pid()}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def search_speeds(
    setups: list[tuple[str, int]], boards: list[chess.Board], seconds: float
) -> list[tuple[float, float]]:
    """Nodes a second by the wall clock, and peak memory, for each command and thread count."""
    engines: list[chess.engine.SimpleEngine] = []
    try:
        for command, threads in setups:
            engines.append(chess.engine.SimpleEngine.popen_uci(command))
            engines[-1].configure({"Hash": HASH_MEGABYTES, "Threads": threads})
        speeds: list[list[float]] = [[] for _ in engines]
        for board in boards:
            for engine, measured in zip(engines, speeds, strict=True):
                engine.ping()
                started = time.perf_counter()
                nodes = engine.analyse(board, chess.engine.Limit(time=seconds))["nodes"]
                measured.append(nodes / (time.perf_counter() - started))
        return [
            (statistics.mean(measured), peak_megabytes(engine))
            for engine, measured in zip(engines, speeds, strict=True)
        ]
    finally:
        for engine in engines:
            engine.close()


def measure(ours: str, peer: str, boards: list[chess.Board], seconds: float) -> bool:
    def judge(what: str, figures: str, target: str, is_met: bool) -> bool:
        print(f"{what:<12}{figures:<52}{target:<18}{'ok' if is_met else 'MISSED'}", flush=True)
        return is_met

    def compare(what: str, speed: float, base: float, least: float) -> bool:
        figures = f"{speed / 1e6:.2f} against {base / 1e6:.2f} M nodes/s: {speed / base:.2f}x"
        return judge(what, figures, f"at least {least}x", speed >= least * base)

    benches = [(bench_speed(ours), bench_speed(peer)) for _ in range(5)]
    greetings = [(greeting_milliseconds(ours), greeting_milliseconds(peer)) for _ in range(11)]
    our_bench, peer_bench = map(statistics.median, zip(*benches, strict=True))
    greeting, peer_greeting = map(statistics.median, zip(*greetings, strict=True))
    one, theirs, two = search_speeds([(ours, 1), (peer, 1), (ours, 2)], boards, seconds)
    extra, peer_extra = one[1] - HASH_MEGABYTES, theirs[1] - HASH_MEGABYTES
    verdicts = [
        compare("bench", our_bench, peer_bench, MIN_SPEED_RATIO),
        compare("openings", one[0], theirs[0], MIN_SPEED_RATIO),
        compare("two threads", two[0], one[0], MIN_TWO_THREAD_RATIO),
        judge(
            "uciok",
            f"{greeting:.1f} against {peer_greeting:.1f} ms",
            f"at most {MAX_GREETING_MILLISECONDS:g} ms",
            greeting <= MAX_GREETING_MILLISECONDS,
        ),
        judge(
            "memory",
            f"Hash + {extra:.1f} against Hash + {peer_extra:.1f} MB",
            f"at most {MAX_EXTRA_MEGABYTES:g} MB",
            extra <= MAX_EXTRA_MEGABYTES,
        ),
    ]
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", help="the proofmate program")
    parser.add_argument("--peer", required=True, help="the Stockfish program")
    parser.add_argument("--openings", type=Path, required=True, help="a file of FEN or EPD lines")
    parser.add_argument("--positions", type=int, default=20, help="how many of them to search")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each search")
    arguments = parser.parse_args()
    if arguments.positions < 1 or not arguments.seconds > 0:
        parser.error("--positions and --seconds must be positive")
    try:
        boards = read_positions(arguments.openings)
        boards = random.Random(1).sample(boards, min(arguments.positions, len(boards)))
        return int(not measure(arguments.engine, arguments.peer, boards, arguments.seconds))
    except (ValueError, OSError, subprocess.CalledProcessError, chess.engine.EngineError) as error:
        sys.exit(f"speed.py: {error}")


if __name__ == "__main__":
    sys.exit(main())
