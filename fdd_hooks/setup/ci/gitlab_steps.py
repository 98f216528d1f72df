"""A GitLab pipeline with its local includes, and the scripts of its jobs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.ci.step import TOO_LATE, Step, read
from fdd_hooks.shell.embedded import gitlab_includes
from fdd_hooks.support import yamldoc
from fdd_hooks.support.yamldoc import BLANK, Node

MAIN = '.gitlab-ci.yml'

Settings = dict[str, Node]

_KEYWORDS = (
    *('default', 'include', 'stages', 'variables', 'workflow', 'spec'),
    *('image', 'services', 'cache', 'before_script', 'after_script'),
)
_BEFORE_MERGE = ('branches', 'pushes', 'merge_requests', 'external_pull_requests')
_AFTER_MERGE = re.compile(
    r'\$CI_COMMIT_TAG|\$CI_PIPELINE_SOURCE *== *"(?:schedule|web)"'
    r'|\$CI_COMMIT_(?:BRANCH|REF_NAME) *== *(?:\$CI_DEFAULT_BRANCH|"[^"]+")'
)
_DEEPEST = 11  # GitLab's own limit on `extends`


class Pipeline:
    def __init__(self, checkout: Checkout) -> None:
        self.keys: dict[str, list[Node]] = {}  # each definition of a top-level key; the last wins
        self.files: dict[str, str] = {}  # where each key is first defined
        self.includes: list[Node] = []
        for path in [*sorted(gitlab_includes.included(checkout.root) - {MAIN}), MAIN]:
            documents, _ = yamldoc.salvage(read(checkout, path))
            for root in documents[-1:]:  # an earlier one is the `spec` header
                self.includes += root.get('include').items or [root.get('include')]
                for name, value in root.members.items():
                    self.keys.setdefault(name, []).append(value)
                    self.files.setdefault(name, path)

    def get(self, name: str) -> Node:
        return self.keys.get(name, [BLANK])[-1]

    def jobs(self) -> dict[str, Settings]:
        names = [name for name in self.keys if name not in _KEYWORDS and name[:1] != '.']
        return {name: self.settings(name) for name in names}

    def settings(self, name: str, children: tuple[str, ...] = ()) -> Settings:
        """With those that it extends."""
        merged: Settings = {}
        if name in children or len(children) > _DEEPEST:
            return merged
        for definition in self.keys.get(name, []):
            parents = definition.get('extends')
            for parent in parents.items or [parents]:
                merged = _merge(merged, self.settings(parent.text, (*children, name)))
            merged = _merge(merged, definition.members)
        return merged

    def unseen(self, *keys: str) -> list[str]:
        """The includes of these sorts, which lie outside the repository."""
        named = [entry.get(key).text for entry in self.includes for key in keys]
        named += [entry.text for entry in self.includes if '://' in entry.text]
        return list(filter(None, named))

    def flattened(self, node: Node) -> list[Node]:
        """The items of nested lists and of `!reference`, in order."""
        found = []
        seen = set()  # aliases may repeat a node endlessly
        waiting = [node]
        while waiting:
            node = waiting.pop()
            if node in seen:
                continue
            seen.add(node)
            if node.tag == '!reference' and node.items:
                first, *rest = (key.text for key in node.items)
                waiting.append(self.get(first).get(*rest))
            elif node.kind == 'list':
                waiting += node.items[::-1]
            elif not node.is_blank:
                found.append(node)
        return found


def steps(checkout: Checkout) -> Iterator[Step]:
    pipeline = Pipeline(checkout)
    shared = _variables(pipeline.settings('variables'))
    before = pipeline.settings('default').get('before_script', pipeline.get('before_script'))
    for name, job in pipeline.jobs().items():
        inherited = job.get('inherit', BLANK)
        step = Step(pipeline.files[name], 'gitlab', flaw=_flaw(pipeline, job))
        if _inherits(inherited.get('variables'), 'SKIP'):
            step = step.setting(shared)
        if _inherits(inherited.get('default'), 'before_script'):
            job.setdefault('before_script', before)
        lines = pipeline.flattened(job.get('before_script', BLANK))
        lines += pipeline.flattened(job.get('script', BLANK))
        step = step.setting(_variables(job.get('variables', BLANK).members))
        yield step.running('\n'.join(line.text for line in lines))
    for name in pipeline.unseen('project', 'remote', 'component'):
        yield Step(MAIN, 'gitlab', elsewhere=name)


def _merge(base: Settings, over: Settings) -> Settings:
    merged = base | over
    if 'variables' in base and 'variables' in over:
        both = base['variables'].members | over['variables'].members
        merged['variables'] = replace(over['variables'], members=both)
    return merged


def _variables(members: Settings) -> dict[str, str]:
    return {name: value.text or value.get('value').text for name, value in members.items()}


def _inherits(setting: Node, name: str) -> bool:
    if setting.kind == 'list':
        return name in setting.data
    return setting.text != 'false'


def _flaw(pipeline: Pipeline, job: Settings) -> str:
    rules = pipeline.flattened(job.get('rules', BLANK)) or [BLANK]
    flaws = [_flaw_under(job | rule.members) for rule in rules]
    return flaws[-1] if all(flaws) else ''


def _flaw_under(settings: Settings) -> str:
    when = settings.get('when', BLANK).text
    if when in ('manual', 'never'):
        return f'it has `when: {when}`'
    if settings.get('allow_failure', BLANK).text.lower() == 'true':
        return '`allow_failure` drops the failure'
    only = settings.get('only', BLANK)
    refs = [each.text for each in only.items or only.get('refs').items]
    if refs and not any(ref in _BEFORE_MERGE or ref.startswith('/') for ref in map(_ref, refs)):
        return f'it has `only: [{", ".join(refs)}]`, so {TOO_LATE}. Add `branches` to that'
    condition = settings.get('if', BLANK).text.replace("'", '"').strip()
    if _AFTER_MERGE.fullmatch(condition):
        fix = 'Add the rule `if: $CI_COMMIT_BRANCH`'
        return f'it has `if: {condition}`, so {TOO_LATE}. {fix}'
    return ''


def _ref(entry: str) -> str:
    """Without the project that `branches@group/project` names."""
    return entry.partition('@')[0]
