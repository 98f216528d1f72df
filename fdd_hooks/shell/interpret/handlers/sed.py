"""`sed`: edits in place, and the files that its script names."""

from __future__ import annotations

from fdd_hooks.shell.disk import FILE
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import SED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.shell.interpret.effects import Files


def sed(call: ProgramCall) -> None:
    args = list(call.args)
    # BSD sed takes the suffix as a word of its own: `sed -i '' …` or `sed -i .bak …`.
    for place, word in enumerate(args[1:]):
        if args[place] in ('-i', '-Ei', '-ni') and word in ('', '.bak', '.orig'):
            args[place : place + 2] = [args[place] + word]
            break
    options = Options(args, SED, abbreviates=True)
    if options.has('help', 'version'):
        return
    files = call.files
    paths = options.operands
    scripts = options.values('e') + [files.text(path) for path in options.values('f')]
    if not options.has('e', 'f'):
        scripts, paths = paths[:1], paths[1:]
    files.read(*paths, *options.values('f'))
    for command, path in _named_files('\n'.join(scripts)):
        if command in 'rR':
            files.read(path)
        else:
            files.write(path)
    suffix = options.value('i', 'I')
    if suffix is not None:
        from fdd_hooks.shell.interpret.handlers import replacements

        replaces = None if options.has('n') else replacements.of_script('\n'.join(scripts))
        edit_in_place(files, paths, suffix, options.has('follow-symlinks'), replaces)


def edit_in_place(
    files: Files,
    paths: list[str],
    suffix: str,
    follow: bool = False,
    replaces: list[str] | None = None,
) -> None:
    """A new file takes the old one's name, so a link is replaced and its target is spared."""
    for path in paths:
        if suffix and files.kind(path) == FILE:
            folder, slash, name = path.rpartition('/')
            backup = suffix.replace('*', name) if '*' in suffix else name + suffix
            files.copy(path, backup if '/' in backup else folder + slash + backup)
        files.edit(path, follow, replaces)


def _named_files(script: str) -> Iterator[tuple[str, str]]:
    """Each `r`, `R`, `w` or `W` in a script, with its file."""
    pos = 0
    while pos < len(script):
        char = script[pos]
        pos += 1
        if char == '/':
            pos = _after(script, pos, '/')
        elif char == '\\':
            pos = _after(script, pos + 1, script[pos : pos + 1])
        elif char in 'sy':  # a `w` among the flags that follow is met as a command
            delimiter = script[pos : pos + 1]
            pos = _after(script, _after(script, pos + 1, delimiter), delimiter)
            while pos < len(script) and script[pos] in 'gpiImMe0123456789':
                pos += 1
        elif char in 'aic#':
            pos = _after(script, pos, '\n')
        elif char in ':btT':
            while pos < len(script) and script[pos] not in ';\n':
                pos += 1
        elif char in 'rRwW':
            end = script.find('\n', pos)
            if end < 0:
                end = len(script)
            yield char, script[pos:end].strip()
            pos = end


def _after(script: str, pos: int, delimiter: str) -> int:
    while pos < len(script) and script[pos] != delimiter:
        pos += 2 if script[pos] == '\\' else 1
    return pos + 1
