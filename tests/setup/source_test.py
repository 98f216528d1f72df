import json

import pytest
import yaml

from fdd_hooks.repo import checkout
from fdd_hooks.setup import hook_ids, precommit_config
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.precommit_config import source
from testing.repo import PROJECT, Repo


def test_local_hooks_have_the_settings_of_the_manifest():
    manifest = yaml.safe_load((PROJECT / '.pre-commit-hooks.yaml').read_text())
    assert [hook['id'] for hook in manifest] == [hook_ids.ALL, *hook_ids.SPLIT]
    for hook in manifest:
        del hook['description'], hook['minimum_pre_commit_version']
        entry = hook['entry'].replace('fdd-hooks', f'{launcher.START} fdd')
        assert source.LOCAL.hook(hook['id']) == {**hook, 'entry': entry, 'language': 'system'}


@pytest.mark.parametrize(
    ('url', 'kept'),
    [
        ('https://me:secret@example.com/a.git', 'https://example.com/a.git'),
        ('https://token@example.com/a@b', 'https://example.com/a@b'),
        ('ssh://git:secret@example.com:22/a', 'ssh://git@example.com:22/a'),
        ('ssh://git@example.com/a', 'ssh://git@example.com/a'),
        ('git@example.com:a/b.git', 'git@example.com:a/b.git'),
    ],
)
def test_credentials_stay_out_of_the_config(url, kept):
    assert source.without_credentials(url) == kept


@pytest.mark.parametrize(
    ('origin', 'expected'),
    [
        ({'vcs_info': {'vcs': 'git', 'commit_id': 'abc'}}, ('https://example.com/a', 'abc')),
        ({'vcs_info': {'vcs': 'git', 'commit_id': 'abc'}, 'subdirectory': 'x'}, source.LOCAL),
        ({'archive_info': {}}, source.LOCAL),
    ],
)
def test_the_default_is_where_this_copy_came_from(tmp_path, monkeypatch, origin, expected):
    install_record(tmp_path, monkeypatch, {'url': 'https://t@example.com/a', **origin})
    assert source.installed_from() == expected


def install_record(folder, monkeypatch, origin):
    record = folder / 'site/fdd_hooks-9.dist-info'
    record.mkdir(parents=True)
    (record / 'direct_url.json').write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(record.parent)


@pytest.fixture
def upstream(tmp_path):
    upstream = Repo.create(tmp_path / 'upstream')
    upstream.save('one')
    upstream.git('tag', 'v1')
    upstream.save('two')
    return upstream


@pytest.mark.parametrize(
    ('flags', 'step', 'rev'),
    [
        ((), 'true', 'main'),
        ((), 'git checkout -q v1', 'v1'),
        (('--depth=1', '--branch=v1'), 'true', 'v1'),
        (('--origin=theirs',), 'true', 'main'),
        ((), 'git commit -q --allow-empty -m unpushed', 'main'),
    ],
)
def test_a_copy_from_a_clone_gives_its_remote_and_a_commit_that_is_there(
    upstream, tmp_path, monkeypatch, flags, step, rev
):
    clone = upstream.clone(tmp_path / 'my clone', *flags)
    clone.run('sh', '-c', step)
    clone.git('remote', 'set-url', clone.git('remote'), 'https://me:secret@example.invalid/a')
    install_record(tmp_path, monkeypatch, {'url': clone.path.as_uri(), 'dir_info': {}})
    assert source.installed_from() == ('https://example.invalid/a', upstream.git('rev-parse', rev))


@pytest.mark.parametrize(
    ('step', 'is_editable'),
    [('true', True), ('rm -rf .git', False), ('git remote remove origin', False)],
)
def test_a_folder_that_teammates_cannot_fetch_gives_a_local_hook(
    upstream, tmp_path, monkeypatch, step, is_editable
):
    clone = upstream.clone(tmp_path / 'clone')
    clone.run('sh', '-c', step)
    origin = {'url': clone.path.as_uri(), 'dir_info': {'editable': is_editable}}
    install_record(tmp_path, monkeypatch, origin)
    assert source.installed_from() == source.LOCAL


@pytest.mark.slow
@pytest.mark.parametrize('name', ['.pre-commit-config.yaml', 'prek.toml'])
def test_the_advice_on_a_local_hook_moves_it_to_a_url(repo, name):
    repo.write(name, '# ours\n')
    assert 'no pit stops an agent in a fresh clone' in repo.fdd('init').out
    repo.write(name, repo.read(name).replace('verbose: true', 'verbose: false  # quiet'))
    result = repo.fdd('init', '--repo', 'https://example.invalid/a', '--rev', '1.10')
    assert result.code == 0, result.said
    [entry] = precommit_config.read(checkout.find(str(repo.path)), name)['repos']
    hook = {'id': 'fdd-all'} if name == 'prek.toml' else {'id': 'fdd-all', 'verbose': 'false'}
    assert list(entry.items()) == [
        ('repo', 'https://example.invalid/a'),
        ('rev', '1.10'),
        ('hooks', [hook]),
    ]
