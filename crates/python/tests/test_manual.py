"""The manual's code and the self-play example, run as a reader would."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1]
ROOT = PACKAGE.parents[1]
PAGES = {it.name: it.read_text("utf-8") for it in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if "```python" in page])
def test_the_code_of_each_page_runs(name):
    """A page's blocks are one script. One that reads requests gets the next that the page shows."""
    shutil.copy(ROOT / "crates/lab/tests/fixtures/release/tiny.safetensors", "small.safetensors")
    script = ""
    for block in re.finditer(r"```python\n(.*?)```", PAGES[name], re.DOTALL):
        if "sys.stdin" in block[1]:
            request = PAGES[name][block.end() :].split("```json\n")[1].split("```")[0]
            answer = subprocess.check_output(
                [sys.executable, "-c", block[1]], input=request.encode()
            )
            assert json.loads(answer).keys() & {"move", "values"}
        else:
            script += block[1]
    Path("manual.py").write_text(script, encoding="utf-8")
    runpy.run_path("manual.py")


def test_a_little_self_play_raises_the_score():
    example = PACKAGE / "examples/self_play.py"
    command = [sys.executable, example, "--moves=60000", "--games=32", "--reports=1"]
    report = subprocess.check_output(command).decode(errors="replace").replace(",", "")
    before, after = (float(line.split()[2]) for line in report.splitlines()[1:])
    assert after > 1.5 * before and len(example.read_bytes().splitlines()) <= 200
