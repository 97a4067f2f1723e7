"""Runs a random chain of operations on mytorch and on real PyTorch, comparing after each step.

For a long run: python -m tests.mytorch.chains 100000 [FIRST_SEED]
"""

import random
import re
import sys
import warnings
from collections import Counter
from math import prod

import numpy as np

import mytorch
from tests.mytorch.known_differences import is_known
from tests.mytorch.moves import COMMON_DTYPES, FAMILIES, Drawer

MOST_STEPS = 12
MOST_ELEMENTS = 300
TOLERANCES = {"float16": (1e-3, 1e-5), "float32": (1.3e-6, 1e-5), "float64": (1e-7, 1e-7)}
WRITES = re.compile(r"\w_\(|__setitem__|assign\(")


class Mismatch(AssertionError):
    def __init__(self, kind, detail):
        super().__init__(kind, detail)
        self.kind, self.detail = kind, detail


class Ended(Exception):
    """The two libraries may now differ by right, so the chain stops."""


def assign(x, index, dtype):
    """Write a tensor through an index, with values that agree wherever a position repeats."""
    x[index] = (x[index] + x[index]).to(dtype)


def slots_of(tensor):
    """The whole storage as a NumPy array."""
    count = tensor.untyped_storage().nbytes() // tensor.element_size()
    return tensor.detach().as_strided((count,), (1,), 0).numpy()


def same_storage(a, b):
    return a.untyped_storage() is b.untyped_storage()


def overlaps_itself(tensor):
    steps = [
        np.arange(size) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True)
    ]
    return np.unique(sum(np.ix_(*steps))).size < tensor.numel()


def expect(kind, ours, theirs):
    if ours != theirs:
        raise Mismatch(kind, f"ours {ours!r}, PyTorch's {theirs!r}")


def expect_close(kind, ours, theirs):
    if ours.tobytes() == theirs.tobytes():
        return
    rtol, atol = TOLERANCES.get(theirs.dtype.name, (0, 0))
    if not rtol or not np.allclose(
        ours.astype(float), theirs.astype(float), rtol, atol, equal_nan=True
    ):
        raise Mismatch(kind, f"ours {ours.tolist()}, PyTorch's {theirs.tolist()}")


class Chain:
    families, most_steps = FAMILIES, MOST_STEPS

    def __init__(self, torch, rng):
        self.torch, self.rng = torch, rng
        self.ours, self.theirs = (
            {"torch": each, "F": each.nn.functional, "assign": assign} for each in (mytorch, torch)
        )
        self.names, self.lines, self.template = [], [], ""

    def shape(self):
        ndim = self.rng.choice([2, 2, 2, 1, 1, 3, 3, 3, 4, 4, 0])
        sizes = [2, 3, 2, 3, 1, 1, 4, 2, 3, 1, 4, 5, 2, 3, 2, 0]
        return tuple(
            self.rng.choice(sizes[: 6 if ndim == 4 and self.rng.random() < 0.8 else 16])
            for _ in range(ndim)
        )

    def holding(self, values, shape, dtype):
        """A new tensor with these elements, in some layout."""
        code = f"torch.tensor({values}, dtype=torch.{dtype}).view({shape})"
        if shape and self.rng.random() > 0.55:
            order = self.rng.sample(range(len(shape)), len(shape))
            code += f".permute({order}).contiguous().permute({[order.index(d) for d in range(len(shape))]})"
        if shape and self.rng.random() > 0.85:
            code += ".repeat_interleave(2, -1)[..., 1::2]"
        code = self.finish(code, dtype)
        return code if code in self.names else self.define(code)

    def finish(self, code, dtype):
        return code

    def define(self, code):
        name = f"t{len(self.names)}"
        self.names.append(name)
        self.lines.append(f"{name} = {code}")
        compiled = compile(code, "<chain>", "eval")
        self.ours[name], self.theirs[name] = eval(compiled, self.ours), eval(compiled, self.theirs)
        return name

    def fresh(self, shape, dtype=None):
        dtype = dtype or self.rng.choice(COMMON_DTYPES)
        numbers = random.Random(self.rng.randrange(1000))
        low, high = (0, 1) if dtype == "bool" else (0, 9) if dtype == "uint8" else (-5, 9)
        scale = self.rng.choice([1, 0.25, 0.37]) if dtype.startswith("float") else 1
        return self.holding(
            [round(numbers.randint(low, high) * scale, 2) for _ in range(prod(shape))], shape, dtype
        )

    def any_tensor(self):
        return self.rng.choice(
            [n for n in self.names if self.usable(self.theirs[n])] or [self.fresh(())]
        )

    @staticmethod
    def usable(tensor):
        return tensor.ndim <= 5 and prod(max(size, 1) for size in tensor.shape) <= MOST_ELEMENTS

    def run(self):
        seed = self.rng.randrange(1000)
        self.lines.append(f"torch.manual_seed({seed})")
        for library in (mytorch, self.torch):
            library.manual_seed(seed)
        current = self.fresh(self.shape())
        for _ in range(self.rng.randint(1, self.most_steps)):
            if self.rng.random() > 0.8 or not self.usable(self.theirs[current]):
                current = self.any_tensor()
            code = self.draw(current)
            count = len(self.names)
            if not self.attempt(code):
                return False
            current = self.names[-1] if len(self.names) > count else current
        return True

    def draw(self, current):
        self.template = self.rng.choice(self.rng.choice(self.families))
        return Drawer(self, current).fill(self.template)

    def attempt(self, code):
        """Take a step, and say whether the two libraries are still together."""
        try:
            self.step(code)
        except Ended:
            return False
        except Mismatch as mismatch:
            if self.is_known(code, mismatch):
                return False
            mismatch.add_note("\n".join(self.lines))
            raise
        return True

    def is_known(self, code, mismatch):
        return is_known(code, mismatch, self.inputs)

    def step(self, code):
        self.lines.append(code)
        self.inputs = [self.theirs[name] for name in re.findall(r"\bt\d+\b", code)]
        undefined = self.undefined = self.is_undefined(code)
        compiled, outcomes = compile(code, "<chain>", "eval"), []
        for scope in (self.ours, self.theirs):
            try:
                outcomes.append(eval(compiled, scope))
            except Exception as error:
                outcomes.append(error)
        ours, theirs = outcomes
        self.failed = isinstance(ours, Exception) or isinstance(theirs, Exception)
        if self.failed:
            kinds = [
                type(each).__name__.replace("OutOfMemory", "Runtime")
                if isinstance(each, Exception)
                else "success"
                for each in outcomes
            ]
            if kinds[0] != kinds[1]:
                raise Mismatch(
                    "outcome",
                    f"ours {kinds[0]}, PyTorch's {kinds[1]}: {str(ours)[:90]!r} {str(theirs)[:140]!r}",
                )
            undefined = True  # PyTorch may have written a part before it failed
        else:
            self.compare(ours, theirs, undefined)
        self.compare_memory(undefined, everything=bool(WRITES.search(code)))

    def is_undefined(self, code):
        """Two writes to one slot, a read of what is being written, or a float that no integer holds."""
        target, *others = self.inputs or [None]
        if WRITES.search(code) and target is not None:
            shares = any(same_storage(target, other) and other is not target for other in others)
            if (
                shares
                or overlaps_itself(target)
                or ("scatter" in code and len(self.inputs) > len(set(self.inputs)))
            ):
                return True
        casts = re.search(r"\.to\(|type_as|long\(|dtype=|copy_|__setitem__|assign", code)
        return bool(casts) and any(
            t.is_floating_point() and not (t.detach().abs() < 60).all() for t in self.inputs
        )

    def compare(self, ours, theirs, undefined):
        if isinstance(theirs, (tuple, list)):
            expect("type", (type(ours).__name__, len(ours)), (type(theirs).__name__, len(theirs)))
            for pair in zip(ours, theirs, strict=True):
                self.compare(*pair, undefined)
        elif isinstance(theirs, self.torch.Tensor):
            self.compare_tensors(ours, theirs, undefined)
        else:
            expect("value", repr(ours), repr(theirs))

    def compare_tensors(self, ours, theirs, undefined):
        expect("type", type(ours).__name__, "Tensor")
        expect("dtype", str(ours.dtype), str(theirs.dtype))
        expect("shape", tuple(ours.shape), tuple(theirs.shape))
        if not undefined:
            expect_close("values", ours.detach().numpy(), theirs.detach().numpy())
        for relation in (lambda a, b: a is b, same_storage, lambda a, b: a._base is b):
            related = [
                [n for n in self.names if relation(t, scope[n])]
                for t, scope in ((ours, self.ours), (theirs, self.theirs))
            ]
            expect("aliasing", *related)
        expect("strides", ours.stride(), theirs.stride())
        expect("offset", ours.storage_offset(), theirs.storage_offset())
        expect("storage", ours.untyped_storage().nbytes(), theirs.untyped_storage().nbytes())
        expect("base", ours._is_view(), theirs._is_view())
        expect("contiguity", ours.is_contiguous(), theirs.is_contiguous())
        if not any(same_storage(ours, self.ours[n]) for n in self.names):
            assert not any(
                np.may_share_memory(slots_of(ours), self.ours[n]._storage._buffer)
                for n in self.names
            )
            self.synchronise(ours, theirs)
        name = f"t{len(self.names)}"
        self.names.append(name)
        self.lines[-1] += f"  # {name}"
        self.ours[name], self.theirs[name] = ours, theirs

    @staticmethod
    def synchronise(ours, theirs):
        """The last bits may differ, so go on from PyTorch's values. Huge ones would only cancel."""
        values = slots_of(theirs)
        if values.dtype.kind == "f":
            np.fmod(values, 50, out=values, where=np.isfinite(values) & (np.abs(values) > 100))
        slots_of(ours)[:] = values

    def compare_memory(self, undefined, everything):
        for name in self.names if everything else self.names[-1:]:
            ours, theirs = self.ours[name], self.theirs[name]
            expect(
                "layout", (tuple(ours.shape), ours.stride()), (tuple(theirs.shape), theirs.stride())
            )
            # Through a view of another dtype, a float's last bit is a whole number.
            retyped = any(same_storage(theirs, t) and t.dtype != theirs.dtype for t in self.inputs)
            if not undefined and not retyped:
                expect_close("memory", slots_of(ours), slots_of(theirs))
        for name in self.names if everything else ():
            self.synchronise(self.ours[name], self.theirs[name])
        self.compare_text(ours, theirs)

    def compare_text(self, ours, theirs):
        expect("printed", repr(ours), repr(theirs))


def run_chain(torch, rng, kind=Chain):
    chain = kind(torch, rng)
    with warnings.catch_warnings(action="ignore"):
        chain.run()


def main(kind_of_chain=Chain):
    import torch

    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    count, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    kinds, examples = Counter(), {}
    for seed in range(first, first + count):
        chain = kind_of_chain(torch, random.Random(seed))
        try:
            chain.run()
        except Mismatch as mismatch:
            if count == 1:
                print(*chain.lines, mismatch.detail, sep="\n")
            kind = (
                re.sub(r"\{.*", "", chain.template if chain.template != "backward" else str(seed)),
                mismatch.kind,
                mismatch.detail.split(":")[0] * (mismatch.kind == "outcome"),
            )
            kinds[kind] += 1
            inputs = " ".join(
                f"{str(t.dtype)[6:]}{list(t.shape)}/{t.stride()}" for t in chain.inputs
            )
            examples.setdefault(
                kind, f"seed {seed}: {chain.lines[-1]} | {inputs} | {mismatch.detail[:200]}"
            )
    for kind, times in sorted(kinds.items()):
        print(f"{times}x {kind[1]}, {examples[kind]}")
    print(f"{kinds.total()} of {count} chains differed")
    return bool(kinds)


if __name__ == "__main__":
    sys.exit(main())
