"""What a CI service says about the run: its branch, and what to compare it with."""

from __future__ import annotations

import os

from fdd_hooks.support import files

_NAME_THE_BASE = 'set FDD_BASE to that commit in the jobs of this branch'
_COMPARE_URL = (
    '<< pipeline.project.git_url >>/compare/'
    '<< pipeline.git.base_revision >>..<< pipeline.git.revision >>'
)


class CiRun:
    """One CI run. Whatever the service does not say is empty."""

    def __init__(self, service: str, branch: str, fix: str) -> None:
        self.service = service
        self.branch = branch.removeprefix('refs/heads/')
        self.fix = fix  # how to get a checkout with the whole history
        self.reuses_clone = False
        self.default_branch = ''
        self.target_commit = ''  # a merge queue's or a merge request's base
        self.target_branch = ''  # a pull request's
        self.proposed = ''  # a pull request's last commit
        self.checks_out_target = False  # by default, in place of the proposed change
        self.proposal_fix = "Check out the pull request's own commit."
        self.is_push = False
        self.before = ''  # the branch's commit before that push
        self.names_before = True  # False where the service never says
        self.before_fix = _NAME_THE_BASE

    @property
    def is_request(self) -> bool:
        """Whether the run is for a pull request or a merge queue."""
        return bool(self.target_commit or self.target_branch or self.proposed)


def current() -> CiRun | None:
    for variable, read in _SERVICES.items():
        if os.environ.get(variable):
            return read()
    return None


def _env(*names: str) -> str:
    """The first of these variables that has a value."""
    for name in names:
        if value := os.environ.get(name):
            return value
    return ''


def _github() -> CiRun:
    import json

    try:
        event = json.loads(files.read(_env('GITHUB_EVENT_PATH')) or b'{}')
    except ValueError:
        event = {}

    def field(*keys: str) -> str:
        value = event
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ''

    ref = _env('GITHUB_REF') or field('ref')
    pushed = ref or _env('GITHUB_REF_NAME')
    if ref and not ref.startswith('refs/heads/'):
        pushed = ''
    fix = 'Give actions/checkout `fetch-depth: 0`'
    run = CiRun('GitHub Actions', _env('GITHUB_HEAD_REF') or pushed, fix)
    run.target_commit = field('merge_group', 'base_sha')
    run.target_branch = _env('GITHUB_BASE_REF') or field('pull_request', 'base', 'ref')
    run.default_branch = field('repository', 'default_branch')
    run.is_push = _env('GITHUB_EVENT_NAME') in ('', 'push')
    run.before = field('before')
    if field('pull_request', 'state') != 'closed':
        run.proposed = field('pull_request', 'head', 'sha')
        run.checks_out_target = _env('GITHUB_EVENT_NAME') == 'pull_request_target'
    if run.checks_out_target:
        run.proposal_fix = (
            '`pull_request_target` checks out the base. Run this job on `pull_request`, where the '
            "request's pits and hooks get no secrets."
        )
    return run


def _gitlab() -> CiRun:
    source = _env('CI_MERGE_REQUEST_SOURCE_BRANCH_NAME', 'CI_COMMIT_BRANCH')
    if not source and not _env('CI_COMMIT_TAG'):
        source = _env('CI_COMMIT_REF_NAME')
    run = CiRun('GitLab', source, 'Set the variable `GIT_DEPTH: 0` for this job')
    # The first is set for merged results and merge trains, where HEAD holds the target.
    run.target_commit = _env('CI_MERGE_REQUEST_TARGET_BRANCH_SHA', 'CI_MERGE_REQUEST_DIFF_BASE_SHA')
    run.target_branch = _env(
        'CI_MERGE_REQUEST_TARGET_BRANCH_NAME', 'CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME'
    )
    run.default_branch = _env('CI_DEFAULT_BRANCH')
    if run.is_request:  # the first is set where HEAD is a merge of GitLab's
        run.proposed = _env('CI_MERGE_REQUEST_SOURCE_BRANCH_SHA')
        if not _env('CI_MERGE_REQUEST_TARGET_BRANCH_SHA'):
            run.proposed = _env('CI_COMMIT_SHA')
    run.is_push = _env('CI_PIPELINE_SOURCE') in ('', 'push')
    run.before = _env('CI_COMMIT_BEFORE_SHA')
    if _env('CI_PIPELINE_SOURCE') == 'parent_pipeline':  # whose parent may be no push
        run.is_push = bool(run.before.strip('0'))
    return run


def _bitbucket() -> CiRun:
    fix = 'Set `depth: full` under `clone` in bitbucket-pipelines.yml'
    run = CiRun('Bitbucket', _env('BITBUCKET_BRANCH'), fix)
    run.target_branch = _env('BITBUCKET_PR_DESTINATION_BRANCH')
    if run.is_request:
        run.proposed = _env('BITBUCKET_COMMIT')
    run.is_push = True
    run.names_before = False
    return run


def _azure() -> CiRun:
    ref = _env('SYSTEM_PULLREQUEST_SOURCEBRANCH', 'BUILD_SOURCEBRANCH')
    if ref.startswith(('refs/tags/', 'refs/pull/')):
        ref = ''
    fix = 'Give the step `checkout: self` both `fetchDepth: 0` and `persistCredentials: true`'
    run = CiRun('Azure Pipelines', ref, fix)
    run.proposed = _env('SYSTEM_PULLREQUEST_SOURCECOMMITID')
    run.target_branch = _env('SYSTEM_PULLREQUEST_TARGETBRANCH').removeprefix('refs/heads/')
    run.is_push = os.environ.get('BUILD_REASON', 'CI').endswith('CI')
    run.names_before = False
    return run


def _jenkins() -> CiRun:
    tracking = _env('GIT_BRANCH').removeprefix('refs/remotes/')
    branch = _env('CHANGE_BRANCH', 'BRANCH_NAME') or tracking.removeprefix('origin/')
    fix = (
        'Have the checkout fetch every branch in full: `shallow: false` in its `cloneOption`, '
        'and the refspec `+refs/heads/*:refs/remotes/origin/*`'
    )
    run = CiRun('Jenkins', '' if _env('TAG_NAME') else branch, fix)
    run.reuses_clone = True
    run.target_branch = _env('CHANGE_TARGET')
    run.is_push = True
    # From the last success, a message that can no longer be reworded would fail every build.
    run.before = _env('GIT_PREVIOUS_COMMIT', 'GIT_PREVIOUS_SUCCESSFUL_COMMIT')
    return run


def _circleci() -> CiRun:
    """No variable names a pull request's target, so the nearest long-lived branch serves."""
    fix = 'Use the built-in `checkout` step with `method: full`'
    run = CiRun('CircleCI', _env('CIRCLE_BRANCH'), fix)
    if _env('CIRCLE_PULL_REQUEST', 'CIRCLE_PR_NUMBER'):
        run.proposed = _env('CIRCLE_SHA1')
    run.is_push = not _env('CIRCLE_PR_NUMBER')  # set for a fork, whose branch is not ours
    run.names_before = False
    run.before = _other_end(_env('CIRCLE_COMPARE_URL'), _env('CIRCLE_SHA1'))
    run.before_fix += f", or put `CIRCLE_COMPARE_URL: {_COMPARE_URL}` in the job's `environment`"
    return run


def _other_end(compare_url: str, commit: str) -> str:
    """GitHub's URL has the earlier commit first, and Bitbucket's last. Both may shorten it."""
    import re

    ends = re.search(r'/compare/([0-9a-f]{7,64})\.{2,3}([0-9a-f]{7,64})', compare_url)
    if ends is None:
        return ''
    first, last = ends.groups()
    return last if commit.startswith(first) else first


def _buildkite() -> CiRun:
    fix = 'Remove `--depth` from BUILDKITE_GIT_CLONE_FLAGS and BUILDKITE_GIT_FETCH_FLAGS'
    run = CiRun('Buildkite', '' if _env('BUILDKITE_TAG') else _env('BUILDKITE_BRANCH'), fix)
    run.reuses_clone = True
    run.default_branch = _env('BUILDKITE_PIPELINE_DEFAULT_BRANCH')
    run.target_commit = _env('BUILDKITE_MERGE_QUEUE_BASE_COMMIT')
    if _env('BUILDKITE_PULL_REQUEST') != 'false':
        run.target_branch = _env('BUILDKITE_PULL_REQUEST_BASE_BRANCH')
    if run.target_branch and _env('BUILDKITE_COMMIT') != 'HEAD':
        run.proposed = _env('BUILDKITE_COMMIT')
    run.is_push = _env('BUILDKITE_SOURCE') != 'schedule'
    run.before_fix += '. It is `before` in `buildkite-agent meta-data get buildkite:webhook`'
    run.names_before = False
    return run


_SERVICES = {
    'GITHUB_ACTIONS': _github,
    'GITHUB_BASE_REF': _github,
    'GITLAB_CI': _gitlab,
    'CI_MERGE_REQUEST_TARGET_BRANCH_NAME': _gitlab,
    'BITBUCKET_BUILD_NUMBER': _bitbucket,
    'BITBUCKET_PR_DESTINATION_BRANCH': _bitbucket,
    'TF_BUILD': _azure,
    'SYSTEM_PULLREQUEST_TARGETBRANCH': _azure,
    'JENKINS_URL': _jenkins,
    'CHANGE_TARGET': _jenkins,
    'CIRCLECI': _circleci,
    'BUILDKITE': _buildkite,
}
