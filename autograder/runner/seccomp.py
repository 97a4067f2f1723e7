"""Linux's seccomp: the system calls that a process may make. libseccomp compiles the filter."""

import ctypes
import errno
import os
import tempfile

# Enough to compute and to import. Not here: sockets, new processes and threads, signals, chmod.
_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap mremap munmap mprotect madvise futex sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 getrandom uname sysinfo getrlimit
    getpid gettid getuid geteuid getgid getegid exit exit_group
"""

_FOR_THREADS = "set_robust_list rseq"
_CLONE_THREAD = 0x10000

_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_MASKED_EQUAL = 7
_GET_SECCOMP, _SET_SECCOMP, _MODE_FILTER = 21, 22, 2
_EVERY_BIT = 2**64 - 1
_HARMLESS_FCNTL = (0, 1, 2, 3, 1030)  # duplicate, and get flags; others can arrange signals
_CLOSE_ON_EXEC_IOCTL = 0x5451


class _Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("test", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


def _conditional_rules() -> list[tuple[str, int, int, int]]:
    """(call, argument, mask, value): allowed when argument & mask == value."""
    rules = [("fcntl", 1, _EVERY_BIT, command) for command in _HARMLESS_FCNTL]
    rules += [("ioctl", 1, _EVERY_BIT, _CLOSE_ON_EXEC_IOCTL), ("prlimit64", 2, _EVERY_BIT, 0)]
    # Before Linux 6.2, Landlock let a file be emptied by opening it read-only with O_TRUNC.
    for call, flags in (("open", 1), ("openat", 2)):
        rules += [(call, flags, os.O_TRUNC, 0)]
        rules += [(call, flags, os.O_ACCMODE, mode) for mode in (os.O_WRONLY, os.O_RDWR)]
    return rules


class Filter:
    """The system calls that a child may make. Raises OSError without libseccomp."""

    def __init__(self, threads: bool = False) -> None:
        library = ctypes.CDLL("libseccomp.so.2")
        library.seccomp_init.restype = ctypes.c_void_p
        context = ctypes.c_void_p(library.seccomp_init(_ERRNO | errno.EPERM))
        rules: list[tuple[str, _Condition | None]] = [(call, None) for call in _ALLOWED.split()]
        rules += [
            (call, _Condition(at, _MASKED_EQUAL, *test)) for call, at, *test in _conditional_rules()
        ]
        if threads:
            rules += [(call, None) for call in _FOR_THREADS.split()]
            rules += [("clone", _Condition(0, _MASKED_EQUAL, _CLONE_THREAD, _CLONE_THREAD))]
            # Its flags lie in memory, where no filter sees them. Told this, glibc uses clone.
            clone3 = library.seccomp_syscall_resolve_name(b"clone3")
            library.seccomp_rule_add_array(context, _ERRNO | errno.ENOSYS, clone3, 0, None)
        for call, condition in rules:
            number = library.seccomp_syscall_resolve_name(call.encode())
            if number >= 0:  # not every architecture has every call
                pointer = None if condition is None else ctypes.byref(condition)
                library.seccomp_rule_add_array(
                    context, _ALLOW, number, int(condition is not None), pointer
                )
        with tempfile.TemporaryFile() as compiled:
            failed = library.seccomp_export_bpf(context, compiled.fileno())
            compiled.seek(0)
            self._code = compiled.read()
        library.seccomp_release(context)
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl
        if failed or self._prctl(_GET_SECCOMP, 0, 0, 0, 0) < 0:
            raise OSError("seccomp filters are not available")

    def enter(self) -> None:
        program = _Program(len(self._code) // 8, self._code)
        if self._prctl(_SET_SECCOMP, _MODE_FILTER, ctypes.byref(program), 0, 0):
            raise OSError(ctypes.get_errno(), "the seccomp filter was refused")
