"""The calls that lessons 17 and 18 make: assemble, play, export and given. See docs/own-library.md."""

import contextlib
import io
import linecache
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from autograder.assignment import Verdict
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.showing import show
from autograder.base.text import as_code, prose
from autograder.checks import display
from autograder.checks.judge import judge
from autograder.checks.libraries import MyTorch
from autograder.checks.observe import observe
from autograder.checks.own_library import chains
from autograder.checks.own_library.library import borrowed_library
from autograder.checks.own_library.parts import (
    MILESTONES,
    MODULE,
    SHARED,
    STEPS,
    Part,
    given_source,
    parts_up_to,
)
from autograder.checks.own_library.sources import Cells, joined
from autograder.course.catalog import Course
from mytorch import viz
from mytorch.language import Text

_ALL_YOURS = Text(
    "{lesson}: every piece so far is yours ({n}).",
    "{lesson}: 지금까지의 부품은 모두 직접 만든 것입니다({n}개).",
)
_BORROWED = Text(
    "{lesson}: yours so far: {n} of {total}. Borrowed from mytorch: {names}",
    "{lesson}: 지금까지의 부품 {total}개 중 {n}개를 직접 만들었습니다. mytorch에서 빌린 부품: {names}",
)
_KEPT_WRONG = Text(
    "Kept although their checks fail: {names}", "검사를 통과하지 못했지만 그대로 넣은 부품: {names}"
)
_READ_FROM = Text("Read from `{path}`.", "읽어 온 파일: `{path}`")
_NOT_FOUND = Text(
    "{lesson}: no saved answers were found, so its pieces are borrowed from mytorch. To use yours, save that "
    "notebook; in Colab, upload `{lesson}.ipynb` in the Files pane. Then run this cell again.",
    "{lesson}: 저장된 답을 찾지 못해 그 수업의 부품은 mytorch에서 빌립니다. "
    "직접 만든 부품을 쓰려면 그 노트북을 저장하세요. "
    "Colab에서는 [파일] 창에 `{lesson}.ipynb` 파일을 올리면 됩니다. "
    "그런 다음 이 셀을 다시 실행하세요.",
)
_NO_SUCH_PIECE = Text(
    "There is no piece named {name!r}. Try: {names}",
    "없는 부품 이름입니다: {name!r}. 가능한 이름: {names}",
)
_AGREED = Text(
    "This library and mytorch agree on all {n} random chains.",
    "무작위 연산 사슬 {n}개에서 이 라이브러리와 mytorch의 결과가 모두 같습니다.",
)
_DIFFERED = Text(
    "This is the shortest chain found on which your library and mytorch differ. They differ in {aspect}.",
    "직접 만든 라이브러리와 mytorch의 결과가 달라지는 사슬 중 찾아낸 가장 짧은 것입니다. 다른 점: {aspect}",
)
_YOURS = Text("yours", "내 라이브러리")
_WRITTEN = Text(
    "Wrote `{path}`: {lines} lines, which import nothing of the course's.",
    "파일을 저장했습니다: `{path}`({lines}줄). 이 강의의 코드는 하나도 import하지 않습니다.",
)
_GAPS = Text(
    "Borrowed pieces stay behind. In the file, these raise NotImplementedError: {names}",
    "빌린 부품은 파일에 들어가지 않습니다. 파일에서 NotImplementedError를 내는 부품: {names}",
)
_NOT_OURS = Text(
    "`{path}` is there already, and this cell did not write it. Give another name.",
    "이 셀이 만들지 않은 파일이 이미 있습니다: `{path}`. 다른 이름을 지정하세요.",
)
_OUTSIDE = Text(
    "the array from as_array is not inside the storage",
    "as_array가 만든 배열이 스토리지를 벗어납니다",
)
_HEADER = "# Written by export(). To change it, change the notebooks and export again.\n"
_GAP = 'def {name}(*args):\n    raise NotImplementedError("{name} is not written yet")'
_assemblies = count(1)


@dataclass
class _Work:
    """What one notebook holds of a lesson's pieces."""

    cells: Cells
    path: Path | None = None
    right: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)


def _say(lines: list[str], is_well: bool, code: str = "") -> None:
    html = "".join(f"<p>{prose(line)}</p>" for line in lines)
    html += f'<pre style="white-space: pre-wrap">{escape(code)}</pre>' if code else ""
    show("\n".join([*lines, code]).strip(), display.panel("passed" if is_well else "blank", html))


def _run(text: str, scope: dict[str, Any]) -> None:
    name = f"<{MODULE} {next(_assemblies)}>"
    linecache.cache[name] = (len(text), None, text.splitlines(True), name)  # for tracebacks
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(text, name, "exec"), scope)


def _verdict(part: Part, name: str, cells: Cells) -> Verdict | None:
    """The check's verdict on the very code that would go into the library. None if there can be none."""
    library, text = borrowed_library(name), joined(cells.code_of([name]), [name], ())
    scope = {"__name__": "__main__", "np": library.np, "viz": viz}
    scope |= {each: getattr(library, each) for each in SHARED}
    try:
        exercise = Course.from_environment().exercises(part.lesson)[name]
        _run(text, scope)
    except Exception:  # the lesson is not in this kit, or a helper's statement fails
        return None
    with MyTorch().usual_settings():
        cases = exercise.cases()
        return judge(exercise, cases, observe(exercise.request(cases), scope, [text]))


def _judged(work: _Work, part: Part, names: list[str]) -> _Work:
    for name in names:
        if name in work.cells and (verdict := _verdict(part, name, work.cells)):
            # Here a milestone has no pieces round it, which is all that the check can object to.
            if verdict.passed or (name in MILESTONES and verdict.failure == "rule"):
                work.right.append(name)
            elif verdict.failure != "blank":
                work.wrong.append(name)
    return work


def _saved_notebooks(lesson: str) -> Iterator[Path]:
    """Uploads beside this notebook, the lesson's own folder, and the other language's."""
    places = (f"{lesson}*.ipynb", f"../{lesson}/{lesson}.ipynb")
    for pattern in (*places, *(f"../../{each}/{lesson}/{lesson}.ipynb" for each in ("en", "ko"))):
        with contextlib.suppress(OSError):
            yield from sorted(Path().glob(pattern), key=lambda path: -path.stat().st_mtime)


def _work_on(part: Part, names: list[str], running: Cells) -> _Work:
    """This notebook's work if it is the lesson's; or else that of the saved one with the most right."""
    if any(f'start("{part.lesson}")' in each for each in running.texts):
        return _judged(_Work(running), part, names)
    best = _judged(_Work(running, None if part.steps[0] in running else Path()), part, names)
    if best.right:  # they were pasted into this notebook
        best.path = None
    for path in _saved_notebooks(part.lesson):
        work = _judged(_Work(Cells.saved_in(path), path), part, names)
        if (len(work.right), len(work.wrong)) > (len(best.right), len(best.wrong)):
            best = work
        if len(best.right) == len(names):
            break
    return best


def _report(part: Part, names: list[str], work: _Work, own: list[str]) -> Iterator[str]:
    if work.path and not (work.right or work.wrong):
        yield _NOT_FOUND(lesson=part.lesson)
        return
    borrowed = [name for name in names if name not in own]
    line = (_BORROWED if borrowed else _ALL_YOURS)(
        lesson=part.lesson,
        n=len(set(own) - MILESTONES.keys()),
        total=len(set(names) - MILESTONES.keys()),
        names=as_code(borrowed),
    )
    yield f"{line} {_READ_FROM(path=work.path.as_posix())}" if work.path else line
    if kept := [name for name in work.wrong if name in own]:
        yield _KEPT_WRONG(names=as_code(kept))


def _within_storage(as_array: Callable[[Any], Any], x: Any) -> Any:
    """Stops a wrong `as_array` before NumPy reads or writes memory that is not the storage's."""
    array = as_array(x)
    if isinstance(array, np.ndarray) and array.size and not array.flags.owndata:
        (low, high), (start, end) = map(np.lib.array_utils.byte_bounds, (array, x.storage))
        if low < start or high > end:
            raise IndexError(_OUTSIDE())
    return array


@dataclass
class _Assembly:
    library: Any
    source: str
    borrowed: list[str]
    report: list[str]


def _assembled(last: str, keep_wrong: bool, namespace: dict[str, Any]) -> _Assembly:
    if last not in STEPS:
        raise CourseError(_NO_SUCH_PIECE(name=last, names=", ".join(STEPS)))
    library, running = borrowed_library(last), Cells(namespace.get("_ih", []))
    library.viz = viz  # for a piece that draws while it is being debugged
    # A helper must not take a name that given code uses, even code that is yet to be added.
    taken = {*vars(borrowed_library()), "sum", "max", "min"}
    made, texts = _Assembly(library, "", [], []), []
    for part in parts_up_to(last):
        so_far = [name for name in part.steps if STEPS.index(name) <= STEPS.index(last)]
        names = [name for name in so_far if name not in MILESTONES or name == last]
        work = _work_on(part, names, running)
        own = [name for name in names if name in work.right or (keep_wrong and name in work.wrong)]
        text = joined(work.cells.code_of(own), own, taken)
        _run(text, vars(library))
        if "as_array" in own and "as_array" in work.wrong:
            library.as_array = partial(_within_storage, library.as_array)
        taken |= vars(library).keys()
        gaps = [name for name in part.steps if name not in own and name not in MILESTONES]
        texts += [given_source(part).strip(), text, *(_GAP.format(name=name) for name in gaps)]
        made.borrowed += gaps
        made.report += _report(part, names, work, own)
    made.source = "\n\n\n".join(filter(None, texts)) + "\n"
    return made


def assemble(last: str = "softmax_loss", *, keep_wrong: bool = False) -> Any:
    """The library as a module, with the student's pieces up to `last`. It says which are borrowed.

    A piece that fails its check is borrowed too, unless `keep_wrong`. If `last` is a milestone, that is
    the module's `milestone`. The notebook's `Tensor`, `tensor` and `settings` become the module's.
    """
    namespace = sys._getframe(1).f_globals
    made = _assembled(last, keep_wrong, namespace)
    if last in MILESTONES:
        made.library.milestone = getattr(made.library, last)
    namespace.update({each: getattr(made.library, each) for each in SHARED})
    _say(made.report, not {*made.borrowed} & {*STEPS[: STEPS.index(last) + 1]})
    return made.library


def play(last: str = "softmax_loss", *, chains_tried: int = 200, seed: int = 0) -> Any:
    """Plays the library, wrong pieces and all, against mytorch. Draws the shortest chain that differs."""
    made = _assembled(last, True, sys._getframe(1).f_globals)
    library = made.library
    with contextlib.redirect_stdout(io.StringIO()), MyTorch().usual_settings():
        found = chains.shortest_disagreement(library, chains_tried, seed)
    if found is None:
        _say([*made.report, _AGREED(n=chains_tried)], not made.borrowed)
        return None
    chain, x = found.chain, found.chain.start(library)
    lines = [f"x = tensor({chain.numbers().tolist()}{', requires_grad=True' * chain.with_grad})"]
    lines += ["y = x", *chain.lines, *[chains.LOSS_LINE] * chain.with_grad, ""]
    lines += [f"mytorch: {found.expected}", f"{_YOURS()}: {found.got}"]
    _say([*made.report, _DIFFERED(aspect=found.aspect())], False, "\n".join(lines))
    if chain.with_grad:
        with contextlib.suppress(Exception):  # where there is no graph, the steps are still drawn
            y = chain.run(x)
            with contextlib.suppress(Exception):
                chain.loss(library, y).backward()
            return viz.graph(y, x=x, y=y)
    return viz.steps(chain.run, x)


def export(last: str = "softmax_loss", path: str = f"{MODULE}.py") -> None:
    """Writes the given code and the student's right pieces as one file that needs only NumPy."""
    made, file = _assembled(last, False, sys._getframe(1).f_globals), Path(path)
    if file.exists() and not file.read_bytes().startswith(_HEADER.strip().encode()):
        raise CourseError(_NOT_OURS(path=path))
    source = _HEADER + made.source
    if "mine." in source:
        source += '\n\nmine = __import__("sys").modules[__name__]\n'
    write_whole(file, source.encode())
    lines = [*made.report, _WRITTEN(path=path, lines=source.count("\n"))]
    _say(lines + [_GAPS(names=as_code(made.borrowed))] * bool(made.borrowed), not made.borrowed)


def given(last: str) -> None:
    """Prints the given code of the lesson that has this piece."""
    print(given_source(parts_up_to(last)[-1]))
