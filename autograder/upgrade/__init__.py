"""Brings a class folder that an earlier release made up to the present format."""
