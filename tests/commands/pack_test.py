import http.server
import os
import shutil
import threading

import pytest

from fdd_hooks.packs import builtin, urls
from fdd_hooks.packs.store import Store
from testing import packs
from testing.agent import Agent
from testing.hooked import list_hooks
from testing.packs import NO_PRINT, NO_TODO
from testing.repo import Repo

MUST_RUN = '---\ntrigger: [{kind: change, when_changed: [src/**], must_run: %s}]\n---\n'


@pytest.fixture
def source(tmp_path):
    return packs.publish(tmp_path / 'acme.git')


def ids(repo):
    return sorted(pit['id'] for pit in repo.fdd('list', '--json').json())


def stored(repo):
    paths = (repo.path / '.fdd').rglob('*')
    return {path: path.is_file() and path.read_bytes() for path in paths}


def refused(repo, *args):
    before = stored(repo)
    result = repo.fdd('pack', *args)
    assert result.code == 1 and 'crash' not in result.said, result.said
    assert stored(repo) == before
    return result.err


@pytest.mark.slow
def test_one_pack_serves_three_repositories(tmp_path, source):
    repos = web, api, tools = [Repo.create(tmp_path / name) for name in ('web', 'api', 'tools')]
    for repo in repos:
        repo.write('old.py', 'print(0)  # TODO\n')
        repo.save('Sketch it')
        packs.add(repo, source)
        assert repo.in_ci().code == 0

    away = source.path.rename(tmp_path / 'away')
    offline = web.clone(tmp_path / 'offline')
    offline.write('a.py', 'print(1)\n')
    assert offline.at_commit().code == 1
    assert Agent(offline).shell('npm i x').verdict == 'deny'
    away.rename(source.path)

    source.write('no-todo.md', NO_TODO)
    source.save()
    said = web.fdd('pack', 'update').out
    assert 'new: No TODO [acme/no-todo]' in said and 'no-print' not in said
    assert 'would have stopped 1 of 2 commits' in said and 'Sketch it' in said
    packs.override(api, 'action: warn, reason: It is a script.')
    assert tools.fdd('pack', 'remove', 'acme').code == 0

    for repo in repos:
        repo.save()
        repo.write('a.py', 'print(1)  # TODO\n')
    assert 'blocked: No TODO' in web.at_commit().out
    warned = api.at_commit()
    assert warned.code == 0 and 'It is a script.' in warned.out and 'No TODO' not in warned.out
    assert tools.at_commit().code == 0 and stored(tools) == {}


@pytest.mark.slow
@pytest.mark.parametrize('name', builtin.names())
def test_a_built_in_pack_keeps_ci_green(repo, name):
    repo.save()
    repo.git('switch', '-qc', 'work')
    assert repo.fdd('pack', 'add', name).code == 0
    assert repo.at_commit().code == 0
    repo.save()
    assert repo.in_ci().code == 0
    assert 'up to date' in repo.fdd('pack', 'update').out


@pytest.mark.slow
@pytest.mark.parametrize('sort', ['tag', 'branch', 'commit', 'short commit'])
def test_an_update_keeps_to_the_rev(repo, source, sort):
    commit = source.git('rev-parse', 'HEAD')
    source.git('branch', 'stable')
    source.write('no-todo.md', NO_TODO)
    source.save()
    rev = {'tag': 'v1', 'branch': 'stable', 'commit': commit, 'short commit': commit[:8]}[sort]
    packs.add(repo, source, '--rev', rev)

    assert 'up to date' in repo.fdd('pack', 'update').out
    assert repo.fdd('pack', 'list', '--json').json()[0]['commit'] == commit
    assert repo.fdd('pack', 'update', 'acme', '--rev', 'main').code == 0
    assert 'acme/no-todo' in ids(repo)


def test_an_update_shows_each_rule_that_differs(repo, source):
    packs.add(repo, source)
    source.write('no-print.md', NO_PRINT.replace('only_new:', 'action: "warn"\n    only_new:'))
    source.git('rm', '-q', 'no-npm.md')
    source.save()
    assert repo.fdd('pack', 'update').out.splitlines()[1:4] == [
        '  loosened: No print [acme/no-print]',
        '    +     action: warn',
        '  removed: acme/no-npm',
    ]


def test_takes_a_folder_under_another_name(repo, tmp_path):
    source = packs.publish(tmp_path / '$HOME rules', '--object-format=sha256')
    source.write('python/style/no-todo.md', NO_TODO)
    os.symlink('style/no-todo.md', source.path / 'python/again.md')
    source.save()

    assert repo.fdd('pack', 'add', '../$HOME rules', '--path', 'python/', '--name', 'py').code == 0
    assert ids(repo) == ['py/again', 'py/no-todo']
    assert 'up to date' in repo.fdd('pack', 'update', cwd='.fdd').out


@pytest.mark.parametrize('folder', ['pits', '.fdd/pits'])
def test_finds_the_usual_folders(repo, tmp_path, folder):
    source = Repo.create(tmp_path / 'acme')
    source.write(f'{folder}/no-todo.md', NO_TODO)
    source.write('docs/why.md')
    source.save()
    packs.add(repo, source)
    assert ids(repo) == ['acme/no-todo']


@pytest.mark.parametrize(
    ('flags', 'words'),
    [
        (['--rev', 'v9'], 'has no tag, branch or commit `v9`'),
        (['--rev', 'deadbeef'], 'has no tag, branch or commit'),
        (['--rev=--upload-pack=touch ran'], 'has no tag, branch or commit'),
        (['--path', '../x'], 'leaves the repository'),
        (['--path', '/etc'], 'leaves the repository'),
        (['--path', 'nowhere'], 'holds no pit'),
        (['--path', 'no-npm.md'], 'Give `--path` a folder'),
        *((['--name', name], 'cannot be the name') for name in ('../x', 'a/b', '_x', '', '.')),
    ],
)
def test_a_bad_flag_changes_nothing(repo, source, flags, words):
    assert words in refused(repo, 'add', str(source.path), *flags)


@pytest.mark.parametrize('url', ['./nowhere', '--upload-pack=touch ./ran'])
def test_a_bad_url_changes_nothing(repo, url):
    assert 'cannot fetch' in refused(repo, 'add', '--name', 'x', '--', url)
    assert not repo.exists('ran')


@pytest.mark.parametrize(
    ('content', 'words'),
    [
        (NO_TODO.replace('content', 'contnet'), 'bad.md:3: there is no kind'),
        (NO_TODO.removeprefix('---\n'), 'bad.md:1: a pit starts with'),
        (NO_PRINT.replace('log(1)', 'print(2)'), 'should pass'),
        (NO_TODO.replace('title: No TODO', 'id: no-npm'), 'is taken by'),
    ],
)
def test_a_broken_pit_changes_nothing(repo, source, content, words):
    packs.add(repo, source)
    source.write('bad.md', content)
    source.save()
    assert words in refused(repo, 'update')


@pytest.mark.parametrize('target', ['../../outside.md', '/outside.md', 'link.md', '../README.md'])
def test_a_link_must_stay_in_the_pack(repo, source, target):
    source.write('sub/no-todo.md', NO_TODO)
    os.symlink(target, source.path / 'sub/link.md')
    source.save()
    assert 'link.md: this link' in refused(repo, 'add', str(source.path), '--path', 'sub')


def test_writes_through_no_link(repo, source, tmp_path):
    (tmp_path / 'outside').mkdir()
    repo.write('.fdd/config.yaml', '')
    os.symlink(tmp_path / 'outside', repo.path / '.fdd/packs')
    assert 'a link leads it out' in refused(repo, 'add', str(source.path))


def test_a_name_is_taken_once(repo, source, tmp_path):
    packs.add(repo, source)
    assert repo.fdd('pack', 'add', source.path.as_uri()).code == 0
    other = packs.publish(tmp_path / 'ACME')
    assert 'is there already' in refused(repo, 'add', str(other.path))
    assert 'did you mean `acme`' in refused(repo, 'remove', 'acne')


@pytest.mark.slow
def test_each_new_command_needs_consent(repo, source):
    source.write('tests.md', MUST_RUN % 'make test')
    source.save()
    assert 'acme/tests: make test' in refused(repo, 'add', str(source.path))
    packs.add(repo, source, '--allow-run')
    source.write('no-todo.md', NO_TODO)
    source.save()
    assert repo.fdd('pack', 'update').code == 0

    source.write('tests.md', MUST_RUN % 'make deploy')
    source.save()
    assert 'make deploy' in refused(repo, 'update')
    assert repo.fdd('pack', 'update', '--allow-run').code == 0


@pytest.mark.slow
def test_a_change_of_source_alone_is_named(repo, source):
    packs.add(repo, source)
    repo.git('switch', '-qc', 'work')
    lock = repo.read('.fdd/packs.lock')
    repo.write('.fdd/packs.lock', f'{lock}# A remark.\n')
    assert 'This change' not in repo.at_commit().said
    repo.write('.fdd/packs.lock', lock.replace('acme.git', 'other.git'))
    note = 'This change takes the pack `acme` and its updates from another source'
    assert note in repo.at_commit().said
    repo.save()
    assert note in repo.in_ci().said


def fail_at_move(patch, step, ending):
    moves = []

    def failing(move):
        def wrapper(old, new):
            if '.packs-draft' in f'{old}{new}':
                moves.append(old)
                if len(moves) == step + 1:
                    raise OSError(28, 'No space') if ending == 'error' else KeyboardInterrupt
            move(old, new)

        return wrapper

    patch.setattr(os, 'rename', failing(os.rename))
    patch.setattr(os, 'replace', failing(os.replace))
    if ending == 'kill':
        patch.setattr(Store, 'recover', lambda _: None)


@pytest.mark.slow
@pytest.mark.parametrize('step', range(4))
@pytest.mark.parametrize('ending', ['error', 'interrupt', 'kill'])
def test_an_interrupted_update_changes_nothing(repo, source, monkeypatch, step, ending):
    packs.add(repo, source)
    before = stored(repo)
    source.write('no-todo.md', NO_TODO)
    source.save()
    with monkeypatch.context() as patch:
        fail_at_move(patch, step, ending)
        assert repo.fdd('pack', 'update').code in (1, 130)
    if ending == 'kill':
        assert Agent(repo).shell('npm i x').verdict == 'deny'
        repo.fdd('pack', 'list')
    assert stored(repo) == before


@pytest.mark.slow
@pytest.mark.parametrize('step', [1, 2])
@pytest.mark.parametrize('since', ['restored', 'pulled'])
def test_what_git_brings_after_a_kill_stays(repo, source, monkeypatch, step, since):
    packs.add(repo, source)
    source.write('no-todo.md', NO_TODO)
    source.save()
    repo.git('switch', '-qc', 'newer')
    repo.fdd('pack', 'update')
    repo.save()
    repo.git('switch', '-q', '-')
    with monkeypatch.context() as patch:
        fail_at_move(patch, step, 'kill')
        repo.fdd('pack', 'update')
    repo.git('reset', '--hard')
    repo.git('clean', '-fd')
    if since == 'pulled':
        repo.git('merge', 'newer')
    assert repo.fdd('pack', 'list').code == 0
    assert repo.git('status', '--porcelain', '--ignored') == ''


class AsksForPassword(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header('WWW-Authenticate', 'Basic realm="git"')
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.mark.parametrize('login', ['', 's3cret@', 'me:s3cret@'])
def test_a_login_that_fails_neither_prompts_nor_shows(repo, monkeypatch, login):
    monkeypatch.setenv('CI', 'true')
    monkeypatch.setenv('no_proxy', '127.0.0.1')
    monkeypatch.setenv('GIT_ALLOW_PROTOCOL', 'http')
    with http.server.HTTPServer(('127.0.0.1', 0), AsksForPassword) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        said = refused(repo, 'add', f'http://{login}127.0.0.1:{server.server_port}/acme.git')
        server.shutdown()
    assert 'cannot fetch http://127.0.0.1' in said and 's3cret' not in said


def test_a_fetch_asks_the_repository_s_credential_helper(repo, monkeypatch):
    monkeypatch.setenv('no_proxy', '127.0.0.1')
    monkeypatch.setenv('GIT_ALLOW_PROTOCOL', 'http')
    repo.git('config', 'credential.helper', '!touch asked; :')
    with http.server.HTTPServer(('127.0.0.1', 0), AsksForPassword) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        refused(repo, 'add', f'http://127.0.0.1:{server.server_port}/acme.git')
        server.shutdown()
    assert repo.exists('asked')


def test_a_login_that_works_is_not_stored(repo, source):
    url = 'https://me:s3cret@example.invalid/acme.git'
    env = {
        'GIT_CONFIG_COUNT': '1',
        'GIT_CONFIG_KEY_0': f'url.{source.path}.insteadOf',
        'GIT_CONFIG_VALUE_0': url,
    }
    result = repo.fdd('pack', 'add', url, env=env)
    assert result.code == 0 and 's3cret' not in result.said
    assert 'source: https://example.invalid/acme.git' in repo.read('.fdd/packs.lock')
    assert repo.run('grep', '-r', 's3cret', '.').code == 1


@pytest.mark.parametrize(
    ('url', 'public'),
    [
        ('https://me:a/b@c#d@host/x.git', 'https://host/x.git'),
        ('https://host/x.git?private_token=abc', 'https://host/x.git'),
        ('ssh://git:abc@host:22/x.git', 'ssh://git@host:22/x.git'),
        ('me:abc@host:x.git', 'me@host:x.git'),
        ('https://me:abc@host/@team/x.git', 'https://host/@team/x.git'),
        ('https://host/x.git?token=a@b', 'https://host/x.git'),
        ('https://me@mail.com:a@b@[::1]:8/x@2', 'https://[::1]:8/x@2'),
        *((url, url) for url in ('https://host/@team/x.git', 'https://host:8443/a@b/x.git')),
        *((url, url) for url in ('ssh://git@host/@team/x.git', 'git@host:@team/x.git')),
        *((url, url) for url in ('git@host:x.git', 'file:///a@b/x', '/a@b/x')),
    ],
)
def test_only_credentials_are_taken_out_of_a_url(url, public):
    assert urls.public(url) == public


@pytest.mark.parametrize(
    ('url', 'shown'),
    [
        ('https://me:12/s3cret@host/x.git', 'https://***@host/x.git'),
        ('https://me:p@ss/s3cret@host/x.git', 'https://***@host/x.git'),
        ('https://to/ken@host/x.git', 'https://***@host/x.git'),
        ('https://example.com/@team/x.git', 'https://example.com/@team/x.git'),
        ('https://me:s3cret@example.com/x.git', 'https://example.com/x.git'),
    ],
)
def test_an_error_shows_no_part_of_a_password_with_a_slash(url, shown):
    assert urls.unreachable(url) == shown


def test_the_text_of_a_pack_stays_text(repo, source):
    source.write('odd.md', NO_TODO.replace('No TODO', r'"\e[2J\n::error::x"'))
    source.save()
    said = repo.fdd('pack', 'add', str(source.path)).said
    assert 'acme/odd' in said and '\x1b' not in said and '\n::error' not in said


@pytest.mark.parametrize(
    ('path', 'content', 'words'),
    [
        ('acme/no-print.md', NO_PRINT.replace('only_new: true', 'action: warn'), 'differs from'),
        ('acme/no-print.md', None, 'but it is gone'),
        ('acme/mine.md', NO_TODO, 'not part of the pack'),
        ('other/mine.md', NO_TODO, 'has no pack with this pit'),
    ],
)
def test_validate_fails_on_a_change_by_hand(repo, source, path, content, words):
    packs.add(repo, source)
    if content is None:
        (repo.path / '.fdd/packs' / path).unlink()
    else:
        repo.write(f'.fdd/packs/{path}', content)
    for result in (repo.fdd('validate'), repo.at_commit()):
        assert result.code == 1 and words in result.out


@pytest.mark.slow
def test_an_update_restores_a_pack(repo, source):
    packs.add(repo, source)
    shutil.rmtree(repo.path / '.fdd/packs')
    assert repo.fdd('validate').code == 1
    assert repo.fdd('pack', 'update').code == 0
    assert repo.git('status', '--porcelain') == ''


@pytest.mark.parametrize('encoding', ['utf-8-sig', 'utf-16'])
def test_a_formatter_does_no_harm(repo, source, encoding):
    packs.add(repo, source)
    reformatted = NO_PRINT.replace("['log(1)']", '\n    - "log(1)"  # fine').replace('Use', '\nUse')
    for path, content in (('packs/acme/no-print.md', reformatted), ('packs.lock', None)):
        content = content or repo.read(f'.fdd/{path}')
        repo.write(f'.fdd/{path}', content.replace('\n', '\r\n').encode(encoding))
    assert repo.fdd('validate').code == 0
    assert 'up to date' in repo.fdd('pack', 'update').out


@pytest.mark.parametrize(
    ('old', 'new', 'words'),
    [
        ('version: 1', 'version: 2', 'packs.lock:2: this lock has format version 2'),
        ('  acme:', '  ../pits:', 'cannot be the name of a pack'),
        ('packs:', '<<<<<<< HEAD\npacks:', 'packs.lock:3'),
    ],
)
def test_a_lock_that_cannot_be_read_is_refused(repo, source, old, new, words):
    packs.add(repo, source)
    repo.write('.fdd/packs.lock', repo.read('.fdd/packs.lock').replace(old, new))
    for args in (['update'], ['list'], ['remove', 'acme'], ['add', str(source.path), '--name=b']):
        assert words in refused(repo, *args)
    assert repo.fdd('validate').code == 1


@pytest.mark.parametrize(
    ('before', 'after'),
    [
        ('# Ours\noverrides:\n  acme/no-npm:\n    action: off\n    reason: x\n', '# Ours\n'),
        (
            'overrides:\n  acme/no-npm: {action: off, reason: x}\n  own: {gates: ci, reason: y}\n',
            'overrides:\n  own: {gates: ci, reason: y}\n',
        ),
        (
            'overrides: {acme/no-npm: {action: off, reason: x}, own: {gates: ci, reason: y}}\n',
            'overrides: {own: {gates: ci, reason: y}}\n',
        ),
    ],
)
def test_overrides_go_with_their_pack(repo, source, before, after):
    repo.rule('own', kind='content', pattern='x')
    packs.add(repo, source)
    repo.write('.fdd/config.yaml', before)
    assert 'removed the overrides of acme/no-npm' in repo.fdd('pack', 'remove', 'acme').out
    assert repo.read('.fdd/config.yaml') == after
    assert repo.fdd('validate').code == 0


def test_says_what_would_keep_a_pack_from_holding(repo, source):
    list_hooks(repo, 'fdd-protect')
    repo.write('.gitignore', '*.lock\n')
    said = repo.fdd('pack', 'add', str(source.path)).out
    assert 'Add `fdd-content` or `fdd-all`' in said
    assert 'no agent is set up' in said and 'git ignores .fdd/packs.lock' in said


def test_warns_of_a_rule_that_the_tree_already_breaks(repo, source):
    repo.write('old.py', 'print(0)  # TODO\n')
    repo.save()
    source.write('no-todo.md', NO_TODO.replace(', only_new: true', ''))
    source.write(
        'lint.md', '---\ntrigger: [{kind: external, tool: ruff, ref: ruff.toml#T201}]\n---\n'
    )
    source.save()
    said = repo.fdd('pack', 'add', str(source.path)).out
    assert 'already breaks acme/no-todo (old.py:1)' in said and 'breaks acme/no-print' not in said
    assert 'ruff.toml#T201 is dead' in said


def test_a_syntax_pit_brings_its_extra(repo, source):
    entry = '{repo: https://example.com/fdd-hooks, rev: v1, hooks: [{id: fdd-all}]}'
    repo.write('.pre-commit-config.yaml', f'repos:\n  - {entry}\n')
    trigger = 'trigger: [{kind: syntax, language: python, code: eval($X)}]'
    source.write('no-eval.md', f'---\n{trigger}\nexamples: {{fires: [eval(x)]}}\n---\n')
    source.save()
    packs.add(repo, source)
    assert 'ast-grep' in repo.read('.pre-commit-config.yaml')
