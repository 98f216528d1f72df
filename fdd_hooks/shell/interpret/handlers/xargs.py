"""Programs that build commands from their input."""

from __future__ import annotations

from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import PRINT_FILES
from fdd_hooks.shell.programs.specs import XARGS, number
from fdd_hooks.shell.streams import NUL, Stream, joined
from fdd_hooks.support.text import shell_word

_PARALLEL = 'j|jobs|P= n|max-args= N= I= a|arg-file= S|sshlogin= 0|null joblog= delay= timeout='


def xargs(call: ProgramCall) -> RunResult:
    options = Options(call.args, XARGS, stop=True, abbreviates=True)
    source = options.value('a') or '-'
    call.files.read(source)
    program = ''.join(options.operands[:1])
    narrowed = call.stdin.narrowed if program in PRINT_FILES and source == '-' else None
    if narrowed and (few := narrowed(program)) is not None:
        _run_batches(call, options, few)
        # Only a line that uses the output pays for all the files.
        return RunResult(Stream(lambda: _run_batches(call, options, call.stdin.text()).text()))
    return RunResult(Stream(_run_batches(call, options, call.input_text(source)).text))


def _run_batches(call: ProgramCall, options: Options, text: str) -> Stream:
    words = options.operands or ['echo']
    marker = options.value('I', 'J', 'i')
    batches = _batches(text, options, by_line=marker is not None)
    # The command counts even if there is nothing to run it on.
    if not batches and (marker is not None or options.has('r')):
        batches = [[UNKNOWN]]
    outputs = []
    for batch in batches or [[]]:
        if marker is None:
            command = words + batch
        else:
            call.walker.budget.spend_text(len(batch[0]) * sum(map(len, words)))
            command = [word.replace(marker or '{}', batch[0]) for word in words]
        outputs.append(call.run_program(command, call.cwd).output)
    return joined(outputs, call.walker.budget)


def _batches(text: str, options: Options, by_line: bool) -> list[list[str]]:
    delimiter = NUL if options.has('0') else unescape(options.value('d') or '')
    if delimiter:
        lines = [[item] for item in text.split(delimiter) if item]
    elif by_line:
        lines = [[' '.join(items)] for items in map(split_items, text.split('\n')) if items]
    else:
        lines = [items for items in map(split_items, text.split('\n')) if items]
    if by_line or options.has('L', 'l'):
        return lines
    items = [item for line in lines for item in line]
    size = max(number(options.value('n'), len(items)), 1)
    return [items[start : start + size] for start in range(0, len(items), size)]


def split_items(line: str) -> list[str]:
    """Split at blanks, honouring quotes and backslashes."""
    if not ('"' in line or "'" in line or '\\' in line):
        return line.split()
    items: list[list[str]] = [[]]
    quote = ''
    chars = iter(line)
    for char in chars:
        if char == quote:
            quote = ''
        elif not quote and char in '\'"':
            quote = char
            items[-1].append('')  # an empty pair of quotes is an item
        elif not quote and char == '\\':
            items[-1].append(next(chars, ''))
        elif quote or not char.isspace():
            items[-1].append(char)
        elif items[-1]:
            items.append([])
    return [''.join(item) for item in items if item]


def parallel(call: ProgramCall) -> None:
    options = Options(call.args, _PARALLEL, stop=True)
    if options.has('dry-run', 'S', 'version', 'help'):
        return
    words = options.operands
    if ':::' in words:
        separator = words.index(':::')
        words, items = words[:separator], words[separator + 1 :]
    else:
        text = call.input_text(options.value('a') or '-')
        items = [item for item in text.split(NUL if options.has('0') else '\n') if item]
    template, marker = ' '.join(words), options.value('I') or '{}'
    if template and marker not in template:
        template += f' {marker}'
    for item in items or [UNKNOWN]:
        call.walker.budget.spend_text(len(item) * len(template))
        script = template.replace(marker, shell_word(item)) if template else item
        call.run_shell(Stream(script))
