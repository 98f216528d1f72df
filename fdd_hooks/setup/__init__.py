"""Setting a repository up: init, the generator and doctor."""
