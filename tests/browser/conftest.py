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
    outside = []

    def new_page():
        context = page.context.browser.new_context(viewport=page.viewport_size)
        context.set_default_timeout(90_000)
        context.route(
            lambda url: "//127.0.0.1:" not in url and "//course.test:" not in url,
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        return context.new_page()

    yield new_page
    assert outside == []
