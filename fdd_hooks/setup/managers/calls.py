"""Find our call in a team's shell code, and tell whether its failure would stop the commit.

The code is read and never run, since running it would run the team's other commands.
"""

from __future__ import annotations

import contextlib
import glob
import os
import re
import shlex
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import hook_ids, precommit_config, runner_calls
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import MESSAGE
from fdd_hooks.setup.managers.results import Route, Unreached
from fdd_hooks.support import configs, files, shell_code, text
from fdd_hooks.support.errors import FileError

# Judges the commit without pre-commit, which would stash files and watch them for changes.
DIRECT = f'fdd hook {hook_ids.ALL}'

Failure = Literal['counts', 'unsure', 'lost']

_DIRECT = rf'\bfdd(?:-hooks)? +hook +{hook_ids.ALL}\b'
_PACKAGE_SCRIPT = re.compile(r'\b(?:npm|pnpm|yarn|bun)(?: +(?:run|-s|--silent))* +([\w:.-]+)')
_PATH = re.compile(r'[\w.-]*[./][\w./-]*\w')
_ERREXIT = re.compile(r'^(?:\s*set|#!.*) +(?:-\w*e|-o errexit)', re.MULTILINE)
_IGNORES_FAILURE = re.compile(r'\|\| *(?:true|:|exit 0|echo[^;&]*$)|(?<![&>])& *$')
_LEAVES = re.compile(r'^(?:exit\b|exec +[^<>\d\s])', re.MULTILINE)
_OPENS_BLOCK = re.compile(r'\b(?:then|case|do)\b|\{ *$|^\(', re.MULTILINE)


class HookCall(NamedTuple):
    failure: Failure
    is_direct: bool
    elsewhere: str = ''  # the file that holds it, where only a program unknown to us may run it


def command(stage: str, message: str = '"$1"', start: str = launcher.START_FROM_DISK) -> str:
    """How a git hook reaches us."""
    if stage == MESSAGE:
        return f'{start} {stage} {message}'
    return f'{start} {stage}'


def find(checkout: Checkout, code: str, stage: str, *, errexit: bool = False) -> HookCall | None:
    """In the code itself, or in a file or package script that it names."""
    if call := _find_here(checkout, code, stage, errexit):
        return call
    bare = _without_comments(code)
    for mention, callee in _callees(checkout, bare):
        if call := _find_here(checkout, callee, stage, False):
            # What a file means, other than a script that is run, is only a guess.
            outer = _failure(bare, mention, errexit or bool(_ERREXIT.search(code)))
            is_sure = outer == call.failure == 'counts'
            return call._replace(failure='counts' if is_sure else 'unsure')
    return None


def route(call: HookCall, stage: str, where: str) -> Route:
    """Probe the call alone."""
    if call.failure == 'lost':
        raise Unreached(
            f'{where} never reaches our call, or drops its exit code',
            f'Make it `{command(stage)} || exit`, before any `exit` or `exec`.',
        )
    doubt = ''
    if call.failure == 'unsure':
        doubt = f'Only a real commit can show that {where} runs it and fails with it.'
    if call.elsewhere:
        doubt = f'We cannot tell whether {where} runs that call. Only a real commit can show it.'
        where = call.elsewhere
    arguments = DIRECT if call.is_direct else stage
    argv = shlex.split(f'{launcher.START} {arguments}')
    return Route(argv, f'what {where} calls', doubt, runs_listed_ids=not call.is_direct)


def package_json(checkout: Checkout, path: str = 'package.json') -> dict[str, Any]:
    """Empty where it is missing or broken."""
    with contextlib.suppress(FileError):
        source = text.decode(files.read(checkout.path(path)) or b'')
        return configs.mapping(configs.parse(source, path))
    return {}


def _find_here(checkout: Checkout, code: str, stage: str, errexit: bool) -> HookCall | None:
    bare = _without_comments(code)
    by_launcher = rf'\.fdd/launch\.sh["\']? +{stage}(?![\w-])'
    by_runner = runner_calls.RUN + (f'(?=.*{MESSAGE})' if stage == MESSAGE else '')
    pattern = f'{by_launcher}|(?P<runner>{by_runner})|(?P<direct>{_DIRECT})'
    for found in re.finditer(pattern, bare):
        if found['runner'] and not _reads_our_config(checkout, found):
            continue
        failure = _failure(bare, found, errexit or bool(_ERREXIT.search(code)))
        return HookCall(failure, is_direct=bool(found['direct']))
    return None


def _reads_our_config(checkout: Checkout, call: re.Match[str]) -> bool:
    before, after = call.string[: call.end()], call.string[call.end() :]
    in_use = precommit_config.names(checkout)
    if named := runner_calls.config_of_call(checkout, before, after):
        return runner_calls.in_checkout(checkout, named) in in_use
    return True


def _failure(code: str, call: re.Match[str], errexit: bool) -> Failure:
    earlier, _, head = code[: call.start()].rpartition('\n')
    tail, _, later = code[call.end() :].partition('\n')
    tail, _, same_line = tail.partition(';')
    later = f'{same_line}\n{later}'.strip()
    if _LEAVES.search(earlier) and not _OPENS_BLOCK.search(earlier):
        return 'lost'
    if re.search(r'\b(?:if|while|until)\b[^;]*$|\becho\b[^;&|]*$', head):
        return 'unsure'
    if re.search(r'\bexec\b[^;&|]*$', head):
        return 'counts'
    is_piped = re.search(r'(?<!\|)\|(?!\|)', tail) and 'pipefail' not in code
    if is_piped or _IGNORES_FAILURE.search(tail):
        return 'lost'
    if head[:1].isspace() and _OPENS_BLOCK.search(earlier):
        return 'unsure'
    if '||' in tail:
        return 'counts' if re.search(r'\|\| *exit\b', tail) else 'unsure'
    if later in ('', 'exit', 'exit $?') or (errexit and '&&' not in tail):
        return 'counts'
    if '$?' in later or _OPENS_BLOCK.search(earlier + head):
        return 'unsure'
    return 'lost'


def _callees(checkout: Checkout, code: str) -> Iterator[tuple[re.Match[str], str]]:
    for mention in _PACKAGE_SCRIPT.finditer(code):
        scripts = configs.mapping(package_json(checkout), 'scripts')
        yield mention, str(scripts.get(mention[1], ''))
    for mention in _PATH.finditer(code):
        path = os.path.normpath(mention[0].lstrip('/'))
        if path.startswith(('.fdd', '..')) or path.endswith('.md'):
            continue
        for name in (path, *glob.glob(f'{path}/*', root_dir=checkout.root)):
            yield mention, text.decode(files.read(checkout.path(name)) or b'')


def _without_comments(code: str) -> str:
    for start in launcher.STARTS:
        code = code.replace(start, launcher.START_FROM_DISK)  # which means the same
    return shell_code.without_comments(code).replace('\\\n', ' ')
