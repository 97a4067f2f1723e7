import json
import subprocess
import sys
from pathlib import Path

import einops

from autograder.base.installation import ROOT

HERE = Path(__file__).parent


def test_pyodide_gives_what_this_python_gives_and_passes_every_check(pyodide, tmp_path):
    """There NumPy's index type has 32 bits."""
    subprocess.run(
        ["node", HERE / "in_node.mjs", pyodide, ROOT, *einops.__path__, tmp_path], check=True
    )
    subprocess.run([sys.executable, HERE / "everything.py", tmp_path / "here.json"], check=True)
    there, here = (json.loads((tmp_path / f"{n}.json").read_bytes()) for n in ("pyodide", "here"))
    assert len(here["operations"]) > 10_000 and len(there["verdicts"]) > 190
    differences = {
        call: (result, there["operations"][call])
        for call, result in here["operations"].items()
        if result != there["operations"][call]
    }
    assert differences == {} and not any(there["verdicts"].values())
