"""Does the model behind `viz.reads` rank lesson 19's lines as the clock does?

python benchmarks/reads.py          # on mytorch
python benchmarks/reads.py torch    # the same model, against real PyTorch's times

Only the lines of one group are compared with each other. The model ranks a pair if one
line has at least twice the other's loads. The exit status is 1 if the clock reverses such a pair.
"""

import importlib
import itertools
import sys
from functools import partial

import mytorch
from mytorch.viz.cost.cache import traffic
from mytorch.viz.cost.meters import timings

GROUPS = [
    ["big.t()", "small.clone()", "big.clone()"],
    ["big[:, :128].sum()", "big[:, ::16].sum()"],
    ["big[0].sum()", "big[:, 0].sum()"],
    ["big[:, :1024].sum()", "big[:, ::2].sum()"],
    ["big + big", "big.t() + big.t()", "big + big.t()"],
    ["big.sum()", "big.t().sum()", "big.sum(dim=0)"],
    ["big.abs()", "big.t().abs()"],
    ["half * 2 + half", "half.t() * 2 + half"],
    ["big.amax(dim=0)", "[big[:, j].max() for j in range(2048)]"],
    ["[big[j].max() for j in range(2048)]", "[big[:, j].max() for j in range(2048)]"],
    ["rearranged[:, 5].sum()", "weather[:, 5].sum()"],
]


def runners(torch, lines):
    weather = torch.ones(100_000, 32)
    variables = {
        "small": torch.ones(64, 64),
        "half": torch.ones(1024, 1024),
        "big": torch.ones(2048, 2048),
        "weather": weather,
        "rearranged": weather.t().contiguous().t(),
    }
    return [partial(eval, compile(line, "<line>", "eval"), variables) for line in lines]


def main(library: str = "mytorch") -> int:
    torch = importlib.import_module(library)
    torch.set_num_threads(1)
    agreed, tied = [], []
    print("| Line | Loads in the model | Time: ms | Over the group's fastest |\n|---|--:|--:|--:|")
    for lines in GROUPS:
        loads = [traffic(run).loads for run in runners(mytorch, lines)]
        times = [each.fastest for each in timings(runners(torch, lines))]
        for line, count, time in zip(lines, loads, times, strict=True):
            print(f"| `{line}` | {count:,} | {time * 1000:.3g} | {time / min(times):,.1f} |")
        print("| | | | |")
        ranked = sorted(zip(loads, times, strict=True))
        for (fewer, time), (more, other) in itertools.combinations(ranked, 2):
            if more >= 2 * fewer:
                agreed.append(other > time)
            else:
                tied.append(max(time, other) / min(time, other))
    print(f"\nOn {library}, the clock agrees with {sum(agreed)} of the {len(agreed)} ranked pairs.")
    print(
        f"The {len(tied)} pairs that the model calls a tie differ by at most {max(tied):.1f} times."
    )
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
