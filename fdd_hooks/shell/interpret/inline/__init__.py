"""Programs in other languages that a line holds, as in `python -c`."""
