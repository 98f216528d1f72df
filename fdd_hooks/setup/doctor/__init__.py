"""Prove that each gate is live, and say how to mend one that is not."""
