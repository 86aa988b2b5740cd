#!/usr/bin/env python3
"""Hold `proofmate solve` to Popeye's answers, and compare their times.

Example:
  scripts/check_problems.py target/release/proofmate DATA/problems --stockfish stockfish

The folder has `solved.jsonl` and `composed.jsonl`, and `popeye/` and `popeye-more/` with inputs and
Popeye's output for each. The exit status is 1 if an answer differs; times never fail.
"""

import argparse
import io
import json
import re
import resource
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from check_proofs import check_all

SOLVED_BENCH_SECONDS = 4.1
"""The time of `stockfish bench` on the machine where Popeye was timed on `solved.jsonl`."""
COMPOSED_BENCH_SPEED = 1.3e6
"""Its nodes per second on the machine where Popeye was timed on `composed.jsonl`."""
SLOW_POPEYE_SECONDS = 3.0
LONGEST_PROOF_CHECKED = 4

Problem = dict[str, Any]


class Run(NamedTuple):
    output: str
    errors: str
    processor_seconds: float
    wall_seconds: float


class Result(NamedTuple):
    problem: Problem
    is_right: bool
    run: Run


def run(*command: str, text: str = "") -> Run:
    def clocks() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime, time.perf_counter()

    before = clocks()
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    after = clocks()
    return Run(done.stdout, done.stderr, after[0] - before[0], after[1] - before[1])


def check_problem(engine: str, problem: Problem, threads: int = 1) -> Result:
    options = ["--keys-only", "--format", "json", "--threads", str(threads)]
    done = run(engine, "solve", problem["fen"], "--stip", problem["stipulation"], *options)
    answer, field = json.loads(done.output or "{}"), "keys" if "keys" in problem else "solutions"
    verdict = "solved" if problem[field] else "no-solution"
    is_right = answer.get("verdict") == verdict and sorted(answer[field]) == sorted(problem[field])
    if not is_right:
        print(f"FAILED {problem['fen']} {problem['stipulation']}: {done.output}{done.errors}")
    return Result(problem, is_right, done)


def check_collection(engine: str, path: Path) -> list[Result]:
    return [check_problem(engine, json.loads(line)) for line in path.read_text().splitlines()]


def outline(lines: list[str]) -> list[tuple[str, ...]]:
    """Each line under the lines that it is indented below: the tree, whatever the moves' order."""
    paths, above = [], list[str]()
    for line in lines:
        indent = len(line) - len(line.lstrip())
        above = [parent for parent in above if len(parent) - len(parent.lstrip()) < indent]
        above.append(line)
        paths.append(tuple(above))
    return sorted(paths)


def check_whole_output(engine: str, path: Path) -> bool:
    output = run(engine, "solve", str(path), "--format", "popeye").output
    expected = path.with_suffix(".out").read_text()
    return outline(output.splitlines()) == outline(expected.splitlines())


def check_as_olive_calls_it(engine: str, path: Path) -> bool:
    """Compares the twins' labels and the moves; the banner and the closing lines differ."""

    def play(output: str) -> list[tuple[str, ...]]:
        lines = output.splitlines()[1:]
        return outline([line for line in lines if re.match(r" +\S|\+?[a-z]\)", line)])

    expected = play(path.with_suffix(".out").read_text())
    return bool(expected) and play(run(engine, "-maxmem", "1024M", str(path)).output) == expected


def check_popeye_files(engine: str, folder: Path) -> list[bool]:
    verdicts = []
    for name, check in ("popeye", check_whole_output), ("popeye-more", check_as_olive_calls_it):
        for path in sorted(path for path in (folder / name).iterdir() if path.suffix == ".inp"):
            verdicts.append(check(engine, path))
            if not verdicts[-1]:
                print(f"FAILED {path}")
    return verdicts


def check_exported_proofs(engine: str, problems: list[Problem]) -> bool:
    short = [f"#{moves}" for moves in range(1, LONGEST_PROOF_CHECKED + 1)]
    chosen = [each for each in problems if each["stipulation"] in short and each["keys"]]
    lines = "".join(f"{problem['fen']} {problem['stipulation']}\n" for problem in chosen)
    return check_all(io.StringIO(run(engine, "solve", "-", "--format", "pgn", text=lines).output))


def print_row(name: str, results: list[Result], scale: float) -> None:
    ours = [result.run.processor_seconds for result in results]
    popeye = scale * sum(result.problem["popeye_seconds"] for result in results)
    ratio = sum(ours) / popeye
    print(f"{name:13}{len(ours):9}{sum(ours):11.3f}{popeye:9.2f}{ratio:7.3f}{max(ours):9.3f}")


def report_times(engine: str, stockfish: str, solved: list[Result], composed: list[Result]) -> None:
    bench = run(stockfish, "bench")
    seconds = bench.processor_seconds - run(stockfish, "quit").processor_seconds
    speed = int(re.findall(r"Nodes searched *: (\d+)", bench.errors)[-1]) / seconds
    print(f"Stockfish's bench takes {seconds:.2f} s, at {speed / 1e6:.2f} M nodes/s")

    print("processor time on one thread, in seconds; Popeye's is scaled by that bench")
    print("              problems  Proofmate   Popeye  ratio  slowest")
    print_row("solved.jsonl", solved, seconds / SOLVED_BENCH_SECONDS)
    genres = defaultdict(list)
    for result in composed:
        genres[result.problem["stipulation"].rstrip("0123456789.")].append(result)
    for genre, results in sorted(genres.items()):
        print_row(genre, results, COMPOSED_BENCH_SPEED / speed)

    slow = [
        each.problem for each in solved if each.problem["popeye_seconds"] >= SLOW_POPEYE_SECONDS
    ]
    one, two = (
        sum(check_problem(engine, problem, threads).run.wall_seconds for problem in slow)
        for threads in (1, 2)
    )
    print(f"the {len(slow)} slowest, wall time: {one:.2f} s; on two threads {two:.2f} s")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", help="the proofmate program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stockfish", help="report times, scaled by this program's bench")
    arguments = parser.parse_args()
    engine, folder = arguments.engine, arguments.folder
    try:
        solved = check_collection(engine, folder / "solved.jsonl")
        composed = check_collection(engine, folder / "composed.jsonl")
        if arguments.stockfish:
            report_times(engine, arguments.stockfish, solved, composed)
        verdicts = [result.is_right for result in solved + composed]
        verdicts += check_popeye_files(engine, folder)
        verdicts.append(check_exported_proofs(engine, [result.problem for result in solved]))
    except (OSError, ValueError) as error:
        sys.exit(f"check_problems.py: {error}")
    print(f"{sum(verdicts)} passed, {len(verdicts) - sum(verdicts)} failed")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
