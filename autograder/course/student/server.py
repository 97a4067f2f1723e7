"""The extension of Jupyter's server: it merges a lesson's notebooks around each save, and takes requests."""

from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web
from tornado.ioloop import IOLoop

from autograder.course.catalog import Course
from autograder.course.student.requests import LazyLessons, answer
from autograder.course.student.workspace import lesson_folder
from mytorch.language import LANGUAGES


class _Requests(APIHandler):
    @web.authenticated
    def post(self) -> None:
        course, root = Course.from_environment(), Path(self.contents_manager.root_dir)
        lessons = LazyLessons(
            course.names(), lambda lesson: lesson_folder(root, course, lesson).blanks
        )
        self.finish(answer(root, lessons, self.get_json_body() or {}))


def _merge(root: Path, model: dict[str, Any], path: str = "", **_others: Any) -> None:
    """Copies the work in a notebook into its other language, where no later save can go over it."""
    course, parts = Course.from_environment(), PurePosixPath(path or model["path"]).parts
    match parts:
        case (language, lesson, name) if language in LANGUAGES and name == f"{lesson}.ipynb":
            if lesson in course.names():
                lesson_folder(root, course, lesson).merge(open_language=language)


def _merge_around_saves(server: ServerApp) -> None:
    contents = server.contents_manager
    # Before a save for what another editor has written, and after it for what this one has.
    contents.register_pre_save_hook(partial(_merge, Path(contents.root_dir)))
    contents.register_post_save_hook(partial(_merge, Path(contents.root_dir)))


def _load_jupyter_server_extension(server: ServerApp) -> None:
    # Not yet, since a later extension, such as Jupytext's, may replace the contents manager.
    IOLoop.current().add_callback(_merge_around_saves, server)
    address = url_path_join(server.base_url, "mytorch-course")
    server.web_app.add_handlers(".*$", [(address, _Requests)])
