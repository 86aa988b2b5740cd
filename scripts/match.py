#!/usr/bin/env python3
"""Play a match between two engines, each opening once with each colour.

Example:
  scripts/match.py --engine target/release/proofmate protocol=xboard \\
      --engine toga2 option.OwnBook=false --openings book.epd --games 200 --tc 3+0.03

Results are the first engine's. The exit status is 1 if either engine forfeited a game.
"""

import argparse
import asyncio
import collections
import contextlib
import datetime
import itertools
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import chess
import chess.engine
import chess.pgn

import elo
from positions import read_positions
from referee import EngineSpec, Forfeit, Outcome, Player, Referee, TimeControl

PAIRS_PER_PROGRESS_LINE = 25


@dataclass
class Match:
    specs: list[EngineSpec]
    referee: Referee
    openings: Iterator[tuple[int, chess.Board]]
    sprt: tuple[float, float] | None
    pgn: TextIO | None
    points: collections.Counter[float] = field(default_factory=collections.Counter)
    pair_scores: list[float] = field(default_factory=list)
    forfeits: collections.Counter[tuple[int, Forfeit]] = field(default_factory=collections.Counter)
    verdict: str | None = None

    async def play_pairs(self) -> None:
        """Takes openings until none is left; several of these may run at once."""
        players = [Player(spec) for spec in self.specs]
        try:
            for number, opening in self.openings:
                points = [await self.play_game(number, opening, players, c) for c in chess.COLORS]
                self.record_pair(sum(points) / 2)
                if self.verdict:
                    break
        finally:
            for player in players:
                await player.close()

    async def play_game(
        self, number: int, opening: chess.Board, players: list[Player], color: chess.Color
    ) -> float:
        sides = {color: players[0], not color: players[1]}
        outcome = await self.referee.play(opening, sides)
        points = 0.5 if outcome.winner is None else float(outcome.winner == color)
        self.points[points] += 1
        if outcome.forfeit:
            self.forfeits[int(outcome.board.turn != color), outcome.forfeit] += 1
        if self.pgn:
            game = as_pgn(outcome, sides, f"{number}.{1 if color else 2}", self.referee.control)
            print(game, end="\n\n", file=self.pgn, flush=True)
        return points

    def record_pair(self, score: float) -> None:
        self.pair_scores.append(score)
        if self.sprt and not self.verdict:
            evidence = elo.log_likelihood_ratio(self.pair_scores, *self.sprt)
            if abs(evidence) >= elo.LLR_BOUND:
                self.verdict = "passed" if evidence > 0 else "failed"
        if len(self.pair_scores) % PAIRS_PER_PROGRESS_LINE == 0:
            print(self.score_line(), file=sys.stderr)

    def score_line(self) -> str:
        wins, draws, losses = (self.points[points] for points in (1.0, 0.5, 0.0))
        strength = f", {elo.estimate(self.pair_scores)}" if self.pair_scores else ""
        return f"{self.points.total()} games: +{wins} ={draws} -{losses}{strength}"

    def summary(self) -> Iterator[str]:
        yield f"{self.specs[0].name} against {self.specs[1].name} at {self.referee.control}"
        yield self.score_line()
        if self.sprt and self.pair_scores:
            evidence = elo.log_likelihood_ratio(self.pair_scores, *self.sprt)
            bounds = f"[{self.sprt[0]:g}, {self.sprt[1]:g}]"
            verdict = self.verdict or "undecided"
            yield f"SPRT {bounds}: {verdict}, LLR {evidence:.2f} of ±{elo.LLR_BOUND:.2f}"
        for index, spec in enumerate(self.specs):
            counts = (f"{cause.value} {self.forfeits[index, cause]}" for cause in Forfeit)
            yield f"Forfeits by {spec.name}: {', '.join(counts)}"


def tag_text(text: str) -> str:
    """Quotes and backslashes are replaced, since PGN readers disagree about their escapes."""
    return re.sub(r"\s", " ", text).replace('"', "'").replace("\\", "/")


def as_pgn(
    outcome: Outcome, sides: dict[chess.Color, Player], round_name: str, control: TimeControl
) -> chess.pgn.Game:
    game = chess.pgn.Game.from_board(outcome.board)
    game.headers.update(
        Event="Engine match",
        Date=f"{datetime.datetime.now().astimezone():%Y.%m.%d}",
        Round=round_name,
        White=tag_text(sides[chess.WHITE].spec.name),
        Black=tag_text(sides[chess.BLACK].spec.name),
        Result={chess.WHITE: "1-0", chess.BLACK: "0-1", None: "1/2-1/2"}[outcome.winner],
        TimeControl=str(control),
        Termination=termination(outcome),
    )
    game.end().comments = [outcome.reason]
    return game


def termination(outcome: Outcome) -> str:
    if outcome.forfeit is None:
        return "adjudication" if outcome.reason == "adjudication" else "normal"
    names = {Forfeit.TIME: "time forfeit", Forfeit.ILLEGAL_MOVE: "rules infraction"}
    return names.get(outcome.forfeit, "abandoned")


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "--engine",
        action="append",
        nargs="+",
        required=True,
        metavar="WORD",
        help="twice: COMMAND [name=NAME] [protocol=uci|xboard] [option.NAME=VALUE]...",
    )
    add("--openings", type=Path, required=True, help="a file of FEN or EPD lines")
    add("--games", type=int, default=100, help="an even number; with --sprt, the most to play")
    add("--tc", default="1+0.01", help="[MOVES/]SECONDS[+INCREMENT] (default: %(default)s)")
    add("--nodes", type=int, help="for each move, with no clock, so a busy machine does no harm")
    add("--concurrency", type=int, default=1, help="games at once")
    add("--chess960", action="store_true", help="the openings are Chess960")
    add("--ponder", action="store_true", help="let the engines think on each other's time")
    add("--adjudicate", action="store_true", help="end games on which the engines agree")
    add("--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"), help="stop at a verdict")
    add("--pgn", type=Path, help="append the games to this file")
    add("--seed", type=int, default=1, help="fixes the order of the openings")
    return parser


async def run(match: Match, concurrency: int) -> None:
    await asyncio.gather(*(match.play_pairs() for _ in range(concurrency)))


def main() -> int:
    parser = argument_parser()
    arguments = parser.parse_args()
    if len(arguments.engine) != 2:
        parser.error("give --engine twice")
    if arguments.games < 2 or arguments.games % 2 or arguments.concurrency < 1:
        parser.error("--games must be even and positive, and --concurrency positive")
    if arguments.sprt and not arguments.sprt[0] < arguments.sprt[1]:
        parser.error("--sprt needs ELO0 below ELO1")
    try:
        specs = [EngineSpec.parse(words) for words in arguments.engine]
        control = TimeControl.parse(arguments.tc)
    except ValueError as error:
        parser.error(str(error))

    with contextlib.ExitStack() as files:
        try:
            boards = read_positions(arguments.openings, arguments.chess960)
            pgn = arguments.pgn and files.enter_context(arguments.pgn.open("a", encoding="utf-8"))
        except (ValueError, OSError) as error:
            sys.exit(f"match.py: {error}")
        random.Random(arguments.seed).shuffle(boards)
        openings = enumerate(itertools.islice(itertools.cycle(boards), arguments.games // 2), 1)
        referee = Referee(control, arguments.adjudicate, arguments.ponder, arguments.nodes)
        match = Match(specs, referee, openings, arguments.sprt, pgn)
        try:
            asyncio.run(run(match, arguments.concurrency))
        except (OSError, chess.engine.EngineError) as error:
            sys.exit(f"match.py: an engine did not start: {str(error) or 'it never answered'}")
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
    print(*match.summary(), sep="\n")
    return int(match.forfeits.total() > 0)


if __name__ == "__main__":
    sys.exit(main())
