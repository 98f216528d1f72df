"""Helpers for the tests, the demo and the benchmark."""
