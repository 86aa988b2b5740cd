#!/usr/bin/env python3
"""Hold `proofmate pawns check` and `bound` to John Tromp's proved and sampled positions.

Example:
  scripts/check_pawns.py target/release/proofmate DATA/positions

The folder has `Texel.out.923` and `sortedRnd10kFENs` from github.com/tromp/ChessPositionRanking.
No position of a proof game may be excluded, and after each rule the share of the samples that is
left must agree with the bound. The exit status is 1 if either fails.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import chess

TROMP_BOUND = 8.7267e45
"""The size of the list that the samples are drawn from. It holds some positions more than once."""
MOST_STANDARD_ERRORS = 3.0
PROOF_MARK = " legal: proof:"

Answer = dict[str, Any]


def pawns(engine: str, subcommand: str, lines: list[str]) -> list[Answer]:
    command = [engine, "pawns", subcommand, "--json"]
    text = "".join(f"{line}\n" for line in lines)
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def positions_of_proof(line: str) -> list[str]:
    """Those of the game after each move, and then the proved position as it is written."""
    fen, _, moves = line.partition(PROOF_MARK)
    board, positions = chess.Board(), []
    for move in moves.split():
        board.push_san(move)
        positions.append(board.fen(en_passant="fen"))
    if board.board_fen() != fen.split()[0]:
        raise ValueError(f"the proof game does not reach {fen}")
    return [*positions, fen]


def check_proofs(engine: str, path: Path) -> bool:
    proofs = [line for line in path.read_text().splitlines() if PROOF_MARK in line]
    positions = [fen for line in proofs for fen in positions_of_proof(line)]
    answers = pawns(engine, "check", positions)
    excluded = [answer for answer in answers if answer["verdict"] != "not-excluded"]
    for answer in excluded:
        print(f"FAILED {answer}")
    print(f"{len(proofs)} proof games, {len(answers)} positions, {len(excluded)} excluded")
    return bool(proofs) and len(answers) == len(positions) and not excluded


def check_samples(engine: str, path: Path) -> bool:
    samples = path.read_text().splitlines()
    # A sample's last field says how often the list holds it.
    weights = [TROMP_BOUND / int(sample.split()[-1]) for sample in samples]
    broken_rules = [answer["rule"] for answer in pawns(engine, "check", samples)]
    [bound] = pawns(engine, "bound", [])
    print("rule             samples left   sampled, 95%        counted")
    all_agree = True
    for row in bound["rules"]:
        pairs = zip(weights, broken_rules, strict=True)
        weights = [0.0 if rule == row["rule"] else weight for weight, rule in pairs]
        # Tromp's list has already been through the rule of opposed files.
        if row["rule"] == "material":
            continue
        estimate, counted = statistics.fmean(weights), int(row["bound"])
        error = statistics.stdev(weights) / math.sqrt(len(weights))
        agrees = abs(estimate - counted) <= MOST_STANDARD_ERRORS * error
        all_agree &= agrees
        print(
            f"{row['rule']:<16} {sum(weight > 0 for weight in weights):>12}"
            f"   ({estimate / 1e45:.3f} ± {1.96 * error / 1e45:.3f})e45  {counted / 1e45:.3f}e45"
            + ("" if agrees else "  FAILED")
        )
    print(f"bound: {bound['bound']}")
    return all_agree and bound["bound"] == bound["rules"][-1]["bound"]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", help="the proofmate program")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        verdicts = [
            check_proofs(arguments.engine, arguments.folder / "Texel.out.923"),
            check_samples(arguments.engine, arguments.folder / "sortedRnd10kFENs"),
        ]
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"check_pawns.py: {error}")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
