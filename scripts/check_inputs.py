#!/usr/bin/env python3
"""Check the stated results of `inputs.toml`: awkward files, and what clients send to the engine.

Example:
  scripts/check_inputs.py target/release/proofmate DATA

`DATA/inputs/` holds the files, with a README whose tables describe each case. The exit status is 1
if a result is wrong, or if a row of those tables has no check.
"""

import argparse
import contextlib
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PATIENCE_SECONDS = 60
"""Only a hang lasts this long."""


@dataclass
class Case:
    row: str
    """Words that pick out its row of the README."""
    run: str = "$P"
    """A bash script. It starts among copies of the files, and `$P` is the program."""
    send: list[str] = field(default_factory=list)
    """Lines of input. One such as `< readyok` waits for a line of output that begins so."""
    status: int = 0
    says: list[str] = field(default_factory=list)
    """Patterns that must match the output and the messages, in this order."""
    never: str | None = None
    processor_seconds: float = PATIENCE_SECONDS
    reply_seconds: float = PATIENCE_SECONDS
    """For the last line that is waited for."""


def converse(process: subprocess.Popen[str], script: list[str]) -> tuple[str, float]:
    """All that the process writes, and how long the last awaited line took."""
    assert process.stdin and process.stdout
    output, waited = "", 0.0
    with contextlib.suppress(BrokenPipeError), process.stdin:
        for step in script:
            if not step.startswith("< "):
                print(step, file=process.stdin, flush=True)
                continue
            started = time.monotonic()
            for line in process.stdout:
                output += line
                if line.startswith(step[2:]):
                    break
            waited = time.monotonic() - started
    return output + process.stdout.read(), waited


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def faults(case: Case, engine: Path, data: Path) -> Iterator[str]:
    started = processor_time()
    with tempfile.TemporaryDirectory() as folder:
        for path in (data / "inputs").iterdir():
            shutil.copyfile(path, Path(folder, path.name))
        (Path(folder) / "syzygy").symlink_to(data / "syzygy")
        names = {
            "P": str(engine),
            "SCRIPTS": str(Path(__file__).parent.resolve()),
            "PYTHON": sys.executable,
        }
        with subprocess.Popen(
            ["bash", "-ec", case.run],
            cwd=folder,
            env={**os.environ, **names, "XDG_STATE_HOME": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            watchdog = threading.Timer(PATIENCE_SECONDS, os.killpg, [process.pid, signal.SIGKILL])
            watchdog.start()
            output, waited = converse(process, case.send)
        watchdog.cancel()
    if process.returncode != case.status:
        yield f"the status is {process.returncode}, after:\n{output[-2000:]}"
    rest = output
    for pattern in case.says:
        if not (found := re.search(pattern, rest, re.MULTILINE)):
            yield f"{pattern!r} is missing from:\n{rest[-2000:]}"
            break
        rest = rest[found.end() :]
    if case.never and (found := re.search(f".*(?:{case.never}).*", output)):
        yield f"it says {found[0]!r}"
    if (spent := processor_time() - started) > case.processor_seconds:
        yield f"it took {spent:.1f} s of processor time"
    if waited > case.reply_seconds:
        yield f"the reply took {waited:.1f} s"


def table_rows(readme: str) -> list[str]:
    """The rows of Markdown tables, without their heads."""
    tables = re.findall(r"^\|[-|]+\n((?:\|.*\n?)+)", readme, re.MULTILINE)
    return [row for table in tables for row in table.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engine", type=Path, help="the proofmate program")
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default="", help="check just the rows with these words")
    arguments = parser.parse_args()
    engine, data = arguments.engine.resolve(), arguments.data.resolve()

    listed = tomllib.loads(Path(__file__).with_name("inputs.toml").read_text(encoding="utf-8"))
    cases = [Case(**case) for case in listed["case"]]
    rows = table_rows((data / "inputs/README.md").read_text(encoding="utf-8"))
    failures = [f"no check of {row}" for row in rows if all(case.row not in row for case in cases)]
    cases = [case for case in cases if arguments.only in case.row]
    for case in cases:
        failures += [f"{case.row}: {fault}" for fault in faults(case, engine, data)]
    for failure in failures:
        print(f"FAILED {failure}")
    print(f"{len(cases)} checks of {len(rows)} rows, {len(failures)} faults")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
