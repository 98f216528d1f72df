"""The kinds of trigger. Each is one module, whose `KIND` says all that others may know of it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.kinds.kind import Kind
    from fdd_hooks.model import Trigger

NAMES = (
    'protect',
    'change',
    'command',
    'ai-context',
    'external',
    'content',
    'syntax',
    'size',
    'branch',
    'commit-message',
    'tool',
    'pull-request',
)

_loaded: dict[str, type[Kind]] = {}


def get(name: str) -> type[Kind]:
    if name not in _loaded:
        module = f'{__name__}.{name.replace("-", "_")}'
        __import__(module)  # importlib would cost a denial more than the kind itself does
        _loaded[name] = sys.modules[module].KIND
    return _loaded[name]


def of(trigger: Trigger) -> Kind:
    """The trigger as a rule of its kind, with typed fields."""
    return get(trigger.kind)(trigger)


def needing(fact: str, names: Iterable[str] = NAMES) -> list[str]:
    """The names of the kinds that read this fact."""
    return [name for name in names if fact in get(name).needs]


def judging_changes() -> list[str]:
    """The names of the kinds that judge what is done, rather than the repository's set-up."""
    return [name for name in NAMES if get(name).needs != ('tree',)]


def needs(triggers: Iterable[Trigger]) -> set[str]:
    """The facts that a gate must gather to judge these triggers."""
    found: set[str] = set()
    for trigger in triggers:
        kind = get(trigger.kind)
        found.update(kind.needs)
        for field in filter(trigger.has, kind.fields.values()):
            found.update(field.needs)
    return found


def may_need(name: str, fact: str) -> bool:
    """Whether some trigger of the kind reads this fact."""
    kind = get(name)
    return fact in kind.needs or any(fact in field.needs for field in kind.fields.values())


def packages(names: Iterable[str]) -> list[str]:
    """What the hooks' environment needs for these kinds, beside fdd-hooks."""
    return sorted({package for name in names for package in get(name).packages})


def applies_at(gate: str, trigger: Trigger) -> bool:
    return gate in trigger.gates and gate in of(trigger).gates


def protects(trigger: Trigger, path: str) -> bool:
    rule = of(trigger)
    return rule.protects_files and rule.covers(path)


def guarded_globs(trigger: Trigger) -> list[str]:
    """Where a line such as `rm -r` must be followed file by file, since it may be stopped."""
    rule = of(trigger)
    if 'changes' not in rule.needs or rule.is_note or rule.has_requirements:
        return []
    if 'files' in rule.needs:  # it judges only what a change leaves
        return []
    return rule.path_globs()


def describe(trigger: Trigger) -> str:
    return of(trigger).describe()


def hook_id(name: str) -> str:
    return f'fdd-{name}'
