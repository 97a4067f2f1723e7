"""Reads an assignment's hand-ins, as files to fetch and as the evidence that a worksheet would give."""

import html
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.base.times import as_stated, end_of_minute, in_zone, now, spelt
from autograder.grades.facts import LessonFacts
from autograder.intake.discovery import FoundFile, shown
from autograder.intake.labels import Origin
from autograder.lms.moodle import SERVICE
from autograder.lms.moodle_service.assignments import MoodleAssignment
from autograder.lms.moodle_service.client import Client, Json
from autograder.lms.moodle_service.people import number_of, user_of
from autograder.record.from_lms import LmsAssignment, Participant, WorksheetEntry
from mytorch.language import Text

_NO_ACCESS = Text(
    "Moodle shows you no students in {title!r}. You need a teacher's role, with access to all groups.",
    "이 과제의 학생을 볼 수 없습니다: {title!r}. 모든 그룹을 볼 수 있는 교수자 권한이 필요합니다.",
)
# These stand in for the part of a status that we cannot act on, and so are asked about.
_OWN_DEADLINE = "Override (따로 정한 마감): {due}"
_OVER_TIME = "Over the time limit (제한 시간 초과)"


@dataclass(frozen=True)
class HandIn:
    """One attempt of a student or a group."""

    sender: Participant
    label: str
    submission: Json

    @property
    def time(self) -> int:
        return int(self.submission["timemodified"])

    @property
    def is_draft(self) -> bool:
        return bool(self.submission["status"] != "submitted")

    @property
    def files(self) -> list[Json]:
        plugins = (each for each in self.submission.get("plugins", ()) if each["type"] == "file")
        return [
            f
            for each in plugins
            for area in each.get("fileareas", ())
            for f in area.get("files", ())
        ]

    @property
    def key(self) -> str:
        """Changes with anything that makes it another hand-in."""
        return digest(
            self.sender.number.encode(),
            str(self.time).encode(),
            *map(str.encode, map(_key_of, self.files)),
        )[:20]


def _key_of(file: Json) -> str:
    return digest(json.dumps([file["fileurl"], file["filesize"], file["timemodified"]]).encode())[
        :20
    ]


def _spelt(time: int | None, zone: str | None) -> str | None:
    return spelt(datetime.fromtimestamp(time, UTC), zone) if time else None


def deadline_of(time: int, zone: str | None) -> datetime | None:
    """Moodle's deadline as ours, which includes its minute."""
    due = end_of_minute(datetime.fromtimestamp(time, UTC))
    return as_stated(in_zone(due, zone)) if time else None


def flags_of(client: Client, assignment: MoodleAssignment) -> dict[int, Json]:
    """By user, their extension and their state in the marking workflow."""
    answer = client.call("mod_assign_get_user_flags", assignmentids=[assignment.id])
    if any(each["warningcode"] == "1" for each in answer.get("warnings", ())):
        raise CourseError(_NO_ACCESS(title=assignment.title))
    return {each["userid"]: each for found in answer["assignments"] for each in found["userflags"]}


class Reading:
    """What an assignment holds at one moment."""

    def __init__(
        self,
        client: Client,
        assignment: MoodleAssignment,
        people: Sequence[Participant],
        zone: str | None,
    ) -> None:
        self._client, self.assignment, self._zone = client, assignment, zone
        listed = client.call(
            "mod_assign_list_participants", assignid=assignment.id, groupid=0, filter="", onlyids=1
        )
        answer = client.call("mod_assign_get_submissions", assignmentids=[assignment.id])
        if not (listed and answer["assignments"]):
            raise CourseError(_NO_ACCESS(title=assignment.title))
        self.flags = flags_of(client, assignment)
        self.participants: list[Participant] = []
        self.ungrouped: list[str] = []
        """The names of those whom Moodle has put into its default group together."""
        self._senders: dict[str, tuple[Participant, str]] = {}  # by participant, with a label
        self._join(listed, {each.number: each for each in people})
        self._latest: dict[str, Json] = {}
        for each in answer["assignments"][0]["submissions"]:
            if not assignment.is_for_groups:
                self._latest[number_of(each["userid"])] = each
            elif not each["userid"]:  # a member's own row holds no files
                self._latest[f"group-{each['groupid']}"] = each
        self._earlier: dict[str, list[Json]] = defaultdict(list)
        self.due = int(assignment.settings["duedate"])

    def _join(self, listed: Sequence[Json], people: Mapping[str, Participant]) -> None:
        loners = [each for each in listed if not each.get("groupid")]
        for user in listed:
            number = number_of(user["id"])
            person = people.get(number) or Participant(number, user["fullname"], (number,))
            sender, label = person, f"{person.name}_{user['id']}"
            if self.assignment.is_for_groups:
                group = f"group-{user.get('groupid', 0)}"
                sender = Participant(group, group, ())
                label = html.unescape(user.get("groupname", group))
                if user.get("groupid") or len(loners) == 1:
                    person = replace(person, group=group)
                else:
                    self.ungrouped.append(person.name)
            self.participants.append(person)
            self._senders[number] = sender, label

    def latest_of(self, number: str) -> Json:
        return self._latest.get(self._senders[number][0].number) or {
            "status": "new",
            "attemptnumber": 0,
        }

    def read_earlier_attempts(self, known: dict[str, Json]) -> None:
        """Adds the attempts before a reopening. They never change, so `known` keeps them for next time."""
        wanted = {}
        for number, (sender, _) in self._senders.items():
            if attempt := self.latest_of(number)["attemptnumber"]:
                wanted[f"{self.assignment.address} {sender.number} {attempt}"] = number
        new = {key: number for key, number in wanted.items() if key not in known}
        calls = [{"assignid": self.assignment.id, "userid": user_of(n)} for n in new.values()]
        for key, answer in zip(
            new, self._client.call_all("mod_assign_get_submission_status", calls), strict=True
        ):
            known[key] = [
                each["submission"]
                for each in answer.get("previousattempts", ())
                if "submission" in each
            ]
        for key, number in wanted.items():
            self._earlier[self._senders[number][0].number] = known[key]

    def hand_ins_of(self, number: str) -> list[HandIn]:
        sender, label = self._senders[number]
        attempts = (
            HandIn(sender, label, each)
            for each in (*self._earlier[sender.number], self.latest_of(number))
        )
        return [each for each in attempts if each.submission["status"] in ("submitted", "draft")]

    def hand_ins(self) -> list[HandIn]:
        return list(
            {each.key: each for n in self._senders for each in self.hand_ins_of(n)}.values()
        )

    def _may_hang_on_override(self, number: str, fetched: Collection[str]) -> bool:
        own = self.hand_ins_of(number)
        if not own:
            return 0 < self.due < now().timestamp()
        return any(each.key not in fetched or 0 < self.due < each.time for each in own)

    def _own_deadlines(self, numbers: Sequence[str]) -> dict[str, int]:
        """Deadlines with their overrides, which Moodle gives for one user at a time, and slowly."""
        calls = [{"assignid": self.assignment.id, "userid": user_of(each)} for each in numbers]
        answers = self._client.call_all("mod_assign_get_participant", calls)
        return {n: answer["duedate"] for n, answer in zip(numbers, answers, strict=True)}

    def entries(
        self, facts: LessonFacts, fetched: Collection[str], of_everyone: bool
    ) -> Iterator[WorksheetEntry]:
        """The entries of each participant of whom there is news. `fetched` has the keys of old hand-ins."""
        last = _last_entries(facts)
        link = facts.standing(LmsAssignment).get("")
        is_as_before = link == LmsAssignment(
            self.assignment.address, deadline_of(self.due, self._zone)
        )
        asked = [
            number
            for number in self._senders
            if of_everyone
            or not (is_as_before and number in last)
            or self._may_hang_on_override(number, fetched)
        ]
        deadlines = self._own_deadlines(asked)
        if len(asked) == len(self._senders):  # the teacher's own deadline may be a group's override
            self.due = min(self.due, Counter(deadlines.values()).most_common(1)[0][0] or self.due)
        as_of = in_zone(datetime.now(UTC), self._zone).replace(tzinfo=None)
        newest_sheet = max((e.id for e in facts.entries if e.number.isdecimal()), default=0)
        for number in self._senders:
            before = last.get(number, [])
            entries = self._entries_of(number, deadlines.get(number), before)
            if (
                entries != [replace(each, as_of=None) for each in before]
                or before[0].id < newest_sheet
            ):
                yield from (replace(each, as_of=as_of) for each in entries)

    def _entries_of(
        self, number: str, own: int | None, before: Sequence[WorksheetEntry]
    ) -> list[WorksheetEntry]:
        extension = self.flags.get(user_of(number), {}).get("extensionduedate")
        due = before[0].due if own is None else _spelt(own, self._zone)
        base = WorksheetEntry(number, None, extension=_spelt(extension, self._zone), due=due)
        entries, limit = [], self.assignment.settings.get("timelimit")
        for each in self.hand_ins_of(number):
            time = _spelt(each.time, self._zone)
            unread = [part for e in before if e.time == time and own is None for part in e.unread]
            # A deadline of their own that is earlier than the class's, or none at all, is no extension.
            if (
                own is not None
                and not extension
                and own < self.due
                and each.time > (own or self.due) + 59
            ):
                unread.append(_OWN_DEADLINE.format(due=due or "-"))
            if limit and each.time - (each.submission.get("timestarted") or each.time) > limit:
                unread.append(_OVER_TIME)
            entries.append(
                replace(
                    base, time=time, is_draft=each.is_draft, unread=tuple(dict.fromkeys(unread))
                )
            )
        return entries or [base]


def _last_entries(facts: LessonFacts) -> dict[str, list[WorksheetEntry]]:
    """By participant, the entries of the last reading that had news of them."""
    found: dict[str, list[WorksheetEntry]] = {}
    for each in facts.entries:
        earlier = found.get(each.number, [])
        found[each.number] = [*(e for e in earlier if e.as_of == each.as_of), each]
    return found


def fetch(
    client: Client, hand_in: HandIn, folder: Path, zone: str | None
) -> list[FoundFile] | None:
    """Downloads a hand-in's files, unless the folder has them. None if Moodle withholds one."""
    sender, found = hand_in.sender, []
    origin = Origin(
        SERVICE, sender.number, sender.name, time=_spelt(hand_in.time, zone), logins=sender.logins
    )
    for file in hand_in.files:
        path = folder / _key_of(file)  # no name that a student chose decides a path
        if not (path.exists() or client.download(file["fileurl"], file["filesize"], path)):
            return None
        own = (
            part
            for part in shown(file["filepath"] + file["filename"]).split("/")
            if part.strip(".")
        )
        parts = (f"{hand_in.label} {origin.time}".replace("/", " "), *own)
        found.append(
            FoundFile(
                path, parts, "/".join(("Moodle", *parts)), (file["timemodified"],), origin=origin
            )
        )
    return found
