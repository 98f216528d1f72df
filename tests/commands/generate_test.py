import json
import sys

import pytest

from fdd_hooks import clients
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup.generated import generator, launcher
from testing.repo import FROZEN, Repo

EVERY_AGENT = [word for name in clients.NAMES for word in ('--agent', name)]
SETTINGS = '.claude/settings.json'


def tree(repo):
    paths = (p for p in repo.path.rglob('*') if '.git' not in p.relative_to(repo.path).parts)
    return {str(p.relative_to(repo.path)): p.is_file() and p.read_bytes() for p in paths}


def refresh(repo):
    return generator.refresh(checkouts.find(str(repo.path)))


@pytest.mark.parametrize('name', ['claude', 'gemini', 'codex'])
def test_every_event_is_hooked_and_the_trust_step_is_named(repo, name):
    client = clients.get(name)
    result = repo.fdd('generate', '--agent', client.NAME)
    assert result.code == 0
    assert client.TRUST in result.out
    config = json.loads(repo.read(client.CONFIG))
    assert list(config) == ['hooks']
    assert {
        event: group.get('matcher') for event, [group] in config['hooks'].items()
    } == client.config().matchers
    timeouts = {group['hooks'][0]['timeout'] for [group] in config['hooks'].values()}
    assert timeouts == {120_000 if client.NAME == 'gemini' else 120}


def test_the_files_depend_on_neither_the_place_nor_the_pits(repo, tmp_path):
    other = Repo.create(tmp_path / 'other')
    other.pit('frozen', FROZEN)
    repo.fdd('generate', *EVERY_AGENT)
    other.fdd('generate', *EVERY_AGENT)
    assert tree(repo).items() < tree(other).items()
    assert sys.prefix not in str(tree(repo))


def test_the_default_is_the_agents_already_set_up(repo):
    repo.write(SETTINGS, '{ not ours, and broken')
    repo.fdd('generate', '--agent', 'codex')
    assert repo.fdd('generate').out == 'Up to date: Codex.\n'


def test_check_writes_nothing(repo):
    assert repo.fdd('generate', '--check').code == 1
    assert tree(repo) == {}
    repo.fdd('generate')
    assert repo.fdd('generate', '--check').code == 0
    repo.write(SETTINGS, repo.read(SETTINGS).replace('120', '5'))
    result = repo.fdd('generate', '--check')
    assert (result.code, result.out.splitlines()[0]) == (1, f'{SETTINGS} is missing or stale')


def test_refresh_mends_only_the_agents_that_are_set_up(repo):
    assert refresh(repo) == []
    assert tree(repo) == {}
    repo.fdd('generate')
    fresh = tree(repo)
    repo.write(launcher.PATH, repo.read(launcher.PATH).replace('\n', '\r\n'))
    repo.write(SETTINGS, repo.read(SETTINGS).replace('120', '5'))
    assert refresh(repo) == [launcher.PATH, SETTINGS]
    assert tree(repo) == fresh


def test_what_a_later_release_wrote_is_left_alone(repo):
    repo.fdd('generate')
    repo.write(SETTINGS, repo.read(SETTINGS).replace('120', '5'))
    repo.write(launcher.PATH, '# fdd-hooks launcher, format 99.\n')
    assert refresh(repo) == []


def test_one_broken_file_stops_every_write(repo):
    repo.write('.codex/hooks.json', '{\n"hooks": 3}')
    before = tree(repo)
    result = repo.fdd('generate', *EVERY_AGENT)
    assert result.code == 1
    assert result.err.startswith('fdd: .codex/hooks.json:2: ')
    assert tree(repo) == before


def test_remove_leaves_the_tree_as_it_was(repo):
    repo.write(SETTINGS, '{\n\t"model": "x"\n}')
    repo.write('.fdd/.gitattributes', '*.md text\n')
    before = tree(repo)
    repo.fdd('generate', *EVERY_AGENT)
    assert repo.fdd('generate', '--remove', '--agent', 'gemini').code == 0
    assert not repo.exists('.gemini')
    assert repo.fdd('generate').out.startswith('Up to date: Claude Code, Codex, ')
    assert repo.fdd('generate', '--remove').code == 0
    assert tree(repo) == before
    assert repo.fdd('generate', '--remove').out == 'Nothing to remove.\n'


def test_remove_keeps_the_launcher_for_the_git_hooks(repo):
    repo.write('.pre-commit-config.yaml', 'repos: [{repo: local, hooks: [{id: fdd-all}]}]')
    repo.fdd('generate')
    repo.fdd('generate', '--remove')
    assert repo.exists(launcher.PATH)
    assert not repo.exists(SETTINGS)


def test_a_linked_settings_file_stays_a_link(repo):
    repo.write('shared.json', '{}\n')
    (repo.path / '.claude').mkdir()
    (repo.path / SETTINGS).symlink_to('../shared.json')
    repo.fdd('generate')
    assert launcher.PATH in repo.read('shared.json')
    repo.fdd('generate', '--remove')
    assert (repo.path / SETTINGS).is_symlink()
    assert repo.read('shared.json') == '{}\n'


@pytest.mark.parametrize('blocks', [0, 2, 30])
def test_a_full_disk_leaves_no_file_half_written(repo, blocks):
    settings = json.dumps({'notes': 'x' * 40_000})
    repo.write(SETTINGS, settings)
    env = {'PYTHONDONTWRITEBYTECODE': '1'}  # or the limit would cut our bytecode short
    result = repo.run('sh', '-c', f'ulimit -f {blocks}; exec fdd generate', env=env)
    assert result.code == 1
    assert 'so it is unchanged' in result.err
    assert repo.read(SETTINGS) == settings
    written = {path: data for path, data in tree(repo).items() if path != SETTINGS}
    assert repo.fdd('generate').code == 0
    assert written.items() <= tree(repo).items()
