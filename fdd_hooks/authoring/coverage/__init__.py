"""Account for each statement of the instruction files: which are enforced, and which stay prose."""
