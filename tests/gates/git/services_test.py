"""The recipes of docs/ci.md, on clones made as the CI services make them."""

import json
import re

import pytest
import yaml

from testing.hooked import list_hooks
from testing.repo import FROZEN, PROJECT, Repo

NO_COMMIT = '0' * 40
RECIPES = {'github': '.github/workflows/fdd.yml', 'gitlab': '.gitlab-ci.yml'}


def commands(heading):
    """A recipe's commands, less the installing."""
    page = (PROJECT / 'docs/ci.md').read_text()
    recipe = yaml.safe_load(re.search(rf'```yaml\n# {heading}\n(.*?)```', page, re.DOTALL)[1])
    if isinstance(recipe, dict):
        recipe = recipe['jobs']['fdd']['steps'] if 'jobs' in recipe else recipe['fdd']['script']
    lines = [step if isinstance(step, str) else step.get('run') for step in recipe]
    return ' && '.join(line for line in lines if line and not line.startswith('pip install'))


def pad(repo, branch, count):
    """Many empty commits at once, with messages from before the team had a rule for them."""
    committer = repo.git('var', 'GIT_COMMITTER_IDENT')
    commit = f'commit refs/heads/{branch}\ncommitter {committer}\ndata 3\nold\n'
    stream = f'{commit}from {repo.git("rev-parse", branch)}\n' + commit * (count - 1)
    assert repo.run('git', 'fast-import', '--quiet', stdin=stream).code == 0


class Service:
    """The team's repository on a service, whose `main` has moved on since `feature` forked."""

    def __init__(self, repo, tmp_path):
        self.origin, self.scratch = repo, tmp_path
        repo.pit('frozen', FROZEN)
        repo.rule('subject', kind='commit-message', must_match='^fix: ')
        for name in ('mine', 'theirs'):
            repo.write(f'migrations/{name}.sql')
        repo.rule('merges', kind='commit-message', pattern='^Merge ')
        repo.write('.fdd/config.yaml', "bases: ['stable/*']\n")
        repo.fdd('generate')
        list_hooks(repo)
        repo.save()
        pad(repo, 'main', 3)
        repo.git('branch', 'feature')
        repo.write('migrations/theirs.sql', 'changed on main\n')
        repo.save()
        pad(repo, 'main', 70)

    def push(self, branch, is_bad):
        """Two commits, of which the first may hold a mistake. Returns the commit before them."""
        self.origin.git('switch', '-q', branch)
        before = self.origin.git('rev-parse', 'HEAD')
        self.origin.write('migrations/mine.sql' if is_bad else 'migrations/new.sql', 'edited\n')
        self.origin.save('fix: one')
        self.origin.save('fix: two')
        self.origin.git('switch', '-q', 'main')
        return before

    def overwritten(self, branch):
        """A commit that a force push dropped."""
        return self.origin.git('commit-tree', '-p', branch, '-m', 'fix: old', f'{branch}^{{tree}}')

    def merge(self, ref):
        self.origin.git('switch', '-q', '--detach', 'main')
        self.origin.git('merge', '-q', '--no-ff', '-m', 'Merge 1a2b into 3c4d', 'feature')
        self.origin.git('update-ref', ref, 'HEAD')
        self.origin.git('switch', '-q', 'main')
        return ref

    def fetch(self, ref, depth):
        """The services make no clone: they init, add the remote, and fetch one ref."""
        job = Repo.create(self.scratch / 'job')
        job.git('remote', 'add', 'origin', self.origin.path.as_uri())
        local = 'refs/remotes/' + ref.replace('refs/heads/', 'origin/').removeprefix('refs/')
        job.git('fetch', '-q', '--no-tags', f'--depth={depth}', 'origin', f'+{ref}:{local}')
        job.git('switch', '-q', '--detach', local)
        return job

    def github(self, name, ref, event, **variables):
        job = self.fetch(ref, 1)
        if ref.startswith('refs/heads/'):
            job.git('switch', '-q', '-C', ref.removeprefix('refs/heads/'))
        path = self.scratch / 'event.json'
        path.write_text(json.dumps({'repository': {'default_branch': 'main'}, **event}))
        env = {'GITHUB_EVENT_NAME': name, 'GITHUB_REF': ref, 'GITHUB_EVENT_PATH': str(path)}
        unset = {'GITHUB_BASE_REF': '', 'GITHUB_HEAD_REF': ''}
        return job, {'GITHUB_ACTIONS': 'true', **unset, **env, **variables}

    def gitlab(self, source, ref, **variables):
        env = {'GITLAB_CI': 'true', 'CI_DEFAULT_BRANCH': 'main', 'CI_PIPELINE_SOURCE': source}
        return self.fetch(ref, 20), {**env, 'CI_COMMIT_BEFORE_SHA': NO_COMMIT, **variables}

    def pushed(self, service, branch, before):
        ref = f'refs/heads/{branch}'
        if service == 'github':
            return self.github('push', ref, {'before': before})
        return self.gitlab('push', ref, CI_COMMIT_BRANCH=branch, CI_COMMIT_BEFORE_SHA=before)

    def merge_request(self, ref, **variables):
        said = {
            'SOURCE_BRANCH_NAME': 'feature',
            'TARGET_BRANCH_NAME': 'main',
            'DIFF_BASE_SHA': self.origin.git('merge-base', 'main', 'feature'),
            **variables,
        }
        variables = {f'CI_MERGE_REQUEST_{name}': value for name, value in said.items()}
        return self.gitlab('merge_request_event', ref, **variables)


def pull_request(site, service, is_bad):
    site.push('feature', is_bad)
    if service == 'gitlab':
        site.origin.git('update-ref', 'refs/merge-requests/1/head', 'feature')
        return site.merge_request('refs/merge-requests/1/head')
    ref = site.merge('refs/pull/1/merge')
    return site.github('pull_request', ref, {}, GITHUB_BASE_REF='main', GITHUB_HEAD_REF='feature')


def merge_queue(site, service, is_bad):
    site.push('feature', is_bad)
    base = site.origin.git('rev-parse', 'main')
    if service == 'gitlab':
        return site.merge_request(site.merge('refs/merge-requests/1/train'), TARGET_BRANCH_SHA=base)
    ref = site.merge(f'refs/heads/gh-readonly-queue/main/pr-1-{base}')
    return site.github('merge_group', ref, {'merge_group': {'base_sha': base}})


def push_to_main(site, service, is_bad):
    return site.pushed(service, 'main', site.push('main', is_bad))


def first_push(site, service, is_bad):
    site.push('feature', is_bad)
    return site.pushed(service, 'feature', NO_COMMIT)


def force_push(site, service, is_bad):
    before = site.overwritten('feature')
    site.push('feature', is_bad)
    return site.pushed(service, 'feature', before)


def force_push_to_main(site, service, is_bad):
    before = site.overwritten('main')
    site.push('main', is_bad)
    return site.pushed(service, 'main', before)


@pytest.fixture
def site(repo, tmp_path):
    return Service(repo, tmp_path)


def blames_only_the_mistake(result):
    assert result.code == 1, result.said
    assert 'migrations/mine.sql: updated' in result.said
    assert 'Judged: ' in result.said
    assert 'theirs.sql' not in result.said
    assert 'subject' not in result.said
    assert 'merges' not in result.said


@pytest.mark.slow
@pytest.mark.parametrize('is_bad', [True, False], ids=['mistake', 'clean'])
@pytest.mark.parametrize(
    'event', [pull_request, merge_queue, push_to_main, first_push, force_push, force_push_to_main]
)
@pytest.mark.parametrize('service', RECIPES)
def test_recipe(site, service, event, is_bad):
    job, env = event(site, service, is_bad)
    result = job.run('sh', '-c', commands(RECIPES[service]), env=env)
    if is_bad:
        blames_only_the_mistake(result)
        assert ('\n::error file=migrations/mine.sql,' in result.out) == (service == 'github')
    else:
        assert result.code == 0, result.said


@pytest.mark.slow
def test_sarif_recipe(site):
    job, env = pull_request(site, 'github', True)
    assert job.run('sh', '-c', commands('SARIF steps'), env=env).code == 1
    (run,) = json.loads(job.read('fdd.sarif'))['runs']
    assert [result['ruleId'] for result in run['results']] == ['frozen']


@pytest.mark.slow
def test_a_force_push_whose_earlier_commit_is_gone(site):
    site.origin.write('migrations/mine.sql', 'edited\n')
    site.origin.save('fix: it')
    job, env = site.pushed('github', 'main', 'f' * 40)
    result = job.in_ci(env=env)
    blames_only_the_mistake(result)
    assert 'only the last commit was judged' in result.out


@pytest.mark.slow
def test_a_reused_folder_s_stale_main_is_refreshed(site):
    stale = site.origin.git('rev-parse', 'feature')
    site.origin.git('branch', '-f', 'feature', 'main')
    job, env = first_push(site, 'gitlab', True)
    job.git('fetch', '-q', '--depth=20', 'origin', f'{stale}:refs/remotes/origin/main')
    blames_only_the_mistake(job.in_ci(env=env))


OTHERS = {
    'bitbucket': (
        {'BITBUCKET_BUILD_NUMBER': '7'},
        {'BITBUCKET_BRANCH': 'feature', 'BITBUCKET_PR_DESTINATION_BRANCH': 'release'},
        {'BITBUCKET_BRANCH': 'main'},
    ),
    'azure': (
        {'TF_BUILD': 'True'},
        {'BUILD_REASON': 'PullRequest', 'SYSTEM_PULLREQUEST_TARGETBRANCH': 'refs/heads/release'},
        {'BUILD_REASON': 'IndividualCI', 'BUILD_SOURCEBRANCH': 'refs/heads/main'},
    ),
    'jenkins': (
        {'JENKINS_URL': 'jenkins'},
        {'BRANCH_NAME': 'PR-1', 'CHANGE_BRANCH': 'feature', 'CHANGE_TARGET': 'release'},
        {'GIT_BRANCH': 'origin/main'},
    ),
    'buildkite': (
        {'BUILDKITE': 'true', 'BUILDKITE_PIPELINE_DEFAULT_BRANCH': 'main'},
        {'BUILDKITE_PULL_REQUEST': '1', 'BUILDKITE_PULL_REQUEST_BASE_BRANCH': 'release'},
        {'BUILDKITE_PULL_REQUEST': 'false', 'BUILDKITE_BRANCH': 'main'},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize('service', OTHERS)
def test_a_pull_request_s_target_on_other_services(site, service):
    always, said, _ = OTHERS[service]
    site.origin.git('branch', 'release', 'feature')
    site.push('feature', True)
    result = site.fetch('refs/heads/feature', 1).in_ci(env={**always, **said})
    blames_only_the_mistake(result)
    assert 'origin/release' in result.out


@pytest.mark.slow
@pytest.mark.parametrize('service', OTHERS)
def test_a_push_to_main_on_other_services(site, service):
    always, _, said = OTHERS[service]
    before = {'GIT_PREVIOUS_SUCCESSFUL_COMMIT': site.origin.git('rev-parse', 'main')}
    site.origin.write('migrations/mine.sql', 'edited\n')
    site.origin.save('fix: it')
    job = site.fetch('refs/heads/main', 1)
    blames_only_the_mistake(job.in_ci(env={**always, **said, **before}))


@pytest.mark.slow
def test_a_shallow_clone_is_deepened_then_judged(site, tmp_path):
    site.push('feature', True)
    site.origin.git('switch', '-q', 'feature')
    for _ in range(3):
        site.origin.save('fix: more')
    site.origin.git('switch', '-q', 'main')
    job = site.origin.clone(tmp_path / 'job', '--depth=1', '--branch=feature')
    blames_only_the_mistake(job.in_ci())


@pytest.mark.slow
def test_a_shallow_clone_that_cannot_fetch_fails_and_says_how_to_mend_it(site, tmp_path):
    job, env = pull_request(site, 'github', False)
    job.git('remote', 'set-url', 'origin', str(tmp_path / 'gone'))
    for variables in (env, {}):
        result = job.in_ci(env=variables)
        assert (result.code, 'fetch-depth: 0' in result.out) == (1, True)
    job.write('migrations/mine.sql', 'edited\n')
    assert 'migrations/mine.sql: updated' in job.at_commit().out


@pytest.mark.slow
def test_a_pit_scoped_to_a_branch_holds_on_its_detached_checkout(site):
    site.origin.git('switch', '-q', 'feature')
    site.origin.pit('here', 'scope: {branch: feature}\ntrigger: [{kind: protect, paths: [x]}]')
    site.origin.write('x')
    job, env = pull_request(site, 'github', False)
    assert 'blocked: here' in job.in_ci(env=env).out


def pushed_on(site, service, branch, before):
    """A depth-1 checkout of a push."""
    ref = f'refs/heads/{branch}'
    if service == 'github':
        return site.pushed(service, branch, before)
    gitlab = {'CI_DEFAULT_BRANCH': 'main', 'CI_COMMIT_BEFORE_SHA': before}
    variables = {
        'gitlab': {'GITLAB_CI': 'true', 'CI_COMMIT_BRANCH': branch, **gitlab},
        'bitbucket': {'BITBUCKET_BUILD_NUMBER': '7', 'BITBUCKET_BRANCH': branch},
        'azure': {'TF_BUILD': 'True', 'BUILD_REASON': 'IndividualCI', 'BUILD_SOURCEBRANCH': ref},
        'jenkins': {'JENKINS_URL': 'j', 'BRANCH_NAME': branch, 'GIT_PREVIOUS_COMMIT': before},
        'circleci': {'CIRCLECI': 'true', 'CIRCLE_BRANCH': branch},
        'buildkite': {'BUILDKITE': 'true', 'BUILDKITE_BRANCH': branch},
    }
    return site.fetch(ref, 1), variables[service]


FIXES = {
    'github': '`fetch-depth: 0`',
    'gitlab': '`GIT_DEPTH: 0`',
    'bitbucket': '`depth: full`',
    'azure': '`fetchDepth: 0`',
    'jenkins': '`shallow: false`',
    'circleci': '`method: full`',
    'buildkite': '`--depth`',
}


def cut_off(job):
    job.git('remote', 'set-url', 'origin', str(job.path / 'gone'))
    return job


@pytest.mark.parametrize('branch', ['main', 'feature'])
@pytest.mark.parametrize('service', FIXES)
def test_a_push_that_cannot_be_fetched_fails_with_the_service_s_own_fix(site, service, branch):
    job, env = pushed_on(site, service, branch, site.push(branch, True))
    result = cut_off(job).in_ci(env=env)
    assert result.code == 1
    assert [fix for fix in FIXES.values() if fix in result.out] == [FIXES[service]]
    assert 'was judged' not in result.out


@pytest.mark.slow
@pytest.mark.parametrize('service', ['bitbucket', 'azure', 'circleci', 'buildkite', 'jenkins'])
def test_a_push_whose_start_is_not_named_says_that_one_commit_was_judged(site, service):
    before = site.push('main', True)
    job, env = pushed_on(site, service, 'main', '')
    result = job.in_ci('fdd-protect', env=env)
    assert result.code == 0 and 'only the last commit was judged' in result.out
    assert 'FDD_BASE' in result.out
    notice = job.in_ci('fdd-protect', '--format=json', env=env).json()[-1]
    assert notice['kind'] == 'notice' and notice['message'] in result.out

    as_range = {'PRE_COMMIT_FROM_REF': before, 'PRE_COMMIT_TO_REF': 'HEAD'}
    for named in ({'FDD_BASE': before}, as_range):
        result = job.in_ci('fdd-protect', env=env | named)
        assert result.code == 1 and 'only the last' not in result.out


@pytest.mark.slow
@pytest.mark.parametrize(
    'ends', ['{before}..{head}', '{before:.12}...{head:.12}', '{head}..{before}']
)
def test_circleci_s_compare_url_names_the_start_of_a_push(site, ends):
    before = site.push('main', True)
    head = site.origin.git('rev-parse', 'main')
    job, env = pushed_on(site, 'circleci', 'main', '')
    url = f'https://example.invalid/a/b/compare/{ends.format(before=before, head=head)}'
    result = job.in_ci(env=env | {'CIRCLE_SHA1': head, 'CIRCLE_COMPARE_URL': url})
    blames_only_the_mistake(result)
    assert 'only the last' not in result.out


@pytest.mark.slow
def test_a_push_longer_than_a_clone_that_cannot_fetch_fails(site):
    _, env = site.pushed('gitlab', 'main', site.push('main', True))
    pad(site.origin, 'main', 30)
    job = site.origin.clone(site.scratch / 'twenty', '--depth=20')
    assert FIXES['gitlab'] in cut_off(job).in_ci(env=env).out


def test_messages_beyond_the_cut_do_not_pass_unread(site):
    site.push('feature', False)
    ref = site.merge('refs/pull/1/merge')
    job = cut_off(site.fetch(ref, 2))
    assert job.in_ci('fdd-protect', '--base=HEAD^').code == 0
    assert 'lacks some commits' in job.in_ci('fdd-commit-message', '--base=HEAD^').out


def test_a_full_clone_with_no_default_branch_that_cannot_fetch_fails(site):
    site.push('feature', True)
    job = site.origin.clone(site.scratch / 'job', '--single-branch', '--branch=feature')
    result = cut_off(job).in_ci(env={'JENKINS_URL': 'j', 'BRANCH_NAME': 'feature'})
    assert (result.code, 'lacks the default branch' in result.out) == (1, True)


def cut_stable(site):
    """`stable/1`, with a migration of its own and an old edit that broke the rule."""
    site.origin.git('switch', '-qc', 'stable/1', 'feature')
    site.origin.write('migrations/theirs.sql', 'patched long ago\n')
    site.origin.write('migrations/stable.sql')
    site.origin.save('old')
    pad(site.origin, 'stable/1', 40)


@pytest.mark.slow
@pytest.mark.parametrize('service', FIXES)
def test_a_push_to_a_long_lived_branch_is_judged_alone(site, service):
    cut_stable(site)
    before = site.origin.git('rev-parse', 'HEAD')
    site.origin.write('migrations/mine.sql', 'edited\n')
    site.origin.save('fix: it')
    site.origin.git('switch', '-q', 'main')
    job, env = pushed_on(site, service, 'stable/1', before)
    blames_only_the_mistake(job.in_ci(env=env))


@pytest.mark.slow
def test_the_first_push_to_a_long_lived_branch_is_compared_with_the_default(site):
    site.origin.git('branch', 'stable/1', 'feature')
    site.push('stable/1', True)
    job, env = site.pushed('github', 'stable/1', NO_COMMIT)
    blames_only_the_mistake(job.in_ci(env=env))


@pytest.mark.slow
@pytest.mark.parametrize('service', ['github', 'circleci'])
def test_a_shallow_hotfix_finds_the_branch_that_it_left(site, service):
    cut_stable(site)
    site.origin.git('switch', '-qc', 'hotfix')
    site.push('hotfix', True)
    pad(site.origin, 'stable/1', 40)
    job, env = pushed_on(site, service, 'hotfix', NO_COMMIT)
    result = job.in_ci(env=env)
    blames_only_the_mistake(result)
    assert 'origin/stable/1' in result.out


@pytest.mark.slow
def test_one_bad_message_does_not_fail_jenkins_for_ever(site):
    good = site.origin.git('rev-parse', 'main')
    bad = site.origin.save('oops')
    job, env = pushed_on(site, 'jenkins', 'main', good)
    env['GIT_PREVIOUS_SUCCESSFUL_COMMIT'] = good
    assert job.in_ci(env=env).code == 1
    env['GIT_PREVIOUS_COMMIT'] = bad
    assert job.in_ci(env=env).code == 1, 'a rebuild'
    site.origin.save('fix: next')
    job.git('pull', '-q', '--ff-only', 'origin', 'main')
    assert job.in_ci(env=env).code == 0


def test_a_full_clone_that_buildkite_reuses_is_refreshed(site):
    stale = site.origin.git('rev-parse', 'feature')
    site.origin.git('branch', '-f', 'feature', 'main')
    site.push('feature', True)
    job = site.origin.clone(site.scratch / 'job', '--branch=feature')
    job.git('update-ref', 'refs/remotes/origin/main', stale)
    blames_only_the_mistake(job.in_ci(env={'BUILDKITE': 'true', 'BUILDKITE_BRANCH': 'feature'}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ('checked_out', 'target', 'is_there'),
    [('main', 'main', False), ('main', 'stable/1', False), ('feature', 'main', True)],
)
def test_pull_request_target_must_check_out_the_change(site, checked_out, target, is_there):
    site.origin.git('branch', 'stable/1', 'feature')
    site.push('feature', True)
    event = {'pull_request': {'head': {'sha': site.origin.git('rev-parse', 'feature')}}}
    ref = f'refs/heads/{checked_out}'
    job, env = site.github('pull_request_target', ref, event, GITHUB_BASE_REF=target)
    result = job.in_ci(env=env)
    if is_there:
        blames_only_the_mistake(result)
    else:
        assert (result.code, 'does not contain the proposed change' in result.out) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize('service', ['circleci', 'buildkite'])
def test_a_pull_request_s_job_that_checks_out_main_fails(site, service):
    site.push('feature', True)
    proposed = site.origin.git('rev-parse', 'feature')
    job, env = pushed_on(site, service, 'main', '')
    env |= {'CIRCLE_BRANCH': 'feature', 'CIRCLE_PULL_REQUEST': 'pull/1', 'CIRCLE_SHA1': proposed}
    env |= {'BUILDKITE_PULL_REQUEST_BASE_BRANCH': 'main', 'BUILDKITE_COMMIT': proposed}
    assert 'does not contain the proposed change' in job.in_ci(env=env).out


@pytest.mark.slow
@pytest.mark.parametrize('is_proposed_known', [True, False])
def test_the_author_s_merge_is_judged_though_the_service_s_is_not(site, is_proposed_known):
    site.push('feature', False)
    site.origin.git('switch', '-q', 'feature')
    site.origin.git('merge', '-q', '--no-edit', 'main')
    event = {'pull_request': {'head': {'sha': site.origin.git('rev-parse', 'feature')}}}
    ref = site.merge('refs/pull/1/merge')
    job, env = site.github('pull_request', ref, event if is_proposed_known else {})
    for head in ('HEAD', 'HEAD^2'):
        job.git('switch', '-q', '--detach', head)
        said = job.in_ci(env={**env, 'GITHUB_BASE_REF': 'main'}).out
        assert ("Merge branch 'main'" in said, 'Merge 1a2b' in said) == (True, False)
