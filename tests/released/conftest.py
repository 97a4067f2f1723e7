import tarfile
from pathlib import Path

import pytest

FIRST = Path(__file__).with_name("7791b85")


@pytest.fixture
def first():
    """What the first release stored and printed."""
    return FIRST


@pytest.fixture
def unpack(tmp_path):
    def unpack(name):
        with tarfile.open(FIRST / f"{name}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        return tmp_path

    return unpack
