"""The zip that Gradescope builds an autograder from."""

import json
import math
import shlex
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path

from autograder.base.files import zipped
from autograder.base.installation import DISTRIBUTION
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.distribution.disclosure import Disclosure
from autograder.course.distribution.editions import unpacked
from autograder.course.materials import GIVEN
from autograder.imported.source import Source
from autograder.record.editions import Files
from mytorch.language import Text

# Gradescope unpacks the zip into /autograder/source, and copies run_autograder to /autograder.
_SETUP = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
umask 022  # the student's code runs as nobody, who must be able to read Python's packages
chmod 600 settings.json
python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
  if command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "$python-venv" libseccomp2
  else
    dnf install -y "$python" libseccomp
  fi
fi
"$python" -m venv venv
venv/bin/pip install --quiet {kit.NAME} einops charset-normalizer ipython psutil filelock platformdirs rich
"""
_SETTINGS = Text(
    "In the autograder's settings on Gradescope, choose a container with {memory:g} GB or more, "
    "and a timeout of 30 minutes.",
    "Gradescope의 자동 채점기 설정에서 메모리는 {memory:g} GB 이상, 제한 시간은 30분으로 지정하세요.",
)
_PYTORCH = "venv/bin/pip install --quiet torch==2.13.0\n"
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
source/venv/bin/python -m autograder.gradescope .
"""


def settings_for(libraries: Collection[str]) -> Text:
    """What to set on Gradescope, whose 768 MB and 10 minutes a hand-in within our limits can exceed."""
    return _SETTINGS.fill(memory=3 if "torch" in libraries else 1.5)


def libraries_of(course: Course, lesson: str, library: str) -> set[str]:
    return {library, *(each.library for each in course.exercises(lesson).values())}


def bundle(
    root: Path,
    edition: Files,
    lesson: str,
    seed: str,
    core: bool,
    library: str,
    disclosure: Disclosure,
) -> bytes:
    """Builds the zip. It holds the whole checks, an exam's too, and the files that they may read."""
    course = unpacked(root, edition)
    libraries = libraries_of(course, lesson, library)
    setup = _SETUP + _PYTORCH if "torch" in libraries else _SETUP
    settings = {
        "lesson": lesson,
        "seed": seed,
        "core": core,
        "library": library,
        "disclosure": disclosure,
    }
    data = {name: content for name, content in edition.items() if not name.startswith("solutions/")}
    data[f"course/{lesson}/{GIVEN}"] = json.dumps(
        list(course.assignment(lesson).materials)
    ).encode()
    return _zipped(setup, settings_for(libraries), settings, kit.kit(data))


def _zipped(setup: str, advice: Text, settings: Mapping[str, object], wheel: bytes) -> bytes:
    files = {
        "setup.sh": setup.encode(),
        "run_autograder": _RUN.encode(),
        "README.txt": "\n\n".join(advice).encode(),
        "settings.json": json.dumps(settings).encode(),
        kit.NAME: wheel,
    }
    return zipped(files)


def settings_for_imported(source: Source) -> Text:
    packages = 2 if "torch" in source.packages else 0.5
    return _SETTINGS.fill(memory=math.ceil(2 * source.settings.memory_mb / 1024) / 2 + packages)


def imported_bundle(source: Source, edition: Files, is_exam: bool) -> bytes:
    """The zip for an imported lesson. It installs the versions of its packages that are here."""
    providers = metadata.packages_distributions()
    names = sorted(
        {name for each in source.packages for name in providers.get(each, ())[:1]} - {DISTRIBUTION}
    )
    setup = _SETUP
    if pinned := shlex.join(
        f"{name}=={metadata.version(name).partition('+')[0]}" for name in names
    ):
        # Gradescope's Python may be older than those versions need.
        setup += f"venv/bin/pip install --quiet {pinned} || venv/bin/pip install --quiet {shlex.join(names)}\n"
    settings = {
        "lesson": source.lesson,
        "seed": "",
        "disclosure": "sealed" if is_exam else "recorded",
    }
    return _zipped(setup, settings_for_imported(source), settings, kit.kit(edition, ["imported/*"]))
