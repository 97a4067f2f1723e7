"""The random chains again, on tensors that require grad, with backward passes among the steps.

For a long run: python -m tests.mytorch.gradient_chains 100000 [FIRST_SEED]
Expect about one chain in 1,000 to be reported: for a row of docs/differences.md, a call with two
faults, a view that autograd has lost track of, or `retain_grad()` on a result that `inputs=` misses.
"""

import re
import sys

import numpy as np

from tests.mytorch import chains
from tests.mytorch.chains import Chain, Mismatch, expect, slots_of
from tests.mytorch.known_differences import is_known_of_gradients
from tests.mytorch.moves import AUTOGRAD, FAMILIES, LOSSES, VIEWS, WRITING

TOLERANCES = {"float32": (2e-3, 2e-3), "float64": (1e-4, 1e-5)}


def unrecorded(torch, compute):
    with torch.no_grad():
        return compute()


def seed_for(x):
    """A gradient whose elements all differ, so that one sent to the wrong place shows."""
    values = [(7 * k % 11 - 4) / 4 for k in range(x.numel())]
    return x.new_tensor(values).view(x.shape)


def history(tensor):
    try:
        node = tensor.grad_fn
    except RuntimeError:
        return "lost track of"
    return tensor.requires_grad, tensor.is_leaf, tensor.retains_grad, type(node).__name__


class GradientChain(Chain):
    families = (*FAMILIES, *[VIEWS] * 2, *[WRITING] * 4, *[AUTOGRAD] * 2, LOSSES)
    most_steps = 8

    def __init__(self, torch, rng):
        super().__init__(torch, rng)
        for scope in (self.ours, self.theirs):
            scope.update(unrecorded=unrecorded, seed_for=seed_for)

    def fresh(self, shape, dtype=None):
        if dtype is None or dtype == "float16":
            dtype = self.rng.choice(["float64"] * 6 + ["float32", "int64"])
        return super().fresh(shape, dtype)

    def finish(self, code, dtype):
        if not dtype.startswith("float") or self.rng.random() > 0.75:
            return code
        leaf = self.define(f"{code}.detach().requires_grad_()")
        return self.rng.choice([f"{leaf}.clone()", f"{leaf}.clone()", leaf])

    def draw(self, current):
        code = super().draw(current).replace("float16", "float32")
        return f"unrecorded(torch, lambda: {code})" if self.rng.random() > 0.95 else code

    def run(self):
        if not super().run():
            return False
        # Each result's gradient, newest first; then again, to meet what the first pass freed.
        names = [name for name in self.names if history(self.theirs[name])[:2] == (True, False)]
        for name, keep in zip(names[::-1], (True, True, False, False), strict=False):
            self.template = "backward"
            if not self.attempt(f"{name}.backward(seed_for({name}), retain_graph={keep})"):
                return False
        return True

    def step(self, code):
        is_pass = re.search(r"backward\(|autograd\.grad", code)
        super().step(code)
        if is_pass and self.failed:
            raise chains.Ended  # the two may have added different parts before they failed
        if self.undefined and not self.failed:
            raise chains.Ended
        for name in self.names if self.rng.random() > 0.5 else self.names[-1:]:
            ours, theirs = history(self.ours[name]), history(self.theirs[name])
            self.compared = name
            expect("history", ours[:3], theirs[:3])
            if ours != theirs and not self.is_known(
                code, Mismatch("node", f"{ours[3]} {theirs[3]}")
            ):
                expect("node", ours[3], theirs[3])
        for name in self.names if is_pass else ():
            self.compare_gradients(name)

    def compare_gradients(self, name):
        if history(self.theirs[name]) == "lost track of":
            return
        ours, theirs = self.ours[name].grad, self.theirs[name].grad
        expect("missing gradient", (name, ours is None), (name, theirs is None))
        if theirs is not None:
            expect("gradient", (ours.shape, str(ours.dtype)), (theirs.shape, str(theirs.dtype)))
            if self.theirs[name].is_leaf and theirs.numel() > 1:
                expect("gradient's strides", ours.is_contiguous(), theirs.is_contiguous())
            self.expect_gradient(name, ours.numpy(), theirs.numpy())

    def expect_gradient(self, name, ours, theirs):
        single = any(t.dtype == self.torch.float32 for t in map(self.theirs.get, self.names))
        rtol, atol = TOLERANCES["float32" if single else "float64"]
        scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=1)
        for at in np.argwhere(~np.isclose(ours, theirs, rtol, atol * scale, equal_nan=True)):
            mine, real = ours[tuple(at)], theirs[tuple(at)]
            raise Mismatch("gradient", f"{name}{at.tolist()}: ours {mine}, PyTorch's {real}")

    def compare(self, ours, theirs, undefined):
        if "autograd.grad" not in self.lines[-1]:
            return super().compare(ours, theirs, undefined)
        for mine, real in zip(ours, theirs, strict=True):
            expect("missing gradient", mine is None, real is None)
            if real is not None:
                self.expect_gradient("grad()", mine.numpy(), real.numpy())

    def compare_text(self, ours, theirs):
        if history(ours) == history(theirs):
            super().compare_text(ours, theirs)

    @staticmethod
    def synchronise(ours, theirs):
        slots_of(ours)[:] = slots_of(theirs)

    def is_known(self, code, mismatch):
        tensors = [self.theirs[name] for name in self.names]
        return super().is_known(code, mismatch) or is_known_of_gradients(
            self.lines, mismatch, tensors
        )


if __name__ == "__main__":
    sys.exit(chains.main(GradientChain))
