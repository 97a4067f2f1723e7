"""Gets a token, and keeps it in the system's keychain. A password is used once, and never stored."""

import base64
import contextlib
import getpass
import hashlib
import os
import re
import secrets
import sys

import keyring
from keyring.errors import KeyringError

from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.lms.moodle_service.client import SWITCHED_OFF, USE_FILES, Client, Json
from mytorch.language import Text

VARIABLE = "MYTORCH_COURSE_MOODLE_TOKEN"
_KEYCHAIN = "mytorch-course"
_SERVICE = "moodle_mobile_app"
_IN_THE_APP = 1  # Moodle's "type of login"; the others need a browser

_IN_A_BROWSER = Text(
    "This Moodle has single sign-on. Open this address in your browser, and sign in:\n  {address}\n"
    "If it offers to open an app, decline. Right-click the link to the app on that page, and copy its address.",
    "통합 로그인을 쓰는 Moodle입니다. 브라우저에서 다음 주소를 열고 로그인하세요.\n  {address}\n"
    "앱을 열지 물으면 취소하세요. 그 페이지에서 앱을 여는 링크를 오른쪽 클릭해 링크 주소를 복사합니다.",
)
_NOT_THE_LINK = Text(
    "That is not this page's link, which holds '://token='. Try again, or put a token from your administrator "
    "into {variable}. {files}",
    "이 페이지의 링크가 아닙니다. 링크에는 '://token='이 들어 있어야 합니다. 다시 해 보거나, 관리자에게 받은 토큰을 "
    "{variable} 환경 변수에 넣으세요. {files}",
)
_NOBODY_TO_ASK = Text(
    "Signing in needs an answer. Run this in a terminal, or put a token into {variable}.",
    "로그인하려면 입력이 필요합니다. 터미널에서 실행하거나 {variable} 환경 변수에 토큰을 넣으세요.",
)
NOT_KEPT = Text(
    "There is no keychain here, so the token is not kept. Each command will ask you to sign in, "
    "unless {variable} holds one.",
    "키체인이 없어 토큰을 보관하지 않았습니다. {variable} 환경 변수에 토큰이 없으면 명령을 실행할 때마다 로그인합니다.",
).fill(variable=VARIABLE)


def _ask(prompt: Text, is_secret: bool = False) -> str:
    try:
        if is_secret and sys.stdin.isatty():
            return getpass.getpass(prompt())
        return input(prompt())
    except EOFError:
        raise CourseError(_NOBODY_TO_ASK(variable=VARIABLE)) from None


def _has_keychain() -> bool:
    return keyring.get_keyring().priority >= 1  # those below keep secrets in plain files


def _in_a_browser(client: Client, config: Json) -> str:
    passport = secrets.token_hex(8)
    query = f"service={_SERVICE}&passport={passport}&confirmed=1"
    tell(_IN_A_BROWSER(address=f"{client.site}/admin/tool/mobile/launch.php?{query}"))
    link = _ask(Text("Paste it here: ", "여기에 붙여 넣으세요: "), is_secret=True)
    own = hashlib.md5((config["wwwroot"] + passport).encode(), usedforsecurity=False).hexdigest()
    with contextlib.suppress(ValueError):
        signature, token, *_ = base64.b64decode(link.partition("token=")[2]).decode().split(":::")
        if signature == own:
            return token
    raise CourseError(_NOT_THE_LINK(variable=VARIABLE, files=USE_FILES()))


def _new_token(client: Client) -> str:
    question = [{"index": 0, "methodname": "tool_mobile_get_public_config", "args": {}}]
    answer = client.post("lib/ajax/service-nologin.php", json=question)
    config = answer[0].get("data", {}) if isinstance(answer, list) else {}
    if not (config.get("enablewebservices", 1) and config.get("enablemobilewebservice", 1)):
        raise CourseError(SWITCHED_OFF())
    if config.get("typeoflogin", _IN_THE_APP) != _IN_THE_APP:
        return _in_a_browser(client, config)
    user = _ask(Text("User name at {site}: ", "{site} 아이디: ").fill(site=client.site)).strip()
    password = _ask(Text("Password: ", "비밀번호: "), is_secret=True)
    form = {"username": user, "password": password, "service": _SERVICE}
    return str(client.post("login/token.php", data=form)["token"])


def signed_in(site: str, is_afresh: bool = False) -> tuple[Client, bool]:
    """A client with the variable's token, the keychain's or a new one; and whether the next command has one too."""
    client = Client(site, os.environ.get(VARIABLE, "").strip())
    if client.token:
        if not re.fullmatch(r"\w+", client.token, re.ASCII):
            message = Text(
                "{variable} holds no token.", "{variable} 환경 변수의 값이 토큰이 아닙니다."
            )
            raise CourseError(message(variable=VARIABLE))
        return client, True
    if _has_keychain() and not is_afresh:
        with contextlib.suppress(KeyringError):  # it is locked
            client.token = keyring.get_password(_KEYCHAIN, client.site) or ""
    if client.token:
        return client, True
    client.token = _new_token(client)
    if _has_keychain():
        with contextlib.suppress(KeyringError):
            keyring.set_password(_KEYCHAIN, client.site, client.token)
            return client, True
    return client, False
