"""What Canvas and Moodle do with an upload, as their source describes it. No live service was tried."""

import csv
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
