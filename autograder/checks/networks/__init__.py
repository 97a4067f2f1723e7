"""Trained networks as answers. A network is handed in as data, so scoring it runs none of the student's code."""

from autograder.checks.networks.packing import pack

__all__ = ["pack"]
