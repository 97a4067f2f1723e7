"""The wheel, with only the dependencies that it declares, in an environment that is not activated."""

import os
import subprocess
import sys
import venv

import pytest

from autograder.base.installation import ROOT
from tests.servers import jupyter


@pytest.mark.skipif(sys.platform == "win32", reason="builds a POSIX environment")
@pytest.mark.costly
def test_lab_and_demo_work_from_the_wheel_outside_the_checkout(tmp_path, page, monkeypatch):
    home = tmp_path / "내 강좌"
    venv.create(home / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    into = ["--python", home / "env/bin/python", "install", "--no-compile"]
    subprocess.run([*pip, *into, f"{wheel}[instructor]"], check=True)
    for name in ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("LC_ALL", "C")
    command = home / "env/bin/mytorch-course"

    demo = subprocess.run([command, "demo"], cwd=home, capture_output=True, encoding="utf-8")
    assert demo.returncode == 0 and "8 of 11 students autograded" in demo.stdout, demo.stderr

    with jupyter([command, "lab", "--lang", "ko"], home) as (address, token):
        page.set_default_timeout(120_000)
        page.goto(f"{address}/lab/tree/ko/00-start/00-start.ipynb?token={token}")
        page.get_by_text("(ipykernel) | 유휴").or_(
            page.get_by_text("(ipykernel) | 대기")
        ).wait_for()
        page.get_by_role("menuitem", name="실행", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        for _ in range(240):
            page.locator(".jp-WindowedPanel-outer").last.evaluate("e => e.scrollBy(0, 100000)")
            if page.get_by_text("문제 중 0문제 통과").count():
                break
            page.wait_for_timeout(500)
        assert page.get_by_text("문제 중 0문제 통과").count()
