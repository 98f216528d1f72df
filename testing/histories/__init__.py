"""Random pits on random histories, for tests/one_verdict_histories_test.py."""
