#!/usr/bin/env python3
"""Check PGN proofs of direct mates: every defence is there, and every line ends in mate in time.

Example:
  proofmate solve problems.epd --format pgn | scripts/check_proofs.py
"""

import argparse
import re
import sys
from typing import TextIO

import chess
import chess.pgn


def check_attack(node: chess.pgn.GameNode, board: chess.Board, moves: int) -> None:
    """The attacker is to move, and every move given must mate within `moves`."""
    if moves == 0 or not node.variations:
        raise ValueError(f"no mate in time after {line_to(node)}")
    for attack in node.variations:
        board.push(attack.move)
        if not board.is_checkmate():
            check_defences(attack, board, moves - 1)
        board.pop()


def check_defences(node: chess.pgn.GameNode, board: chess.Board, moves: int) -> None:
    given = {defence.move for defence in node.variations}
    if not given or given != set(board.legal_moves):
        raise ValueError(f"stalemate or a missing defence after {line_to(node)}")
    for defence in node.variations:
        board.push(defence.move)
        check_attack(defence, board, moves)
        board.pop()


def line_to(node: chess.pgn.GameNode) -> str:
    return node.game().board().variation_san(node.board().move_stack) or "the diagram"


def check_game(game: chess.pgn.Game) -> None:
    """Raises ValueError at the first gap."""
    stipulation = re.fullmatch(r"#(\d+)", game.headers.get("Stipulation", ""))
    if game.errors or not stipulation:
        raise ValueError(str(game.errors[0]) if game.errors else "not a direct mate")
    if game.headers.get("PostKeyPlay"):
        check_defences(game, game.board(), int(stipulation[1]) - 1)
    else:
        check_attack(game, game.board(), int(stipulation[1]))


def check_all(pgn: TextIO) -> bool:
    passed = failed = 0
    while game := chess.pgn.read_game(pgn):
        try:
            check_game(game)
            passed += 1
        except ValueError as error:
            failed += 1
            print(f"game {passed + failed}: {error}")
    print(f"proofs: {passed} passed, {failed} failed")
    return passed > 0 and failed == 0


if __name__ == "__main__":
    argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    ).parse_args()
    sys.exit(not check_all(sys.stdin))
