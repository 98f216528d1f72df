"""Order rules and `must_run`: what the agent has run and read."""
