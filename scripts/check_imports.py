#!/usr/bin/env python3
"""Checks that no source files import each other in a circle, and that no room imports a later one.

The rooms and their order are read from the table in docs/architecture.md. Tests are exempt.
"""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]
USE = re.compile(r"^\s*(pub(?:\(\w+\))? )?use ([^;]+);", re.MULTILINE)


def read_modules(source: Path) -> dict[Module, str]:
    """The code of each module, without comments and tests."""
    modules = {}
    for path in source.rglob("*.rs"):
        parts = path.relative_to(source).with_suffix("").parts
        if "tests" not in parts and parts not in (("main",), ("board", "samples")):
            code = re.split(r"#\[cfg\(test\)\]\n(?:pub\S* )?mod \w+ \{", path.read_text())[0]
            modules[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = re.sub(
                r"//.*", "", code
            )
    return modules


def expand(tree: str) -> Iterator[Module]:
    """The paths of a `use` tree such as `a::{b, c::{d, e}}`."""
    tree = re.sub(r" as \w+|\s", "", tree)
    while innermost := re.search(r"([\w:]+)::\{([^{}]*)\}", tree):
        prefix, names = innermost.groups()
        paths = ",".join(f"{prefix}::{name}" for name in names.split(",") if name)
        tree = tree[: innermost.start()] + paths + tree[innermost.end() :]
    return (tuple(path.split("::")) for path in tree.split(","))


def defining_module(modules: dict[Module, str], start: Module, path: Module) -> Module | None:
    """Where the item at `path` is defined, following re-exports; None outside the crate."""
    if path[0] not in ("crate", "super", "self") and (*start, path[0]) not in modules:
        return None
    for name in path:
        if name in ("crate", "super"):
            start = start[:-1] if name == "super" else ()
        elif (*start, name) in modules:
            start = (*start, name)
        elif name != "self":
            exports = (
                found
                for public, tree in USE.findall(modules[start])
                if public
                for found in expand(tree)
            )
            export = next((found for found in exports if found[-1] == name), None)
            return defining_module(modules, start, export) if export else start
    return start


def imports(modules: dict[Module, str], module: Module) -> set[Module]:
    code = modules[module]
    body = USE.sub("", code)
    words = set(re.findall(r"\w+", body))
    # A name that is only re-exported is no import.
    paths = [
        path
        for public, tree in USE.findall(code)
        for path in expand(tree)
        if not public or path[-1] in words
    ]
    paths += [tuple(path.split("::")) for path in re.findall(r"(?<![:\w])\w+(?:::\w+)+", body)]
    targets = (defining_module(modules, module, path) for path in paths)
    return {target for target in targets if target and target != module}


def faults(modules: dict[Module, str], rooms: list[str]) -> Iterator[str]:
    graph = {module: imports(modules, module) for module in modules if module}
    for module, targets in graph.items():
        if module[0] not in rooms:
            yield f"{'::'.join(module)} is in no room of the table"
            continue
        for target in targets:
            if target[0] in rooms[rooms.index(module[0]) + 1 :]:
                yield f"{'::'.join(module)} imports {'::'.join(target)}, which is in a later room"
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1]
            yield "a circle: " + " <- ".join("::".join(module) for module in circle)
            graph[circle[1]].remove(circle[0])


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    root = Path(__file__).parent.parent
    table = (root / "docs/architecture.md").read_text().split("## Rooms")[1].split("\n## ")[0]
    cells = [row.split("|")[2] for row in table.splitlines() if row.startswith("|")]
    found = list(
        faults(read_modules(root / "src"), re.findall(r"`(\w+)(?:/|\.rs)`", " ".join(cells)))
    )
    print("\n".join(found) or "every import points to an earlier room, and none makes a circle")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
