"""command: object to a command that an agent is about to run, or that a script holds."""

from __future__ import annotations

from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import ANYTHING, COMMON_FIELDS, Field, Kind
from fdd_hooks.kinds.shared import order, scanning
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from fdd_hooks.facts import Call, Facts, Step
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.repo.new_matches import LineSpan
    from fdd_hooks.shell import model
    from fdd_hooks.shell.model import CommandText
    from fdd_hooks.support.patterns import Pattern

_ACTION = COMMON_FIELDS['action']
_OPERANDS = {
    'outside': 'the repository itself or a path outside it',
    'everything': "everything in the repository's root",
}


class Command(Kind):
    title = 'ruled-out commands'
    summary = 'This command is never run, by an agent or in a script.'
    fields = {
        'runs': Field('commands', 'a command, as one would type it, that is never run'),
        'without': Field('options', 'a flag that exempts a command of `runs`'),
        'operands': Field(
            'choice',
            'only if an operand is outside the repository, or they are everything in its root',
            tuple(_OPERANDS),
        ),
        'cwd': Field('choice', 'only if it runs inside the repository', ('repo',)),
        'pattern': Field('pattern', 'what is forbidden'),
        'match': Field('choice', '`raw` tries the line as typed', ('parsed', 'raw')),
        **order.FIELDS,
        'action': Field('choice', _ACTION.help, (*_ACTION.choices, 'allow')),
        **scanning.FIELDS,
    }
    required = (('runs', 'pattern'),)
    needs = ('call', 'files')
    flag = '--command'
    main_field = 'pattern'
    other_main_field = 'runs'
    example_form = 'a command'
    path_field = 'scope'

    def describe(self, trigger: Trigger) -> str:
        word = 'allow' if _is_allowance(trigger) else 'no'
        rule = f'{word} command {_named(trigger)}'
        if without := trigger.get('without'):
            rule += f' without {" or ".join(without)}'
        if operands := trigger.get('operands'):
            rule += f' on {_OPERANDS[operands]}'
        if trigger.get('cwd'):
            rule += ' inside the repository'
        if order.is_ordered(trigger):
            rule += order.describe(trigger)
        elif scope := trigger.get('scope'):
            rule += f' (of the scripts, only {shared.listed(scope)})'
        return rule

    def judge(self, trigger: Trigger, facts: Facts) -> Iterator[Finding]:
        if _is_allowance(trigger):
            return
        allowances = [t for t in trigger.pit.triggers if _is_allowance(t) and facts.gate in t.gates]
        if facts.call and (facts.call.line is not None or facts.call.command_texts_elsewhere):
            yield from _judge_line(trigger, allowances, facts.call, facts.call.line or '')
        elif facts.files and not facts.is_predicted and not _needs_session(trigger):
            yield from _judge_scripts(trigger, allowances, facts)

    def validate(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        yield from order.errors(trigger)
        if not trigger.get('runs'):
            for name in ('without', 'operands'):
                if trigger.get(name):
                    yield name, f'`{name}` goes with `runs`. Name the command there.'
            return
        from fdd_hooks.kinds.shared import runs

        if trigger.get('pattern'):
            yield 'pattern', 'this trigger has `runs` too. Give each a trigger of its own.'
        if _is_raw(trigger):
            yield 'match', '`match: raw` goes with `pattern`, not with `runs`. Remove it.'
        yield from runs.errors(trigger)

    def doubts(self, trigger: Trigger) -> Iterator[tuple[str, str]]:
        yield from order.doubts(trigger)
        if trigger.get('runs'):
            from fdd_hooks.kinds.shared import runs

            yield from runs.doubts(trigger)
        pattern = trigger.pattern('pattern')
        if pattern and not _is_raw(trigger) and _names_home(pattern.typed):
            fix = 'Add `match: raw` to see them as typed, or match the path that they stand for'
            yield 'pattern', f'`~` and `$HOME` are expanded before the pattern is tried. {fix}.'

    def expects_files(self, trigger: Trigger, field: str) -> bool:
        return order.names_files(trigger, field) and super().expects_files(trigger, field)

    def prefilter(self, trigger: Trigger) -> list[Prefilter]:
        if _is_allowance(trigger):
            return []
        if trigger.get('runs'):
            from fdd_hooks.kinds.shared import runs

            return runs.prefilters(trigger)
        return [tuple(('command', group) for group in _pattern(trigger).literals or [ANYTHING])]

    def judges_turns(self, trigger: Trigger) -> bool:
        return 'commit' in trigger.gates  # a command in a script is that gate's business

    def can_judge(self, trigger: Trigger, case: ExampleCase) -> bool:
        return case.command is not None or case.adds_lines()

    def case_of_text(self, trigger: Trigger, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared import example_case

        if example_case.of_steps(example):
            return None
        return example_case.ExampleCase(command=example)

    def is_about(self, trigger: Trigger, path: str, content: FileContent) -> bool:
        from fdd_hooks.shell.embedded import commands

        if trigger.binds_agents_only() or not scanning.is_scanned(path):
            return False
        return super().is_about(trigger, path, content) and bool(commands.kind_of(path, content))

    def backtest_gap(self, trigger: Trigger) -> str | None:
        if _is_allowance(trigger):
            return None
        return 'typed commands, which git does not record; committed scripts were judged'


def _judge_line(
    trigger: Trigger, allowances: list[Trigger], call: Call, line: str
) -> Iterator[Finding]:
    command_texts = call.command_texts
    if trigger.get('operands'):  # `cd ../other && rm -r x` reaches outside too
        command_texts = [*command_texts, *call.command_texts_elsewhere]
    offenders = _offenders(trigger, allowances, command_texts, call)
    steps: list[tuple[str, Step]] = [
        (command_text.text, command_text.command) for command_text in offenders
    ]
    if call.line is not None and _is_raw_hit(trigger, allowances, call.command_texts, line, call):
        steps = [(line, None)]
    owed: dict[str, str] = {}
    for command, step in steps:
        if command not in owed and (next_step := order.owed(trigger, call, step)) is not None:
            owed[command] = next_step
    for command, next_step in owed.items():
        detail = text.shorten(command.replace('\0', '...'), 200)
        finding = Finding(trigger, None, detail, next_step=next_step or _next_step(trigger))
        finding.command = command
        finding.words = _words_of(trigger, command, command_texts)
        yield finding


def _words_of(trigger: Trigger, typed: str, command_texts: Sequence[CommandText]) -> list[str]:
    """Empty where a raw pattern matches a line of several commands, but none of them."""
    for command_text in command_texts:
        if command_text.text == typed or (
            _is_raw(trigger) and _pattern(trigger).is_in(command_text.text)
        ):
            return command_text.command.words
    commands = {command_text.command for command_text in command_texts}
    return commands.pop().words if len(commands) == 1 else []


def _next_step(trigger: Trigger) -> str:
    if trigger.get('action', 'block') == 'block':
        return 'Do not work around this rule.'  # the pit may ask for the command in another form
    return ''


def _judge_scripts(trigger: Trigger, allowances: list[Trigger], facts: Facts) -> Iterator[Finding]:
    from functools import partial

    from fdd_hooks.shell.embedded import commands

    for path, content in scanning.files_in_scope(trigger, facts):
        kind = commands.kind_of(path, content, getattr(facts.history, 'root', None))
        if kind is None:
            continue
        allowed_here = [other for other in allowances if other.covers('scope', path)]
        find = partial(_offending_spans, trigger, allowed_here, kind)
        code = partial(_offending_commands, trigger, allowed_here, kind)
        yield from scanning.findings(trigger, facts, path, content, find, code=code)
        if limit := commands.read(kind, content, trigger.pit.wrappers).gave_up:
            yield Finding(trigger, path, f'was not read to its end: {limit}', action='warn')


def _offending_spans(
    trigger: Trigger, allowances: list[Trigger], kind: str, content: FileContent
) -> list[LineSpan]:
    from fdd_hooks.shell.embedded import commands

    script = commands.read(kind, content, trigger.pit.wrappers)
    spans = set()
    if _is_raw(trigger):
        for typed, number in script.typed_lines:
            if not _pattern(trigger).is_in(typed):
                continue
            if _is_raw_hit(trigger, allowances, script.command_texts_on(number), typed, None):
                spans.add((number, number))
    for command_text in _offenders(trigger, allowances, list(script.command_texts), None):
        first, last = script.command_texts[command_text]
        if not _is_allowed_as_typed(allowances, content.lines[first - 1].strip()):
            spans.add((first, last))
    return sorted(spans)


def _offending_commands(
    trigger: Trigger, allowances: list[Trigger], kind: str, content: FileContent, span: LineSpan
) -> list[str]:
    from fdd_hooks.shell.embedded import commands

    script = commands.read(kind, content, trigger.pit.wrappers)
    command_texts = [
        command_text for command_text, lines in script.command_texts.items() if lines == span
    ]
    return [
        command_text.text for command_text in _offenders(trigger, allowances, command_texts, None)
    ]


def _offenders(
    trigger: Trigger,
    allowances: list[Trigger],
    command_texts: Sequence[CommandText],
    call: Call | None,
) -> list[CommandText]:
    """One command text for each command that matches and that no allowance exempts."""
    found = _matching(trigger, command_texts, call)
    if not found or (call and call.line and _is_allowed_as_typed(allowances, call.line)):
        return []
    exempt = _exempt_commands(allowances, command_texts, call)
    return [command_text for command, command_text in found.items() if command not in exempt]


def _matching(
    trigger: Trigger, command_texts: Sequence[CommandText], call: Call | None
) -> dict[model.Command, CommandText]:
    """The commands that a trigger names, each with a text to show. A script has no `call`."""
    if _is_raw(trigger):
        return {}
    pattern = trigger.pattern('pattern')
    found: dict[model.Command, CommandText] = {}
    for command_text in command_texts:
        if command_text.command not in found and (
            pattern is None or pattern.is_in_command_text(command_text)
        ):
            found[command_text.command] = command_text
    if pattern is None:
        from fdd_hooks.kinds.shared import runs

        found = {command: found[command] for command in runs.matching(trigger, found, call)}
    return {each: found[each] for each in found if _is_in_its_folder(trigger, each, call)}


def _is_in_its_folder(trigger: Trigger, command: model.Command, call: Call | None) -> bool:
    if not trigger.get('cwd'):
        return True
    from fdd_hooks.shell.command_match import places

    return bool(call and call.root and places.is_inside(command.cwd, call.root))


def _is_raw_hit(
    trigger: Trigger,
    allowances: list[Trigger],
    command_texts: Sequence[CommandText],
    typed: str,
    call: Call | None,
) -> bool:
    if not _is_raw(trigger) or not _pattern(trigger).is_in(typed):
        return False
    if _is_allowed_as_typed(allowances, typed):
        return False
    exempt = _exempt_commands(allowances, command_texts, call)
    exempt |= {p.command for p in command_texts if not _is_in_its_folder(trigger, p.command, call)}
    others = (command_text for command_text in command_texts if command_text.command not in exempt)
    return not exempt or any(_pattern(trigger).is_in(command_text.text) for command_text in others)


def _is_allowed_as_typed(allowances: list[Trigger], typed: str) -> bool:
    return any(_is_raw(other) and _pattern(other).is_in(typed) for other in allowances)


def _exempt_commands(
    allowances: list[Trigger], command_texts: Sequence[CommandText], call: Call | None
) -> set[model.Command]:
    return {command for other in allowances for command in _matching(other, command_texts, call)}


def _named(trigger: Trigger) -> str:
    if entries := trigger.get('runs'):
        *others, last = (f'`{entry}`' for entry in entries)
        return f'{", ".join(others)} or {last}' if others else last
    return f'/{_pattern(trigger).typed}/'


def _needs_session(trigger: Trigger) -> bool:
    return order.is_ordered(trigger) or any(map(trigger.get, ('operands', 'cwd')))


def _is_allowance(trigger: Trigger) -> bool:
    return bool(trigger.get('action') == 'allow')


def _names_home(typed: str) -> bool:
    """A tilde within a word, as in HEAD~1, stays as it is."""
    import re

    return bool(re.search(r'\$\\?\{?HOME\b|(^|[ (|^]|\\s|[ s][+*]|\.\*)\\?~(?!\w|\\d)', typed))


def _is_raw(trigger: Trigger) -> bool:
    return bool(trigger.get('match') == 'raw')


def _pattern(trigger: Trigger) -> Pattern:
    pattern = trigger.pattern('pattern')
    assert pattern
    return pattern


KIND = Command()
