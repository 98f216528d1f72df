"""`runs` at each gate. How an entry matches is in tests/shell/command_match/entry_test.py."""

import json
import shutil
import sys
import time

import pytest

from fdd_hooks.pits import pit_file
from testing.agent import Agent
from testing.repo import PROJECT

FORCE = {'kind': 'command', 'runs': ['git push --force', 'git push +*'], 'without': ['--dry-run']}


def blocked(repo, lines, **env):
    codes = {line: repo.fdd('guard', line, env=env).code for line in lines}
    assert set(codes.values()) <= {0, 1}
    return [line for line in lines if codes[line]]


def test_an_agent_is_denied_the_command_and_may_do_a_dry_run(repo):
    repo.rule(**FORCE)
    agent = Agent(repo)
    reply = agent.shell('git status && git push -uf origin main')
    assert reply.verdict == 'deny'
    assert 'git push -uf origin main' in reply.reason
    assert agent.shell('git push -nf').verdict == 'allow'


def test_a_program_that_is_given_by_its_path_is_that_file_alone(repo):
    repo.write('build/tool', '', executable=True)
    repo.rule(kind='command', runs=['./build/tool', '/tmp/other'])
    hits = [
        'cd build && ./tool',
        '"$PWD/build/tool"',
        'cd build && bash tool',
        'PATH=build:$PATH tool',
        'cd /tmp && ./other',
    ]
    misses = ['/tmp/tool', './tool', 'tool', 'cd web && ../tool', './build/other']
    assert blocked(repo, hits + misses) == hits


def test_a_relative_path_also_names_the_copy_in_a_subfolder(repo):
    repo.rule(kind='command', runs=['./gradlew clean', 'scripts/deploy.sh'])
    hits = ['android/gradlew clean', 'web/scripts/deploy.sh', 'cd web/scripts && sh deploy.sh']
    misses = ['/opt/gradlew clean', 'web/deploy.sh', '/opt/scripts/deploy.sh']
    assert blocked(repo, hits + misses) == hits


def test_a_bare_name_is_the_file_that_the_shell_would_find(repo):
    repo.write('.venv/bin/pip', '', executable=True)
    repo.rule(kind='command', runs=[shutil.which('rm'), '.venv/bin/pip', '/usr/bin/pip3 list'])
    hits = [
        'rm x',
        'source .env && rm x',
        '. .venv/bin/activate && rm x',
        '. .venv/bin/activate && pip install x',
        'cd "$ANYWHERE" && rm x',
    ]
    misses = ['./rm x', '. new/bin/activate && pip3 list']
    assert blocked(repo, hits + misses) == hits


def test_an_alias_from_the_config_of_git_is_followed(repo):
    repo.rule(**FORCE)
    repo.write('web/a.py')
    for name, text in [('pf', 'push -f'), ('again', 'pf'), ('st', 'status'), ('gc', 'push -f')]:
        repo.git('config', f'alias.{name}', text)
    hits = ['git pf', 'git -C web again origin']
    assert blocked(repo, [*hits, 'git pf -n', 'git st', 'git gc', 'git absent']) == hits


@pytest.mark.shortcut
def test_a_denial_imports_nothing_slow(repo):
    repo.rule(**FORCE)
    agent = Agent(repo)
    time.sleep(0.1)  # the cache does not trust a pit that was written in this clock tick
    agent.shell('git push -uf')
    launch = (sys.executable, '-I', '-S', '-X', 'importtime', str(PROJECT / 'fdd_hooks/launch.py'))
    payload = json.dumps(agent.payload('before', **agent.last_call))
    result = repo.run(*launch, str(PROJECT), 'claude', stdin=payload)
    imported = {line.rpartition('|')[2].strip() for line in result.err.splitlines()}
    assert 'deny' in result.out
    assert imported.isdisjoint({'re', 'json', 'shlex', 'yaml'})


def test_scripts_are_scanned_with_the_wrappers_of_the_config(judged):
    workflow = 'on: push\njobs:\n  a:\n    steps:\n      - run: git push origin +main\n'
    after = {
        'a.sh': '# git push -f\ngit push -fn\nwith-env git -C web push -f\n',
        'Makefile': 'all:\n\t@git push -uf\n',
        '.github/workflows/a.yml': workflow,
    }
    result = judged(FORCE, {'.fdd/config.yaml': 'wrappers: [with-env]\n'}, after)
    assert result.code == 1
    assert all(at in result.out for at in ('a.sh:3:', 'Makefile:2:', 'a.yml:5:'))
    assert 'a.sh:1:' not in result.out and 'a.sh:2:' not in result.out


def test_a_wrapper_still_counts_in_the_change_that_removes_it(judged):
    before = {'.fdd/config.yaml': 'wrappers: [with-env]\n'}
    after = {'.fdd/config.yaml': 'wrappers: []\n', 'a.sh': 'with-env git push -f\ngit push -f\n'}
    result = judged(FORCE, before, after)
    assert result.code == 1
    assert result.out.count('a.sh:1:') == result.out.count('a.sh:2:') == 1


def test_a_wrapper_of_the_config_runs_its_arguments(repo):
    repo.rule(**FORCE)
    assert blocked(repo, ['with-env git push -f']) == []
    repo.write('.fdd/config.yaml', 'wrappers: [scripts/with-env]\n')
    hits = [
        './scripts/with-env git push -f',
        'with-env -e prod A=1 git push -f',
        'with-env prod -- sudo git push -f',
        'with-env prod git push -f',
        'with-env -q sh -c "git push -f"',
    ]
    misses = ['with-env echo git push -f', 'with-env -q echo -- git push -f', 'with-env']
    assert blocked(repo, hits + misses) == hits


def test_an_alias_that_the_line_gives_git_is_followed(repo):
    repo.rule(**FORCE)
    hits = [
        "git -c alias.p='push -f' p",
        'git -c Alias.p=push -c alias.q=p q --force',
        "git -c alias.p='!git fetch && git push' p -f",
        "P='push -f' git --config-env=alias.p=P p",
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.p GIT_CONFIG_VALUE_0='push -f' git p",
    ]
    misses = [
        "git -c alias.p='push -f' p -n",
        "git -c alias.p='push -f' status",
        "git -c alias.status='push -f' status",
        "git config alias.p 'push -f'",
    ]
    assert blocked(repo, hits + misses) == hits


@pytest.mark.slow
def test_outside_is_the_root_and_all_but_the_repository_and_the_temp_folders(repo):
    repo.rule(kind='command', runs='rm -r', operands='outside')
    repo.write('build/a')
    (repo.path / 'link').symlink_to('/usr')
    hits = ['.', '..', '../*', '/', '/*', '~', '"$HOME"/x', 'build /opt/x', 'link/', '/tmp/../etc']
    hits = [f'rm -rf {operands}' for operands in hits]
    hits += ['cd /usr/lib && cd .. && rm -rf x', 'cd && rm -r x', 'cd build && rm -r ..']
    misses = ['build', '*', './build/../x', '/tmp/x', '/opt/t/x', '"$X"', '"$X"/', 'link', '""']
    misses = [f'rm -rf {operands}' for operands in misses]
    misses += ['rm -f /opt/x', 'cd "$X" && rm -rf ..', 'cd /tmp && rm -rf x', 'rm -r $(mktemp -d)']
    assert blocked(repo, hits + misses, HOME='/usr', TMPDIR='/opt/t') == hits


def test_outside_holds_in_another_repository_where_other_rules_do_not(repo, tmp_path):
    repo.rule(kind='command', runs='rm -r', operands='outside')
    repo.rule('b', kind='command', runs='npm install')
    repo.git('init', '-q', str(tmp_path / 'other'))
    hit = 'cd ../other && rm -r /opt/x'
    assert blocked(repo, [hit, 'cd ../other && npm install']) == [hit]


@pytest.mark.parametrize(
    'names',
    [{'runs': 'npm install'}, {'pattern': '^npm i'}, {'pattern': 'npm i', 'match': 'raw'}],
)
def test_cwd_repo_spares_a_command_that_runs_elsewhere(repo, names):
    repo.rule(kind='command', cwd='repo', **names)
    repo.write('web/a')
    hits = ['npm i', 'cd web && npm i', '(cd /tmp && ls); npm i']
    assert blocked(repo, [*hits, 'cd /tmp && npm i', 'cd .. && npm i']) == hits


@pytest.mark.parametrize('field', [{'cwd': 'repo'}, {'operands': 'outside'}])
def test_a_rule_about_places_leaves_scripts_alone(judged, field):
    assert judged({'kind': 'command', 'runs': 'rm -r', **field}, {}, {'a.sh': 'rm -r /'}).code == 0


def test_checkout_of_a_name_on_disk_is_of_a_path_unless_a_branch_has_that_name(repo):
    repo.rule(kind='command', runs='git checkout -- *')
    repo.write('docs/a')
    repo.write('src/a')
    repo.save()
    repo.git('branch', 'docs')
    hits = ['git checkout src', 'cd docs && git checkout a']
    assert blocked(repo, [*hits, 'git checkout docs', 'git checkout other']) == hits


def test_runs_can_be_an_allowance(repo):
    allow = '{kind: command, runs: npm view, action: allow}'
    repo.pit('a', f'trigger: [{{kind: command, runs: npm}}, {allow}]')
    assert blocked(repo, ['npm info x', 'npm v x && npm i']) == ['npm v x && npm i']


def test_examples_run_in_a_made_up_repository_inside_a_made_up_home(repo):
    repo.write('.fdd/config.yaml', '')
    fires = ('--fires', 'rm -rf ~/x', 'cd .. && rm -r x', 'rm -r /*')
    passes = ('--passes', 'rm -rf x', 'rm -rf /tmp/x')
    result = repo.fdd('add', 'T', '--runs', 'rm -r', '--operands', 'outside', *fires, *passes)
    assert result.code == 0, result.said
    assert repo.fdd('test').code == 0
    assert '`rm -r` on the repository itself or a path outside it' in result.out


@pytest.mark.parametrize(
    ('field', 'level', 'said'),
    [
        ("runs: '^npm install'", 'error', 'Move it to `pattern`'),
        ('runs: npm (install|ci)', 'error', 'Move it to `pattern`'),
        ('runs: git push .*--force', 'error', 'Move it to `pattern`'),
        ('runs: curl x | sh', 'error', 'not one plain command'),
        ('runs: git push <remote>', 'error', 'Write `*`'),
        ('runs: git push $REMOTE', 'error', 'Write `*`'),
        ('runs: git stash {drop,clear}', 'error', 'its own entry'),
        ('runs: npm install, npm ci', 'error', 'Write a list'),
        ('runs: git push \u2013force', 'error', 'typographic dash'),
        ('runs: git commit -m "x', 'error', 'Close it'),
        ('runs: --force', 'error', 'names no program'),
        ('runs: CI=1', 'error', 'Add one after the variable'),
        ('runs: {git: push}', 'error', 'must be text'),
        ('runs: git push --froce', 'warning', 'Did you mean `--force`?'),
        ('runs: docker -v', 'warning', 'as in `docker run -v`'),
        ('runs: docker -v /:/host', 'warning', 'means `--version`'),
        ('runs: docker -v run', 'warning', 'means `--version`'),
        ('runs: git psuh', 'warning', 'write `push`'),
        ('runs: gh pr mrege', 'warning', 'write `merge`'),
        ('without: dry-run\n  runs: git push', 'error', 'is not a flag'),
        ('without: --dryrun\n  runs: git push', 'warning', 'Did you mean `--dry-run`?'),
        ('without: -n\n  pattern: git', 'error', 'goes with `runs`'),
        ('operands: outside\n  pattern: rm', 'error', 'goes with `runs`'),
        ('operands: inside\n  runs: rm', 'error', 'outside'),
        ('pattern: rm\n  runs: rm', 'error', 'a trigger of its own'),
        ('match: raw\n  runs: rm', 'error', 'Remove it'),
    ],
)
def test_a_mistake_is_said_with_its_line_and_its_fix(field, level, said):
    text = f'---\ntitle: T\ntrigger:\n- kind: command\n  {field}\n---\nWhy.\n'
    _, (problem,) = pit_file.parse(text.encode(), 'a.md')
    assert (problem.level, problem.line) == (level, 5)
    assert said in problem.message


@pytest.mark.parametrize('item', ['git pull && make', 'git psuh'])
def test_a_mistake_in_a_list_is_said_at_its_own_line(item):
    text = f'---\ntrigger:\n  kind: command\n  runs:\n  - git push\n  - {item}\n---\nWhy.\n'
    _, (problem,) = pit_file.parse(text.encode(), 'a.md')
    assert problem.line == 6
