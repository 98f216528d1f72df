"""Shells and builtins that are handed more shell text."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult
from fdd_hooks.shell.interpret.handlers.builtins import OPTION_LETTERS
from fdd_hooks.shell.options import shell_options
from fdd_hooks.shell.streams import NUL, Stream

_STDIN = ('/dev/stdin', '/dev/fd/0', '-')
_FISH = (
    'c|command= C|init-command= d|debug= o|debug-output= f|features= p|profile= '
    'n|no-execute h|help v|version'
)
_FISH_JOINERS = r'(?m)(^|;)[ \t]*(?:(?:and|or|not|begin)[ \t]+)+'


def shell(call: ProgramCall) -> RunResult | None:
    flags, first = shell_options(call.args)
    operands = call.args[first:]
    if flags & {'n', 'noexec', 'version', 'help'}:
        return None
    options = frozenset(OPTION_LETTERS.get(flag, flag) for flag in flags)
    if call.name == 'zsh':
        options |= {'zsh'}
    if 'c' in flags:
        script = Stream(operands[0] if operands else '')
        return call.run_shell(script, call.stdin, operands[1:], options)
    if 's' in flags or not operands:
        return call.run_shell(call.stdin, None, [call.name, *operands], options)
    script = script_text(call, operands[0])
    return call.walker.weighing_tests(lambda: call.run_shell(script, call.stdin, operands, options))


def fish(call: ProgramCall) -> RunResult | None:
    """Its plain commands read as a POSIX shell's do."""
    import re

    from fdd_hooks.shell.options import Options

    options = Options(call.args, _FISH, stop=True, abbreviates=True)
    if options.has('n', 'h', 'v'):
        return None
    scripts = options.values('C', 'c')
    if not options.has('c') and not options.operands:
        scripts.append(call.stdin.text())
    script = re.sub(_FISH_JOINERS, r'\1', '\n'.join(scripts))
    return RunResult(call.run_shell(Stream(script)).output)


def script_text(call: ProgramCall, path: str) -> Stream:
    """The text of a script that the line supplies, or of a scratch file. Else it is empty."""
    if path in _STDIN:
        return call.stdin
    if path in call.walker.pipes:
        return call.walker.pipes[path]
    files = call.files
    files.read(path)
    target = files.resolve(path)
    if content := files.disk.written(target):
        return Stream(content.text)
    run = (call.cwd, *call.words)
    if run in call.walker.scripts_read or not _is_scratch(call, target):
        return Stream('')
    call.walker.scripts_read.add(run)  # a script may start itself
    return Stream(_without_marks(files.disk.text(target)))


def run_script(call: ProgramCall) -> RunResult | None:
    """Run `./x.sh` by the interpreter that its first line names."""
    files = call.files
    target = files.resolve(call.words[0])
    if not (files.disk.written(target) or _is_scratch(call, target)):
        return None
    text = _without_marks(files.disk.text(target))
    first_line, _, _ = text.partition('\n')
    if NUL in first_line:  # a compiled program
        return None
    interpreter = ['python'] if call.name.endswith('.py') else ['sh']
    if first_line.startswith('#!') and 'uv run' not in first_line:
        interpreter = first_line.removeprefix('#!').split() or interpreter
    elif first_line.startswith('#!'):
        interpreter = ['python']
    return call.run_program([*interpreter, *call.words], call.cwd)


def _is_scratch(call: ProgramCall, target: str | None) -> bool:
    original = call.walker.disk.original(target)
    return original is not None and call.walker.surroundings.is_scratch(original)


def _without_marks(text: str) -> str:
    """Editors on Windows add a byte order mark and carriage returns."""
    return text.removeprefix('\ufeff').replace('\r\n', '\n')


def alias(call: ProgramCall) -> None:
    defined = dict(arg.split('=', 1) for arg in call.args if '=' in arg)
    call.scope.aliases = {**call.scope.aliases, **defined}


def run_alias(call: ProgramCall) -> RunResult:
    from fdd_hooks.support.text import shell_word

    scope, name = call.scope, call.words[0]
    text = scope.aliases[name]
    # An alias is not expanded again within itself.
    scope.aliases = {other: value for other, value in scope.aliases.items() if other != name}
    result = _in_this_shell(call, Stream(' '.join([text, *map(shell_word, call.args)])))
    scope.aliases = {name: text, **scope.aliases}
    return result


def evaluate(call: ProgramCall) -> RunResult:
    return _in_this_shell(call, Stream(' '.join(_after_dashes(call.args))))


def source(call: ProgramCall) -> RunResult | None:
    if not call.args:
        return None
    script = script_text(call, call.args[0])
    return _in_this_shell(call, script) if script.text() else None


def _in_this_shell(call: ProgramCall, script: Stream) -> RunResult:
    before, newly_exported = call.scope.apply_prefix(call.prefix)
    result = call.evaluate(script, call.scope, call.stdin)
    call.scope.restore(before, newly_exported)
    return result


def trap(call: ProgramCall) -> None:
    args = _after_dashes(call.args)
    if len(args) > 1 and not args[0].startswith('-'):
        call.walker.traps.append((call, args[0]))


def _after_dashes(args: list[str]) -> list[str]:
    return args[1:] if args[:1] == ['--'] else args
