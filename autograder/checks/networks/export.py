"""Reads the layers out of a model, of mytorch's or of PyTorch's."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.base.showing import ShownPlainly
from autograder.checks.networks import inference
from autograder.checks.networks.stored import MOST_LAYERS, Layer
from mytorch._storage import Array
from mytorch.interop import library_of
from mytorch.language import Text

_WINDOW = ("kernel_size", "stride", "padding", "dilation")
_IDLE = ("Dropout", "Dropout2d", "Identity")  # in eval mode
_TOLERANCE = 0.02

_UNKNOWN = Text(
    "pack cannot store a {kind}. Build the model as an nn.Sequential of the layers that the lesson lists.",
    "pack으로 저장할 수 없는 것입니다: {kind}. 수업에 나열된 계층만 nn.Sequential에 담아 모델을 만드세요.",
)
_NOT_FINITE = Text(
    "Some weights are nan or inf, so training has diverged. Make a new model, and lower the learning rate.",
    "가중치에 nan이나 inf가 있습니다. 학습이 발산한 것이니, 모델을 새로 만들고 학습률을 낮춰 보세요.",
)
_SIZE = Text(
    "A model needs a layer with weights, and may have up to {most} layers.",
    "모델에는 가중치가 있는 계층이 있어야 하고, 계층은 {most}개까지 쓸 수 있습니다.",
)
_DIFFERS = Text(
    "The stored network would not compute what the model does, so nothing was stored. Take out hooks and rare "
    "options, such as ceil_mode and padding_mode, and put a Flatten before the first Linear.",
    "저장한 신경망이 모델과 다른 값을 계산하게 되어 저장하지 않았습니다. 훅(hook)이나 ceil_mode, padding_mode 같은 "
    "드문 옵션을 빼고, 첫 Linear 앞에 Flatten을 두세요.",
)


class CannotPack(ShownPlainly, ValueError):
    """A model that has no stored form."""


def _array(tensor: Any) -> Array:
    return np.array(tensor.detach().cpu().double().numpy())


def _pair(setting: Any) -> list[Any]:
    values = list(setting) if isinstance(setting, (tuple, list)) else [setting]
    return [n if n is None else int(n) for n in (values * 2)[:2]]


def _window(module: Any) -> dict[str, Any]:
    settings = {name: getattr(module, name, 1) for name in _WINDOW}
    settings["stride"] = settings["stride"] or settings["kernel_size"]
    if isinstance(padding := settings["padding"], str):
        sizes = zip(module.kernel_size, module.dilation, strict=True)
        settings["padding"] = [(n - 1) * gap // 2 * (padding == "same") for n, gap in sizes]
    return {name: _pair(value) for name, value in settings.items()}


def _folded(norm: Any) -> dict[str, Array]:
    """Batch norm in eval mode, with its running statistics, as one scale and one shift."""
    weight = 1 if norm.weight is None else _array(norm.weight)
    bias = 0 if norm.bias is None else _array(norm.bias)
    scale = weight / np.sqrt(_array(norm.running_var) + norm.eps)
    return {"scale": scale, "shift": bias - _array(norm.running_mean) * scale}


def _layers(module: Any) -> Iterator[Layer]:
    kind = type(module).__name__
    if kind == "Sequential":
        yield from (layer for each in module for layer in _layers(each))
    elif kind == "Residual":
        inside = (layer for each in module.children() for layer in _layers(each))
        yield from (Layer("fork", {}, {}), *inside, Layer("join", {}, {}))
    elif kind in ("Conv2d", "Linear"):
        arrays = {name: getattr(module, name) for name in ("weight", "bias")}
        settings = _window(module) if kind == "Conv2d" else {}
        yield Layer(kind, settings, {n: _array(a) for n, a in arrays.items() if a is not None})
    elif kind in ("BatchNorm1d", "BatchNorm2d") and module.track_running_stats:
        yield Layer("BatchNorm", {}, _folded(module))
    elif kind in ("MaxPool2d", "AvgPool2d"):
        yield Layer(kind, _window(module), {})
    elif kind in ("AdaptiveMaxPool2d", "AdaptiveAvgPool2d"):
        yield Layer(kind, {"output_size": _pair(module.output_size)}, {})
    elif kind == "LeakyReLU":
        yield Layer(kind, {"negative_slope": module.negative_slope}, {})
    elif kind == "Flatten" or kind in inference.ACTIVATIONS:
        yield Layer(kind, {}, {})
    elif kind not in _IDLE:
        raise CannotPack(_UNKNOWN(kind=kind))


def layers_of(model: Any) -> list[Layer]:
    """The layers of a model, as it is in eval mode."""
    layers = list(_layers(model))
    if len(layers) > MOST_LAYERS or not any("weight" in each.arrays for each in layers):
        raise CannotPack(_SIZE(most=MOST_LAYERS))
    if not all(np.isfinite(a).all() for each in layers for a in each.arrays.values()):
        raise CannotPack(_NOT_FINITE())
    return layers


def require_alike(model: Any, layers: Sequence[Layer], shape: Sequence[int]) -> None:
    """Tries both on random inputs, since a model may do more than its layers' names and settings say."""
    inputs = np.random.default_rng(0).random((4, *shape))
    weight, modes = next(model.parameters()), [(m, m.training) for m in model.modules()]
    try:
        batch = library_of(weight).tensor(inputs, dtype=weight.dtype).to(weight.device)
        expected = _array(model.eval()(batch))
    finally:
        for module, mode in modes:
            module.training = mode
    try:
        is_alike = inference.measure(layers, shape)[0] == expected.shape[1:]
    except ValueError:
        is_alike = False
    allowed = _TOLERANCE * np.abs(expected).max() + 1e-3
    if not is_alike or np.abs(inference.run(layers, inputs) - expected).max() > allowed:
        raise CannotPack(_DIFFERS())
