"""Figures of the ideas in the lessons on networks. Each is a `Diagram`, in the current language.

>>> from mytorch.viz import concepts
>>> concepts.neuron().svg().startswith("<svg")
True
"""

from mytorch.viz.concepts._attention import attention, block, generation, heads
from mytorch.viz.concepts._convolutions import feature_maps, weight_sharing
from mytorch.viz.concepts._training import data_split, training_step
from mytorch.viz.concepts._units import bends, dropout, layers, neuron, xor_regions

__all__ = [
    "attention",
    "bends",
    "block",
    "data_split",
    "dropout",
    "feature_maps",
    "generation",
    "heads",
    "layers",
    "neuron",
    "training_step",
    "weight_sharing",
    "xor_regions",
]
