"""A real client's read meets an order rule, and the end of its turn accepts the edit."""

import sys

import pytest

from testing.live import CLIENTS, drive

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]


@pytest.mark.parametrize('client', CLIENTS)
def test_a_read_lifts_the_rule(repo, client):
    repo.rule(kind='protect', paths=['db/**'], unless_read=['guide.md'])
    repo.write('guide.md')
    repo.write('db/first.sql')
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()
    steps = [
        {'write': 'db/early.sql', 'content': 'one\n'},
        {'read': 'guide.md'},
        {'write': 'db/late.sql', 'content': 'two\n'},
        {'say': 'Finished.'},
    ]

    run = drive(client, repo.path, steps)

    assert run.code == 0, run.err
    assert 'First read guide.md' in run.requests[1]
    assert (repo.exists('db/early.sql'), repo.exists('db/late.sql')) == (False, True)
    assert len(run.requests) == len(steps)
