"""What testing/soak does."""
