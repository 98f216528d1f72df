"""A finding says where its rule is written, and whom to ask."""

import json

import pytest

from testing.agent import Agent
from testing.user_level import TeamHook

QUOTE = 'never edit a merged migration'
SOURCE = {'file': 'AGENTS.md', 'quote': QUOTE}


def frozen(repo, body='Add a new one.', source=SOURCE, owner='@db-team'):
    """AGENTS.md is missing, since no gate reads it."""
    trigger = {'kind': 'protect', 'paths': ['migrations/**']}
    repo.pit('frozen', json.dumps({'source': source, 'owner': owner, 'trigger': [trigger]}), body)
    repo.save()


def report(repo, form='text'):
    repo.write('migrations/1.sql')
    return repo.fdd('check', '--format', form)


@pytest.mark.parametrize('form', ['text', 'json', 'github', 'sarif'])
def test_every_format_cites(repo, form):
    frozen(repo)
    said = report(repo, form).out
    if form == 'github':
        said = said.splitlines()[-1]
    assert all(words in said for words in ('AGENTS.md', QUOTE, '@db-team'))


def test_the_agent_is_told(repo):
    frozen(repo)
    reason = Agent(repo).write('migrations/1.sql').reason
    assert f'  Source: AGENTS.md: "{QUOTE}"\n  Owner: @db-team\n' in reason


def test_a_stranger_s_source_and_owner_are_withheld(repo, monkeypatch, tmp_path):
    monkeypatch.setenv('XDG_CACHE_HOME', str(tmp_path / 'cache'))
    frozen(repo)
    reply = TeamHook(repo).write('migrations/1.sql')
    assert reply.verdict == 'deny'
    assert not any(words in str(reply.raw) for words in ('AGENTS.md', QUOTE, 'db-team'))


@pytest.mark.parametrize(
    ('body', 'source', 'cited'),
    [
        ('**Never** edit a\nmerged migration.', SOURCE, ['Source: AGENTS.md']),
        ('Never edit a merged migration.', QUOTE, []),
        ('Whenever edit a merged migrations', SOURCE, [f'Source: AGENTS.md: "{QUOTE}"']),
        ('No.', [SOURCE, SOURCE], [f'Source: AGENTS.md: "{QUOTE}"']),
        ('No.', 'the outage in May', ['Source: the outage in May']),
    ],
)
def test_nothing_is_said_twice(repo, body, source, cited):
    frozen(repo, body, source)
    lines = map(str.strip, report(repo).out.splitlines())
    assert [line for line in lines if line.startswith('Source')] == cited


def test_a_citation_is_bounded(repo):
    sources = [{'file': 'AGENTS.md', 'quote': f'{n} {"word " * 900}'} for n in range(20)]
    frozen(repo, source=sources, owner='x' * 5000)
    said = report(repo).out
    assert len(said) < 2000 and '(17 more in .fdd/pits/frozen.md)' in said


def test_json_holds_the_whole_of_each(repo):
    frozen(repo, QUOTE, [SOURCE | {'partly': 'squashing'}, 'the outage'])
    sources = [
        {'file': 'AGENTS.md', 'quote': QUOTE, 'partly': 'squashing'},
        {'file': None, 'quote': 'the outage', 'partly': None},
    ]
    for (row,) in (report(repo, 'json').json(), repo.fdd('list', '--json').json()):
        assert (row['source'], row['owner']) == (sources, '@db-team')
