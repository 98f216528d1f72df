"""`gzip` and its kin, which put a file with another ending in place of each one given."""

from __future__ import annotations

from fdd_hooks.shell.disk import FILE, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.coreutils import gnu_options

_ENDINGS = {
    **dict.fromkeys(('gzip', 'gunzip', 'pigz', 'unpigz'), '.gz'),
    **dict.fromkeys(('bzip2', 'bunzip2'), '.bz2'),
    **dict.fromkeys(('xz', 'unxz'), '.xz'),
    **dict.fromkeys(('lzma', 'unlzma'), '.lzma'),
    **dict.fromkeys(('zstd', 'unzstd'), '.zst'),
    'brotli': '.br',
}
_KEEP_BY_DEFAULT = ('.zst', '.br')
_SPEC = (
    'c|stdout|to-stdout d|decompress|uncompress k|keep l|list t|test r|recursive S|suffix= '
    'T|threads= o|output= f|force rm'
)


def compress(call: ProgramCall) -> None:
    options = gnu_options(call, _SPEC)
    if options.has('l', 't'):
        return
    files = call.files
    usual = _ENDINGS[call.name]
    ending = options.value('S') or usual
    unpacks = 'un' in call.name or options.has('d')
    keeps = options.has('k') or (usual in _KEEP_BY_DEFAULT and not options.has('rm'))
    paths = list(options.operands)
    if options.has('r'):
        for operand in options.operands:
            below = files.disk.walk(files.resolve(operand) or '')
            paths += [child(operand, name) for name, _ in below]
    files.read(*paths)
    if options.has('c', 'o'):
        files.write(options.value('o') or '')
        return
    for path in paths:
        if unpacks and path.endswith('.tgz'):
            result = path.removesuffix('.tgz') + '.tar'
        elif unpacks and path.endswith(ending):
            result = path.removesuffix(ending)
        elif not unpacks and not path.endswith(ending) and files.kind(path):
            result = path + ending
        else:
            continue
        # A link is refused; a missing file may be made by a program earlier in the line.
        if files.kind(path, follow=options.has('f') or keeps) in (FILE, ''):
            files.write(result, follow=False)
            if not keeps:
                files.remove(path)
