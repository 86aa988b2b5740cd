#!/usr/bin/env python3
"""Hold `proofmate solve` to Popeye's answers, and compare their times.

Example:
  scripts/check_problems.py target/release/proofmate DATA/problems --stockfish stockfish

The folder has `solved.jsonl`, and `popeye/` with inputs and Popeye's output for each. The exit
status is 1 if an answer differs; times never fail.
"""

import argparse
import io
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from check_proofs import check_all

REFERENCE_BENCH_SECONDS = 4.1
"""`stockfish bench` on the machine where Popeye was timed."""
SLOW_POPEYE_SECONDS = 3.0
LONGEST_PROOF_CHECKED = 4

Problem = dict[str, Any]


def solve(engine: str, *arguments: str, text: str = "") -> str:
    command = [engine, "solve", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout


def check_problem(engine: str, problem: Problem, threads: int) -> tuple[bool, float]:
    """Whether the answer is right, and the wall time of its process."""
    options = ["--keys-only", "--format", "json", "--threads", str(threads)]
    started = time.perf_counter()
    output = solve(engine, problem["fen"], "--stip", problem["stipulation"], *options)
    seconds = time.perf_counter() - started
    answer, field = json.loads(output or "{}"), "keys" if "keys" in problem else "solutions"
    verdict = "solved" if problem[field] else "no-solution"
    is_right = answer.get("verdict") == verdict and sorted(answer[field]) == sorted(problem[field])
    if not is_right:
        print(f"FAILED {problem['fen']} {problem['stipulation']}: {output}")
    return is_right, seconds


def outline(output: str) -> list[tuple[str, ...]]:
    """Each line under the lines that it is indented below: the tree, whatever the moves' order."""
    paths, above = [], list[str]()
    for line in output.splitlines():
        indent = len(line) - len(line.lstrip())
        above = [parent for parent in above if len(parent) - len(parent.lstrip()) < indent]
        above.append(line)
        paths.append(tuple(above))
    return sorted(paths)


def check_popeye_file(engine: str, path: Path) -> bool:
    expected = path.with_suffix(".out").read_text()
    is_right = outline(solve(engine, str(path), "--format", "popeye")) == outline(expected)
    if not is_right:
        print(f"FAILED {path}")
    return is_right


def check_exported_proofs(engine: str, problems: list[Problem]) -> bool:
    short = [f"#{moves}" for moves in range(1, LONGEST_PROOF_CHECKED + 1)]
    chosen = [each for each in problems if each["stipulation"] in short and each["keys"]]
    lines = "".join(f"{problem['fen']} {problem['stipulation']}\n" for problem in chosen)
    return check_all(io.StringIO(solve(engine, "-", "--format", "pgn", text=lines)))


def report_times(engine: str, stockfish: str, timed: list[tuple[Problem, float]]) -> None:
    bench = subprocess.run([stockfish, "bench"], capture_output=True, text=True, check=True).stderr
    bench_seconds = int(re.findall(r"Total time \(ms\) *: (\d+)", bench)[-1]) / 1000
    popeye = sum(problem["popeye_seconds"] for problem, _ in timed)
    scaled, ours = popeye * bench_seconds / REFERENCE_BENCH_SECONDS, sum(s for _, s in timed)
    print(f"Stockfish's bench takes {bench_seconds:.2f} s, so Popeye would take {scaled:.1f} s")
    print(f"one thread: {ours:.2f} s, 1/{scaled / ours:.1f} of that")
    slow = [problem for problem, _ in timed if problem["popeye_seconds"] >= SLOW_POPEYE_SECONDS]
    times = [[check_problem(engine, problem, threads)[1] for threads in (1, 2)] for problem in slow]
    one, two = map(sum, zip(*times, strict=True))
    print(f"the {len(slow)} slowest: {one:.2f} s, and {two:.2f} s on two threads: {one / two:.2f}x")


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
        problems = [json.loads(line) for line in (folder / "solved.jsonl").read_text().splitlines()]
        results = [check_problem(engine, problem, 1) for problem in problems]
        if arguments.stockfish:
            timed = [
                (problem, result[1]) for problem, result in zip(problems, results, strict=True)
            ]
            report_times(engine, arguments.stockfish, timed)
        verdicts = [is_right for is_right, _ in results]
        verdicts += [check_popeye_file(engine, path) for path in folder.glob("popeye/*.inp")]
        verdicts.append(check_exported_proofs(engine, problems))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"check_problems.py: {error}")
    print(f"{sum(verdicts)} passed, {len(verdicts) - sum(verdicts)} failed")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
