"""What is wrong with an entry of `runs` or `without`, and how to fix it."""

from __future__ import annotations

import difflib
import re
import shlex
from collections.abc import Iterator

from fdd_hooks.shell.command_match import invocation
from fdd_hooks.shell.command_match.entry import RunsEntry, split, split_variables
from fdd_hooks.shell.command_match.invocation import Invocation
from fdd_hooks.shell.command_match.table import Table

_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|\\[^sbdwSW.]""")
# Each is searched for outside quotes.
_FAULTS = (
    (
        r'\\[sbdwSW.]|^\^|\(.*\|.*\)|\w\|\w|\$$| \.[*+][\w-]',
        'reads as a regular expression. Move it to `pattern`',
    ),
    (r'<[\w -]+>|(^| )\.\.\.( |$)|\u2026', 'holds a placeholder. Write `*`, or leave it out'),
    (r'[|;&<>`()\n]', 'is not one plain command. Give each its own entry, or use `pattern`'),
    (r'\$(?!HOME\b|\{HOME\})', 'holds a variable or a prompt. Write `*`, or leave it out'),
    (r'\{[^ ]*,[^ ]*\}', 'holds a choice in braces. Give each choice its own entry'),
    (r'\w, ', 'holds a comma. Write a list, as in `[npm install, npm ci]`, or quote that word'),
    (r'(^| )[\u2010-\u2015\u2212]', 'has a typographic dash. Write `-` or `--`'),
    (r'[\u2018\u2019\u201c\u201d]', "has curly quotes. Use plain ones: '...'"),
)


def of_entry(text: str) -> str | None:
    if fault := _of_words(text):
        return fault
    variables, words = split_variables(split(text))
    if variables and not words:
        return 'names no program. Add one after the variable, or `*` for any'
    if words[0][:1] in ('-', ''):
        return 'names no program. Start with one, as in `git push --force`'
    return None


def of_exemption(text: str) -> str | None:
    if fault := _of_words(text):
        return fault
    first = split(text)[0]
    if not first.startswith('-') or not first.strip('-'):
        return 'is not a flag. Write one such as `--dry-run`, or add a trigger with `action: allow`'
    return None


def _of_words(text: str) -> str | None:
    try:
        shlex.split(text)
    except ValueError:
        return 'leaves a quote or a backslash open. Close it'
    unquoted = _QUOTED.sub('_', text)
    return next((fault for pattern, fault in _FAULTS if re.search(pattern, unquoted)), None)


def doubts_about_entry(entry: RunsEntry) -> Iterator[str]:
    """Only warnings: the program may be newer than its table, or have a plug-in."""
    wanted = entry.wanted
    if doubt := _version_by_accident(entry) or _unknown_verb(wanted):
        yield doubt
    else:
        yield from filter(None, (_unknown_flag(wanted, flag) for flag in wanted.unknown))


def doubts_about_exemption(text: str, entries: list[RunsEntry]) -> Iterator[str]:
    """It is enough that one of the entries has such a flag."""
    readings = [invocation.read_flags(split(text), entry.wanted) for entry in entries]
    doubts = [[_unknown_flag(each, flag) for flag in each.unknown] for each in readings]
    if doubts and all(map(any, doubts)):
        yield from filter(None, doubts[0])
    if readings and all(len(each.operands) > len(each.follows) for each in readings):
        yield f'only the flags in `{text}` count. Remove the rest'


def _version_by_accident(entry: RunsEntry) -> str | None:
    """Before any subcommand, the `-v` of `docker -v` is not that of `docker run -v`."""
    wanted, table = entry.wanted, entry.wanted.table
    if not wanted.has('version') or not table.has_verbs([]):
        return None
    for flag in entry.words[1:]:
        letter = flag[1:2]
        if not flag.startswith('-') or _option_name(table, [], letter) != 'version':
            continue
        verbs = [
            verb
            for verb in table.verbs([])
            if _option_name(table, table.after([], verb) or [], letter) not in ('version', None)
        ]
        if verbs:
            example = f'{wanted.program} {"run" if "run" in verbs else verbs[0]} {flag[:2]}'
            return (
                f'`{wanted.program} {flag[:2]}` means `--version` here. '
                f'Put the subcommand first, as in `{example}`, or write `--version`'
            )
    return None


def _option_name(table: Table, path: list[str], spelling: str) -> str | None:
    options = table.options(path)
    if spelling not in options:
        return None
    name, _, _ = options[spelling]
    return name


def _unknown_verb(wanted: Invocation) -> str | None:
    table = wanted.table
    path: list[str] = []
    words = wanted.path + wanted.operands[:1]
    if wanted.path[:1] == table.row('otherwise'):  # any word may name a script
        return None
    for word in words:
        if not table.has_verbs(path) or '*' in word:
            return None
        if table.after(path, word) is None:
            near = difflib.get_close_matches(word, table.verbs(path), n=1, cutoff=0.74)
            command = ' '.join((wanted.program, *path))
            return f'`{command}` has no `{word}` that we know; write `{near[0]}`' if near else None
        path.append(word)
    return None


def _unknown_flag(found: Invocation, flag: str) -> str | None:
    table = found.table
    if not table.lists_all_options(found.path) or table.has_verbs(found.path):
        return None
    spellings = [each for each in table.options(found.path) if len(each) > 1]
    near = difflib.get_close_matches(flag.lstrip('-'), spellings, n=1)
    fix = f'Did you mean `--{near[0]}`? If not, check' if near else 'Check'
    command = ' '.join((found.program, *found.path))
    return (
        f'`{command}` has no option `{flag}` that we know, so only that spelling matches. '
        f'{fix} it against `{command} --help`'
    )
