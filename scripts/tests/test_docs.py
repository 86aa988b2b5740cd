import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_python_example_prints_what_its_comment_says():
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL
    )
    path = os.pathsep.join([str(ROOT / "target/debug"), os.environ["PATH"]])
    printed = subprocess.check_output(
        [sys.executable, "-c", example], env={**os.environ, "PATH": path}, text=True
    )
    assert example.endswith(f"  # {printed}")
