#!/usr/bin/env python3
"""Hold `proofmate unwinnable` to the labelled positions and to their mirror images.

Example:
  scripts/check_unwinnable.py target/release/proofmate DATA/unwinnable

The exit status is 1 if an answer is wrong or undetermined, or if --quick misses more than one in a
hundred of the unwinnable sides from real games. The program replays each helpmate on shakmaty.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

MIRRORS = {
    "as given": (False, False),
    "colours swapped": (True, False),
    "files reversed": (False, True),
    "both": (True, True),
}
REVERSED_FILES = str.maketrans("abcdefgh", "hgfedcba")


def mirror(line: str, swaps_colours: bool, reverses_files: bool) -> str:
    """Castling has no image in the files, so a position with a right keeps them."""
    label, board, turn, castling, passed = [*line.split(), "-", "-"][:5]
    ranks = board.split("/")
    if swaps_colours:
        label = label[::-1].translate(str.maketrans("WB", "BW"))
        ranks = [rank.swapcase() for rank in reversed(ranks)]
        turn, castling = "b" if turn == "w" else "w", castling.swapcase()
        passed = passed.translate(str.maketrans("36", "63"))
    if reverses_files and castling == "-":
        ranks, passed = [rank[::-1] for rank in ranks], passed.translate(REVERSED_FILES)
    return " ".join([label, "/".join(ranks), turn, castling, passed])


def tally(engine: str, lines: list[str], *options: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labelled.txt")
        path.write_text("\n".join(lines))
        command = [engine, "unwinnable", "--json", "--test", str(path), *options]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    *faults, last = output.splitlines()
    for fault in faults:
        print(f"FAILED {fault}")
    figures: dict[str, float] = json.loads(last)
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("folder", type=Path, help="with hard.txt and lichess-labelled.txt")
    arguments = parser.parse_args()

    passes = True
    for name in ["hard.txt", "lichess-labelled.txt"]:
        lines = (arguments.folder / name).read_text().splitlines()
        for image, how in MIRRORS.items():
            figures = tally(arguments.engine, [mirror(line, *how) for line in lines])
            print(f"{name}, {image}: {figures}")
            passes &= figures["winnable"] + figures["unwinnable"] == 2 * len(lines)
        quick = tally(arguments.engine, lines, "--quick")
        found = quick["unwinnable"] / (quick["unwinnable"] + quick["missed_unwinnable"])
        print(f"{name}, --quick: {quick['wrong']} wrong, {found:.1%} of the unwinnable sides found")
        passes &= quick["wrong"] == 0 and (name == "hard.txt" or found >= 0.99)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
