"""The corpus again, through the whole agent gate rather than the reader alone."""

import pytest

from testing.agent import Agent
from testing.corpus import label, score
from testing.repo import Repo


@pytest.mark.shortcut  # the next test compares the two ways
@pytest.mark.parametrize('path', score.CORPORA, ids=lambda path: path.stem)
def test_offending_lines_are_denied_and_harmless_ones_pass(tmp_path, path):
    shop = Repo(tmp_path.resolve() / 'repo')
    label.build_fixture(shop.path)
    rows = [row for row in label.load(path) if score.is_decidable(row) and not row.get('gap')]
    if 'runs' in rows[0]:
        shop.rule(kind='command', pattern=label.RULE.pattern)
    else:
        shop.rule(kind='protect', paths=['.env', 'migrations/**', 'gen/**'])
    shop.write('.fdd/config.yaml', 'guard_self: false\n')
    agent = Agent(shop)
    tool = 'PowerShell' if rows[0].get('powershell') else 'Bash'
    replies = ((row, agent.call(tool, command=row['line'])) for row in rows)
    wrong = [
        (row['line'], reply.raw)
        for row, reply in replies
        if reply.message or reply.verdict != ('deny' if score.offends(row) else 'allow')
    ]
    assert wrong == []


@pytest.mark.slow
@pytest.mark.shortcut
@pytest.mark.parametrize('path', score.CORPORA, ids=lambda path: f'{path.parent.name}-{path.stem}')
def test_every_line_gets_the_same_replies_with_no_shortcut(tmp_path, monkeypatch, path):
    shop = Repo(tmp_path.resolve() / 'repo')
    label.build_fixture(shop.path)
    shop.rule('command', kind='command', pattern=label.RULE.pattern)
    shop.rule('frozen', kind='protect', paths=['migrations/**', 'gen/**'])
    shop.rule('secret', kind='protect', paths=['**/.env'], permissions={'read': 'deny'})
    rows = label.load(path)
    tool = 'PowerShell' if rows[0].get('powershell') else 'Bash'

    def replies(session):
        agent = Agent(shop, session=session)
        for row in rows:
            before = agent.call(tool, command=row['line'])
            yield row['line'], before.raw, before.verdict == 'deny' or agent.finish().raw

    screened = list(replies('screened'))
    monkeypatch.setenv('FDD_JUDGE_ALL', '1')
    assert screened == list(replies('all'))
