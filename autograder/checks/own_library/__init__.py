"""The machinery of the library that students build in lessons 17 and 18: see docs/own-library.md.

A notebook imports the three given names from here. Until it assembles its own library, they are
those of one in which every piece is borrowed.
"""

from autograder.checks.own_library.library import borrowed_library

__all__ = ["Tensor", "settings", "tensor"]

_library = borrowed_library()
Tensor, tensor, settings = _library.Tensor, _library.tensor, _library.settings
