"""Our job at the end of `.gitlab-ci.yml`, in the pipelines and the stages that the team has."""

from __future__ import annotations

import re

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.ci.gitlab_steps import MAIN, Pipeline
from fdd_hooks.setup.ci.job import LOG_FILE, OUR_NAME, PYTHON, WRITE_LOG, Job, names
from fdd_hooks.support import text, yamldoc
from fdd_hooks.support.errors import FddError
from fdd_hooks.support.yamldoc import BLANK

_COMMENT = (
    '# Checks each change against the pits in .fdd/. '
    '`fdd init --ci` wrote it, and it is yours to edit.\n'
)
_MERGE_REQUEST = {'if': '$CI_PIPELINE_SOURCE == "merge_request_event"'}
_BRANCH = {'if': '$CI_COMMIT_BRANCH'}
_NOT_TWICE = {
    'if': '$CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH',
    'when': 'never',
}
_FOR_MERGE_REQUESTS = re.compile(r'merge_requests?\b|merge_request_event|\$CI_MERGE_REQUEST_')
_FITTING_STAGE = re.compile('lint|check|test|verify|quality|validate', re.IGNORECASE)


def is_there(checkout: Checkout, callers: set[str]) -> bool:
    """Whether a job with our name may be the one that calls us, however well."""
    files = Pipeline(checkout).files
    return any(OUR_NAME.fullmatch(name) and path in callers for name, path in files.items())


def changes(checkout: Checkout, job: Job, notes: list[str]) -> plan.Plan:
    before = plan.read_text(checkout, MAIN) or ''
    documents, error = yamldoc.salvage(before, MAIN)
    if error:
        raise error
    pipeline = Pipeline(checkout)
    name = next(each for each in names() if each not in pipeline.keys)
    block = yamldoc.dump({name: _settings(pipeline, job, notes)})

    end = text.line_end(before)
    gap = ''
    if before.strip():
        gap = end if before.endswith('\n') else end * 2
    after = before + gap + (_COMMENT + block).replace('\n', end)
    *earlier, last = [document.data for document in documents] or ['']
    added = yamldoc.parse_foreign(block, MAIN).data
    edited, error = yamldoc.salvage(after, MAIN)
    is_mapping = not last or isinstance(last, dict)
    if (
        error
        or not is_mapping
        or [each.data for each in edited] != [*earlier, (last or {}) | added]
    ):
        raise FddError(
            f'{MAIN}: a job at its end would change what its other lines mean, so it is '
            'unchanged. Start each top-level key in the first column, with no `...` or braces.'
        )
    return {MAIN: plan.encode(after)}


def _settings(pipeline: Pipeline, job: Job, notes: list[str]) -> dict[str, object]:
    variables = {'GIT_DEPTH': '0', 'GIT_STRATEGY': 'clone'}
    if job.has_submodules:
        variables['GIT_SUBMODULE_STRATEGY'] = 'recursive'
    if job.skipped or 'SKIP' in pipeline.settings('variables'):
        variables['SKIP'] = ','.join(job.skipped)
    settings: dict[str, object] = {
        'stage': _stage(pipeline),
        'image': f'python:{PYTHON}',
        'needs': [],
        # The team's scripts, services and caches are for their images. Their runners suit us too.
        'inherit': {'default': ['tags']},
        'variables': variables,
    }
    if rules := _rules(pipeline):
        settings['rules'] = rules
    else:
        notes.append(
            'The job runs in the pipelines that you have, and starts none for a merge request: '
            'one with our job alone would pass without your tests. Only such a pipeline can '
            'check a `pull-request` pit.'
        )
    settings['script'] = [job.install, job.run]
    if job.keeps_log:
        settings['after_script'] = [f'{WRITE_LOG} > {LOG_FILE}']
        settings['artifacts'] = {'name': 'fdd-log', 'when': 'always', 'paths': [LOG_FILE]}
    return settings


def _stage(pipeline: Pipeline) -> str:
    stages = [each.text for each in pipeline.flattened(pipeline.get('stages'))]
    if not stages and pipeline.unseen('project', 'remote', 'component', 'template'):
        # The list may be in an include. A stage that a job has is on it, and `.pre` always is.
        stages = [job['stage'].text for job in pipeline.jobs().values() if 'stage' in job]
        stages = stages or ['.pre']
    fitting = [stage for stage in stages if _FITTING_STAGE.search(stage)]
    ordinary = [stage for stage in stages if not stage.startswith('.')]
    return (fitting or ordinary or stages or ['test'])[0]


def _rules(pipeline: Pipeline) -> list[dict[str, str]]:
    """Without rules, a job joins what `workflow` allows, or else the pipelines of branches."""
    jobs = pipeline.jobs().values()
    has_workflow = 'rules' in pipeline.settings('workflow')
    if not jobs and not has_workflow and not any(each.data for each in pipeline.includes):
        return [_MERGE_REQUEST, _NOT_TWICE, _BRANCH]
    conditions = []
    for job in jobs:
        conditions.append(str(job.get('only', BLANK).data))
        for rule in pipeline.flattened(job.get('rules', BLANK)):
            if rule.get('when').text != 'never' and '!=' not in rule.get('if').text:
                conditions.append(rule.get('if').text)
    if has_workflow or any(map(_FOR_MERGE_REQUESTS.search, conditions)):
        return [_MERGE_REQUEST, _BRANCH]
    return []
