from urllib.parse import urlsplit

import pytest

from autograder.course.distribution.site import build_site
from tests.browser.sites import two_lessons
from tests.servers import static


@pytest.fixture(scope="session")
def site(tmp_path_factory, pyodide):
    """Its folder, and its address, which has a sub-path."""
    folder = tmp_path_factory.mktemp("host")
    build_site(folder / "강좌" / "2027", two_lessons(), pyodide)
    with static(folder) as address:
        yield folder / "강좌" / "2027", f"{address}/강좌/2027/"


@pytest.fixture
def new_profile(page):
    """Opens a page in a fresh profile. The test fails if one asks another host for anything."""
    asked = []

    def new_page():
        context = page.context.browser.new_context(viewport=page.viewport_size)
        context.set_default_timeout(90_000)
        context.on("request", lambda request: asked.append(request.url))
        return context.new_page()

    yield new_page
    hosts = {urlsplit(url).hostname for url in asked if url.startswith(("http", "ws"))}
    assert hosts <= {"127.0.0.1", "course.test"}
