"""The systems that we know. Other packages find them here, and spell none of their names."""

from autograder.grades.matching import Traits
from autograder.lms.blackboard import BLACKBOARD
from autograder.lms.brightspace import BRIGHTSPACE
from autograder.lms.canvas import ANONYMOUS, CANVAS
from autograder.lms.moodle import MOODLE, SERVICE

SYSTEMS = {each.name: each for each in (CANVAS, MOODLE, BRIGHTSPACE, BLACKBOARD)}
TRAITS = {name: each.traits for name, each in SYSTEMS.items()}
TRAITS[SERVICE] = MOODLE.traits
TRAITS[ANONYMOUS] = Traits(renumbers_users=True, marks_late=True)
