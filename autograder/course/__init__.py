"""Our course: its lessons, how they are written and handed out, and the student's side."""
