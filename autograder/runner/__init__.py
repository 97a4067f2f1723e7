"""Runs a student's code in a confined process, and brings back plain data."""
