"""`patch` and `git apply`: the files that a diff's headers name."""

from __future__ import annotations

import re

from fdd_hooks.shell.disk import child
from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import number, strip_folders
from fdd_hooks.shell.wildcards import Wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    # The old and the new name, each None for /dev/null, and whether the old file goes.
    Change = tuple[str | None, str | None, bool]

_PATCH = (
    'p|strip= i|input= o|output= d|directory= r|reject-file= R|reverse b|backup z|suffix= '
    'B|prefix= D|ifdef= F|fuzz= V|version-control= Y= g|get= dry-run|C|check'
)
_APPLY = 'p= C= directory= include= exclude= R|reverse whitespace= build-fake-ancestor='
_HUNK = re.compile(r'@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@')
# The two lines that name the files, in a unified or a context diff.
_NAMES = re.compile(r'(?:--- (?=.*\n\+)|\*\*\* (?=.*\n-))(?P<old>.*)\n... (?P<new>.*)')
_STAMP = re.compile(r'\t| \d{4}-\d\d-\d\d \d\d:')


def patch(call: ProgramCall) -> None:
    options = Options(call.args, _PATCH, abbreviates=True)
    if options.has('dry-run', 'help', 'version'):
        return
    files = call.files.within(options.value('d') or '.')
    if (output := options.value('o')) is not None:
        if output != '-':
            files.write(output)
        return
    if options.operands:
        changes: list[Change] = [(options.operands[0], options.operands[0], False)]
    else:
        source = options.value('i') or '-'
        text = call.stdin.text() if source == '-' else files.text(source)
        changes = _changes(text, options.value('p'), options.has('R'))
    for old, new, removes in changes:
        if old and removes:
            files.remove(old)
        elif old and new and not files.kind(new):  # as in `diff -u a.txt a.txt.new`
            if files.kind(old):
                new = old
            elif not options.has('p') and not options.operands:
                continue
        if new and options.has('b') and files.kind(new):
            files.copy(new, new + (options.value('z') or '.orig'))
        files.write(new or '', follow=False)


def apply(call: ProgramCall) -> None:
    options = Options(call.args, _APPLY)
    inspects = options.has('check', 'stat', 'numstat', 'summary') and not options.has('apply')
    if inspects or options.has('cached', 'abort', 'continue', 'skip'):
        return
    from fdd_hooks.shell.interpret.handlers.git_queries import top_level

    files = call.files
    here = ''
    if call.name == 'git-apply':  # it skips the files outside the working folder
        here = files.resolve('.') or ''
    for source in options.operands or ['-']:
        text = call.input_text(source)
        # Git's own diffs name files from the top, and any other from the working folder.
        top = top_level(call) if 'diff --git ' in text else None
        base = child(top or '.', options.value('directory') or '.')
        for old, new, removes in _changes(text, options.value('p') or '1', options.has('R')):
            name = new or old or ''
            target = files.resolve(child(base, name), follow=False) or ''
            if not target.startswith(here) or not _is_chosen(call, options, name):
                continue
            if old and removes:
                files.remove(child(base, old))
            if new:
                files.write(child(base, new), follow=False)


def _is_chosen(call: ProgramCall, options: Options, name: str) -> bool:
    for option, pattern, _ in options.given:
        if option in ('include', 'exclude') and Wildcard(pattern, call.walker.budget).matches(name):
            return option == 'include'
    return not options.has('include')


def _changes(text: str, strip: str | None, reverse: bool) -> list[Change]:
    changes = []
    for old, new, moves in _headers(text):
        if reverse:
            old, new = new, old
        removes = moves or new == '/dev/null'
        changes.append((_stripped(old, strip), _stripped(new, strip), removes))
    return changes


def _stripped(name: str, strip: str | None) -> str | None:
    if name == '/dev/null':
        return None
    return strip_folders(name, number(strip, name.count('/'))) or None


def _headers(text: str) -> list[tuple[str, str, bool]]:
    """Each file's old and new name as the diff spells them, and whether it is renamed."""
    found: list[tuple[str, str, bool]] = []
    announced = False  # by a `diff --git` line, which later headers may refine
    previous = ''
    old_left = new_left = 0
    for line in text.split('\n'):
        sign = line[:1]
        if (old_left > 0 or new_left > 0) and sign in ' +-\\':
            if sign in ' -':
                old_left -= 1
            if sign in ' +':
                new_left -= 1
            continue
        old_left = new_left = 0
        if hunk := _HUNK.match(line):
            old_left, new_left = (int(count or 1) for count in hunk.groups())
            announced = False
        elif line.startswith('diff --git '):
            names = line.removeprefix('diff --git ').strip()
            middle = len(names) // 2  # the two are alike, and may hold spaces
            found.append((_name(names[:middle]), _name(names[middle + 1 :]), False))
            announced = True
        elif announced and line.startswith(('rename to ', 'copy to ')):
            old, new = (_name(each.split(' ', 2)[-1]) for each in (previous, line))
            found[-1] = f'a/{old}', f'b/{new}', line.startswith('rename')
        elif announced and line.startswith('deleted file'):
            old, _, _ = found.pop()
            found.append((old, '/dev/null', False))
        elif announced and line.startswith('new file'):
            _, new, _ = found.pop()
            found.append(('/dev/null', new, False))
        elif line.startswith(('+++ ', '--- ')) and (pair := _NAMES.match(f'{previous}\n{line}')):
            moves = False
            if announced:
                _, _, moves = found.pop()
            if not previous.endswith('****'):
                found.append((_name(pair['old']), _name(pair['new']), moves))
            announced = False
        previous = line
    return found


def _name(text: str) -> str:
    name = _STAMP.split(text)[0].strip()
    if name.startswith('"'):  # git quotes the bytes of an unusual name
        return unescape(name.strip('"')).encode('latin-1', 'replace').decode('utf-8', 'replace')
    return name
