"""What a class stores: the files that came in, the decisions, and the verdicts."""
