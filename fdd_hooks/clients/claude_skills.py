"""The shell commands that Claude Code runs while it loads a skill, with no tool event for them.

Its own event for them is not in the config that we write: releases before 2.1.332 warn of the
name at each start, and early ones then load nothing from the file. So they are read from the
skill's file, when the model or the person calls for it.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fdd_hooks import clients
from fdd_hooks.clients import mentions
from fdd_hooks.clients.event import BEFORE_TOOL, Event
from fdd_hooks.support import files, text

_INLINE = re.compile(r'```!\s*(?P<block>.*?)```|(?<!\S)!`(?P<line>[^`]+)`', re.DOTALL)
_FRONT_MATTER = re.compile(r'\A---\s*\n(?P<fields>.*?)^---\s*$', re.DOTALL | re.MULTILINE)
_PLACEHOLDER = re.compile(r'\$(?:\{\w+\}|ARGUMENTS\[\d+\]|\w+)')


@dataclass(frozen=True)
class _Skill:
    path: Path
    home: Path  # the `.claude` folder, or the plugin, that holds it
    fields: str
    body: str

    def field(self, key: str) -> str:
        """As written, with any list below it. The client takes much that is not YAML."""
        found = re.search(rf'^{key}:(.*(?:\n[ \t-].*)*)', self.fields, re.MULTILINE)
        return found[1].strip(' \t\r\n"\'') if found else ''


def read_call(event: Event, name: str, arguments: str) -> None:
    """Make the skill's commands the event's shell line, if it has any."""
    start = os.environ.get('CLAUDE_PROJECT_DIR') or event.cwd
    skill = next(_skills_named(name.strip().removeprefix('/'), start, event.cwd), None)
    if skill is None:
        return
    values = _placeholders(skill, arguments, start)
    body = _PLACEHOLDER.sub(lambda found: values.get(found[0], found[0]), skill.body)
    commands = [(found['block'] or found['line'] or '').strip() for found in _INLINE.finditer(body)]
    commands = list(filter(None, commands))
    is_powershell = skill.field('shell') == 'powershell'
    for path in mentions.files_in(f'{body}\n{arguments}', event.cwd):
        commands.append(_reading(path, is_powershell))
    if not commands:
        return
    if len(commands) > 1 and not is_powershell:  # a `cd` in one does not move the next
        commands = [f'(\n{command}\n)' for command in commands]
    event.set_command('\n'.join(commands), is_powershell=is_powershell)
    event.arguments = {**event.arguments, 'command': event.command}


def call_in_prompt(prompt: Event) -> Event | None:
    """For a prompt that starts with a slash: what it runs, as a tool call would have it."""
    name, *arguments = prompt.prompt.split(maxsplit=1)
    call = Event(BEFORE_TOOL, prompt.payload)
    call.cwd = prompt.cwd
    read_call(call, name, ''.join(arguments))
    return call if call.command else mentions.call_in_prompt(prompt)


def _reading(path: str, is_powershell: bool) -> str:
    """A command that stands for the client's own read of a file."""
    if is_powershell:
        quoted = path.replace("'", "''")
        return f"Get-Content -LiteralPath '{quoted}'"
    return f'read < {shlex.quote(path)}'


def _placeholders(skill: _Skill, arguments: str, start: str) -> dict[str, str]:
    values = {
        '$ARGUMENTS': arguments,
        '${CLAUDE_SKILL_DIR}': str(skill.path.parent),
        '${CLAUDE_PLUGIN_ROOT}': str(skill.home),
        '${CLAUDE_PROJECT_DIR}': start,
    }
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()
    for position, word in enumerate(words):
        values[f'${position}'] = values[f'$ARGUMENTS[{position}]'] = word
    for name, word in zip(re.findall(r'\w+', skill.field('arguments')), words, strict=False):
        values[f'${name}'] = word
    return values


def _skills_named(name: str, start: str, cwd: str) -> Iterator[_Skill]:
    """The one that the client would take comes first."""
    homes = [Path(clients.user_folder('claude')), *_project_homes(start), *_project_homes(cwd)]
    places = [(home, name) for home in dict.fromkeys(homes)]
    prefix, _, rest = name.partition(':')
    if rest:
        places.append((Path(start, prefix, '.claude'), rest))
    places += [(home, rest or name) for plugin, home in _plugins() if not rest or plugin == prefix]
    for home, own_name in places:
        yield from _load(home / 'skills' / own_name / 'SKILL.md', home)
        yield from _load(home / 'commands' / f'{own_name.replace(":", "/")}.md', home)
    for home, own_name in places:
        for path in (*home.glob('skills/*/SKILL.md'), home / 'SKILL.md'):
            yield from (skill for skill in _load(path, home) if skill.field('name') == own_name)


def _project_homes(folder: str) -> Iterator[Path]:
    for each in (Path(folder), *Path(folder).parents):
        yield each / '.claude'
        if os.path.exists(each / '.git'):
            return


def _plugins() -> list[tuple[str, Path]]:
    record = files.read(f'{clients.user_folder("claude")}/plugins/installed_plugins.json')
    try:
        installed = json.loads(record or b'')['plugins']
        return [
            (key.partition('@')[0], Path(installation['installPath']))
            for key, installations in installed.items()
            for installation in installations
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []  # the client can load none from it either


def _load(path: Path, home: Path) -> Iterator[_Skill]:
    data = files.read(str(path))
    if data is None:
        return
    source = text.decode(data)
    if header := _FRONT_MATTER.match(source):
        yield _Skill(path, home, header['fields'], source[header.end() :])
    else:
        yield _Skill(path, home, '', source)
