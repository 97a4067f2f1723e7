import json
import os
import sys

from tests.handins import run


def fake_package(folder, name, version):
    (info := folder / f"{name}-{version}.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")


def test_a_sound_set_up_passes_also_in_a_console_without_tick_marks(tmp_path):
    korean = {"MYTORCH_COURSE_LANG": "ko", "PYTHONIOENCODING": "euc-kr"}
    done = run("doctor", cwd=tmp_path, env=os.environ | korean, encoding="euc-kr")
    assert (
        done.returncode == 0 and "\nv numpy " in done.stdout and "준비가 되었습니다" in done.stdout
    )


def test_each_fault_is_named_with_its_fix(tmp_path):
    site, kernel = tmp_path / "site", tmp_path / "jupyter" / "kernels" / "python3"
    fake_package(site, "einops", "0.3.0")
    fake_package(site, "mytorch", "9.0")
    (site / "anywidget.py").write_text("raise ImportError('half installed')")
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(
        json.dumps({"argv": ["/elsewhere/python"], "display_name": "", "language": ""})
    )
    (lesson := tmp_path / "my-lessons" / "en" / "01-tensors").mkdir(parents=True)
    (lesson / "numpy.py").touch()
    faults = {
        "PYTHONPATH": str(site),
        "JUPYTER_PATH": str(tmp_path / "jupyter"),
        "PATH": "",
        "MYTORCH_COURSE_RUNNER": "spawn",
    }
    done = run("doctor", cwd=tmp_path, env=os.environ | faults)
    lines = done.stdout.splitlines()
    fixes = {
        "✗ Missing or too old: einops 0.3.0": "einops>=0.8",
        "✗ anywidget does not load: ImportError: half installed": "--force-reinstall anywidget",
        "✗ The package mytorch is another project's": "pip uninstall mytorch",
        "numpy.py would be imported": "rename",
        "✗ Notebooks would run in another Python, /elsewhere/python": "ipykernel install",
        "! The command mytorch-course is not on the PATH": f"{sys.executable} -m autograder",
    }
    for fault, fix in fixes.items():
        assert fix in lines[1 + next(n for n, line in enumerate(lines) if fault in line)]
    assert "graded in a sandbox" in done.stdout
    assert done.returncode == 1 and lines[-1] == "To fix, marked ✗: 5"
