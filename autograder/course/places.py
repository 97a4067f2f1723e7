"""Where a notebook is running, and the instructions that are true there."""

import os
import sys
from typing import Literal

from autograder.course.catalog import WORKSPACE
from mytorch.language import Text

Place = Literal["site", "lab", "colab", "elsewhere"]
"""The site and `mytorch-course lab` have our buttons. Any other editor is "elsewhere"."""

_JUPYTERS_RUN_ALL = Text("Run → Run All Cells", "실행 → 모든 셀 실행")
RUN_ALL: dict[Place, Text] = {
    "site": _JUPYTERS_RUN_ALL,
    "lab": _JUPYTERS_RUN_ALL,
    "colab": Text("Runtime → Run all", "런타임 → 모두 실행"),
    "elsewhere": Text("Run All", "모두 실행(Run All)"),
}
_BUTTON = Text(
    "To hand in, press Hand in above the notebook.", "제출하려면 노트북 위의 [제출]을 누르세요."
)
HAND_IN: dict[Place, Text] = {
    "site": _BUTTON,
    "lab": _BUTTON,
    "colab": Text(
        "To hand in, choose Runtime → Restart session and run all, and read this table. "
        "Then choose File → Download → Download .ipynb.",
        "제출하려면 [런타임 → 세션 다시 시작 및 모두 실행]을 고르고 이 표를 확인한 뒤, "
        "[파일 → 다운로드 → .ipynb 다운로드]로 파일을 받으세요.",
    ),
    "elsewhere": Text(
        "To hand in, restart the kernel, run all cells, and read this table. Then save, and send this file.",
        "제출하려면 커널을 다시 시작하고 모든 셀을 실행해 이 표를 확인한 뒤, 저장한 노트북 파일을 내세요.",
    ),
}


def place() -> Place:
    if sys.platform == "emscripten":
        return "site"
    if "google.colab" in sys.modules:
        return "colab"
    return "lab" if WORKSPACE in os.environ else "elsewhere"
