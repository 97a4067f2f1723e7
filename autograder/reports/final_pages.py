"""A page for each student that works their own final grade out, line by line."""

from pathlib import Path

from autograder.base.files import keep_written
from autograder.reports.final_grades import Term
from autograder.reports.pages import render
from mytorch.language import Text, speaking


def write_pages(root: Path, term: Term) -> Path:
    """Writes the pages into the class folder, removes those that no longer hold, and returns their folder."""
    folder, present = root / "final", [each for each in term.students if each.id in term.totals]
    for student in present:
        with speaking(term.languages[student.id]):
            page = render(
                "final.html",
                title=Text("Your final grade", "최종 성적")(),
                student=student,
                policy=term.policy,
                items=term.items[student.id],
                total=term.totals[student.id],
                letter=term.letters.get(student.id),
            )
        keep_written(folder / f"{student.id}.html", page.encode("utf-8", "replace"))
    for path in folder.glob("*.html"):
        if path.stem not in term.totals:
            path.unlink()
    return folder
