"""Running engines, and refereeing one game between two of them."""

import asyncio
import contextlib
import enum
import re
import shlex
import time
from dataclasses import dataclass, field

import chess
import chess.engine

STALL_SECONDS = 5.0
"""An engine that is silent this long after its flag fell has stalled."""
START_SECONDS = 15.0
MATE_CENTIPAWNS = 100_000
WIN_CENTIPAWNS, WIN_PLIES = 500, 6
DRAW_CENTIPAWNS, DRAW_PLIES, FIRST_DRAW_PLY = 10, 16, 70


class Forfeit(enum.Enum):
    ILLEGAL_MOVE = "illegal move"
    CRASH = "crash"
    STALL = "stall"
    TIME = "time"


@dataclass(frozen=True)
class TimeControl:
    base: float
    increment: float
    moves: int | None
    """`base` is added again after this many moves."""

    @staticmethod
    def parse(text: str) -> "TimeControl":
        number = r"(\d+(?:\.\d+)?)"
        found = re.fullmatch(rf"(?:([1-9]\d*)/)?{number}(?:\+{number})?", text)
        if not found or float(found[2]) == 0:
            raise ValueError(f"'{text}' is not [MOVES/]SECONDS[+INCREMENT]")
        return TimeControl(float(found[2]), float(found[3] or 0), int(found[1] or 0) or None)

    def __str__(self) -> str:
        return (f"{self.moves}/" if self.moves else "") + f"{self.base:g}+{self.increment:g}"


@dataclass
class EngineSpec:
    command: list[str]
    name: str
    protocol: str
    options: dict[str, str]

    @staticmethod
    def parse(words: list[str]) -> "EngineSpec":
        """From `COMMAND [name=NAME] [protocol=uci|xboard] [option.NAME=VALUE]...`."""
        spec = EngineSpec(shlex.split(words[0]), words[0].rpartition("/")[2], "uci", {})
        for word in words[1:]:
            key, has_value, value = word.partition("=")
            if key == "name" and value:
                spec.name = value
            elif key == "protocol" and value in ("uci", "xboard"):
                spec.protocol = value
            elif key.startswith("option.") and has_value:
                spec.options[key.removeprefix("option.")] = value
            else:
                raise ValueError(f"'{word}' is not name=, protocol=uci|xboard or option.NAME=")
        if not spec.command:
            raise ValueError("an engine's command is empty")
        return spec


class Player:
    """An engine's process, which is started again after a forfeit."""

    def __init__(self, spec: EngineSpec) -> None:
        self.spec = spec
        self.process: tuple[asyncio.SubprocessTransport, chess.engine.Protocol] | None = None

    async def engine(self) -> chess.engine.Protocol:
        if self.process is None:
            is_uci = self.spec.protocol == "uci"
            protocol = chess.engine.UciProtocol if is_uci else chess.engine.XBoardProtocol
            self.process = await protocol.popen(self.spec.command)
            async with asyncio.timeout(START_SECONDS):
                await self.process[1].initialize()
                await self.process[1].configure(self.spec.options)
                await self.process[1].ping()
        return self.process[1]

    async def close(self) -> None:
        if self.process is not None:
            transport, engine = self.process
            self.process = None
            with contextlib.suppress(TimeoutError, chess.engine.EngineError):
                await asyncio.wait_for(engine.quit(), 1)
            transport.close()


@dataclass
class Outcome:
    board: chess.Board
    winner: chess.Color | None
    reason: str
    forfeit: Forfeit | None = None
    """Committed by the side to move on `board`."""


@dataclass
class Referee:
    control: TimeControl
    adjudicates: bool
    ponders: bool
    nodes: int | None = None
    """For each move, in place of the clock."""

    async def play(self, opening: chess.Board, players: dict[chess.Color, Player]) -> Outcome:
        engines = {color: await player.engine() for color, player in players.items()}
        game = GameState(opening.copy(), dict.fromkeys(chess.COLORS, self.control.base))
        while (outcome := ending(game.board) or self.adjudicate(game)) is None:
            if outcome := await self.play_move(game, engines[game.board.turn]):
                break
        if outcome.forfeit:
            await players[game.board.turn].close()
        if self.ponders:
            for player in players.values():
                await player.close()
        return outcome

    async def play_move(self, game: "GameState", engine: chess.engine.Protocol) -> Outcome | None:
        board, control = game.board, self.control
        to_go = control.moves and control.moves - len(board.move_stack) // 2 % control.moves
        limit = chess.engine.Limit(
            white_clock=game.clocks[chess.WHITE],
            black_clock=game.clocks[chess.BLACK],
            white_inc=control.increment,
            black_inc=control.increment,
            remaining_moves=to_go,
        )
        if self.nodes:
            limit = chess.engine.Limit(nodes=self.nodes)
        info = chess.engine.INFO_SCORE if self.adjudicates else chess.engine.INFO_NONE
        started = time.perf_counter()
        try:
            async with asyncio.timeout(game.clocks[board.turn] + STALL_SECONDS):
                played = await engine.play(board, limit, game=game, info=info, ponder=self.ponders)
        except TimeoutError:
            return forfeited(board, Forfeit.STALL)
        except chess.engine.EngineTerminatedError:
            return forfeited(board, Forfeit.CRASH)
        except chess.engine.EngineError:
            return forfeited(board, Forfeit.ILLEGAL_MOVE)
        if not self.nodes:
            game.clocks[board.turn] -= time.perf_counter() - started

        if game.clocks[board.turn] < 0:
            return forfeited(board, Forfeit.TIME)
        if played.resigned:
            return Outcome(board, not board.turn, "resignation")
        if not played.move or not board.is_legal(played.move):
            return forfeited(board, Forfeit.ILLEGAL_MOVE)
        game.clocks[board.turn] += control.increment + (control.base if to_go == 1 else 0)
        score = played.info.get("score")
        game.scores.append(score.white().score(mate_score=MATE_CENTIPAWNS) if score else None)
        board.push(played.move)
        return None

    def adjudicate(self, game: "GameState") -> Outcome | None:
        """Ends a game on whose result both engines have long agreed."""

        def stayed(plies: int, low: float, high: float) -> bool:
            recent = [score for score in game.scores[-plies:] if score is not None]
            return len(recent) == plies and all(low <= score <= high for score in recent)

        if not self.adjudicates:
            return None
        if stayed(WIN_PLIES, WIN_CENTIPAWNS, MATE_CENTIPAWNS):
            return Outcome(game.board, chess.WHITE, "adjudication")
        if stayed(WIN_PLIES, -MATE_CENTIPAWNS, -WIN_CENTIPAWNS):
            return Outcome(game.board, chess.BLACK, "adjudication")
        is_level = stayed(DRAW_PLIES, -DRAW_CENTIPAWNS, DRAW_CENTIPAWNS)
        if is_level and len(game.scores) >= FIRST_DRAW_PLY:
            return Outcome(game.board, None, "adjudication")
        return None


@dataclass(eq=False)
class GameState:
    board: chess.Board
    clocks: dict[chess.Color, float]
    scores: list[int | None] = field(default_factory=list)
    """For White, after each ply."""


def forfeited(board: chess.Board, cause: Forfeit) -> Outcome:
    is_drawn = cause is Forfeit.TIME and board.has_insufficient_material(not board.turn)
    return Outcome(board, None if is_drawn else not board.turn, f"forfeit: {cause.value}", cause)


def ending(board: chess.Board) -> Outcome | None:
    if outcome := board.outcome():
        return Outcome(board, outcome.winner, outcome.termination.name.lower().replace("_", " "))
    if board.is_fifty_moves():
        return Outcome(board, None, "fifty moves")
    if board.is_repetition(3):
        return Outcome(board, None, "threefold repetition")
    return None
