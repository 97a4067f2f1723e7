"""How a notebook gets the kit where the course is not installed, as in Colab."""

import json

from autograder.base.notebooks import source_of
from autograder.course.assignments import SETUP_CELL
from autograder.course.distribution import kit
from autograder.course.public_notebook import as_file

UNPACKING = f"""\
import importlib.util, sys, zipfile

if not importlib.util.find_spec("mytorch"):  # Colab: upload the kit first / 키트를 먼저 올리세요
    zipfile.ZipFile("{kit.NAME}").extractall(".mytorch-kit")
    sys.path.insert(0, ".mytorch-kit")
"""
"""The start of every notebook's set-up cell. It is short, as it is the first code that a student sees."""

FETCHING = f"""\
import glob, importlib.util, os, sys, urllib.request, zipfile

if not importlib.util.find_spec("mytorch"):
    site = ""
    kits = sorted(glob.glob("mytorch_course-*.whl"), key=os.path.getmtime)
    if not kits and not site:
        raise ModuleNotFoundError(
            "Upload the kit from your instructor, and run this cell again. "
            "선생님께 받은 키트를 업로드하고 이 셀을 다시 실행하세요: {kit.NAME}"
        )
    kit = kits[-1] if kits else urllib.request.urlretrieve(site + "{kit.NAME}")[0]
    zipfile.ZipFile(kit).extractall(".mytorch-kit")
    sys.path.insert(0, os.path.abspath(".mytorch-kit"))
"""
"""Takes its place in a notebook that is meant for Colab. The site fills in its own address."""


def for_colab(content: bytes) -> bytes:
    """The notebook with the set-up cell that is meant for Colab."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["id"] == SETUP_CELL:
            cell["source"] = source_of(cell).replace(UNPACKING, FETCHING).splitlines(keepends=True)
    return as_file(notebook)
