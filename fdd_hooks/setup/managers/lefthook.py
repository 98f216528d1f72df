"""lefthook, whose git hooks read the jobs from its config at each run."""

from __future__ import annotations

import contextlib
import glob
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks
from fdd_hooks.setup.config_edit import ConfigEditor, Keys
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import MESSAGE, Hook
from fdd_hooks.setup.managers import calls, scripts
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import configs, files, processes, text
from fdd_hooks.support.errors import FddError

NAME = 'lefthook'
INSTALL = 'lefthook install'

_JOB = 'fdd'
_DIRECT = f'{launcher.START_UNQUOTED} {calls.DIRECT}'
_STEMS = ('lefthook', '.lefthook', '.config/lefthook')
_EXTENSIONS = ('.yml', '.yaml', '.json', '.jsonc', '.toml')
_HOOK_LIMITS = ('skip', 'only', 'files', 'exclude')
_JOB_LIMITS = (*_HOOK_LIMITS, 'glob', 'file_types')
_ITS_SCRIPT = re.compile(r'lefthook(?:\.exe)?"? run ')
_HELP_SECONDS = 60


class _Job(NamedTuple):
    name: str | None
    settings: dict[str, Any]  # its groups' included
    call: calls.HookCall


def config(checkout: Checkout) -> str | None:
    if named := os.environ.get('LEFTHOOK_CONFIG'):
        return checkout.relative(checkout.path(named))
    return _first_file(checkout, '')


def wire(checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
    editor = ConfigEditor(checkout, config, wiring.changes)
    hook = _merged_hook(checkout, stage, with_local=False)
    if _our_job(checkout, hook, stage):
        if wiring.renews:
            _renew(editor, stage, wiring)
        return
    run = _command(stage, hook)
    try:
        if not hook and scripts.is_handwritten(checkout, stage):
            raise FddError(f'lefthook would displace your own {stage} hook. Make that a job too.')
        if _JOB in dict(_jobs(hook)):
            raise FddError(f'Another job is named `{_JOB}`.')
        if configs.mapping(editor.value, stage).get('jobs'):
            editor.extend((stage,), 'jobs', [{'name': _JOB, 'run': run}])
        else:
            editor.put((stage, 'commands'), _JOB, {'run': run})
        wiring.changes |= editor.changes()
    except FddError as error:
        wiring.left_to_do.append(f'In {config}, add a `{stage}` job that runs `{run}`. {error}')


def owns(checkout: Checkout, hook: Hook) -> bool:
    if os.path.lexists(hook.script):
        return bool(_ITS_SCRIPT.search(hook.text)) and 'LEFTHOOK' in hook.text
    is_local = git_hooks.is_private(checkout, hook) or checkout.relative(hook.script) is not None
    return is_local and config(checkout) is not None


def calls_us(checkout: Checkout, hook: Hook) -> bool:
    return _our_job(checkout, _merged_hook(checkout, hook.name), hook.name) is not None


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    """Its own install may fetch remote configs, so a missing hook gets a stand-in."""
    if os.path.lexists(hook.script):
        scripts.make_executable(hook, wiring)
        return
    # lefthook replaces a hook that holds the word LEFTHOOK, and would keep any other as NAME.old.
    command = calls.command(hook.name, start=launcher.START)
    script = (
        f'{scripts.SHEBANG}# From fdd-hooks, until the next `{INSTALL}`.\n'
        f'[ "${{LEFTHOOK-}}" = 0 ] || {launcher.IS_ABSENT} || exec {command}\n'
    )
    scripts.put_in_place(hook, script.encode(), None, wiring)


def route(checkout: Checkout, hook: Hook) -> Route:
    where = config(checkout) or 'lefthook.yml'
    settings = _merged_hook(checkout, hook.name)
    job = _our_job(checkout, settings, hook.name)
    if job is None:
        raise Unreached(
            f'{where} has no `{hook.name}` job that checks the pits',
            f'Run `fdd init`, or add one that runs `{_command(hook.name, settings)}`.',
        )
    if local := _first_file(checkout, '-local'):
        where = f'{where} or {local}'
    _check_switched_on(settings, job, f'`{hook.name}` in {where}')
    alone = calls.route(job.call, hook.name, f'`{hook.name}` in {where}')
    alone = alone._replace(doubt=alone.doubt or _doubt(settings, job, hook.name, where))
    flags = _flags_for_one_job(checkout, hook, job)
    run = str(job.settings.get('run')).replace(launcher.START_UNQUOTED, launcher.START_FROM_DISK)
    runs_nothing_else = re.fullmatch(r'sh \.fdd/launch\.sh[\w "{}-]+', run)
    if not flags or not runs_nothing_else or 'setup' in settings:
        return alone
    return alone._replace(argv=[hook.started, *flags], shown=f"lefthook's `{job.name}` job")


def _command(stage: str, hook: dict[str, Any]) -> str:
    if stage != MESSAGE and _is_on(hook.get('parallel')):
        return _DIRECT  # pre-commit would blame us for what a formatter changes meanwhile
    return calls.command(stage, '"{1}"', launcher.START_UNQUOTED)


def _renew(editor: ConfigEditor, stage: str, wiring: Wiring) -> None:
    """Have our job find the launcher in a sparse checkout too."""
    hook = configs.mapping(editor.value, stage)
    keys: Keys = (stage, 'commands', _JOB)
    job = configs.mapping(hook, 'commands', _JOB)
    for position, listed in enumerate(configs.mappings(hook, 'jobs')):
        if listed.get('name') == _JOB:
            keys, job = (stage, 'jobs', position), listed
    run = str(job.get('run'))
    if run.startswith(f'{launcher.START_FROM_DISK} '):
        with contextlib.suppress(FddError):  # it is behind an alias, and works as it is
            editor.put(keys, 'run', run.replace(launcher.START_FROM_DISK, launcher.START_UNQUOTED))
            wiring.changes |= editor.changes()


def _check_switched_on(hook: dict[str, Any], job: _Job, where: str) -> None:
    if _is_on(hook.get('skip')) or _is_on(job.settings.get('skip')):
        raise Unreached(f'`skip` switches off our job under {where}', 'Remove it.')
    labels = {job.name, *_as_list(job.settings.get('tags'))}
    if labels.intersection(_as_list(hook.get('exclude_tags'))):
        raise Unreached(f'`exclude_tags` switches off our job under {where}', 'Take it out.')


def _doubt(hook: dict[str, Any], job: _Job, stage: str, where: str) -> str:
    limits = [key for key in _HOOK_LIMITS if _is_set(hook.get(key))]
    limits += [key for key in _JOB_LIMITS if _is_set(job.settings.get(key))]
    if limits:
        return (
            f'`{limits[0]}` under `{stage}` in {where} keeps our job from some commits. '
            'Set it on your other jobs only.'
        )
    if stage != MESSAGE and _is_on(hook.get('parallel')) and not job.call.is_direct:
        return f'It can fail when a parallel job changes a file. Have it run `{_DIRECT}`.'
    return ''


def _flags_for_one_job(checkout: Checkout, hook: Hook, job: _Job) -> list[str]:
    """As this version spells them; none if it cannot run the job alone."""
    # It answers a flag that it does not know with its usage. `--help` would ask about the stage.
    argv = ['sh', hook.started, '--usage']
    env = {**git.neutral_environment(), 'LEFTHOOK': '1'}
    usage = text.decode(processes.run(argv, checkout.root, env, _HELP_SECONDS, one_stream=True).out)
    if "Can't find lefthook" in usage:
        raise Unreached(
            f'{git_hooks.shown(checkout, hook.script)} cannot find lefthook, and so passes',
            f'Install lefthook, then run `{INSTALL}`.',
        )
    if job.name and '--job ' in usage:
        return [f'--job={job.name}', '--force', '--no-auto-install', '--no-tty']
    return []


def _our_job(checkout: Checkout, hook: dict[str, Any], stage: str) -> _Job | None:
    for name, settings in _jobs(hook):
        code = str(settings.get('run', ''))
        if script := settings.get('script'):
            code = f'.lefthook/{stage}/{script}'
        if call := calls.find(checkout, code, stage):
            return _Job(name, settings, call)
    return None


def _jobs(parent: dict[str, Any]) -> Iterator[tuple[str | None, dict[str, Any]]]:
    for key, command in configs.mapping(parent, 'commands').items():
        yield key, configs.mapping(command)
    for key, script in configs.mapping(parent, 'scripts').items():
        yield key, {**configs.mapping(script), 'script': key}
    for job in configs.mappings(parent, 'jobs'):
        yield job.get('name'), job
        for name, settings in _jobs(configs.mapping(job, 'group')):
            yield name, job | settings


def _first_file(checkout: Checkout, suffix: str) -> str | None:
    paths = [stem + suffix + extension for extension in _EXTENSIONS for stem in _STEMS]
    return next((path for path in paths if os.path.exists(checkout.path(path))), None)


def _merged_hook(checkout: Checkout, stage: str, *, with_local: bool = True) -> dict[str, Any]:
    """From the config, the files that it extends, and the person's own additions."""
    main = _read(checkout, config(checkout))
    layers = [main]
    for pattern in _as_list(main.get('extends')):
        paths = sorted(glob.glob(pattern, root_dir=checkout.root))
        layers += [_read(checkout, path) for path in paths]
    if with_local:
        layers.append(_read(checkout, _first_file(checkout, '-local')))
    merged: dict[str, Any] = {}
    for layer in layers:
        merged = _merge(merged, configs.mapping(layer, stage))
    return merged


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = base | over
    for key in base.keys() & over.keys():
        if key == 'jobs':
            merged[key] = _merge_jobs(configs.mappings(base, key), configs.mappings(over, key))
        elif isinstance(base[key], dict):
            merged[key] = _merge(base[key], configs.mapping(over[key]))
    return merged


def _merge_jobs(base: list[dict[str, Any]], over: list[dict[str, Any]]) -> list[dict[str, Any]]:
    by_name: dict[object, dict[str, Any]] = {}
    for position, job in enumerate(base + over):
        name = str(job.get('name', position))
        by_name[name] = _merge(by_name.get(name, {}), job)
    return list(by_name.values())


def _read(checkout: Checkout, path: str | None) -> dict[str, Any]:
    data = path and files.read(checkout.path(path))
    if not path or not data:
        return {}
    return configs.mapping(configs.parse(text.decode(data), path))


def _as_list(value: object) -> list[str]:
    if isinstance(value, list):
        return [str(item) for item in value]
    return [str(value)] if value else []


def _is_on(value: object) -> bool:
    return str(value).lower() == 'true'


def _is_set(value: object) -> bool:
    return bool(value) and str(value).lower() != 'false'
