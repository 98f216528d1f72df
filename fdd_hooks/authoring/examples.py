"""Put a pit's `examples` to the engine, apart from today's branch, base, acks and files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from fdd_hooks import engine, kinds
from fdd_hooks.authoring import example_losses, made_up
from fdd_hooks.authoring.example_order import Steps
from fdd_hooks.facts import Call, Facts, ToolUse
from fdd_hooks.kinds.command import Command
from fdd_hooks.kinds.content import Content
from fdd_hooks.kinds.shared import CommandFields, Forbidding, example_case, samples
from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase
from fdd_hooks.model import Finding, Pit, Problem, Trigger
from fdd_hooks.pits import pit_file
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.pull_requests import PullRequest, split_labels
from fdd_hooks.shell import script_folders
from fdd_hooks.shell.command_match import pull_requests
from fdd_hooks.shell.model import Reading, Surroundings
from fdd_hooks.shell.reader import read_line, read_script
from fdd_hooks.support import folding, masking, paths, text
from fdd_hooks.support.errors import FddError

# Where an example's command is taken to run, so that it means the same on every machine.
_HOME = paths.with_slashes(os.path.abspath('/example/home'))  # with a drive, on Windows
_ROOT = f'{_HOME}/projects/repository'
_ABOUT_WHOLE_CHANGES = frozenset(('messages', 'requests', 'branch'))
_GOES_TO_ITS_FOLDER = re.compile(r'[\s({]*(cd|pushd)\s')
_READ_AS_A_STEP = (
    'is a step that writes no text, and fires only if its own words are taken for text. '
    'Put the text to judge below it, each line after a `+`.'
)
_ONLY_AN_OLD_HIT = (
    'only edits a hit that was there before, which does not fire. Take out its `-` lines.'
)
_LACKING_TEXT = (
    '`must_match` fires on a file in scope that is new and lacks the text, or that loses it. '
    'Write `create PATH` with other text below it after a `+`, or `update PATH` with the '
    'required line below it after a `-`.'
)

_Judge = Callable[[list[Trigger], Facts], list[Finding]]


class _Nowhere(Surroundings):
    def matters(self, folder: str) -> bool:
        return False  # or `rm -r /` would be followed through this machine's files


class _InAnyFolder(_Nowhere):
    is_past = True  # so that a `cd` succeeds, though no such folder is on the disk


@dataclass
class ExampleResult:
    pit: Pit
    expected: str  # fires or passes
    example: str
    line: int
    fault: str | None  # None where the example holds
    doubt: str | None = None  # about one that holds

    def problem(self) -> Problem:
        message = f'the example `{shown(self.example)}` {self.fault or self.doubt}'
        return Problem(self.pit.path, self.line, message, 'incomplete' if self.fault else 'warning')


def problems(book: Rulebook, pits: list[Pit]) -> list[Problem]:
    return problems_of(_softened(book, result) for pit in pits for result in outcomes(pit))


def _softened(book: Rulebook, result: ExampleResult) -> ExampleResult:
    """Earlier releases ignored `within`, so an example that held without it stops no commit."""
    if not result.fault or not result.pit.within:
        return result
    path = result.pit.loaded_as
    record, _ = pit_file.parse(book.read(path) or b'', path, tracks=lambda _path: False)
    if record is None:
        return result
    at_root = Pit(record)
    at_root.wrappers = result.pit.wrappers
    if _fault(at_root, result.expected, _trials(at_root, result.example)):
        return result
    return replace(result, fault=None, doubt=result.fault)


def problems_of(results: Iterable[ExampleResult]) -> list[Problem]:
    return [result.problem() for result in results if result.fault or result.doubt]


def outcomes(pit: Pit) -> list[ExampleResult]:
    pit = pit.with_override(None)  # its author wrote the examples without the override
    return [outcome(pit, expected, example, line) for expected, example, line in pit.examples]


def outcome(pit: Pit, expected: str, example: str, line: int) -> ExampleResult:
    trials = _trials(pit, example)
    fault = _fault(pit, expected, trials)
    if fault and expected == 'fires' and (doubt := _near_miss(pit, example, trials)):
        return ExampleResult(pit, expected, example, line, None, doubt)
    # Its `within` is ignored here, but the example may have been written where it holds.
    in_folder = pit.in_its_folder()
    if fault and in_folder and not outcome(in_folder, expected, example, line).fault:
        fault = None
    if fault and expected == 'fires':
        fault = _lacks_folder(pit, trials) or fault
    return ExampleResult(pit, expected, example, line, fault)


def _lacks_folder(pit: Pit, trials: list[tuple[Trigger, ExampleCase]]) -> str | None:
    """The fault of an example whose paths start at the pit's folder, as its globs do."""
    named = [path for _, case in trials for path in case.paths()]
    if not pit.within or not named:
        return None
    if _fault(pit, 'fires', [(t, case.in_folder(pit.within)) for t, case in trials]):
        return None
    path = next((each for each in named if not each.startswith(f'{pit.within}/')), named[0])
    wanted = text.printable(f'{pit.within}/{path}')
    return f"should fire, but an example's paths start at the root. Write `{wanted}`."


def _near_miss(pit: Pit, example: str, trials: list[tuple[Trigger, ExampleCase]]) -> str | None:
    """Why an example that does not fire still shows that the pattern matches."""
    if _only_names_files(example):
        as_text = _trials_as_text(pit, example)
        may_be_text = dict(trials).keys() <= dict(as_text).keys()
        if may_be_text and _fault(pit, 'fires', as_text) is None:
            return _READ_AS_A_STEP
    afresh = [(t, _without_old_text(case)) for t, case in trials if 'files' in kinds.of(t).needs]
    if _fault(pit, 'fires', afresh) is None:
        return _ONLY_AN_OLD_HIT
    return None


def _without_old_text(case: ExampleCase) -> ExampleCase:
    edits = []
    for edit in case.edits:
        kept = [line for line in edit.diff if not line.startswith('-')]
        edits.append(replace(edit, diff=kept))
    return replace(case, edits=edits)


def _only_names_files(example: str) -> bool:
    steps = example_case.of_steps(example)
    return bool(steps and steps.writes_a_file() and not any(edit.diff for edit in steps.edits))


def example_forms(pit: Pit) -> list[str]:
    forms = (kinds.of(trigger).example_form for trigger in pit.triggers)
    return list(dict.fromkeys(filter(None, forms)))


def shown(example: str) -> str:
    return text.printable(masking.quote(example, 100))


def _fault(pit: Pit, expected: str, trials: list[tuple[Trigger, ExampleCase]]) -> str | None:
    if not trials:
        fix = f'Remove it: `{pit.triggers[0].kind}` takes none'
        if forms := example_forms(pit):
            fix = f'Write {", or ".join(forms)}'
        return f'is nothing that a trigger of this pit can judge. {fix}.'
    # Only the finding of an example that should pass is quoted, so no other needs masking.
    judge = engine.judge if expected == 'passes' else engine.unmasked_findings
    try:
        # An example gives one result on every disk.
        findings = folding.without(lambda: list(_findings(trials, judge)))
    except FddError as error:
        return f'cannot be judged: {error}'
    if expected == 'passes' and findings:
        return (
            f'should pass, but {_objection(findings[0])}. Narrow the trigger, or fix the example.'
        )
    if expected == 'fires' and not findings:
        rules = ' or '.join(f'"{kinds.describe(trigger)}"' for trigger, _ in trials)
        fix = 'Widen the trigger, or fix the example.'
        if any(_requires_text(trigger) for trigger, _ in trials):
            fix = _LACKING_TEXT
        return f'should fire, but nothing in it breaks the rule {rules}. {fix}'
    return None


def _requires_text(trigger: Trigger) -> bool:
    rule = kinds.of(trigger)
    return isinstance(rule, Content) and rule.must_match is not None


def _objection(finding: Finding) -> str:
    """What was found. A rule's own words, such as "no /x/", would read as its opposite."""
    trigger = finding.trigger
    found = text.printable(finding.detail)
    pattern = trigger.read(Forbidding.pattern)
    if finding.command or (finding.line and 'files' in kinds.of(trigger).needs):
        found = f'`{found}` matches' + (f' /{pattern.typed}/' if pattern else '')
    elif finding.path:
        found = f'{text.printable(finding.path)}: {found}'
    if finding.run:
        found += f', which owes `{finding.run}`'
    return f'the `{trigger.kind}` trigger on line {trigger.line} fires ({found})'


def _trials(pit: Pit, example: str) -> list[tuple[Trigger, ExampleCase]]:
    """Steps that no trigger can judge may be plain text, as the message `update docs` is."""
    steps = example_case.of_steps(example)
    if steps and (judges := [t for t in pit.triggers if kinds.of(t).can_judge(steps)]):
        return [(trigger, _with_a_change(trigger, steps)) for trigger in judges]
    return _trials_as_text(pit, example)


def _with_a_change(trigger: Trigger, case: ExampleCase) -> ExampleCase:
    """A commit, a pull request or a branch with no file is taken to touch the pit's folder."""
    rule = kinds.of(trigger)
    if not trigger.pit.within or case.edits or _ABOUT_WHOLE_CHANGES.isdisjoint(rule.needs):
        return case
    path = samples.sample_path(rule)
    return replace(case, edits=[Edit('update', path)]) if path else case


def _trials_as_text(pit: Pit, example: str) -> list[tuple[Trigger, ExampleCase]]:
    trials = []
    for trigger in pit.triggers:
        if case := kinds.of(trigger).case_of_text(example):
            trials.append((trigger, case))
    return trials


def _findings(trials: list[tuple[Trigger, ExampleCase]], judge: _Judge) -> Iterator[Finding]:
    """A `must_run` that is owed is a finding. Only a gate would go on to run it."""
    for trigger, case in trials:
        for facts in _facts(trigger, case):
            for finding in judge([trigger], facts):
                if finding.error:
                    raise FddError(f'{finding.detail}. {finding.next_step}')
                if not finding.is_notice:
                    yield finding


def _facts(trigger: Trigger, case: ExampleCase) -> Iterator[Facts]:
    for gate in trigger.gates:
        earlier = Steps(case, partial(_read, pit=trigger.pit), _root_of(trigger.pit))
        reads = case.reads if gate == 'agent' else []
        call = Call(reads=reads, tool=case.tool, earlier=earlier)
        yield _facts_at(gate, trigger, case, call)
    if case.command and 'call' in kinds.of(trigger).needs:
        gate = 'agent' if 'agent' in trigger.gates else trigger.gates[0]
        yield _facts_at(gate, trigger, case, _shell_call(trigger, case.command, case))


def _facts_at(gate: str, trigger: Trigger, case: ExampleCase, call: Call) -> Facts:
    """Files are judged as changed already, so that a companion change can count."""
    requests = []
    if 'requests' in kinds.of(trigger).needs:
        requests = _requests(trigger.pit, case)
    return made_up.of_case(
        gate,
        [edit.change() for edit in case.edits],
        branch=case.branch,
        commits=True,
        message=case.message,
        requests=requests,
        call=call,
    )


def _requests(pit: Pit, case: ExampleCase) -> list[PullRequest]:
    parts = {part: [written] for part, written in case.request.items()}
    if 'labels' in parts:
        parts['labels'] = split_labels(parts['labels'])
    commands = _read(case.command, pit, is_placed=True).commands if case.command else []
    requests = [PullRequest(parts), *(each.request for each in pull_requests.of_commands(commands))]
    for request in requests:
        request.changed_paths = lambda: [edit.path for edit in case.edits]
    return requests


def _shell_call(trigger: Trigger, line: str, case: ExampleCase) -> Call:
    # A pattern's examples keep `~` and globs unexpanded.
    placing = (CommandFields.runs, CommandFields.cwd, Command.only_if)
    is_placed = any(each.has(field) for each in trigger.pit.triggers for field in placing)
    read_placed = partial(_read, pit=trigger.pit, is_placed=True)
    reading = _read(line, trigger.pit, is_placed)
    for command in reading.commands:
        command.branch = case.branch
    return Call(
        line,
        reading.command_texts,
        tool=ToolUse(['shell'], {'command': line}),
        earlier=Steps(case, partial(_read, pit=trigger.pit), _root_of(trigger.pit), reading),
        root=_ROOT,
        cwd=_start(line, trigger.pit),
        home=_HOME,
        losses=partial(example_losses.losses, case, read_placed, _ROOT, reading),
    )


def _root_of(pit: Pit) -> str | None:
    """Only where its commands are given a folder."""
    return _ROOT if pit.within else None


def _start(line: str, pit: Pit) -> str:
    """A line stands in the pit's folder, unless it says where it goes."""
    if not pit.within or _GOES_TO_ITS_FOLDER.match(line):
        return _ROOT
    return f'{_ROOT}/{pit.within}'


def _read(line: str, pit: Pit, is_placed: bool = False) -> Reading:
    if is_placed:
        surroundings = _InAnyFolder() if pit.within else _Nowhere()
        reading = read_line(f'HOME={_HOME}; {line}', _start(line, pit), surroundings, pit.wrappers)
    elif pit.within:
        reading = read_script(line, pit.wrappers, start=_start(line, pit))
        for command in reading.commands:
            if command.cwd and command.cwd.startswith(script_folders.SOMEWHERE):
                command.cwd = None
    else:
        reading = read_script(line, pit.wrappers)
    if reading.gave_up:
        raise FddError(f'{reading.gave_up}. Shorten it.')
    return reading
