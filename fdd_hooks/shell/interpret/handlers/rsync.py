"""`rsync`, with its trailing slashes, filters and deletions."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FOLDER, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.transfers import is_remote, without_host
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.wildcards import Wildcard

_SPEC = (
    'a|archive r|recursive n|dry-run R|relative l|links L|copy-links exclude= include= '
    'exclude-from= include-from= f|filter= files-from= e|rsh= B|block-size= T|temp-dir= '
    'M|remote-option= rsync-path= chmod= chown= bwlimit= timeout= port= max-size= min-size= '
    'link-dest= compare-dest= copy-dest= backup-dir= suffix= log-file= out-format= info= '
    'partial-dir= password-file= max-delete= existing|ignore-non-existing'
)


class _Filter:
    """The include and exclude rules, of which the first to match decides."""

    def __init__(self, call: ProgramCall, options: Options) -> None:
        self.excluded: list[str] = []
        self._rules: list[tuple[bool, bool, Wildcard]] = []
        for option, value, _ in options.given:
            if option in ('exclude', 'include'):
                self._add(call, value, includes=option == 'include')
            elif option in ('exclude-from', 'include-from'):
                for pattern in call.input_text(value).split('\n'):
                    self._add(call, pattern, includes=option == 'include-from')
            elif option == 'f':
                rule, _, pattern = value.partition(' ')
                if rule in ('-', 'exclude', '+', 'include'):
                    self._add(call, pattern, includes=rule in ('+', 'include'))

    def _add(self, call: ProgramCall, pattern: str, includes: bool) -> None:
        if not pattern:
            return
        if not includes:
            self.excluded.append(pattern.strip('/'))
        glob = pattern.strip('/').replace('/***', '?(/*)')
        if not pattern.startswith('/'):
            glob = f'?(*/){glob}'
        wildcard = Wildcard(glob, call.walker.budget)
        self._rules.append((includes, pattern.endswith('/'), wildcard))

    def passes(self, name: str, kind: str) -> bool:
        for includes, folders_only, wildcard in self._rules:
            if (kind == FOLDER or not folders_only) and wildcard.matches(name):
                return includes
        return True


def rsync(call: ProgramCall) -> None:
    options = Options(call.args, _SPEC)
    call.files.write(options.value('log-file') or '')
    if options.has('n', 'list-only') or len(options.operands) < 2:
        return
    files, rules = call.files, _Filter(call, options)
    *sources, destination = options.operands
    if (listing := options.value('files-from')) is not None:
        names = filter(None, call.input_text(listing).split('\n'))
        sources = [child(sources[0], f'./{name}') for name in names]
    into = len(sources) > 1 or destination.endswith('/') or files.is_folder(destination)
    for source in sources:
        path = without_host(source)
        if options.has('R', 'files-from'):
            name = path.split('/./')[-1].strip('/')
        elif os.path.basename(path) == '.':
            name = ''
        else:
            name = os.path.basename(path)
        is_folder = not name or (not is_remote(source) and files.is_folder(source))
        if is_folder and not options.has('a', 'r', 'd'):
            continue
        if name and not rules.passes(name, FOLDER if is_folder else ''):
            continue
        if not is_remote(source):
            files.read_all(source, tuple(rules.excluded))
        if not is_remote(destination):
            nested = into or is_folder or options.has('R', 'files-from')
            target = child(destination, name) if nested and name else destination
            _transfer(call, options, rules, source, target, name)


def _transfer(
    call: ProgramCall, options: Options, rules: _Filter, source: str, target: str, name: str
) -> None:
    files = call.files

    def passes(below: str, kind: str) -> bool:
        return rules.passes(f'{name}/{below}' if name else below, kind)

    def wanted(below: str, kind: str) -> bool:
        if options.has('existing') and not files.kind(child(target, below)):
            return False
        return passes(below, kind)

    if is_remote(source) or not files.kind(source):
        if not name or files.is_folder(target):
            target = child(target, '?')
        files.write(target)
        return
    if options.has('existing') and not files.kind(target):
        return
    deletes = any(option == 'del' or option.startswith('delete') for option, _, _ in options.given)
    folder = files.resolve(target)
    # Several sources that share one folder each supply files that the others lack.
    if deletes and folder and (name or len(options.operands) == 2):
        spares = None if options.has('delete-excluded') else passes
        for below, kind in list(files.disk.walk(folder, spares)):
            stays = files.kind(child(source, below), follow=False) and passes(below, kind)
            if kind != FOLDER and not stays:
                files.remove(child(folder, below))
    files.copy(
        source,
        target,
        keeps_links=options.has('a', 'l') and not options.has('L'),
        replaces=True,
        clobbers=not options.has('ignore-existing'),
        wanted=wanted,
    )
    if options.has('remove-source-files'):
        files.remove(source)
        for below, _ in list(files.disk.walk(files.resolve(source) or '', wanted)):
            files.remove(child(source, below))
