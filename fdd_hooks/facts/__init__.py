"""What git says changed, and what a shell line runs and writes."""
