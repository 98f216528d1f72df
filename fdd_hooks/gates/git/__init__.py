"""The commit gate and the CI gate: judge a change that git knows of."""
