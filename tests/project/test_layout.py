"""What the import contracts cannot see: which package may spell what."""

import ast
import subprocess
import sys
from pathlib import Path

from autograder.base.installation import EXTRAS, needs
from autograder.lms.systems import SYSTEMS

PACKAGE = Path(__file__).parents[2] / "autograder"


def files_with_a_string(is_meant):
    return {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and is_meant(node.value)
    }


def test_only_lms_knows_the_systems_by_name():
    found = files_with_a_string(lambda text: text.rstrip(":") in SYSTEMS)
    own_command = {each for each in found if each.startswith("cli/moodle/")}
    assert found - own_command == {f"lms/{name}.py" for name in SYSTEMS}


def test_one_file_knows_how_a_test_cell_is_named():
    assert len(files_with_a_string(lambda text: text == "check_")) == 1


def test_the_command_line_starts_without_any_optional_package():
    script = "import sys, autograder.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    optional = {need.package.replace("-", "_") for extra in EXTRAS[1:] for need in needs(extra)}
    assert "distributed" in optional and not loaded & optional - {
        "numpy",
        "packaging",
        "einops",
    }  # mytorch tells it of its tensors
