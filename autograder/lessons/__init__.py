"""Where the lessons are, and each one's exercises and points."""
