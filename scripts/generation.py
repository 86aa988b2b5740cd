#!/usr/bin/env python3
"""Run one generation of training: play, fit, match, and keep the network if it wins.

Example:
  scripts/generation.py target/release/proofmate FOLDER --openings DATA/openings/balanced.epd

The engine must be built with `--features train`. The folder keeps each generation N as N.pmg,
N.nnue and N.json, and the best network as best.nnue, which starts as the shipped one. After an
interruption the same command carries on; once a generation has its result, it begins the next.
"""

import argparse
import itertools
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from positions import read_positions
from referee import TimeControl

SCRIPTS = Path(__file__).resolve().parent
SHIPPED = SCRIPTS.parent / "src" / "eval" / "default.nnue"
# Low rates suit the few positions of one generation. The scale weights were tuned by games, which a
# fit would undo.
FIT = (
    "--epochs 2 --rate 0.0001 --square-rate 0.00001 --pair-rate 0.00003 --scale-rate 0"
    " --start-share 0.5 --smoothing 0 --weight-decay 0.01 --result-weight 0 --lookahead 0.93"
    " --line-plies 9"
)


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(content)
    draft.replace(path)


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


def play_match(arguments: argparse.Namespace, new: Path, old: Path) -> str:
    """The line of results, by the new network's score."""
    command = [sys.executable, str(SCRIPTS / "match.py"), "--adjudicate"]
    for name, network in [("new", new), ("old", old)]:
        command += ["--engine", shlex.quote(arguments.engine), f"name={name}"]
        command += [f"option.EvalFile={network}"]
    command += ["--openings", str(arguments.openings), "--games", str(arguments.match_games)]
    command += ["--tc", arguments.tc, "--concurrency", str(arguments.threads)]
    match = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    found = re.search(rf"^{arguments.match_games} games: .*$", match.stdout, re.MULTILINE)
    if not found:
        sys.exit("generation.py: the match did not finish")
    if match.returncode:
        sys.exit(f"{match.stdout}generation.py: forfeits spoilt the match; try a slower --tc")
    return found[0]


def is_better(result: str) -> bool:
    wins, losses = map(int, re.findall(r"[+-](\d+)", result)[:2])
    return wins > losses


def run_generation(arguments: argparse.Namespace) -> str:
    folder: Path = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    best, threads = folder / "best.nnue", ["--threads", arguments.threads]
    number = next(n for n in itertools.count(1) if not (folder / f"{n}.json").exists())
    kinds = ["pmg", "nnue", "recipe", "checkpoint", "match"]
    games, network, recipe, checkpoint, verdict = (folder / f"{number}.{kind}" for kind in kinds)
    if not best.exists():
        write_whole(best, SHIPPED.read_bytes())

    # A later run may be given other settings than those that made the network.
    if not (network.exists() and recipe.exists()):
        names = ["games", "nodes", "whole_lines", "fit"]
        settings = {name: getattr(arguments, name) for name in names}
        if recipe.exists() and json.loads(recipe.read_text()) != settings:
            checkpoint.unlink(missing_ok=True)
        write_whole(recipe, json.dumps(settings).encode())
    if not network.exists():
        playing = ["--games", arguments.games, "--nodes", arguments.nodes, "--network", best]
        playing += ["--book", arguments.book] if arguments.book else []
        playing += ["--whole-lines"] if arguments.whole_lines else []
        run(arguments.engine, "train", "selfplay", "--out", games, *playing, *threads)
        fitting = [*sorted(folder.glob("*.pmg")), "--start", best, *arguments.fit.split()]
        fitting += ["--checkpoint", checkpoint]
        run(arguments.engine, "train", "fit", "--out", network, *fitting, *threads)
    checkpoint.unlink(missing_ok=True)
    # The result is saved before the best network changes, which would spoil a second match.
    if not verdict.exists():
        write_whole(verdict, play_match(arguments, network, best).encode())
    result = verdict.read_text()
    if is_better(result):
        write_whole(best, network.read_bytes())
    outcome = {"tc": arguments.tc, "match": result, "kept": is_better(result)}
    record = json.loads(recipe.read_text()) | outcome
    write_whole(folder / f"{number}.json", json.dumps(record).encode())
    verdict.unlink()
    recipe.unlink()
    return f"Generation {number} is {'kept' if is_better(result) else 'dropped'}: {result}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("engine")
    add("folder", type=Path, help="every .pmg file in it is trained on")
    add("--openings", type=Path, required=True, help="for the match")
    add("--book", type=Path, help="for self-play to start most games from")
    add("--games", type=int, default=50_000, help="of self-play")
    add("--nodes", type=int, default=3000, help="for each search of self-play")
    add("--whole-lines", action="store_true", help="as for `train selfplay`")
    add("--fit", default=FIT, help="more options for `train fit`, in one word")
    add("--match-games", type=int, default=400)
    add("--tc", default="1+0.01")
    add("--threads", type=int, default=2)
    arguments = parser.parse_args()
    if arguments.match_games < 2 or arguments.match_games % 2:
        parser.error("--match-games must be even and positive")
    try:
        # The match would find these faults only after hours of self-play.
        TimeControl.parse(arguments.tc)
        read_positions(arguments.openings, chess960=False)
        print(run_generation(arguments))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"generation.py: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted; the same command carries on.")


if __name__ == "__main__":
    main()
