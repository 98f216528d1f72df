import json

import pytest

from testing.agent import Agent
from testing.samples import Sample

TITLE = {'kind': 'pull-request', 'part': 'title', 'must_match': '^(feat|fix): '}
SAMPLE = Sample(TITLE, fires='pr-title Fix the login', passes='pr-title fix: the login')
RULES = {
    'title': TITLE,
    'plan': {'kind': 'pull-request', 'part': 'body', 'must_match': '^## Tests$'},
    'robot': {'kind': 'pull-request', 'part': 'body', 'pattern': 'Generated with'},
    'area': {'kind': 'pull-request', 'part': 'labels', 'must_match': '^area/'},
    'hold': {'kind': 'pull-request', 'part': 'labels', 'pattern': '^hold$'},
}
GOOD = {'title': 'fix: a', 'body': 'Why.\r\n## Tests\r\nRan.', 'labels': [{'name': 'area/web'}]}
GITLAB = {
    'GITLAB_CI': 'true',
    'CI_MERGE_REQUEST_IID': '1',
    'CI_MERGE_REQUEST_TITLE': 'Draft: fix: a',
    'CI_MERGE_REQUEST_DESCRIPTION': '## Tests\nRan.',
    'CI_MERGE_REQUEST_LABELS': 'bug,area/web',
}


@pytest.fixture
def ruled(repo):
    for name, trigger in RULES.items():
        repo.rule(name, **trigger)
    repo.write('good.md', b'\xef\xbb\xbf## Tests\r\n')
    repo.write('bad.md', 'Generated with a tool\n')
    repo.save()
    return repo


def fired(said):
    return ' '.join(name for name in RULES if f'blocked: {name}\n' in said)


def on_github(repo, content, name='pull_request'):
    repo.write('../event.json', content if isinstance(content, bytes) else json.dumps(content))
    path = str(repo.path.parent / 'event.json')
    return {'GITHUB_ACTIONS': 'true', 'GITHUB_EVENT_NAME': name, 'GITHUB_EVENT_PATH': path}


LINES = {
    'gh pr create -t "fix: a" -b "## Tests" -l bug,area/web': '',
    'gh -R a/b pr new --title=Oops --body "" --label hold': 'title plan area hold',
    'gh pr create -dtOops -F=bad.md -l area/a': 'title plan robot',
    'gh pr create -t "fix: a" -l area/a': 'plan',
    'gh pr create --fill': 'area',
    'gh pr create -f -t Oops -l area/a': 'title',
    'gh pr create --web': '',
    'gh pr create -t Oops --help': '',
    'gh pr create -t Oops --dry-run': '',
    'gh pr create -t "$TITLE" -b "$(./describe)" -l "$LABEL"': '',
    'gh pr create -t "fix: a" $MORE': '',
    'gh pr edit 1 --add-label bug': '',
    'gh pr edit 1 --add-label bug,hold': 'hold',
    'gh pr edit --remove-label hold': '',
    'gh pr edit -t Oops -t "fix: a"': '',
    'gh pr edit --body-file good.md': '',
    'gh pr edit --body-file absent.md': '',
    'mkdir sub; cd sub && gh pr edit --body-file=../bad.md': 'plan robot',
    'cat bad.md | gh pr edit -F -': 'plan robot',
    'gh pr edit -F - <<EOF\nNothing.\nEOF': 'plan',
    'gh pr edit -F <(echo Nothing)': 'plan',
    "gh pr edit -b \"$(cat <<'EOF'\n- it's (so)\n## Tests\nGenerated with x\nEOF\n)\"": 'robot',
    'gh pr edit -b "$(cat bad.md)"': 'plan robot',
    'gh pr edit -b "$WHY Generated with x"': 'robot',
    'echo no > good.md && gh pr edit -F good.md; rm good.md': 'plan',
    'echo "## Tests" > bad.md && env A=1 gh pr edit -F bad.md': '',
    './describe > bad.md && gh pr edit -F bad.md': '',
    'gh issue create -t Oops -b "gh pr create"': '',
    'gh pr comment -b "Generated with x, on edit"': '',
    'echo gh pr create -t Oops': '',
    'glab mr create -t Oops -d "- Generated with x" -l hold -b main': 'title plan robot area hold',
    'glab -R a/b mr new -t="Draft: fix: a" --description "## Tests" --label=a,area/a -y': '',
    'glab mr create -f --copy-issue-labels -i 3': '',
    'glab mr update 3 -u hold -d -': '',
    'glab mr update 3 --title Oops': 'title',
}


def test_the_agent_gate_reads_the_command(ruled):
    ruled.git('remote', 'add', 'ours', 'file:///forge/a/b.git')
    replies = {line: Agent(ruled).shell(line) for line in LINES}
    assert {line: fired(reply.reason) for line, reply in replies.items()} == LINES
    assert not any(reply.message for reply in replies.values())


@pytest.mark.parametrize(
    ('fields', 'expected'),
    [
        ({}, ''),
        ({'title': 'Draft: fix: a', 'body': None}, 'title plan'),
        ({'labels': [{'name': 'hold'}], 'body': '## Tests\nGenerated with x'}, 'robot area hold'),
    ],
)
def test_githubs_event(ruled, fields, expected):
    env = on_github(ruled, {'pull_request': GOOD | fields})
    result = ruled.in_ci('fdd-pull-request', env=env)
    assert (fired(result.said), result.code) == (expected, bool(expected))


@pytest.mark.parametrize('content', [b'', b'{"pull_req', b'[]', b'{}', b'{"pull_request": 1}'])
def test_an_unreadable_event_is_no_pass(ruled, content):
    result = ruled.in_ci('fdd-pull-request', env=on_github(ruled, content))
    assert result.code == 1 and 'event.json' in result.said


def test_a_run_without_a_request_passes(ruled):
    for name in ('push', 'merge_group'):
        assert ruled.in_ci('fdd-pull-request', env=on_github(ruled, {}, name)).code == 0
    assert ruled.in_ci('fdd-pull-request').code == 0
    elsewhere = ruled.in_ci('fdd-pull-request', env={'CHANGE_TARGET': 'main'})
    assert elsewhere.code == 0 and 'Jenkins does not give us the title' in elsewhere.said


@pytest.mark.parametrize(
    ('variables', 'expected'),
    [
        ({}, ''),
        ({'TITLE': 'Draft: Oops', 'LABELS': '', 'DESCRIPTION': ''}, 'title plan area'),
        ({'DESCRIPTION_IS_TRUNCATED': 'true'}, 'robot'),
        ({'DESCRIPTION_IS_TRUNCATED': 'true', 'DESCRIPTION': 'Why.'}, 'plan robot'),
    ],
)
def test_gitlabs_variables(ruled, variables, expected):
    env = GITLAB | {f'CI_MERGE_REQUEST_{name}': value for name, value in variables.items()}
    said = ruled.in_ci('fdd-pull-request', env=env).said
    assert fired(said) == expected
    assert ('2,700' in said) == ('DESCRIPTION_IS_TRUNCATED' in variables)


SECTION = r'## Rollback\s+\S'
BODIES = [
    (SECTION, '## Rollback\n<!-- hint -->', False),
    (SECTION, '## Rollback\r\n<!-- a\r\n\r\nb -->\r\n\r\n## Tests\r\nRan.', False),
    (SECTION, '## Rollback\n\n# Tests\nRan.', False),
    (SECTION, '## Rollback\n<!-- never closed\nDrop it.', False),
    (SECTION, '<!--\n## Rollback\nDrop it.\n-->', False),
    (SECTION, '## Rollback\n<!-- run `x` -->\n<!-- `y -->', False),
    (SECTION, '## Rollback\n<!-- hint -->\nDrop it.\n<!-- more -->', True),
    (SECTION, '## Rollback\n<!-- hint -->\n### First\nDrop it.', True),
    (SECTION, 'Drops `<!--`.\n## Rollback\nAdd `-->`.', True),
    (SECTION, '```\n<!--\n```\n## Rollback\nDrop it. -->', True),
    (r'## Rollback\s+## Tests', '## Rollback\n<!-- hint -->\n## Tests', True),
    ('^## Rollback$', '## Rollback<!-- hint -->\n## Tests', True),
    (r'## Rollback\n.+', '## Rollback\n<!-- hint -->\nDrop it.', True),
    (r'## Rollback\n\n.+', '## Rollback\n\n<!-- hint -->\n\nDrop it.', True),
    (r'## Rollback\n.+', '## Rollback\n<!-- hint -->\n\n## Tests', False),
    (r'Fixes #\d+', 'Why. <!-- as in: Fixes #12 -->', False),
    (r'\S', '<!-- Describe the change -->', False),
    ('<!-- notes: .+ -->', '<!-- notes: none -->', True),
]


@pytest.mark.parametrize(('pattern', 'body', 'passes'), BODIES)
def test_a_template_s_hints_meet_no_must_match(repo, pattern, body, passes):
    repo.rule(kind='pull-request', part='body', must_match=pattern)
    repo.write('body.md', body)
    env = on_github(repo, {'pull_request': GOOD | {'body': body}})
    assert (repo.in_ci('fdd-pull-request', env=env).code == 0) == passes
    assert (Agent(repo).shell('gh pr edit -F body.md').verdict == 'allow') == passes


def test_a_comment_may_still_hold_forbidden_text(ruled):
    assert fired(Agent(ruled).shell('gh pr edit -b "<!-- Generated with x -->"').reason) == (
        'plan robot'
    )


def test_when_changed_looks_at_the_whole_branch(repo):
    repo.rule('title', **TITLE, when_changed='api/**')
    repo.save()
    repo.git('switch', '-qc', 'work')
    env = on_github(repo, {'pull_request': GOOD | {'title': 'Oops'}})
    line = 'gh pr create -t Oops -b x'
    assert repo.in_ci('fdd-pull-request', env=env).code == 0
    repo.write('api/a.py')
    assert Agent(repo).shell(line).verdict == 'allow'
    assert Agent(repo).shell(f'git add -A && git commit -m a && {line}').verdict == 'deny'
    repo.save()
    repo.save('later')
    assert Agent(repo).shell(f'{line} --base main').verdict == 'deny'
    assert Agent(repo).shell(f'{line} --base unfetched').verdict == 'deny'
    assert Agent(repo).shell(f'{line} --head other').verdict == 'allow'
    assert repo.in_ci('fdd-pull-request', env=env).code == 1


def test_an_ack_is_given_where_the_request_cannot_be_seen(ruled):
    ruled.git('switch', '-qc', 'work')
    assert ruled.fdd('ack', 'title', '--reason', 'A release.').code == 0
    ruled.save()
    env = on_github(ruled, {'pull_request': GOOD | {'title': 'Release 2'}})
    assert ruled.in_ci('fdd-pull-request', env=env).code == 0
    assert Agent(ruled).shell('gh pr edit -t "Release 2"').verdict == 'allow'


def test_examples_are_text_commands_or_steps(repo):
    examples = {
        'fires': ['Why.', 'gh pr edit -F - <<<Why', 'update api/a.py\npr-body Why.\nMore.'],
        'passes': ['Why.\n## Tests', 'gh pr edit -t x', 'update web/a.js\npr-body Why.'],
    }
    trigger = RULES['plan'] | {'when_changed': 'api/**'}
    repo.pit('plan', json.dumps({'trigger': trigger, 'examples': examples}))
    result = repo.fdd('test')
    assert result.code == 0 and '6 examples' in result.said, result.said
