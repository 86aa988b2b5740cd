"""Asking Proofmate and chasolver whether a side can still mate."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chess

SCRIPTS = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Answer:
    verdict: str
    seconds: float
    """For the check alone, as each program measures it."""
    helpmate: Sequence[str] = ()


def output_of(command: Sequence[str], queries: Sequence[str]) -> list[str]:
    text = "".join(f"{query}\n" for query in queries)
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


def ask_proofmate(engine: str, queries: Sequence[str], *options: str) -> list[Answer]:
    """Each query is `FEN white` or `FEN black`."""
    lines = output_of([engine, "unwinnable", "--json", *options], queries)
    return [Answer(o["verdict"], o["seconds"], o["helpmate"]) for o in map(json.loads, lines)]


def build_chasolver() -> str:
    target = SCRIPTS.parent / "target" / "chasolver"
    command = ["cargo", "build", "--quiet", "--release", "--locked", "--examples"]
    subprocess.run([*command, "--target-dir", str(target)], cwd=SCRIPTS / "chasolver", check=True)
    return str(target / "release" / "examples" / "chasolver-peer")


def ask_chasolver(peer: str, queries: Sequence[str], *options: str) -> list[Answer]:
    """Its verdict is `refused` for a position that the `chess` crate does not accept."""
    lines = (line.split() for line in output_of([peer, *options], queries))
    return [Answer(verdict, int(nanoseconds) / 1e9) for nanoseconds, verdict in lines]


def read_labelled(path: Path) -> list[tuple[str, bool]]:
    """Both queries of each line, and whether that side can mate."""
    cases = []
    for line in path.read_text().splitlines():
        label, fen = line.split(maxsplit=1)
        cases += [(f"{fen} white", "W" in label), (f"{fen} black", "B" in label)]
    return cases


def read_query(query: str) -> tuple[chess.Board, chess.Color]:
    fen, _, winner = query.rpartition(" ")
    return chess.Board(fen), chess.WHITE if winner == "white" else chess.BLACK


def write_query(board: chess.Board, winner: chess.Color) -> str:
    return f"{board.fen()} {'white' if winner == chess.WHITE else 'black'}"


def is_helpmate(query: str, moves: Sequence[str]) -> bool:
    board, winner = read_query(query)
    try:
        for move in moves:
            board.push_uci(move)
    except ValueError:
        return False
    return board.is_checkmate() and board.turn != winner
