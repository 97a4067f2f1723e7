"""One file for each learning management system, with both directions in it."""
