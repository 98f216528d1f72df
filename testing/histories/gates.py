"""Ask each gate for its verdict: the pits that object, each with `block`, `warn` or `note`."""

import json
import re

from testing.agent import Agent
from testing.repo import Repo

_STRICTEST_LAST = ['note', 'warn', 'block']
_HEADING = re.compile(
    r'fdd (blocked|needs approval|confirm|warning|reminder|note)(?: on .*?)?: .*?([a-z-]+-\d+)'
)
_ACTIONS = {'blocked': 'block', 'note': 'note'}


def combined(*verdicts):
    pairs = [pair for verdict in verdicts for pair in verdict.items()]
    return dict(sorted(pairs, key=lambda pair: _STRICTEST_LAST.index(pair[1])))


def of_report(result):
    assert result.code in (0, 1) and result.out, result.said
    entries = result.json()
    assert not any('error' in entry for entry in entries), result.said
    assert any(entry.get('blocked') for entry in entries) == bool(result.code), result.said
    fired = [entry for entry in entries if entry['triggered']]
    return combined(*({entry['pitfallId']: entry.get('action', 'note')} for entry in fired))


def of_reply(reply):
    said = '\n'.join((reply.reason, reply.context, reply.message))
    assert 'could not' not in said, said
    headings = _HEADING.findall(said)
    return combined(*({pit: _ACTIONS.get(label, 'warn')} for label, pit in headings))


def at_commit(repo, message):
    staged = of_report(repo.at_commit('fdd-all', '--format=json'))
    repo.write('.git/COMMIT_EDITMSG', message)
    flags = ('--format=json', '.git/COMMIT_EDITMSG')
    return combined(staged, of_report(repo.fdd('hook', 'fdd-commit-message', *flags)))


def in_ci(repo, env=None):
    return of_report(repo.fdd('check', '--all', '--json', env=env))


def in_ci_since(repo, start):
    """As `pre-commit run --from-ref START --to-ref HEAD`."""
    names = repo.git('diff', '--name-only', '--diff-filter=d', start, 'HEAD').split()
    env = {'PRE_COMMIT': '1', 'PRE_COMMIT_FROM_REF': start, 'PRE_COMMIT_TO_REF': 'HEAD'}
    return of_report(repo.fdd('hook', 'fdd-all', '--format=json', *names, env=env))


def in_job(folder, server, event, ref, said):
    """In a shallow checkout, as on GitHub Actions."""
    job = Repo.create(folder)
    job.git('remote', 'add', 'origin', server.path.as_uri())
    job.git('fetch', '-q', '--depth=1', 'origin', ref)
    job.git('switch', '-q', '--detach', 'FETCH_HEAD')
    job.write('.git/event', json.dumps({'repository': {'default_branch': 'main'}, **said}))
    env = {'GITHUB_ACTIONS': 'true', 'GITHUB_EVENT_NAME': event, 'GITHUB_REF': ref}
    env['GITHUB_EVENT_PATH'] = str(job.path / '.git/event')
    return in_ci(job, env)


def in_backtest(repo, commits=1):
    """The verdict on the last commit, and the pits that history could judge."""
    result = repo.fdd('backtest', '--json', '--commits', str(commits))
    assert (result.code, result.err) == (0, ''), result.said
    head = repo.git('rev-parse', 'HEAD')
    verdict, judged = {}, set()
    for pit in result.json()['pits']:
        assert not pit['unreadable'] and 'given up' not in str(pit['limits']), pit
        if pit['commits']:
            judged.add(pit['id'])
        for key, action in (('warned', 'warn'), ('would_run', 'runs'), ('stopped', 'block')):
            if any(hit['commit'] == head for hit in pit[key]):
                verdict[pit['id']] = action
    return verdict, judged


def on_call(repo, session, tool, **arguments):
    return of_reply(Agent(repo, session=session).call(tool, **arguments))
