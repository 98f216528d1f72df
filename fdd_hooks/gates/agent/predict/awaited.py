"""Going."""


def may_matter(*_: object) -> bool:
    return True
