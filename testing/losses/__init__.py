"""Random repositories and lines, to hold `only_if: loses-work` against real git."""
