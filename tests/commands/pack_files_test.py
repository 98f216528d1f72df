"""What `fdd pack` does to the files around it: other people's, a merged lock, and git's config."""

import os
import re
import shlex
import shutil

import pytest

from testing import packs
from testing.agent import Agent
from testing.packs import NO_PRINT, NO_TODO

FOLDER = '.fdd/packs/acme'
LOCK = '.fdd/packs.lock'
OTHERS = ('notes.txt', '_draft.md', '.cache/x', 'sub/README.md', 'mine.md')


@pytest.fixture
def source(tmp_path):
    return packs.publish(tmp_path / 'acme.git')


def follow(repo, said, url=''):
    """Run the first `fdd pack` command that a message gives."""
    command = re.search(r'`fdd (pack [^`]+)`', said)[1]
    result = repo.fdd(*shlex.split(command.replace('URL', url)))
    assert result.code == 0, result.said
    return result.said


def pinned(repo):
    assert repo.fdd('validate').code == 0
    return [pack['name'] for pack in repo.fdd('pack', 'list', '--json').json()]


@pytest.mark.parametrize('action', ['update', 'remove'])
@pytest.mark.parametrize('part', ['rule', 'prose'])
def test_a_pit_that_was_edited_by_hand_is_saved_first(repo, source, action, part):
    packs.add(repo, source)
    repo.save()
    path = f'{FOLDER}/no-npm.md'
    mine = NO_TODO if part == 'rule' else f'{repo.read(path)}My notes.\n'
    repo.write(path, mine)
    source.write('more.md', NO_PRINT)
    source.save()
    [copy] = re.findall('Your version is in (.*)', repo.fdd('pack', action, 'acme').out)
    assert repo.read(copy) == mine


@pytest.mark.parametrize('action', ['update', 'remove'])
@pytest.mark.parametrize('level', ['team', 'personal'])
@pytest.mark.parametrize('has_texts', [True, False])
def test_prose_that_git_has_no_copy_of_is_saved(repo, source, tmp_path, action, level, has_texts):
    flags, folder = [], '.fdd'
    if level == 'personal':
        flags, folder = ['--user'], tmp_path / 'home/.config/fdd'
    env = {'HOME': str(tmp_path / 'home')}
    repo.save()
    assert repo.fdd('pack', 'add', source.path.as_uri(), *flags, env=env).code == 0
    if not has_texts:
        lock = repo.read(f'{folder}/packs.lock')
        repo.write(f'{folder}/packs.lock', lock[: lock.index('    texts:')])
    mine = f'{packs.NO_NPM}My notes.\n'
    repo.write(f'{folder}/packs/acme/no-npm.md', mine)
    source.write('no-print.md', f'{NO_PRINT}Their notes.\n')
    source.save()
    said = repo.fdd('pack', action, 'acme', *flags, env=env).out
    copies = [repo.read(copy) for copy in re.findall('Your version is in (.*)', said)]
    assert copies == ([mine] if has_texts else [mine, NO_PRINT])


def test_what_a_formatter_rewrote_and_git_holds_is_not_called_edited(repo, source):
    packs.add(repo, source)
    repo.write(f'{FOLDER}/no-npm.md', f'{packs.NO_NPM}\n')
    repo.save()
    assert 'edited' not in repo.fdd('pack', 'remove', 'acme').out


@pytest.mark.parametrize('action', ['add', 'update', 'remove'])
def test_files_that_the_lock_does_not_pin_stay(repo, source, action):
    if action != 'add':
        packs.add(repo, source)
    for path in OTHERS:
        repo.write(f'{FOLDER}/{path}', NO_TODO)
    source.git('mv', 'no-npm.md', 'bun.md')
    source.save()
    result = repo.fdd('pack', action, source.path.as_uri() if action == 'add' else 'acme')
    assert result.code == 0 and 'kept what is not part of a pack' in result.out
    assert all(repo.read(f'{FOLDER}/{path}') == NO_TODO for path in OTHERS)
    assert not repo.exists(f'{FOLDER}/no-npm.md') and 'No TODO' not in result.out
    assert repo.exists(f'{FOLDER}/bun.md') == (action != 'remove')


@pytest.mark.slow
def test_a_new_pit_does_not_replace_someone_s_file(repo, source):
    packs.add(repo, source)
    repo.write(f'{FOLDER}/no-todo.md', 'My notes\n')
    source.write('no-todo.md', NO_TODO)
    source.save()
    assert 'no-todo.md is not in the lock' in repo.fdd('pack', 'update').err
    assert repo.git('status', '--porcelain') == f'?? {FOLDER}/no-todo.md'
    assert repo.read(f'{FOLDER}/no-todo.md') == 'My notes\n'


def test_a_lock_cannot_claim_a_file_outside_its_pack(repo, source):
    packs.add(repo, source)
    repo.write('.fdd/pits/own.md', NO_TODO)
    repo.write(LOCK, repo.read(LOCK).replace('no-npm.md:', '../../pits/own.md:'))
    assert repo.fdd('pack', 'remove', 'acme').code == 0
    assert repo.exists('.fdd/pits/own.md')


def test_a_pack_s_folder_that_is_a_link_is_not_written_through(repo, source, tmp_path):
    packs.add(repo, source)
    (repo.path / FOLDER).rename(tmp_path / 'elsewhere')
    os.symlink(tmp_path / 'elsewhere', repo.path / FOLDER)
    assert 'acme is a link' in repo.fdd('pack', 'remove', 'acme').err
    assert (tmp_path / 'elsewhere/no-npm.md').exists()


@pytest.mark.slow
@pytest.mark.parametrize('lost', ['.fdd/packs', FOLDER])
def test_every_gate_says_that_a_locked_pack_is_missing(repo, source, lost):
    packs.add(repo, source)
    assert Agent(repo).shell('npm i x').verdict == 'deny'
    shutil.rmtree(repo.path / lost)
    said = Agent(repo).shell('npm i x').message
    assert 'The pack `acme` is missing 2 pits' in said
    for result in (repo.fdd('check'), repo.in_ci('fdd-protect'), repo.at_commit('fdd-protect')):
        assert result.code == 1 and result.said.count('`acme` is missing') == 1
    follow(repo, said)
    assert Agent(repo).shell('npm i x').verdict == 'deny'


def test_a_missing_personal_pack_is_said(repo, source, tmp_path, monkeypatch):
    monkeypatch.setenv('XDG_CONFIG_HOME', str(tmp_path / 'config'))
    monkeypatch.setenv('XDG_STATE_HOME', str(tmp_path / 'state'))
    assert repo.fdd('pack', '--user', 'add', source.path.as_uri()).code == 0
    shutil.rmtree(tmp_path / 'config/fdd/packs')
    follow(repo, Agent(repo).shell('npm i x').message)
    assert Agent(repo).shell('npm i x').verdict == 'deny'


def conflict(repo, theirs, ours):
    """Merge two branches that each ran these `fdd pack` commands."""
    repo.save()
    for branch, commands in (('theirs', theirs), ('ours', ours)):
        repo.git('switch', '-qc', branch, 'main')
        for command in commands:
            assert repo.fdd('pack', *command).code == 0
        repo.save()
    assert LOCK in repo.run('git', 'merge', 'theirs').said
    assert '<<<<<<<' in repo.read(LOCK)


def adding(source, name):
    return ['add', source.path.as_uri(), '--name', name]


@pytest.mark.slow
@pytest.mark.parametrize('style', ['merge', 'diff3'])
def test_two_branches_that_each_add_a_pack_keep_both(repo, source, style):
    repo.git('config', 'merge.conflictStyle', style)
    conflict(repo, [adding(source, 'a')], [adding(source, 'b')])
    shutil.rmtree(source.path)
    follow(repo, repo.fdd('validate').out)
    assert pinned(repo) == ['a', 'b']
    assert repo.at_commit().code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ('command', 'names'),
    [(['update'], ['a', 'b']), (['remove', 'a'], ['b']), (['add', 'ours'], ['a', 'b'])],
)
def test_any_change_of_packs_resolves_the_lock(repo, source, command, names):
    conflict(repo, [adding(source, 'a')], [adding(source, 'b')])
    if command[0] == 'add':
        command = adding(source, 'a')
    assert repo.fdd('pack', *command).code == 0
    assert pinned(repo) == names


@pytest.mark.slow
def test_a_pack_that_one_side_removed_stays_removed(repo, source):
    for name in ('a', 'b'):
        packs.add(repo, source, '--name', name)
    conflict(repo, [['remove', 'b']], [['add', 'git-safety']])
    follow(repo, repo.fdd('validate').out)
    assert pinned(repo) == ['a', 'git-safety']


@pytest.mark.slow
def test_a_pack_that_both_sides_updated_is_fetched_again(repo, source):
    packs.add(repo, source)
    for rev in ('one', 'two'):
        source.git('switch', '-qc', rev, 'main')
        source.write('no-print.md', NO_PRINT.replace('No print', rev))
        source.write(f'{rev}.md', NO_TODO)
        source.save()
    conflict(repo, [['update', '--rev', 'one']], [['update', '--rev', 'two']])
    follow(repo, repo.fdd('pack', 'resolve').out)
    assert pinned(repo) == ['acme']
    assert sorted(os.listdir(repo.path / FOLDER)) == ['no-npm.md', 'no-print.md', 'two.md']


@pytest.mark.slow
@pytest.mark.parametrize('verb', [['validate'], ['pack', 'update', 'a'], ['pack', 'remove', 'a']])
def test_a_pack_whose_pin_a_merge_dropped_is_pinned_again(repo, source, verb):
    conflict(repo, [adding(source, 'a')], [adding(source, 'b')])
    repo.git('checkout', '--ours', LOCK)
    follow(repo, repo.fdd(*verb).said, source.path.as_uri())
    assert pinned(repo) == ['a', 'b']


@pytest.mark.slow
@pytest.mark.parametrize('damage', ['', 'version: 1\npacks: [', '\0\0'])
def test_a_damaged_lock_is_deleted_and_made_again(repo, source, damage):
    packs.add(repo, source)
    repo.write(LOCK, damage)
    assert 'delete it and run `fdd pack add`' in repo.fdd('validate').out
    (repo.path / LOCK).unlink()
    follow(repo, repo.fdd('validate').out, source.path.as_uri())
    assert repo.git('status', '--porcelain') == ''


@pytest.mark.parametrize('place', ['local', 'gitdir', 'onbranch'])
def test_a_fetch_obeys_the_repository_s_instead_of(repo, source, tmp_path, monkeypatch, place):
    url = 'https://example.invalid/@team/acme.git'
    monkeypatch.setenv('GIT_CONFIG_GLOBAL', str(tmp_path / 'global'))
    monkeypatch.setenv('GIT_ALLOW_PROTOCOL', 'file')
    file = repo.path / '.git/config' if place == 'local' else tmp_path / 'included'
    repo.git('config', f'--file={file}', f'url.{source.path}.insteadOf', url)
    if condition := {'gitdir': f'gitdir:{repo.path}/', 'onbranch': 'onbranch:main'}.get(place):
        repo.git('config', '--global', f'includeIf.{condition}.path', str(file))
    assert repo.fdd('pack', 'add', url).code == 0
    assert f'source: {url}\n' in repo.read(LOCK)
    assert 'up to date' in repo.fdd('pack', 'update', cwd='.fdd').out


def test_a_fetch_uses_the_repository_s_ssh_command(repo, source, monkeypatch):
    monkeypatch.setenv('GIT_ALLOW_PROTOCOL', 'ssh')
    repo.write('stand-in', '#!/bin/sh\nexec sh -c "$2"\n', executable=True)
    repo.write('bin/ssh', '#!/bin/sh\nexit 1\n', executable=True)  # never the real one
    monkeypatch.setenv('PATH', str(repo.path / 'bin'), prepend=os.pathsep)
    repo.git('config', 'core.sshCommand', './stand-in')
    repo.git('config', 'ssh.variant', 'simple')
    result = repo.fdd('pack', 'add', f'localhost:{source.path}', cwd='bin')
    assert result.code == 0, result.said
