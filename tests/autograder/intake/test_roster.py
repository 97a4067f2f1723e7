import io

import openpyxl
import pytest

from autograder.base.errors import CourseError
from autograder.intake.roster import read_roster

EXPECTED = [("0012345", "예시일"), ("20990002", "Sample Two")]


def read(tmp_path, content):
    (tmp_path / "roster").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(tmp_path / "roster")


def pairs(students):
    return [(student.id, student.name) for student in students]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "header", ["No,학번,성 명", "#,Student ID,Name", "번호,학번(ID),이름(Name)"]
)
def test_text_as_offices_send_it(tmp_path, encoding, separator, header):
    lines = [
        "2099년 1학기 수강생 명단",
        "",
        header,
        '1,="0012345", 예시일 ',
        ",,",
        "2,20990002.0,Sample Two",
        "총 2명",
    ]
    assert (
        pairs(read(tmp_path, "\r\n".join(lines).replace(",", separator).encode(encoding)))
        == EXPECTED
    )


def test_a_workbook_with_numbers_saved_as_numbers(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["안내"])
    sheet = workbook.create_sheet()
    for row in (["명단"], ["학번", "이름"], [12345, "예시일"], [20990002.0, "Sample Two"]):
        sheet.append(row)
    sheet["A3"].number_format = "0000000"
    workbook.save(buffer := io.BytesIO())
    assert pairs(read(tmp_path, buffer.getvalue())) == EXPECTED


def test_gradebook_exports(tmp_path):
    canvas = read(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"
        '"Two, Sample",9002,20990002,two,A,3\n"Student, Test",9,,abc,A,\n',
    )
    assert [(s.id, s.canvas_id, s.login, s.section) for s in canvas] == [
        ("20990002", "9002", "two", "A")
    ]
    moodle = "First name,Last name,ID number,Email address\n시일,예,0012345,a@example.org\nSample,Two,20990002,\n"
    assert pairs(read(tmp_path, moodle)) == EXPECTED
    blackboard = "Last Name\tFirst Name\tUsername\tStudent ID\nTwo\tSample\ts_two\t20990002\n"
    assert [(s.id, s.login) for s in read(tmp_path, blackboard.encode("utf-16"))] == [
        ("20990002", "s_two")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "header row"),
        ("학번,이름\n1,가\n1,나", "Row 3 gives the number 1 to a second"),
        ("학번,이름\n2.099E+07,가", "Excel has rounded"),
        ("학번,이름\n../x,가", "Row 2 has no usable"),
        ("학번,이름\n1,가\n,나", "Row 3 has no usable"),
        (b"PK\x03\x04 cut short", "damaged or locked"),
        (b"\xd0\xcf\x11\xe0", "xlsx or CSV"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(tmp_path, content, cause):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, content)
