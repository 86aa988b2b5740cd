import io

import chess
import pytest

from check_problems import outline
from check_proofs import check_all
from mate_benchmark import fault_of

FEN = "7k/8/5K2/8/8/8/8/R7 w - - 0 1"


@pytest.mark.parametrize(
    ("stipulation", "movetext", "is_proof"),
    [
        ("#2", "1. Kg6 Kg8 2. Ra8#", True),
        ("#1", "1. Kg6 Kg8 2. Ra8#", False),
        ("#2", "1. Kg6 Kg8 2. Ra7", False),
        ("#2", "1. Kg6 Kg8", False),
        ("#3", "1. Rb1 Kg8 2. Kg6 Kh8 3. Rb8#", False),
        ("#2", "", False),
    ],
)
def test_only_a_whole_proof_passes(stipulation, movetext, is_proof):
    pgn = f'[FEN "{FEN}"]\n[Stipulation "{stipulation}"]\n\n{movetext} *'
    assert check_all(io.StringIO(pgn)) == is_proof


@pytest.mark.parametrize(
    ("best", "mate", "line", "fault"),
    [
        (2, 2, "f6g6 h8g8 a1a8", None),
        (2, 2, "f6g6 h8g8", "broken lines"),
        (2, 2, "f6g6 h8h7 a1a8", "broken lines"),
        (2, 3, "f6g6 h8g8 a1a8", "broken lines"),
        (3, 2, "f6g6 h8g8 a1a8", "false scores"),
        (-2, 2, "f6g6 h8g8 a1a8", "false scores"),
    ],
)
def test_reported_mates_are_replayed(best, mate, line, fault):
    moves = [chess.Move.from_uci(text) for text in line.split()]
    assert fault_of(chess.Board(FEN), best, mate, moves) == fault


def test_an_outline_ignores_order_but_not_what_answers_what():
    tree = outline("key\n a\n  x\n b\n  y".splitlines())
    assert tree == outline("key\n b\n  y\n a\n  x".splitlines())
    assert tree != outline("key\n a\n  y\n b\n  x".splitlines())
