"""What every optimizer does: hold the parameters, and give each one that has a gradient a step."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import mytorch
from mytorch._arguments import description
from mytorch._tensor import Tensor
from mytorch.errors import fault

Group = dict[str, Any]
"""Some parameters, under "params", and the settings for them."""
Parameters = Iterable[Tensor] | Iterable[Group]


def _listed(params: Any) -> list[Any]:
    if isinstance(params, (Tensor, set)) or not isinstance(params, Iterable):
        raise fault("parameters_not_listed", given=description(params))
    return list(params)


def _fitted(kept: Any, parameter: Tensor) -> Any:
    """Saved memory in new containers, with its tensors in the parameter's dtype."""
    if isinstance(kept, dict):
        return {n: v if n == "step" else _fitted(v, parameter) for n, v in kept.items()}
    if isinstance(kept, (list, tuple)):
        return type(kept)(_fitted(each, parameter) for each in kept)
    is_cast = isinstance(kept, Tensor) and parameter.is_floating_point()
    return kept.to(parameter.dtype) if is_cast else kept


class Optimizer:
    """A subclass has a `step`, or just an `_update` that moves one parameter."""

    def __init__(self, params: Parameters, defaults: dict[str, Any]) -> None:
        self.defaults = defaults
        self.state: dict[Tensor, dict[str, Any]] = defaultdict(dict)  # a parameter's own memory
        self.param_groups: list[Group] = []
        given = _listed(params)
        if not given:
            raise fault("no_parameters")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: Group) -> None:
        """Train more parameters, perhaps with settings of their own."""
        params = param_group["params"]
        params = [params] if isinstance(params, Tensor) else _listed(params)
        for each in params:
            if not isinstance(each, Tensor):
                raise fault("parameters_not_listed", given=description(each))
            if not (each.is_leaf or each.retains_grad):
                raise fault("parameter_not_leaf", shape=tuple(each.shape))
        if not set(params).isdisjoint(self._parameters()):
            raise fault("parameter_in_two_groups")
        # The caller's own dict becomes the group, so a rate that is changed there takes effect.
        param_group["params"] = params
        param_group |= {n: v for n, v in self.defaults.items() if n not in param_group}
        self.param_groups.append(param_group)

    def _parameters(self) -> list[Tensor]:
        return [each for group in self.param_groups for each in group["params"]]

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the gradients. Without this, each ``backward()`` adds to the last one's."""
        for parameter in self._parameters():
            if parameter.grad is not None:
                parameter.grad = None if set_to_none else parameter.grad.zero_()

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Move each parameter that has a gradient. `closure`, if given, is called first."""
        with mytorch.enable_grad():
            loss = closure and closure()
        with mytorch.no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    if (grad := parameter.grad) is not None:
                        # The same memory without the history, which makes each operation quicker.
                        weight, state = parameter.detach(), self.state.get(parameter, {})
                        self._update(weight, -grad if group["maximize"] else grad, group, state)
                        if state:
                            self.state[parameter] = state
        return loss

    def _update(self, weight: Tensor, grad: Tensor, group: Group, state: Group) -> None:
        raise NotImplementedError

    def state_dict(self) -> dict[str, Any]:
        """The settings and the memory, with each parameter replaced by its number."""
        numbers = {parameter: number for number, parameter in enumerate(self._parameters())}
        groups = [
            {name: value for name, value in group.items() if name != "params"}
            | {"params": [numbers[each] for each in group["params"]]}
            for group in self.param_groups
        ]
        return {
            "state": {numbers[p]: kept for p, kept in self.state.items()},
            "param_groups": groups,
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Go on from a `state_dict`, with this optimizer's own parameters.

        Its tensors are shared, not copied: ``deepcopy`` it first if another optimizer still uses it.
        """
        groups = copy.deepcopy(state_dict["param_groups"])
        sizes = [[len(g["params"]) for g in each] for each in (groups, self.param_groups)]
        if sizes[0] != sizes[1]:
            raise fault("optimizer_state", saved=sizes[0], own=sizes[1])
        saved, self.state = state_dict["state"], defaultdict(dict)
        for group, own in zip(groups, self.param_groups, strict=True):
            for number, parameter in zip(group["params"], own["params"], strict=True):
                if number in saved:
                    self.state[parameter] = _fitted(saved[number], parameter)
            group["params"] = own["params"]
            # An older file may lack a setting.
            group |= {n: own[n] for n in self.defaults if n in own and n not in group}
        self.param_groups = groups

    def __getstate__(self) -> dict[str, Any]:
        """What a copy keeps. As in PyTorch, that is none of a subclass's own attributes."""
        return {name: vars(self)[name] for name in ("defaults", "state", "param_groups")}

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for number, group in enumerate(self.param_groups):
            lines += [""] * (number > 0) + [f"Parameter Group {number}"]
            lines += [f"    {name}: {group[name]}" for name in sorted(group) if name != "params"]
        return "\n".join([*lines, ")"])
