"""How much one submission may use. docs/formats.md lists these."""

from mytorch.language import Text

CPU_SECONDS = 2.0  # for each statement, and for all the cases of each exercise
DEMONSTRATION_SECONDS = 30.0  # for a statement of our own, which may train a model
WALL_SECONDS = 60.0  # the same steps by the clock, for code that waits without computing
START_SECONDS = 120.0  # for a process of ours to get ready, or to answer
SUBMISSION_SECONDS = 600  # all its steps together; then it needs attention
MEMORY_BYTES = 512 * 2**20  # on top of what the interpreter has already
FILE_BYTES = 8 * 2**20
SCRATCH_BYTES = 32 * 2**20
SCRATCH_FILES = 200
OPEN_FILES = 32
REPLY_BYTES = 16 * 2**20
MOST_RESTARTS = 60
MOST_TRIES = 4  # of a whole hand-in, while something outside disturbs it

TIMEOUT_EXIT = 124  # where there is no timer signal, a child out of time exits with this
DISK_EXIT = 125  # the sandbox's, when its files are too many or too large
UNSUPPORTED_EXIT = 126  # and when the code has done something that ends Python there


def by_the_clock(cpu_seconds: float) -> float:
    """The clock's limit for a step. One with more CPU time needs more room on a busy machine too."""
    return WALL_SECONDS + 4 * (cpu_seconds - CPU_SECONDS)


PROTECTIONS = {
    "files": Text(
        "reading the class folder or the model answers, and writing outside a scratch folder",
        "반 폴더나 모범 답안 읽기, 임시 폴더 밖에 쓰기",
    ),
    "network": Text("using the network", "네트워크 사용"),
    "processes": Text(
        "starting, signalling or outliving processes",
        "프로세스 생성, 신호 보내기, 채점 뒤에도 남아 있기",
    ),
    "environment": Text("reading your environment variables", "환경 변수 읽기"),
    "memory": Text("using too much memory", "과도한 메모리 사용"),
    "time": Text("running for too long", "너무 오래 실행하기"),
    "disk": Text("filling the disk", "디스크 채우기"),
}
"""What student code is kept from, by the name under which the runner reports it."""
