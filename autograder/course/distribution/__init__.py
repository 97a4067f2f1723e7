"""What leaves the instructor: notebooks and the kit for students, and a bundle for Gradescope."""
