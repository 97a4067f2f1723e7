"""`formgrader`: opens nbgrader's Formgrader on a class."""

import secrets
import socket
from argparse import Namespace

from autograder.base.commands import command
from autograder.cli.options import CLASS, UNCONFINED, refuse_brackets
from autograder.cli.session import working
from autograder.course.student.jupyter import SERVER_OPTIONS, open_jupyterlab
from mytorch.language import Text


@command(
    Text(
        "mark written answers in nbgrader's Formgrader",
        "nbgrader Formgrader에서 서술형 답안을 채점합니다",
    ),
    CLASS,
    *SERVER_OPTIONS,
    UNCONFINED,
    example="--class my-class",
)
def formgrader(options: Namespace) -> None:
    with working(options) as work:
        refuse_brackets(root := work.classroom.root)
        work.grade_all()
    # Stated here, so that no Jupyter configuration of the user's can open the grades to others.
    token = secrets.token_hex(24)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", options.port or 0))
        options.port = probe.getsockname()[1]
    print(f"Formgrader: http://127.0.0.1:{options.port}/?token={token}", flush=True)
    private = (
        "--ServerApp.ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--ServerApp.port_retries=0",
    )
    open_jupyterlab(root, "/formgrader/gradebook", options, *private)
