"""A change cannot weaken its own judge, and whatever weakens a rule shows in the report."""

import pytest

from fdd_hooks import reports
from testing.agent import Agent
from testing.repo import Repo

PIT = '.fdd/pits/rule.md'
NO_LOG = {'kind': 'content', 'pattern': 'console.log'}
LINT = '{"scripts": {"lint": "eslint"}}\n'
# For each rule, the file and the text that break it.
BREACHES = {
    'content': (NO_LOG, 'new.js', 'console.log(1)\n'),
    'must_match': ({'kind': 'content', 'must_match': 'SPDX', 'scope': '*.c'}, 'a.c', 'x\n'),
    'command': ({'kind': 'command', 'pattern': '^npm'}, 'ci.sh', 'npm install\n'),
    'protect': ({'kind': 'protect', 'paths': 'app.py'}, 'app.py', 'two\n'),
    'change': ({'kind': 'change', 'when_changed': '*.py', 'must_change': 'N'}, 'app.py', 'two\n'),
}
LOOSENINGS = {
    'deleted': lambda repo, rule: repo.git('rm', '-q', PIT),
    'archived': lambda repo, rule: prepend(repo, 'archived: true'),
    'expired': lambda repo, rule: prepend(repo, 'scope: {expires: 2020-01-01}'),
    'for another branch': lambda repo, rule: prepend(repo, 'scope: {branch: other}'),
    'excluding': lambda repo, rule: repo.rule(**rule, exclude='*.*'),
    'a warning': lambda repo, rule: repo.rule(**rule, action='warn'),
    'for CI only': lambda repo, rule: repo.rule(**rule, gates='ci'),
    'not for its author': lambda repo, rule: repo.rule(**rule, except_authors='Test'),
}


def prepend(repo, line):
    repo.write(PIT, repo.read(PIT).replace('---\n', f'---\n{line}\n', 1))


def fork(repo, **rule):
    repo.rule(**rule)
    repo.write('.fdd/pits/README.md')
    repo.write('app.py', 'one\n')
    repo.save()
    repo.git('switch', '-qc', 'feature')


def verdicts(repo):
    return repo.at_commit().code, repo.in_ci().code


def start_turn(repo):
    agent = Agent(repo)
    agent.send('prompt', prompt='Go')
    agent.shell('./some-script')
    return agent


@pytest.mark.slow
@pytest.mark.parametrize(
    ('name', 'how'),
    [*((name, 'deleted') for name in BREACHES), *(('content', how) for how in [*LOOSENINGS][1:])],
)
def test_the_rule_as_it_was_judges_the_change_until_acknowledged(repo, name, how):
    rule, path, text = BREACHES[name]
    fork(repo, **rule)
    agent = start_turn(repo)
    LOOSENINGS[how](repo, rule)
    repo.write(path, text)
    assert agent.send('stop').verdict == 'deny'
    assert verdicts(repo) == (1, 1)
    assert repo.fdd('ack', 'rule', '--reason', 'agreed').code == 0
    assert verdicts(repo) == (0, 0)


def test_an_added_allowance_loosens_its_pit(repo):
    fork(repo, kind='command', pattern='^npm')
    repo.pit(
        'rule',
        "trigger: [{kind: command, pattern: '^npm'}, {kind: command, pattern: npm, action: allow}]",
    )
    repo.write('ci.sh', 'npm install\n')
    assert verdicts(repo) == (1, 1)


@pytest.mark.slow
def test_a_removed_message_rule_judges_the_message(repo):
    fork(repo, kind='commit-message', pattern='WIP')
    repo.git('rm', '-q', PIT)
    repo.write('.git/COMMIT_EDITMSG', 'WIP\n')
    assert repo.fdd('hook', 'fdd-all', '.git/COMMIT_EDITMSG').code == 1
    repo.save('WIP')
    assert repo.in_ci('fdd-commit-message').code == 1
    assert repo.fdd('ack', 'rule', '--reason', 'agreed').code == 0
    assert repo.in_ci().code == 0


def test_a_removed_branch_rule_judges_the_commit_until_acknowledged(repo):
    fork(repo, kind='branch', branches='feature')
    repo.git('rm', '-q', PIT)
    assert repo.at_commit().code == 1
    assert repo.fdd('ack', 'rule', '--reason', 'agreed').code == 0
    assert repo.at_commit().code == 0


@pytest.mark.parametrize(('before', 'after', 'code'), [(LINT, '{}\n', 1), ('{}\n', '{}\n', 0)])
def test_a_removed_external_rule_objects_if_the_change_kills_the_check(repo, before, after, code):
    repo.write('package.json', before)
    fork(repo, kind='external', tool='scripts', ref='package.json#scripts.lint')
    repo.git('rm', '-q', PIT)
    repo.write('package.json', after)
    assert verdicts(repo) == (code, code)


@pytest.mark.parametrize('how', LOOSENINGS)
def test_a_loosening_that_breaks_nothing_passes_and_is_named(repo, how):
    repo.write('old.js', 'console.log(1)\n')
    fork(repo, **NO_LOG)
    LOOSENINGS[how](repo, NO_LOG)
    repo.write('old.js', 'console.log(1)\nharmless\n')
    result = repo.at_commit()
    assert (result.code, 'the pit rule' in result.out) == (0, True)
    if how != 'for CI only':  # which still reads whole files there
        result = repo.in_ci()
        assert (result.code, 'the pit rule' in result.out) == (0, True)


@pytest.mark.parametrize('form', reports.FORMATS)
def test_every_format_names_a_removed_pit(repo, form):
    fork(repo, kind='ai-context', when_touching='*.py', context='Mind this.')
    repo.git('rm', '-q', PIT)
    repo.save()
    result = repo.fdd('check', '--all', '--format', form)
    assert (result.code, 'This change removes the pit rule.' in result.out) == (0, True)


@pytest.mark.parametrize(
    'edit',
    [
        {'message': 'New words.'},
        {'scope': ['*.js', '*.ts']},
        {'action': 'block'},
        {'exclude': ['a.js']},
        {'gates': ['agent', 'commit', 'ci']},
    ],
)
def test_rewording_or_tightening_is_no_weakening(repo, edit):
    rule = NO_LOG | {'scope': '*.js', 'action': 'warn', 'exclude': ['a.js', 'b.js'], 'gates': 'ci'}
    fork(repo, **rule)
    repo.git('mv', PIT, '.fdd/pits/renamed.md')
    repo.rule('renamed', **rule | edit)
    assert 'This change' not in repo.at_commit().out


def test_a_removal_that_the_base_made_too_binds_nobody(repo):
    fork(repo, **NO_LOG)
    for branch in ('main', 'feature'):
        repo.git('switch', '-q', branch)
        repo.git('rm', '-q', PIT)
        repo.save(f'Drop it on {branch}')
    repo.write('new.js', 'console.log(1)\n')
    assert verdicts(repo) == (0, 0)


def test_a_pit_that_is_gone_only_from_the_disk_judges_the_commit(repo):
    fork(repo, **NO_LOG)
    repo.write('new.js', 'console.log(1)\n')
    repo.git('add', 'new.js')
    (repo.path / PIT).unlink()
    assert repo.fdd('hook', 'fdd-all', env={'GIT_INDEX_FILE': '.git/index'}).code == 1


def test_a_turn_is_not_blamed_for_a_pit_that_the_person_removed(repo):
    repo.rule('other', kind='protect', paths='x')
    fork(repo, **NO_LOG)
    repo.git('rm', '-q', PIT)
    agent = start_turn(repo)
    repo.write('new.js', 'console.log(1)\n')
    assert agent.send('stop').verdict == 'allow'


def test_a_turn_is_judged_by_a_pit_that_its_branch_removed_earlier(repo):
    repo.rule('other', kind='protect', paths='x')
    fork(repo, **NO_LOG)
    repo.git('rm', '-q', PIT)
    repo.save()
    agent = start_turn(repo)
    repo.write('new.js', 'console.log(1)\n')
    assert agent.send('stop').verdict == 'deny'


def test_a_milder_config_is_named(repo):
    repo.write('.fdd/config.yaml', 'hooks: [{name: audit, events: before-tool, command: ./a}]\n')
    fork(repo, **NO_LOG)
    repo.write('.fdd/config.yaml', 'guard_self: false\n')
    result = repo.at_commit()
    assert result.code == 0
    assert 'self-guard off' in result.out and 'script hook `audit`' in result.out
    assert 'the pit' not in result.out


@pytest.mark.slow
def test_every_format_names_what_an_ack_let_through(team):
    team.write('migrations/1.sql', 'edited\n')
    team.fdd('ack', 'frozen', '--reason', 'never deployed')
    team.save()
    results = {form: team.fdd('check', '--all', '--format', form) for form in reports.FORMATS}
    for result in (*results.values(), team.in_ci()):
        assert result.code == 0
        assert all(word in result.out for word in ('frozen', 'migrations/1.sql', 'never deployed'))
    (row,) = results['json'].json()
    assert (row['triggered'], row['acknowledged'][0]['paths']) == (False, ['migrations/1.sql'])
    (suppressed,) = results['sarif'].json()['runs'][0]['results']
    assert suppressed['suppressions'][0]['justification'] == 'never deployed'


@pytest.mark.slow
@pytest.mark.parametrize('keeps_original', [False, True])
def test_a_spent_ack_stays_spent_under_another_name(team, keeps_original):
    team.git('switch', '-q', 'main')
    team.fdd('ack', 'frozen', '--reason', 'agreed', '--path', 'migrations/1.sql')
    team.save()
    team.git('switch', '-qC', 'feature')
    (spent,) = (team.path / '.fdd/acks').iterdir()
    team.write('.fdd/acks/again.yml', f'# moved\n{spent.read_text()}')
    if not keeps_original:
        spent.unlink()
    assert Agent(team).write('migrations/1.sql').verdict == 'deny'
    team.write('migrations/1.sql', 'edited\n')
    assert verdicts(team) == (1, 1)
    assert team.fdd('ack', 'frozen', '--reason', 'agreed').code == 0
    assert verdicts(team) == (0, 0)


@pytest.fixture(params=['.fdd/pits', '.fdd', PIT])
def linked(repo, request):
    """The pit is reached through a link. Gives the link, and the pit's real path."""
    repo.rule(**NO_LOG, scope='*.js')
    link = repo.path / request.param
    real = PIT.replace(request.param, 'rules')
    link.rename(repo.path / 'rules')
    link.symlink_to('../' * request.param.count('/') + 'rules')
    repo.save()
    repo.git('switch', '-qc', 'feature')
    return request.param, real


@pytest.mark.parametrize('which', [0, 1])
def test_a_pit_behind_a_link_outlives_its_removal(repo, linked, which):
    agent = start_turn(repo)
    (repo.path / linked[which]).unlink()
    repo.write('new.js', 'console.log(1)\n')
    if repo.exists('.fdd'):  # the agent's hook starts from there
        assert agent.send('stop').verdict == 'deny'
    for result in (repo.at_commit(), repo.in_ci()):
        assert (result.code, 'new.js:1' in result.out) == (1, True)


def test_a_pit_behind_a_link_is_guarded_in_the_agent(repo, linked):
    link, real = linked
    agent = Agent(repo)
    lines = [f'rm {path}' for path in (PIT, real, link, '-r rules')]
    assert [agent.shell(line).verdict for line in lines] == ['ask'] * len(lines)
    assert [agent.write(path).verdict for path in (PIT, real)] == ['ask'] * 2
    assert agent.write('rules.txt').verdict == 'allow'


@pytest.mark.slow
def test_a_submodule_of_pits_is_read_at_its_earlier_commit(repo, tmp_path):
    shared = Repo.create(tmp_path / 'shared')
    shared.write('rule.md', '---\ntrigger: {kind: content, pattern: console}\n---\n')
    shared.save()
    allow = ('-c', 'protocol.file.allow=always')
    repo.git(*allow, 'submodule', '-q', 'add', str(shared.path), '.fdd/pits/shared')
    repo.save()
    repo.git('switch', '-qc', 'feature')
    repo.git('-C', '.fdd/pits/shared', 'rm', '-q', 'rule.md')
    Repo(repo.path / '.fdd/pits/shared').save()
    repo.write('new.js', 'console.log(1)\n')
    assert verdicts(repo) == (1, 1)
    repo.git('rm', '-qf', '.fdd/pits/shared')
    assert 'removes a submodule of pits' in repo.in_ci().out
