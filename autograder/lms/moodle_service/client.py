"""Talks to one Moodle, and turns each way in which that can fail into a clear message."""

import contextlib
import ipaddress
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests

from autograder.base.errors import CourseError
from mytorch.language import Text

Json = Any

TIMEOUT = (10, 120)  # seconds to connect, and to wait for more of an answer
_AT_ONCE = 100  # calls in one request, which PHP's usual limits allow
_PAGES = re.compile(r"/(course|mod|my|user|login|grade|local|admin)(/.*)?$|/\w+\.php$")

_AGAIN = Text(
    "Nothing is lost: run this again.",
    "지금까지의 작업은 그대로 남아 있습니다. 같은 명령을 다시 실행하세요.",
)
USE_FILES = Text(
    "Or download the zip and the grading worksheet, and give both to grade.",
    "또는 제출물 zip과 채점 워크시트를 내려받아 grade에 함께 넘기세요.",
)
SWITCHED_OFF = Text(
    "This Moodle has its mobile web service switched off, or not for you. Ask its administrator for "
    '"Enable web services for mobile devices". {files}',
    "이 Moodle에서는 모바일 웹 서비스를 쓸 수 없습니다. 관리자에게 "
    '"Enable web services for mobile devices" 설정을 켜 달라고 요청하세요. {files}',
).fill(files=USE_FILES)
_KNOWN_ERRORS = {
    "invalidtoken": Text(
        "Moodle no longer takes the token, which lasts some weeks. Run moodle connect again.",
        "Moodle 토큰이 만료되었거나 취소되었습니다. moodle connect를 다시 실행하세요.",
    ),
    "accessexception": Text(
        "Moodle refused the token, which has expired or is for another service. Run moodle connect again. {files}",
        "토큰이 만료되었거나 다른 서비스용이어서 Moodle이 거부했습니다. moodle connect를 다시 실행하세요. {files}",
    ).fill(files=USE_FILES),
    "enablewsdescription": SWITCHED_OFF,
    "servicenotavailable": SWITCHED_OFF,
    "cannotcreatetoken": SWITCHED_OFF,
    "invalidlogin": Text(
        "Moodle did not take that user name and password. If you sign in through your campus's own page, "
        "Moodle has no password of yours: ask its administrator for a token for the mobile service. {files}",
        "아이디나 비밀번호가 맞지 않습니다. 학교 통합 로그인을 쓴다면 Moodle에는 비밀번호가 없으므로, "
        "관리자에게 모바일 서비스용 토큰을 요청하세요. {files}",
    ).fill(files=USE_FILES),
    "userisfilteredout": Text(
        "Your filter on Moodle's table of submissions hides some students' deadlines. Clear it there, "
        "and run this again.",
        "Moodle의 제출물 표에 걸어 둔 필터 때문에 일부 학생의 마감을 읽을 수 없습니다. 필터를 끄고 다시 실행하세요.",
    ),
}


class Refused(CourseError):
    """An error that Moodle has answered with."""

    def __init__(self, code: str, message: str) -> None:
        unknown = Text(
            "Moodle refused: {message} ({code})", "Moodle이 거부했습니다: {message} ({code})"
        )
        super().__init__(_KNOWN_ERRORS.get(code, unknown.fill(message=message, code=code))())
        self.code = code

    @property
    def ends_all(self) -> bool:
        """Whether no other request would do better."""
        return self.code in _KNOWN_ERRORS


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def site_of(address: str) -> str:
    """A Moodle's own address, from that of any of its pages."""
    try:
        parts = urlsplit(address.strip() if "://" in address else f"https://{address.strip()}")
        is_usable = parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        is_usable = False
    if not is_usable or parts.scheme not in ("http", "https"):
        message = Text(
            "Give Moodle's address as your browser shows it, with no password in it.",
            "브라우저에 보이는 Moodle 주소를 그대로 적으세요. 주소에 비밀번호를 넣으면 안 됩니다.",
        )
        raise CourseError(message())
    if parts.scheme == "http" and not _is_loopback(parts.hostname or ""):
        message = Text(
            "Plain http would show your password and the grades to the network. Use https. {files}",
            "http로는 비밀번호와 성적이 네트워크에 그대로 노출됩니다. https 주소를 쓰세요. {files}",
        )
        raise CourseError(message(files=USE_FILES()))
    return f"{parts.scheme}://{parts.netloc.lower()}{_PAGES.sub('', parts.path)}".rstrip("/")


def id_in(address: str, page: str) -> int | None:
    """The number in the address of one kind of page, such as "course/view.php"."""
    parts = urlsplit(address.strip())
    number = "".join(parse_qs(parts.query).get("id", [])[:1])
    return int(number) if parts.path.endswith(page) and number.isdecimal() else None


def _flat(value: Json, name: str = "") -> Iterator[tuple[str, object]]:
    """Nested arguments as the fields of a form, named as PHP reads them."""
    if not isinstance(value, (dict, list)):
        yield name, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _flat(inner, f"{name}[{key}]" if name else str(key))


class Client:
    def __init__(self, site: str, token: str = "") -> None:
        self.site, self.token, self._http = site_of(site), token, requests.Session()
        # A proxy would be sent plain http, token and all.
        self._http.trust_env = self.site.startswith("https")

    @contextlib.contextmanager
    def _posting(self, address: str, **body: Any) -> Iterator[requests.Response]:
        try:
            # A redirect could take the token to another host.
            with self._http.post(
                address, timeout=TIMEOUT, allow_redirects=False, stream=True, **body
            ) as response:
                yield response
                return
        except requests.exceptions.SSLError:
            problem = Text(
                "The certificate of {site} cannot be trusted. If it is your campus's own, "
                "name its file in REQUESTS_CA_BUNDLE.",
                "인증서를 신뢰할 수 없습니다: {site}. "
                "학교 자체 인증서라면 그 파일을 REQUESTS_CA_BUNDLE 환경 변수로 지정하세요.",
            )
        except requests.Timeout:
            problem = Text("{site} did not answer in time.", "제시간에 응답이 없습니다: {site}.")
        except requests.RequestException:
            problem = Text(
                "The connection to {site} failed, or was lost.",
                "연결하지 못했거나 도중에 끊겼습니다: {site}.",
            )
        raise CourseError(f"{problem(site=self.site)} {_AGAIN()}")

    def _checked(self, answer: Json) -> Json:
        """An answer, unless it is an error, which Moodle sends with HTTP 200."""
        if isinstance(answer, dict) and "errorcode" in answer:
            message = str(answer.get("message") or answer.get("error"))
            raise Refused(answer["errorcode"], message.replace(self.token or "\0", "…")[:300])
        return answer

    def post(self, page: str, **body: Any) -> Json:
        with self._posting(f"{self.site}/{page}", **body) as response:
            status, content = response.status_code, response.content
        if status == 200:
            with contextlib.suppress(ValueError):
                return self._checked(json.loads(content))
        if status == 403 or (status == 200 and not content):
            raise CourseError(SWITCHED_OFF())
        message = Text(
            "{site} does not answer as Moodle does (HTTP {status}). Check the address against your browser's, "
            "or try later.",
            "Moodle의 응답이 아닙니다(HTTP {status}): {site}. "
            "브라우저의 주소와 같은지 확인하거나 잠시 뒤에 다시 해 보세요.",
        )
        raise CourseError(f"{message(site=self.site, status=status)} {_AGAIN()}")

    def call(self, function: str, **arguments: Json) -> Json:
        fields = {"wstoken": self.token, "wsfunction": function, "moodlewsrestformat": "json"}
        # Filters pick one language out of a title that is written in two.
        fields["moodlewssettingfilter"] = "true"
        return self.post("webservice/rest/server.php", data=[*fields.items(), *_flat(arguments)])

    def call_all(self, function: str, arguments: Sequence[Mapping[str, Json]]) -> Iterator[Json]:
        """As `call_each`, but it raises the first refusal."""
        for answer in self.call_each(function, arguments):
            if isinstance(answer, Refused):
                raise answer
            yield answer

    def user_grades(self, course: int, users: Sequence[int]) -> Iterator[Json]:
        """The gradebook's row of each user, where the course lets it be read."""
        calls = [{"courseid": course, "userid": each} for each in users]
        for answer in self.call_each("gradereport_user_get_grade_items", calls):
            if not isinstance(answer, Refused):
                yield from answer["usergrades"]

    def call_each(self, function: str, arguments: Sequence[Mapping[str, Json]]) -> Iterator[Json]:
        """Calls a function many times in few requests. A call that fails by itself gives its `Refused`.

        Texts come as they are stored, so that one which is sent back is unchanged.
        """
        as_stored = {"settingraw": 1, "settingfileurl": 0, "settingfilter": 0}
        done = 0
        while done < len(arguments):
            calls = [
                {"function": function, "arguments": json.dumps(each), **as_stored}
                for each in arguments[done : done + _AT_ONCE]
            ]
            # Moodle answers up to the first call that fails.
            for each in self.call("tool_mobile_call_external_functions", requests=calls)[
                "responses"
            ]:
                done += 1
                try:
                    yield self._checked(
                        json.loads(each.get("exception") or each.get("data") or "null")
                    )
                except Refused as refusal:
                    if refusal.ends_all:
                        raise
                    yield refusal

    def download(self, address: str, size: int, path: Path) -> bool:
        """Saves a file whole, or not at all. False if Moodle does not give that file."""
        if not address.startswith(f"{self.site}/"):
            return False
        partial = path.with_suffix(".partial")
        with self._posting(address, data={"token": self.token}) as response:
            with partial.open("wb") as file:
                file.writelines(response.iter_content(2**16))
            is_file = response.status_code == 200 and partial.stat().st_size == size
            is_json = "json" in response.headers.get("Content-Type", "")
        if is_json and partial.stat().st_size < 2**12:  # an error may be just as long as the file
            try:
                self._checked(json.loads(partial.read_bytes()))
            except Refused as refusal:
                if refusal.ends_all and not is_file:
                    raise
                is_file = False
            except ValueError:
                pass
        if is_file:
            partial.replace(path)
        return is_file

    def upload(self, name: str, content: bytes) -> int:
        """Puts a file among the user's drafts, and returns the number of its area."""
        files = {"file": (name, content)}
        (answer,) = self.post("webservice/upload.php", data={"token": self.token}, files=files)
        if "itemid" not in answer or "error" in answer:
            raise Refused(answer.get("errortype", "upload"), answer.get("error", ""))
        return int(answer["itemid"])
