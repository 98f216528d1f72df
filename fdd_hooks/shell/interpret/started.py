"""Commands that start through a name of the user's own: a team's wrapper, or an alias of git."""

from __future__ import annotations

import os
from itertools import pairwise

from fdd_hooks.shell import interpret, programs
from fdd_hooks.shell.command_match import entry, names, table
from fdd_hooks.shell.interpret.handlers import git_queries
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult

_MAX_STARTS = 4


def run_wrapped(call: ProgramCall) -> RunResult | None:
    """For a program that the config's `wrappers` names."""
    starts = _possible_starts(call.args)
    if not starts:
        return None
    for word in call.args[: starts[-1]]:
        variable, equals, value = word.partition('=')
        if equals and variable.isidentifier():
            call.env[variable] = value
    results = [call.run_program(call.args[start:], call.cwd) for start in starts]
    return results[-1]


def _possible_starts(args: list[str]) -> list[int]:
    """Its own options are not known, so a word after one is its value or else the command."""
    starts: list[int] = []
    for place, word in enumerate(args):
        if word == '--':
            return [place + 1] if args[place + 1 :] else []
        if word in ('--help', '--version') and not starts:
            return []
        if word.startswith('-') or '=' in word:
            continue
        starts.append(place)
        previous = args[place - 1] if place else ''
        may_be_value = previous.startswith('-') and '=' not in previous
        following = ''.join(args[place + 1 : place + 2])
        may_be_profile = following == '--' or _has_table(following)  # `with-env prod git push`
        if _is_known(word) or len(starts) == _MAX_STARTS or not (may_be_value or may_be_profile):
            break
    return starts


def _has_table(word: str) -> bool:
    return bool(names.table_name(names.program_of(word)[0]))


def _is_known(word: str) -> bool:
    name = programs.family_of(programs.name_of(word))
    tables = (interpret.WRAPPERS, interpret.RUNNERS, interpret.EFFECTS, interpret.OUTPUTS)
    return _has_table(word) or any(name in each for each in tables)


def run_git_alias(call: ProgramCall) -> RunResult | None:
    """For an alias from git's config, or from the line, as in `git -c alias.p='push -f' p`."""
    verb = call.name.removeprefix('git-')
    if table.of('git').after([], verb):  # no alias hides one of git's own
        return None
    before = call.words[: -len(call.args) - 1]
    key = f'alias.{verb}'.lower()
    text = _git_settings(before, call.env).get(key) or _saved_alias(call, key)
    if not text:
        return None
    if text.startswith('!'):
        call.cwd = git_queries.top_level(call) or call.cwd
        return call.run_shell(Stream(f'{text[1:]} "$@"'), arguments=[verb, *call.args])
    try:
        words = entry.split(text)
    except ValueError:  # git refuses it too
        return None
    return call.run_program([*before, *words, *call.args], call.scope.cwd)


def _saved_alias(call: ProgramCall, key: str) -> str | None:
    """A committed script may run under anyone's config, so none counts for it."""
    is_name = key.removeprefix('alias.').replace('-', '').isalnum()
    if not is_name or not call.walker.sees_disk:
        return None
    # After a `cd` to a folder that is missing or unknown, ask where the shell last was.
    folders = (command.cwd for command in reversed(call.walker.reading.commands))
    folder = next((each for each in folders if each and os.path.isdir(each)), None)
    values = git_queries.names(call, 'config', '-z', '--get', key, cwd=folder)
    return values[0] if values else None


def _git_settings(words: list[str], env: dict[str, str]) -> dict[str, str]:
    settings = {}
    for name, key in env.items():
        if name.startswith('GIT_CONFIG_KEY_'):
            settings[key.lower()] = env.get(name.replace('_KEY_', '_VALUE_'), '')
    for previous, word in pairwise(words):
        key, _, value = word.removeprefix('--config-env=').partition('=')
        if previous == '-c':
            settings[key.lower()] = value
        elif previous == '--config-env' or word.startswith('--config-env='):
            settings[key.lower()] = env.get(value, '')
    return settings
