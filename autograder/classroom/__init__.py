"""One class at work: takes files in, has them run, and records what the instructor decides."""
