"""`fdd backtest --sessions`. tests/clients/replay_test.py compares it with the live hooks."""

import hashlib
import json
import re

import pytest

from fdd_hooks.clients.transcripts import records
from fdd_hooks.evidence.replay import sources
from testing import transcripts
from testing.transcripts import CLIENTS, call, sample

LONG_AGO = dict.fromkeys(('GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE'), '2019-01-01T00:00:00Z')
PUSH, TEST = call('Bash', command='git push'), call('Bash', command='pytest')


def replay(repo, *files, env=None):
    result = repo.fdd('backtest', '--json', '--sessions', *map(str, files), env=env)
    assert result.code == 0, result.said
    return result.json()


def stops(outcome):
    return {pit['id']: pit['stopped'] for pit in outcome['pits']}


@pytest.fixture
def stopped(repo, tmp_path):
    """How many of these calls, recorded in another folder, the one pit stops."""

    def count(*calls, **fields):
        outcome = replay(repo, transcripts.write(tmp_path / 'one.jsonl', '/repo', calls, **fields))
        assert outcome['calls'] == len(calls)
        return stops(outcome)['rule']

    return count


@pytest.mark.parametrize('client', CLIENTS)
def test_each_call_of_a_real_transcript_is_judged_once(repo, client):
    repo.rule('denied', kind='command', runs=['touch forbidden'])
    repo.rule('read', kind='protect', paths=['src/**'], permissions={'read': 'deny'})
    repo.rule('text', kind='content', pattern='x = 2')
    repo.rule('mcp', kind='tool', tools=['mcp:team-db/run_query'])
    repo.rule('passed', kind='command', runs=['sleep'], unless_ran='echo hi', since='session')
    repo.rule('failed', kind='command', runs=['sleep'], unless_ran='exit 3', since='session')
    repo.rule('voided', kind='command', runs=['sleep'], unless_ran='echo hi')
    repo.rule('called', kind='command', runs=['sleep'], unless_called='mcp:team-db/*')
    repo.rule('uncalled', kind='command', runs=['sleep'], unless_called='mcp:docs/*')
    repo.write('src/app.py', 'x = 2\n')
    repo.save()

    outcome = replay(repo, sample(client))

    assert (outcome['sessions'], outcome['calls']) == (1, 7)
    assert not any(outcome['skipped'].values())
    once = dict.fromkeys(('denied', 'read', 'text', 'mcp', 'failed', 'voided', 'uncalled'), 1)
    assert stops(outcome) == once | {'passed': 0, 'called': 0}


def record_in(home, client, folder):
    name = re.sub(r'\W', '-', str(folder))
    path = (
        home
        / {
            'claude': f'projects/{name}/a.jsonl',
            'codex': f'sessions/2026/01/02/rollout-{name}.jsonl',
            'copilot': f'session-state/{name}/events.jsonl',
            'gemini': f'.gemini/tmp/{name}/chats/session-a.jsonl',
        }[client]
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(sample(client).read_text().replace('/repo', str(folder)))
    if client == 'gemini':
        (path.parent.parent / '.project_root').write_text(str(folder))


@pytest.mark.parametrize(
    ('client', 'variable'),
    [
        ('claude', 'CLAUDE_CONFIG_DIR'),
        ('codex', 'CODEX_HOME'),
        ('copilot', 'COPILOT_HOME'),
        ('gemini', 'GEMINI_CLI_HOME'),
    ],
)
def test_only_this_repositorys_sessions_are_found(repo, tmp_path, client, variable):
    repo.save()
    repo.git('worktree', 'add', str(tmp_path / 'linked'))
    repo.git('init', 'nested')
    repo.rule(kind='protect', paths=['src/**'])
    own = (repo.path, repo.path / 'sub', tmp_path / 'linked')
    for folder in (*own, f'{repo.path}-other', repo.path / 'nested'):
        record_in(tmp_path / 'home', client, folder)

    outcome = replay(repo, env={variable: str(tmp_path / 'home')})

    assert outcome['calls'] == 7 * len(own)
    assert {each['findings'][0]['path'] for each in outcome['pits'][0]['examples']} == {
        'src/app.py'
    }
    assert 'Found no session' in repo.fdd('backtest', '--sessions').out


def test_a_sub_agent_shares_its_parents_past_and_another_session_does_not(repo, tmp_path):
    repo.rule(kind='command', runs=['git push'], unless_ran='^pytest')
    files = [
        transcripts.write(tmp_path / f'{n}.jsonl', '/repo', [each], sessionId=id, timestamp=time)
        for n, each, id, time in [
            (1, PUSH, 'a', '2020-01-01T00:00:02Z'),
            (2, TEST, 'a', '2020-01-01T00:00:01Z'),
            (3, PUSH, 'b', '2020-01-01T00:00:03Z'),
        ]
    ]

    [pit] = replay(repo, *files)['pits']

    assert [each['transcript'] for each in pit['examples']] == [files[2]]


def test_a_tool_call_counts_until_an_edit_and_only_if_it_succeeded(repo, stopped):
    repo.rule(kind='command', runs=['git push'], unless_called='mcp:ci/*')
    edit = call('Write', file_path='/repo/a.py', content='a')

    assert stopped(edit, call('mcp__ci__test'), PUSH) == 0
    assert stopped(call('mcp__ci__test'), edit, PUSH) == 1
    assert stopped(call('mcp__ci__test', fails=True), PUSH) == 1


def test_a_file_may_not_grow_past_its_limit(repo, stopped):
    repo.rule(kind='size', max_lines=2)
    write = {'file_path': '/repo/a.py', 'content': '1\n2\n3\n'}

    assert stopped(call('Write', **write, result={'originalFile': '1\n'})) == 1
    assert stopped(call('Write', **write, result={'originalFile': '1\n2\n3\n4\n'})) == 0


def test_an_ignored_file_voids_no_run(repo, stopped):
    repo.rule(kind='command', runs=['git push'], unless_ran='^pytest')
    repo.write('.gitignore', '*.log\n')

    assert stopped(TEST, call('Bash', command='date > a.log'), PUSH) == 0
    assert stopped(TEST, call('Bash', command='date > a.txt'), PUSH) == 1


def test_an_edit_is_judged_on_the_text_that_it_met(repo, stopped):
    repo.rule(kind='content', pattern='TODO')
    repo.write('a.py', 'TODO\n')
    repo.save()
    write = {'file_path': '/repo/a.py', 'content': 'TODO\nmore\n'}

    assert stopped(call('Write', **write, result={'originalFile': 'clean\n'})) == 1
    assert stopped(call('Bash', command='echo TODO > /repo/a.py')) == 1
    repo.write('a.py', 'clean\n')
    assert stopped(call('Write', **write, result={'originalFile': 'TODO\n'})) == 0


def test_a_file_that_was_merged_later_was_still_a_draft(repo, stopped):
    repo.rule(kind='protect', paths=['db/**'], permissions={'update': 'deny'})
    repo.write('db/old.sql')
    repo.save(env=LONG_AGO)
    repo.write('db/new.sql')
    repo.save()

    for name, expected in (('old', 1), ('new', 0)):
        edit = call('Edit', file_path=f'/repo/db/{name}.sql', old_string='a', new_string='b')
        assert stopped(edit) == expected


def test_a_call_is_judged_on_the_branch_that_it_was_made_on(repo, stopped):
    repo.pit('rule', 'scope: {branch: release}\ntrigger: [{kind: command, runs: [git push]}]')
    repo.save()

    assert stopped(PUSH, gitBranch='main') == 0
    assert stopped(PUSH, gitBranch='release') == 1
    assert stopped(PUSH, call('Bash', command='git switch -c release'), PUSH) == 1


def test_geminis_folder_is_told_by_its_hash(repo, tmp_path):
    repo.rule(kind='protect', paths=['src/**'])
    use = {'name': 'write_file', 'args': {'file_path': '/far/away/src/a.py', 'content': ''}}
    rows = [
        {'projectHash': hashlib.sha256(b'/far/away').hexdigest()},
        {'type': 'gemini', 'toolCalls': [use]},
    ]
    (tmp_path / 'a').write_text('\n'.join(map(json.dumps, rows)))

    assert stops(replay(repo, tmp_path / 'a')) == {'rule': 1}


@pytest.mark.parametrize(
    ('asked', 'expected'),
    [
        (
            {'name': 'exec', 'input': "await tools.exec_command({tty: true, cmd: 'git\\x20push'})"},
            1,
        ),
        ({'name': 'exec', 'input': 'await tools.exec_command({\n  cmd: `git push`,\n})'}, 1),
        ({'name': 'exec', 'input': 'text("tools.exec_command({cmd: `git push`})")'}, 0),
        ({'name': 'exec', 'input': 'await tools.exec_command({cmd: "git push" + rest})'}, 0),
        ({'name': 'exec_command', 'arguments': '{"cmd": "git push"}'}, 1),
        ({'name': 'shell', 'arguments': '{"command": ["bash", "-lc", "git push"]}'}, 1),
    ],
)
def test_a_command_that_codex_denied_is_read_from_the_request(repo, tmp_path, asked, expected):
    repo.rule(kind='command', runs=['git push'])
    denial = {'type': 'function_call_output', 'output': 'Command blocked by PreToolUse hook: no'}
    bodies = [{'type': 'item_completed'}, {'type': 'function_call', **asked}, denial]
    rows = [json.dumps({'type': 'response_item', 'payload': body}) for body in bodies]
    (tmp_path / 'a').write_text('\n'.join(rows))

    assert stops(replay(repo, tmp_path / 'a')) == {'rule': expected}


def test_nothing_is_run_or_kept(repo, stopped):
    repo.rule(kind='command', runs=['git push'], unless_ran='^pytest')
    repo.rule('required', kind='change', when_changed=['**'], must_run=['touch ran'])
    repo.save()
    repo.fdd('explain', 'a')  # fills the caches of the pits and of the base
    before = set(repo.path.rglob('*'))

    assert stopped(TEST, call('Bash', command='touch ran'), PUSH) == 1
    assert set(repo.path.rglob('*')) == before


@pytest.mark.parametrize('encoding', ['utf-8', 'utf-8-sig', 'utf-16'])
def test_bad_lines_are_skipped_and_counted(repo, tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(records, 'LONGEST_LINE', 5000)
    repo.rule(kind='command', runs=['touch forbidden'])
    odd = ['{"type": "novel"}', '[1]', '', 'x' * 12_000, *map(json.dumps, call('Bash', command=5))]
    content = '\n'.join([*odd, sample('claude').read_text(), '{"type": "assis'])
    (tmp_path / 'a').write_text(content, encoding, newline='\r\n')

    outcome = replay(repo, tmp_path / 'a')

    assert (outcome['calls'], stops(outcome)) == (7, {'rule': 1})
    assert outcome['skipped'] == {
        'transcripts': 0,
        'unknown_records': 1,
        'damaged_lines': 2,
        'huge_lines': 1,
        'unjudged_calls': 1,
    }


def spoilt(value):
    """Each copy of a record in which one value has the wrong type."""
    yield from ([[]], {'a': None}, 7)
    if isinstance(value, dict):
        yield from (value | {key: bad} for key in value for bad in spoilt(value[key]))
    elif isinstance(value, list) and value:
        yield from ([bad] for bad in spoilt(value[0]))


@pytest.mark.parametrize('client', CLIENTS)
def test_no_value_of_the_wrong_type_ends_the_replay(repo, tmp_path, client):
    repo.rule(kind='command', runs=['touch forbidden'])
    good = list(map(json.loads, sample(client).read_text().splitlines()))
    bad = [each for record in good for each in spoilt(record)]
    (tmp_path / 'a').write_text('\n'.join(map(json.dumps, good + bad)))

    assert stops(replay(repo, tmp_path / 'a'))['rule'] >= 1


def test_a_huge_or_foreign_file_is_named_and_skipped(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, 'LARGEST_TRANSCRIPT', 1000)
    repo.rule(kind='command', runs=['git push'])
    repo.write('notes.txt')
    small = transcripts.write(tmp_path / 'a.jsonl', '/repo', [PUSH])

    result = repo.fdd('backtest', '--sessions', str(sample('codex')), 'notes.txt', small)

    assert 'codex.jsonl: it is larger' in result.err
    assert 'notes.txt: it is no transcript' in result.err
    assert 'Skipped 2 transcripts.\nrule: would have stopped 1 of 1 call (100.0%)' in result.out
    assert repo.fdd('backtest', '--sessions', 'notes.txt').code == 1


def test_a_transcripts_text_stays_text(repo, tmp_path):
    repo.rule(kind='command', runs=['git push'])
    line = 'git push "\x1b[2J\n::error::\u202e\ud800"'
    path = transcripts.write(tmp_path / 'a.jsonl', '/repo', [call('Bash', command=line)])

    out = repo.fdd('backtest', 'rule', '--sessions', path).out

    assert r'claude: git push "\x1b[2J\n::error::\u202e\ud800"' in out
    assert out.replace('\n', '').isprintable()


def test_each_sort_of_backtest_points_to_the_other(repo):
    repo.rule('typed', kind='tool', tools=['web-fetch'])
    repo.rule('required', kind='change', when_changed=['a'], must_change=['b'])
    repo.save()

    assert '`fdd backtest typed --sessions`' in repo.fdd('backtest', 'typed', 'required').out
    assert 'Leave out `--sessions`' in repo.fdd('backtest', '--sessions', str(sample('codex'))).out
    assert 'goes before `--sessions`' in repo.fdd('backtest', '--sessions', 'typed').err


def test_a_recorded_folder_with_a_space_is_followed_however_it_is_quoted(repo, tmp_path):
    repo.rule(kind='protect', paths=['db/**'])
    lines = ('touch /my\\ app/db/a', 'touch "/my app/db/b"', 'touch /my\\ app2/db/c')
    calls = [call('Bash', command=line) for line in lines]
    path = transcripts.write(tmp_path / 'one.jsonl', '/my app', calls)
    assert stops(replay(repo, path)) == {'rule': 2}
