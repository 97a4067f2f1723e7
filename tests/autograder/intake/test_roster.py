import io

import openpyxl
import pytest

from autograder.base.errors import CourseError
from autograder.intake.roster import read_class_list
from tests.classes import Class

EXPECTED = [("0012345", "예시일"), ("20990002", "Sample Two")]


def read(tmp_path, content):
    (tmp_path / "roster").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_class_list(tmp_path / "roster").students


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
    assert [(s.id, s.lms_id, s.login, s.section) for s in canvas] == [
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
        ('학번,이름\n1,가\n2,"나\n3,다', "Row 3 opens a quotation"),
        (b"PK\x03\x04 cut short", "damaged or locked"),
        (b"\xd0\xcf\x11\xe0", "xlsx or CSV"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(tmp_path, content, cause):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, content)


def test_every_sheet_and_lists_side_by_side(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "A"
    for row in (["학번", "이름", None, "학번", "이름"], [1, "가", None, 2, "나"], [3, "다"]):
        workbook.active.append(row)
    for row in (["학번", "이름"], [4, "라"], ["총원", "1명"]):
        (workbook["B"] if "B" in workbook else workbook.create_sheet("B")).append(row)
    workbook.save(buffer := io.BytesIO())
    students = read(tmp_path, buffer.getvalue())
    assert sorted((s.id, s.section) for s in students) == list(zip("1234", "AAAB", strict=True))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("학번,이름\n7,가\n총원,1명", ("7", "가")),
        ("ID,Name\n7,Jürgen".encode("cp1252"), ("7", "Jürgen")),
        ("ID,Name\n7,Suë Môtä-Giçmîtâ".encode(), ("7", "Suë Môtä-Giçmîtâ")),
        (b'ID,Name\n"20,990,001",Sample', ("20990001", "Sample")),
        ("ID,Name\n２０９９０００１,Sample".encode(), ("20990001", "Sample")),
        ("SID,Name\n7,A", ("7", "A")),
        ("login_id,name\nCAMPUS\\s1,A", ("s1", "A")),
        ("ID 번호,이름\n7,가", ("7", "가")),
        ("Name,ID number,Email address\nA,,a@example.org", ("a@example.org", "A")),
        ("OrgDefinedId,Username,Name\n#20990001,#one,A", ("20990001", "A")),
    ],
)
def test_as_each_system_writes_it(tmp_path, content, expected):
    assert pairs(read(tmp_path, content)) == [expected]


def test_init_shows_what_it_read_and_takes_other_columns(tmp_path):
    text = "Nr.,Wer,Gruppe\n1,Ża,x\n2,Bo,x\n3,Cy,y\n".encode("cp1250")
    options = [
        "--id-column=Nr.",
        "--name-column=Wer",
        "--section-column=Gruppe",
        "--encoding=cp1250",
    ]
    said = Class(tmp_path, text, options=options).welcome
    assert all(part in said for part in ("student number ← 'Nr.'", "1 Ża", "x (2), y (1)"))
