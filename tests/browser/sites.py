"""The site that the tests visit."""

from autograder.course.catalog import Course
from autograder.course.distribution.disclosure import for_students
from tests.handins import LESSON


def two_lessons():
    """Running every lesson's demonstrations would take minutes."""
    return for_students(Course(), "00-start", "open") | for_students(Course(), LESSON, "open")


def opened(page, address, name="Open: 06", front=""):
    page.goto(address + front)
    page.get_by_role("link", name=name).click()
    page.get_by_text("Pyodide) | ").wait_for()
    return page
