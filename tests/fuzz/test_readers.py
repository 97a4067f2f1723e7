import subprocess
import sys

import pytest

from autograder.base.installation import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")
@pytest.mark.parametrize(
    ("reader", "count"),
    [("notebook", 200), ("script", 200), ("archive", 300), ("roster", 300), ("reply", 500)],
)
@pytest.mark.costly
def test_each_input_gives_a_result_or_a_clear_refusal(reader, count):
    command = [sys.executable, "-m", "tests.fuzz.run", reader, str(count), "0", "20000"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "'read'" in done.stdout, done.stdout + done.stderr
