"""What it takes to run the student's forward pass on their library from lessons 17 and 18."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.checks.gpt import stand_ins
from mytorch.language import Text

_NOT_YOURS_YET = Text(
    "This step needs your own four answers of sections 3 and 4. When they pass, run the notebook again from section 4.",
    "이 단계에는 3절과 4절의 답 네 개가 필요합니다. 모두 통과한 뒤 4절부터 다시 실행하세요.",
)
_FAILED = Text(
    "That did not run on your library. {error}\nDoes one of your answers use an operation that it lacks?",
    "직접 만든 라이브러리에서는 실행되지 않았습니다. {error}\n답에서 라이브러리에 없는 연산을 쓰지 않았나요?",
)


class Table:
    """A matrix of the student's library, with the one thing that it lacks: rows by a list of ids."""

    def __init__(self, library: Any, matrix: Any) -> None:
        self._library, self._matrix = library, matrix

    def __getitem__(self, index: Any) -> Any:
        ids = index.tolist() if hasattr(index, "tolist") else index
        if not isinstance(ids, list):
            return self._matrix[index]
        rows = self._library.from_numpy(self._matrix[0].numpy()[None].repeat(len(ids), axis=0))
        for at, token in enumerate(ids):
            rows[at] = self._matrix[token]
        return rows

    def __matmul__(self, other: Any) -> Any:
        return self._matrix @ other

    def __getattr__(self, name: str) -> Any:
        return getattr(self._matrix, name)


def attempt(run: Callable[[], object], needs: Sequence[Callable[..., Any]]) -> None:
    """Call `run` if none of the functions that it `needs` is a stand-in, and report an error in a line."""
    if any(each in vars(stand_ins).values() for each in needs):
        print(_NOT_YOURS_YET())
        return
    try:
        run()
    except Exception as error:  # whatever the student's two libraries may raise
        print(_FAILED(error=f"{type(error).__name__}: {error}"))
