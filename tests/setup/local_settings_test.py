"""Our handlers in `.claude/settings.local.json`, which Claude Code loads from a subfolder too."""

import json
import os

import pytest

from testing import payloads
from testing.agent import Agent
from testing.repo import FROZEN, NO_NPM, Repo

COMMITTED = '.claude/settings.json'
LOCAL = '.claude/settings.local.json'
EXCLUDE = '.git/info/exclude'
THEIRS = {'hooks': [{'type': 'command', 'command': 'say done'}]}
OWN = {'permissions': {'allow': ['Bash(ls)']}, 'hooks': {'Stop': [THEIRS], 'PreCompact': []}}


@pytest.fixture(scope='module')
def origin(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp('origin'))
    repo.write('web/app.js')
    repo.save()
    repo.git('branch', 'no-rules')
    repo.pit('frozen', FROZEN)
    repo.pit('no-npm', NO_NPM)
    assert repo.fdd('generate').code == 0
    repo.save()
    return repo


@pytest.fixture
def clone(origin, tmp_path):
    return origin.clone(tmp_path / 'my clone')


def hooks(repo, path):
    return json.loads(repo.read(path))['hooks']


def start(repo):
    return Agent(repo).send('start')


@pytest.mark.parametrize(
    'first_step',
    [
        start,
        lambda repo: Agent(repo).shell('ls'),
        lambda repo: Agent(repo, 'codex').send('prompt'),
        Repo.at_commit,
        lambda repo: repo.fdd('generate'),
        pytest.param(lambda repo: repo.fdd('init'), marks=pytest.mark.slow),
    ],
)
def test_the_first_step_in_a_clone_copies_the_handlers_out_of_gits_sight(clone, first_step):
    assert not clone.exists(LOCAL)
    first_step(clone)
    assert hooks(clone, LOCAL) == hooks(clone, COMMITTED)
    assert 'settings' not in clone.git('status', '--porcelain', '--untracked-files=all')


def test_what_only_looks_writes_nothing(clone):
    clone.in_ci()
    clone.fdd('generate', '--check')
    assert not clone.exists(LOCAL)


@pytest.mark.parametrize('layout', ['{}', '{}\r\n', '\ufeff{}\n'])
@pytest.mark.parametrize('indent', [None, 2, '\t'])
def test_the_persons_settings_stay_and_come_back_exactly(clone, layout, indent):
    original = layout.replace('{}', json.dumps(OWN, indent=indent))
    clone.write(LOCAL, original)
    (clone.path / LOCAL).chmod(0o600)
    clone.write(EXCLUDE, '*.tmp\n')
    start(clone)
    merged = json.loads(clone.read(LOCAL).lstrip('\ufeff'))
    assert merged['permissions'] == OWN['permissions']
    assert merged['hooks']['Stop'] == [THEIRS, *hooks(clone, COMMITTED)['Stop']]
    assert (clone.path / LOCAL).stat().st_mode & 0o777 == 0o600
    assert f'took our entries out of {LOCAL}' in clone.fdd('generate', '--remove').out
    assert (clone.read(LOCAL), clone.read(EXCLUDE)) == (original, '*.tmp\n')


def test_a_file_of_our_own_goes_with_remove(clone):
    start(clone)
    assert f'deleted {LOCAL}' in clone.fdd('generate', '--remove').out
    assert not clone.exists('.claude')
    assert clone.read(EXCLUDE) == ''


def test_what_the_client_saved_in_it_stays_hidden_after_remove(clone):
    start(clone)
    clone.write(LOCAL, json.dumps({'model': 'opus', 'hooks': hooks(clone, LOCAL)}))
    clone.fdd('generate', '--remove')
    assert json.loads(clone.read(LOCAL)) == {'model': 'opus'}
    assert LOCAL not in clone.git('status', '--porcelain', '--untracked-files=all')


def test_removing_another_agent_leaves_them(clone):
    clone.fdd('generate', '--agent', 'codex')
    clone.fdd('generate', '--remove', '--agent', 'codex')
    assert hooks(clone, LOCAL) == hooks(clone, COMMITTED)


def test_they_follow_the_committed_ones_and_outlive_the_clients_own_writes(clone):
    start(clone)
    settings = json.loads(clone.read(COMMITTED))
    settings['hooks']['Stop'][0]['hooks'][0]['statusMessage'] = 'Checking'
    settings['hooks']['Stop'].append(THEIRS)
    clone.write(COMMITTED, json.dumps(settings))
    Agent(clone).send('prompt')
    assert hooks(clone, LOCAL)['Stop'] == settings['hooks']['Stop'][:1]
    clone.write(LOCAL, '{"model": "opus"}')
    Agent(clone).send('prompt')
    assert hooks(clone, LOCAL)['PreToolUse'] == settings['hooks']['PreToolUse']
    assert json.loads(clone.read(LOCAL))['model'] == 'opus'


def test_they_go_when_a_teammate_has_removed_the_committed_ones(clone):
    start(clone)
    clone.git('rm', '-q', COMMITTED)
    clone.at_commit()
    assert not clone.exists(LOCAL)


def test_a_command_that_was_written_by_hand_is_neither_copied_nor_removed(clone):
    by_hand = {'type': 'command', 'command': 'sh .fdd/launch.sh claude'}
    settings = json.dumps({'hooks': {'PreToolUse': [{'hooks': [by_hand]}]}})
    clone.write(COMMITTED, settings)
    start(clone)
    assert not clone.exists(LOCAL)
    clone.write(LOCAL, settings)
    start(clone)
    assert clone.read(LOCAL) == settings


def test_they_are_silent_on_a_branch_without_rules(clone):
    start(clone)
    clone.git('switch', '-q', 'no-rules')
    assert clone.git('status', '--porcelain') == ''
    for [group] in hooks(clone, LOCAL).values():
        [handler] = group['hooks']
        for command in filter(None, map(handler.get, ('command', 'bash'))):
            env = {'CLAUDE_PROJECT_DIR': str(clone.path / 'web')}
            result = clone.run('sh', '-c', command, cwd='web', env=env, stdin='{}')
            assert (result.code, result.said) == (0, '')


def test_a_linked_worktree_uses_the_main_checkouts_file(clone, tmp_path):
    clone.git('worktree', 'add', '-q', '-b', 'side', str(tmp_path / 'side'))
    clone.git('switch', '-q', 'no-rules')
    side = Repo(tmp_path / 'side')
    start(side)
    assert hooks(clone, LOCAL) == hooks(side, COMMITTED)
    assert not side.exists(LOCAL)
    assert clone.git('status', '--porcelain') == ''
    side.fdd('generate', '--remove')
    assert not clone.exists(LOCAL)


def track(repo):
    repo.write(LOCAL, '{}')
    repo.save()


def link_outside(repo):
    repo.write('../dotfiles/local.json', '{}')
    os.symlink('../../dotfiles/local.json', repo.path / LOCAL)


def keep_in_sight(repo):
    repo.write(LOCAL, '{}')
    repo.write('.gitignore', '!.claude/*\n')


@pytest.mark.slow
@pytest.mark.parametrize(
    ('prepare', 'cause'),
    [
        (track, 'is tracked by git'),
        (link_outside, 'is a link'),
        (keep_in_sight, 'in sight of git'),
        (lambda repo: repo.write(LOCAL, '{\n"model": '), f'{LOCAL}:2'),
        (lambda repo: repo.write(LOCAL, '{"hooks": []}'), '`hooks` must be an object'),
        (lambda repo: repo.write(LOCAL, '{}'.encode('utf-16')), 'UTF-8'),
    ],
)
def test_a_file_that_is_not_ours_to_edit_stays_and_doctor_says_why(clone, prepare, cause):
    prepare(clone)
    before = (clone.path / LOCAL).read_bytes()
    assert 'fdd enforces' in start(clone).context
    assert clone.fdd('generate').code == 0
    said = clone.fdd('doctor').out
    assert 'started in a subfolder, Claude Code runs no hook of ours' in said
    assert cause in said and 'fdd generate --user --team' in said
    assert clone.at_commit().code == 0
    assert clone.fdd('generate', '--remove').code == 0
    assert (clone.path / LOCAL).read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize('has_own_config', [False, True])
def test_a_guest_that_runs_both_files_is_answered_once(clone, has_own_config):
    clone.fdd('generate', *['--agent', 'copilot'] * has_own_config)
    configs = ['claude', 'claude'] + ['copilot'] * has_own_config

    def replies(payload, names):
        argvs = [('sh', '.fdd/launch.sh', name) for name in names]
        return [clone.run(*argv, stdin=json.dumps(payload)).out for argv in argvs]

    opening = payloads.load('copilot/UserPromptSubmit-subagent', clone.path)
    assert ['fdd enforces' in reply for reply in replies(opening, configs)].count(True) == 1
    call = payloads.load('copilot/PreToolUse-Bash', clone.path)
    call['tool_input'] = {'command': 'npm install'}
    assert all('Run bun install' in reply for reply in replies(call, ['claude'] * 3))


def from_both_files(repo, payload):
    argv = ('sh', '.fdd/launch.sh', 'claude')
    return [repo.run(*argv, stdin=json.dumps(payload)).out for _ in range(2)]


@pytest.mark.slow
def test_a_guest_ends_its_turn_once_though_that_is_refused(clone):
    clone.write('note', '#!/bin/sh\necho ended >>../ends\n', executable=True)
    clone.write('.fdd/config.yaml', 'hooks: [{command: ./note, events: [after-agent]}]\n')
    clone.rule('app', kind='protect', paths=['web/app.js'])
    clone.fdd('generate')
    clone.save()
    clone.fdd('trust')
    session = {'session_id': 's'}
    from_both_files(clone, payloads.load('copilot/UserPromptSubmit', clone.path) | session)
    call = payloads.load('copilot/PreToolUse-Bash', clone.path) | session
    from_both_files(clone, call | {'tool_input': {'command': './rewrite'}})
    clone.write('web/app.js', 'changed\n')
    replies = from_both_files(clone, payloads.load('copilot/Stop', clone.path) | session)
    assert ['before you finish' in reply for reply in replies] == [True, False]
    assert clone.read('../ends') == 'ended\n'


@pytest.mark.slow
def test_a_guest_is_answered_once_after_the_local_file_has_gone(clone):
    clone.fdd('generate')
    clone.write(COMMITTED, '{}')
    opening = payloads.load('copilot/SessionStart-new', clone.path)
    replies = from_both_files(clone, opening)
    assert not clone.exists(LOCAL)
    assert ['fdd enforces' in reply for reply in replies] == [True, False]
