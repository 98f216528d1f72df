"""CI jobs: find those that run us, and write one."""
