"""The desk's web server. It listens on loopback, behind a token, and to its own pages only."""

import asyncio
import contextlib
import hmac
import json
import secrets
import signal
import sqlite3
import webbrowser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tornado import httpserver, netutil, web

from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.desk import actions, guard, pages
from autograder.desk.live import Host, LiveClass
from autograder.intake.bundles import files_of, is_bundle
from autograder.reports.pages import new_environment
from mytorch.language import LANGUAGES, Text, get_language, speaking

_USUAL_PORT = 8642
_IDLE_SECONDS = 30  # after the last mark, before the record is backed up
_WAIT_SECONDS = 8  # for a decision's files to be graded, before the page goes on without
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NO_TOKEN = Text(
    "Open the address that the desk command printed. "
    "After a restart, open its new one in another tab, and try again here.",
    "desk 명령이 출력한 주소로 여세요. 다시 시작했다면 새 주소를 다른 탭에서 연 뒤, 여기서 다시 시도하세요.",
)
_NOT_THERE = Text("There is no such page or answer.", "그런 페이지나 답안은 없습니다.")


class Desk:
    def __init__(self, host: Host, port: int) -> None:
        self.live, self.port, self.token = LiveClass(host), port, secrets.token_hex(24)
        self.templates = new_environment("autograder.desk")
        self._tidier = ThreadPoolExecutor(1)
        self._timer: asyncio.TimerHandle | None = None

    def _tidy(self) -> None:
        try:
            self.live.host.tidy()
        except (CourseError, OSError) as problem:
            tell(str(problem))

    def tidy_now(self) -> asyncio.Future[None]:
        return asyncio.get_running_loop().run_in_executor(self._tidier, self._tidy)

    def tidy_when_idle(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self.tidy_now)


class _Guarded(web.RequestHandler):
    @property
    def desk(self) -> Desk:
        desk: Desk = self.settings["desk"]
        return desk

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def _is_from_our_page(self) -> bool:
        headers, host = self.request.headers, self.request.host
        return (
            host in (f"{name}:{self.desk.port}" for name in ("127.0.0.1", "localhost"))
            and headers.get("Origin", f"http://{host}") == f"http://{host}"
            and headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )

    def prepare(self) -> None:
        chosen = self.get_query_argument("lang", None)
        language = chosen or self.get_cookie("desk-language")
        self.language = language if language and language in LANGUAGES else get_language()
        cookie, offered = f"desk-{self.desk.port}", self.get_query_argument("token", None)
        token = offered or self.get_cookie(cookie) or ""
        if not (
            self._is_from_our_page()
            and hmac.compare_digest(token.encode(), self.desk.token.encode())
        ):
            self.refuse(403, _NO_TOKEN.in_language(self.language))
            raise web.Finish
        if chosen:
            self.set_cookie("desk-language", self.language, samesite="Strict")
        if offered:
            self.set_cookie(cookie, offered, httponly=True, samesite="Strict")

    def refuse(self, status: int, message: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.write(message)

    def respond(self, work: Callable[[], str | bytes | dict[str, Any]]) -> bool:
        with speaking(self.language):
            try:
                self.desk.live.refresh()
                self.write(work())
                return True
            except guard.Stale as stale:
                self.set_status(409)
                self.write(stale.reply)
            except CourseError as problem:
                self.refuse(400, str(problem))
            except (sqlite3.Error, OSError) as problem:
                message = Text(
                    "The class cannot be reached: {cause}", "반 폴더에 접근할 수 없습니다: {cause}"
                )
                self.refuse(503, message(cause=problem))
            except (LookupError, ValueError, TypeError):
                self.refuse(404, _NOT_THERE())
        return False


class _Page(_Guarded):
    def get(self, name: str, rest: str) -> None:
        def work() -> str:
            asked = {key: self.get_query_argument(key) for key in self.request.query_arguments}
            seen = self.desk.live.room.record.newest()  # first, so that it is never too new
            values = pages.PAGES[name or "class"](self.desk.live, rest, asked)
            template = self.desk.templates.get_template(f"desk_{name or 'class'}.html")
            page = template.render(
                language=self.language,
                page=name,
                room=self.desk.live.room,
                asked=asked,
                seen=seen,
                **values,
            )
            return page.encode("utf-8", "replace").decode()

        self.respond(work)


class _File(_Guarded):
    def get(self, lesson: str, number: str) -> None:
        def work() -> bytes:
            file = self.desk.live.lesson(lesson).files[int(number)]
            if (content := self.desk.live.room.content_of(file)) is None:
                raise LookupError
            self.set_header("Content-Type", "application/octet-stream")
            name = file.name
            if is_bundle(content):
                (name, only), *others = files_of(content).items()
                name, content = (f"{file.handle}.zip", content) if others else (name, only)
            name = quote(name, errors="replace")
            self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{name}")
            return content

        self.respond(work)


class _Action(_Guarded):
    async def post(self, name: str) -> None:
        def work() -> dict[str, Any]:
            if self.request.headers.get("Content-Type") != "application/json":
                raise TypeError  # as a form on another site would send
            live, asked = self.desk.live, json.loads(self.request.body)
            if name in actions.READING or "seen" not in asked:  # a mark has its version
                return actions.ACTIONS[name](live, asked) or {}
            with guard.as_seen(live, asked.get("lesson", ""), int(asked["seen"])):
                return actions.ACTIONS[name](live, asked) or {}

        if not self.respond(work) or name in actions.READING:
            return
        self.desk.tidy_when_idle()
        if name in actions.BRINGING_FILES:
            await asyncio.wait([self.desk.tidy_now()], timeout=_WAIT_SECONDS)


async def _serve(host: Host, port: int | None, opens_browser: bool) -> None:
    try:
        sockets = netutil.bind_sockets(port or _USUAL_PORT, "127.0.0.1")
    except OSError:
        if port:
            message = Text("Port {port} is in use.", "이미 쓰고 있는 포트입니다: {port}")
            raise CourseError(message(port=port)) from None
        sockets = netutil.bind_sockets(0, "127.0.0.1")
    desk = Desk(host, sockets[0].getsockname()[1])
    routes: list[Any] = [
        (r"/do/(\w+)", _Action),
        (r"/file/([^/]+)/(\d+)", _File),
        (r"/(\w*)/?(.*)", _Page),
    ]
    static = str(Path(__file__).with_name("static"))
    application = web.Application(
        routes, desk=desk, static_path=static, log_function=lambda _: None
    )
    httpserver.HTTPServer(application, max_body_size=150 * 2**20).add_sockets(sockets)
    address = f"http://127.0.0.1:{desk.port}/?token={desk.token}"
    message = Text(
        "The desk: {address}\nCtrl-C closes it.", "채점 데스크: {address}\nCtrl-C로 닫습니다."
    )
    print(message(address=address), flush=True)
    if opens_browser:
        webbrowser.open(address)
    desk.tidy_now()
    closed = asyncio.Event()
    with contextlib.closing(desk.live):
        for stop in (signal.SIGINT, signal.SIGTERM):
            with contextlib.suppress(NotImplementedError):  # Windows raises KeyboardInterrupt
                asyncio.get_running_loop().add_signal_handler(stop, closed.set)
        await closed.wait()
    await desk.tidy_now()


def serve(host: Host, port: int | None, opens_browser: bool) -> None:
    asyncio.run(_serve(host, port, opens_browser))
