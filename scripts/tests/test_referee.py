import asyncio
import io
import shlex
import sys
from pathlib import Path

import chess
import chess.pgn
import pytest

import match
import referee
import xboard_match
from referee import EngineSpec, Forfeit, Player, Referee, TimeControl


def faulty(fault):
    return shlex.join([sys.executable, str(Path(__file__).with_name("faulty_engine.py")), fault])


@pytest.mark.parametrize(
    ("fault", "seconds", "cause"),
    [
        ("illegal", 30, Forfeit.ILLEGAL_MOVE),
        ("crash", 30, Forfeit.CRASH),
        ("time", 0.1, Forfeit.TIME),
        ("stall", 0.1, Forfeit.STALL),
    ],
)
def test_each_fault_loses_the_game_under_its_own_name(fault, seconds, cause, monkeypatch):
    monkeypatch.setattr(referee, "STALL_SECONDS", 2)

    async def play():
        players = {color: Player(EngineSpec.parse([faulty(fault)])) for color in chess.COLORS}
        judge = Referee(TimeControl(seconds, 0, None), adjudicates=False, ponders=False)
        outcome = await judge.play(chess.Board(), players)
        await players[chess.BLACK].close()
        return outcome

    outcome = asyncio.run(play())
    assert (outcome.forfeit, outcome.winner) == (cause, chess.BLACK)


def test_a_match_counts_forfeits_for_each_engine_and_keeps_names_as_text(
    tmp_path, monkeypatch, capsys
):
    (tmp_path / "book").write_text(chess.STARTING_FEN)
    engines = ["--engine", faulty("crash"), 'name=a"]\n[b', "--engine", faulty("illegal"), "name=c"]
    files = ["--openings", str(tmp_path / "book"), "--pgn", str(tmp_path / "pgn")]
    monkeypatch.setattr(sys, "argv", ["match.py", *engines, *files, "--games", "2", "--tc", "30"])
    assert match.main() == 1
    summary = capsys.readouterr().out
    assert "2 games: +1 =0 -1" in summary
    assert "illegal move 0, crash 1, stall 0, time 0\nForfeits by c: illegal move 1," in summary
    assert '[White "a\'] [b"]' in (tmp_path / "pgn").read_text()


@pytest.mark.parametrize(
    ("movetext", "is_sound"),
    [
        ("1. f3 e5 2. g4 Qh4# 0-1", True),
        ("1. f3 e5 2. g4 Qh4# 1-0", False),
        ("1. f3 e5 {White resigns} 0-1", True),
        ("1. f3 e5 {Black wins on time} 0-1", False),
        ("1. f3 e5 {False draw claim: 'Draw by repetition'} 0-1", False),
    ],
)
def test_only_games_that_xboard_ends_by_the_rules_pass(movetext, is_sound):
    game = chess.pgn.read_game(io.StringIO(movetext))
    assert xboard_match.ended_by_the_rules(game) == is_sound


@pytest.mark.parametrize(("result", "is_peers"), [("1-0", True), ("0-1", False)])
def test_only_the_peer_may_lose_on_time(result, is_peers):
    pgn = f'[White "Proofmate"]\n[Black "Peer"]\n\n1. e4 {{wins on time}} {result}'
    assert xboard_match.peer_lost_on_time(chess.pgn.read_game(io.StringIO(pgn))) == is_peers


def test_time_controls():
    assert TimeControl.parse("40/60+0.5") == TimeControl(60, 0.5, 40)
    assert TimeControl.parse("3") == TimeControl(3, 0, None)
    for text in ["", "0+1", "1+", "0/60", "fast"]:
        with pytest.raises(ValueError, match="SECONDS"):
            TimeControl.parse(text)
