"""How much one submission may use. docs/grading.md lists these."""

CPU_SECONDS = 2.0  # for each statement, and for all the cases of each exercise
WALL_SECONDS = 60.0  # the same steps by the clock, for code that waits without computing
SUBMISSION_SECONDS = 600  # all its steps together; then it needs attention
MEMORY_BYTES = 512 * 2**20  # on top of what the interpreter has already
FILE_BYTES = 8 * 2**20
SCRATCH_BYTES = 32 * 2**20
SCRATCH_FILES = 200
OPEN_FILES = 32
REPLY_BYTES = 16 * 2**20
MOST_RESTARTS = 30

TIMEOUT_EXIT = 124  # where there is no timer signal, a child out of time exits with this

PROTECTIONS = {
    "files": "reading the class folder or the model answers, and writing outside a scratch folder",
    "network": "using the network",
    "processes": "starting, signalling or outliving processes",
    "environment": "reading your environment variables",
    "memory": "using too much memory",
    "time": "running for too long",
    "disk": "filling the disk",
}
"""What student code is kept from, by the name under which the runner reports it."""
