"""Whatever the mix of naming styles, namesakes and mistyped numbers, no file goes silently astray."""

from dataclasses import replace
from pathlib import Path

from hypothesis import given, settings, strategies as st

from autograder.grades.matching import Matcher
from autograder.intake.directory import Directory
from autograder.intake.discovery import FoundFile
from autograder.intake.labels import ReceivedFile, Signature
from autograder.intake.roster import Student
from autograder.lms.downloads import labelled
from autograder.lms.systems import TRAITS

NAMES = ["홍예시", "홍예시", "김보기", "Sample One", "Sample One", "Sample Two"]
STYLES = [
    "{squeezed}_{canvas}_{attachment}_{own}",
    "{squeezed}_LATE_{canvas}_{attachment}_{own}",
    "{turned}_{canvas}_assignsubmission_file/{own}",
    "HW_{id}_poging_2020-03-01-10-00-00_{own}",
    "{canvas}-22 - {name} - Sep 24, 2020 926 PM/{own}",
    "{id}/{own}",
    "CS101_01_{id}_{name}.ipynb",
    "CS101_1_{id}_{name}.ipynb",
    "hw_6_{id}_final.ipynb",
    "Homework 6/{id}.ipynb",
    "{name} - 06-indexing ({at}).ipynb",
    "06-indexing ({at}).ipynb",
]
OWN_NAMES = ["a.ipynb", "{id}.ipynb", "CS101_01_{id}_{name}.ipynb"]
HANDIN = st.tuples(
    st.none() | st.sampled_from(STYLES),
    st.sampled_from(OWN_NAMES),
    st.sampled_from([0, 0, 1, -1, 2, 700, None]),  # how far the typed number is off
    st.booleans(),
)


@settings(max_examples=600)
@given(
    st.sampled_from(STYLES), st.dictionaries(st.integers(0, 5), HANDIN, min_size=1), st.booleans()
)
def test_no_file_goes_silently_to_the_wrong_student(usual, handins, knows_canvas):
    students = [
        Student(str(20990001 + at), name, lms_id=str(9001 + at) * knows_canvas)
        for at, name in enumerate(NAMES)
    ]
    directory, offers = Directory({each.id: each for each in students}), []
    for at, (style, own, slip, types_name) in handins.items():
        name = (student := students[at]).name
        blanks = {
            "id": student.id,
            "name": name,
            "at": at,
            "canvas": 9001 + at,
            "attachment": 500 + at,
        }
        blanks["squeezed"] = "".join(name.lower().split()[::-1])
        blanks["turned"] = name if name.isascii() else f"{name[1:]} {name[0]}"
        path = (style or usual).format(own=own.format(**blanks), **blanks)
        typed = Signature("" if slip is None else str(20990001 + at + slip), name * types_name)
        offers.append(FoundFile(Path(student.id), tuple(path.split("/")), path, typed=typed))
    files = {
        offer.path.name: replace(
            ReceivedFile("", "", offer.label, offer.parts, offer.origin, offer.typed), id=at
        )
        for at, offer in enumerate(labelled(offers, directory))
    }
    owners = Matcher(directory, TRAITS).owners(list(files.values()), {})
    for author, file in files.items():
        owner, signed = owners[file.id], directory.roster.get(file.typed.number)
        if owner.students != (author,):
            # Only a student who signs as their namesake, and is named nowhere else, cannot be told.
            is_hopeless = (
                signed and signed.name == directory.roster[author].name and author not in file.label
            )
            assert owner.doubt or is_hopeless, (file, owner)
