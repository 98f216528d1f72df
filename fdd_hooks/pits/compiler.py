"""Parse rule files into cache entries, and sum the entries up for the agent hook."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from fdd_hooks import kinds
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import layout, overriding
from fdd_hooks.pits.records import ParsedFile, ProblemRow, Settings, Summary

if TYPE_CHECKING:
    from fdd_hooks.model import Override

_UNREADABLE = 'cannot read it. Check its permissions, or where it links to.'


def entry(path: str, data: bytes | None, tracks: Callable[[str], bool] | None = None) -> ParsedFile:
    """`tracks` is as `pit_file.parse` takes it."""
    from fdd_hooks.pits import config_file, pit_file

    found: ParsedFile = {}
    problems = []
    if data is None:
        problems = [Problem(path, 1, _UNREADABLE)]
    elif path == layout.CONFIG:
        found['config'], problems = config_file.parse(data, path)
    elif path == layout.MISNAMED_CONFIG:
        problems = [Problem(path, 1, f'this file is not read. Rename it to {layout.CONFIG}.')]
    elif path == layout.PACKS_LOCK:
        from fdd_hooks.pits import pack_lock

        found['pinned'] = pack_lock.pinned_paths(data)
    elif layout.is_markdown(path):
        answers: dict[str, bool] = {}
        noting = tracks and (lambda asked: answers.setdefault(asked, tracks(asked)))
        record, problems = pit_file.parse(data, path, noting)
        found = _pit_entry(record) if record else {}
        found['tracked'] = answers
    elif b'kind:' in data.replace(b'\0', b'').lower() and not path.endswith('~'):
        fix = 'Rename it, or start its name with `_` if it is not a pit'
        problems = [Problem(path, 1, f'only .md files are enforced. {fix}.', 'warning')]
    rows = [(p.path, p.line, p.message, p.level) for p in problems]
    found['problems'] = rows + found.get('problems', [])
    return found


def _pit_entry(record: dict[str, Any], override: Override | None = None) -> ParsedFile:
    try:
        return _indexed(record, override)
    except Exception as error:  # a bug of ours breaks this pit, and no other
        from fdd_hooks.repo import crash_log

        return {'problems': [(record['path'], 1, str(crash_log.record(error)), 'error')]}


def _indexed(record: dict[str, Any], override: Override | None) -> ParsedFile:
    pit = Pit(record, override)
    live = [] if pit.archived else pit.triggers
    for_agents = [trigger for trigger in live if kinds.applies_at('agent', trigger)]
    return {
        'pit': record,
        'prefilters': [each for t in for_agents for each in kinds.of(t).prefilter()],
        'kinds': sorted({trigger.kind for trigger in live}),
        'guarded': [glob for t in for_agents for glob in kinds.guarded_globs(t)],
        'hides': any(kinds.of(t).denies_reading() for t in for_agents),
    }


def summary(entries: list[ParsedFile], day: str = '') -> Summary:
    """`day` says which overrides have lapsed; without it, none has."""
    config = next((e['config'] for e in entries if 'config' in e), Settings())
    entries = [overridden(item, config, day) for item in entries]
    by_kind: dict[str, list[int]] = {}
    for number, item in enumerate(entries):
        for kind in item.get('kinds', ()):
            by_kind.setdefault(kind, []).append(number)
    problems = [problem for item in entries for problem in item['problems']]
    pits = [item['pit'] for item in entries if 'pit' in item]
    packs = {name.casefold() for pit in pits if (name := layout.pack_of(pit['path']))}
    across_files = _duplicate_ids(pits)
    present = {pit['path'] for pit in pits} | {path for path, *_ in problems}
    if gone := [path for e in entries for path in e.get('pinned', ()) if path not in present]:
        from fdd_hooks.pits import pack_lock

        across_files += pack_lock.missing(gone)
    if 'overrides' in config:
        from fdd_hooks.pits import overrides

        across_files += overrides.problems(config, list(map(Pit, pits)), day)
    return {
        'config': config,
        'by_kind': by_kind,
        'errors': sorted(filter(_is_error, problems + across_files)),
        'warnings': [row for row in across_files if not _is_error(row)],
        'packs': sorted(packs),
        'tracked': {path: has for e in entries for path, has in e.get('tracked', {}).items()},
        'has_folders': any('within' in pit for pit in pits),
        'lapsed': overriding.lapsed_ids(config.get('overrides', {}), day),
        'derived': {},
    }


def _is_error(row: ProblemRow) -> bool:
    *_, level = row
    return level == 'error'


def configured(
    record: dict[str, Any], config: Settings, day: str, *, is_removed: bool = False
) -> Pit:
    written = Pit(record, is_removed=is_removed)
    return overriding.applied(written, config.get('overrides', {}), day)


def overridden(item: ParsedFile, config: Settings, day: str) -> ParsedFile:
    """The cache keeps each file's entry as written, so that it outlasts a change of the config."""
    if 'pit' not in item or not config.get('overrides'):
        return item
    override = configured(item['pit'], config, day).override
    return item | _pit_entry(item['pit'], override) if override else item


def _duplicate_ids(records: Iterable[dict[str, Any]]) -> list[ProblemRow]:
    errors = []
    first_with: dict[str, dict[str, Any]] = {}
    for record in sorted(records, key=lambda record: str(record['path'])):
        first = first_with.setdefault(record['id'].casefold(), record)
        if first is not record:
            other = f'{first["path"]}:{first["id_line"]}'
            message = f'the id `{record["id"]}` is taken by {other}. Give one of them another `id`.'
            errors.append((record['path'], record['id_line'], message, 'error'))
    return errors
