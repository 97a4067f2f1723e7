from importlib.util import find_spec

if find_spec("autograder.cli"):
    from autograder.cli import main
else:  # the student's kit leaves an instructor's commands out
    from autograder.course.student.cli import main

raise SystemExit(main())
