"""Works out what only running an imported lesson tells: pytest's tests, and those that AUTOTEST lines make."""

import contextlib
import json
import math
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.base.errors import CourseError
from autograder.base.files import supply, write_whole
from autograder.base.installation import search_path
from autograder.imported.code import definitions_by_name
from autograder.imported.folders import read_folder
from autograder.imported.hand_in import encoded
from autograder.imported.lesson import parts_of, source_from
from autograder.imported.markers import without_regions
from autograder.imported.source import AUTOTESTS, BUILT, Source, TestFunction
from autograder.intake.programs import CheckStep, Program, SetUpStep, Step
from autograder.runner.examiner import Examiner
from mytorch.language import Text

_NOT_COLLECTED = Text(
    "{lesson}: pytest cannot load the tests with the model answers. {error}",
    "{lesson}: 모범 답안으로 pytest 테스트를 불러올 수 없습니다. {error}",
)
_BAD_POINTS = Text(
    "{test}: Write its points as in @pytest.mark.points(2), with a number that is 0 or more.",
    "{test}: 배점은 @pytest.mark.points(2)처럼 0 이상의 수로 적으세요.",
)
_PARTLY_HIDDEN = Text(
    "{test} is hidden, but its code would go out with a test that is not. Give it a function of its own.",
    "{test}: 숨은 테스트인데 공개된 테스트와 코드가 같아 함께 배포됩니다. 별도의 함수로 나누세요.",
)
_NO_AUTOTESTS = Text(
    "{path}: nbgrader cannot make tests of its AUTOTEST lines, which need an autotests.yml. {error}",
    "{path}: nbgrader가 AUTOTEST 줄로 테스트를 만들지 못했습니다. autotests.yml 파일이 필요합니다. {error}",
)


def with_room(source: Source) -> Source:
    """A lesson with limits that are only there to end what would never end."""
    old = source.settings
    roomy = {"seconds": 300, "total_seconds": 3600, "memory_mb": 16384, "disk_mb": 2048}
    wider: dict[str, Any] = {key: max(least, getattr(old, key)) for key, least in roomy.items()}
    return replace(source, settings=replace(old, **wider))


def _run_by_pytest(source: Source) -> dict[str, Any]:
    """What the observer reports of one run of all the tests, on the model answers."""
    examiner = Examiner(parts_of(with_room(replace(source, built={})))[1])
    files, everything = {"files": encoded(source.files)}, {"node": "", "files": {}}
    steps: list[Step] = [SetUpStep(json.dumps(files)), CheckStep("", test=json.dumps(everything))]
    with contextlib.closing(examiner.new_runner(is_trusted=True)) as runner:
        result = runner.run(Program(steps)).observations[""][0].result
    report: dict[str, Any] = json.loads(result.report or "{}")
    errors = [f"{each['types'][0]}: {each['message']}" for each in report.get("not_collected", ())]
    if errors or result.death:
        raise CourseError(_NOT_COLLECTED(lesson=source.lesson, error=result.death or errors[0]))
    return report


def _test_functions(source: Source) -> Iterator[TestFunction]:
    by_function: dict[str, dict[str, Any]] = {}
    for key, case in _run_by_pytest(source)["cases"].items():
        by_function.setdefault(key.partition("[")[0], {})[key] = case
        points = case["points"]
        if (
            isinstance(points, bool)
            or not isinstance(points, (int, float))
            or not 0 <= points < math.inf
        ):
            raise CourseError(_BAD_POINTS(test=key))
    for node, cases in by_function.items():
        defined_in, hidden = (
            next(iter(cases.values()))["defined_in"],
            [c["is_hidden"] for c in cases.values()],
        )
        path, _, name = defined_in.partition("::")
        is_withheld = node.partition("::")[0] not in source.handout
        can_be_cut = name in dict(definitions_by_name(source.modules.get(path, "")))
        if any(hidden) and not (is_withheld or (all(hidden) and can_be_cut)):
            raise CourseError(_PARTLY_HIDDEN(test=node))
        # What pytest skips, or expects to fail, for the model answers is nobody's to earn.
        points = {
            key: each["points"] for key, each in cases.items() if each["outcome"] != "skipped"
        }
        public = without_regions(source.modules.get(path, ""), source.settings.hidden_markers, path)
        is_marked_off = can_be_cut and name not in dict(definitions_by_name(public))
        yield TestFunction(node, points, is_withheld or is_marked_off or all(hidden), defined_in)


def _with_autotests(source: Source, path: str) -> str:
    """A notebook with the tests that nbgrader makes of its AUTOTEST lines, by running the model answers."""
    import nbformat
    from nbgrader.preprocessors import InstantiateTests

    notebook = nbformat.reads(source.notebooks[path].solved.decode(), as_version=4)
    own = [
        c
        for c, given in zip(notebook.cells, source.notebooks[path].cells, strict=True)
        if not given.is_frame
    ]
    kernel = notebook.metadata.kernelspec
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        supply(Path(), source.files)
        name, os.environ["PATH"] = kernel.name, search_path()
        if f"{name}:".encode() not in source.files.get(AUTOTESTS, b""):
            kernel.name = "python3"
        try:
            InstantiateTests().preprocess(notebook, {"metadata": {"path": folder}})
        except Exception as error:  # whatever the template or the model answers raise
            raise CourseError(_NO_AUTOTESTS(path=path, error=error)) from None
    return json.dumps(notebook | {"cells": own})


def built_files(folder: Path) -> dict[str, bytes]:
    """A lesson's files, with `BUILT` up to date. It is kept in the folder, since no two builds are equal."""
    files = read_folder(folder)
    kept = source_from(folder.name, files, folder)
    if kept.built.get("of") == kept.digest:
        return files
    source, built = replace(kept, built={}), dict[str, object]()
    files.pop(BUILT, None)
    if not source.graded_notebooks:
        built["tests"] = list(_test_functions(source))
    notebooks = {}
    for each in source.graded_notebooks:
        if any(
            cell.role == "test" and re.search(r"(?m)^\s*#.*AUTOTEST", cell.source)
            for cell in each.cells
        ):
            notebooks[each.path] = _with_autotests(source, each.path)
    built |= {"notebooks": notebooks} if notebooks else {}
    if built:
        files[BUILT] = json.dumps(built | {"of": source.digest}).encode()
        write_whole(folder / BUILT, files[BUILT])
    return files


def built_source(folder: Path) -> Source:
    return source_from(folder.name, built_files(folder), folder)
