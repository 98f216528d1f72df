import pytest


@pytest.fixture
def judged(repo):
    """Save a rule and some files on main, stage a change on a branch, and call the commit gate."""

    def judge(trigger, before, after):
        repo.rule(body='Mind the rule.', **trigger)
        for name, content in before.items():
            repo.write(name, content)
        repo.save()
        repo.git('switch', '-qc', 'work')
        for name, content in after.items():
            repo.git('rm', '-q', name) if content is None else repo.write(name, content)
        result = repo.at_commit(f'fdd-{trigger["kind"]}')
        assert not result.err and 'error' not in result.out
        assert repo.in_ci().code == result.code or trigger['kind'] in (
            'branch',
            'content',
            'command',
        )
        return result

    return judge
