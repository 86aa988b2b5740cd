#!/usr/bin/env python3
"""Hold the PGN reader to python-chess, and have it and pgn-extract read what `play` saves.

Example:
  scripts/check_pgn.py target/release/proofmate DATA

The folder has `pgn/`, with games as other programs save them, and `cases.jsonl`. The exit status
is 1 if anything differs or either reader complains.
"""

import argparse
import io
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import chess.pgn
import chess.polyglot

RANDOM_GAMES = 40
MAX_RANDOM_PLIES = 160
FEN = re.compile(r"(?:\w+/){7}\w+ [wb] \S+ \S+ \d+ \d+")
REWRITTEN_TAGS = {"Variant", "SetUp", "FEN"}

Check = tuple[str, bool]


def run(*command: str, text: str = "") -> str:
    result = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    return (result.stdout + result.stderr).decode()


def show(engine: str, path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run(engine, "show", str(path), "--json").splitlines()]


def read_games(text: str) -> list[chess.pgn.Game]:
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def outline(node: chess.pgn.GameNode) -> list[object]:
    """The moves with their glyphs, the words of their comments, and their variations."""
    before = node.starting_comments if isinstance(node, chess.pgn.ChildNode) else []
    remarks = " ".join(before + node.comments).split()
    return [node.move, node.nags, remarks, [outline(child) for child in node.variations]]


def agrees(shown: dict[str, Any], board: chess.Board) -> bool:
    return bool(
        shown["fen"] == board.fen()
        and shown["plies"] == len(board.move_stack)
        and shown["hash"] == f"{chess.polyglot.zobrist_hash(board):016x}"
        and sorted(shown["legal"]) == sorted(move.uci() for move in board.legal_moves)
    )


def save(engine: str, commands: list[str], *options: str) -> tuple[chess.pgn.Game, str, bool]:
    """What `play` saves after the commands, and whether both other readers accept it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved.pgn")
        text = "\n".join([*commands, f"save {path}"])
        run(engine, "play", "--color", "both", *options, text=text)
        saved = path.read_text(encoding="utf-8")
        complaints = run("pgn-extract", "-r", "-s", "--quiet", "--allownullmoves", str(path))
    (game,) = read_games(saved)
    print(complaints, end="")
    return game, saved, not game.errors and not complaints


def check_file(engine: str, path: Path) -> Iterator[Check]:
    games, shown = read_games(path.read_text(encoding="utf-8-sig")), show(engine, path)
    yield f"{path.name}: the number of games", len(games) == len(shown) > 0
    for number, (game, ours) in enumerate(zip(games, shown, strict=False), 1):
        name = f"{path.name}, game {number}"
        stated = {tag: value for tag, value in game.headers.items() if value.strip("?.")}
        has_tags = stated.items() <= ours["tags"].items() <= game.headers.items()
        yield f"{name}: read", has_tags and agrees(ours, game.end().board())
        again, _, is_accepted = save(engine, [f"load {path} {number}"])
        kept = all(again.headers[tag] == stated[tag] for tag in stated.keys() - REWRITTEN_TAGS)
        is_same = again.board() == game.board() and outline(again) == outline(game)
        yield f"{name}: saved", is_accepted and kept and is_same


def check_case(engine: str, case: dict[str, Any]) -> Iterator[Check]:
    """The expectation is prose; its plies, FEN, result, quoted values and spellings are checked."""
    expected = case["expect"]
    encoding = "latin-1" if "8859" in case["input"].get("encoding", "") else "utf-8"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.pgn")
        path.write_bytes(case["input"]["pgn"].encode(encoding))
        (shown,) = show(engine, path)
        game, saved, is_accepted = save(engine, [f"load {path}"])
    facts = [int(n) == shown["plies"] for n in re.findall(r"(\d+)[ -]pl", expected)]
    facts += [fen == shown["fen"] for fen in FEN.findall(expected)]
    facts += [result == shown["result"] for result in re.findall(r"result ([-01/2]+)", expected)]
    for tag, value in re.findall(r'(Event|Site|White) "([^"]+)"', expected):
        facts.append(shown["tags"][tag] == game.headers[tag] == value)
    facts += [f"{{{text}}}" in saved for text in re.findall(r'comment "([^"]+)"', expected)]
    for spellings in re.findall(r"Saved with ([\w-]+)|(\w+) is written", expected):
        facts.append("".join(spellings) in saved.split())
    if "one variation holding one sub-variation" in expected:
        facts.append(len(game.variations[0].variations[1].variations) == 2)
    yield f"{case['about']} Read", bool(facts) and all(facts)
    yield f"{case['about']} Saved", is_accepted and agrees(shown, game.end().board())


def check_random_game(engine: str, seed: int) -> Check:
    chance = random.Random(seed)
    start = chance.randrange(960) if seed % 2 else None
    board = chess.Board() if start is None else chess.Board.from_chess960_pos(start)
    while len(board.move_stack) < MAX_RANDOM_PLIES and not board.is_game_over(claim_draw=True):
        moves = list(board.legal_moves)
        rare = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        board.push(chance.choice(rare or moves))
    options = [] if start is None else ["--chess960", str(start)]
    game, _, is_accepted = save(engine, [move.uci() for move in board.move_stack], *options)
    return f"random game {seed}", is_accepted and game.end().board().fen() == board.fen()


def checks(engine: str, folder: Path) -> Iterator[Check]:
    paths = sorted(folder.glob("pgn/*.pgn"))
    lines = (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["kind"] == "pgn"]
    if not paths or not cases:
        raise ValueError(f"{folder} has no PGN files or no PGN cases")
    for path in paths:
        yield from check_file(engine, path)
    for case in cases:
        yield from check_case(engine, case)
    for seed in range(RANDOM_GAMES):
        yield check_random_game(engine, seed)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", help="the proofmate program")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        results = list(checks(arguments.engine, arguments.folder))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"check_pgn.py: {error}")
    failed = [name for name, is_right in results if not is_right]
    for name in failed:
        print(f"FAILED {name}")
    print(f"{len(results) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
