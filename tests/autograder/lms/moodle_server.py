"""A stand-in for Moodle's mobile web service. It answers as Moodle 4.4 did, failures included."""

import base64
import email
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

TOKEN, PASSWORD, COURSE = "0123456789abcdef0123456789abcdef", "not-a-real-password", 2
DUE, HOUR = 1583074740, 3600  # 2020-03-01 23:59 in Seoul


class Error(Exception):
    def answer(self):
        return {"exception": "moodle_exception", "errorcode": self.args[0], "message": self.args[0]}


def nested(body):
    """A form as PHP reads it, with each list as a dict."""
    found = {}
    for name, value in parse_qsl(body.decode(), keep_blank_values=True):
        *path, last = re.findall(r"[^\[\]]+", name)
        place = found
        for key in path:
            place = place.setdefault(key, {})
        place[last] = value
    return found


@dataclass
class Moodle:
    """One course with one assignment. A user's id is also the end of their student number."""

    users: dict  # by id: the full name
    settings: dict = field(default_factory=dict)
    feedback: tuple = ("comments", "file")
    groups: dict = field(default_factory=dict)  # by user
    extensions: dict = field(default_factory=dict)
    overrides: dict = field(default_factory=dict)
    attempts: dict = field(default_factory=dict)  # by user or by group
    marks: dict = field(default_factory=dict)  # by user and attempt
    locked: set = field(default_factory=set)
    config: dict = field(default_factory=dict)
    shows_gradebook: bool = True
    is_hidden: bool = False
    is_filtered: bool = False
    token: str = TOKEN
    requests: list = field(default_factory=list)
    trouble: object = None
    """Given each request's name, it may return "cut", "cut afterwards", "hang" or "redirect"."""

    def __enter__(self):
        self._clock, self._files, self._drafts = count(DUE + 1000 * HOUR), {}, {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.moodle, self.site = self, f"http://127.0.0.1:{self._server.server_port}"
        self.stopped = threading.Event()
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def _sender(self, user):
        return (0, self.groups.get(user, 0)) if self.settings.get("teamsubmission") else (user, 0)

    def hand_in(self, user, content, time=DUE - HOUR, status="submitted", name="a.ipynb"):
        own, (userid, groupid) = (
            self.attempts.setdefault(self._sender(user), [None]),
            self._sender(user),
        )
        path = f"/webservice/pluginfile.php/{len(self._files)}"
        self._files[path] = content
        file = {"filename": name, "filepath": "/", "filesize": len(content), "timemodified": time}
        files = [file | {"fileurl": self.site + path}] if content else []
        own[-1] = {
            "userid": userid,
            "groupid": groupid,
            "attemptnumber": len(own) - 1,
            "timemodified": time,
            "status": status,
        }
        own[-1]["plugins"] = [
            {"type": "file", "fileareas": [{"files": files}]},
            {"type": "comments"},
        ]
        return own[-1]

    def reopen(self, user):
        self.attempts[self._sender(user)].append(None)
        self.hand_in(user, b"", next(self._clock), "reopened")

    def _attempt(self, user):
        return len(self.attempts.get(self._sender(user), [None])) - 1

    def mark(self, user, **changes):
        """A user's grade row, after someone has saved these changes to it."""
        attempt = self._attempt(user)
        blank = {
            "userid": user,
            "grade": -1,
            "attemptnumber": attempt,
            "timecreated": DUE,
            "comment": "",
            "files": {},
        }
        if not changes:
            return self.marks.get((user, attempt), blank)
        self.marks[user, attempt] = self.mark(user) | changes | {"timemodified": next(self._clock)}

    def grades(self):
        return {user: grade for user in self.users if (grade := self.mark(user)["grade"]) >= 0}

    @staticmethod
    def _row(mark):
        return {k: v for k, v in mark.items() if k not in ("comment", "files")} | {
            "grade": f"{mark['grade']:.5f}"
        }

    @staticmethod
    def _plugins(mark):
        files = [{"filename": name, "filesize": len(each)} for name, each in mark["files"].items()]
        comment = {"name": "comments", "text": mark["comment"], "format": 1}
        return [
            {"type": "comments", "editorfields": [comment]},
            {"type": "file", "fileareas": [{"files": files}]},
        ]

    def mod_assign_get_assignments(self, **_):
        on = [
            {"plugin": p, "subtype": "assignfeedback", "name": "enabled", "value": "1"}
            for p in self.feedback
        ]
        off = dict.fromkeys(
            ("teamsubmission", "blindmarking", "revealidentities", "markingworkflow"), 0
        )
        usual = {
            "id": 1,
            "cmid": 7,
            "course": COURSE,
            "name": "과제: Indexing",
            "duedate": DUE,
            "grade": 100,
            "configs": on,
        }
        return {
            "courses": [
                {
                    "id": COURSE,
                    "fullname": "텐서 입문",
                    "assignments": [usual | off | self.settings],
                }
            ]
        }

    def core_enrol_get_enrolled_users(self, **_):
        return [
            {"id": u, "fullname": name, "email": f"sample{u}@example.com"}
            for u, name in self.users.items()
        ]

    def gradereport_user_get_grade_items(self, courseid, userid):
        if not self.shows_gradebook:
            raise Error("nopermissiontoviewgrades")
        item = {
            "cmid": 7,
            "itemnumber": 0,
            "gradeishidden": self.is_hidden,
            "gradeisoverridden": userid in self.locked,
        }
        return {
            "usergrades": [
                {"userid": userid, "useridnumber": str(20990000 + userid), "gradeitems": [item]}
            ]
        }

    def core_course_get_course_module(self, cmid):
        return {
            "cm": {
                "visible": 1,
                "advancedgrading": [{"area": "submissions", "method": self.settings.get("method")}],
            }
        }

    def mod_assign_list_participants(self, **_):
        groups = {u: {"groupid": g, "groupname": f"{g}조"} for u, g in self.groups.items()}
        return [{"id": u, "fullname": name, **groups.get(u, {})} for u, name in self.users.items()]

    def mod_assign_get_submissions(self, **_):
        return {"assignments": [{"submissions": [each[-1] for each in self.attempts.values()]}]}

    def mod_assign_get_user_flags(self, **_):
        flags = [
            {"userid": u, "extensionduedate": due, "workflowstate": ""}
            for u, due in self.extensions.items()
        ]
        return {"assignments": [{"userflags": flags}] if flags else []}

    def mod_assign_get_participant(self, assignid, userid):
        if self.is_filtered:
            raise Error("userisfilteredout")
        return {"duedate": self.overrides.get(userid, self.settings.get("duedate", DUE))}

    def mod_assign_get_grades(self, **_):
        rows = [
            self._row(mark)
            for (u, n), mark in self.marks.items()
            if n == self._attempt(u) and (u, 0) in self.attempts
        ]
        return {"assignments": [{"grades": rows}] if rows else []}

    def mod_assign_get_submission_status(self, assignid, userid):
        answer = {"previousattempts": []}
        for n, each in enumerate(self.attempts.get(self._sender(userid), [None])[:-1]):
            mark = self.marks.get((userid, n))
            marked = (
                {"grade": self._row(mark), "feedbackplugins": self._plugins(mark)} if mark else {}
            )
            answer["previousattempts"].append({"submission": each, **marked})
        if (mark := self.marks.get((userid, self._attempt(userid)))) and not self.settings.get(
            "markingworkflow"
        ):
            answer["feedback"] = {"grade": self._row(mark), "plugins": self._plugins(mark)}
        return answer

    def mod_assign_save_grade(self, userid, grade, plugindata, **_):
        if "comments" in self.feedback and "assignfeedbackcomments_editor" not in plugindata:
            raise Error("dmlwriteexception")
        changes = {"comment": plugindata["assignfeedbackcomments_editor"]["text"]}
        if draft := plugindata.get("files_filemanager"):
            changes["files"] = self._drafts[draft]
        if userid not in self.locked and grade <= self.settings.get(
            "grade", 100
        ):  # or it is dropped in silence
            changes["grade"] = grade
        self.mark(userid, **changes)

    def tool_mobile_call_external_functions(self, requests):
        responses = []
        for each in requests.values():
            try:
                data = getattr(self, each["function"])(**json.loads(each["arguments"]))
            except Error as error:
                return {
                    "responses": [
                        *responses,
                        {"error": True, "exception": json.dumps(error.answer())},
                    ]
                }
            responses.append(
                {"error": False} | ({} if data is None else {"data": json.dumps(data)})
            )
        return {"responses": responses}

    def link_for(self, passport):
        """What single sign-on ends in."""
        signature = hashlib.md5((self.site + passport).encode()).hexdigest()
        return (
            "moodlemobile://token="
            + base64.b64encode(f"{signature}:::{self.token}".encode()).decode()
        )

    def answer(self, path, kind, body):
        if path == "/lib/ajax/service-nologin.php":
            return [
                {"error": False, "data": {"wwwroot": self.site, "typeoflogin": 1} | self.config}
            ]
        if path == "/webservice/upload.php":
            token, file = email.message_from_bytes(
                f"Content-Type: {kind}\n\n".encode() + body
            ).get_payload()
            assert token.get_payload() == self.token
            self._drafts[len(self._drafts) + 1] = {
                file.get_filename(): file.get_payload(decode=True)
            }
            return [{"itemid": len(self._drafts)}]
        form = nested(body)
        if path == "/login/token.php":
            is_right = form["password"] == PASSWORD
            return (
                {"token": self.token}
                if is_right
                else {"error": "Invalid login", "errorcode": "invalidlogin"}
            )
        if self.token not in (form.get("token"), form.pop("wstoken", None)):
            return Error("invalidtoken").answer()
        if path != "/webservice/rest/server.php":
            return self._files.get(path) or Error("filenotfound").answer()
        arguments = {
            name: value
            for name, value in form.items()
            if not name.startswith(("moodlews", "wsfunction"))
        }
        return getattr(self, form["wsfunction"])(**arguments)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        moodle, body = self.server.moodle, self.rfile.read(int(self.headers["Content-Length"]))
        name = " ".join(
            [
                self.path,
                *dict.fromkeys(
                    re.findall(r"function(?:%5D)?=(\w+)", body.decode(errors="replace"))
                ),
            ]
        )
        moodle.requests.append(name)
        trouble = moodle.trouble and moodle.trouble(name)
        if trouble == "hang":
            moodle.stopped.wait(5)
            return
        answer = (
            b""
            if trouble in ("cut", "redirect")
            else moodle.answer(self.path, self.headers["Content-Type"], body)
        )
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(307 if trouble == "redirect" else 200)
        self.send_header("Location", f"{moodle.site}/elsewhere")
        self.send_header("Content-Type", "application/json")
        self.send_header(
            "Content-Length", str(len(content) + (trouble in ("cut", "cut afterwards")))
        )
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
