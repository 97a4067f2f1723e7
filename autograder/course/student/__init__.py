"""What a student runs: the workspace, the self-check and the doctor."""
