"""The files that make this project a plugin marketplace, and an extension of Gemini CLI."""

from __future__ import annotations

import json
import shlex
import shutil
from pathlib import Path

from fdd_hooks import __version__, clients
from fdd_hooks.clients import plugin
from fdd_hooks.clients.config import hook_command
from fdd_hooks.setup import plan
from fdd_hooks.setup.generated import user_scripts
from testing import pinned
from testing.repo import PROJECT, Repo

_DESCRIPTION = "Enforces a repository's pits, the rules in .fdd/pits, wherever the agent starts."
_MANIFESTS = {
    'claude': '.claude-plugin/plugin.json',
    'codex': '.codex-plugin/plugin.json',
    'copilot': '.github/plugin/plugin.json',
}
# Gemini CLI reads no other. Claude Code reads it too, and runs the events whose names it shares.
_GEMINI_HOOKS = 'hooks/hooks.json'
_COMMAND_KEYS = ('commandWindows', 'bash', 'powershell')
_OTHER_FILES = ('plugin/install.py', 'pyproject.toml', 'setup.cfg', 'README.md', 'LICENSE')
_LEFTOVERS = shutil.ignore_patterns('__pycache__')
_MISSING = 'fdd is off: install its plugin again'


def wanted() -> dict[str, str]:
    """By their paths from the root."""
    about = {'name': plugin.NAME, 'version': __version__, 'description': _DESCRIPTION}
    maker = {'name': f'The {plugin.NAME} project'}
    entry = {'name': plugin.NAME, 'source': './', 'description': _DESCRIPTION}
    marketplace = {'name': plugin.NAME, 'description': _DESCRIPTION, 'owner': maker}
    documents = {
        '.claude-plugin/marketplace.json': marketplace | {'plugins': [entry]},
        'gemini-extension.json': about,
        _GEMINI_HOOKS: _hooks('gemini'),
    }
    for client, manifest in _MANIFESTS.items():
        hooks = f'plugin/{client}.json'
        documents[manifest] = about | {'author': maker, 'license': 'MIT', 'hooks': f'./{hooks}'}
        documents[hooks] = _hooks(client)
    files = {name: json.dumps(each, indent=2) + '\n' for name, each in documents.items()}
    files[plugin.LAUNCHER] = user_scripts.assemble('plugin-hook.sh')
    files['skills/fdd-record-pit/SKILL.md'] = _skill()
    return files


def _hooks(client: str) -> dict:
    """The project's config, with another command."""
    document = json.loads(clients.get(client).config().with_our_hooks(''))
    for event, groups in document['hooks'].items():
        for group in groups:
            for handler in group.get('hooks', [group]):
                handler['command'] = _command(client, event)
                for key in _COMMAND_KEYS:
                    handler.pop(key, None)
                if 'name' in handler:
                    handler['name'] = 'fdd-plugin'
    return document


def _command(client: str, event: str) -> str:
    """A git alias, as for a project. It starts in `/`, so git reads no repository's config."""
    arguments = f'{client} {event} || {hook_command.echo(client, _MISSING)}'
    script, folder = f'sh "$CLAUDE_PLUGIN_ROOT/{plugin.LAUNCHER}" {arguments}', ''
    if client == 'gemini':  # which pastes the folder in, where Claude Code leaves it empty
        script = f'[ -z "$1" ] || sh "$1/{plugin.LAUNCHER}" {arguments} #'
        folder = ' "${extensionPath}"'
    return f'git -C / -c {shlex.quote(f"alias.fdd=!{script}")} fdd{folder}; exit 0'


def _skill() -> str:
    before, _, rest = plan.template('skill.md').partition('<!-- ')
    _, _, after = rest.partition(' -->')
    return f'{before}<!-- `python -m testing.generate` writes this file. -->{after}'


def export(folder: Path) -> Path:
    """A checkout as a client would fetch it, less the tests and docs."""
    shutil.copytree(PROJECT / 'fdd_hooks', folder / 'fdd_hooks', ignore=_LEFTOVERS)
    for name in (*wanted(), *_OTHER_FILES):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, folder / name)
    return folder


def export_link(folder: Path) -> Path:
    """As `export`. Its wheel only links to this project, so pip needs no index."""
    checkout = Repo(export(folder))
    link = pinned.publish_link(folder.with_name('link'))
    backend = link.read('backend.py').replace("'linked.pth'", "'fdd_hooks/link/pth', 'linked.pth'")
    checkout.write('fdd_hooks/link/backend.py', backend)
    checkout.write('fdd_hooks/link/pth', link.read('linked.pth'))
    project = link.read('pyproject.toml').replace("['.']", "['fdd_hooks/link']")
    checkout.write('pyproject.toml', project)
    return folder
