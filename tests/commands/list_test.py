import pytest

from testing.repo import FROZEN, NO_NPM


@pytest.mark.parametrize(
    ('flags', 'ids'),
    [
        ([], ['b', 'a']),
        (['-s', 'high'], ['b']),
        (['-t', 'DB'], ['b']),
        (['-o', 'deductive'], []),
        (['--scope', 'temporary'], ['a']),
        (['--archived'], ['c']),
    ],
)
def test_filters(repo, flags, ids):
    repo.pit('a', f'{NO_NPM}    scope: {{type: temporary}}')
    repo.pit('b', f'{FROZEN}    severity: high\n    tags: [db]')
    repo.pit('c', f'{NO_NPM}    archived: true')
    assert [pit['id'] for pit in repo.fdd('list', '--json', *flags).json()] == ids
    assert all(f'[{pit_id}]' in repo.fdd('list', *flags).out for pit_id in ids)


def test_before_init_it_says_what_to_run(repo):
    result = repo.fdd('list')
    assert result.code == 1 and 'fdd init' in result.err


BLOCKS = {'agent': 'block', 'commit': 'block', 'ci': 'block'}
WARNS = dict.fromkeys(BLOCKS, 'warn')
CONTENT = {'kind': 'content', 'pattern': 'x'}
PROTECT = {'kind': 'protect', 'paths': ['a']}


@pytest.mark.parametrize(
    ('trigger', 'actions'),
    [
        (CONTENT, BLOCKS),
        (CONTENT | {'action': 'ask'}, WARNS | {'agent': 'ask'}),
        (CONTENT | {'action': 'confirm', 'gates': ['ci']}, {'ci': 'warn'}),
        (PROTECT | {'permissions': {'read': 'deny'}}, {'agent': 'block'}),
        (PROTECT | {'unless_recoverable': True}, {'agent': 'block'}),
        ({'kind': 'command', 'runs': ['git push'], 'unless_asked': ['push']}, {'agent': 'ask'}),
        ({'kind': 'branch', 'branches': ['main']}, {'agent': 'block', 'commit': 'block'}),
        ({'kind': 'change', 'when_changed': ['a']}, WARNS),
        ({'kind': 'change', 'when_changed': ['a'], 'must_change': ['b']}, BLOCKS),
        ({'kind': 'ai-context', 'when_touching': ['a']}, dict.fromkeys(BLOCKS, 'note')),
    ],
)
def test_what_a_trigger_does_at_each_gate(repo, trigger, actions):
    repo.rule('rule', 'Mind it.', **trigger)
    (shown,) = repo.fdd('list', '--json').json()[0]['triggers']
    assert (shown['actions'], shown['gates']) == (actions, list(actions))


@pytest.mark.parametrize(
    ('override', 'action', 'words'),
    [
        ('action: ask', 'ask', 'agent: asks you; commit, ci: warns'),
        ('gates: [ci]', 'block', 'ci: blocks'),
        ('action: off', 'off', 'holds at no gate'),
    ],
)
def test_an_override_is_applied(repo, override, action, words):
    repo.pit('frozen', FROZEN)
    repo.write('.fdd/config.yaml', f'overrides:\n  frozen: {{{override}, reason: Not yet.}}\n')
    assert f'\n    {words}\n' in repo.fdd('list').out
    assert repo.fdd('list', '--json').json()[0]['triggers'][0]['action'] == action


def test_whose_it_is_and_what_excuses_from_it(repo):
    repo.pit('frozen', f'{FROZEN}    owner: "@db"\n    exceptions: ack')
    assert '  exceptions: only by an ack\n  owner: @db\n' in repo.fdd('list').out
    (row,) = repo.fdd('list', '--json').json()
    assert (row['exceptions'], row['owner'], row['within']) == ('ack', '@db', None)
