"""The parts of testing/bench."""
