"""Which model the notebook runs on. It is the tiny one, unless the student asks for another.

The choice is kept here, and not in a variable of the notebook's: the grader runs an edited cell, and
with it every demonstration that shares a variable with that cell.
"""

import os
import sys
from pathlib import Path

from autograder.checks.gpt import files
from mytorch.language import Text

_USING = Text("The lesson runs on: {name}", "수업에서 쓸 모델: {name}")
_USING_TINY = Text(
    "The lesson runs on the tiny model. Every exercise and every point is the same.",
    "작은 모델로 수업을 진행합니다. 문제와 점수는 똑같습니다.",
)
_ON_THE_SITE = Text(
    "The real model cannot run in the browser. For that, open this lesson in Colab or on your own computer.",
    "실제 모델은 브라우저에서 실행할 수 없습니다. 쓰고 싶다면 Colab이나 자기 컴퓨터에서 이 수업을 여세요.",
)
_NOT_BY_HAND = Text(
    "Another model is opened only in a Jupyter notebook, and never during grading.",
    "다른 모델은 Jupyter 노트북에서만 열 수 있고, 채점할 때는 열지 않습니다.",
)
_NO_PACKAGES = Text(
    "The real model needs two more packages. Run `{command}` in a new cell, and then this cell again.",
    "실제 모델에는 패키지 두 개가 더 필요합니다. 새 셀에서 다음을 실행한 뒤 이 셀을 다시 실행하세요: `{command}`",
)
_FAILED = Text("The model could not be opened. {error}", "모델을 열지 못했습니다. {error}")
_INSTALL = "%pip install huggingface_hub tokenizers"

_chosen: files.Model | None = None


def _opened(source: str | Path) -> files.Model | Text:
    """The model that the student asks for, or why they cannot have it."""
    if sys.platform == "emscripten":
        return _ON_THE_SITE
    if "ipykernel" not in sys.modules or "NBGRADER_EXECUTION" in os.environ:
        return _NOT_BY_HAND  # our own grader has no kernel, and nbgrader sets that variable
    try:
        import tokenizers  # noqa: F401  # better to miss it before the download than after

        if source == "download":
            return files.downloaded()
        return files.in_folder(Path(source).expanduser())
    except ImportError:
        return _NO_PACKAGES.fill(command=_INSTALL)
    except Exception as error:  # tokenizers raises plain Exception, and each HTTP client its own
        return _FAILED.fill(error=error)


def choose_model(source: str | Path) -> None:
    """Choose "tiny", "download" or a folder's path. If that cannot be had, say why and take the tiny one."""
    global _chosen
    found = None if source == "tiny" else _opened(source)
    if isinstance(found, Text):
        print(found())
    _chosen = found if isinstance(found, files.Model) else None
    print(_USING(name=_chosen.name) if _chosen else _USING_TINY())


def chosen_model() -> files.Model:
    """The model that was last chosen."""
    return _chosen or files.tiny()
