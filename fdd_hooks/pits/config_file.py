"""Read `.fdd/config.yaml`. Keys that only fdd-cli used are accepted and ignored."""

from __future__ import annotations

import difflib
import re
import shlex

from fdd_hooks.model import Problem
from fdd_hooks.pits import overrides
from fdd_hooks.pits.records import ScriptHook, Settings
from fdd_hooks.pits.shapes import KeyedNodes, NodeReader
from fdd_hooks.repo import bases_setting
from fdd_hooks.shell.programs import name_of
from fdd_hooks.support import yamldoc
from fdd_hooks.support.errors import FileError

KEYS = (
    'version',
    'guard_self',
    'required',
    'log',
    'bases',
    'wrappers',
    'limits',
    'hooks',
    'defaults',
    'waiver',
    'overrides',
)
_LATER_KEYS = ('bases', 'log', 'overrides', 'required', 'wrappers')
HOOK_KEYS = ('name', 'events', 'when', 'command', 'args', 'priority', 'timeout', 'on_error')
WHEN_KEYS = ('command', 'tool', 'paths')
EVENTS = {
    'session.start': 'session-start',
    'session.end': 'session-end',
    'agent.start': 'before-agent',
    'agent.complete': 'after-agent',
    'tool.call.before': 'before-tool',
    'tool.call.after': 'after-tool',
}
# As `is_required` in launch.sh reads it.
_REQUIRED_LINE = re.compile(r"""(?m)^["']?required["' \t]*:["' \t]*(?i:true|yes|on)\b""")
MAX_TIMEOUT = 100  # seconds; the clients allow the whole hook 120


def parse(data: bytes, path: str) -> tuple[Settings, list[Problem]]:
    """The settings that are given and valid."""
    reader = NodeReader(path)
    settings: Settings = {}
    try:
        source = reader.decode(data)
        settings = _read(reader, yamldoc.parse(source, path), source)
    except FileError as error:
        reader.fault(error.line, error.message)
    return settings, sorted(reader.problems, key=lambda problem: problem.line)


def _read(reader: NodeReader, root: yamldoc.Node, source: str) -> Settings:
    top = reader.fields(root, 'the config')
    limits = reader.fields(top.get('limits'), '`limits`')
    limit = 'max_pitfalls_in_context'
    _reject_near_misses(reader, top, KEYS)
    _reject_near_misses(reader, limits, (limit, 'command_timeout'))
    config: Settings = {}
    if count := reader.number(limits.get(limit), limit, 1, 1000):
        config['max_pitfalls_in_context'] = int(count)
    hooks = [_hook(reader, node) for node in reader.items(top.get('hooks'))]
    config['hooks'] = sorted(filter(None, hooks), key=lambda hook: -hook['priority'])
    guard_self = reader.flag(top.get('guard_self'), 'guard_self')
    if guard_self is not None:
        config['guard_self'] = guard_self
    if timeout := reader.number(limits.get('command_timeout'), 'command_timeout', 1, 86400):
        config['command_timeout'] = timeout
    config['log'] = _keeps_log(reader, top.get('log'))
    if _is_required(reader, top, source):
        config['required'] = True
    _check_bases(reader, top.get('bases'))
    if wrappers := _wrappers(reader, top.get('wrappers')):
        config['wrappers'] = wrappers
    if node := top.get('overrides'):
        config['overrides'], config['override_faults'] = overrides.read(reader, node)
    return config


def _keeps_log(reader: NodeReader, node: yamldoc.Node | None) -> bool:
    """Released configs could hold any `log`, so a wrong one stays short of an error."""
    trial = NodeReader(reader.path)
    wanted = trial.flag(node, 'log')
    if node and trial.problems:
        reader.fault(
            node.line, '`log` is ignored, so the log is on. Write true or false.', 'warning'
        )
    return wanted is not False


def _is_required(reader: NodeReader, top: KeyedNodes, source: str) -> bool:
    """Only the launcher acts on it. Released configs could hold any `required`, so no error."""
    node = top.get('required')
    trial = NodeReader(reader.path)
    wanted = trial.flag(node, 'required')
    if node and (trial.problems or (wanted and not _REQUIRED_LINE.search(source))):
        fix = 'Write `required: true` or `required: false` on one line, with no indent'
        reader.fault(top.lines['required'], f'`required` is ignored. {fix}.', 'warning')
        return False
    return bool(wanted)


def _wrappers(reader: NodeReader, node: yamldoc.Node | None) -> list[str]:
    names = []
    for item in reader.items(node):
        if item.kind == 'text' and len(item.text.split()) == 1:
            names.append(name_of(item.text.strip()))
        else:
            fix = 'Name one program, as in `wrappers: [with-env]`'
            reader.fault(item.line, f'this entry of `wrappers` is ignored. {fix}.', 'warning')
    return names


def _check_bases(reader: NodeReader, node: yamldoc.Node | None) -> None:
    """Only checked here: the value that counts is the default branch's."""
    for item in reader.items(node):
        if fault := bases_setting.fault(item):
            reader.fault(item.line, f'this entry of `bases` is ignored: {fault}.', 'warning')


def _reject_near_misses(reader: NodeReader, fields: KeyedNodes, known: tuple[str, ...]) -> None:
    for key in fields.keys() - set(known):
        if near := difflib.get_close_matches(key, known, n=1, cutoff=0.75):
            # Released configs could hold a key such as `base`, so that stays short of an error.
            level = 'warning' if near[0] in _LATER_KEYS else 'error'
            message = f'there is no key `{key}`; did you mean `{near[0]}`?'
            reader.fault(fields.lines[key], message, level)
        else:
            fix = f'Remove it, or use one of: {", ".join(known)}'
            reader.fault(fields.lines[key], f'the key `{key}` is ignored. {fix}.', 'warning')


def _hook(reader: NodeReader, node: yamldoc.Node) -> ScriptHook | None:
    errors = reader.errors
    fields = reader.fields(node, 'a hook')
    reader.reject_unknown(fields, HOOK_KEYS, 'a hook')
    has_shape = reader.errors == errors
    when = reader.fields(fields.get('when'), '`when`')
    reader.reject_unknown(when, WHEN_KEYS, '`when`')
    command = reader.text(fields.get('command'), 'command') or ''
    for key in ('command', 'events'):
        if has_shape and not reader.items(fields.get(key)):
            reader.fault(node.line, f'this hook has no `{key}`. Add it.')
    hook: ScriptHook = {
        'name': reader.text(fields.get('name'), 'name') or command,
        'line': node.line,
        'events': _events(reader, fields),
        'command': command,
        'words': _words(command),
        'args': [_argument(reader, item) for item in reader.items(fields.get('args'))],
        'priority': reader.number(fields.get('priority'), 'priority', -(10**9), 10**9) or 0,
        'timeout': reader.number(fields.get('timeout'), 'timeout', 0.01, MAX_TIMEOUT) or 10,
        'on_error': reader.choice(fields.get('on_error'), 'on_error', ('warn', 'deny')) or 'warn',
        'when_command': reader.pattern(when['command'], 'command') if 'command' in when else None,
        'when_tools': [tool.lower() for tool in reader.texts(when.get('tool'), 'tool')],
        'when_paths': reader.globs(when.get('paths'), 'paths'),
    }
    if reader.errors > errors:
        return None
    return hook


def _events(reader: NodeReader, fields: KeyedNodes) -> list[str]:
    by_alias = {alias: name for name, alias in EVENTS.items()}
    items = reader.items(fields.get('events'))
    names = (reader.choice(item, 'events', (*EVENTS, *by_alias)) for item in items)
    return [by_alias.get(name, name) for name in names if name]


def _words(command: str) -> list[str]:
    """For a command such as `node check.js`, which names no one file."""
    try:
        return shlex.split(command) or [command]
    except ValueError:
        return [command]


def _argument(reader: NodeReader, node: yamldoc.Node) -> str:
    if node.kind != 'text':
        reader.text(node, 'args')
    return node.text
