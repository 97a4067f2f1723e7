"""What a line of code costs: counted, measured, and run through a model of the cache."""
