"""The same confined runner, on the workers of a Dask cluster. They share no disk with us."""

import pickle
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import Any

from distributed import Client, KilledWorker

from autograder.assignment import Plan
from autograder.base.errors import CourseError
from autograder.base.installation import source_digest
from autograder.intake.programs import Program
from autograder.runner.fallback import FallbackRunner
from autograder.runner.results import RunLog, RunnerBroken
from autograder.runner.run import Judge
from autograder.runner.ways import way_for
from mytorch.language import Text

_CLOSED = Text(
    "The connection to the Dask cluster has closed. What was graded is kept: run this again to finish.",
    "Dask 클러스터와의 연결이 끊겼습니다. 지금까지 채점한 결과는 남아 있으니 다시 실행해서 마치세요.",
)
_worker_thread = threading.local()


def _code_digest(packages: Sequence[str]) -> str:
    """Tells apart any two versions of the code that runs on a worker."""
    return source_digest("autograder.runner", "autograder.intake", *packages)[:12]


def _run_on_worker(code: str, pickled_plan: bytes, program: Program, is_trusted: bool) -> Any:
    """Runs a hand-in with this thread's runner. A worker never learns the seed or the results."""
    kept = vars(_worker_thread)
    if kept.get("plan") != (code, pickled_plan, is_trusted):
        plan: Plan = pickle.loads(pickled_plan)
        if (theirs := _code_digest(plan.packages)) != code:
            raise RunnerBroken(f"A worker has mytorch-course {theirs}, not {code}.")
        if "runner" in kept:
            kept.pop("runner").close()
        kept.update(
            runner=FallbackRunner(plan, way_for(plan, is_trusted)),
            plan=(code, pickled_plan, is_trusted),
        )
    try:
        log = kept["runner"].run(program)
    except RunnerBroken:
        del kept["plan"]  # so that the next hand-in gets a new runner
        raise
    return log, kept["runner"].protections


def connect(address: str) -> tuple[Client, int]:
    """Connects to a scheduler. Returns the client, and how many hand-ins to keep in flight."""
    try:
        client = Client(address, timeout=15, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        message = Text(
            "No Dask scheduler with a worker answers at {address}: {error}",
            "워커가 있는 Dask 스케줄러에 연결할 수 없습니다({address}): {error}",
        )
        raise CourseError(message(address=address, error=error)) from None
    return client, 2 * sum(client.nthreads().values())


class RemoteRunner:
    """Stands in for a `Runner`. If a worker dies, Dask runs its hand-in again on another."""

    def __init__(self, client: Client, plan: Plan, is_trusted: bool) -> None:
        self._is_trusted = is_trusted
        self._client, self._code = client, _code_digest(plan.packages)
        self._plan = pickle.dumps(plan._replace(secrets=()))  # those are paths on this machine
        self.cancelled = threading.Event()
        self.protections: dict[str, bool] = {}

    def run(self, program: Program, judge: Judge | None = None) -> RunLog:
        """Runs a hand-in on a worker, which has no judge, and so looks at each answer in every place."""
        try:
            return self._run(program)
        except Exception:
            if self._client.status == "running":
                raise
            raise CourseError(_CLOSED()) from None

    def _run(self, program: Program) -> RunLog:
        job = self._code, self._plan, program, self._is_trusted
        future = self._client.submit(_run_on_worker, *job, pure=False)
        while self._client.status == "running" and not self.cancelled.is_set():
            try:
                reply: tuple[RunLog, dict[str, bool]] = future.result(timeout=1)
            except TimeoutError:
                continue
            except (KilledWorker, ImportError, OSError, CancelledError) as error:
                raise RunnerBroken(f"The cluster could not run it: {error!r}") from None
            log, self.protections = reply
            return log
        raise RunnerBroken("Grading was interrupted.")

    def close(self) -> None:
        """Does nothing: the client belongs to whoever connected it."""
