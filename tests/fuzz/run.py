"""Feeds a reader damaged files, under a cap on time and memory (Linux only).

python -m tests.fuzz.run READER COUNT [FIRST_SEED] [ROOM]

ROOM is how many bytes one change may add. Each finding is printed with its seed. A run from
seed 0 starts with the reader's worst cases.
"""

import random
import resource
import signal
import sys
import traceback
import warnings
from collections import Counter
from pathlib import Path

from tests.fuzz.readers import READERS, honest
from tests.fuzz.worst_cases import WORST

CPU_SECONDS = 10
MEMORY_BYTES = 2**30


class TooSlow(BaseException):
    """Not an Exception, so that no reader can take it for a damaged file."""


def _interrupt(*_):
    raise TooSlow


def cap_this_process():
    honest()
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + MEMORY_BYTES, resource.RLIM_INFINITY))
    signal.signal(signal.SIGPROF, _interrupt)


def outcome_of(reader, content):
    """ "read", "refused", or what went wrong and where."""
    _, read, refusal = READERS[reader]
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        read(content)
    except refusal as error:
        unclear = (
            not str(error) or len(str(error)) > 1500 or isinstance(error.__context__, MemoryError)
        )
        return f"an unclear refusal: {str(error).partition(': ')[2][:40]}" if unclear else "refused"
    except (Exception, TooSlow) as error:
        ours = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if "site-packages" not in frame.filename and "/lib/" not in frame.filename
        ]
        frame = ours[-2 if isinstance(error, TooSlow) else -1]
        return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read"


def inputs_for(reader, seeds, room):
    if not seeds.start:
        yield from ((name, make()) for name, make in WORST[reader].items())
    yield from ((f"seed {seed}", READERS[reader][0](random.Random(seed), room)) for seed in seeds)


def main(reader, count, first=0, room=900_000):
    warnings.simplefilter("ignore")
    cap_this_process()
    outcomes = Counter()
    for name, content in inputs_for(reader, range(int(first), int(first) + int(count)), int(room)):
        outcome = outcome_of(reader, content)
        if outcome not in ("read", "refused") and (outcome not in outcomes or "seed" not in name):
            print(f"{name}: {outcome}", flush=True)
        outcomes[outcome] += 1
    print(f"{reader}: {dict(outcomes)}")
    return bool(outcomes.keys() - {"read", "refused"})


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
