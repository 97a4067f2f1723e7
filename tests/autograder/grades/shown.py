"""What each LMS shows of a week at some hour. Each loses something."""

import io
import json
import zipfile
from datetime import datetime, timedelta

from tests.autograder.grades.truth import DUE, NAMES

CODE = {
    "right": "def first_column(x): return x[:, 0]",
    "wrong": "def first_column(x): return x[0]",
    "copy": "def first_column(x): return 1 * x[:, 0]",
    "exotic": "def first_column(x):\n    import sample_package\n    return x[:, 0]",
}


def moment(hour):
    return datetime(2020, 3, 1) + timedelta(hours=hour)


def content(blank, work):
    if not work.code:
        return b'{"cut short": %d' % work.version
    notebook = json.loads(blank)
    signature = f"student_name = {work.typed_name!r}\nstudent_number = {work.typed_number!r}"
    own = {"first_column": CODE[work.code], "explain_column": work.words}
    for cell in notebook["cells"]:
        cell["source"] = (own | {"course-student": signature}).get(cell["id"], cell["source"])
    notebook["metadata"]["saved"] = work.version
    return json.dumps(notebook).encode()


def held(week, hour):
    """The hand-ins in a download. Canvas and Moodle keep only each student's latest."""
    found = sorted(
        (h for h in week.handins if h.hour <= hour and not h.by_mail), key=lambda h: h.hour
    )
    is_latest_only = week.system in ("canvas", "moodle")
    return list({each.student: each for each in found}.values()) if is_latest_only else found


def name_of(week, handin):
    student, name, time = handin.student, NAMES[handin.student], moment(handin.hour)
    if week.system == "canvas":
        late = "_LATE" if handin.hour > DUE else ""
        return f"{''.join(name.lower().split()[::-1])}{late}_7{student}_{500 + handin.hour}_a.ipynb"
    if week.system == "moodle":
        return f"{name}_5{student}_assignsubmission_file/a.ipynb"
    if week.system == "blackboard":
        return f"HW_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_a.ipynb"
    return f"8{student}-22 - {name} - {time:%b} {time.day}, {time:%Y %I%M %p}/a.ipynb"


def as_zip(files, hour):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, moment(hour + 0.5).timetuple()[:6]), data)
    return buffer.getvalue()


def worksheet(week, hour):
    def spelt(hour):
        time = moment(hour)
        return f"{time:%A}, {time.day} {time:%B %Y}, {time.hour % 12 or 12}:{time:%M %p}"

    latest = {each.student: each for each in held(week, hour)}
    rows = ["Identifier,Full name,Email address,Status,Maximum Grade,Last modified (submission)"]
    for student, name in NAMES.items():
        handin, status = latest.get(student), "No submission"
        if handin:
            status = "Draft (not submitted)" if handin.is_draft else "Submitted for grading"
        if student in week.extensions:
            status += f" - Extension granted until: {spelt(week.extensions[student])}"
        time = spelt(handin.hour) if handin else "-"
        rows.append(f'Participant 5{student},{name},s{student}@example.org,"{status}",100,"{time}"')
    return "\n".join(rows)
