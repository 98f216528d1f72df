"""command: object to a command that an agent is about to run, or that a script holds."""

from __future__ import annotations

from fdd_hooks import fields
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.kind import ANYTHING
from fdd_hooks.kinds.shared import order, scanning
from fdd_hooks.model import Finding, Loss, action_field
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from fdd_hooks.facts import Call, Facts, Step
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase
    from fdd_hooks.repo.change import FileContent
    from fdd_hooks.repo.new_matches import LineSpan
    from fdd_hooks.shell import model
    from fdd_hooks.shell.embedded.commands import ScriptFile
    from fdd_hooks.shell.model import CommandText
    from fdd_hooks.support.patterns import Pattern


class Command(shared.CommandFields, order.Precondition, scanning.ScanningKind):
    title = 'forbidden commands'
    summary = 'This command is never run, by an agent or in a script.'
    required = (('runs', 'pattern'),)
    needs = ('call', 'files')
    flag = '--command'
    main_field = 'pattern'
    other_main_field = 'runs'
    example_form = 'a command'
    goes_by_working_folder = True

    action = action_field(also=('allow',))
    only_if = fields.Choice(
        'only if it would lose work that git cannot give back',
        ('loses-work',),
        stricter=fields.when_absent,
        agents_only=True,
    )

    def describe(self) -> str:
        words = f'{shared.verb(self)} {_named(self)}'
        if self.operands:
            words += f' on {shared.OPERANDS[self.operands]}'
        if self.cwd:
            words += ' inside the repository'
        words += shared.in_folder(self)
        if self.without:
            words += f', except with {shared.one_of(_quoted(self.without))}'
        if self.only_if:
            words += ', if it would lose work'
        if order.is_ordered(self.trigger):
            words += order.describe(self)
        elif self.scope:
            words += f' (of the scripts, only {shared.listed(self.scope)})'
        return words

    def judge(self, facts: Facts) -> Iterator[Finding]:
        if self.trigger.is_allowance():
            return
        allowances = _allowances(self, facts.gate)
        if facts.call and (facts.call.line is not None or facts.call.command_texts_elsewhere):
            yield from _judge_line(self, allowances, facts.call, facts.call.line or '')
        elif facts.files and not facts.is_predicted and not self.trigger.needs_session:
            yield from _judge_scripts(self, allowances, facts)

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from order.errors(self)
        if self.only_if and self.trigger.is_allowance():
            yield (
                'only_if',
                '`only_if` does not go with `allow`. Put it on the trigger that objects.',
            )
        if not self.runs:
            for field in (Command.without, Command.operands):
                if self.trigger.has(field):
                    yield field.name, f'`{field.name}` goes with `runs`. Name the command there.'
            return
        from fdd_hooks.kinds.shared import runs

        if self.pattern:
            yield 'pattern', 'this trigger has `runs` too. Give each a trigger of its own.'
        if _is_raw(self):
            yield 'match', '`match: raw` goes with `pattern`, not with `runs`. Remove it.'
        yield from runs.errors(self)

    def doubts(self) -> Iterator[tuple[str, str]]:
        yield from order.doubts(self)
        if self.runs:
            from fdd_hooks.kinds.shared import runs

            yield from runs.doubts(self)
        pattern = self.pattern
        if pattern and not _is_raw(self) and _names_home(pattern.typed):
            fix = 'Add `match: raw` to see them as typed, or match the path that they stand for'
            yield 'pattern', f'`~` and `$HOME` are expanded before the pattern is tried. {fix}.'

    def prefilter(self) -> list[Prefilter]:
        if self.trigger.is_allowance():
            return []
        if self.runs:
            from fdd_hooks.kinds.shared import runs

            return runs.prefilters(self)
        return [tuple(('command', group) for group in _pattern(self).literals or [ANYTHING])]

    def judges_turns(self) -> bool:
        return 'commit' in self.trigger.gates  # a command in a script is that gate's business

    def can_judge(self, case: ExampleCase) -> bool:
        return case.command is not None or case.adds_lines()

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared import example_case

        if example_case.of_steps(example):
            return None
        return example_case.ExampleCase(command=example)

    def is_about(self, path: str, content: FileContent) -> bool:
        from fdd_hooks.shell.embedded import commands

        if self.trigger.binds_agents_only() or not scanning.is_scanned(path):
            return False
        if not _may_run_in_folder(self, path, content):
            return False
        return super().is_about(path, content) and bool(commands.kind_of(path, content))


def _judge_line(
    rule: Command, allowances: list[Command], call: Call, line: str
) -> Iterator[Finding]:
    command_texts = call.command_texts
    # `cd ../other && rm -r x` reaches outside too, and the pit's folder may be a repository.
    if rule.operands or rule.trigger.pit.within:
        command_texts = [*command_texts, *call.command_texts_elsewhere]
    is_there = _folder_test(rule, call)
    offenders = _offenders(rule, allowances, command_texts, call)
    offenders = [each for each in offenders if is_there(each.command)]
    steps: list[tuple[str, Step]] = [
        (command_text.text, command_text.command) for command_text in offenders
    ]
    is_hit = call.line is not None and _is_raw_hit(rule, allowances, call.command_texts, line, call)
    if is_hit and _is_raw_hit_there(rule, call.command_texts, is_there, _starts_there(rule, call)):
        steps = [(line, None)]
    losses: dict[str, Loss] = {}
    if rule.only_if and steps:
        steps, losses = _losing(steps, call)
    next_steps: dict[str, str] = {}
    for command, step in steps:
        if (
            command not in next_steps
            and (next_step := order.unmet_precondition(rule, call, step)) is not None
        ):
            next_steps[command] = next_step
    for command, next_step in next_steps.items():
        detail = text.shorten(command.replace('\0', '...'), 200)
        if loss := losses.get(command):
            detail += f': {loss.words}'
        finding = Finding(rule.trigger, None, detail, next_step=next_step or _next_step(rule))
        finding.is_uncertain = bool(loss and loss.is_uncertain)
        finding.command = command
        finding.words = _words_of(rule, command, command_texts)
        yield finding


def _folder_test(rule: Command, call: Call) -> Callable[[model.Command], bool]:
    """Whether a command of the call runs where the pit holds."""
    folder = rule.trigger.pit.within
    if not folder:
        return lambda _command: True
    from fdd_hooks.kinds.shared import working_folder

    return lambda command: working_folder.runs_in(folder, command, call.root)


def _starts_there(rule: Command, call: Call) -> bool:
    folder = rule.trigger.pit.within
    if not folder:
        return True
    from fdd_hooks.kinds.shared import working_folder

    return working_folder.starts_in(folder, call)


def _is_raw_hit_there(
    rule: Command,
    command_texts: Sequence[CommandText],
    is_there: Callable[[model.Command], bool],
    starts_there: bool,
) -> bool:
    """A match that lies in no one command belongs to each folder that the line works in."""
    if not rule.trigger.pit.within:
        return True
    from fdd_hooks.kinds.shared import working_folder

    matching = [each for each in command_texts if _pattern(rule).is_in(each.text)]
    working = [each for each in command_texts if each.command.words[0] not in working_folder.MOVES]
    if suspects := matching or working:
        return any(is_there(each.command) for each in suspects)
    return starts_there


def _losing(
    steps: list[tuple[str, Step]], call: Call
) -> tuple[list[tuple[str, Step]], dict[str, Loss]]:
    """The steps that lose work, and the loss by their text. A raw match is the whole line's."""
    whole_line = [command_text.command for command_text in call.command_texts]
    commands = {
        (typed, step): whole_line if step is None or isinstance(step, str) else [step]
        for typed, step in steps
    }
    if call.losses is None or not all(commands.values()):
        unknown = Loss('may lose work: what it runs is not known', is_uncertain=True)
        return steps, {typed: unknown for typed, _ in steps}
    found = call.losses([command for each in commands.values() for command in each])
    losing = []
    losses: dict[str, Loss] = {}
    for (typed, step), each in commands.items():
        if lost := [found[command] for command in each if command in found]:
            losing.append((typed, step))
            losses.setdefault(typed, lost[0])
    return losing, losses


def _words_of(rule: Command, typed: str, command_texts: Sequence[CommandText]) -> list[str]:
    """Empty where a raw pattern matches a line of several commands, but none of them."""
    for command_text in command_texts:
        if command_text.text == typed or (
            _is_raw(rule) and _pattern(rule).is_in(command_text.text)
        ):
            return command_text.command.words
    commands = {command_text.command for command_text in command_texts}
    return commands.pop().words if len(commands) == 1 else []


def _next_step(rule: Command) -> str:
    if rule.trigger.action == 'block':
        return 'Do not work around this rule.'  # the pit may ask for the command in another form
    return ''


def _judge_scripts(rule: Command, allowances: list[Command], facts: Facts) -> Iterator[Finding]:
    from functools import partial

    from fdd_hooks.shell.embedded import commands

    scripts = scanning.worth_scanning(rule, facts)
    if not rule.scope:
        scripts = scripts.only_files(_is_script)
    for path, content in scanning.files_in_scope(rule, scripts):
        kind = commands.kind_of(path, content, facts.history.root)
        if kind is None or not _may_run_in_folder(rule, path, content):
            continue
        script = _Script(rule, path, kind)
        allowed_here = [other for other in allowances if other.covers(path)]
        find = partial(_offending_spans, rule, allowed_here, script)
        code = partial(_offending_commands, rule, allowed_here, script)
        yield from scanning.findings(rule, facts, path, content, find, code=code)
        is_judged = scanning.judges_old_text(rule, facts) or facts.change_of(path)
        if is_judged and (limit := script.read(content).gave_up):
            yield Finding(rule.trigger, path, f'was not read to its end: {limit}', action='warn')


def _is_script(facts: Facts, path: str) -> bool:
    from fdd_hooks.shell.embedded import commands

    return commands.kind_of(path, facts.files[path], facts.history.root) is not None


def _may_run_in_folder(rule: Command, path: str, content: FileContent) -> bool:
    """A script elsewhere must name the pit's folder to get there."""
    folder = rule.trigger.pit.within
    if not folder:
        return True
    from fdd_hooks.kinds.shared import working_folder

    return working_folder.holds(folder, path) or folder.rpartition('/')[2] in content.text


class _Script:
    """A file with commands in it, in any of its versions, as one rule reads it."""

    def __init__(self, rule: Command, path: str, kind: str) -> None:
        self._pit = rule.trigger.pit
        self._path = path
        self._kind = kind

    def read(self, content: FileContent) -> ScriptFile:
        from fdd_hooks.kinds.shared import working_folder
        from fdd_hooks.shell.embedded import commands

        start = None
        if self._pit.within:
            start = working_folder.start_of_script(self._pit.within, self._path, self._kind)
        return commands.read(self._kind, content, self._pit.wrappers, start)

    def runs_there(self, command: model.Command) -> bool:
        from fdd_hooks.kinds.shared import working_folder

        folder = self._pit.within
        return not folder or working_folder.runs_in_script(folder, command, self._path)

    def lies_there(self) -> bool:
        from fdd_hooks.kinds.shared import working_folder

        return not self._pit.within or working_folder.holds(self._pit.within, self._path)


def _offending_spans(
    rule: Command, allowances: list[Command], file: _Script, content: FileContent
) -> list[LineSpan]:
    script = file.read(content)
    spans = set()
    if _is_raw(rule):
        for typed, number in script.typed_lines:
            if not _pattern(rule).is_in(typed):
                continue
            on_line = script.command_texts_on(number)
            is_hit = _is_raw_hit(rule, allowances, on_line, typed, None)
            if is_hit and _is_raw_hit_there(rule, on_line, file.runs_there, file.lies_there()):
                spans.add((number, number))
    for command_text in _offenders(rule, allowances, list(script.command_texts), None):
        first, last = script.command_texts[command_text]
        is_allowed = _is_allowed_as_typed(allowances, content.lines[first - 1].strip())
        if not is_allowed and file.runs_there(command_text.command):
            spans.add((first, last))
    return sorted(spans)


def _offending_commands(
    rule: Command, allowances: list[Command], file: _Script, content: FileContent, span: LineSpan
) -> list[str]:
    command_texts = [
        command_text
        for command_text, lines in file.read(content).command_texts.items()
        if lines == span and file.runs_there(command_text.command)
    ]
    return [command_text.text for command_text in _offenders(rule, allowances, command_texts, None)]


def _offenders(
    rule: Command,
    allowances: list[Command],
    command_texts: Sequence[CommandText],
    call: Call | None,
) -> list[CommandText]:
    """One command text for each command that matches and that no allowance exempts."""
    found = _matching(rule, command_texts, call)
    if not found or (call and call.line and _is_allowed_as_typed(allowances, call.line)):
        return []
    exempt = _exempt_commands(allowances, command_texts, call)
    return [command_text for command, command_text in found.items() if command not in exempt]


def _matching(
    rule: Command, command_texts: Sequence[CommandText], call: Call | None
) -> dict[model.Command, CommandText]:
    """The commands that a trigger names, each with a text to show. A script has no `call`."""
    if _is_raw(rule):
        return {}
    pattern = rule.pattern
    found: dict[model.Command, CommandText] = {}
    for command_text in command_texts:
        if command_text.command not in found and (pattern is None or command_text.matches(pattern)):
            found[command_text.command] = command_text
    if pattern is None:
        from fdd_hooks.kinds.shared import runs

        found = {command: found[command] for command in runs.matching(rule, found, call)}
    return {each: found[each] for each in found if _is_in_its_folder(rule, each, call)}


def _is_in_its_folder(rule: Command, command: model.Command, call: Call | None) -> bool:
    if not rule.cwd:
        return True
    from fdd_hooks.shell.command_match import places

    return bool(call and call.root and places.is_inside(command.cwd, call.root))


def _is_raw_hit(
    rule: Command,
    allowances: list[Command],
    command_texts: Sequence[CommandText],
    typed: str,
    call: Call | None,
) -> bool:
    if not _is_raw(rule) or not _pattern(rule).is_in(typed):
        return False
    if _is_allowed_as_typed(allowances, typed):
        return False
    exempt = _exempt_commands(allowances, command_texts, call)
    exempt |= {p.command for p in command_texts if not _is_in_its_folder(rule, p.command, call)}
    others = (command_text for command_text in command_texts if command_text.command not in exempt)
    return not exempt or any(_pattern(rule).is_in(command_text.text) for command_text in others)


def _is_allowed_as_typed(allowances: list[Command], typed: str) -> bool:
    return any(_is_raw(other) and _pattern(other).is_in(typed) for other in allowances)


def _exempt_commands(
    allowances: list[Command], command_texts: Sequence[CommandText], call: Call | None
) -> set[model.Command]:
    return {command for other in allowances for command in _matching(other, command_texts, call)}


def _named(rule: Command) -> str:
    if rule.runs:
        return shared.one_of(_quoted(rule.runs))
    return f'a command that matches /{_pattern(rule).typed}/'


def _quoted(texts: list[str]) -> list[str]:
    return [f'`{each}`' for each in texts]


def _allowances(rule: Command, gate: str) -> list[Command]:
    triggers = rule.trigger.pit.triggers
    return [Command(each) for each in triggers if each.is_allowance() and gate in each.gates]


def _names_home(typed: str) -> bool:
    """A tilde within a word, as in HEAD~1, stays as it is."""
    import re

    return bool(re.search(r'\$\\?\{?HOME\b|(^|[ (|^]|\\s|[ s][+*]|\.\*)\\?~(?!\w|\\d)', typed))


def _is_raw(rule: Command) -> bool:
    return rule.match == 'raw'


def _pattern(rule: Command) -> Pattern:
    pattern = rule.pattern
    assert pattern
    return pattern


KIND = Command
