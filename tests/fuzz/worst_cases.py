"""Inputs built to cost far more than their size. Chance would rarely find these."""

import io
import json
import zipfile

from tests.fuzz.readers import honest, notebook, script, workbook
from tests.handins import as_bytes, code


def with_cells(*sources, **metadata):
    cells = notebook()["cells"] + [code(source) for source in sources]
    return as_bytes({"cells": cells, "metadata": {"mytorch_course": metadata}})


def archive(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method, compresslevel=1) as opened:
        for name, content in members.items():
            opened.writestr(name, content)
    return buffer.getvalue()


def endless_directory():
    content = archive({".a": b""})
    start, end = content.index(b"PK\x01\x02"), content.index(b"PK\x05\x06")
    entries, tail = content[start:end] * 3_000_000, bytearray(content[end:])
    tail[12:16] = len(entries).to_bytes(4, "little")
    return archive({"예시0_11_50001_a.zip": content[:start] + entries + tail})


def sheet(rows):
    members, name = dict(workbook()), "xl/worksheets/sheet1.xml"
    members[name] = members[name].replace(b"</sheetData>", rows + b"</sheetData>")
    return archive(members)


def reply(name, **changes):
    return f'"{name}"\n[]\t{json.dumps(json.loads(honest()[2].observations[name][0].result.report) | changes)}'.encode()


def every_call(**call):
    calls = json.loads(honest()[2].observations["reverse_rows"][0].result.report)["calls"]
    return reply("reverse_rows", calls=[calls[0] | call, *calls[1:]])


def names(form, count):
    return "".join(form.format(n) for n in range(count))


WORST = {
    "notebook": {
        "millions of objects": lambda: b'{"cells":[' + b"{}," * 30_000_000 + b"{}]}",
        "thousands of answers": lambda: with_cells(*["shuffle_cols=1"] * 50_000),
        "a huge label": lambda: with_cells(lesson="x" * 5_000_000),
        "a huge text cell": lambda: as_bytes({"cells": [{"source": "base64," * 10_000_000}]}),
        "open brackets": lambda: with_cells(("x=(\n" + "a," * 50 + "\n") * 4_000),
        "open brackets, cell by cell": lambda: with_cells(*["(\n" * 30] * 300),
        "one line": lambda: with_cells("x;" * 400_000),
        "one import": lambda: with_cells("import " + "a," * 400_000 + "a"),
        "callers times names": lambda: with_cells(
            "def f():\n" + names(" a{}.x()\n", 40_000), "f()\n" * 9_000
        ),
    },
    "script": {
        "scopes": lambda: script() + b"\ndef f():\n" + b" lambda:x\n" * 80_000,
        "a number that is a sum": lambda: script() + b"\nstudent_number = " + b"-" * 99 + b"1\n",
        "breaks": lambda: script() + b"\n# %%\n" * 10_000_000,
    },
    "archive": {
        "an endless directory": endless_directory,
        "a name of many words": lambda: archive(
            {"a " * 32_000: b"", "1_" * 32_000: b"", "a_1_attempt_" * 5_000: b""}
        ),
        "a long folder": lambda: archive({"가" * 99 + "/a.ipynb": b"", "b/a.ipynb": b""}),
        "many large notebooks": lambda: archive(
            {f"예시0_11_5000{n}_a.ipynb": with_cells("x=1\n" * 9_000 + f"#{n}") for n in range(60)}
        ),
    },
    "roster": {
        "a far row": lambda: sheet(b'<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'),
        "empty cells": lambda: sheet(b"<row>" + b"<c/>" * 20_000_000 + b"</row>"),
        "columns": lambda: b"id,name" + b"," * 15_000_000 + b"\n1,a",
        "rows": lambda: b"id,name\n" * 40 + b"\n" * 15_000_000,
    },
    "reply": {
        "a huge message": lambda: every_call(
            raised={"types": ["E"], "message": "<" * 10_000_000, "line": "", "own": False}
        ),
        "a huge type": lambda: every_call(result=["opaque", "x" * 10_000_000]),
        "many large tensors": lambda: every_call(
            result=["list", *[["strided", "int8", "00", [10, 10, 10, 10], [0] * 4, 0]] * 200_000]
        ),
        "deep dimensions": lambda: every_call(
            result=["strided", "int8", "00", [2] * 14, [0] * 14, 0]
        ),
        "nesting": lambda: b'"reverse_rows"\n[]\t' + b"[" * 10_000_000,
        "nested errors": lambda: b'"reverse_rows"\n' + b"[" * 10_000_000,
        "a huge rule": lambda: every_call(
            trace={"path": ["x" * 10_000_000], "on_inputs": [], "anywhere": []}
        ),
    },
}
