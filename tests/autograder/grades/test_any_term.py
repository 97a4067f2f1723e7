"""A made-up instructor feeds in parts of a true week in any order, edits the lesson, and answers truthfully.

After every step each exported number must be the true grade, and each range must hold it. Once all
questions are answered, every grade must be a number. TERMS=5000 runs that many, and FIRST is the
first one's seed.
"""

import contextlib
import functools
import os
import secrets
import shutil
import tempfile
import threading
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

import pytest

from autograder import cli
from autograder.base import commands
from autograder.cli.desk import host_of
from autograder.desk import actions
from autograder.desk.live import LiveClass
from autograder.grades.rounding import rounded
from autograder.lms.grades import column_of
from autograder.runner.examiner import Examiner
from autograder.runner.supervisor import Runner
from tests.autograder.grades import shown, truth
from tests.autograder.grades.shown import moment
from tests.autograder.grades.truth import NAMES
from tests.classes import Class, call

LESSON = "20-columns"
ROSTER = "Student ID,Name,Email,Section\n" + "".join(
    f"{s},{n},s{s}@example.org,{'A' if s in truth.SECTION else 'B'}\n" for s, n in NAMES.items()
)
CELLS = {"first_column": "check_first_column", "explain_column": "explain_column"}
LENIENT, BROKEN = ('memory="view",', ""), ("row[0] for", "row[0] + 1 for")
TERMS, FIRST = int(os.environ.get("TERMS", 24)), int(os.environ.get("FIRST", 0))


class Instructor:
    hour = 0  # the class's clock

    def __init__(self, seed, folder, template, blank):
        self.random, self.blank, self.story = Random(seed), blank, [f"seed {seed}"]
        self.week, self.known = truth.draw_week(self.random), truth.Known()
        self.room = object.__new__(Class)
        vars(self.room).update(folder=folder, root=folder / "class", lesson=LESSON)
        shutil.copytree(template, folder, dirs_exist_ok=True)
        self.original, self.own = template / "own", folder / "own"
        self.desk, self.sources, self.given = LiveClass(host_of(self.room.root)), {}, []
        self.contents, Instructor.hour = {}, 0
        self.run(
            "deadline", LESSON, f"--due={moment(truth.DUE)}", f"--late-penalty={self.week.percent}"
        )

    def run(self, *words):
        self.story.append(" ".join(map(str, words)))
        self.room(*words)

    def click(self, action, **asked):
        self.story.append(f"desk: {action} {asked}")
        self.desk.refresh()
        actions.ACTIONS[action](self.desk, {"lesson": LESSON} | asked)
        if action in actions.BRINGING_FILES:
            self.desk.host.tidy()

    def either(self, words, action, **asked):
        """Says one thing, by command or at the desk."""
        self.run(*words) if self.random.random() < 0.5 else self.click(action, **asked)

    def state(self):
        self.desk.refresh()
        return self.desk.lesson(LESSON)

    def handin_of(self, file):
        return self.sources[file.label]

    def grade(self, paths, hour):
        Instructor.hour = max(Instructor.hour, hour + 0.5) + 0.001
        self.given.append(paths)
        self.run("grade", LESSON, *paths, "--jobs=1")

    # What comes in

    def download(self):
        week, hour = self.week, self.random.choice([self.random.randrange(20, 150), 150])
        handins = {shown.name_of(week, each): each for each in shown.held(week, hour)}
        if not handins:
            return
        files = {name: shown.content(self.blank, each.work) for name, each in handins.items()}
        # A folder with the very files of another download is taken for a copy of that one.
        is_zip, alike = (
            self.random.random() < 0.7,
            self.contents.setdefault(repr(sorted(files.items())), []),
        )
        if any(others != handins and not (is_zip and was_zip) for others, was_zip in alike):
            return
        alike.append((handins, is_zip))
        if is_zip:
            place = self.room.write(f"at-{hour}.zip", shown.as_zip(files, hour))
        else:
            place = self.room.folder / f"unpacked-{hour}"
            for name, data in files.items():
                self.room.write(f"{place.name}/{name}", data)
        self.sources |= {f"{place}/{name}": each for name, each in handins.items()}
        self.known.handins |= set(handins.values())
        paths = [place]
        if week.system == "moodle" and self.random.random() < 0.6:
            paths.append(self.room.write(f"at-{hour}.csv", shown.worksheet(week, hour)))
            self.known.drafts |= {each for each in handins.values() if each.is_draft}
            self.known.extensions |= week.extensions
        self.grade(paths, hour)

    def mail(self):
        """A single file is given as it arrives, so after all of that student's that came before."""
        fed = self.known.handins
        for each in self.week.handins:
            is_news = all(f.hour < each.hour for f in fed if f.student == each.student)
            if each.by_mail and is_news:
                name = self.random.choice([f"{each.student}.ipynb", "homework.ipynb"])
                path = self.room.write(
                    f"mail-{each.hour}/{name}", shown.content(self.blank, each.work)
                )
                self.sources[str(path)] = each
                fed.add(each)
                self.grade([path], each.hour)
                return

    def again(self):
        if self.given:
            self.grade(self.random.choice(self.given), 0)

    def extend(self):
        for student, hour in list(self.week.extensions.items())[: self.random.randint(1, 4)]:
            due = str(moment(hour))
            words = ("deadline", LESSON, "--student", student, "--due", due)
            self.either(words, "extend", student=student, due=due, reason="")
            self.known.extensions[student] = hour

    def set_a_rule(self):
        """Sets one rule of the syllabus, or takes it back."""
        known, choice = self.known, self.random.choice
        match choice(["late", "late", "slip", "slip", "section", "waive", "bonus"]):
            case "late":
                known.grace = max(known.grace, choice([0, 3]))  # "on time" was said with it in mind
                known.most_penalty, known.closes = choice([100, 15]), choice([None, 40])
                closes = str(moment(truth.DUE + known.closes)) if known.closes else ""
                words = (f"--grace={60 * known.grace}", f"--max-penalty={known.most_penalty}")
                self.either(
                    ("deadline", LESSON, *words, f"--closes={closes or 'none'}"),
                    "deadline",
                    due=str(moment(truth.DUE)),
                    closes=closes,
                    percent=str(self.week.percent),
                    most=str(known.most_penalty),
                    grace=60 * known.grace,
                )
            case "slip":
                known.slip_days = choice([0, 1, 2])
                self.click("slip_days", days=known.slip_days)
            case "section":
                known.section_due = truth.DUE + 20
                due = str(moment(known.section_due))
                words = ("deadline", LESSON, "--section=A", "--due", due)
                self.either(words, "extend_section", section="A", due=due, reason="")
            case "waive":
                undo, known.is_waived = known.is_waived, not known.is_waived
                words = ("waive", LESSON, "first_column", *["--undo"] * undo)
                self.either(words, "waive", question="first_column", undo=undo)
            case "bonus":
                known.bonuses[student := choice(list(NAMES))] = points = choice([0, 1])
                words = ("bonus", LESSON, student, points, "--reason=Neat.")
                self.either(words, "bonus", student=student, points=points, reason="Neat.")

    def share_deadlines(self):
        if self.week.system == "canvas":
            self.click("share_deadlines")

    def table_of_times(self):
        """Of each student's latest file, once it is settled whose the files are."""
        if self.known.handins and not self.state().unmatched():
            owned = {self.handin_of(f) for s in NAMES for f in self.state().files_of(s)}
            latest = {h.student: h.hour for h in sorted(owned, key=lambda each: each.hour)}
            rows = "".join(f"{student},{moment(hour)}\n" for student, hour in latest.items())
            self.story.append(rows)
            self.run(
                "deadline", LESSON, "--times", self.room.write("t.csv", f"SID,Handed in\n{rows}")
            )

    def lose_something(self):
        part = self.random.choice(
            ["results", "editions", "autograded", "source", "gradebook.db", "record.db"]
        )
        self.run("report")  # which takes the marks in, and backs the record up
        self.desk.close()
        self.desk, path = LiveClass(self.desk.host), self.room.root / part
        path.unlink() if path.is_file() else shutil.rmtree(path, ignore_errors=True)
        self.story.append(f"lost {part}")
        self.run("report")

    # The lesson's folder

    def rewrite(self, *changes):
        """Puts the lesson back as it was built, with some changes. Its notebooks are not built again."""
        shutil.copytree(self.original, self.own, dirs_exist_ok=True)
        self.story.append(f"edited: {changes}")
        for path in (*self.own.glob("course/*/checks.py"), *self.own.glob("*/*/*/*.ipynb")):
            for old, new in changes:
                path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    def edit(self):
        self.rewrite(self.random.choice([LENIENT, BROKEN, ('"points": 2', '"points": 9')]))

    def delete(self):
        self.story.append("deleted the lesson")
        shutil.rmtree(self.own, ignore_errors=True)

    def regrade(self):
        what, applied = (
            self.random.choice(["look", "apply", "apply", "broken", "undo"]),
            self.known.is_lenient,
        )
        if what == "broken":
            self.rewrite(BROKEN), self.room.refusal("regrade", LESSON, "--apply")
        elif what == "undo" and applied[1:]:
            self.run("regrade", LESSON, "--undo"), applied.pop()
        else:
            self.rewrite(*([] if applied[-1] else [LENIENT]))
            self.run("regrade", LESSON, *["--apply"] * (what == "apply"))
            applied += [not applied[-1]] * (what == "apply")

    # Answers

    def mark(self, student, scored, question):
        handin, state = self.handin_of(scored.attempt.file), self.state()
        is_code = question == "first_column"
        points = float(
            self.known.code_points(handin) if is_code else truth.WORDS_POINTS[handin.work.words]
        )
        if is_code and handin.work.code == "copy":
            self.known.marked_copies[student] = int(points)
        version = max(
            (m.id for m in state.marks_on(student, scored.result).get(question, ())), default=0
        )
        if scored is state.grade_of(student).to_mark and self.random.random() < 0.15:
            self.run("report")
            self.story.append(f"Formgrader: {student} {question} {points}")
            self.room.mark(student, points, CELLS[question])
            return
        member = [student, scored.attempt.file.id]
        self.click(
            "mark",
            question=question,
            members=[member],
            points=points,
            comment="Seen.",
            version=version,
        )

    def answer(self, grade, doubt):
        student, file, known = grade.student, doubt.files[0], self.known
        handin, here = self.handin_of(file), {"members": [[student, file.id]]}
        if doubt.kind == "unreadable" or (doubt.kind == "unmatched" and not handin.work.code):
            self.either(("assign", file.handle, "--nobody"), "assign", file=file.id)
        elif doubt.kind == "draft" and handin.is_draft and not handin.is_accepted:
            known.drafts.add(handin)
            self.either(("assign", file.handle, "--nobody"), "assign", file=file.id)
        elif doubt.kind in ("unmatched", "draft"):
            owner = handin.student
            self.either(("assign", file.handle, owner), "assign", file=file.id, students=owner)
        elif doubt.kind in ("late", "untimed"):
            words = ("deadline", LESSON, "--student", student, "--attempt", file.handle)
            batch = [
                d.files[0] for g in self.state().grades() for d in g.doubts if d.kind == "untimed"
            ]
            if file in batch and not any(truth.is_late(known, self.handin_of(f)) for f in batch):
                self.either(("deadline", LESSON, "--on-time"), "on_time", is_batch=True, **here)
            elif not truth.is_late(known, handin):
                self.either((*words, "--on-time"), "on_time", **here)
            else:
                time = str(moment(handin.hour))
                self.either((*words, "--handed-in", time), "handed_in", time=time, **here)
        elif doubt.kind == "order":
            last = max(doubt.files, key=lambda each: self.handin_of(each).hour)
            self.either(("pick", last.handle, "--latest"), "latest", files=[last.id])
        else:
            assert doubt.kind in ("refused", "changed"), doubt
            scored = next(each for each in grade.attempts if each.attempt.holds(file.id))
            self.mark(student, scored, doubt.subjects[0])

    def answer_one(self):
        """Settles one thing that is open. Returns False if there is none."""
        waiting = [g for g in self.state().grades() if g.status in ("needs_attention", "unmarked")]
        if not waiting:
            return False
        grade = self.random.choice(waiting)
        if grade.doubts:
            self.story.append(f"{grade.student}: {[each.question.en for each in grade.doubts]}")
            self.answer(grade, self.random.choice([grade.doubts[0], *grade.doubts]))
        else:
            self.mark(grade.student, grade.to_mark, *grade.to_mark.waiting)
        return True

    def check(self):
        state = self.state()
        for student in NAMES:
            true, grade = truth.true_grade(self.week, self.known, student), state.grade_of(student)
            exported = column_of(state)[student]
            if exported in ("needs_attention", "unmarked"):
                assert rounded(grade.low) <= (true or 0) <= rounded(grade.high), (
                    student,
                    true,
                    grade.span,
                )
            else:
                assert (None if exported in ("missing", "not_due") else exported) == true, (
                    student,
                    true,
                )

    def teach(self):
        steps = [self.download] * 5 + [self.answer_one] * 5 + [self.mail] * 2 + [self.again] * 2
        steps += [self.extend, self.share_deadlines, self.table_of_times]
        steps += [self.lose_something] if self.random.random() < 0.2 else []
        steps += [self.edit, self.delete, self.regrade] + [self.set_a_rule] * 5
        for step in self.random.choices(steps, k=13):
            step()
            self.check()
        for _ in range(80):
            if not self.answer_one():
                break
            self.check()
        for student, exported in self.room.grades().items():
            true = truth.true_grade(self.week, self.known, student)
            assert exported in (
                ("not handed in", "not yet due") if true is None else (f"{true:g}",)
            )


@pytest.fixture
def teach(tmp_path, monkeypatch):
    """Acts out one term. The real runner runs each different program once."""
    own = tmp_path / "made" / "own"
    assert call("new", LESSON, "--course", own)[0] == call("build", "--course", own)[0] == 0
    monkeypatch.setattr(secrets, "token_hex", lambda size: "0" * size)
    parser = functools.cache(lambda real=commands.parser_for: real(cli.GROUPS))
    monkeypatch.setattr(commands, "parser_for", lambda groups: parser())
    for module in ("record.store", "classroom.folder", "lms.time_tables"):
        monkeypatch.setattr(
            f"autograder.{module}.now",
            lambda: moment(Instructor.hour).replace(tzinfo=ZoneInfo("Asia/Seoul")),
            raising=False,
        )
    logs = {}

    class Remembering:
        def __init__(self, *setup):
            self.setup, self.protections, self.cancelled = setup, {}, threading.Event()

        def run(self, program, judge):
            key = tuple(code for code in shown.CODE.values() if repr(code)[1:-1] in repr(program))
            if key not in logs:
                with contextlib.closing(Runner(*self.setup)) as runner:
                    logs[key] = runner.run(program)
            return logs[key]

        def close(self):
            self.setup = None

    monkeypatch.setattr("autograder.runner.fallback.Runner", Remembering)
    examiners = {}

    def examiner(checker, *secrets):
        if (key := checker.exercises["first_column"].memory) not in examiners:
            examiners[key] = Examiner(checker)
        return examiners[key]

    monkeypatch.setattr("autograder.classroom.grading.Examiner", examiner)
    (room := Class(own.parent, ROSTER, LESSON, options=["--course", own]))("release", LESSON)
    shutil.rmtree(room.root / "handouts"), shutil.rmtree(room.root / "release")
    blank = (own / "assignments/en" / LESSON / f"{LESSON}.ipynb").read_bytes()
    template = own.parent.rename(tmp_path / "template")  # or a class would find the lesson there

    def teach(seed):
        with tempfile.TemporaryDirectory() as folder:
            instructor = Instructor(seed, Path(folder).resolve(), template, blank)
            try:
                instructor.teach()
            except Exception as error:
                error.add_note("\n".join(map(str, [*instructor.week.handins, *instructor.story])))
                raise
            finally:
                instructor.desk.close()

    return teach


@pytest.mark.parametrize("half", [0, 1])
def test_every_exported_number_is_the_true_grade(teach, half):
    failures = []
    for seed in range(FIRST + half, FIRST + TERMS, 2):
        try:
            teach(seed)
        except Exception as failure:  # a long run should show more than its first
            failures.append(failure)
    if failures:
        raise ExceptionGroup(f"{len(failures)} terms went wrong", failures[:5])
