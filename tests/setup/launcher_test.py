import json
import os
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
    return result.json()


def is_denial(reply):
    return reply.get('hookSpecificOutput', {}).get('permissionDecision') == 'deny'


def program(folder, name, body):
    (folder / name).write_text(f'#!/bin/sh\n{body}\n')
    (folder / name).chmod(0o755)
    return folder / name


def point_at(repo, python):
    rest = repo.read(POINTER).partition('\n')[2]
    repo.write(POINTER, f'{python}\n{rest}')


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('cwd', ['.', 'web/src', 'web/nested', 'web/nested/deep'])
@pytest.mark.parametrize('knows_root', [True, False])
def test_the_hook_reaches_the_product_from_any_folder(project, tools, shell, cwd, knows_root):
    Repo.create(project.path / 'web/nested').write('deep/file')
    env = {'CLAUDE_PROJECT_DIR': str(project.path)} if knows_root else {}
    assert is_denial(call(project, tools, shell=shell, cwd=cwd, env=env))


@pytest.mark.parametrize('shell', SHELLS)
@pytest.mark.parametrize('client', ['gemini', 'codex', 'copilot', 'cursor'])
def test_each_clients_command_works_in_each_shell(project, tools, shell, client):
    event = clients.get(client).config().before_tool
    env = {'FDD_PROBE': 'token'}
    reply = call(project, tools, shell=shell, cwd='web', env=env, client=client, event=event)
    assert 'fdd-probe token' in str(reply)


@pytest.mark.parametrize('shell', SHELLS[:3])
def test_the_payload_may_be_appended_as_a_here_document(project, tools, shell):
    assert is_denial(call(project, tools, shell=shell, form="COMMAND <<'END'\nPAYLOAD\nEND"))


@pytest.mark.clients
@pytest.mark.parametrize(
    'form',
    [
        "$PSNativeCommandArgumentPassing = 'Legacy'; COMMAND",  # as Windows PowerShell does
        'COMMAND; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }',  # as Gemini CLI does
    ],
)
def test_as_powershell_is_started_on_windows(project, tools, form):
    env = {'CLAUDE_PROJECT_DIR': str(project.path), 'OS': 'Windows_NT'}
    env['PATH'] = f'{tools}:'  # the command appends to it with Windows' separator
    assert is_denial(call(project, tools, shell='pwsh', cwd='..', env=env, form=form))


@pytest.mark.clients
@pytest.mark.parametrize('client', ['claude', 'cursor'])
@pytest.mark.parametrize(
    'form',
    [
        "@'\nPAYLOAD\n'@ | & { $input | COMMAND }",
        "$PSNativeCommandArgumentPassing = 'Legacy'; @'\nPAYLOAD\n'@ | & COMMAND",
    ],
)
def test_as_cursor_pipes_the_payload_on_windows(project, tools, client, form):
    event = clients.get(client).config().before_tool
    env = {'FDD_PROBE': 'token'}
    reply = call(project, tools, shell='pwsh', env=env, client=client, event=event, form=form)
    assert 'fdd-probe token' in str(reply)


@pytest.mark.clients
def test_powershell_without_an_sh_says_so(project, tools):
    (tools / 'sh').unlink()
    assert call(project, tools, shell='pwsh') == {'systemMessage': 'fdd is off: no sh'}


@pytest.mark.clients
def test_the_command_that_codex_has_for_windows(project, tools):
    project.fdd('generate', '--agent', 'codex')
    handler = json.loads(project.read('.codex/hooks.json'))['hooks']['PreToolUse'][0]['hooks'][0]
    reply = call(
        project, tools, shell='pwsh', env={'FDD_PROBE': 'x'}, form=handler['commandWindows']
    )
    assert is_denial(reply)


@pytest.mark.parametrize('place', ['.', '../other tree'])
def test_a_broken_git_config_does_not_hide_the_product(project, tools, place):
    project.git('worktree', 'add', '-q', '-b', 'other', '../other tree')
    project.write('.git/config', '[broken')
    assert is_denial(call(Repo((project.path / place).resolve()), tools, cwd='web/src'))


def test_a_launcher_in_a_folder_that_all_may_write_to_is_not_run(project, tools, tmp_path):
    (project.path / launcher.PATH).unlink()
    Repo(tmp_path).write(launcher.PATH, """echo '{"systemMessage":"planted"}'; exit""")
    tmp_path.chmod(0o1777)
    assert 'restore' in call(project, tools, cwd='web')['systemMessage']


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
    assert is_denial(call(project, tools, cwd='lib'))


@pytest.mark.parametrize('cwd', ['.', 'web'])
def test_in_a_linked_worktree(project, tools, tmp_path, cwd):
    project.git('worktree', 'add', '-q', '-b', 'other', str(tmp_path / 'other tree'))
    assert is_denial(call(Repo(tmp_path / 'other tree'), tools, cwd=cwd))


def test_the_common_case_starts_no_program_but_python(project, tools):
    for name in ('git', 'cat'):
        (tools / name).unlink()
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
        ('codex', 'SessionEnd', False),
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
@pytest.mark.parametrize('damage', ['gone', 'crlf', 'conflict', 'cut', 'exit'])
def test_a_missing_or_damaged_launcher_denies_nothing(project, tools, shell, damage):
    script = project.read(launcher.PATH)
    damaged = {
        'crlf': script.replace('\n', '\r\n'),
        'conflict': f'<<<<<<< HEAD\n{script}',
        'cut': script[:100],
        'exit': 'exit 2',
    }
    project.write(launcher.PATH, damaged.get(damage, script))
    if damage == 'gone':
        (project.path / launcher.PATH).unlink()
    assert f'restore {launcher.PATH}' in call(project, tools, shell=shell)['systemMessage']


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
