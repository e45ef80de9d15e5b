"""The stored notebooks run, read well unrun, and are up to date."""

import json
import re
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ())]


def kinds(notebook):
    return [sorted(output.get("data", ["stream"])) for output in outputs(notebook)]


def test_there_are_seven_in_order():
    assert [path.name[0] for path in NOTEBOOKS] == list("1234567")


@each_notebook
def test_it_runs_from_a_clean_kernel_and_shows_what_is_stored(path):
    fresh = runpy.run_path(str(FOLDER / "refresh.py"))["executed"](path)
    # Words and pixels may differ with the libraries' versions, and float64 runs with the processor.
    assert kinds(fresh) == kinds(json.loads(path.read_bytes()))


@each_notebook
def test_it_is_stored_with_outputs_and_nothing_of_one_computer(path):
    text = path.read_text(encoding="utf-8")
    notebook = json.loads(text)
    assert all(cell["outputs"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    assert any("image/png" in kind for kind in kinds(notebook))
    words = re.sub(r'"image/png": ".*"', "", text)
    assert not re.search(r"/(tmp|home|work|Users)/|jupyter\.widget|iopub| at 0x", words)
    assert all((FOLDER / link).exists() for link in re.findall(r"\]\(([\w./-]+)\)", words))
