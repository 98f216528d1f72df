"""OpenCode's calls, its plugin as a file, and the plugin's faults under node."""

import json
import re

import pytest

from fdd_hooks import clients
from fdd_hooks.clients import opencode
from fdd_hooks.clients.event import Edit
from fdd_hooks.gates.agent import deciding
from fdd_hooks.gates.agent.predict import edits
from fdd_hooks.support.errors import FddError
from testing.agent import Agent
from testing.repo import PROJECT

PLUGIN = opencode.CONFIG
# Sends one command through the plugin, and prints the denial and the toasts.
HOST = """
import plugin from "./plugin.mjs";
const seen = { toasts: [] };
const tui = { showToast: async ({ body }) => seen.toasts.push(body.message) };
const client = { tui, session: { get: async () => ({ data: {} }) } };
const hooks = await plugin.server({ client, directory: ".", worktree: "." });
const call = { sessionID: "s", tool: "bash" };
await hooks["tool.execute.before"](call, JSON.parse(process.argv[2])).catch((error) => {
  seen.denial = error.message;
});
setTimeout(() => process.stdout.write(JSON.stringify(seen), () => process.exit()));
"""
NPM = {'args': {'command': 'npm install'}}


@pytest.fixture
def project(guarded):
    assert guarded.fdd('generate', '--agent', 'opencode').code == 0
    return guarded


def is_stale(project):
    plugin = project.read(PLUGIN)
    return opencode.config().with_our_hooks(plugin) != plugin


def through_plugin(project, output, timeout='120000'):
    project.write('plugin.mjs', project.read(PLUGIN).replace('120000', timeout))
    project.write('host.mjs', HOST)
    return project.run('node', 'host.mjs', json.dumps(output)).json()


@pytest.mark.parametrize(
    'header', ['*** Delete File:migrations/1.sql', '*** Delete File:  migrations/1.sql \r']
)
def test_a_patch_header_is_read_as_opencode_reads_it(guarded, header):
    patch = f'*** Begin Patch\n{header}\n*** End Patch'
    assert Agent(guarded, 'opencode').call('apply_patch', patchText=patch).verdict == 'deny'


def test_a_patch_in_an_unknown_form_is_not_passed_in_silence(guarded):
    with pytest.raises(FddError, match='names no file'):
        Agent(guarded, 'opencode').call('apply_patch', patchText='--- a/migrations/1.sql')


@pytest.mark.parametrize(
    ('old', 'everywhere', 'wanted'),
    [
        ('  a(1,  2);', False, 'NEW\nb\nc a(1, 2);\n'),
        ('c  a(1,', False, '\ta(1, 2);\nb\nNEW 2);\n'),
        ('1,  2', True, '\ta(NEW);\nb\nc a(NEW);\n'),
        ('a(1, 2); b', False, '\tNEW\nc a(1, 2);\n'),
        ('a(1, 2);\nB\nc a(1, 2);', False, 'NEW\n'),
    ],
)
def test_old_text_that_differs_a_little_is_found(tmp_path, old, everywhere, wanted):
    (tmp_path / 'a').write_text('\ta(1, 2);\nb\nc a(1, 2);\n')
    edit = Edit('a')
    edit.hunks, edit.replaces_all = [(old, 'NEW')], everywhere
    assert edits.apply(edit, str(tmp_path / 'a')).decode() == wanted


@pytest.mark.parametrize(
    ('tool', 'arguments'),
    [
        ('shell', {'command': 'rm 1.sql', 'workdir': 'migrations'}),
        ('write', {'path': 'migrations/1.sql', 'content': ''}),
        ('edit', {'path': 'migrations/1.sql', 'oldString': 'a', 'newString': 'b'}),
        ('patch', {'patchText': '*** Begin Patch\n*** Delete File: migrations/1.sql\n'}),
    ],
)
def test_the_tools_of_version_2_are_judged(guarded, tool, arguments):
    assert Agent(guarded, 'opencode').call(tool, **arguments).verdict == 'deny'


@pytest.mark.parametrize(
    ('tool', 'arguments', 'verdict'),
    [
        ('execute', {'code': 'return (await fetch("https://a.example/x")).text()'}, 'deny'),
        ('execute', {'code': 'return tools.docs.fetch({page: "https://a.example/x"})'}, 'allow'),
        ('opencode_read_mcp_resource', {'server': 'docs'}, 'deny'),
        ('opencode_worktree_list', {}, 'allow'),
        ('grep', {'pattern': 'a(b', 'literal': True}, 'deny'),
        ('grep', {'pattern': 'B', 'caseSensitive': False}, 'deny'),
        ('grep', {'pattern': 'a+', 'literal': True}, 'allow'),
    ],
)
def test_what_version_2_can_reach_in_other_ways_is_judged(repo, tool, arguments, verdict):
    repo.write('secret.txt', 'a(b\n')
    repo.rule('secret', 'No.', kind='protect', paths='secret.txt', permissions={'read': 'deny'})
    repo.rule('offline', 'No.', kind='tool', tools=['web-fetch', 'mcp:*'])
    assert Agent(repo, 'opencode').call(tool, **arguments).verdict == verdict


@pytest.mark.parametrize(
    ('sent', 'typed'),
    [
        ('"fdd allow"', 'fdd allow'),
        (r'"commit as \"fix it\""', 'commit as "fix it"'),
        ('"commit"', '"commit"'),
        ('"commit it" or "push it"', '"commit it" or "push it"'),
    ],
)
def test_the_quotes_that_opencode_run_adds_are_not_the_persons(sent, typed):
    payload = {'hook_event_name': 'UserPromptSubmit', 'prompt': sent}
    assert opencode.translate(payload).prompt == typed


@pytest.mark.parametrize(('shell', 'wanted'), [('/usr/bin/pwsh', True), ('/bin/zsh', False)])
def test_the_configured_shell_picks_the_dialect(shell, wanted):
    call = {'tool_name': 'bash', 'tool_input': {'command': 'ls'}, 'shell': shell}
    assert opencode.translate({'hook_event_name': 'PreToolUse', **call}).is_powershell == wanted


def test_the_plugin_waits_longer_than_our_deadline():
    plugin = opencode.config().with_our_hooks('')
    assert int(re.search(r'TIMEOUT_MS = (\d+)', plugin)[1]) > deciding.CALL_SECONDS * 1000


@pytest.mark.parametrize(
    ('old', 'new', 'stale'),
    [
        ('\n', '\r\n', False),
        (
            '// `fdd generate` w',
            "\ufeff/* eslint-disable */\n// (c) O'Neil\n// `fdd generate` w",
            False,
        ),
        ('"', "'", False),
        ('throw new Error(denial)', '// throw new Error(denial)', True),
        ('launch.sh opencode', 'launch.sh  codex', True),
        ('export default', 'const plugin =', True),
    ],
)
def test_the_plugin_is_stale_only_when_its_meaning_is(project, old, new, stale):
    changed = project.read(PLUGIN).replace(old, new)
    (project.path / PLUGIN).write_bytes(changed.encode())
    assert project.fdd('generate', '--check').code == stale
    assert project.fdd('generate').code == 0
    assert ((project.path / PLUGIN).read_bytes().decode() != changed) == stale


@pytest.mark.clients
@pytest.mark.parametrize(
    'formatter',
    [
        'prettier --write --no-semi --single-quote --use-tabs --arrow-parens avoid',
        'prettier --write --print-width 40 --trailing-comma none --quote-props consistent',
        'prettier --write --print-width 200',
        'biome check --write',
    ],
)
def test_what_a_real_formatter_rewrote_is_not_stale(project, formatter):
    before = project.read(PLUGIN)
    result = project.run(*formatter.split(), PLUGIN)
    assert result.code == 0, result.said
    assert project.read(PLUGIN) != before
    assert not is_stale(project)


def test_a_plugin_of_the_users_own_is_neither_replaced_nor_removed(repo):
    own = 'export const Mine = async ({ $ }) => $`sh .fdd/launch.sh opencode`\n'
    repo.write(PLUGIN, own)
    result = repo.fdd('generate', '--agent', 'opencode')
    assert result.code == 1
    assert f'{PLUGIN}:1: ' in result.err and 'rename it' in result.err
    assert repo.fdd('generate', '--remove').code == 0
    assert repo.read(PLUGIN) == own


def test_doctor_says_that_version_2_refuses_an_earlier_plugin(project):
    released = PROJECT / 'tests/fixtures/69dbf79/repo'
    project.write(PLUGIN, (released / 'dot-opencode/plugins/fdd-hooks.js').read_text())
    project.write('.fdd/launch.sh', (released / 'dot-fdd/launch.sh').read_text())
    said = project.fdd('doctor').out
    assert f'OpenCode 2 refuses {PLUGIN}' in said and 'denied a probe' not in said


def test_doctor_names_a_variable_that_turns_plugins_off(project):
    said = project.fdd('doctor', env={'OPENCODE_PURE': '1'}).out
    assert '`OPENCODE_PURE` in the environment switches our hooks off' in said


@pytest.mark.parametrize(
    ('plugins', 'is_off'),
    [(['-fdd-hooks'], True), (['-*'], True), (['-*', 'fdd-hooks'], False), (['-other'], False)],
)
def test_doctor_and_the_self_guard_know_a_disabled_plugin(project, plugins, is_off):
    settings = json.dumps({'plugins': plugins})
    user_file = clients.user_files('opencode')[0]
    assert Agent(project).write(user_file, settings).verdict == ('ask' if is_off else 'allow')
    project.write('opencode.json', settings)
    assert ('in opencode.json switches our hooks off' in project.fdd('doctor').out) == is_off


@pytest.mark.clients
def test_the_plugin_throws_a_denial(project):
    seen = through_plugin(project, NPM)
    assert 'fdd blocked' in seen['denial']
    assert seen['toasts'] == []


@pytest.mark.clients
@pytest.mark.parametrize(
    ('launcher', 'output', 'shown'),
    [
        (None, {'args': {'cmd': 'npm install'}}, '`tool_input.command`'),
        (None, None, 'could not check this step'),
        ('', NPM, 'missing or damaged'),
        ('exit 2', NPM, 'missing or damaged'),
        ('echo "{"', NPM, 'could not check this step'),
        ('exec sleep 5', NPM, 'no answer in time'),
    ],
)
def test_a_fault_is_shown_and_denies_nothing(project, launcher, output, shown):
    if launcher is not None:
        project.write('.fdd/launch.sh', launcher)
    seen = through_plugin(project, output, '100' if 'sleep' in str(launcher) else '120000')
    assert 'denial' not in seen
    assert shown in seen['toasts'][0]


@pytest.mark.clients
def test_a_missing_product_is_shown(project):
    project.write('.git/fdd/product', '')
    project.write('.fdd/launch.sh', 'PATH=/usr/bin:/bin\n' + project.read('.fdd/launch.sh'))
    seen = through_plugin(project, NPM)
    assert 'denial' not in seen
    assert 'no copy of fdd-hooks' in seen['toasts'][0]
