"""Run a pipeline: hand each stage to a function, a cmdlet or a program, and apply its redirects."""

from __future__ import annotations

import sys

from fdd_hooks.shell.interpret import command_texts
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.powershell import cmdlets, programs, signatures, values
from fdd_hooks.shell.interpret.powershell.cmdlet import Cmdlet
from fdd_hooks.shell.interpret.powershell.values import ScriptBlock, text_of
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.scanner import Node
    from fdd_hooks.shell.interpret.powershell.session import Mark, PowerShell
    from fdd_hooks.shell.interpret.powershell.signatures import Argument
    from fdd_hooks.shell.interpret.powershell.values import Value

    Output = Value | Stream  # a program's is worked out only if it is used

# Aliases on Windows, and programs elsewhere. The arguments tell which is meant.
_ALSO_PROGRAMS = ('rm', 'rmdir', 'cp', 'mv', 'ls', 'cat', 'tee', 'sort', 'mkdir')
_HIDES_INPUT = ('Measure-Object', 'Out-Null')
_ONLY_SHOWS = (
    *_HIDES_INPUT,
    *('Where-Object', 'Select-Object', 'Sort-Object', 'Format-Table', 'Format-List'),
    *('Out-String', 'Out-Host', 'ConvertTo-Json'),
)


def run(shell: PowerShell, stages: tuple[Node, ...]) -> Value:
    is_shown, mark = shell.is_shown, shell.mark()
    names = [signatures.cmdlet(stage.parts[0].text)[0] for stage in stages]
    last_user = max(
        place
        for place, name in enumerate(names)
        if not place or name not in _ONLY_SHOWS or stages[place].redirects
    )
    calls: list[ProgramCall] = []
    output: Output | None = None
    for place, stage in enumerate(stages):
        shell.is_shown = is_shown and place >= last_user and not stage.redirects
        if stage.kind == 'value':
            output = shell.value(stage.parts[0])
            shell.proven = ()
        else:
            output = _command(shell, stage, output, calls)
        for redirect in stage.redirects:
            output = _redirected(shell, redirect, output, mark)
        if names[place] in _HIDES_INPUT or (calls and not calls[-1].shows_input):
            shell.forget_reads(mark)
    shell.is_shown = is_shown
    command_texts.add_pipeline(shell.walker, [call for call in calls if call.spellings])
    if is_shown and isinstance(output, Stream):
        return [UNKNOWN]
    return values.lines_of(output or [])


def _redirected(shell: PowerShell, redirect: Node, output: Output, mark: Mark) -> Output:
    if not redirect.parts:
        return output
    is_output = redirect.text[0] in '>1*'
    for command in shell.walker.reading.commands[-1:]:
        command.is_captured |= is_output
    for target in values.choices(shell.used(redirect.parts[0])):
        path = shell.path(text_of(target))
        if path.lower() not in ('', 'nul', '/dev/null'):
            write = shell.files.write(path, appends=redirect.text.endswith('>>'))
            if write and is_output:
                shell.files.fill(write, values.stream_of(output))
        elif is_output:
            shell.forget_reads(mark)
    return [] if is_output else output


def _command(
    shell: PowerShell, stage: Node, piped: Output | None, calls: list[ProgramCall]
) -> Output:
    """Run it, and again for each other value that a branch may have left in an argument."""
    given = [each for node in stage.parts for each in _arguments(shell, node)]
    first = [(name, value and values.choices(value)[0]) for name, value in given]
    for place, (name, value) in enumerate(given):
        for other in values.choices(value or [])[1:]:
            _invoke(shell, stage, [*first[:place], (name, other), *first[place + 1 :]], piped, [])
    return _invoke(shell, stage, first, piped, calls)


def _arguments(shell: PowerShell, node: Node) -> list[Argument]:
    if node.kind == 'named':
        return [(node.text, shell.used(node.parts[0]))]
    if node.kind == 'word' and node.text.startswith('-') and node.text[1:].isalpha():
        return [(node.text[1:], None)]
    if node.kind == 'array' and all(part.kind == 'word' for part in node.parts):
        return [('', [programs.Listed(text) for text in values.texts(shell.used(node))])]
    if node.kind == 'word' and node.text:
        return [('', [programs.Bare(node.text)])]
    if node.kind != 'splat':
        return [('', shell.used(node))]
    match shell.used(node.parts[0]):
        case [dict() as table]:
            return list(table.items())
        case items if node.parts[0].text.lower() == 'args':  # it passes parameters on as such
            words = values.texts(items)
            return [(w[1:], None) if w[:1] == '-' and w[1:].isalpha() else ('', [w]) for w in words]
        case items:
            return [('', [item]) for item in items]


def _invoke(
    shell: PowerShell,
    stage: Node,
    given: list[Argument],
    piped: Output | None,
    calls: list[ProgramCall],
) -> Output:
    shell.budget.spend_command()
    (_, head), *arguments = given
    name = text_of(head or [UNKNOWN])
    name = shell.aliases.get(name.lower(), name)
    if name.lower() == 'cd..':
        name, arguments = 'cd', [('', ['..'])]
    script = (
        head[0] if head and isinstance(head[0], ScriptBlock) else shell.functions.get(name.lower())
    )
    if script:
        shell.variables['input'] = values.lines_of(piped or [])
        return shell.call(script, arguments, dotted=stage.text == '.')
    lines = shell.walker.outer_lines(*stage.lines)
    full_name, function, signature = signatures.cmdlet(name)
    bound = signatures.Bound(arguments, signature)
    is_refused = bool(bound.extra) and '*' not in signature
    is_program = name in _ALSO_PROGRAMS and (
        is_refused or bound.unknown or _has_gnu_flag(arguments)
    )
    if is_program or not function or _is_no_longer_alias(name, arguments):
        stdin = Stream() if piped is None else values.stream_of(piped)
        call = programs.prepare(shell, name, arguments, stdin, lines)
        calls.append(call)
        return programs.run(shell, call, arguments, is_dotted=stage.text == '.')
    typed = full_name if name in _ALSO_PROGRAMS else name
    cmdlet = Cmdlet(shell, [typed, full_name], bound, piped, lines)
    shell.is_shown &= 'outvariable' not in bound.values
    output: Output = []
    if not cmdlet.is_dry_run() and not (is_refused and not bound.unknown):
        module, _, function = f'{cmdlets.__name__}.{function}'.rpartition('.')
        __import__(module)
        output = getattr(sys.modules[module], function)(cmdlet) or []
    if 'outvariable' in bound.values:
        shell.assign(cmdlet.text('outvariable').lstrip('+'), values.lines_of(output))
    calls.append(cmdlet.call or cmdlet.record())
    return output


def _is_no_longer_alias(name: str, arguments: list[Argument]) -> bool:
    """These are cmdlets in Windows PowerShell 5.1, and programs since. The arguments tell."""
    if name.lower() == 'sc':
        return any(text_of(value or []).isalpha() for _, value in arguments[:1])  # `sc query`
    is_download = any(parameter.lower().startswith('outf') for parameter, _ in arguments)
    return name.lower() in ('curl', 'wget') and not is_download


def _has_gnu_flag(arguments: list[Argument]) -> bool:
    """Such as `-i`, which would bind to `-Include`."""
    words = [f'-{name}' if name else text_of(value or []) for name, value in arguments]
    return any(word == '-i' or word.startswith('--') for word in words)
