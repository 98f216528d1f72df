"""Match a command against an entry of `runs`, however either of the two is spelled."""
