"""Find the slash command behind a prompt, where the client hands us only its expansion.

Claude Code and Codex pass a command on as it was typed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from fdd_hooks import clients
from fdd_hooks.support import configs, files, text
from fdd_hooks.support.errors import FddError

_COPILOT_SKILL = re.compile(r'The user explicitly invoked the "/([^"\s]+)" skill\.')
# What Gemini CLI and OpenCode fill in: arguments, a command's output, or a file.
_PLACEHOLDER = re.compile(r'\{\{args\}\}|[!@]\{.*\}|\$ARGUMENTS|\$\d|!`[^`]*`')
_FRONT_MATTER = re.compile(r'\A---\s*\n.*?^---\s*$', re.DOTALL | re.MULTILINE)


def expanded_in(prompt: str, client: str, root: str) -> list[str]:
    """The names of the commands that give this prompt. `root` is the project's."""
    if client == 'copilot':
        found = _COPILOT_SKILL.match(prompt)
        return [found[1]] if found else []
    find_templates = _TEMPLATES.get(client)
    if find_templates is None:
        return []
    given = text.unix_lines(prompt).strip()
    return [name for name, template in find_templates(root) if _is_filled_in(template, given)]


def _is_filled_in(template: str, prompt: str) -> bool:
    pieces = [piece.strip() for piece in _PLACEHOLDER.split(text.unix_lines(template))]
    if not any(pieces) or not prompt.startswith(pieces[0]):
        return False
    position = 0
    for piece in pieces:
        position = prompt.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


def _of_gemini(root: str) -> Iterator[tuple[str, str]]:
    for home in (root, clients.user_folder('gemini')):
        for name, path in _named_files(Path(home, '.gemini/commands'), '.toml'):
            template = _settings(path).get('prompt')
            if isinstance(template, str):
                yield name, template


def _of_opencode(root: str) -> Iterator[tuple[str, str]]:
    own = Path(root, '.opencode')
    users = Path(clients.user_folder('opencode'), 'opencode')
    for home in (own, users):
        for folder in ('commands', 'command'):
            for name, path in _named_files(home / folder, '.md'):
                yield name, _FRONT_MATTER.sub('', _read(path))
    for home in (Path(root), own, users):
        for path in home.glob('opencode.json*'):
            for name, command in configs.mapping(_settings(path), 'command').items():
                template = configs.mapping(command).get('template')
                if isinstance(template, str):
                    yield name, template


def _named_files(folder: Path, suffix: str) -> Iterator[tuple[str, Path]]:
    """`git/ship.toml` is the command `git:ship`."""
    for path in folder.rglob(f'*{suffix}'):
        yield ':'.join(path.relative_to(folder).with_suffix('').parts), path


def _settings(path: Path) -> dict[str, object]:
    """The client cannot run a command from a broken file either."""
    name = 'config.toml' if path.suffix == '.toml' else 'config.jsonc'
    try:
        return configs.mapping(configs.parse(_read(path), name))
    except FddError:
        return {}


def _read(path: Path) -> str:
    return text.decode(files.read(os.fspath(path)) or b'')


_TEMPLATES = {'gemini': _of_gemini, 'opencode': _of_opencode}
