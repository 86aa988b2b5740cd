#!/usr/bin/env python3
"""Install Proofmate as its users do, outside the checkout, and try the result.

Example:
  scripts/check_install.py

It installs the last commit from a git URL and the working tree from the crate that `cargo package`
builds, and compiles the Rust examples of the docs against that crate. The exit status is 1 if any
of this fails.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNTRACKED = {"target", "node_modules"}
PAGES = ["README.md", "docs/library.md"]


def run(*command: object, folder: Path, given: str = "") -> str:
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=folder, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def unpack_crate(scratch: Path) -> Path:
    flags = ["--locked", "--allow-dirty", "--no-verify", "--target-dir", str(scratch)]
    run("cargo", "package", *flags, folder=ROOT)
    [archive] = (scratch / "package").glob("*.crate")
    with tarfile.open(archive) as crate:
        crate.extractall(scratch, filter="data")
    return scratch / archive.stem


def check_embedded_files(crate: Path) -> None:
    for source in (crate / "src").rglob("*.rs"):
        for name in re.findall(r'include_(?:bytes|str)!\("([^"]+)"\)', source.read_text("utf-8")):
            if not (source.parent / name).is_file():
                sys.exit(f"the crate lacks {name}, which {source.name} includes")


def check_one_program() -> None:
    """`cargo install --git` looks in all folders but hidden ones, and refuses to choose."""
    for folder, subfolders, files in os.walk(ROOT):
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in UNTRACKED]
        if "Cargo.toml" in files and Path(folder) != ROOT:
            facts = run("cargo", "metadata", "--no-deps", "--format-version=1", folder=Path(folder))
            [package] = json.loads(facts)["packages"]
            if any("bin" in target["kind"] for target in package["targets"]):
                sys.exit(f"the program in {folder} would stop `cargo install --git`")


def check_installed(scratch: Path, *source: object) -> None:
    """An unoptimised build shows as well whether anything is missing."""
    home = scratch / "installé ici"
    run(
        "cargo",
        "install",
        "--locked",
        "--debug",
        "--force",
        "--root",
        home,
        *source,
        folder=scratch,
    )
    answer = run(home / "bin" / "proofmate", folder=home, given="go nodes 100\n")
    if not re.search(r"^bestmove [a-h]", answer, re.MULTILINE) or "error" in answer:
        sys.exit(f"the installed engine answered: {answer}")


def check_examples(scratch: Path, crate: Path) -> None:
    user = scratch / "user"
    (user / "src" / "bin").mkdir(parents=True)
    (user / "Cargo.toml").write_text(
        '[package]\nname = "user"\nedition = "2024"\n[dependencies]\n'
        f'proofmate = {{ path = "../{crate.name}", default-features = false }}\n'
    )
    text = "".join((ROOT / page).read_text("utf-8") for page in PAGES)
    examples = re.findall(r"```rust\n(.*?)```", text, re.DOTALL)
    if len(examples) < len(PAGES):
        sys.exit("a page has lost its example")
    for number, example in enumerate(examples):
        (user / "src" / "bin" / f"example{number}.rs").write_text(example, "utf-8")
        run("cargo", "run", "--bin", f"example{number}", folder=user)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--quick", action="store_true", help="check only the files, and build nothing"
    )
    is_quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["CARGO_TARGET_DIR"] = str(scratch / "build")
        os.environ["CARGO_PROFILE_DEV_OPT_LEVEL"] = "0"
        try:
            check_one_program()
            crate = unpack_crate(scratch)
            check_embedded_files(crate)
            if not is_quick:
                check_installed(scratch, "--path", crate)
                check_installed(scratch, "--git", ROOT.as_uri())
                check_examples(scratch, crate)
        except subprocess.CalledProcessError as error:
            sys.exit(f"check_install.py: {error}")
    print("The crate is whole." if is_quick else "Both installs and the examples work.")


if __name__ == "__main__":
    main()
