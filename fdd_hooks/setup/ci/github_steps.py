"""The steps of GitHub's workflows, and of Gitea's and Forgejo's, which have the same form."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator
from dataclasses import replace

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.ci.step import STRICT, TOO_LATE, Step, read
from fdd_hooks.shell.embedded.snippet import UNKNOWN_WORD
from fdd_hooks.support import yamldoc
from fdd_hooks.support.yamldoc import BLANK, Node

_FOLDERS = {'.github': 'github', '.gitea': 'gitea', '.forgejo': 'forgejo'}
_HERE = ('./', '$/')
_ANY_BRANCH = {'*', '**', '**/*'}
_AFTER_MERGE = re.compile(
    r"github\.event_name *== *'(?:schedule|workflow_dispatch|release)'"
    r"|github\.ref *== *'refs/heads/[^']+'|github\.ref_type *== *'tag'"
    r"|startsWith\(github\.ref, *'refs/tags[^']*'\)"
)
_ACTIONS = {
    'pre-commit/action': 'pre-commit',
    'tox-dev/action-pre-commit-uv': 'pre-commit',
    'j178/prek-action': 'prek',
}
_MAY_RUN_US = re.compile(r'pre-?commit(?!-ci/)|prek|fdd')
_EXPRESSION = re.compile(r'\$\{\{.*?\}\}', re.DOTALL)
_EXPORT = re.compile(r"""^\s*echo +["']?(\w*SKIP)=([^"'\s>]*)["']? *>> *"?\$\{?GITHUB_ENV""", re.M)


def steps(checkout: Checkout) -> Iterator[Step]:
    for folder, service in _FOLDERS.items():
        for path in sorted(glob.glob(f'{folder}/workflows/*.y*ml', root_dir=checkout.root)):
            source = read(checkout, path)
            documents, error = yamldoc.salvage(source, path)
            start = Step(path.replace('\\', '/'), service)
            if error:
                start = start.flawed(f'line {error.line} is not valid YAML')
            for workflow in documents[:1]:
                if set(_events(workflow)) != {'workflow_call'}:
                    yield from _of_workflow(checkout, workflow, _started(workflow, start), (path,))


def _events(workflow: Node) -> dict[str, Node]:
    on = workflow.get('on')
    return on.members or {name.text: BLANK for name in on.items or [on]}


def _started(workflow: Node, step: Step) -> Step:
    listed = _events(workflow)
    events = {name: filters for name, filters in listed.items() if _precedes_merge(name, filters)}
    if not events:
        starts = ' or '.join(_in_words(name, filters) for name, filters in listed.items() if name)
        cause = f'only {starts} starts it' if starts else 'nothing starts it'
        fix = 'Add `pull_request` to its `on`'
        if 'pull_request' in listed:
            fix = 'Add `opened` and `synchronize` to those `types`'
        return step.flawed(f'{cause}, so {TOO_LATE}. {fix}')
    branches = _names(events.get('push', BLANK).get('branches'))
    if list(events) == ['push'] and _ANY_BRANCH.intersection(branches) == {'*'}:
        step = step.doubted('its `*` fits no branch with a `/` in its name, as `**` would')
    if all('paths' in filters.members for filters in events.values()):
        step = step.doubted('only a change to certain `paths` starts it')
    types = events.get('pull_request', BLANK).get('types')
    return replace(step, misses_edits='edited' not in types.data)


def _precedes_merge(event: str, filters: Node) -> bool:
    """Whether it starts a run for the latest commit of a pull request from any branch."""
    if event in ('pull_request', 'pull_request_target'):
        types = _names(filters.get('types'))
        return not types or 'synchronize' in types
    if event != 'push':
        return event == 'merge_group'
    if 'branches' in filters.members:
        return not _ANY_BRANCH.isdisjoint(_names(filters.get('branches')))
    if 'branches-ignore' in filters.members:
        return '**' not in _names(filters.get('branches-ignore'))
    return {'tags', 'tags-ignore'}.isdisjoint(filters.members)


def _in_words(event: str, filters: Node) -> str:
    """Of an event that does not precede a merge."""
    if event == 'push':
        branches = _names(filters.get('branches'))
        return f'a push to {", ".join(branches)}' if branches else 'a tag'
    if types := _names(filters.get('types')):
        return f'`{event}` with `types: [{", ".join(types)}]`'
    return f'`{event}`'


def _names(node: Node) -> list[str]:
    return [each.text for each in node.items or [node] if each.text]


def _of_workflow(
    checkout: Checkout, workflow: Node, outer: Step, callers: tuple[str, ...]
) -> Iterator[Step]:
    for job in workflow.get('jobs').members.values():
        step = _under(job, _under(workflow, outer))
        called = job.get('uses').text
        if not called:
            defaults = workflow.get('defaults', 'run').members | job.get('defaults', 'run').members
            yield from _of_steps(checkout, job.get('steps'), step, defaults, callers)
        elif not called.startswith(_HERE):
            yield replace(step, elsewhere=called)
        elif called not in callers:
            inner = _document(checkout, called)
            yield from _of_workflow(checkout, inner, replace(step, env={}), (*callers, called))


def _of_steps(
    checkout: Checkout,
    nodes: Node,
    outer: Step,
    defaults: dict[str, Node],
    callers: tuple[str, ...],
) -> Iterator[Step]:
    for node in nodes.items:
        step = _under(node, outer)
        used = node.get('uses').text
        if not used:
            settings = defaults | node.members
            code = _filled(node.get('run'))
            step = step.running(code, STRICT if 'shell' in settings else 'set -e')
            yield step.inside(_folder(settings.get('working-directory', BLANK)))
            outer = outer.setting(dict(_EXPORT.findall(code)))
        elif not used.startswith(_HERE):
            yield from _of_action(used, node.get('with'), step)
        elif used not in callers:
            for name in ('action.yml', 'action.yaml'):
                inner = _document(checkout, f'{used}/{name}').get('runs', 'steps')
                yield from _of_steps(checkout, inner, step, {}, (*callers, used))


def _of_action(used: str, inputs: Node, step: Step) -> Iterator[Step]:
    name = used.partition('@')[0].lower()
    if name in _ACTIONS and inputs.get('install-only').text != 'true':
        arguments = _filled(inputs.get('extra_args')) or _filled(inputs.get('extra-args'))
        code = f'{_ACTIONS[name]} run {" ".join(arguments.split()) or "--all-files"}'
        yield step.running(code).inside(_folder(inputs.get('working-directory')))
    elif name not in _ACTIONS and _MAY_RUN_US.search(name):
        yield replace(step, elsewhere=used)


def _under(node: Node, step: Step) -> Step:
    """Apply what a workflow, a job and a step can each say."""
    if _is(node.get('if'), 'false'):
        step = step.flawed('it has `if: false`')
    condition = node.get('if').text.strip('${} \n')
    if _AFTER_MERGE.fullmatch(condition):
        step = step.flawed(f'it has `if: {condition}`, so {TOO_LATE}. Remove that condition')
    if _is(node.get('continue-on-error'), 'true'):
        if 'id' in node.members:
            step = step.doubted('under `continue-on-error`, only a later step can fail the job')
        else:
            step = step.flawed('`continue-on-error` drops the failure')
    return step.setting({name: _filled(value) for name, value in node.get('env').members.items()})


def _is(node: Node, value: str) -> bool:
    return node.text.strip('${} \n').lower() == value


def _filled(node: Node) -> str:
    """Expressions stand as a variable that nothing sets."""
    return _EXPRESSION.sub(UNKNOWN_WORD, node.text)


def _folder(node: Node) -> str:
    return '' if '${{' in node.text else node.text


def _document(checkout: Checkout, path: str) -> Node:
    documents, _ = yamldoc.salvage(read(checkout, path.removeprefix('$/')))
    return documents[0] if documents else BLANK
