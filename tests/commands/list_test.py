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
