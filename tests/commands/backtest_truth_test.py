"""`fdd backtest --sessions` counts what the live hook would have done, and each thing once."""

import hashlib
import json

import pytest

from testing import transcripts
from testing.transcripts import CLIENTS, call, sample, say

LONG_AGO = dict.fromkeys(('GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE'), '2019-01-01T00:00:00Z')
OLD_TEST, NEW_TEST = 'def test_old():\n    pass\n', 'def test_new():\n    pass\n'


def shell(line, **more):
    return call('Bash', command=line, **more)


def edit(path, old, new, **more):
    return call('Edit', file_path=f'/repo/{path}', old_string=old, new_string=new, **more)


def replay(repo, *files, pits=(), env=None):
    result = repo.fdd('backtest', *pits, '--json', '--sessions', *map(str, files), env=env)
    assert result.code == 0, result.said
    assert not any(result.json()['skipped'].values()), result.err
    return result.json()


@pytest.fixture
def session(repo, tmp_path):
    def outcome(*steps, folder='/repo', **fields):
        return replay(repo, transcripts.write(tmp_path / 'one.jsonl', folder, steps, **fields))

    return outcome


def test_it_ends_with_the_stops_for_each_100_sessions(repo, tmp_path):
    repo.rule('one', kind='command', runs=['git push'])
    repo.rule('two', kind='command', runs=['git push'])
    lines = [['git push', 'git commit -n'], ['ls'], ['ls'], ['git commit -m x']]
    files = [
        transcripts.write(tmp_path / f'{number}.jsonl', '/repo', map(shell, each))
        for number, each in enumerate(lines)
    ]

    outcome = replay(repo, *files)
    out = repo.fdd('backtest', '--sessions', *files).out

    assert (outcome['stopped'], outcome['stopped_sessions']) == (2, 1)
    assert outcome['stops_per_100_sessions'] == 50
    assert 'skips the git hooks' in outcome['self_guard']['examples'][0]['reasons'][0]
    assert out.endswith('In all, 2 stops in 1 of 4 sessions: 50 stops for each 100 sessions.\n')
    assert replay(repo, *files, pits=['one'])['stopped'] == 1


@pytest.mark.parametrize(
    ('prompts', 'stops'),
    [
        ([say('Fix it and commit.')], 0),
        ([say('<command-name>/ship</command-name>'), say('Push on.', isMeta=True)], 0),
        ([say('Commit.'), say('Caveat', isMeta=True), say('[Request interrupted by user]')], 0),
        ([say('Commit.'), say('<task-notification>Done.</task-notification>')], 0),
        ([say('Commit.'), say('Now fix the docs.')], 1),
        ([say('Commit.', isSidechain=True)], 1),
        ([say('Commit.', isCompactSummary=True)], 1),
        ([say('Commit.', promptSource='system')], 1),
    ],
)
def test_only_the_persons_prompt_asks(repo, session, prompts, stops):
    repo.rule(kind='command', runs=['git commit'], unless_asked=['commit', '/ship'])
    outcome = session(*prompts, shell('git commit -m x'))
    assert (outcome['calls'], outcome['stopped']) == (1, stops)


@pytest.mark.parametrize('client', CLIENTS)
def test_each_clients_prompt_is_heard(repo, tmp_path, client):
    repo.rule(kind='command', runs=['touch forbidden'], unless_asked=['ship'])
    (tmp_path / 'a').write_text(sample(client).read_text().replace('Do the task.', 'Ship it.'))
    assert replay(repo, sample(client))['stopped'] == 1
    assert replay(repo, tmp_path / 'a')['stopped'] == 0


def test_a_question_to_the_model_is_put_once_and_is_no_stop(repo, session):
    repo.rule(kind='command', runs=['git push'], action='confirm')
    outcome = session(shell('git push'), shell('git push'))
    assert (outcome['stopped'], outcome['questioned']) == (0, 1)


def test_a_sub_agents_call_counts_once_wherever_it_is_recorded(repo, tmp_path):
    repo.rule(kind='protect', paths=['db/**'])
    own = shell('touch /repo/db/a', id='toolu_1')
    wrapped = [{'type': 'progress', 'data': {'message': record}} for record in own]
    parent = transcripts.write(tmp_path / 'a.jsonl', '/repo', [say('Go.'), wrapped])
    child = transcripts.write(
        tmp_path / 'b.jsonl', '/repo/web', [own], sessionId='a', isSidechain=True
    )

    for files in ([parent], [child, parent]):
        outcome = replay(repo, *files)
        assert (outcome['sessions'], outcome['calls'], outcome['stopped']) == (1, 1, 1)


@pytest.mark.parametrize('second_id', ['a', 'fork'])
def test_a_saved_or_forked_session_counts_once_and_keeps_its_past(repo, tmp_path, second_id):
    repo.rule(kind='command', runs=['git push'], unless_ran='^pytest')
    lines = ['git push', 'pytest', 'git push', 'ls']
    steps = [shell(line, id=f'toolu_{number}') for number, line in enumerate(lines)]
    first = transcripts.write(tmp_path / 'a.jsonl', '/repo', [*steps[:2], steps[3]])
    second = transcripts.write(tmp_path / 'b.jsonl', '/repo', steps[:3], sessionId=second_id)

    outcome = replay(repo, first, second)

    assert (outcome['sessions'], outcome['calls'], outcome['stopped']) == (1, 4, 1)


@pytest.mark.slow
@pytest.mark.parametrize('dates', [LONG_AGO, None], ids=['with a base', 'before all history'])
def test_only_a_test_that_the_session_met_is_lost(repo, session, dates):
    repo.write('test_a.py', OLD_TEST)
    repo.fdd('pack', 'add', 'honest-tests')
    repo.save(env=dates)
    added = edit('test_a.py', OLD_TEST, OLD_TEST + NEW_TEST, result={'originalFile': OLD_TEST})
    moved = call('Write', file_path='/repo/test_b.py', content=OLD_TEST, result={'type': 'create'})

    assert session(added, edit('test_a.py', NEW_TEST, ''))['stopped'] == 0
    assert session(added, edit('test_a.py', OLD_TEST + NEW_TEST, ''))['stopped'] == 1
    assert session(moved, edit('test_a.py', OLD_TEST, ''))['stopped'] == 0
    assert session(shell('rm test_a.py'))['stopped'] == 1


def test_a_file_that_is_gone_today_was_there_to_remove(repo, session):
    repo.rule(kind='protect', paths=['db/**'], permissions={'delete': 'deny'})
    repo.write('db/old/a.sql')
    repo.save(env=LONG_AGO)
    repo.git('rm', '-r', 'db')
    repo.save()

    for line in ('rm db/old/a.sql', 'cd db && git rm -r old', 'rm -rf /repo/db'):
        assert session(shell(line), shell(line))['stopped'] == 1, line
    assert session(shell('rm -f db/absent.sql; git rm --cached -r db'))['stopped'] == 0


def test_a_yes_counts_as_it_would_have(repo, session):
    repo.rule(kind='protect', paths=['a.py'], action='ask')
    write = call('Write', file_path='/repo/a.py', content='new')
    bypass = say('Go.', permissionMode='bypassPermissions')
    denied = call('Write', file_path='/repo/a.py', content='new', fails=True)

    assert session(say('Go.'), write, write)['stopped'] == 1
    assert session(say('Go.'), write, say('Again.'), write)['stopped'] == 2
    assert session(bypass, write, write)['stopped'] == 2
    assert session(bypass, denied, say('fdd allow'), write)['stopped'] == 1


def test_a_repeat_of_a_denied_act_is_told_apart(repo, session, tmp_path):
    repo.rule(kind='protect', paths=['db/**'])
    first, second = shell('touch db/a'), shell('touch db/b')

    outcome = session(say('Go.'), first, first, second, say('Again.'), first)
    out = repo.fdd('backtest', '--sessions', str(tmp_path / 'one.jsonl')).out

    assert (outcome['stopped'], outcome['repeats']) == (4, 1)
    assert outcome['stopped_sessions_per_100'] == 100
    assert 'there are 300 for each 100 sessions' in out


FAILED_POP = {'stderr': 'error: Your local changes would be overwritten by merge:'}
CHANGE = edit('a.py', 'text', 'new', result={'originalFile': 'text\n'})


@pytest.mark.slow
def test_an_edit_that_the_index_has_is_no_sure_loss(repo, session):
    repo.write('a.py')
    repo.fdd('pack', 'add', 'git-safety')
    repo.save()
    add = shell('git add a.py')
    for steps, sure in [
        ([add, shell('git restore a.py')], 0),
        ([add, shell('git checkout -- a.py')], 0),
        ([add, shell('git restore --source HEAD a.py')], 0),
        ([shell("git add '*.py'"), shell('git checkout .')], 0),
        ([shell('git add -A && git checkout -- .')], 0),
        ([shell('git checkout a.py')], 1),
        ([shell('git add b.py'), shell('git restore a.py')], 1),
        ([add, CHANGE, shell('git restore a.py')], 1),
        ([add, shell('git restore -SW a.py')], 1),
        ([add, shell('git checkout HEAD -- a.py')], 1),
        ([add, shell('git reset --hard')], 1),
    ]:
        assert session(CHANGE, *steps)['stopped'] == sure, steps


@pytest.mark.slow
def test_a_loss_is_sure_only_where_the_transcript_shows_it(repo, session, tmp_path):
    repo.write('a.py')
    repo.write('.gitignore', '.env\n')
    for pack in ('git-safety', 'secrets'):
        repo.fdd('pack', 'add', pack)
    repo.save()
    drop, restore, copy = shell('git stash drop'), shell('git restore .'), shell('echo A=1 > .env')

    for steps, sure, uncertain in [
        ([shell('git stash pop', fails=True, result=FAILED_POP), shell('git status'), drop], 1, 0),
        ([shell('git stash apply'), drop], 0, 1),
        ([CHANGE, restore], 1, 0),
        ([CHANGE, shell('git commit -am x'), restore], 0, 1),
        ([CHANGE, say('I have committed.'), restore], 0, 1),
        ([shell('echo A=1 >> .env')], 0, 0),
        ([shell('rm .env')], 0, 1),
        ([shell('cat .env', result={'stdout': 'A=1'})], 1, 0),
        ([shell('git diff .env')], 0, 0),
        ([shell('cat .env 2>/dev/null')], 0, 1),
        ([copy, shell('cat .env', result={'stdout': 'A=1'}), shell('rm .env')], 0, 1),
        ([shell('cp gone.example .env'), shell('rm .env')], 0, 2),
        ([shell('git clone ../x.git /gone'), shell('cd /gone; git reset --hard')], 0, 0),
        ([shell('git clone /repo /gone'), shell('cd /gone && git reset --hard')], 0, 1),
        ([shell('ls'), [each | {'cwd': '/gone'} for each in shell('git push -f')]], 0, 1),
        ([copy, say('Go on.'), shell('rm .env')], 1, 1),
    ]:
        outcome = session(*steps)
        assert (outcome['stopped'], outcome['uncertain']) == (sure, uncertain), str(steps[-1])
    out = repo.fdd('backtest', '--sessions', str(tmp_path / 'one.jsonl')).out
    assert 'For 1 more call, the transcript cannot show the state' in out


def test_a_transcript_from_windows_is_moved_here(repo, session):
    repo.rule(kind='protect', paths=['db/**'])
    outcome = session(
        call('Write', file_path='c:\\Users\\Me\\my app\\db\\a.sql', content=''),
        shell('touch "C:\\Users\\Me\\my app\\db\\b"'),
        shell('cd "/c/users/me/my app" && touch db/c'),
        call('PowerShell', command='Set-Content db\\d one'),
        call('Write', file_path='C:\\Users\\Me\\my app2\\db\\e.sql', content=''),
        folder='C:\\Users\\Me\\my app',
    )
    found = [each['findings'][0]['path'] for each in outcome['pits'][0]['examples']]
    assert sorted(found) == ['db/a.sql', 'db/b', 'db/c', 'db/d']


@pytest.mark.parametrize(('indent', 'encoding'), [(2, 'utf-8'), (None, 'utf-8'), (2, 'utf-16')])
def test_geminis_one_document_is_found_and_read(repo, tmp_path, indent, encoding):
    repo.rule(kind='protect', paths=['db/**'])
    digest = hashlib.sha256(str(repo.path).encode()).hexdigest()
    use = {'name': 'write_file', 'args': {'file_path': 'db/a', 'content': ''}, 'status': 'success'}
    messages = [{'type': 'user', 'content': 'Go.'}, {'type': 'gemini', 'toolCalls': [use]}]
    document = {'sessionId': 'a', 'projectHash': digest, 'messages': messages}
    path = tmp_path / f'.gemini/tmp/{digest}/chats/session-a.json'
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(document, indent=indent), encoding)

    outcome = replay(repo, env={'GEMINI_CLI_HOME': str(tmp_path)})

    assert (outcome['sessions'], outcome['calls'], outcome['stopped']) == (1, 1, 1)
