"""Moodle through its mobile web service, which an ordinary teacher may use."""
