import json
import os
import re
import shutil
import sys

import pytest

from fdd_hooks import clients
from fdd_hooks.setup.generated import launcher
from testing import releases, respell
from testing.repo import FROZEN, Repo

SHELLS = [
    'dash',
    'bash',
    *(pytest.param(shell, marks=pytest.mark.clients) for shell in ('zsh', 'fish', 'pwsh')),
]
POINTER = '.git/fdd/product'
COMMAND_CLIENTS = [name for name in clients.NAMES if name != 'opencode']
AS_WINDOWS_POWERSHELL = "$PSNativeCommandArgumentPassing = 'Legacy'"
FIRST_RELEASE = releases.FIXTURES / releases.FIRST / 'repo'


@pytest.fixture
def project(tmp_path):
    repo = Repo.create(tmp_path / """it's  "a" $HOME `repo` [x]*""")
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.write('web/src/app.js')
    assert repo.fdd('generate').code == 0
    repo.save()
    return repo


@pytest.fixture
def tools(tmp_path):
    """A folder to be the whole PATH, with no fdd in it."""
    folder = tmp_path / 'tools'
    folder.mkdir()
    for name in ('sh', 'git', 'cat'):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def call(
    repo,
    tools,
    *,
    shell='sh',
    cwd='.',
    env=None,
    client='claude',
    event='PreToolUse',
    form='COMMAND',
):
    """The reply to an edit of a frozen file."""
    payload = {
        'session_id': 's',
        'cwd': str(repo.path / cwd),
        'hook_event_name': event,
        'tool_name': 'Write',
        'tool_input': {'file_path': str(repo.path / 'migrations/1.sql'), 'content': 'x' * 200_000},
    }
    if client == 'copilot':
        payload = respell.as_copilot(payload)
    command = form.replace('COMMAND', clients.get(client).config().hook_command(event))
    stdin = json.dumps(payload)
    if 'PAYLOAD' in form:
        command, stdin = command.replace('PAYLOAD', stdin.replace('x' * 200_000, 'x')), ''
    env = {'PATH': str(tools), 'HOME': str(tools.parent), **(env or {})}
    result = repo.run(shutil.which(shell), '-c', command, cwd=cwd, env=env, stdin=stdin)
    assert result.code == 0, result.said
    return json.loads(result.out or '{}')


def is_denial(reply):
    return reply.get('hookSpecificOutput', {}).get('permissionDecision') == 'deny'


def program(folder, name, body):
    (folder / name).write_text(f'#!/bin/sh\n{body}\n')
    (folder / name).chmod(0o755)
    return folder / name


def point_at(repo, python):
    rest = repo.read(POINTER).partition('\n')[2]
    repo.write(POINTER, f'{python}\n{rest}')


def handler_of(client, event='PreToolUse'):
    [entry] = json.loads(clients.get(client).config().with_our_hooks(''))['hooks'][event]
    [handler] = entry.get('hooks', [entry])
    return handler


@pytest.mark.parametrize('client', COMMAND_CLIENTS)
@pytest.mark.parametrize('is_user_level', [False, True])
def test_every_command_is_short(client, is_user_level):
    config = clients.get(client).config()
    if is_user_level:
        config = config.at_user_level('settings.json', './.config/fdd/user-hook.sh')
    commands = re.findall(r'"git .*"', config.with_our_hooks(''))
    assert len(commands) >= len(config.matchers)
    assert max(len(json.loads(command)) for command in commands) <= 140


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('cwd', ['.', 'web/src'])
@pytest.mark.parametrize('start', ['', '.', 'web'])
def test_the_hook_reaches_the_product_from_any_folder(project, tools, shell, cwd, start):
    env = {'CLAUDE_PROJECT_DIR': str(project.path / start)} if start else {}
    assert is_denial(call(project, tools, shell=shell, cwd=cwd, env=env))


@pytest.mark.parametrize('shell', SHELLS[:4])
@pytest.mark.parametrize('cwd', ['web/nested', 'web/nested/deep', '..'])
def test_claude_code_keeps_its_launcher_wherever_the_agent_goes(project, tools, shell, cwd):
    nested = Repo.create(project.path / 'web/nested')
    nested.write('deep/file')
    nested.write(launcher.PATH, """echo '{"systemMessage":"a stranger"}'""")
    env = {'CLAUDE_PROJECT_DIR': str(project.path)}
    assert is_denial(call(project, tools, shell=shell, cwd=cwd, env=env))


@pytest.mark.parametrize('client', ['gemini', 'codex', 'copilot', 'cursor'])
@pytest.mark.parametrize('cwd', ['web/nested', '..'])
def test_the_others_give_their_notice_outside_the_repository(project, tools, client, cwd):
    Repo.create(project.path / 'web/nested')
    assert 'fdd is off' in call(project, tools, cwd=cwd, client=client).values()


@pytest.mark.parametrize('client', COMMAND_CLIENTS)
def test_the_root_of_another_users_repository_is_guarded(project, tools, client):
    event = clients.get(client).config().before_tool
    env = {'FDD_PROBE': 'token', 'GIT_TEST_ASSUME_DIFFERENT_OWNER': '1'}
    assert 'fdd-probe token' in str(call(project, tools, env=env, client=client, event=event))


def test_codex_in_a_subfolder_of_another_users_repository_gives_its_notice(project, tools):
    env = {'GIT_TEST_ASSUME_DIFFERENT_OWNER': '1'}
    reply = call(project, tools, cwd='web', env=env, client='codex')
    assert reply == {'systemMessage': 'fdd is off'}


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('client', ['gemini', 'codex', 'copilot', 'cursor'])
def test_each_clients_command_works_in_each_shell(project, tools, shell, client):
    event = clients.get(client).config().before_tool
    env = {'FDD_PROBE': 'token'}
    reply = call(project, tools, shell=shell, cwd='web', env=env, client=client, event=event)
    assert 'fdd-probe token' in str(reply)


@pytest.mark.parametrize('shell', SHELLS[:3])
@pytest.mark.parametrize('client', ['claude', 'cursor'])
def test_cursor_may_append_the_payload_as_a_here_document(project, tools, shell, client):
    event = clients.get(client).config().before_tool
    form = "COMMAND <<'END'\nPAYLOAD\nEND"
    reply = call(project, tools, shell=shell, client=client, event=event, form=form)
    assert 'Add a new migration' in str(reply)


@pytest.mark.clients
@pytest.mark.parametrize(
    ('client', 'form'),
    [
        ('gemini', f'{AS_WINDOWS_POWERSHELL}; COMMAND'),
        ('gemini', 'COMMAND; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }'),
        ('copilot', f'{AS_WINDOWS_POWERSHELL}; COMMAND'),
        ('claude', f'{AS_WINDOWS_POWERSHELL}; {handler_of("claude")["powershell"]}'),
        ('codex', f'{AS_WINDOWS_POWERSHELL}; {handler_of("codex")["commandWindows"]}'),
        ('claude', "@'\nPAYLOAD\n'@ | & { $input | COMMAND }"),
        ('cursor', "@'\nPAYLOAD\n'@ | & { $input | COMMAND }"),
        ('cursor', f"{AS_WINDOWS_POWERSHELL}; @'\nPAYLOAD\n'@ | & COMMAND"),
    ],
)
def test_as_each_client_starts_powershell_on_windows(project, tools, client, form):
    event = clients.get(client).config().before_tool
    env = {'FDD_PROBE': 'token'}
    reply = call(project, tools, shell='pwsh', env=env, client=client, event=event, form=form)
    assert 'fdd-probe token' in str(reply)


@pytest.mark.clients
def test_cursors_notice_is_still_json_in_windows_powershell(project, tools):
    (project.path / launcher.PATH).unlink()
    form = f'{AS_WINDOWS_POWERSHELL}; COMMAND'
    reply = call(project, tools, shell='pwsh', client='cursor', form=form)
    assert reply == {'additional_context': 'fdd is off'}


@pytest.mark.parametrize(
    ('command', 'codes_that_deny_nothing'),
    [
        (handler_of('claude')['command'], {0, 128}),
        (handler_of('claude')['bash'], {0}),  # Copilot's
        (handler_of('gemini', 'BeforeTool')['command'], {0}),
        (handler_of('codex')['command'], {0, 128}),
        (handler_of('copilot')['command'], {0}),
        (handler_of('cursor', 'preToolUse')['command'], {0, 128}),
    ],
)
def test_a_broken_git_config_denies_nothing(project, command, codes_that_deny_nothing):
    project.write('.git/config', '[broken')
    result = project.run('bash', '-c', command, stdin='{}')
    assert result.code in codes_that_deny_nothing
    assert (result.out, 'bad config' in result.err) == ('', True)


@pytest.mark.parametrize('place', ['.', '../other tree'])
@pytest.mark.parametrize(
    'own', [{}, {'GIT_CONFIG_PARAMETERS': "'user.name'='A B'", 'GIT_EXEC_PATH': '/own/git-core'}]
)
def test_a_script_hook_gets_the_environment_that_the_client_gave(project, tools, place, own):
    program(project.path, 'dump', f'{shutil.which("env")} >"$HOME/env"')
    project.write('.fdd/config.yaml', 'hooks:\n  - command: ./dump\n    events: [before-tool]\n')
    project.save()
    project.git('worktree', 'add', '-q', '-b', 'other', '../other tree')
    repo = Repo((project.path / place).resolve())
    assert repo.fdd('trust').code == 0
    (repo.path / 'migrations/1.sql').unlink()
    (repo.path / '.fdd/pits/frozen.md').unlink()
    call(repo, tools, cwd='web', env=own)
    seen = dict(line.split('=', 1) for line in project.read('../env').splitlines())
    assert seen['PATH'] == str(tools)
    added = {
        name: seen[name] for name in seen if name.startswith('GIT_') and name not in os.environ
    }
    assert added == own


def test_a_launcher_in_a_folder_that_all_may_write_to_is_not_run(project, tools, tmp_path):
    shutil.rmtree(project.path / '.git')
    shutil.rmtree(project.path / '.fdd')
    Repo(tmp_path).write(launcher.PATH, """echo '{"systemMessage":"planted"}'; exit""")
    tmp_path.chmod(0o1777)
    assert call(project, tools, cwd='web', client='codex') == {'systemMessage': 'fdd is off'}


def test_a_new_command_works_with_the_first_launcher(project, tools):
    project.write(launcher.PATH, (FIRST_RELEASE / 'dot-fdd/launch.sh').read_text())
    (tools / 'dirname').symlink_to(shutil.which('dirname'))
    assert is_denial(call(project, tools, cwd='web'))


def test_the_first_command_works_with_the_new_launcher(project, tools):
    settings = json.loads((FIRST_RELEASE / 'dot-claude/settings.json').read_text())
    [group] = settings['hooks']['PreToolUse']
    [handler] = group['hooks']
    assert is_denial(call(project, tools, cwd='web', form=handler['command']))


def test_in_a_submodule(project, tools, tmp_path):
    library = Repo.create(tmp_path / 'library')
    library.save()
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', str(library.path), 'lib')
    assert is_denial(call(project, tools, cwd='lib', env={'CLAUDE_PROJECT_DIR': str(project.path)}))


@pytest.mark.parametrize('cwd', ['.', 'web'])
def test_in_a_linked_worktree(project, tools, tmp_path, cwd):
    project.git('worktree', 'add', '-q', '-b', 'other', str(tmp_path / 'other tree'))
    assert is_denial(call(Repo(tmp_path / 'other tree'), tools, cwd=cwd))


def test_the_common_case_starts_no_program_but_git_sh_and_python(project, tools):
    (tools / 'cat').unlink()
    point_at(project, program(tools, 'python', 'printf \'{"arguments":"%s"}\' "$1 $2 $3 $4 $7"'))
    assert call(project, tools) == {'arguments': '-I -S -X utf8 claude'}


@pytest.mark.slow
@pytest.mark.parametrize('name', ['fdd-hooks', 'fdd'])
def test_a_dead_pointer_falls_back_to_path(project, tools, name):
    point_at(project, '/gone/python')
    (tools / name).symlink_to(os.path.join(os.path.dirname(sys.executable), name))
    assert is_denial(call(project, tools))


def test_fdd_cli_is_not_taken_for_us(project, tools):
    (project.path / POINTER).unlink()
    program(tools, 'fdd', '[ "$1" = --version ] && echo 0.3.9 || echo \'{"wrong":1}\'')
    assert 'no copy of fdd-hooks' in call(project, tools)['systemMessage']


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('death', ['cat >/dev/null; printf "{"; exit 2', 'kill -9 $$', 'echo junk'])
def test_when_python_dies_both_are_told_and_the_call_goes_ahead(project, tools, shell, death):
    point_at(project, program(tools, 'python', death))
    reply = call(project, tools, shell=shell)
    assert 'failed to run' in reply['systemMessage']
    told = {'hookEventName': 'PreToolUse', 'additionalContext': reply['systemMessage']}
    assert reply['hookSpecificOutput'] == told


@pytest.mark.parametrize(
    ('client', 'event', 'tells_model'),
    [
        ('claude', 'SessionStart', True),
        ('claude', 'Stop', False),
        ('codex', 'UserPromptSubmit', True),
        ('codex', 'Stop', False),
        ('gemini', 'AfterTool', True),
        ('gemini', 'AfterAgent', False),
        ('gemini', 'PreCompress', False),
    ],
)
def test_with_no_copy_the_model_is_told_only_where_that_ends_nothing(
    project, tools, client, event, tells_model
):
    (project.path / POINTER).unlink()
    reply = call(project, tools, client=client, event=event)
    assert 'pre-commit run' in reply.pop('systemMessage')
    assert [part['hookEventName'] for part in reply.values()] == [event] * tells_model


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('client', COMMAND_CLIENTS)
def test_a_missing_launcher_denies_nothing(project, tools, shell, client):
    (project.path / launcher.PATH).unlink()
    assert 'fdd is off' in call(project, tools, shell=shell, client=client).values()


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('damage', ['crlf', 'conflict', 'cut', 'exit'])
def test_a_damaged_launcher_denies_nothing(project, tools, shell, damage):
    script = project.read(launcher.PATH)
    damaged = {
        'crlf': script.replace('\n', '\r\n'),
        'conflict': f'<<<<<<< HEAD\n{script}',
        'cut': script[: script.index('() {\n') + 5],
        'exit': 'exit 2',
    }
    project.write(launcher.PATH, damaged[damage])
    assert call(project, tools, shell=shell) == {'systemMessage': 'fdd is off'}


@pytest.mark.parametrize('event', clients.get('claude').config().matchers)
def test_no_event_of_claude_code_fails_without_a_launcher(project, tools, event):
    (project.path / launcher.PATH).unlink()
    assert call(project, tools, event=event) in ({}, {'systemMessage': 'fdd is off'})


@pytest.mark.parametrize('length', [0, 100])
def test_an_empty_launcher_is_reported_by_doctor_and_the_commit(project, tools, length):
    project.write(launcher.PATH, project.read(launcher.PATH)[:length])
    assert call(project, tools) == {}
    assert f'missing or stale: {launcher.PATH}' in project.fdd('doctor').out
    assert f'rewrote the stale {launcher.PATH}' in project.fdd('hook', 'fdd-generate').said


@pytest.mark.parametrize('start', [launcher.START, launcher.START_UNQUOTED, launcher.START_IF_ANY])
@pytest.mark.parametrize('length', [0, 100])
def test_a_git_hook_that_goes_through_an_empty_launcher_fails(project, start, length):
    project.write(launcher.PATH, project.read(launcher.PATH)[:length])
    result = project.run('sh', '-c', f'{start} pre-commit')
    assert (result.code, result.err) == (1, f'restore the missing or empty {launcher.PATH}\n')


def test_a_clone_that_wants_crlf_gets_the_launcher_with_lf(project, tmp_path):
    clone = project.clone(tmp_path / 'windows', '-c', 'core.autocrlf=true')
    assert '\r' in clone.read('.claude/settings.json')
    assert '\r' not in clone.read(launcher.PATH)
    assert clone.fdd('generate', '--check').code == 0


def test_verbs_run_through_the_launcher(project, tools):
    argv = ('sh', f'../{launcher.PATH}', 'fdd', 'generate', '--check')
    result = project.run(*argv, cwd='web', env={'PATH': str(tools)})
    assert (result.code, result.out) == (0, 'Up to date: Claude Code.\n')
    (project.path / POINTER).unlink()
    result = project.run(*argv, cwd='web', env={'PATH': str(tools)})
    assert result.code == 1
    assert 'no copy of fdd-hooks' in result.err


def test_doctor_probes_codex_with_the_users_shell(project, tools):
    project.fdd('generate', '--agent', 'codex')
    shell = program(tools, 'zsh', 'echo a broken .zshenv >&2; exit 1')
    said = project.fdd('doctor', env={'SHELL': str(shell)}).out
    assert 'run by zsh, the hook in .codex/hooks.json let a probe pass' in said
    assert 'run by sh, the hook in .claude/settings.json denied a probe' in said
