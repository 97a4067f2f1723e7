"""Random lives of a model, its optimizer, its schedule and its loader, on both libraries.

A chain is a program. Its lines run side by side, and everything is compared after each.
``python -m tests.mytorch.nn.test_life_cycles 5000`` runs more chains, and prints those that differ.
"""

import copy
import io
import random
import sys
import warnings

import numpy as np
import pytest

import mytorch

# In float64 and without ReLU or a bias before a norm, so that rounding never grows into a difference.
MODELS = [
    "nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 2)",
    "nn.Linear(3, 4), nn.Tanh(), nn.Dropout(0.3), nn.Linear(4, 2)",
    "nn.Linear(3, 4), nn.Tanh(), nn.BatchNorm1d(4), nn.Linear(4, 2)",
    "nn.BatchNorm1d(3, momentum=None), nn.Linear(3, 4), nn.LayerNorm(4), nn.Linear(4, 2)",
    "twice := nn.Linear(3, 3), nn.Tanh(), twice, nn.Linear(3, 2)",
]
OPTIMIZERS = [
    "SGD(params, 0.1)",
    "SGD(params, 0.05, momentum=0.9, dampening=0.1, weight_decay=0.01)",
    "SGD(params, 0.05, momentum=0.5, nesterov=True)",
    "Adam(params, 0.02, eps=1e-4)",
    "Adam(params, 0.02, eps=1e-4, amsgrad=True, weight_decay=0.1, maximize=True)",
    "AdamW(params, 0.02, eps=1e-4)",
    "RMSprop(params, eps=1e-4)",
    "RMSprop(params, eps=1e-4, momentum=0.5, centered=True)",
    "Adadelta(params, 0.5)",
]
SCHEDULES = [
    "StepLR(optimizer, 2, 0.5, last_epoch)",
    "MultiStepLR(optimizer, [0, 2, 2, 5], 0.5, last_epoch)",
    "ExponentialLR(optimizer, 0.8, last_epoch)",
    "CosineAnnealingLR(optimizer, 2, 0.001, last_epoch)",
    "CosineAnnealingLR(optimizer, 5, last_epoch=last_epoch)",
    "LambdaLR(optimizer, lambda epoch: 1 / (1 + epoch), last_epoch)",
    "LambdaLR(optimizer, [Fading() for _ in optimizer.param_groups], last_epoch)",
    "ReduceLROnPlateau(optimizer, factor=0.5, patience=0, cooldown=1, min_lr=0.004)",
    "ReduceLROnPlateau(optimizer, 'max', 0.5, 1, min_lr=[0.001] * len(optimizer.param_groups))",
]
LOADERS = [
    "samples, 4",
    "samples, 4, shuffle=True, generator={generator}",
    "samples, 5, shuffle=True, drop_last=True, generator={generator}",
    "samples, 4, sampler=data.RandomSampler(samples, True, 40, {generator})",
    "samples, 4, sampler=data.RandomSampler(samples, False, 16, {generator}), generator=generator",
    "samples, 3, sampler=data.SubsetRandomSampler(range(2, 11), {generator})",
    "samples, 4, sampler=data.WeightedRandomSampler(range(1, 13), 8, generator={generator})",
    "samples, batch_sampler=EagerBatches(), generator={generator}",
    "samples, None, sampler=EagerBatches(), generator={generator}",
    "data.random_split(samples, [8, 4], generator)[0], 4, shuffle=True",
    "Stream(), 4, generator={generator}",
]
OPENING = """
torch.manual_seed({seed})
generator = torch.Generator().manual_seed({seed} + 1)
samples = data.TensorDataset(torch.rand(12, 3).double(), torch.arange(12) % 2)
class Fading:
    factor = 1.0
    def __call__(self, epoch):
        self.factor *= 0.9
        return self.factor
class EagerBatches:
    def __iter__(self):
        return iter(torch.randperm(12).view(3, 4).tolist())
class Stream(data.IterableDataset):
    def __iter__(self):
        return (samples[each] for each in torch.randperm(12).tolist())
def new_model():
    return nn.Sequential({model}).double()
def new_optimizer(model, groups=1):
    last = model[-1]
    params = [{{"params": model[:-1].parameters()}}, {{"params": last.weight, "lr": 0.03}}, {{"params": [last.bias]}}]
    params = params[:groups]
    return torch.optim.{optimizer}
def new_schedule(optimizer, last_epoch=-1):
    return torch.optim.lr_scheduler.{schedule}
def backward(model, batch):
    loss = nn.functional.cross_entropy(model(batch[0]), batch[1])
    loss.backward()
    return loss
def train(batch):
    optimizer.zero_grad()
    return backward(model, batch), optimizer.step()
def tick(score):
    schedule.step(*[score] * hasattr(schedule, "patience"))
def states():
    return [each.state_dict() for each in (model, optimizer, schedule)]
def through_a_file(thing):
    torch.save(thing, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()))
model = new_model(); optimizer = new_optimizer(model, {groups}); schedule = new_schedule(optimizer)
loader = data.DataLoader({loader}); batches = iter(loader)
saved, other, group = copy.deepcopy(states()), (model, optimizer), optimizer.param_groups[0]
"""
LOAD = "model.load_state_dict(saved[0]); optimizer.load_state_dict(saved[1])"
FRESH = "other = model, optimizer; model = new_model(); optimizer = new_optimizer(model, len(saved[1]['param_groups']))"
MOVES = [
    *["seen = train(samples[:6]); tick({score})"] * 6,
    *["for _ in range(3): tick({score})", "seen = train(next(batches))"] * 2,
    "seen = [train(batch) for batch in loader]; tick({score})",
    "seen = backward(model, samples[4:])",
    "optimizer.step()",
    "seen = optimizer.step(lambda: backward(model, samples[:5]))",
    "seen = nn.utils.clip_grad_norm_(model.parameters(), 0.1).item()",
    "optimizer.zero_grad({flag})",
    "model.zero_grad({flag})",
    "model.train({flag})",
    "model[{end}].eval()",
    "model[{end}].requires_grad_({flag})",
    "model[{end}].bias.requires_grad = {flag}",
    "model.requires_grad_({flag})",
    "optimizer.param_groups[{end}]['lr'] = {rate}",
    "optimizer.param_groups[{end}]['weight_decay'] = {rate}",
    "group['lr'] = {rate}",
    "optimizer.add_param_group(group := dict(params=model[-1].weight, lr={rate}))",
    "optimizer.add_param_group(group := dict(params=[model[-1].bias]))",
    "saved = states()",
    "saved = copy.deepcopy(states())",
    "saved = through_a_file(states())",
    "seen = model.load_state_dict(saved[0])",
    "optimizer.load_state_dict(saved[1])",
    "schedule.load_state_dict(saved[2])",
    "optimizer.load_state_dict(optimizer.state_dict())",
    f"{FRESH}; schedule = new_schedule(optimizer); {LOAD}; schedule.load_state_dict(saved[2])",
    f"saved = states(); {FRESH}; {LOAD}; schedule = new_schedule(optimizer, schedule.last_epoch)",
    "schedule = new_schedule(optimizer, {epoch})",
    "schedule = new_schedule(optimizer, schedule.last_epoch - 1)",
    "optimizer = new_optimizer(model); schedule = new_schedule(optimizer, {epoch})",
    "other = model, optimizer; model, optimizer, schedule = copy.deepcopy((model, optimizer, schedule))",
    "other = copy.deepcopy(model), copy.deepcopy(optimizer)",
    "seen = backward(other[0], samples[:6]), other[1].step()",
    "batches = iter(loader)",
    "seen = next(batches)",
    "seen = list(batches)",
    "seen = list(zip(range(2), loader)), len(loader)",
    "seen = list(zip(loader, loader))",
    "loader = data.DataLoader({loader})",
    "generator.manual_seed({epoch} + 1)",
    "torch.manual_seed({epoch} + 1)",
]
STATE = """dict(
    seen=seen,
    models=[(dict(m.state_dict()), [(p.requires_grad, p.grad) for p in m.parameters()], [part.training for part in m.modules()]) for m in (model, other[0])],
    optimizers=[optimizer.state_dict(), other[1].state_dict()],
    schedule=(schedule.last_epoch, schedule.get_last_lr(), [schedule.state_dict().get(name) for name in ("base_lrs", "lr_lambdas", "best", "min_lrs")]),
    saved=(dict(saved[0]), saved[1]),
    draws=(torch.rand(1), torch.rand(1, generator=generator)),
)"""


def chain(seed):
    draw = random.Random(seed)

    def filled(text):
        return text.format(
            seed=seed,
            model=draw.choice(MODELS),
            optimizer=draw.choice(OPTIMIZERS),
            schedule=draw.choice(SCHEDULES),
            loader=draw.choice(LOADERS).format(generator=draw.choice(["generator", None])),
            groups=draw.randint(1, 3),
            score=draw.randint(1, 4),
            flag=draw.random() < 0.5,
            end=draw.choice([0, -1]),
            rate=draw.choice([0.002, 0.07]),
            epoch=draw.randint(-1, 5),
        )

    return [filled(line) for line in (OPENING, *draw.choices(MOVES, k=20))]


def flat(value, path=""):
    """Each tensor and plain value inside, with the way to it."""
    if isinstance(value, (dict, list, tuple)):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flat(each, f"{path}/{key}")
    else:
        yield path, value.detach().numpy().copy() if hasattr(value, "detach") else value


def life(torch, lines):
    """After each line, the type of its error, and all that can be seen."""
    scope = {"torch": torch, "nn": torch.nn, "data": torch.utils.data, "copy": copy, "io": io}
    state = compile(STATE, "state", "eval")
    for line in lines:
        scope["seen"] = None
        try:
            exec(line, scope)
        except Exception as error:
            scope["seen"] = type(error).__name__
        yield dict(flat(eval(state, scope)))


def agree(ours, theirs):
    if isinstance(ours, np.ndarray) and isinstance(theirs, np.ndarray):
        is_alike = (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        # The first weights are drawn in float32, where the last digit may differ.
        return is_alike and (abs(ours - theirs) <= 1e-5 + 1e-4 * abs(theirs)).all()
    if isinstance(ours, float) and isinstance(theirs, float):
        return ours == pytest.approx(theirs, rel=1e-5, abs=1e-12)
    return type(ours) is type(theirs) and ours == theirs


def difference(seed, real_torch):
    """The chain up to where the libraries part, and how they do; or None."""
    lines = chain(seed)
    with warnings.catch_warnings(action="ignore"):
        both = zip(life(mytorch, lines), life(real_torch, lines), strict=True)
        for count, (ours, theirs) in enumerate(both, 1):
            for path in ours | theirs:
                given, wanted = ours.get(path, "absent"), theirs.get(path, "absent")
                if not agree(given, wanted):
                    return "\n".join([*lines[:count], f"# {seed} {path}: {given}, not {wanted}"])
    return None


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_a_life_is_the_same_on_both(first, real_torch):
    for seed in range(first, first + 20):
        assert not (found := difference(seed, real_torch)), found


def test_a_planted_fault_is_noticed(real_torch, monkeypatch):
    """Building and stepping would never show this one: a loaded state is copied, not shared."""
    load = mytorch.optim.Optimizer.load_state_dict
    monkeypatch.setattr(
        mytorch.optim.Optimizer,
        "load_state_dict",
        lambda self, state: load(self, copy.deepcopy(state)),
    )
    assert any("load_state_dict" in (difference(seed, real_torch) or "") for seed in range(60))


if __name__ == "__main__":
    import torch

    torch.set_num_threads(1)
    seeds = range(*map(int, sys.argv[1:]))
    reports = [report for seed in seeds if (report := difference(seed, torch))]
    print(*reports, f"{len(reports)} of {len(seeds)} chains differ", sep="\n\n")
