#!/usr/bin/env python3
"""Time `proofmate unwinnable` beside chasolver, on one thread.

Example:
  scripts/unwinnable_benchmark.py target/release/proofmate DATA/unwinnable

The first run builds chasolver. Each program times its own checks, without reading and printing.
"""

import argparse
import resource
from pathlib import Path

from unwinnability import Answer, ask_chasolver, ask_proofmate, build_chasolver, read_labelled


def total(answers: list[Answer]) -> float:
    return sum(answer.seconds for answer in answers)


def describe(answers: list[Answer]) -> str:
    undetermined = sum(answer.verdict == "undetermined" for answer in answers)
    return (
        f"{total(answers):.3f} s in all, {1e6 * total(answers) / len(answers):.2f} µs on average, "
        f"{1e3 * max(answer.seconds for answer in answers):.1f} ms at worst, "
        f"{undetermined} undetermined"
    )


def report(title: str, ours: list[Answer], theirs: list[Answer]) -> None:
    print(f"{title}: {total(ours) / total(theirs):.2f} of chasolver's time")
    print(f"  Proofmate: {describe(ours)}\n  chasolver: {describe(theirs)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("folder", type=Path, help="with hard.txt and lichess-final-positions.txt")
    arguments = parser.parse_args()

    # First, since the system tells only the peak of all children so far.
    hard = [query for query, _ in read_labelled(arguments.folder / "hard.txt")]
    ours = ask_proofmate(arguments.engine, hard, "--threads", "1")
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    peer = build_chasolver()
    report(f"hard.txt, in {megabytes} MB", ours, ask_chasolver(peer, hard))

    fens = (arguments.folder / "lichess-final-positions.txt").read_text().splitlines()
    finals = [f"{fen} {'black' if fen.split()[1] == 'w' else 'white'}" for fen in fens]
    for options in [[], ["--quick"]]:
        ours = ask_proofmate(arguments.engine, finals, "--threads", "1", *options)
        report(" ".join(["Real games", *options]), ours, ask_chasolver(peer, finals, *options))


if __name__ == "__main__":
    main()
