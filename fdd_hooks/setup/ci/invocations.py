"""Which of our ids a call of pre-commit, prek or fdd runs."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from fdd_hooks.gates import switches
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import hook_ids, precommit_config
from fdd_hooks.setup.ci.step import Step
from fdd_hooks.setup.ci.tasks import operands, take
from fdd_hooks.shell.embedded.snippet import UNKNOWN_WORD
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import configs

RUNNERS = ('pre-commit', 'prek')
OURS = ('fdd', 'fdd-hooks')

_RANGES = ('--from-ref', '--to-ref', '--source', '--origin', '-s', '-o')
_OTHER_VALUES = ('--color', '--log-file', '--hide-status', '--commit-msg-filename')
_OLD_STAGES = {'commit': 'pre-commit', 'push': 'pre-push', 'merge-commit': 'pre-merge-commit'}


@dataclass(frozen=True)
class Sighting:
    """A call in a CI job that may run us."""

    step: Step
    ids: frozenset[str] = frozenset()  # with fdd-all as its parts


def parts(ids: set[str]) -> frozenset[str]:
    return frozenset(hook_ids.SPLIT if hook_ids.ALL in ids else ids)


def of_fdd(args: list[str], step: Step) -> Sighting | None:
    if args[:1] == ['hook']:
        return _less_skipped(step, set(args[1:2]), set())
    if args[:1] != ['check']:
        return None
    if '--all' not in args:
        step = step.flawed('`fdd check` without `--all` judges only what is not committed')
    return Sighting(step, parts({hook_ids.ALL}))


def of_runner(checkout: Checkout, runner: str, args: list[str], step: Step) -> Sighting | None:
    for folder in take(args, '-C', '--cd'):
        step = step.inside(folder)
    named = take(args, '-c', '--config')
    [stage, *_] = take(args, '--hook-stage', '--stage') or ['pre-commit']
    skipped = set(take(args, '--skip'))
    has_files = take(args, *_RANGES) or {'-a', '-av', '-va', '--last-commit'}.intersection(args)
    take(args, *_OTHER_VALUES)
    if '--files' in args:
        args, has_files = args[: args.index('--files')], ['--files']
    selected = operands(args)
    if selected[:1] == ['run']:
        del selected[0]
    elif selected and (runner != 'prek' or not selected[0].startswith('fdd-')):
        return None  # another of its commands, such as `install`
    if {'-h', '--help', '-V', '--version', '--dry-run'}.intersection(args):
        return None

    config = _config(checkout, runner, named, step)
    if UNKNOWN in ''.join([config, stage, *selected]):
        step = step.doubted(f'only a run shows what {runner} is given')
        return Sighting(step, parts({hook_ids.ALL}))
    hooks = _our_hooks(checkout, config)
    if not hooks:
        return Sighting(step.flawed(f'{config}, which it reads, lists none of our ids'))
    if selected and not {'.', './'}.intersection(selected):
        hooks = [hook for hook in hooks if hook['id'] in selected or hook.get('alias') in selected]
        if not hooks:
            return Sighting(step.flawed(f'it runs only {", ".join(selected)}'))
    ids = {hook['id'] for hook in hooks if _runs_at(hook, stage)}
    if not ids:
        return Sighting(step.flawed(f'none of our ids runs at the stage {stage}'))
    if not has_files and not any(word.startswith('--all') for word in args):
        step = step.flawed(f'without `--all-files`, {runner} gives us no file')
    return _less_skipped(step, ids, skipped)


def _config(checkout: Checkout, runner: str, named: list[str], step: Step) -> str:
    if named:
        return step.path(named[-1])
    if runner == 'pre-commit':
        names = [step.path(precommit_config.YAML_NAMES[0]), precommit_config.YAML_NAMES[0]]
    else:
        nearest_first = (precommit_config.PREK_TOML, *precommit_config.YAML_NAMES)
        names = [*map(step.path, nearest_first), *nearest_first]
    return next((name for name in names if os.path.isfile(checkout.path(name))), names[0])


def _our_hooks(checkout: Checkout, config: str) -> list[dict[str, Any]]:
    repos = configs.mappings(precommit_config.read(checkout, config) or {}, 'repos')
    hooks = [hook for repo in repos for hook in configs.mappings(repo, 'hooks')]
    return [hook for hook in hooks if hook.get('id') in (hook_ids.ALL, *hook_ids.SPLIT)]


def _runs_at(hook: dict[str, Any], stage: str) -> bool:
    stages = hook.get('stages') or hook_ids.stages(hook['id'])
    stage = _OLD_STAGES.get(stage, stage)
    return stage != 'commit-msg' and any(_OLD_STAGES.get(each, each) == stage for each in stages)


def _less_skipped(step: Step, ids: set[str], skipped: set[str]) -> Sighting:
    skipped = skipped | switches.skipped_ids(step.env)
    if any(UNKNOWN in each or UNKNOWN_WORD in each for each in skipped):
        step = step.doubted('only a run shows what `SKIP` holds')
    left = parts(ids - skipped) - skipped
    if not left:
        step = step.flawed(f'it skips {", ".join(sorted(ids))}')
    return Sighting(step, left)
