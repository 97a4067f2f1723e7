"""The zip that Gradescope builds an autograder from."""

import json

from autograder.base.files import zipped
from autograder.checks.libraries import Name
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.materials import files_in, line_that_reads_private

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
venv/bin/pip install --quiet {kit.NAME} einops charset-normalizer ipython
"""
_PYTORCH = "venv/bin/pip install --quiet torch==2.13.0\n"
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
source/venv/bin/python -m autograder.gradescope .
"""


def bundle(
    course: Course,
    lesson: str,
    seed: str,
    core: bool = False,
    library: Name = "mytorch",
    exam: bool = False,
) -> bytes:
    """Builds the zip. It holds the whole checks, an exam's too, and private/ if they read that."""
    checks, more = course.checks_path(lesson), {}
    if line_that_reads_private(checks):
        for name, path in files_in(checks.parent).items():
            more[f"course/{lesson}/{name}"] = path.read_bytes()
    libraries = {library, *(each.library for each in course.exercises(lesson).values())}
    setup = _SETUP + _PYTORCH if "torch" in libraries else _SETUP
    settings = {"lesson": lesson, "seed": seed, "core": core, "library": library, "exam": exam}
    files = {
        "setup.sh": setup.encode(),
        "run_autograder": _RUN.encode(),
        "settings.json": json.dumps(settings).encode(),
        kit.NAME: kit.kit(course, [lesson], more),
    }
    return zipped(files)
