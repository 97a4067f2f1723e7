"""Turns whatever students hand in into clean submissions. Nothing here runs their code."""
