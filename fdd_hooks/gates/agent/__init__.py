"""The agent gate: one interceptor for every client."""
