"""Reading files of positions, one FEN or EPD a line."""

import codecs
from pathlib import Path

import chess

FEN_FIELDS = 4


def read_text(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    # Only comments can hold anything but ASCII.
    return data.decode("utf-8-sig", errors="replace")


def read_board(line: str, chess960: bool) -> chess.Board:
    fields = line.partition(";")[0].split()
    counters = fields[FEN_FIELDS : FEN_FIELDS + 2]
    if not (counters and counters[0].isdigit()):
        counters = []
    fen = " ".join(fields[:FEN_FIELDS] + [word for word in counters if word.isdigit()])
    board = chess.Board(fen, chess960=chess960)
    if board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS and not chess960:
        raise ValueError("its castling rights do not fit the board; is this Chess960?")
    if not board.is_valid():
        raise ValueError(f"not a legal position ({board.status().name})")
    return board


def read_positions(path: Path, chess960: bool = False) -> list[chess.Board]:
    """Skips blank lines and `#` comments. Raises ValueError with the place and the cause."""
    try:
        lines = read_text(path).splitlines()
    except (OSError, UnicodeError) as error:
        raise ValueError(f"{path}: {error}") from error
    boards = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                boards.append(read_board(line, chess960))
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from error
    if not boards:
        raise ValueError(f"{path}: no positions")
    return boards
