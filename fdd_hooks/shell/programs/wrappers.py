"""Programs that run the command which follows their own options."""

from __future__ import annotations

from fdd_hooks.shell.limits import MAX_DEPTH, TOO_DEEP, LimitError
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import NODE_PROGRAMS, family_of, may_wrap, names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.calls import Call

# Besides what `Options` reads, these names have a meaning in every spec:
#   chdir    the folder that the command runs in     script   a line for `sh -c`
#   inert    nothing is run                          output   a file that the wrapper writes
#   unset    a variable that the command lacks       split    words that go before the command
_UV = (
    'chdir|directory= project= with|w= with-editable= with-requirements= python|p= extra= group= '
    'package= env-file= from= index= index-url= extra-index-url= only-group= no-group= '
    'config-file= cache-dir= color='
)
_NPX = 'p|package= script|c|call= w|workspace= prefix= cache= registry='
_CONDA = 'n|name= p|prefix= chdir|cwd='
_MISE = 'chdir|C|cd= script|c|command= j|jobs= E|env='
_SU = 'script|c|command= s|shell= g|group= G|supp-group= u|user= w='
SPECS = {
    'sudo': 'u|user= g|group= h|host= p|prompt= C|close-from= chdir|D= R|chroot= r|role= '
    't|type= T|command-timeout= U|other-user= inert|l|list|v|validate|V|K|e|edit',
    'doas': 'u= a= inert|C|L',
    'env': 'unset|u= chdir|C= split|S|split-string= a|argv0= P= i|ignore-environment',
    'time': 'f|format= output|o=',
    'timeout': 's|signal= k|kill-after=',
    'gtimeout': 's|signal= k|kill-after=',
    'prlimit': 'inert|p|pid o= n? u? v? c? s? t? f? m? l? d?',
    'setpriv': 'reuid= regid= ruid= euid= rgid= egid= groups= inh-caps= pdeathsig= inert|d|dump',
    'setarch': 'inert|list',
    'unshare': 'chdir|w|wd= S|setuid= G|setgid= propagation= map-user= map-group= setgroups=',
    'nice': 'n|adjustment=',
    'ionice': 'c|class= n|classdata= inert|p|pid|P|u',
    'stdbuf': 'i|input= o= e|error=',
    'setsid': 'w|wait',
    'flock': 'w|wait|timeout= E|conflict-exit-code= script|c|command=',
    'command': 'inert|v|V',
    'exec': 'a=',
    'caffeinate': 't= w=',
    'taskset': 'inert|p|pid',
    'chrt': 'inert|p|pid|m',
    'strace': 'output|o= e= p= s= E= P= u= a= I=',
    'ltrace': 'output|o= e= p= s= u= a= n=',
    'watch': 'n|interval= d|differences? x|exec',
    'su': _SU,
    'runuser': _SU,
    'script': 'script|c|command= output|O|log-out= t? T= I= B= E= m=',
    'xvfb-run': 'n|server-num= s|server-args= f|auth-file= e|error-file= p= w|wait=',
    'fakeroot': 'l= s= i= b=',
    'uv': _UV,
    'uvx': _UV,
    'poetry': 'chdir|C|directory= P|project=',
    'pdm': 'p|project= venv=',
    'hatch': 'e|env= p|project=',
    'pixi': 'e|environment= manifest-path=',
    'pipx': 'spec= python= index-url= pip-args=',
    'conda': _CONDA,
    'mamba': _CONDA,
    'micromamba': _CONDA,
    'mise': _MISE,
    'rtx': _MISE,
    'volta': 'node= npm= pnpm= yarn= env=',
    'fnm': 'using=',
    'dotenv': 'e= f|file= v= c?',
    'dotenvx': 'e|env= f|env-file=',
    'doppler': 'p|project= c|config= script|command=',
    'op': 'env-file= account=',
    'npx': _NPX,
    'pnpx': 'package=',
    'bunx': 'p|package=',
    'npm': _NPX,
    'pnpm': 'chdir|C|dir= F|filter= package=',
    'yarn': 'chdir|cwd= p|package=',
    'nix-shell': 'script|run|command= A|attr= I=',
    'devbox': 'c|config= e|env=',
    'python': 'c= m= W= X= check-hash-based-pycs=',
    'bun': 'chdir|cwd= F|filter= p|package=',
    'deno': 'c|config=',
    'go': 'chdir|C= tags= mod= modfile= ldflags=',
    'coverage': 'source= rcfile= include= omit= data-file= context= concurrency= m|module',
    'composer': 'chdir|d|working-dir=',
    'stack': 'package= resolver= stack-yaml=',
    'opam': 'switch=',
    'lerna': 'scope= ignore= concurrency=',
    'pkexec': 'u|user=',
    'run0': 'u|user= g|group= chdir|D= setenv=',
    'tini': 'p= e=',
    'dumb-init': 'r|rewrite=',
    'systemd-run': 'u|unit= p|property= E|setenv= uid= gid= chdir|working-directory=',
    'proxychains': 'f=',
    'proxychains4': 'f=',
    'xcrun': 'sdk= toolchain= inert|f|find',
    'env-cmd': 'f|file= e|environments= r|rc-file=',
    'aws-vault': 'd|duration= t|mfa-token= region= backend= prompt=',
    'infisical': 'e|env= path= projectId= token= script|c|command=',
    'railway': 's|service= e|environment=',
    'foreman': 'e|env=',
    'honcho': 'e|env=',
    'watchexec': 'w|watch= e|exts= i|ignore= f|filter= d|debounce= s|signal=',
    **dict.fromkeys(names('rtk rustup pkgx cabal gosu su-exec eatmydata faketime torsocks'), ''),
    **dict.fromkeys(names('valgrind ccache sccache arch winpty envdir chamber entr'), ''),
    **dict.fromkeys(names('nohup builtin chronic unbuffer busybox noglob nocorrect'), ''),
    **dict.fromkeys(names('pipenv rye asdf direnv bundle rbenv pyenv nodenv nvm corepack'), ''),
    **dict.fromkeys(('cross-env', 'nix'), ''),
}
# These wrap only under one of their verbs.
_VERBS = {
    **dict.fromkeys(names('uv poetry pipenv pdm hatch rye pixi pipx conda mamba'), ('run',)),
    **dict.fromkeys(names('micromamba volta dotenvx doppler op devbox'), ('run',)),
    **dict.fromkeys(names('asdf direnv bundle rbenv pyenv nodenv fnm nvm'), ('exec',)),
    **dict.fromkeys(('mise', 'rtx', 'npm'), ('exec', 'x')),
    **dict.fromkeys(names('coverage rustup infisical railway foreman honcho'), ('run',)),
    **dict.fromkeys(names('composer stack cabal opam lerna aws-vault chamber'), ('exec',)),
    **dict.fromkeys(('pnpm', 'yarn'), ('exec', 'dlx')),
    'bun': ('x',),
    'deno': ('run', 'x'),
    'go': ('run', 'tool'),
    'nix': ('develop', 'shell'),
}
# An operand of their own comes before the command, such as the duration for `timeout`.
_WITH_OPERAND = names(
    'timeout gtimeout flock taskset chrt direnv nvm rustup gosu su-exec faketime envdir aws-vault'
)
# Their own operands, however many, end at one of these.
_COMMAND_MARKS = {'mise': ('--',), 'rtx': ('--',), 'chamber': ('--',), 'nix': ('-c', '--command')}
_PACKAGE_RUNNERS = names('npx pnpx bunx npm pnpm yarn bun deno corepack uv uvx pipx go pkgx')
# The packages whose program has another name.
_PROGRAMS = {
    '@angular/cli': 'ng',
    '@nestjs/cli': 'nest',
    '@playwright/test': 'playwright',
    'aws-cdk': 'cdk',
    'eas-cli': 'eas',
    'firebase-tools': 'firebase',
    'netlify-cli': 'netlify',
    'typescript': 'tsc',
    'django': 'django-admin',
    'pre_commit': 'pre-commit',
}
# These differ from the program of the same name, or `inline/` reads them.
_OWN_MODULES = ('json.tool', 'tarfile', 'zipfile', 'gzip')
_START_BY_NAME = ('pnpm', 'yarn', 'bun')
_SCRIPT_ONLY = ('su', 'script', 'nix-shell')
_ABBREVIATE = ('timeout', 'gtimeout', 'nice', 'env', 'stdbuf')
_TAKE_ASSIGNMENTS = ('env', 'sudo', 'time', 'cross-env')
_IN_SHELL = ('command', 'builtin', 'time', 'noglob', 'nocorrect')


def unwrap(call: Call) -> None:
    """Take the wrappers off a call, applying what they do to its folder and environment."""
    while may_wrap(call.name, call.args):
        if len(call.wrappers) >= MAX_DEPTH:
            raise LimitError(TOO_DEEP)
        inner, is_tail = _inner(call)
        if not inner:
            return
        own = len(call.words) - len(inner) if is_tail else _before_script(call.words, inner[-1])
        call.wrappers.append((call.words, max(own, 1)))
        if call.name not in _IN_SHELL:
            call.in_shell = False
        if call.name in _PACKAGE_RUNNERS:
            inner = _without_version(call, inner, own)
        call.set_words(inner)


def _without_version(call: Call, inner: list[str], own: int) -> list[str]:
    """Name the package's program. Patterns are still tried on the package as it was typed."""
    package = inner[0]
    if not package.replace('-', '').isalnum():
        from fdd_hooks.shell.programs.launchers import without_version

        package = without_version(package)
    plain = [_PROGRAMS.get(package, package), *inner[1:]]
    if plain != inner:
        call.wrappers += [(call.words[:own] + plain, own), (inner, 1)]
    return plain


def _before_script(words: list[str], script: str) -> int:
    return next((place for place, word in enumerate(words) if word.endswith(script)), 1)


def _inner(call: Call) -> tuple[list[str], bool]:
    """The command that is run, and whether it is simply the last of the wrapper's words."""
    name = call.name
    args = call.args
    if family_of(name) == 'python':
        return _python_module(args), True
    if name == 'cargo':  # `cargo +nightly fmt`
        return [call.words[0], *args[1:]], True
    spec = SPECS[name]
    if name == 'setarch' and args and not args[0].startswith('-'):  # the architecture
        args = args[1:]
    options = Options(args, spec, stop=name not in _SCRIPT_ONLY, abbreviates=name in _ABBREVIATE)
    rest = options.operands
    if name == 'rtk':
        from fdd_hooks.shell.programs.launchers import rtk_command

        return rtk_command(rest), True
    if name in _START_BY_NAME:
        rest = _with_plain_verb(name, rest)
    has_verb = name in _VERBS or (name == 'dotenv' and rest[:1] == ['run'])
    if name == 'uv' and rest[:2] == ['tool', 'run']:
        rest = rest[1:]
    if has_verb and not (rest and rest[0] in _VERBS.get(name, ('run',))):
        return [], True
    if name == 'flock' and len(rest) > 1:
        call.files.touch(rest[0])
    elif name == 'script' and rest:
        call.files.write(rest[0])
    marked = _after_mark(rest, _COMMAND_MARKS.get(name, ()))
    if has_verb:
        verb, rest = rest[0], _skip_operand(rest, spec, options)
        if verb == 'run' and rest and name in ('go', 'deno') and not _is_package(rest[0]):
            return [], True
    if name in _WITH_OPERAND:
        rest = _skip_operand(rest, spec, options)
    if options.has('inert', 'help', 'version'):
        return [], True
    _apply(call, options)
    if (script := options.value('script')) is not None:
        return ['sh', '-c', script], False
    if name in _SCRIPT_ONLY or name in _COMMAND_MARKS:
        return marked, True
    if name == 'watch' and rest and not options.has('x'):
        return ['sh', '-c', ' '.join(rest)], False
    if options.has('split'):
        from fdd_hooks.shell.programs.xargs import split_items

        rest = [word for text in options.values('split') for word in split_items(text)] + rest
    if name in _TAKE_ASSIGNMENTS:
        rest = _take_assignments(call, rest)
    return rest, True


def _python_module(args: list[str]) -> list[str]:
    """The module after `-m`, with its arguments."""
    for option, module, place in Options(args, SPECS['python'], stop=True).given:
        if option == 'c' or (option == 'm' and module in ('', *_OWN_MODULES)):
            break
        if option == 'm':
            return [_PROGRAMS.get(module, module), *args[place + 1 :]]
    return []


def _is_package(word: str) -> bool:
    """As against the source file that `go run` and `deno run` also take."""
    return word.startswith('npm:') or ('@' in word and ':' not in word)


def _with_plain_verb(name: str, words: list[str]) -> list[str]:
    """Spell `yarn workspace web run prisma` as `yarn exec prisma`."""
    if words[:1] == ['workspace']:
        words = words[2:]
    command = words[1:] if words[:1] == ['run'] else words
    if command and command[0] in NODE_PROGRAMS:
        return [_VERBS[name][0], *command]
    return words


def _skip_operand(words: list[str], spec: str, options: Options) -> list[str]:
    """Pass a word of the wrapper's own, and add the options that follow it to `options`."""
    further = Options(words[1:], spec, stop=True)
    options.given += further.given
    return further.operands


def _take_assignments(call: Call, words: list[str]) -> list[str]:
    for place, word in enumerate(words):
        variable, equals, value = word.partition('=')
        if equals:
            call.env[variable] = value
        elif word != '-':
            return words[place:]
    return []


def _after_mark(words: list[str], marks: tuple[str, ...]) -> list[str]:
    return next((words[place + 1 :] for place, word in enumerate(words) if word in marks), [])


def _apply(call: Call, options: Options) -> None:
    for path in options.values('output'):
        call.files.write(path)
    for folder in options.values('chdir'):
        call.change_folder(folder)
    if call.name == 'env' and options.has('i'):
        call.env.clear()
    for variable in options.values('unset'):
        call.env.pop(variable, None)
    call.is_detached |= call.name == 'setsid' and not options.has('w')
    if call.name == 'watch' or call.is_detached:
        call.reports_status = False
    if call.name == 'script' and not options.has('e', 'return'):
        call.reports_status = False
