import re

import pytest

from testing.agent import Agent

PUSH = {'kind': 'command', 'runs': ['git push']}
SCHEMA = {'kind': 'protect', 'paths': ['db/**']}
TESTED = {'unless_ran': '^pytest'}
GUIDED = {'unless_read': ['docs/guide.md']}


@pytest.fixture
def play(repo):
    """Start a turn under a rule, and take steps. A `script` writes a file with no call."""

    def start(trigger, steps, client='claude'):
        repo.rule(**trigger)
        repo.write('.gitignore', 'db/local.sql\n')
        for name in ('db/a.sql', 'db/local.sql', 'src/a.py', 'docs/guide.md', 'docs/other.md'):
            repo.write(name)
        repo.save()
        agent = Agent(repo, client)
        agent.send('prompt')
        for number, step in enumerate(steps):
            verb, _, rest = step.partition(' ')
            line, _, written = rest.partition(' => ')
            if verb == 'turn':
                agent.send('stop')
                agent.send('prompt')
            elif verb == 'script':
                repo.write(rest, f'text {number}\n')
            else:
                call = {'edit': agent.edit, 'read': agent.read}.get(verb, agent.shell)
                assert call(line).verdict == 'allow', step
                if verb == 'edit' or written:
                    repo.write(written or line, f'text {number}\n')
                agent.finish(succeeds=verb != 'fail')
        return agent

    return start


@pytest.mark.parametrize(
    ('fields', 'steps', 'said'),
    [
        (TESTED, ['run pytest'], None),
        (TESTED, ['run pytest', 'run pytest | tail'], 'the pipe hides'),
        (TESTED, [], 'First run a command that matches /^pytest/'),
        (TESTED, ['run pytest | tail'], '`pytest | tail` did not count: the pipe hides'),
        (TESTED, ['run pytest; ls'], '`pytest` did not count: the rest of its line'),
        (TESTED, ['fail pytest -x'], '`pytest -x` did not count: it failed'),
        (TESTED, ['run pytest', 'edit src/a.py'], 'did not count: src/a.py changed after it'),
        (TESTED, ['run pytest', 'script src/a.py'], 'did not count: src/a.py changed after it'),
        (TESTED | {'since': 'Session'}, ['run pytest', 'edit src/a.py'], None),
        (TESTED | {'since': ['src/**']}, ['run pytest', 'edit docs/other.md'], None),
        (TESTED | {'since': ['src/**']}, ['run pytest', 'script docs/other.md'], None),
        (TESTED | {'since': ['src/**']}, ['run pytest', 'script src/a.py'], 'last edit of src/**'),
        (GUIDED, ['read docs/guide.md', 'edit src/a.py', 'turn'], None),
        (GUIDED, ['run cd docs && cat guide.md | head -50'], None),
        (GUIDED, ["run sed -n '1,200p' < docs/guide.md"], None),
        (GUIDED, ['read docs/other.md'], 'First read docs/guide.md'),
        (GUIDED, ['fail cat docs/guide.md'], 'did not count: it failed'),
        (GUIDED, ['run grep text docs/guide.md'], 'it does not show docs/guide.md'),
        (GUIDED, ['run cat docs/guide.md | grep text'], 'it does not show'),
        (GUIDED, ['run x=$(cat docs/guide.md)'], 'it does not show'),
        (GUIDED, ['run cat docs/guide.md > copy'], 'it does not show'),
        (GUIDED, ['run cat docs/guide.md > /dev/null; wc docs/guide.md'], 'First read'),
        (GUIDED | TESTED, ['run pytest'], None),
    ],
)
def test_what_lifts_a_rule(play, repo, fields, steps, said):
    repo.rule('schema', **SCHEMA, **fields)
    repo.rule('query', kind='tool', tools=['mcp:db/*'], **fields)
    agent = play(PUSH | fields, steps)

    for reply in (agent.shell('git push'), agent.edit('db/a.sql'), agent.call('mcp__db__q')):
        assert reply.verdict == ('deny' if said else 'allow')
        assert (said or '') in reply.reason


@pytest.mark.parametrize('client', ['gemini', 'codex'])
def test_a_read_counts_in_each_client(play, client):
    agent = play(SCHEMA | GUIDED, ['read docs/guide.md', 'edit db/a.sql'], client)

    assert agent.send('stop').verdict == 'allow'


def test_the_order_within_one_line(play):
    agent = play(SCHEMA | TESTED | GUIDED, [])

    assert agent.shell('pytest && echo x > db/a.sql').verdict == 'allow'
    assert agent.shell('rm db/a.sql && pytest').verdict == 'deny'
    assert agent.shell('cat docs/guide.md && rm db/a.sql').verdict == 'deny'
    assert 'the pipe hides' in agent.shell('pytest | tail && rm db/a.sql').reason


@pytest.mark.parametrize(
    ('fields', 'steps', 'verdict'),
    [
        (TESTED, ['run pytest', 'edit db/a.sql', 'edit src/a.py'], 'allow'),
        (TESTED, ['run pytest', 'script db/a.sql'], 'allow'),
        (TESTED, ['run pytest', 'script db/local.sql'], 'allow'),
        (TESTED, ['run pytest', 'script db/a.sql', 'edit src/a.py'], 'allow'),
        (TESTED, ['run pytest', 'script db/a.sql', 'run pytest'], 'allow'),
        (TESTED, ['run pytest && ./migrate => db/a.sql'], 'allow'),
        (TESTED, ['run pytest && echo x > db/a.sql; ls => db/a.sql'], 'allow'),
        (TESTED, ['run ./migrate && pytest => db/a.sql'], 'deny'),
        (TESTED, ['script db/a.sql'], 'deny'),
        (TESTED, ['script db/a.sql', 'run pytest'], 'deny'),
        (TESTED, ['script db/local.sql', 'run pytest'], 'deny'),
        (TESTED, ['run pytest', 'edit src/a.py', 'script db/a.sql'], 'deny'),
        (TESTED, ['run pytest', 'edit db/a.sql', 'script db/a.sql'], 'deny'),
        (TESTED, ['run pytest', 'script src/a.py', 'turn', 'script db/a.sql'], 'deny'),
        (GUIDED, ['read docs/guide.md', 'script db/a.sql', 'read docs/guide.md'], 'allow'),
        (GUIDED, ['read docs/guide.md', 'turn', 'script db/a.sql'], 'allow'),
        (GUIDED, ['script db/a.sql', 'read docs/guide.md'], 'deny'),
    ],
)
def test_the_end_of_a_turn_knows_the_order(play, fields, steps, verdict):
    assert play(SCHEMA | fields, steps).send('stop').verdict == verdict


def test_a_name_picks_the_file_to_read(play, repo):
    rule = {'kind': 'protect', 'paths': ['<dir>/*.md'], 'unless_read': ['<dir>/guide.md']}
    repo.write('src/guide.md')
    agent = play(rule, ['read docs/guide.md', 'edit docs/other.md'])

    assert 'First read src/guide.md' in agent.write('src/new.md').reason


def test_commit_and_ci_are_not_bound(play, repo):
    play(SCHEMA | GUIDED, [])
    repo.git('switch', '-qc', 'work')
    repo.write('db/a.sql', 'new\n')

    assert (repo.at_commit().code, repo.in_ci().code) == (0, 0)


def test_examples_spell_the_order(repo):
    repo.write('.fdd/config.yaml', '')
    flags = ['--protect', 'db/**', '--unless-ran', '^pytest', '--since', 'src/**']
    flags += ['--unless-read', 'guide.md']
    for before in ('run pytest | tail', 'run pytest\nupdate src/a', 'run grep x guide.md'):
        flags += ['--fires', f'{before}\nupdate db/a']
    for before in ('run pytest --help', 'run pytest\nrun git pull', 'run head -0 guide.md'):
        flags += ['--fires', f'{before}\nupdate db/a']
    for before in ('run pytest\nupdate docs/a', 'read guide.md', 'run cat ./guide.md'):
        flags += ['--passes', f'{before}\nupdate db/a']

    result = repo.fdd('add', 'Order', *flags, '--fires', 'update db/a\nread guide.md')

    assert result.code == 0, result.said


@pytest.mark.parametrize(
    ('fields', 'said'),
    [
        ({'since': 'session'}, 'it goes with `unless_ran`'),
        (TESTED | {'since': 'sesion'}, 'Write `edit` or `session`'),
        (TESTED | {'since': ['edit', 'src/**']}, 'stands alone'),
        ({'unless_read': ['<a>/b']}, 'Write `*`'),
    ],
)
def test_mistakes_are_errors(repo, fields, said):
    repo.rule(**PUSH, **fields)

    result = repo.fdd('validate')

    assert result.code == 1 and said in result.said and 'rule.md:' in result.said


@pytest.mark.parametrize(
    ('pattern', 'warns'),
    [
        ('mcp__ci__run_tests', True),
        ('^mcp:ci/run_tests$', True),
        ('^(pytest|mcp_ci_run)', True),
        ('^WebFetch$', True),
        ('^mcp dev', False),
        ('^pytest tests/mcp__init', False),
        ('^Readme-check', False),
    ],
)
def test_validate_warns_of_a_tool_in_unless_ran(repo, pattern, warns):
    repo.rule(**PUSH, unless_ran=pattern)

    result = repo.fdd('validate')

    assert result.code == 0 and ('sees only shell commands' in result.said) == warns
    assert ('`unless_called`' in result.said) == warns


@pytest.mark.parametrize(
    ('required', 'missing'),
    [
        ('no-such-program check', 'no-such-program'),
        ('Update the changelog', 'Update'),
        ('mcp__ci__run_tests', 'mcp__ci__run_tests'),
        ('git diff --quiet && CI=1 no-such-program | cat', 'no-such-program'),
        ('cd src && ./check', './check'),
        ('no-such-runner run git status', 'no-such-runner'),
        ('./check && test -f a && cd src && ../check', None),
        ('local-tool', None),
        ('git clean -n && ./build/made-by-then', None),
        ('. ./check && from-an-environment', None),
        ('PATH=bin:$PATH from-there', None),
        ('<p>/check', None),
        ('f() { git status; }; f', None),
    ],
)
def test_validate_warns_of_a_required_command_that_names_no_program(repo, required, missing):
    repo.rule(kind='change', when_changed='<p>/**', must_run=[required])
    for program in ('check', 'node_modules/.bin/local-tool'):
        repo.write(program, '#!/bin/sh\n', executable=True)
    repo.write('src/a.py')

    result = repo.fdd('validate')

    assert result.code == 0
    assert re.findall('no program `(.*?)`', result.said) == ([missing] if missing else [])
