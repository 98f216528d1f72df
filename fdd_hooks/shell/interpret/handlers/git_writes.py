"""The git verbs that change files in the working tree. A change of branch is no edit."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.git_queries import (
    changes,
    is_revision,
    names,
    stored,
    top_level,
)
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FROM_FILE = ' pathspec-from-file='


def _known(words: list[str]) -> list[str]:
    return [word for word in words if word and UNKNOWN not in word]


def _pathspecs(call: ProgramCall, options: Options, operands: list[str]) -> list[str]:
    listed = '\n'.join(map(call.input_text, options.values('pathspec-from-file')))
    return _known(operands + listed.split('\n'))


def rm(call: ProgramCall) -> None:
    options = Options(call.args, 'n|dry-run cached' + _FROM_FILE, abbreviates=True)
    pathspecs = _pathspecs(call, options, options.operands)
    if options.has('n', 'cached') or not pathspecs:
        return
    files = call.files
    if not options.has('r') and any(map(files.is_folder, pathspecs)):
        return
    paths = names(call, 'ls-files', '-z', '--', *pathspecs) or []
    for folder in filter(files.is_folder, pathspecs):
        few = files.of_interest(files.resolve(folder) or '')
        if few is not None:
            start = child(folder.removeprefix('./'), '')
            kept = {*paths[:1], *(start + name for name in few)}
            paths = [path for path in paths if path in kept or not path.startswith(start)]
    for path in paths:
        files.remove(path)


def mv(call: ProgramCall) -> None:
    from fdd_hooks.shell.interpret.handlers.copying import pairs

    options = Options(call.args, 'n|dry-run f|force', abbreviates=True)
    if options.has('n'):
        return
    files = call.files
    for source, destination in pairs(files, options):
        if options.has('f') or not files.kind(destination, follow=False):
            files.move(source, destination)


def checkout(call: ProgramCall) -> None:
    options = Options(call.args, 'b= B= orphan= f|force d|detach conflict=' + _FROM_FILE)
    operands = options.operands
    if options.has('b', 'B', 'orphan', 'd'):
        return
    if options.has('f') and not operands:
        _put_back(call, 'HEAD', [':/'], deletes=True)
        return
    if options.before_dashes is not None:
        has_source = options.before_dashes > 0
    elif operands == ['-']:
        return
    else:
        has_source = bool(operands) and is_revision(call, operands[0])
    source = operands.pop(0) if has_source else None
    pathspecs = _pathspecs(call, options, operands)
    _put_back(call, source, pathspecs, deletes=options.has('no-overlay'))


def restore(call: ProgramCall) -> None:
    spec = 's|source= S|staged W|worktree conflict=' + _FROM_FILE
    options = Options(call.args, spec, abbreviates=True)
    if options.has('W') or not options.has('S'):
        source = options.value('s')
        if not source and options.has('S'):
            source = 'HEAD'
        pathspecs = _pathspecs(call, options, options.operands)
        _put_back(call, source, pathspecs, deletes=not options.has('overlay'))


def reset(call: ProgramCall) -> None:
    """A hard reset to another commit moves the branch, which is for the commit gate to judge."""
    options = Options(call.args)
    if options.has('hard') and options.operands in ([], ['HEAD'], ['@']):
        _put_back(call, 'HEAD', [':/'], deletes=True)


def _put_back(call: ProgramCall, source: str | None, pathspecs: list[str], deletes: bool) -> None:
    """Make files as they are in a revision, or in the index."""
    top = top_level(call)
    if not pathspecs or top is None or (source or '').startswith('-'):
        return
    question = ['-c', 'diff.relative=false', 'diff', '--name-status', '-z', '--no-renames']
    question += ['--no-ext-diff', '--no-textconv']
    if source:
        question.append(source)
    files, restores = call.files, source in (None, 'HEAD', '@')
    for status, name in changes(call, *question, '--', *pathspecs):
        if status != 'A':
            write = files.write(child(top, name), follow=False, restores=restores)
            if write and not restores:
                write.load = _loader(call, f'{source}:{name}')
        elif deletes:
            files.remove(child(top, name), restores=restores)


def _loader(call: ProgramCall, name: str) -> Callable[[], bytes | None]:
    return lambda: stored(call, name)


def clean(call: ProgramCall) -> None:
    options = Options(call.args, 'n|dry-run f|force e|exclude= i|interactive', abbreviates=True)
    pathspecs = _known(options.operands)
    if options.has('n') or not options.has('f', 'i') or pathspecs != options.operands:
        return
    # Git's own dry run has no `-z`, and its wording is translated, so ask for the same list.
    question = ['ls-files', '-z', '--others', '--directory']
    question += [f'--exclude={pattern}' for pattern in options.values('e')]
    if not options.has('x'):
        question.append('--exclude-standard')
    if options.has('X'):
        question.append('--ignored')
    files = call.files
    for path in names(call, *question, '--', *pathspecs) or ():
        if not path.endswith('/'):
            files.remove(path)
        elif (options.has('d') or pathspecs) and not files.kind(path + '.git'):
            _clean_folder(call, path, question)


def _clean_folder(call: ProgramCall, folder: str, question: list[str]) -> None:
    """An untracked folder may hold ignored files, which stay unless `-x` is given."""
    files = call.files
    place = files.resolve(folder) or folder
    if not files.disk.matters(place):
        return
    one_by_one = [word for word in question if word != '--directory']
    paths = list(names(call, *one_by_one, '--', f':(literal){folder}') or ())
    few = files.of_interest(place)
    if few is not None:  # of a large folder; its first file stands for the rest
        wanted = {(folder + name).removeprefix('./') for name in few}.union(paths[:1])
        paths = [path for path in paths if path in wanted]
    for path in paths:
        files.remove(path)


def config(call: ProgramCall) -> None:
    options = Options(call.args, 'f|file= l|list t|type= default=')
    path = options.value('f')
    if path is None:
        return
    operands = options.operands
    verbs = {name for name, _, _ in options.given} | set(operands[:1])
    reads = any(verb.startswith('get') or verb in ('l', 'list') for verb in verbs)
    if not reads and (len(operands) > 1 or verbs & {'unset', 'unset-all', 'remove-section'}):
        call.files.write(path)
    else:
        call.files.read(path)


def export(call: ProgramCall) -> None:
    """The verbs that can write their result to a file."""
    options = Options(call.args, 'o|output= p|stdout L=')
    operands, files = options.operands, call.files
    if call.name == 'git-merge-file':
        if operands and not options.has('p'):
            files.edit(operands[0])
    elif call.name == 'git-bundle':
        if len(operands) > 1 and operands[0] == 'create':
            files.write(operands[1])
    else:
        files.write(options.value('o') or '')


def new_checkout(call: ProgramCall) -> None:
    """`git clone` and `git worktree add` fill a folder with files whose names are not known."""
    spec = 'b|branch= B= o|origin= c|config= j|jobs= depth= filter= reference= template= reason='
    operands = Options(call.args, spec).operands
    if len(operands) > 1 and (call.name == 'git-clone' or operands[0] == 'add'):
        folder = operands[1]
    elif operands and call.name == 'git-clone':
        folder = os.path.basename(operands[0].rstrip('/')).removesuffix('.git')
    else:
        return
    files = call.files
    place = files.resolve(folder)
    if place and not files.disk.listing(place):  # git refuses any other
        files.write(child(folder, '?'))


def checkout_index(call: ProgramCall) -> None:
    options = Options(call.args, 'a|all f|force prefix= temp')
    pathspecs = ['.'] if options.has('a') else _known(options.operands)
    prefix = options.value('prefix')
    if prefix and pathspecs:
        files = call.files.within(top_level(call) or '.')
        for name in names(call, 'ls-files', '-z', '--full-name', '--', *pathspecs) or ():
            if options.has('f') or not files.kind(prefix + name):
                files.write(prefix + name, follow=False)
    elif options.has('f') and not options.has('temp'):
        _put_back(call, None, pathspecs, deletes=False)
