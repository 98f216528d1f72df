"""The adapters: recorded payloads go in, and replies that each client honours come out."""

import json

import pytest

from fdd_hooks import clients
from fdd_hooks.clients import codex_transcript
from fdd_hooks.gates.agent import interceptor
from testing import payloads
from testing.agent import Agent
from testing.repo import process_state


@pytest.fixture
def project(repo):
    for name in ('a', 'b', 'c'):
        repo.write(f'src/{name}.txt', 'alpha\none\n')
    repo.write('n.ipynb', json.dumps({'cells': [{'id': 'c1', 'source': ['x=1\n', 'y=1']}]}))
    repo.rule('unrelated', 'No.', kind='command', pattern='^never')
    repo.save()
    return repo


def answer(repo, name, **changes):
    payload = {**payloads.load(name, repo.path), 'session_id': 's1', **changes}
    with process_state(repo.path, {}):
        reply = interceptor.answer(payload, clients.get(name.partition('/')[0]))
    return json.loads(reply or '{}')


def specific(event, **fields):
    return {'hookSpecificOutput': {'hookEventName': event, **fields}}


def denial(name, reason):
    if name.startswith('gemini'):
        return {'decision': 'deny', 'reason': reason, 'systemMessage': reason}
    return specific('PreToolUse', permissionDecision='deny', permissionDecisionReason=reason)


@pytest.mark.parametrize('name', payloads.NAMES)
def test_the_client_is_known_by_its_payload(name):
    if name != 'gemini/Notification':  # not an event of ours, whoever sent it
        assert clients.identify(None, payloads.load(name)) is clients.get(name.partition('/')[0])


BRIEFED = ('SessionStart', 'copilot/UserPromptSubmit-subagent', 'gemini/BeforeTool-invoke_agent')


@pytest.mark.parametrize(
    'name', [name for name in payloads.NAMES if not any(part in name for part in BRIEFED)]
)
def test_no_objection_is_an_empty_reply(project, name):
    assert answer(project, 'claude/UserPromptSubmit') == {}
    assert answer(project, name) == {}


@pytest.mark.parametrize(
    ('name', 'line'),
    [
        ('claude/PreToolUse-Bash', 'echo hi'),
        ('claude/PreToolUse-Monitor', 'touch mon'),
        ('codex/PreToolUse-Bash', 'echo hi'),
        ('codex/PreToolUse-Bash-subfolder', 'pwd'),
        ('gemini/BeforeTool-run_shell_command', 'echo hi'),
        ('gemini/BeforeTool-run_shell_command-subfolder', 'pwd'),
    ],
)
def test_a_denied_command(project, name, line):
    project.rule('quiet', 'Hush.', kind='command', pattern=f'^{line}')
    way = 'Next: Do not work around this rule.'
    assert answer(project, name) == denial(name, f'fdd blocked: quiet\n  {line}\n  Hush.\n  {way}')


@pytest.mark.parametrize(
    ('name', 'place'),
    [
        ('claude/PreToolUse-Edit', 'src/a.txt: would be updated'),
        ('claude/PreToolUse-Write', 'new.txt: would be created'),
        ('claude/PreToolUse-NotebookEdit', 'n.ipynb: would be updated'),
        ('claude/PreToolUse-Read', 'src/a.txt: would be read'),
        ('claude/PreToolUse-Grep', 'src/a.txt: would be read'),
        ('codex/PreToolUse-apply_patch-update', 'src/a.txt: would be updated'),
        ('codex/PreToolUse-apply_patch-heredoc', 'src/viashell.txt: would be created'),
        ('codex/PreToolUse-apply_patch-add-move-delete', 'd/new.txt: would be created'),
        ('codex/PreToolUse-apply_patch-add-move-delete', 'src/b.txt: would be deleted'),
        ('codex/PreToolUse-apply_patch-add-move-delete', 'src/moved.txt: would be created'),
        ('codex/PreToolUse-apply_patch-add-move-delete', 'src/c.txt: would be deleted'),
        ('codex/PreToolUse-view_image', 'src/a.txt: would be read'),
        ('gemini/BeforeTool-replace', 'src/a.txt: would be updated'),
        ('gemini/BeforeTool-write_file', 'new.txt: would be created'),
        ('gemini/BeforeTool-read_file', 'src/a.txt: would be read'),
    ],
)
def test_a_denied_file(project, name, place):
    project.write('src/a.txt', 'alpha\nbeta\n')
    denied = dict.fromkeys(('create', 'update', 'delete', 'read'), 'deny')
    project.rule(
        'mine', 'Hands off.', kind='protect', paths=place.split(':')[0], permissions=denied
    )
    reply = answer(project, name)
    reason = reply.get('reason') or reply['hookSpecificOutput']['permissionDecisionReason']
    assert reply == denial(name, reason)
    assert reason.startswith(f'fdd blocked: mine\n  {place}')


def test_gemini_runs_a_command_in_its_dir_path(project):
    project.rule(kind='protect', paths='src/a.txt')
    agent = Agent(project, 'gemini')
    assert agent.call('run_shell_command', command='rm a.txt', dir_path='src').verdict == 'deny'
    assert agent.call('run_shell_command', command='rm a.txt').verdict == 'allow'


def test_a_warning(project):
    project.rule('quiet', 'Hush.', kind='command', pattern='^echo', action='warn')
    said = 'fdd warning: quiet\n  echo hi\n  Hush.'
    both = {**specific('PreToolUse', additionalContext=said), 'systemMessage': said}
    assert answer(project, 'claude/PreToolUse-Bash') == both
    assert answer(project, 'codex/PreToolUse-Bash') == both
    assert answer(project, 'gemini/BeforeTool-run_shell_command') == {'systemMessage': said}
    after = answer(project, 'gemini/AfterTool-run_shell_command')
    assert after == specific('AfterTool', additionalContext=said)


def test_gemini_shows_a_warning_once_beside_a_denial(project):
    project.rule('quiet', 'Hush.', kind='command', pattern='^echo', action='warn')
    project.rule('private', 'No.', kind='command', pattern='^env')
    reply = answer(project, 'gemini/BeforeTool-run_shell_command')
    assert reply['systemMessage'].count('Hush.') == reply['reason'].count('Hush.') == 1


def test_only_claude_code_in_a_mode_that_prompts_can_ask(project):
    project.rule('quiet', 'Hush.', kind='command', pattern='^echo', action='ask')
    said = 'fdd needs approval: quiet\n  echo hi\n  Hush.'
    assert answer(project, 'claude/PreToolUse-Bash') == specific(
        'PreToolUse',
        permissionDecision='ask',
        permissionDecisionReason=said,
        additionalContext=said,
    )
    line = 'env > ../shellenv.txt; echo hi'
    shown = f'{said}\nfdd stopped this: {line}\nTo let it through once, reply `fdd allow`.'
    said += (
        '\n\nfdd: this needs a person, and nobody can be asked here. Do not work around it. '
        'End your turn, and ask the user to reply `fdd allow`; then repeat exactly this call. '
        f'Or the user can run it themselves: {line}'
    )
    name = 'claude/PreToolUse-Bash'
    denied = {**denial(name, said), 'systemMessage': shown}
    for mode in ('bypassPermissions', 'dontAsk', 'one from the future'):
        assert answer(project, name, permission_mode=mode) == denied
    assert answer(project, 'codex/PreToolUse-Bash') == denied
    reply = answer(project, 'gemini/BeforeTool-run_shell_command')
    assert (reply['decision'], reply['reason']) == ('deny', said)


@pytest.mark.parametrize(
    ('start', 'stop', 'word'),
    [
        ('claude/UserPromptSubmit', 'claude/Stop', 'block'),
        ('codex/UserPromptSubmit', 'codex/Stop', 'block'),
        ('gemini/BeforeAgent', 'gemini/AfterAgent', 'deny'),
    ],
)
def test_a_send_back(project, start, stop, word):
    project.rule(kind='protect', paths='src/a.txt')
    answer(project, start)
    project.write('src/a.txt', 'rewritten\n')
    reply = answer(project, stop)
    shown = {'systemMessage': reply['reason']} if stop.startswith('gemini') else {}
    assert reply == {'decision': word, 'reason': reply['reason'], **shown}
    assert 'src/a.txt' in reply['reason']


@pytest.mark.parametrize(
    'name', ['claude/PostToolUse-Grep', 'gemini/AfterTool-grep_search', 'gemini/AfterTool-glob']
)
def test_the_files_that_a_search_found_bring_their_notes(project, name):
    project.rule('tip', 'Look twice.', kind='ai-context', when_touching='src/a.txt')
    event = name.partition('/')[2].partition('-')[0]
    said = 'fdd note on src/a.txt: tip\nLook twice.'
    assert answer(project, name) == specific(event, additionalContext=said)


def test_a_notebook_edit_is_judged_on_the_lines_that_it_adds(project):
    project.rule(kind='content', pattern='^[xz]=')
    agent, cell = Agent(project), {'notebook_path': str(project.path / 'n.ipynb'), 'cell_id': 'c1'}
    assert agent.call('NotebookEdit', **cell, new_source='x=1\ny=2').verdict == 'allow'
    assert agent.call('NotebookEdit', **cell, new_source='x=1\nz=2').verdict == 'deny'
    assert agent.call('NotebookEdit', **cell, new_source='z=2', edit_mode='delete').raw == {}


ADD = '*** Add File: new.txt\n+fine\n'
SWAP = '@@\n-one\n+two\n'


@pytest.mark.parametrize(
    ('body', 'place'),
    [
        (f'{ADD}*** Update File: src/b.txt\n{SWAP}*** Delete File: src/c.txt\n', None),
        (f'{ADD}*** Update File: src/b.txt\n{SWAP}*** Update File: src/a.txt\n{SWAP}', 'src/a.txt'),
        (f'{ADD}*** Delete File: src/a.txt\n'.replace('\n', '\r\n'), 'src/a.txt'),
        (f'{ADD}  *** Delete File: ./src/../src/a.txt  \n', 'src/a.txt'),
        (f'*** Update File: src/a.txt\n*** Move to: z.txt\n{SWAP}', 'src/a.txt'),
        (f'*** Update File: src/b.txt\n*** Move to: src/a.txt\n{SWAP}', 'src/a.txt'),
        (f'{ADD}*** Add File: with space.txt\n+fine\n+TODO\n', 'with space.txt:2'),
        (f'{ADD}*** Update File: src/b.txt\n@@\n alpha\n+TODO\n one\n', 'src/b.txt:2'),
        ('*** Update File: src/b.txt\n@@ alpha\n one\n+TODO\n*** End of File\n', 'src/b.txt:3'),
        ('*** Update File: src/b.txt\n*** Move to: z.txt\n@@\n-one\n+TODO\n', 'z.txt:2'),
        ('*** Update File: old.txt\n*** Move to: z.txt\n@@\n TODO\n+more\n', None),
        ('*** Update File: old.txt\n@@\n-TODO\n+done\n', None),
        (f'{ADD}+*** Delete File: src/a.txt\n', None),
        ('*** Update File: src/b.txt\n@@\n *** Delete File: src/a.txt\n+more\n', None),
        ('', None),
        ('no patch at all\n', None),
    ],
)
def test_every_file_of_a_codex_patch_is_judged(project, body, place):
    project.write('old.txt', 'TODO\n')
    project.rule('frozen', kind='protect', paths='src/a.txt')
    project.rule('finish', kind='content', pattern='TODO')
    project.save()
    patch = f'*** Begin Patch\n{body}*** End Patch\n'
    reply = Agent(project, 'codex').call('apply_patch', command=patch)
    if place:
        assert reply.verdict == 'deny'
        assert f'\n  {place}:' in reply.reason
    else:
        assert reply.raw == {}


def succeeded(name, **changes):
    client = clients.get(name.partition('/')[0])
    return client.translate({**payloads.load(name), **changes}).succeeded


@pytest.mark.parametrize(
    ('name', 'expected'),
    [
        ('claude/PostToolUse-Bash', True),
        ('claude/PostToolUseFailure-Bash', False),
        ('claude/PostToolUse-Monitor', False),
        ('codex/PostToolUse-apply_patch', True),
        ('codex/PostToolUse-Bash', None),  # its transcript is not there
        ('gemini/AfterTool-run_shell_command', True),
        ('gemini/AfterTool-read_file', True),
        ('gemini/AfterTool-read_file-error', False),
    ],
)
def test_whether_a_recorded_call_succeeded(name, expected):
    assert succeeded(name) is expected


@pytest.mark.parametrize(
    'result',
    [
        {'interrupted': True},
        {'backgroundTaskId': 'b1'},
        {'returnCodeInterpretation': 'No matches found'},
    ],
)
def test_claude_code_reports_some_failures_as_results(result):
    assert not succeeded('claude/PostToolUse-Bash', tool_response=result)


@pytest.mark.parametrize(
    'content',
    [
        'Output: bad\nExit Code: 3\nProcess Group PGID: 1',
        'Output: Exit Code: 0\nExit Code: 1\nBackground PIDs: 2\nProcess Group PGID: 1',
        'Output: (empty)\nSignal: 9\nProcess Group PGID: 1',
        'Command was cancelled by user before it could complete.' + '\noutput' * 20,
        'Command moved to background (PID: 1). Output hidden.',
    ],
)
def test_gemini_reports_a_failure_in_the_output(content):
    result = {'llmContent': f'<untrusted_context>\n{content}\n</untrusted_context>'}
    assert not succeeded('gemini/AfterTool-run_shell_command', tool_response=result)


def record(call_id, code, output=''):
    item = {'id': call_id, 'aggregated_output': output, 'exit_code': code}
    return json.dumps({'type': 'event_msg', 'payload': {'type': 'item_completed', 'item': item}})


@pytest.mark.parametrize(
    ('lines', 'expected'),
    [
        ([record('ours', 0)], True),
        ([record('ours', 3)], False),
        ([record('other', 1), record('ours', 0, 'x\n' * 500_000), record('later', 1)], True),
        ([record('ours', 1), record('later', 0, record('ours', 0))], False),
        ([record('ours', 0), record('ours', 0)[:-9]], True),
        ([record('other', 0), '["ours"]', '\xff"ours"'], False),
    ],
)
def test_codex_tells_the_exit_code_to_its_transcript(tmp_path, lines, expected):
    transcript = tmp_path / 'rollout.jsonl'
    transcript.write_text('\n'.join(lines), 'latin-1')
    fields = {'transcript_path': str(transcript), 'tool_use_id': 'ours'}
    assert succeeded('codex/PostToolUse-Bash', **fields) is expected


def test_a_record_that_is_late_is_waited_for(tmp_path, monkeypatch):
    transcript = tmp_path / 'rollout.jsonl'
    transcript.touch()
    monkeypatch.setattr('time.sleep', lambda pause: pause and transcript.write_text(record('a', 2)))
    assert codex_transcript.exit_code(str(transcript), 'a') == 2


@pytest.mark.parametrize('client', [name for name in clients.NAMES if name != 'codex'])
def test_an_edit_whose_text_is_under_an_unknown_key_is_reported_and_judged_by_path(project, client):
    project.rule('locked', 'No.', kind='protect', paths='src/a.txt')
    project.rule('kept', 'No.', kind='protect', paths='src/b.txt', removed='alpha')
    project.save()
    agent = Agent(project, client)
    usual_payload = agent.payload

    def with_renamed_text(event, **fields):
        payload = usual_payload(event, **fields)
        arguments = payload['tool_input']
        for key in {'content', 'file_text', 'new_string', 'newString', 'new_str'} & set(arguments):
            arguments['renamed'] = arguments.pop(key)
        return payload

    assert not agent.write('src/c.txt', '').message + agent.edit('src/c.txt', 'one', '').message
    agent.payload = with_renamed_text
    for reply in (agent.write('src/b.txt', 'alpha'), agent.edit('src/b.txt', 'alpha', 'alpha')):
        assert reply.verdict == 'allow' and 'has no text at' in reply.message
    assert agent.write('src/a.txt').verdict == agent.edit('src/a.txt').verdict == 'deny'
