"""`except_authors` on a bot's branch that a person keeps up to date."""

import json

import pytest

BOT = {'GIT_AUTHOR_NAME': 'dependabot[bot]', 'GIT_AUTHOR_EMAIL': 'bot@example.com'}
EXEMPT = {'except_authors': ['dependabot[bot]']}
TITLE = {'kind': 'pull-request', 'part': 'title', 'must_match': '^fix: '}
LOCK = 'a 1\nb 1\nc 1\nd 1\n'


def bump(repo):
    """The bot changes one line of the lock on `bump`, and `main` another."""
    repo.write('deps.lock', LOCK)
    repo.save()
    repo.git('branch', 'bump')
    repo.write('deps.lock', LOCK.replace('a 1', 'a 2'))
    repo.save()
    repo.git('switch', '-q', 'bump')
    repo.write('deps.lock', LOCK.replace('d 1', 'd 2'))
    repo.save('Bump d', env=BOT)


def request(repo, login):
    fields = {'title': 'Bump d', 'user': {'login': login, 'id': 7}}
    repo.write('../event.json', json.dumps({'pull_request': fields}))
    return {
        'GITHUB_EVENT_NAME': 'pull_request',
        'GITHUB_EVENT_PATH': str(repo.path.parent / 'event.json'),
    }


@pytest.mark.parametrize('is_edited', [False, True])
@pytest.mark.parametrize(
    'trigger',
    [
        {'kind': 'protect', 'paths': ['deps.lock']},
        {'kind': 'change', 'when_changed': ['deps.lock'], 'must_change': ['NEWS']},
    ],
)
def test_whoever_merges_answers_only_for_their_own_lines(repo, trigger, is_edited):
    repo.rule(**trigger, **EXEMPT)
    bump(repo)
    repo.git('merge', '-q', '--no-commit', 'main')
    if is_edited:
        repo.write('deps.lock', repo.read('deps.lock') + 'e 1\n')
    hook = f'fdd-{trigger["kind"]}'
    assert repo.at_commit(hook).code == is_edited
    repo.save('Merge main')
    assert repo.in_ci(hook).code == is_edited


def test_without_the_request_s_author_a_merge_does_not_count(repo):
    repo.rule(**TITLE, **EXEMPT)
    bump(repo)
    repo.git('merge', '-q', '--no-edit', 'main')
    env = {'CI_MERGE_REQUEST_IID': '1', 'CI_MERGE_REQUEST_TITLE': 'Bump d'}
    assert repo.in_ci('fdd-pull-request', env=env).code == 0
    repo.save('More')
    assert repo.in_ci('fdd-pull-request', env=env).code == 1


@pytest.mark.parametrize('name', ['Dependabot[bot]', '7+dependabot[bot]@users.noreply.github.com'])
def test_the_request_s_author_decides(repo, name):
    repo.rule(**TITLE, except_authors=[name])
    bump(repo)
    assert repo.in_ci('fdd-pull-request', env=request(repo, 'person')).code == 1
    repo.git('merge', '-q', '--no-edit', 'main')
    repo.save('More')
    assert repo.in_ci('fdd-pull-request', env=request(repo, 'dependabot[bot]')).code == 0


def test_an_address_that_no_login_gives_goes_by_the_commits(repo):
    repo.rule(**TITLE, except_authors=['bot@example.com'])
    bump(repo)
    assert repo.in_ci('fdd-pull-request', env=request(repo, 'our-bot')).code == 0
