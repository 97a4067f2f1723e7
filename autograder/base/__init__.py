"""What every other package uses: errors, files, times, and the frame of a command."""
