import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mytorch

os.environ.setdefault("MPLBACKEND", "Agg")
os.environ["MYTORCH_COURSE_LANG"] = "en"
# The tests start nbgrader and Jupyter hundreds of times.
sys.path.insert(0, str(Path(__file__).with_name("hidden_modules")))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")]))

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
# For finding new faults: pytest --hypothesis-profile=random. A failure prints how to repeat it.
settings.register_profile(
    "random", settings.get_profile("seeded"), derandomize=False, print_blob=True
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the costly tests, as CI does")


@pytest.hookimpl(tryfirst=True)  # before -m looks at the marks
def pytest_collection_modifyitems(config, items):
    """The costly tests run with --all, or when their file is named."""
    for test in items:
        if {"real_torch", "page", "pyodide"} & set(test.fixturenames):
            test.add_marker("optional")
    named = {Path(argument.partition("::")[0]).resolve() for argument in config.args}
    if not config.getoption("--all"):
        left_out = [t for t in items if t.get_closest_marker("costly") and t.path not in named]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [test for test in items if test not in left_out]


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all the tests and their imports


@pytest.fixture(autouse=True)
def _forget_the_workspace():
    """A student's command notes its folder in the environment, and tests run many in one process."""
    yield
    os.environ.pop("MYTORCH_COURSE_WORKSPACE", None)


def _unavailable(reason):
    """CI installs everything, so there a missing tool is a failure."""
    (pytest.fail if os.environ.get("MYTORCH_COURSE_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_torch():
    try:
        import torch
    except ImportError:
        _unavailable("needs real PyTorch: pip install torch==2.13.0")
    torch.set_num_threads(1)
    return torch


@pytest.fixture(params=["cpu", "cuda"])
def device(request, real_torch):
    if request.param == "cuda" and not real_torch.cuda.is_available():
        pytest.skip("needs a GPU")  # in CI too
    return request.param


@pytest.fixture
def page():
    """A page in headless Chromium."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        chromium = None
    if chromium is None:
        _unavailable("needs a browser: pip install playwright, and chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        # Python runs only briefly here, so optimising most of its WebAssembly would be wasted.
        brief = "--js-flags=--wasm-tiering-budget=200000000"
        # course.test is a name that is not localhost, and no other name leads anywhere.
        hosts = "MAP course.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[*quiet, f"--host-resolver-rules={hosts}", brief]
        )
        yield browser.new_page(viewport={"width": 1300, "height": 1000})
        browser.close()


@pytest.fixture(scope="session")
def pyodide():
    folder = Path(__file__).parents[1] / ".venv" / "pyodide"
    if not (folder.is_dir() and shutil.which("node")):
        _unavailable("needs Node, and: python scripts/assemble_pyodide.py .venv/pyodide")
    return folder


@pytest.fixture(autouse=True)
def english():
    mytorch.set_language("en")
