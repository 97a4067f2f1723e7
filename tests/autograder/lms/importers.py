"""What each LMS does with an upload, as its source or its help describes it. No live service was tried."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath


@dataclass
class Canvas:
    students: dict  # by Canvas's id: the SIS id
    attachments: dict = field(default_factory=dict)  # by id: the user, and the name that they gave
    grades: dict = field(default_factory=dict)  # by SIS id and column

    def import_grades(self, path):
        header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
        assert header[:2] == ["Student", "ID"] and header[4] == "Section"
        for row in (row for row in rows if row[0].strip() != "Points Possible"):
            student = self.students.get(row[1]) or row[2]
            assert student in self.students.values()
            for column, cell in zip(header[5:], row[5:], strict=True):
                self.grades[student, column] = cell  # an empty one too

    def reupload(self, path):
        """By SIS id: the name that the student sees, and the content."""
        comments = {}
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                pieces = PurePosixPath(member).name.split("_")
                user, attachment = [piece for piece in pieces if piece.isdigit()][:2]
                owner, name = self.attachments.get(attachment, (None, None))
                if owner == user and not pieces[-1].startswith("link"):
                    comments[self.students[user]] = name, archive.read(member)
        return comments


@dataclass
class Moodle:
    participants: list
    maximum: float = 100
    grades: dict = field(default_factory=dict)
    modified: dict = field(default_factory=dict)

    def import_grades(self, path):
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
            who, stamp = row["Identifier"][len("Participant ") :], row["Last modified (grade)"]
            time = 0 if stamp == "-" else datetime.fromisoformat(stamp).timestamp()
            is_stale = who in self.modified and self.modified[who] > time + 60
            is_valid = row["Grade"] and 0 <= float(row["Grade"]) <= self.maximum
            if who in self.participants and is_valid and not is_stale:
                self.grades[who], self.modified[who] = (
                    float(row["Grade"]),
                    datetime.now().timestamp(),
                )

    def import_feedback(self, path):
        files = {}
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                found = re.fullmatch(r"[^_]*_(\d+)_assignsubmission_file_/([^.~].*)", member)
                if found and found[1] in self.participants:
                    files[found[1]] = archive.read(member)
        return files


@dataclass
class Blackboard:
    students: dict  # by user name: the student id
    columns: dict  # by id: the header, up to that id
    cells: dict = field(default_factory=dict)  # by user name and column id

    def download(self, separator="\t", encoding="utf-16"):
        """The sheet of "Work Offline"."""
        headers = [f"{header} |{id}" for id, header in self.columns.items()]
        rows = [["Last Name", "First Name", "Username", "Student ID", "Availability", *headers]]
        for user, number in self.students.items():
            cells = [self.cells.get((user, id), "") for id in self.columns]
            rows.append(["예시", "Sample", user, number, "Yes", *cells])
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
        return text.getvalue().encode(encoding)

    def import_grades(self, path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                assert row["Username"] in self.students
                for header in list(row)[5:]:
                    id = header.rpartition("|")[2]
                    assert id in self.columns  # or it would make a new column, of text
                    self.cells[row["Username"], id] = row[header]  # an empty one too
        self.cells = {place: cell for place, cell in self.cells.items() if cell}
