"""Hides an optional grammar of URLs, which jsonschema takes 1.5 s to build in every process."""

raise ImportError
