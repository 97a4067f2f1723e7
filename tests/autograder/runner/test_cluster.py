import contextlib
import os
import signal

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

from autograder.base.errors import CourseError
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.intake.programs import Program
from autograder.runner.cluster import RemoteRunner
from tests.handins import LESSON, grade, hand_in

ANSWERS = [
    {},
    {"shuffle_cols": "def shuffle_cols(x): return x"},
    {"histogram": "def histogram(a, n): return 1 / 0"},
]


@pytest.mark.costly
def test_a_cluster_gives_the_same_scores_though_a_worker_is_killed(tmp_path):
    for number in range(24):
        hand_in(
            tmp_path / "in",
            f"s{number}",
            filled_in(LESSON, answers=ANSWERS[number % 3] | {"explain_lost_write": str(number)}),
        )
    here = grade(tmp_path / "in", "--class", tmp_path / "here")
    killed = tmp_path / "killed"

    class DiesOnce(WorkerPlugin):
        """The first worker to begin its fourth hand-in dies with it, however fast the machine is."""

        begun = 0

        def transition(self, key, start, finish, **_):
            if finish == "executing":
                self.begun += 1
            if self.begun == 4:
                with contextlib.suppress(FileExistsError):
                    killed.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        client.register_plugin(DiesOnce())
        options = ["--class", tmp_path / "there", "--scheduler", cluster.scheduler_address]
        there = grade(tmp_path / "in", *options, timeout=300)
    assert killed.exists()
    assert there == here


@pytest.mark.costly
def test_a_client_that_has_closed_stops_grading_in_words():
    cluster = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        runner = RemoteRunner(client, Course().assignment(LESSON).checker.plan(), False)
    with pytest.raises(CourseError, match="has closed"):
        runner.run(Program())
