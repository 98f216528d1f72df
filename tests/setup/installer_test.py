"""The launcher installs the pinned copy, on a machine with only git, sh and Python.

Most tests have a stand-in for pre-commit, which logs each install and takes no time.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from fdd_hooks import __version__, clients
from fdd_hooks.setup.generated import launcher
from testing import pinned, releases
from testing.agent import Agent, Reply
from testing.pinned import CONFIG
from testing.repo import NO_NPM, PROJECT, Repo

REPAIR = 'sh .fdd/launch.sh install'
FORBIDDEN = 'npm install'
RUNNER = """#!{python} -I
import json, os, pathlib, sys, time
home = pathlib.Path.home()
[entry] = json.load(open('.pre-commit-config.yaml'))['repos']
with open(home / 'installs', 'a') as log:
    print(entry['rev'], file=log)
while (home / 'stall').exists():
    time.sleep(0.05)
if entry['rev'] == 'bad' or (home / 'offline').exists():
    sys.exit(1)
python = home / entry['rev'] / 'bin/python'
python.parent.mkdir(parents=True, exist_ok=True)
(home / entry['rev'] / '.install_state_v2').touch()
python.write_text('#!/bin/sh\\necho ' + entry['rev'] + ' >"$HOME/ran"\\nexec "{python}" "$@"\\n')
python.chmod(0o755)
print('fdd-pointer', json.dumps([str(python), '{project}/fdd_hooks/launch.py', '{folders}']))
"""


class Machine:
    def __init__(self, clone, folder):
        self.repo = clone
        self.home = folder / 'home'
        self.home.mkdir()
        self.tools = pinned.bare_path(folder / 'tools')
        self.env = {
            'PATH': str(self.tools),
            'HOME': str(self.home),
            'TMPDIR': str(self.home),
            'XDG_CACHE_HOME': '',
            'PIP_NO_INDEX': '1',
        }
        folders = os.pathsep.join([str(PROJECT), *filter(os.path.isdir, sys.path)])
        self.program(
            'pre-commit', RUNNER.format(python=sys.executable, project=PROJECT, folders=folders)
        )

    def program(self, name, text):
        (self.tools / name).unlink(missing_ok=True)
        Repo(self.tools).write(name, text, executable=True)

    def payload(self, line, session, client='claude', event='before'):
        agent = Agent(self.repo, client, session)
        tool = {'gemini': 'run_shell_command', 'opencode': 'bash'}.get(client, 'Bash')
        return agent.payload(event, tool_name=tool, tool_input={'command': line})

    def send(self, payload, client='claude', shell='sh', **env):
        argv = (shutil.which(shell), launcher.PATH, client, payload['hook_event_name'])
        result = self.repo.run(*argv, stdin=json.dumps(payload), env=self.env | env)
        assert (result.code, result.err) == (0, '')
        return Reply.of(result.out)

    def call(self, line=FORBIDDEN, session='s1', client='claude', event='before'):
        return self.send(self.payload(line, session, client, event), client)

    def run(self, line, cwd='.'):
        return self.repo.run('/bin/sh', '-c', line, env=self.env, cwd=cwd)

    def pin(self, rev):
        self.repo.write(CONFIG, pinned.entry(yaml_value(self.repo, 'repo'), rev))

    def require(self):
        self.repo.write('.fdd/config.yaml', 'required: true\n')

    def installs(self):
        log = self.home / 'installs'
        return log.read_text().split() if log.exists() else []

    def judge(self):
        """The rev whose copy denies the forbidden call."""
        assert 'Use bun' in self.call().reason
        return (self.home / 'ran').read_text().strip()


def yaml_value(repo, key):
    return repo.read(CONFIG).partition(f'{key}: ')[2].splitlines()[0]


@pytest.fixture(scope='module')
def upstream(tmp_path_factory):
    link = pinned.publish_link(tmp_path_factory.mktemp('upstream'))
    link.git('tag', '-a', 'v1', '-m', 'v1')
    link.save('later')
    return link


@pytest.fixture(scope='module')
def team(tmp_path_factory, upstream):
    repo = Repo.create(tmp_path_factory.mktemp('team'))
    repo.pit('bun', NO_NPM)
    repo.write('web/app.js')
    repo.write(CONFIG, pinned.entry(upstream.path.as_uri(), 'v1'))
    assert repo.fdd('generate').code == 0
    repo.save()
    return repo


@pytest.fixture
def machine(team, tmp_path):
    return Machine(team.clone(tmp_path / "a team's clone"), tmp_path)


def test_the_first_call_installs_and_later_ones_start_only_the_copy(machine):
    assert machine.judge() == 'v1'
    for name in ('python3', 'git', 'pre-commit'):
        machine.program(name, f'#!/bin/sh\necho {name} >>"$HOME/installs"\n')
    assert machine.call('ls').raw == {}
    assert machine.installs() == ['v1']
    assert machine.repo.git('status', '--porcelain') == ''


@pytest.mark.slow
def test_each_rev_is_installed_once_whatever_the_files_time(machine):
    for rev, mtime in (('v1', None), ('v2', None), ('v1', 1000), ('v2', 4e9), ('v1', None)):
        machine.pin(rev)
        if mtime:
            os.utime(machine.repo.path / CONFIG, (mtime, mtime))
        assert machine.judge() == rev
    machine.repo.write(CONFIG, machine.repo.read(CONFIG) + 'fail_fast: true\n')
    assert machine.judge() == 'v1'
    assert machine.installs() == ['v1', 'v2']
    machine.repo.write(
        CONFIG,
        machine.repo.read(CONFIG).replace('all', 'all\n        additional_dependencies: [a]'),
    )
    machine.judge()
    assert machine.installs() == ['v1', 'v2', 'v1']


@pytest.mark.slow
def test_worktrees_share_copies_and_keep_their_own_revs(machine, tmp_path):
    main, other = machine.repo, Repo(tmp_path / 'other')
    main.git('worktree', 'add', '-q', str(other.path))
    machine.judge()
    machine.repo = other
    assert (machine.judge(), machine.installs()) == ('v1', ['v1'])
    machine.pin('v2')
    for machine.repo, rev in ((other, 'v2'), (main, 'v1'), (other, 'v2')):
        assert machine.judge() == rev
    assert machine.installs() == ['v1', 'v2']


@pytest.mark.slow
@pytest.mark.parametrize('name', ['.pre-commit-config.yml', 'ci/hooks.yaml', 'prek.toml'])
def test_a_config_of_another_name_is_followed(machine, name):
    (machine.repo.path / CONFIG).unlink()
    for rev in ('v1', 'v2'):
        toml = f'repos = [{{repo = "x", rev = "{rev}", hooks = [{{id = "fdd-all"}}]}}]\n'
        machine.repo.write(name, toml if name == 'prek.toml' else pinned.entry('x', rev))
        machine.repo.save()
        assert machine.judge() == rev


@pytest.mark.slow
@pytest.mark.parametrize('rev', ['v1', 'bad'])
def test_ten_sessions_at_once_make_one_attempt(machine, rev):
    machine.pin(rev)
    machine.require()
    (machine.home / 'stall').touch()
    python = os.path.realpath(sys.executable)
    log = f'[ "$1" != -I ] || echo >>"$HOME/started"\nexec "{python}" "$@"'
    machine.program('python3', f'#!/bin/sh\n{log}\n')
    started = machine.home / 'started'
    with ThreadPoolExecutor(10) as pool:
        replies = pool.map(lambda number: machine.call(session=f's{number}'), range(10))
        wait_for(lambda: started.exists() and len(started.read_text()) == 10)
        time.sleep(3)  # for the last of them to reach the lock
        (machine.home / 'stall').unlink()
        assert [reply.verdict for reply in replies] == ['deny'] * 10
    assert machine.installs() == [rev]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)


@pytest.mark.slow
def test_a_killed_install_leaves_nothing_half_done(machine):
    (machine.home / 'stall').touch()
    argv = ['/bin/sh', launcher.PATH, 'claude', 'SessionStart']
    hook = subprocess.Popen(
        argv,
        cwd=machine.repo.path,
        env=os.environ | machine.env,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    )
    wait_for(machine.installs)
    os.killpg(hook.pid, signal.SIGKILL)
    hook.wait()
    (machine.home / 'stall').unlink()
    assert machine.judge() == 'v1'
    assert len(list(machine.repo.path.glob('.git/fdd/copies/*-*'))) == 1


@pytest.mark.slow
def test_an_install_gives_up_before_the_client_does(machine):
    installer = machine.repo.read(launcher.INSTALLER)
    machine.repo.write(launcher.INSTALLER, installer.replace('SECONDS = 100', 'SECONDS = 1'))
    machine.require()
    (machine.home / 'stall').touch()
    assert 'it took more than 1 seconds' in machine.call().reason


def break_by(machine, cause):
    """Returns what undoes it."""
    python = os.path.realpath(sys.executable)
    if cause in ('no Python', 'an old Python'):
        machine.program('python3', '#!/bin/sh\nexit 1\n')
        (machine.tools / 'pre-commit').rename(machine.home / 'runner')
        if cause == 'no Python':
            (machine.tools / 'python3').unlink()

        def undo():
            (machine.tools / 'python3.12').symlink_to(python)
            (machine.home / 'runner').rename(machine.tools / 'pre-commit')

        return undo
    if cause == 'no network':
        machine.repo.write(CONFIG, pinned.entry('file:///unreachable', 'v1'))
        (machine.home / 'offline').touch()
        return (machine.home / 'offline').unlink
    if cause == 'a bad rev':
        machine.pin('bad')
        return lambda: machine.pin('v1')
    if cause == 'a full disk':
        runner = (machine.tools / 'pre-commit').read_text()
        machine.program('pre-commit', '#!/bin/sh\necho No space left on device; exit 1\n')
        return lambda: machine.program('pre-commit', runner)
    if cause == 'no place to write':
        machine.repo.write('.git/fdd')
        (machine.home / '.cache').touch()
        return (machine.repo.path / '.git/fdd').unlink
    machine.repo.write(launcher.INSTALLER, '<<<<<<< HEAD\n')
    return lambda: machine.repo.git('restore', launcher.INSTALLER)


CAUSES = {
    'a bad rev': 'has no such tag, branch or commit',
    'no Python': 'Python 3.10 or later',
    'an old Python': 'Python 3.10 or later',
    'no network': 'git cannot fetch file:///unreachable',
    'a full disk': 'the disk is full',
    'no place to write': '.git/fdd writable',
    'a damaged installer': '.fdd/installer gave no answer',
}


@pytest.mark.slow
@pytest.mark.parametrize('cause', CAUSES)
def test_a_failure_is_said_once_a_session_with_a_repair_that_works(machine, cause):
    undo = break_by(machine, cause)
    first = machine.call(event='start')
    assert CAUSES[cause] in first.message and f'`{REPAIR}`' in first.context
    attempts = machine.installs()
    assert [machine.call().raw, machine.call(event='after').raw] == [{}, {}]
    assert machine.installs() == attempts
    assert machine.call(session='s2').message == first.message

    machine.require()
    assert CAUSES[cause] in machine.call('ls').reason
    assert machine.call(REPAIR).verdict == 'allow'
    failed = machine.run(REPAIR)
    assert (failed.code, CAUSES[cause] in failed.err) == (1, True)
    undo()
    assert machine.run(REPAIR).out == f'fdd-hooks {__version__}\n'
    assert (machine.judge(), machine.call('ls').verdict) == ('v1', 'allow')


@pytest.mark.slow
def test_the_pinned_copy_gives_way_once_the_hook_is_a_local_one(machine):
    machine.repo.fdd('list')
    machine.judge()
    (machine.home / 'ran').unlink()
    machine.repo.write(CONFIG, 'repos: [{repo: local, hooks: [{id: fdd-all}]}]\n')
    machine.require()
    assert 'Use bun' in machine.call().reason
    assert not (machine.home / 'ran').exists()


@pytest.mark.slow
def test_a_runner_with_a_python_of_its_own_is_enough(machine):
    (machine.tools / 'python3').unlink()
    (machine.tools / 'pre-commit').rename(machine.home / 'runner')
    probe = f'[ -z "$FDD_PROBE" ] || exec "{sys.executable}" -m fdd_hooks hook "$4"'
    machine.program('pre-commit', f'#!/bin/sh\n{probe}\nexec "$HOME/runner" "$@"\n')
    assert machine.judge() == 'v1'


def test_with_no_python_a_copy_on_path_judges(machine):
    break_by(machine, 'no Python')
    machine.program('fdd-hooks', """#!/bin/sh\necho '{"systemMessage":"judged"}'\n""")
    message = machine.call().message
    assert 'another copy judges' in message and 'judged' in message


@pytest.mark.slow
def test_a_new_session_tries_again(machine):
    break_by(machine, 'no network')
    assert machine.call().verdict == 'allow'
    (machine.home / 'offline').unlink()
    assert [machine.call(session=name).verdict for name in ('s1', 's2')] == ['allow', 'deny']


@pytest.mark.slow
def test_an_unwritable_git_directory_costs_only_time(machine):
    machine.repo.write('.git/fdd')
    machine.require()
    first, second = machine.call(), machine.call()
    assert 'Use bun' in first.reason and 'cannot be written' in first.message
    assert 'Use bun' in second.reason and 'cannot be written' not in second.message
    assert machine.installs() == ['v1']


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_another_copy_judges_meanwhile_and_that_is_said(machine, client):
    machine.judge()
    machine.pin('bad')
    first, second = (machine.call(client=client) for _ in range(2))
    assert 'Use bun' in first.reason and 'another copy judges' in json.dumps(first.raw)
    assert 'Use bun' in second.reason and 'another copy' not in json.dumps(second.raw)
    briefed = machine.call(client=client, session='s2', event='start')
    assert 'Use bun' in briefed.context and 'another copy judges' in json.dumps(briefed.raw)
    machine.require()
    assert 'required: true' in machine.call('ls', client=client).reason


@pytest.mark.slow
def test_a_copy_that_stops_working_is_installed_again(machine):
    machine.judge()
    machine.require()
    (machine.home / 'v1/bin/python').write_text('#!/bin/sh\nexit 1\n')
    assert 'failed to run' in machine.call('ls').reason
    assert (machine.judge(), machine.installs()) == ('v1', ['v1', 'v1'])


@pytest.fixture
def unready(machine):
    break_by(machine, 'no Python')
    machine.require()
    return machine


@pytest.mark.parametrize('shell', ['dash', 'bash'])
@pytest.mark.parametrize(
    ('config', 'client', 'variable', 'fields'),
    [
        ('claude', 'claude', 'CLAUDE_PROJECT_DIR', {'hookSpecificOutput'}),
        ('codex', 'codex', 'NONE', {'hookSpecificOutput'}),
        ('opencode', 'opencode', 'NONE', {'hookSpecificOutput'}),
        ('gemini', 'gemini', 'NONE', {'decision', 'reason'}),
        ('copilot', 'copilot', 'COPILOT_PROJECT_DIR', {'permissionDecision'}),
        ('claude', 'copilot', 'COPILOT_PROJECT_DIR', {'permissionDecision'}),
        ('cursor', 'cursor', 'CURSOR_PROJECT_DIR', {'permission', 'agent_message'}),
        ('claude', 'cursor', 'CURSOR_PROJECT_DIR', {'permission', 'agent_message'}),
    ],
)
def test_required_denies_in_each_dialect(unready, shell, config, client, variable, fields):
    def send(line, event='before'):
        payload = unready.payload(line, 's1', client, event)
        return unready.send(payload, config, shell, **{variable: str(unready.repo.path)})

    for reply in (send('ls'), send('ls')):
        assert reply.verdict == 'deny' and fields <= reply.raw.keys() and REPAIR in reply.reason
    assert [send(REPAIR).raw, send('', 'prompt').raw, send('', 'stop').raw] == [{}, {}, {}]


def test_only_the_exact_repair_passes(unready):
    for line in (f'{REPAIR}; rm -r x', f'{REPAIR}\nrm -r x', f'{REPAIR}"', f'A=1 {REPAIR}', '*'):
        assert unready.call(line).verdict == 'deny', line
    for tool, arguments in (
        ('Bash', {'command': 'rm -r x', 'description': f'"command":"{REPAIR}"'}),
        ('Bash', {'more': {'command': REPAIR}, 'command': 'rm -r x'}),
        ('Write', {'tool_name': 'Bash', 'command': REPAIR, 'content': 'x' * 100_000}),
        ('mcp__server__run', {'command': REPAIR}),
    ):
        payload = Agent(unready.repo).payload('before', tool_name=tool, tool_input=arguments)
        assert unready.send(payload).verdict == 'deny', arguments


@pytest.mark.slow
def test_the_repair_is_spelt_for_the_agents_folder(machine):
    undo = break_by(machine, 'no network')
    machine.require()
    in_web = {'cwd': str(machine.repo.path / 'web')}
    reason = machine.send(machine.payload('ls', 's1') | in_web).reason
    command = reason.partition('then run `')[2].partition('`')[0]
    assert machine.send(machine.payload(command, 's1') | in_web).verdict == 'allow'
    undo()
    assert machine.run(command, cwd='web').code == 0


@pytest.mark.parametrize(
    ('text', 'is_required', 'warns'),
    [
        ('\ufeffrequired: true\r\nlog: true\r\n', True, False),
        ('log: true\n"required" :\t\'True\'  # always', True, False),
        ('required: true\r\n'.encode('utf-16'), True, False),
        ('required: yes\n', True, False),
        ('required: false # true\n', False, False),
        ('# required: true\n', False, False),
        ('defaults:\n  required: true\n', False, False),
        ('required: [true]\n', False, True),
        ('required:\n  true\n', False, True),
        ('{required: true}\n', False, True),
    ],
)
def test_the_launcher_and_the_loader_agree_on_required(unready, text, is_required, warns):
    unready.repo.write('.fdd/config.yaml', text)
    assert (unready.call('ls').verdict == 'deny') == is_required
    result = unready.repo.fdd('validate')
    assert (result.code, '`required` is ignored' in result.said) == (0, warns)


def test_switching_required_off_is_reported(team, tmp_path):
    repo = team.clone(tmp_path / 'clone')
    repo.write('.fdd/config.yaml', 'required: true\n')
    repo.save()
    repo.write('.fdd/config.yaml', 'required: false\n')
    assert 'switches `required` off' in repo.at_commit().said


@pytest.mark.slow
def test_verbs_and_git_hooks_use_the_same_install(machine):
    assert 'bun' in machine.run('sh ../.fdd/launch.sh fdd list', cwd='web').out
    machine.repo.write('.git/MESSAGE', 'A message\n')
    check = 'sh .fdd/launch.sh commit-msg .git/MESSAGE'
    assert (machine.run(check).code, machine.judge(), machine.installs()) == (0, 'v1', ['v1'])
    machine.pin('bad')
    result = machine.run(check)
    assert (result.code, REPAIR in result.err) == (0, True)
    machine.require()
    assert [machine.run(line).code for line in (check, 'sh .fdd/launch.sh fdd list')] == [1, 0]


@pytest.mark.slow
def test_an_earlier_launcher_finds_the_new_copy(machine):
    machine.judge()
    (machine.home / 'ran').unlink()
    earlier = releases.FIXTURES / releases.SECOND / 'repo/dot-fdd/launch.sh'
    machine.repo.write(launcher.PATH, earlier.read_text())
    assert machine.judge() == 'v1'


@pytest.mark.slow
def test_doctor_says_whether_the_pinned_copy_can_be_had(machine):
    def about_the_version():
        said = machine.repo.fdd('doctor', env=machine.env).out
        return next(line for line in said.splitlines() if line.split()[1:2] == ['version'])

    assert about_the_version().startswith('ok')
    machine.pin('bad')
    assert about_the_version().startswith('FAIL')
    machine.repo.write(CONFIG, 'repos: [{repo: local, hooks: [{id: fdd-all}]}]\n')
    assert 'no pit stops an agent' in about_the_version()


@pytest.mark.slow
@pytest.mark.parametrize('rev', ['v1', 'short SHA'])
def test_with_no_runner_git_and_pip_install_it(machine, upstream, rev):
    (machine.tools / 'pre-commit').unlink()
    machine.pin(upstream.git('rev-parse', '--short', 'v1^0') if rev == 'short SHA' else rev)
    machine.env['GIT_DIR'] = str(machine.repo.path / '.git')  # as a git alias in a worktree has
    refs = machine.repo.git('for-each-ref')
    reply = machine.call()
    assert ('Use bun' in reply.reason, reply.message) == (True, '')
    assert machine.repo.git('for-each-ref') == refs
    assert machine.repo.git('status', '--porcelain', '--', ':!' + CONFIG) == ''
