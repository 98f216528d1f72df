"""The commands in the files of the other CI services, which are read by their common keys."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.ci.step import Step, read
from fdd_hooks.support import yamldoc
from fdd_hooks.support.yamldoc import Node

_YAML_FILES = (
    *('.circleci/*.y*ml', 'bitbucket-pipelines.yml', '.buildkite/*.y*ml', 'buildkite.y*ml'),
    *('azure-pipelines*.y*ml', '.azure-pipelines.y*ml', '.azure-pipelines/**/*.y*ml'),
    *('.travis.yml', '.drone.yml', '.woodpecker.y*ml', '.woodpecker/*.y*ml', '.cirrus.yml'),
    *('appveyor.yml', '.appveyor.yml', '.semaphore/*.y*ml', 'buildspec.y*ml', '.builds/*.y*ml'),
)
_JENKINS_FILES = ('Jenkinsfile*', '.jenkins/Jenkinsfile*', 'ci/Jenkinsfile*', '.ci/Jenkinsfile*')
_CODE_KEY = re.compile(r'run|commands?|bash|sh|inlineScript|(?!after)(?:\w+_)?script')
_ENV_KEYS = ('env', 'environment', 'variables')
_SOFT_KEYS = ('continueOnError', 'soft_fail', 'allow_failures')
_GROOVY_TEXT = r"""'''.*?'''|\"\"\".*?\"\"\"|'[^'\n]*'|"(?:\\.|[^"\n\\])*\""""
_GROOVY_COMMENT = re.compile(rf'({_GROOVY_TEXT})|//[^\n]*|/\*.*?\*/', re.DOTALL)
_JENKINS_SH = re.compile(rf'\bsh[\s(]*(?:[^\n]*?\bscript: *)?({_GROOVY_TEXT})', re.DOTALL)
_JENKINS_SKIP = re.compile(r"""\b(\w*SKIP) *= *['"]([^'"\n]*)""")


def steps(checkout: Checkout) -> Iterator[Step]:
    for path in _matching(checkout, _YAML_FILES):
        documents, _ = yamldoc.salvage(read(checkout, path))
        seen: set[Node] = set()
        for root in documents:
            yield from _below(root, Step(path, 'other'), seen)
    for path in _matching(checkout, _JENKINS_FILES):
        source = _GROOVY_COMMENT.sub(r'\1', read(checkout, path))
        step = Step(path, 'other', env=dict(_JENKINS_SKIP.findall(source)))
        for quoted in _JENKINS_SH.findall(source):
            yield step.running(quoted.strip(quoted[0]))


def scripts(checkout: Checkout) -> Iterator[Step]:
    """Those of a service that keeps its own settings outside the repository."""
    for path in _matching(checkout, ('.ci/*',)):
        if path.endswith('.sh') or '.' not in path.removeprefix('.ci/'):
            yield Step(path, 'other', read(checkout, path))


def _matching(checkout: Checkout, patterns: tuple[str, ...]) -> Iterator[str]:
    for pattern in patterns:
        for path in sorted(glob.glob(pattern, root_dir=checkout.root, recursive=True)):
            yield path.replace('\\', '/')


def _below(node: Node, step: Step, seen: set[Node]) -> Iterator[Step]:
    if node in seen:  # aliases may repeat a node endlessly
        return
    seen.add(node)
    for key in _ENV_KEYS:
        step = step.setting(_variables(node.get(key)))
    for key in _SOFT_KEYS:
        if node.get(key).text == 'true':
            step = step.flawed(f'`{key}` drops the failure')
    for key, value in node.members.items():
        if _CODE_KEY.fullmatch(key):
            yield step.running('\n'.join(line.text for line in value.items or [value]))
    for child in (*node.items, *node.members.values()):
        yield from _below(child, step, seen)


def _variables(node: Node) -> dict[str, str]:
    """From a mapping, a list of `NAME=VALUE`, or a list of `name` and `value`."""
    found = {name: value.text for name, value in node.members.items()}
    for item in node.items + node.get('global').items:
        name, _, value = item.text.partition('=')
        found[name or item.get('name').text] = value or item.get('value').text
    return found
