"""Find the program text that an interpreter is handed on the line."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.limits import LimitError
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import names
from fdd_hooks.shell.programs.specs import PERL

_NODE = 'e|eval= p|print r|require= import= input-type= env-file= loader= C|conditions= c|check'
_RUBY = 'e= i? I= r= C= E= F? x? W? K?'
# A Python program without any of these touches no file, and is not worth importing `ast` for.
_PYTHON_HINTS = names('open Path os shutil subprocess fileinput dotenv sqlite3 ZipFile')
_NODE_ENDINGS = ('.js', '.mjs', '.cjs', '.ts', '.mts')
_MAX_PROGRAM = 300_000


def _program(call: ProgramCall, operands: list[str]) -> str:
    """The text on the standard input, or in a script that is new."""
    from fdd_hooks.shell.interpret.handlers.shells import script_text

    return script_text(call, operands[0] if operands else '-').text()


def _within_bounds(program: str) -> str:
    if len(program) > _MAX_PROGRAM:
        raise LimitError(f'it holds a program of more than {_MAX_PROGRAM:,} characters')
    return program


def python(call: ProgramCall) -> None:
    args = call.args
    # `-c` and `-m` end Python's own options.
    options = Options(args, 'c= m= W= X= check-hash-based-pycs=', stop=True)
    for option, value, place in options.given:
        if option == 'm':
            _python_module(call, value, args[place + 1 :])
            return
        if option == 'c':
            _python_program(call, value, ['-c', *args[place + 1 :]])
            return
    _python_program(call, _program(call, options.operands), options.operands or [''])


def _python_program(call: ProgramCall, program: str, argv: list[str]) -> None:
    if any(hint in program for hint in _PYTHON_HINTS):
        from fdd_hooks.shell.interpret.inline.python_program import follow

        follow(call, _within_bounds(program), argv)


def _python_module(call: ProgramCall, module: str, args: list[str]) -> None:
    if module == 'json.tool':
        paths = Options(args, 'indent=').operands
        call.files.read(*paths[:1])
        if len(paths) > 1:
            call.files.write(paths[1])
    elif module in ('tarfile', 'zipfile'):
        from fdd_hooks.shell.interpret.handlers.archives import python_module

        python_module(call, module, args)


def node(call: ProgramCall) -> None:
    args = ['-e' if arg == '-pe' else arg for arg in call.args]
    options = Options(args, _NODE, stop=True)
    operands = options.operands
    if options.has('c', 'version', 'v'):
        return
    folder = '.'
    if call.name in ('bun', 'deno') and operands[:1] == ['run']:
        operands = Options(operands[1:], _NODE, stop=True).operands
    if operands and operands[0].endswith(_NODE_ENDINGS) and not options.has('e', 'p'):
        program = _program(call, operands)
        folder = call.files.resolve(f'{operands[0]}/..') or UNKNOWN
    elif call.name == 'deno':
        if len(operands) < 2 or operands[0] != 'eval':
            return
        program, operands = operands[1], []
    elif options.has('e'):
        program = options.value('e') or ''
    elif options.has('p') and operands:
        program, operands = operands[0], operands[1:]
    elif call.name == 'bun':  # its operands are mostly verbs
        return
    else:
        program = _program(call, operands)
    if '(' in program:
        from fdd_hooks.shell.interpret.inline.node_program import follow

        follow(call, _within_bounds(program), [UNKNOWN, *operands], folder)


def perl(call: ProgramCall) -> None:
    """Perl and Ruby, which share `-e`, `-i`, `-n` and `-p`."""
    from fdd_hooks.shell.interpret.handlers import replacements
    from fdd_hooks.shell.interpret.handlers.sed import edit_in_place
    from fdd_hooks.shell.interpret.inline.perl_program import follow

    options = Options(call.args, PERL if call.name == 'perl' else _RUBY, stop=True)
    program, paths = '\n'.join(options.values('e')), options.operands
    if options.has('c', 'v'):
        return
    if not options.has('e'):
        program, paths = _program(call, paths), paths[1:]
    if options.has('n', 'p', 'a', 'F') or '<>' in program or 'ARGF' in program:
        call.files.read(*paths)
    if (suffix := options.value('i')) is not None:
        replaces = replacements.of_script(program) if options.has('p') else None
        edit_in_place(call.files, paths, suffix, replaces=replaces)
    follow(call, _within_bounds(program), paths)
