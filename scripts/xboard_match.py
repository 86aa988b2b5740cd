#!/usr/bin/env python3
"""Have the real xboard run a match with pondering on, and check that every game ends by the rules.

Example:
  scripts/xboard_match.py target/release/proofmate fairymax --games 2

Needs `xboard` and `xvfb-run` on the PATH. The exit status is 1 if a game is missing, or ends in a
forfeit, a false claim or the fall of Proofmate's flag.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import chess.pgn

from referee import ending

SECONDS_PER_GAME = 150
AGREED_ENDS = re.compile(r"resign|Draw agreed", re.IGNORECASE)


def run_xboard(arguments: argparse.Namespace, folder: Path) -> None:
    """Leaves `games.pgn` in the folder. The user's own settings are neither read nor changed."""
    settings = {
        "firstChessProgram": arguments.first,
        "secondChessProgram": arguments.second,
        # Fairy-Max 5.0b often crashes on the `computer` command.
        "secondComputerString": "",
        "matchGames": arguments.games,
        "matchPause": 100,
        "variant": arguments.variant,
        "timeControl": f"0:{arguments.seconds:02}",
        "timeIncrement": 0.1,
        "ponderNextMove": True,
        "autoCallFlag": True,
        "testClaims": True,
        "checkMates": True,
        "materialDraws": True,
        "ruleMoves": 50,
        "repeatsToDraw": 3,
        "animateMoving": False,
        "ringBellAfterMoves": False,
        "popupExitMessage": False,
        "saveSettingsOnExit": False,
        "saveGameFile": folder / "games.pgn",
    }
    options = [word for name, value in settings.items() for word in (f"-{name}", str(value))]
    command = ["xvfb-run", "--auto-servernum", "xboard", "-noGUI", *options]
    environment = {**os.environ, "HOME": str(folder)}
    with subprocess.Popen(command, env=environment, process_group=0) as process:
        try:
            process.wait(arguments.games * (SECONDS_PER_GAME + 2 * arguments.seconds))
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGTERM)


def ended_by_the_rules(game: chess.pgn.Game) -> bool:
    outcome = ending(game.end().board())
    if game.errors or outcome is None:
        return not game.errors and bool(AGREED_ENDS.search(" ".join(game.end().comments)))
    results = {chess.WHITE: "1-0", chess.BLACK: "0-1", None: "1/2-1/2"}
    return game.headers["Result"] == results[outcome.winner]


def peer_lost_on_time(game: chess.pgn.Game) -> bool:
    loser = game.headers.get({"1-0": "Black", "0-1": "White"}.get(game.headers["Result"], ""))
    is_peer = loser is not None and not loser.startswith("Proofmate")
    return is_peer and "on time" in " ".join(game.end().comments)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("first", help="an engine's command")
    parser.add_argument("second", help="the other engine's command")
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("--seconds", type=int, default=3, help="each side's, plus 0.1 a move")
    parser.add_argument("--variant", choices=["normal", "fischerandom"], default="normal")
    arguments = parser.parse_args()
    if arguments.games < 1 or arguments.seconds < 1:
        parser.error("--games and --seconds must be positive")

    sound = 0
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "games.pgn")
        saved.touch()
        try:
            run_xboard(arguments, Path(folder))
        except OSError as error:
            sys.exit(f"xboard_match.py: {error}")
        with saved.open(encoding="utf-8", errors="replace") as pgn:
            while game := chess.pgn.read_game(pgn):
                is_sound = ended_by_the_rules(game) or peer_lost_on_time(game)
                sound += is_sound
                tags, last = game.headers, game.end()
                remark = " ".join(last.comments[-1:])
                verdict = "ok    " if is_sound else "FAILED"
                players = f"{tags['White']} - {tags['Black']}"
                print(f"{verdict} {players}: {tags['Result']} after {last.ply()} plies ({remark})")
    print(f"{sound} passed, {arguments.games - sound} failed")
    return int(sound != arguments.games)


if __name__ == "__main__":
    sys.exit(main())
