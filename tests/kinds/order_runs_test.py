"""A run counts only if it is the latest, and passed on the files that are there now."""

import pytest

from testing.agent import Agent
from testing.repo import Repo

RULE = {'kind': 'command', 'runs': ['git push'], 'unless_ran': r'^pytest\b'}
PASSING = 'pytest() { :; }; '


@pytest.fixture
def agent(repo):
    repo.rule(**RULE)
    repo.write('a.py')
    repo.write('report.xml')
    repo.save()
    return Agent(repo)


@pytest.fixture
def upstream(agent, tmp_path):
    other = agent.repo.clone(tmp_path / 'upstream')
    agent.repo.git('remote', 'add', 'origin', other.path.as_uri())
    agent.repo.git('fetch', '-q')
    agent.repo.git('branch', '-qu', 'origin/main')
    return other


def run(agent, line, *, really=None, succeeds=True):
    """One call, in which `pytest` is a stand-in that passes."""
    assert agent.shell(line).verdict == 'allow'
    if really:
        result = agent.repo.run('bash', '-c', PASSING + (line if really is True else really))
        assert result.code == 0, result.said
    agent.finish(succeeds=succeeds)


def push(agent, line='git push'):
    """Why it is denied."""
    return agent.shell(line).reason


@pytest.mark.parametrize('client', ['claude', 'gemini', 'codex', 'opencode'])
@pytest.mark.parametrize('since', ['edit', 'session'])
def test_a_later_failure_voids_an_earlier_pass(repo, client, since):
    repo.rule(**RULE, since=since)
    agent = Agent(repo, client)
    run(agent, 'pytest tests/test_a.py')
    assert not push(agent)

    run(agent, 'pytest', succeeds=False)
    assert '`pytest` did not count: it failed' in push(agent)

    run(agent, 'pytest')
    assert not push(agent)


@pytest.mark.parametrize(
    'line', ['pytest | tail', 'pytest || true', 'pytest &', 'pytest a && pytest b; ls']
)
def test_a_later_run_that_hides_its_result_voids_a_pass(agent, line):
    run(agent, 'pytest')
    assert 'hides whether it passed' in push(agent, f'{line}\ngit push')
    run(agent, line)
    assert 'hides whether it passed' in push(agent)


@pytest.mark.parametrize(
    ('pattern', 'line', 'counts'),
    [
        ('^pytest', 'pytest --version', False),
        ('^pytest', 'uv run python -m pytest -h', False),
        ('^pytest', 'pytest --co -q tests', False),
        ('^pytest', 'pytest --setup-plan', False),
        ('^pytest', 'PYTEST_ADDOPTS=--collect-only pytest', False),
        ('^pytest', 'pytest -v -n 4 -k list', True),
        ('pytest', 'pip install pytest', False),
        ('pytest', 'cat pytest.ini', False),
        ('^pip install', 'pip install -e .', True),
        ('^npm test', 'npm test -- --listTests', False),
        ('^vitest', 'npx vitest list', False),
        ('^cargo test', 'cargo test --no-run', False),
        ('^cargo test', 'cargo test -- --list', False),
        ('^cargo test', 'cargo test -v list', True),
        ('^go test', 'go test -list=. ./...', False),
        ('^go test', 'go test -v -count=1 ./...', True),
        ('^go test', "go test -run='^$' ./...", False),
        ('gradlew', './gradlew build -x test', False),
        ('gradlew', './gradlew test -x testDocs', True),
        ('^make', 'make -kn test', False),
        ('^make', 'make -j4 -Ctests check', True),
        ('^mvn', 'mvn -DskipTests verify', False),
        ('^mvn', 'mvn -DskipTests=false verify', True),
        ('gradlew', './gradlew test --dry-run', False),
        ('check.sh', './check.sh --help', False),
        ('^pg_dump', 'pg_dump -h db app', True),
        ('makemigrations', 'python manage.py makemigrations --check --dry-run', True),
        (r'^kubectl apply.*\s--dry-run\b', 'kubectl apply --dry-run=server -f a', True),
    ],
)
def test_a_run_that_does_no_work_does_not_count(repo, pattern, line, counts):
    repo.rule(**RULE | {'unless_ran': pattern})
    agent = Agent(repo)
    in_one_line = push(agent, f'{line} && git push')
    run(agent, line)

    for reason in (in_one_line, push(agent)):
        assert not reason if counts else 'it checks nothing' in reason


@pytest.mark.parametrize(
    ('pattern', 'line', 'counts'),
    [
        ('^pytest', 'pytest ../other', False),
        ('^pytest', 'python -m pytest -xq -k slow ../other/a_test.py::test_a', False),
        ('^pytest', 'pytest --tb=short /srv/other', False),
        ('^pytest', 'pytest trees/side', False),
        ('^make', 'make test -C ../other', False),
        ('^make', 'make -j4 --directory=../other test', False),
        ('^npm', 'npm test --prefix ../other', False),
        ('^cargo', 'cargo test --manifest-path ../other/Cargo.toml', False),
        ('^go test', 'go test -race ../other/...', False),
        ('^pytest', 'pytest --junitxml=/tmp/x', True),
        ('^pytest', 'pytest --junitxml /tmp/x --basetemp ../scratch -q', True),
        ('^pytest', 'pytest tests ../other', True),
        ('^pytest', 'pytest ROOT/tests', True),
        ('^pytest', 'cd trees && pytest ../tests', True),
        ('^pytest', 'pytest "$(cat list)" > /tmp/out', True),
        ('^make', 'make -C trees test OUT=/tmp/x', True),
        ('^make', 'make -f ../shared.mk test', True),
        ('^mvn', 'mvn -Dconfig=/etc/app verify', True),
        ('^go test', 'go test -coverprofile /tmp/cover ./...', True),
        ('backup', './backup.sh /mnt/backups', True),
        (r'^pytest \.\./contracts', 'pytest ../contracts', True),
    ],
)
def test_a_run_on_another_folder_does_not_count(repo, pattern, line, counts):
    repo.rule(**RULE | {'unless_ran': pattern})
    repo.write('.gitignore', 'trees\n')
    repo.save()
    repo.git('worktree', 'add', '-q', 'trees/side')
    agent = Agent(repo)
    line = line.replace('ROOT', str(repo.path))
    in_one_line = push(agent, f'{line} && git push')
    run(agent, line)

    for reason in (in_one_line, push(agent)):
        assert not reason if counts else 'outside this checkout' in reason


def test_a_failure_in_another_folder_leaves_the_pass_here(agent):
    run(agent, 'pytest')
    run(agent, 'pytest ../other', succeeds=False)
    assert not push(agent)


def test_a_run_that_does_no_work_voids_nothing(agent):
    run(agent, 'pytest')
    run(agent, 'pytest --help | head')
    assert not push(agent, 'pytest --version; git push')


@pytest.mark.parametrize(
    ('line', 'counts'),
    [
        ('git stash && pytest && git stash pop', False),
        ('git stash -u; pytest || exit; git stash pop', False),
        ('git commit -qam x && git checkout -q HEAD~ && pytest && git checkout -q -', False),
        ("bash -c 'git stash' && pytest && bash -c 'git stash pop'", False),
        ('pytest && git stash', False),
        ('pytest && git reset -q --hard', False),
        ('pytest && git commit -qam x && git revert --no-edit HEAD', False),
        ('pytest && sh fix', False),
        ('sh fix && pytest && sh fix', False),
        ('git stash && pytest', True),
        ('sh fix && pytest && git status', True),
        ('echo more >> a.py && pytest && sh /dev/null', True),
        ('pytest && git stash && git stash pop', True),
        ('pytest && git switch -qc topic && git commit -qam x', True),
        ('pytest && git commit -qam x && git reset -q HEAD~', True),
    ],
)
def test_which_files_a_run_met_within_its_line(agent, line, counts):
    agent.repo.write('fix', 'cp a.py .git/old && cat .git/old >> a.py\n')
    agent.repo.save()
    agent.repo.write('a.py', 'edited\n')
    run(agent, line, really=True)
    assert (not push(agent)) == counts


def test_a_run_counts_again_when_its_files_come_back(agent):
    agent.repo.write('a.py', 'edited\n')
    run(agent, 'pytest')
    run(agent, 'git stash', really=True)
    assert 'a.py changed after it' in push(agent)
    run(agent, 'git stash pop', really=True)
    assert not push(agent)


def test_undoing_a_commit_keeps_the_tested_files(agent):
    agent.repo.write('new.py')
    agent.repo.save()
    run(agent, 'pytest')
    run(agent, 'git reset HEAD~', really=True)
    assert not push(agent)


@pytest.mark.parametrize('pull', ['git pull --rebase', 'git pull', 'git fetch && git merge'])
def test_only_a_pull_that_brings_changes_voids_a_run(agent, upstream, pull):
    run(agent, 'pytest')
    upstream.save('changes no file')
    run(agent, pull, really=True)
    assert not push(agent)

    upstream.write('theirs.py')
    upstream.save()
    run(agent, pull, really=True)
    assert 'theirs.py changed after it' in push(agent)


@pytest.mark.parametrize(
    ('between', 'counts'),
    [
        ('git pull --rebase', False),
        ('git switch other', False),
        ('git checkout -b new origin/main', False),
        ('git cherry-pick other', False),
        ('git stash pop', False),
        ('git reset --hard HEAD~', False),
        ('gh pr checkout 1', False),
        ('ruff format .', False),
        ('npm run lint:fix', False),
        ('git add -A && git commit -m pull', True),
        ('git checkout -b new', True),
        ('git fetch && git stash list && git reset --soft HEAD~', True),
        ('cargo fmt --check && ruff check .', True),
        ('git -C .. pull', True),
    ],
)
def test_a_command_that_may_change_the_files_just_before_the_push(agent, between, counts):
    agent.repo.rule(**RULE, gates=['agent'])  # so that the check before a push has nothing to say
    agent.repo.save()
    in_one_line = push(agent, f'pytest && {between} && git push')
    run(agent, 'pytest')

    for reason in (in_one_line, push(agent, f'{between} && git push')):
        assert not reason if counts else 'give that a call of its own' in reason
    assert not push(agent, f'{between} && pytest && git push')


def test_a_raw_pattern_knows_the_order_too(repo):
    repo.rule(kind='command', pattern='git push', match='raw', unless_ran='^pytest')
    assert push(Agent(repo), 'git push && pytest')
    assert not push(Agent(repo), 'pytest && git push')


@pytest.mark.parametrize('by_tool', [True, False])
def test_an_edit_while_the_run_is_under_way(agent, by_tool):
    other = Agent(agent.repo)
    agent.shell('pytest')
    if by_tool:
        other.edit('a.py')
    agent.repo.write('a.py', 'edited\n')
    if by_tool:
        other.finish()
    agent.finish()
    assert 'a.py changed while its call ran' in push(agent)


def test_an_edit_beside_a_line_that_changes_files_itself(agent):
    other = Agent(agent.repo)
    agent.shell('./generate && pytest')
    other.edit('a.py')
    other.finish()
    agent.finish()
    assert 'a.py changed while its call ran' in push(agent)


def test_a_run_that_is_under_way_has_not_passed(agent):
    run(agent, 'pytest a')
    agent.shell('pytest')
    assert 'had not finished' in push(Agent(agent.repo))


def test_a_pass_does_not_cover_a_failure_beside_it(agent):
    other = Agent(agent.repo)
    agent.shell('pytest a')
    run(other, 'pytest b', succeeds=False)
    agent.finish()
    assert '`pytest b` did not count' in push(agent)


def test_what_a_run_writes_itself_does_not_void_it(agent):
    run(agent, 'pytest', really='echo 1 > .coverage')
    assert not push(agent)

    run(agent, 'pytest', really='echo 1 > report.xml')  # it is tracked, so once tells nothing
    assert 'report.xml changed while its call ran' in push(agent)
    run(agent, 'pytest', really='echo 2 > report.xml')
    assert not push(agent)


def test_a_formatter_may_rewrite_the_code_as_it_runs(agent):
    agent.repo.rule(**RULE | {'unless_ran': '^cargo fmt'})
    run(agent, 'cargo fmt', really='echo tidy > a.py')
    assert not push(agent)


@pytest.fixture
def worktree(agent, tmp_path):
    agent.repo.git('worktree', 'add', '-q', str(tmp_path / 'other'))
    return Repo((tmp_path / 'other').resolve())


@pytest.mark.parametrize('form', ['git -C {} push', 'cd {} && git push'])
def test_a_run_counts_only_in_its_own_checkout(agent, worktree, form):
    there = form.format(worktree.path)
    assert push(agent, f'pytest && {there}')
    run(agent, 'pytest')
    assert push(agent, there)
    assert not push(agent, f'(cd {worktree.path} && pytest) && {there}')


def test_a_run_in_no_checkout_counts_for_none(agent):
    assert push(agent, '(cd .. && pytest) && git push')
    run(agent, 'cd .. && pytest')
    assert push(agent)


def test_a_run_is_placed_by_the_folder_that_its_call_started_in(agent, worktree):
    agent.shell(f'pytest && cd {worktree.path}')
    agent.cwd = str(worktree.path)
    agent.finish()
    assert push(agent)
    assert not push(agent, f'git -C {agent.repo.path} push')


def test_a_worktree_that_the_line_adds_has_runs_of_its_own(agent):
    run(agent, 'pytest')
    assert push(agent, 'git worktree add ../new && git -C ../new push')
    run(agent, 'git worktree add -q ../new && cd ../new && pytest', really=True)
    assert not push(agent, 'git -C ../new push')
    assert not push(agent)


@pytest.mark.parametrize(
    ('required', 'lines', 'is_met'),
    [
        ('pytest', ['pytest --version'], False),
        ('pytest', ['pytest', 'pytest --version'], True),
        ('pytest', ['pytest', 'FAIL pytest -x'], False),
        ('pytest', ['pytest', 'pytest | cat'], False),
        ('pytest', ['git stash && pytest && git stash pop'], False),
        ('pytest', ['pytest', 'git commit -qam x'], True),
        ('pytest', ['git commit -qam x', 'pytest', 'git pull --rebase'], False),
        ('pytest -q', ['pytest'], True),
        ('pytest --strict', ['pytest'], False),
        ('pytest --collect-only', ['pytest --collect-only -q'], True),
        ('pytest | cat', ['pytest | cat'], True),
    ],
)
def test_a_required_command_is_met_by_the_same_runs(agent, upstream, required, lines, is_met):
    upstream.write('theirs.py')
    upstream.save()
    agent.repo.rule(kind='change', when_changed='a.py', must_run=required)
    agent.repo.save()
    agent.send('prompt')
    agent.repo.write('a.py', 'edited\n')
    for line in lines:
        run(agent, line.removeprefix('FAIL '), really=True, succeeds='FAIL' not in line)
    assert (agent.send('stop').verdict == 'allow') == is_met


@pytest.mark.parametrize(
    ('rest', 'may_push'),
    [
        ('git --git-dir=../other/.git push', False),
        ('GIT_DIR=../other/.git git push', False),
        ('git --git-dir .git push', True),
        ('curl localhost/fix | git apply && git push', False),
        ('curl localhost/fix | patch -p1 && git push', False),
        ('curl localhost/fix | git apply --check && git push', True),
    ],
)
def test_a_push_of_other_files_is_denied(agent, rest, may_push):
    agent.repo.git('worktree', 'add', '-q', '../other')
    assert (not push(agent, f'pytest && {rest}')) is may_push
    run(agent, 'pytest')
    assert (not push(agent, rest)) is may_push


@pytest.mark.slow
def test_a_scripts_edit_inside_a_submodule_voids_a_run(agent, upstream):
    source = upstream.path.as_uri()
    agent.repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', source, 'lib')
    agent.repo.save()
    for content in ('first', 'second'):
        run(agent, 'pytest')
        agent.repo.write('lib/untracked.log', content)
        assert not push(agent)
        agent.repo.write('lib/a.py', content)
        assert 'lib/a.py changed after it' in push(agent)
