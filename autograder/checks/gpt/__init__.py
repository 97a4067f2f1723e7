"""What lesson 20 gives its students: a model's files, tokenizers, stand-ins and pictures.

It lies under `autograder`, so an answer that calls a stand-in is refused as one that borrows.
"""

from autograder.checks.gpt.choice import choose_model, chosen_model

__all__ = ["choose_model", "chosen_model"]
