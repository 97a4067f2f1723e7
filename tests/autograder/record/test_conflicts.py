"""A sync tool keeps two copies of a class that was changed in two places."""

import shutil

import pytest

from tests.classes import ONE, THREE, TWO, Class, work


@pytest.fixture(scope="module")
def diverged(tmp_path_factory):
    room = Class(tmp_path_factory.mktemp("diverged"))
    room.grade({f"{ONE}.ipynb": work()})
    shutil.copytree(room.root, room.folder / "earlier")
    here, room.root = room.root, shutil.copytree(room.root, room.folder / "there")
    room.grade({f"{THREE}.ipynb": work(18)})
    room("excuse", room.lesson, TWO)
    room.mark(ONE, 2.5)
    room.root = here
    room("leave", THREE)
    return room.folder


@pytest.fixture
def room(diverged, tmp_path):
    made = Class(tmp_path, name="unused")
    made.root = shutil.copytree(diverged / "class", tmp_path / "class")
    return made


@pytest.mark.parametrize(
    "name",
    [
        "record (Ann's conflicted copy 2027-03-01).db",
        "record (홍길동의 충돌된 사본 2027-03-01).db",
        "record.sync-conflict-20270301-120000-ABCDEFG.db",
        "record-PCNAME.db",
        "record 2.db",
        "backups/record (1).db",
        "backups/record.db",
    ],
)
def test_a_copy_that_holds_more_stops_every_command(diverged, room, name):
    copy = shutil.copy(diverged / "there" / "record.db", room.root / name)
    before = [path.read_bytes() for path in (copy, room.root / "record.db")]
    theirs, ours = room.refusal("leave", ONE).split("Only in record.db:")
    assert f"{TWO} Excused" in theirs and f"{THREE}.ipynb" in theirs and "Left the class" in ours
    assert before == [path.read_bytes() for path in (copy, room.root / "record.db")]
    shutil.copy(diverged / "earlier" / "record.db", copy)
    room("report")


def test_a_copy_that_cannot_be_read_is_not_passed_over(room):
    (room.root / "record 2.db").write_bytes(b"half a file")
    assert "cannot be read" in room.refusal("report")


def test_a_gradebook_with_other_marks(diverged, room):
    copy = shutil.copy(diverged / "there" / "gradebook.db", room.root / "gradebook 2.db")
    assert f"{ONE} explain_lost_write: 2.5" in room.refusal("report")
    shutil.copy(diverged / "earlier" / "gradebook.db", copy)
    room("report")
