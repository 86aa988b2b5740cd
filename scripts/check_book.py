#!/usr/bin/env python3
"""Hold the engine's reading of a Polyglot book to python-chess's, along seeded lines of the book.

Example:
  scripts/check_book.py target/release/proofmate /usr/share/games/gnuchess/book.bin
"""

import argparse
import random
import subprocess
import sys

import chess
import chess.polyglot


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine")
    parser.add_argument("book")
    parser.add_argument("--lines", type=int, default=200)
    arguments = parser.parse_args()

    rng, expected = random.Random(1), []
    commands = ["xboard", f"option BookFile={arguments.book}"]
    with chess.polyglot.open_reader(arguments.book) as book:
        for _ in range(arguments.lines):
            board = chess.Board()
            commands += ["new", "force"]
            while entries := list(book.find_all(board)):
                expected.append(sorted(board.san(entry.move) for entry in entries))
                weights = [entry.weight for entry in entries]
                board.push(rng.choices(entries, weights)[0].move)
                commands += ["bk", f"usermove {board.peek()}"]
                if board.is_repetition(2):
                    break
    text = "\n".join([*commands, "quit", ""])
    output = subprocess.run(
        arguments.engine, input=text, capture_output=True, text=True, check=True
    )
    lists = output.stdout.split("\n\n")[:-1]
    found = [sorted(line.split()[0] for line in lines.splitlines()) for lines in lists]
    agreed = sum(ours == theirs for ours, theirs in zip(found, expected, strict=False))
    print(f"The same moves in {agreed} of {len(expected)} positions")
    return 0 if found == expected and expected else 1


if __name__ == "__main__":
    sys.exit(main())
