"""Text files, in the encodings that users save them in."""

import pytest

from autograder.base.text import decoded

OF_TABLES = ("utf_8", "utf_16", "cp949", "cp1252")
NAMES = {
    "cp949": ["예시일", "최", "똠방각하"],
    "cp1252": ["Jürgen", "O’Brien", "Ángel", "Conceição", "Šimon", "Désirée Bérénice"],
}


@pytest.mark.parametrize("rows_before", [0, 30])
@pytest.mark.parametrize("legacy", NAMES)
def test_a_table_with_one_name_that_is_not_ascii(legacy, rows_before):
    for name in NAMES[legacy]:
        text = "ID,Name\r\n" + "20990001,Sample Student\r\n" * rows_before + f"7,{name}\r\n"
        for encoding in ("utf-8", "utf-8-sig", "utf-16", legacy):
            assert decoded(text.encode(encoding), OF_TABLES)[0] == text


@pytest.mark.parametrize("text", ["", "é", "Éé.ipynb", "# coding: cp949\né", "+/aZ9=" * 900 + "é"])
def test_utf_8_is_not_taken_for_hangul(text):
    assert decoded(text.encode(), ("utf_8", "utf_16", "cp949")) == (text, "utf_8")


def test_bytes_that_fit_no_encoding_are_marked():
    assert decoded(b"a\xff b", ("utf_8", "cp949")) == ("a\ufffd b", "utf_8")
