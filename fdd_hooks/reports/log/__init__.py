"""The log of findings: what the gates write, and `fdd log` and `fdd stats` read."""
