"""One thin file per verb, each with `configure(parser)` and `run(args) -> int`."""
