import pytest

from tests.classes import Class


@pytest.fixture
def room(tmp_path):
    return Class(tmp_path)


@pytest.fixture
def strict(room):
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    return room
