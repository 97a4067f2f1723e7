"""Rows as a CSV file or a workbook, in which text stays text."""

import csv
import io
from typing import Any

from autograder.lms.grades import Rows


def as_csv(rows: Rows, encoding: str) -> bytes:
    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return f"{value:.10g}"
        is_formula = len(value) > 1 and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    csv.writer(text).writerows([cell(value) for value in row] for row in rows)
    return text.getvalue().encode(encoding)


def fill(sheet: Any, rows: Rows) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            if isinstance(value, str):
                cell = sheet.cell(down, across, ILLEGAL_CHARACTERS_RE.sub("", value))
                cell.data_type = "s"  # or a name that starts with = would be a formula
            else:
                sheet.cell(down, across, value)


def saved(workbook: Any) -> bytes:
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_xlsx(rows: Rows) -> bytes:
    from openpyxl import Workbook

    sheet = Workbook().worksheets[0]
    fill(sheet, rows)
    for cell in sheet[1]:
        sheet.column_dimensions[cell.column_letter].width = 20
    sheet.freeze_panes = "C2"
    return saved(sheet.parent)
