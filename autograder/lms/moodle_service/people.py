"""A course's students in Moodle, and who they are on the class's roster."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.grades.facts import ClassFacts
from autograder.grades.groups import by_address
from autograder.intake.roster import Student, is_usable_id
from autograder.intake.tables import cell_text
from autograder.lms.moodle_service.client import Client
from autograder.record.from_lms import Participant

REASON = "Moodle"
"""Of a decision that only follows what Moodle says."""


def number_of(user: int) -> str:
    """A user's id as a participant's number, which no number in a worksheet can equal."""
    return f"moodle-{user}"


def user_of(number: str) -> int:
    return int(number.removeprefix("moodle-"))


def _id_numbers(client: Client, course: int, users: Sequence[int]) -> dict[int, str]:
    """Student numbers from the gradebook, since most sites leave them out of the list of users."""
    rows = client.user_grades(course, users)
    return {each["userid"]: each.get("useridnumber", "") for each in rows}


def students_in(client: Client, course: int, known: Mapping[str, Participant]) -> list[Participant]:
    """Those who may hand in, each with all that the school may know them by, the surest first."""
    options = {
        "onlyactive": 1,
        "withcapability": "mod/assign:submit",
        "userfields": "id,fullname,email,idnumber,username",
    }
    listed = [{"name": name, "value": value} for name, value in options.items()]
    users = client.call("core_enrol_get_enrolled_users", courseid=course, options=listed)
    new = [u["id"] for u in users if not u.get("idnumber") and number_of(u["id"]) not in known]
    numbers, found = _id_numbers(client, course, new), []
    for user in users:
        number, email = number_of(user["id"]), user.get("email", "")
        in_email = local if (local := email.partition("@")[0]).isdecimal() else ""
        logins = [user.get("idnumber") or numbers.get(user["id"], "")]
        logins += [*known[number].logins[:-1]] if number in known else []
        logins += [in_email, email, user.get("username", ""), number]
        kept = dict.fromkeys(filter(None, map(cell_text, logins)))
        found.append(Participant(number, cell_text(user["fullname"]), tuple(kept)))
    return found


class Joined(NamedTuple):
    new: list[Student]
    unclear: list[str]
    """The names of those who may be on the roster, though nothing shows as whom."""
    absent: list[str]
    """The roster's students whom the course lacks."""


def joined(people: Sequence[Participant], facts: ClassFacts) -> Joined:
    """Sets Moodle's students beside the roster. Nobody is added who could be on it already."""
    directory = facts.directory
    placed = set[str]().union(*(by_address(each, directory) for each in people))
    strangers, unclear = [], []
    for each in (each for each in people if not by_address(each, directory)):
        named = directory.named(each.name) - placed
        is_alone = len(named) == 1 and sum(p.name == each.name for p in people) == 1
        if not named:
            strangers.append(each)
        elif not is_alone:
            unclear.append(each.name)
    named = set[str]().union(*(directory.named(each.name) for each in people))
    absent = sorted(facts.roster.keys() - placed - named - facts.left)
    from_moodle = {p for each in facts.every(Participant) for p in by_address(each, directory)}
    if set(absent) - from_moodle:  # one of them may have another spelling in Moodle
        return Joined([], unclear + [each.name for each in strangers], absent)
    new = [
        Student(
            next(filter(is_usable_id, each.logins)),
            each.name,
            next((login for login in each.logins if "@" in login), ""),
        )
        for each in strangers
    ]
    return Joined(new, unclear, absent)
