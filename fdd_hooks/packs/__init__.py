"""Packs: folders of pits that are copied from a git repository, or from those built in."""
