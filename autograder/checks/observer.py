"""The tensor checks' half in the student's process: it makes ``torch`` mean a library, and observes."""

import ast
import os
import re
import sys
import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import mytorch
from autograder import checks
from autograder.base.installation import ROOT
from autograder.checks.libraries import BY_NAME, MODULES, Name
from autograder.checks.observe import Raised, Request, describe_error, observe, ready
from autograder.intake.programs import CheckStep
from autograder.runner.kernel import Observer, doing_nothing
from autograder.runner.results import ErrorInfo, Reply
from mytorch import datasets, errors, viz

_OUR_CALLS = ("start", "check", "hint", "progress", "drill")
# An argument that mytorch does not know may be PyTorch's, or a slip. A second run tells.
_UNKNOWN_ARGUMENT = re.compile(r"unexpected keyword argument|positional arguments? but")
_UNKNOWN_OPTION_KINDS = ("unknown_creation_option", "unsupported_numpy_dtype")
_WARM_UP = """def {name}(*args, **kwargs):
    x = torch.ones(2, 3, requires_grad=True)
    ((x[:, [0, 1]] @ x).t().reshape(-1).exp().sum(0) * 2).backward()
    return x.grad[x > 0]"""
# PyTorch imports more, and looks at the processor, when these are first used.
_PYTORCH_WARM_UP = """
model = nn.Sequential(nn.Conv2d(2, 8, 3), nn.BatchNorm2d(8), nn.GELU(), nn.Linear(6, 3))
scores = model(torch.ones(4, 2, 8, 8))
torch.einsum("abcd,abce->de", scores, scores).backward(torch.ones(3, 3))
torch.optim.Adam(model.parameters()).step()"""
_OFTEN_IMPORTED = ("dataclasses", "einops", "mytorch.einops_backend", "numpy.random")


def _stand_in_for_pytorch() -> None:
    """Makes ``import torch``, and the import of any of its parts, give mytorch."""
    for part in (*MODULES, ".serialization"):
        import_module(f"mytorch{part}")
    ours = {name: each for name, each in sys.modules.items() if name.partition(".")[0] == "mytorch"}
    sys.modules.update({name.removeprefix("my"): each for name, each in ours.items()})


def _ready_pytorch(torch: Any) -> None:
    torch.set_num_threads(1)
    # What the lessons' own cells ask of the name torch.
    torch.datasets, torch.viz = datasets, viz
    torch.get_language, torch.set_language = mytorch.get_language, mytorch.set_language


def _import_pytorch_instead(tree: ast.AST) -> None:
    """Rewrites ``import mytorch as torch`` and its kin. Diagrams, data and the layout algebra stay ours."""
    shared = {f"mytorch{part}" for part in MODULES}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name in shared and alias.asname:
                    alias.name = alias.name.removeprefix("my")
        elif isinstance(node, ast.ImportFrom) and node.module and node.module in shared:
            real = sys.modules[node.module.removeprefix("my")]
            if all(hasattr(real, each.name) and each.name != "layout" for each in node.names):
                node.module = real.__name__


def _for_the_runner(raised: Raised) -> ErrorInfo:
    message, is_left_out = raised["message"], raised.get("left_out", False)
    is_unknown = raised.get("kind") in _UNKNOWN_OPTION_KINDS or _UNKNOWN_ARGUMENT.search(message)
    return ErrorInfo(tuple(raised["types"]), message, is_left_out, bool(is_unknown))


class TensorObserver(Observer):
    """The `runner.kernel.Observer` of the tensor checks."""

    readable: Sequence[Path] = (Path(mytorch.__path__[0]),)
    secrets: Sequence[Path] = (readable[0] / "reference", ROOT / "course", ROOT / "solutions")
    often_imported: Sequence[str] = _OFTEN_IMPORTED

    def __init__(self, library: Name, requests: Mapping[str, Request]) -> None:
        # A GPU's driver does not survive a fork, and PyTorch may keep a cache only where it can write.
        os.environ.update(CUDA_VISIBLE_DEVICES="", TORCHINDUCTOR_CACHE_DIR=os.getcwd())
        self._library, self._requests = BY_NAME[library], requests
        self._torch = self._library().torch
        if self._torch is mytorch:
            _stand_in_for_pytorch()
        else:
            _ready_pytorch(self._torch)
            exec(_PYTORCH_WARM_UP, self._library().given())
        sys.modules["mytorch.reference"] = None  # type: ignore[assignment]
        for name in _OUR_CALLS:
            setattr(checks, name, doing_nothing(getattr(checks, name)))
        vars(checks)["yours"] = lambda name, stand_in: stand_in  # nothing is judged in here
        errors.catalogue()  # or each process would read it at its first error
        self.warm_up = [_WARM_UP.format(name=name) for name in requests]

    def set_up(self, shell: Any) -> None:
        time.sleep = doing_nothing(time.sleep)  # waiting is no reason to lose points
        shell.extension_manager.load_extension("mytorch")
        shell.user_ns.update(self._library().given(), mytorch=mytorch, viz=viz)
        shell.user_ns.update({name: getattr(checks, name) for name in _OUR_CALLS})

    def reset(self) -> None:
        for each in (mytorch, self._torch):
            each.default_generator.manual_seed(0)
        # Decoded inputs are good for one look. Each fork gets its own copy of these for free.
        self._inputs = {name: ready(request) for name, request in self._requests.items()}

    def rewrite(self, source: str, tree: ast.AST) -> None:
        if self._torch is not mytorch and "mytorch" in source:
            _import_pytorch_instead(tree)

    def observe(self, step: CheckStep, namespace: dict[str, Any], sources: Sequence[str]) -> Reply:
        name, inputs = step.name, self._inputs.pop(step.name, None)
        report = observe(self._requests[name], namespace, sources, inputs, self._library)
        raised = (call["raised"] for call in report.get("calls", ()) if "raised" in call)
        return Reply(list(map(_for_the_runner, raised)), report)

    def describe(self, error: BaseException, namespace: dict[str, Any]) -> Reply:
        raised = describe_error(error, namespace)
        return Reply([_for_the_runner(raised)], raised)
