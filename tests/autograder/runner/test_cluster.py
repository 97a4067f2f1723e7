import json
import subprocess
import time

import pytest
from distributed import Client, LocalCluster

from autograder.cli.sample_class import filled_in
from tests.handins import COMMAND, LESSON, grade, hand_in

ANSWERS = [
    {},
    {"shuffle_cols": "def shuffle_cols(x): return x"},
    {"histogram": "def histogram(a, n): return 1 / 0"},
]


@pytest.mark.costly
def test_a_cluster_gives_the_same_scores_though_a_worker_is_killed(tmp_path):
    for number in range(60):
        hand_in(
            tmp_path / "in",
            f"s{number}",
            filled_in(LESSON, answers=ANSWERS[number % 3] | {"explain_lost_write": str(number)}),
        )
    here = grade(tmp_path / "in", "--class", tmp_path / "here")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        command = [
            *COMMAND,
            "grade",
            LESSON,
            tmp_path / "in",
            "--class",
            tmp_path / "there",
            "--json",
        ]
        process = subprocess.Popen(
            [*command, "--scheduler", cluster.scheduler_address], stdout=subprocess.PIPE
        )
        while (
            process.poll() is None
            and sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) < 15
        ):
            time.sleep(0.02)
        assert process.poll() is None
        next(iter(cluster.workers.values())).process.process.kill()
        assert json.loads(process.communicate(timeout=300)[0]) == here
