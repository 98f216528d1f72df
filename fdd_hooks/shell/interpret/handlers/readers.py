"""Programs that read the files they are given, and at most write one that an option names."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options

# The options that take a value. That of `output` is written, and that of `input` is read.
SPECS = {
    'head': 'n|lines= c|bytes=',
    'tail': 'n|lines= c|bytes= s|sleep-interval= pid=',
    'sort': 'output|o= k|key= t|field-separator= S|buffer-size= T|temporary-directory= '
    'parallel= batch-size= r|reverse u|unique z|zero-terminated',
    'shuf': 'output|o= n|head-count= i|input-range= random-source=',
    'uniq': 'f|skip-fields= s|skip-chars= w|check-chars=',
    'cut': 'd|delimiter= f|fields= c|characters= b|bytes= output-delimiter=',
    'iconv': 'output|o= f|from-code= t|to-code=',
    'base64': 'output|o= w|wrap=',
    'xxd': 'c= g= l= s= o= n=',
    'od': 'A= j= N= t= S=',
    'hexdump': 'e= n= s= input|f=',
    'nl': 'b= d= f= h= i= l= n= s= v= w=',
    'paste': 'd|delimiters=',
    'join': 'a= e= j= o= t= v= 1= 2=',
    'less': 'output|o|O|log-file= p|pattern= P= x=',
    'bat': 'l|language= r|line-range= style= theme= file-name=',
    'diff': 'U= C= x|exclude= I= L|label= input|from-file|to-file= r|recursive q|brief',
    'sdiff': 'output|o= w|width= I=',
    'cmp': 'i|ignore-initial= n|bytes= b|print-bytes l|verbose',
}
_SECOND_IS_OUTPUT = ('uniq', 'xxd')


def read_operands(call: ProgramCall) -> None:
    options = Options(call.args, SPECS.get(call.name, ''), abbreviates=True)
    paths, outputs = options.operands, options.values('output')
    if call.name == 'diff':
        call.shows_input = not options.has('q')
    elif call.name == 'cmp':
        call.shows_input = options.has('b', 'l')
    if not call.shows_input:
        return
    if not (paths or outputs or options.has('input')) or options.has('help', 'version'):
        return
    files = call.files
    if call.name in _SECOND_IS_OUTPUT:
        paths, outputs = paths[:1], [path for path in paths[1:2] if path != '-']
    files.read(*paths, *options.values('input'))
    if call.name == 'diff' and options.has('r'):
        for path in paths:
            files.read_all(path, tuple(options.values('x')))
    for path in outputs:
        files.write(path)


def jq(call: ProgramCall) -> None:
    from fdd_hooks.shell.programs.specs import JQ

    options = Options(call.args, JQ)
    paths = options.operands
    if call.name == 'yq' and paths[:1] in (['e'], ['eval'], ['ea'], ['eval-all']):
        paths = paths[1:]
    if not (options.has('f') or (call.name == 'yq' and len(paths) == 1)):
        paths = paths[1:]
    files = call.files
    files.read(*options.values('slurpfile', 'rawfile'))
    if not options.has('args', 'jsonargs'):
        files.read(*paths)
    if call.name == 'yq' and options.has('i') and paths:
        files.edit(paths[0])


def openssl(call: ProgramCall) -> None:
    for flag, value in zip(call.args, call.args[1:], strict=False):
        if flag == '-in':
            call.files.read(value)
        elif flag in ('-out', '-keyout'):
            call.files.write(value)
