"""Pit files, the config and acks: loading, checking, caching and writing."""
