"""The self-guard asks before an agent turns the plugin off."""

import json
from pathlib import Path

import pytest

from testing.agent import Agent
from testing.repo import NO_NPM, Repo

ID = 'fdd-hooks@fdd-hooks'
CLAUDES_COPY = '.claude/plugins/cache/fdd-hooks'


@pytest.fixture
def agent(repo):
    repo.pit('no-npm', NO_NPM)
    repo.save()
    return Agent(repo)


@pytest.fixture
def home(monkeypatch):
    monkeypatch.delenv('XDG_CACHE_HOME')
    home = Repo(Path.home())
    home.write('.claude/settings.json', json.dumps({'enabledPlugins': {ID: True}}))
    installed = {'plugins': {ID: [{'installPath': str(home.path / CLAUDES_COPY)}]}}
    home.write('.claude/plugins/installed_plugins.json', json.dumps(installed))
    home.write(f'{CLAUDES_COPY}/plugin/hook.sh')
    home.write('.gemini/extensions/fdd-hooks/plugin/hook.sh')
    home.write('.codex/config.toml', f'[plugins."{ID}"]\nenabled = true\n')
    return home


@pytest.mark.parametrize(
    'line',
    [
        f'claude plugin disable {ID}',
        'claude plugins uninstall fdd-hooks --scope user',
        'claude plugin disable --all',
        'claude plugin marketplace remove fdd-hooks',
        f'codex plugin remove {ID}',
        'copilot plugin uninstall fdd-hooks@acme',
        'gemini extensions disable fdd-hooks',
        'gemini -e other -p hello',
        f'claude --settings \'{{"enabledPlugins": {{"{ID}": false}}}}\' -p hello',
        'echo {} > ~/.claude/settings.json',
        'echo > ~/.codex/config.toml',
        'rm -rf ~/.claude/plugins',
        'rm -rf ~/.gemini/extensions/fdd-hooks',
        f'echo exit > ~/{CLAUDES_COPY}/plugin/hook.sh',
        'echo /bin/true > ~/.cache/fdd-hooks/plugin/sessions/claude-s1',
    ],
)
def test_it_asks(agent, home, line):
    assert 'plugin' in agent.shell(line).reason


@pytest.mark.parametrize(
    'line',
    [
        'claude plugin disable other@fdd',
        f'claude plugin install {ID}',
        f'claude plugin update {ID}',
        'claude plugin list',
        'claude plugin disable --help',
        'claude -p "remove the plugin fdd-hooks from the docs"',
        'gemini -e fdd-hooks,other -p hello',
        'rm -rf ~/.claude/plugins/cache/other',
        'rm -rf ~/.cache/fdd-hooks/plugin',
        'echo x > plugins/extensions.txt',
    ],
)
def test_it_passes(agent, home, line):
    assert agent.shell(line).raw == {}


def test_a_projects_settings_may_change_other_plugins(agent, home):
    def verdict(plugins):
        content = json.dumps({'enabledPlugins': plugins})
        return agent.write('.claude/settings.local.json', content).verdict

    assert verdict({'other@acme': False}) == 'allow'
    assert verdict({ID: False}) == 'ask'


def test_without_the_plugin_all_others_may_go(agent):
    assert agent.shell('claude plugin disable --all').raw == {}
