"""What pits did, or would have done: backtests, replays, the log and its statistics."""
