"""`curl`, `wget` and `scp`: the local files that they write and send."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options

_CURL = (
    'o|output= O|remote-name|remote-name-all output-dir= '
    'log|D|dump-header|c|cookie-jar|trace|trace-ascii|stderr|etag-save|libcurl= '
    'sent|T|upload-file|K|config= data|d|data-binary|data-ascii|data-urlencode|json|H|header= '
    'F|form= url= X|request= u|user= A|user-agent= e|referer= b|cookie= m|max-time= x|proxy= '
    'w|write-out= r|range= C|continue-at= E|cert= z|time-cond= Y= y= U= Q= P= t= data-raw= '
    'retry= retry-delay= connect-timeout= cacert= key= resolve= proto= max-redirs= limit-rate='
)
_WGET = (
    'O|output-document= P|directory-prefix= log|o|output-file|a|append-output|save-cookies= '
    'sent|i|input-file|post-file|body-file= t|tries= T|timeout= w|wait= U|user-agent= header= '
    'post-data= user= password= e|execute= l|level= A= R= D= Q= B= n= c|continue N|timestamping'
)


def _file_name(url: str) -> str:
    address = url.split('?')[0].split('#')[0].split('://')[-1]
    _host, _, path = address.partition('/')
    return os.path.basename(path)


def curl(call: ProgramCall) -> None:
    options = Options(call.args, _CURL)
    files = call.files
    urls = options.operands + options.values('url')
    files.read(*options.values('sent'))
    files.read(*(url.removeprefix('file://') for url in urls if url.startswith('file://')))
    for value in options.values('data'):
        _, _, path = value.partition('@')
        files.read(path)
    for field in options.values('F'):  # `name=@path;type=text/plain`, or `name=<path`
        _, _, upload = field.replace('=<', '=@').partition('=@')
        path, _, _ = upload.partition(';')
        files.read(path)
    outputs = options.values('o')
    if options.has('O'):
        outputs += map(_file_name, urls)
    folder = options.value('output-dir')
    for path in outputs:
        if path and path != '-':
            files.write(child(folder, path) if folder else path)
    for path in options.values('log'):
        if path != '-':
            files.write(path)


def wget(call: ProgramCall) -> None:
    options = Options(call.args, _WGET)
    files = call.files
    files.read(*options.values('sent'))
    for path in options.values('log', 'O'):
        if path != '-':
            files.write(path)
    if options.has('O', 'spider'):
        return
    for url in options.operands:
        path = child(options.value('P') or '.', _file_name(url) or 'index.html')
        if not files.kind(path) or options.has('c', 'N'):
            files.write(path)
        elif not options.has('no-clobber') and options.value('n') != 'c':
            files.write(f'{path}.1')


def is_remote(path: str) -> bool:
    host, colon, _ = path.partition(':')
    return bool(colon) and '/' not in host and len(host) > 1


def without_host(path: str) -> str:
    _host, _, rest = path.partition(':')
    return rest if is_remote(path) else path


def scp(call: ProgramCall) -> None:
    options = Options(call.args, 'c= F= i= J= l= o= P= S= D= X=')
    if len(options.operands) < 2:
        return
    files = call.files
    *sources, destination = options.operands
    for source in sources:
        remote = is_remote(source)
        name = os.path.basename(without_host(source).rstrip('/'))
        target = child(destination, name) if files.is_folder(destination) else destination
        if not remote:
            files.read_all(source)
        if is_remote(destination):
            continue
        if remote:
            files.write(child(target, '?') if files.is_folder(target) else target)
        else:
            files.copy(source, target)
