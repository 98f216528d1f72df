"""Programs that run the command which follows their own options."""

from __future__ import annotations

from fdd_hooks.shell.interpret import may_wrap
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.limits import MAX_DEPTH, TOO_DEEP, LimitError
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import NODE_PROGRAMS, family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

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


class Wrapper:
    """A row of `TABLE`, which ends this module."""

    def __init__(
        self,
        spec: str = '',
        *,
        verbs: str = '',
        marks: str = '',
        has_operand: bool = False,
        script_only: bool = False,
        joins_words: bool = False,
        abbreviates: bool = False,
        assigns: bool = False,
        in_shell: bool = False,
        runs_packages: bool = False,
        find: Callable[[ProgramCall, Wrapper], list[str]] | None = None,
        respell: Callable[[Wrapper, list[str]], list[str]] | None = None,
        act: Callable[[ProgramCall, Options], None] | None = None,
    ) -> None:
        self.spec = spec
        self.verbs = verbs.split()  # it wraps only under one of these
        self.marks = marks.split()  # its own operands, however many, end at one of these
        self.has_operand = has_operand  # before the command, as the duration for `timeout`
        self.script_only = script_only  # no operand is a command
        self.joins_words = joins_words  # into a line for `sh -c`, unless it is given `-x`
        self.abbreviates = abbreviates  # it takes `--sig` for `--signal`
        self.assigns = assigns  # `NAME=value` may come before the command
        self.in_shell = in_shell  # the command can change the shell's own state
        self.runs_packages = runs_packages  # the command may be named as `prisma@6`
        self.find = find  # gives the command, where that does not simply follow the options
        self.respell = respell  # puts its operands in the usual form
        self.act = act  # what else it does


class _ShellLine(list[str]):
    """The command that runs a script which a wrapper is given."""

    def __init__(self, script: str) -> None:
        super().__init__(['sh', '-c', script])
        self.script = script


def unwrap(call: ProgramCall) -> None:
    """Take the wrappers off a call, applying what they do to its folder and environment."""
    while may_wrap(call.name, call.args):
        if len(call.wrappers) >= MAX_DEPTH:
            raise LimitError(TOO_DEEP)
        wrapper = TABLE[family_of(call.name)]
        if wrapper.find:
            inner = wrapper.find(call, wrapper)
        else:
            inner = _after_options(call, wrapper, call.args)
        if not inner:
            return
        own = _count_own_words(call.words, inner)
        call.wrappers.append((call.words, max(own, 1)))
        if not wrapper.in_shell:
            call.in_shell = False
        if wrapper.runs_packages:
            inner = _without_version(call, inner, own)
        call.set_words(inner)


def _count_own_words(words: list[str], inner: list[str]) -> int:
    if isinstance(inner, _ShellLine):
        return next((place for place, word in enumerate(words) if word.endswith(inner.script)), 1)
    return len(words) - len(inner)


def _without_version(call: ProgramCall, inner: list[str], own: int) -> list[str]:
    """Name the package's program. Patterns are still tried on the package as it was typed."""
    package = inner[0]
    if not package.replace('-', '').isalnum():
        from fdd_hooks.shell.programs.launchers import without_version

        package = without_version(package)
    plain = [_PROGRAMS.get(package, package), *inner[1:]]
    if plain != inner:
        call.wrappers += [(call.words[:own] + plain, own), (inner, 1)]
    return plain


def _after_options(call: ProgramCall, wrapper: Wrapper, args: list[str]) -> list[str]:
    """The command that is run; nothing if there is none."""
    stops = not wrapper.script_only
    options = Options(args, wrapper.spec, stop=stops, abbreviates=wrapper.abbreviates)
    operands = options.operands
    if wrapper.respell:
        operands = wrapper.respell(wrapper, operands)
    command = operands
    if wrapper.verbs:
        if not operands or operands[0] not in wrapper.verbs:
            return []
        command = _skip_operand(command, wrapper.spec, options)
    if wrapper.has_operand:
        command = _skip_operand(command, wrapper.spec, options)
    if options.has('inert', 'help', 'version'):
        return []
    _apply(call, wrapper, options)
    if (script := options.value('script')) is not None:
        return _ShellLine(script)
    if wrapper.script_only or wrapper.marks:
        return _after_mark(operands, wrapper.marks)
    if wrapper.joins_words and command and not options.has('x'):
        return _ShellLine(' '.join(command))
    if options.has('split'):
        from fdd_hooks.shell.interpret.handlers.xargs import split_items

        first = [word for text in options.values('split') for word in split_items(text)]
        command = first + command
    if wrapper.assigns:
        return _take_assignments(call, command)
    return command


def _skip_operand(words: list[str], spec: str, options: Options) -> list[str]:
    """Pass a word of the wrapper's own, and add the options that follow it to `options`."""
    further = Options(words[1:], spec, stop=True)
    options.given += further.given
    return further.operands


def _take_assignments(call: ProgramCall, words: list[str]) -> list[str]:
    for place, word in enumerate(words):
        variable, equals, value = word.partition('=')
        if equals:
            call.env[variable] = value
        elif word != '-':
            return words[place:]
    return []


def _after_mark(words: list[str], marks: list[str]) -> list[str]:
    return next((words[place + 1 :] for place, word in enumerate(words) if word in marks), [])


def _apply(call: ProgramCall, wrapper: Wrapper, options: Options) -> None:
    if wrapper.act:
        wrapper.act(call, options)
    for path in options.values('output'):
        call.files.write(path)
    for folder in options.values('chdir'):
        call.change_folder(folder)
    for variable in options.values('unset'):
        call.env.pop(variable, None)


def _python_module(call: ProgramCall, wrapper: Wrapper) -> list[str]:
    """The module after `-m`, with its arguments."""
    for option, module, place in Options(call.args, wrapper.spec, stop=True).given:
        if option == 'c' or (option == 'm' and module in ('', *_OWN_MODULES)):
            break
        if option == 'm':
            return [_PROGRAMS.get(module, module), *call.args[place + 1 :]]
    return []


def _without_toolchain(call: ProgramCall, _: Wrapper) -> list[str]:
    """`cargo +nightly fmt` runs `cargo fmt`."""
    program, _toolchain, *args = call.words
    return [program, *args]


def _after_rtk(call: ProgramCall, wrapper: Wrapper) -> list[str]:
    from fdd_hooks.shell.programs.launchers import rtk_command

    return rtk_command(Options(call.args, wrapper.spec, stop=True).operands)


def _after_architecture(call: ProgramCall, wrapper: Wrapper) -> list[str]:
    args = call.args
    if args and not args[0].startswith('-'):
        args = args[1:]
    return _after_options(call, wrapper, args)


def _without_tool(_: Wrapper, words: list[str]) -> list[str]:
    """Spell `uv tool run` as `uv run`."""
    return words[1:] if words[:2] == ['tool', 'run'] else words


def _with_verb(_: Wrapper, words: list[str]) -> list[str]:
    """Python's `dotenv` has the verb `run`, and Node's has none."""
    return words if words[:1] == ['run'] else ['run', *words]


def _only_packages(wrapper: Wrapper, words: list[str]) -> list[str]:
    """`go run` and `deno run` also take a source file, which is no command."""
    if words[:1] != ['run']:
        return words
    command = Options(words[1:], wrapper.spec, stop=True).operands
    if command and not _is_package(command[0]):
        return []
    return words


def _is_package(word: str) -> bool:
    return word.startswith('npm:') or ('@' in word and ':' not in word)


def _with_plain_verb(wrapper: Wrapper, words: list[str]) -> list[str]:
    """Spell `yarn workspace web run prisma` as `yarn exec prisma`."""
    if words[:1] == ['workspace']:
        words = words[2:]
    command = words[1:] if words[:1] == ['run'] else words
    if command and command[0] in NODE_PROGRAMS:
        return [wrapper.verbs[0], *command]
    return words


def _lock(call: ProgramCall, options: Options) -> None:
    if len(options.operands) > 1:  # a lone operand is a descriptor
        call.files.touch(options.operands[0])


def _record(call: ProgramCall, options: Options) -> None:
    if options.operands:
        call.files.write(options.operands[0])
    if not options.has('e', 'return'):
        call.reports_status = False


def _clear_environment(call: ProgramCall, options: Options) -> None:
    if options.has('i'):
        call.env.clear()


def _detach(call: ProgramCall, options: Options) -> None:
    if not options.has('w'):
        call.is_detached = True
        call.reports_status = False


def _repeat(call: ProgramCall, _: Options) -> None:
    call.reports_status = False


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
TABLE = {
    'arch': Wrapper(),
    'asdf': Wrapper(verbs='exec'),
    'aws-vault': Wrapper(
        'd|duration= t|mfa-token= region= backend= prompt=', verbs='exec', has_operand=True
    ),
    'builtin': Wrapper(in_shell=True),
    'bun': Wrapper(
        'chdir|cwd= F|filter= p|package=', verbs='x', runs_packages=True, respell=_with_plain_verb
    ),
    'bundle': Wrapper(verbs='exec'),
    'bunx': Wrapper('p|package=', runs_packages=True),
    'busybox': Wrapper(),
    'cabal': Wrapper(verbs='exec'),
    'caffeinate': Wrapper('t= w='),
    'cargo': Wrapper(find=_without_toolchain),
    'ccache': Wrapper(),
    'chamber': Wrapper(verbs='exec', marks='--'),
    'chronic': Wrapper(),
    'chrt': Wrapper('inert|p|pid|m', has_operand=True),
    'command': Wrapper('inert|v|V', in_shell=True),
    'composer': Wrapper('chdir|d|working-dir=', verbs='exec'),
    'conda': Wrapper(_CONDA, verbs='run'),
    'corepack': Wrapper(runs_packages=True),
    'coverage': Wrapper(
        'source= rcfile= include= omit= data-file= context= concurrency= m|module', verbs='run'
    ),
    'cross-env': Wrapper(assigns=True),
    'deno': Wrapper('c|config=', verbs='run x', runs_packages=True, respell=_only_packages),
    'devbox': Wrapper('c|config= e|env=', verbs='run'),
    'direnv': Wrapper(verbs='exec', has_operand=True),
    'doas': Wrapper('u= a= inert|C|L'),
    'doppler': Wrapper('p|project= c|config= script|command=', verbs='run'),
    'dotenv': Wrapper('e= f|file= v= c?', verbs='run', respell=_with_verb),
    'dotenvx': Wrapper('e|env= f|env-file=', verbs='run'),
    'dumb-init': Wrapper('r|rewrite='),
    'eatmydata': Wrapper(),
    'entr': Wrapper(),
    'env': Wrapper(
        'unset|u= chdir|C= split|S|split-string= a|argv0= P= i|ignore-environment',
        abbreviates=True,
        assigns=True,
        act=_clear_environment,
    ),
    'env-cmd': Wrapper('f|file= e|environments= r|rc-file='),
    'envdir': Wrapper(has_operand=True),
    'exec': Wrapper('a='),
    'fakeroot': Wrapper('l= s= i= b='),
    'faketime': Wrapper(has_operand=True),
    'flock': Wrapper(
        'w|wait|timeout= E|conflict-exit-code= script|c|command=', has_operand=True, act=_lock
    ),
    'fnm': Wrapper('using=', verbs='exec'),
    'foreman': Wrapper('e|env=', verbs='run'),
    'go': Wrapper(
        'chdir|C= tags= mod= modfile= ldflags=',
        verbs='run tool',
        runs_packages=True,
        respell=_only_packages,
    ),
    'gosu': Wrapper(has_operand=True),
    'gtimeout': Wrapper('s|signal= k|kill-after=', has_operand=True, abbreviates=True),
    'hatch': Wrapper('e|env= p|project=', verbs='run'),
    'honcho': Wrapper('e|env=', verbs='run'),
    'infisical': Wrapper('e|env= path= projectId= token= script|c|command=', verbs='run'),
    'ionice': Wrapper('c|class= n|classdata= inert|p|pid|P|u'),
    'lerna': Wrapper('scope= ignore= concurrency=', verbs='exec'),
    'ltrace': Wrapper('output|o= e= p= s= u= a= n='),
    'mamba': Wrapper(_CONDA, verbs='run'),
    'micromamba': Wrapper(_CONDA, verbs='run'),
    'mise': Wrapper(_MISE, verbs='exec x', marks='--'),
    'nice': Wrapper('n|adjustment=', abbreviates=True),
    'nix': Wrapper(verbs='develop shell', marks='-c --command'),
    'nix-shell': Wrapper('script|run|command= A|attr= I=', script_only=True),
    'nocorrect': Wrapper(in_shell=True),
    'nodenv': Wrapper(verbs='exec'),
    'noglob': Wrapper(in_shell=True),
    'nohup': Wrapper(),
    'npm': Wrapper(_NPX, verbs='exec x', runs_packages=True),
    'npx': Wrapper(_NPX, runs_packages=True),
    'nvm': Wrapper(verbs='exec', has_operand=True),
    'op': Wrapper('env-file= account=', verbs='run'),
    'opam': Wrapper('switch=', verbs='exec'),
    'pdm': Wrapper('p|project= venv=', verbs='run'),
    'pipenv': Wrapper(verbs='run'),
    'pipx': Wrapper('spec= python= index-url= pip-args=', verbs='run', runs_packages=True),
    'pixi': Wrapper('e|environment= manifest-path=', verbs='run'),
    'pkexec': Wrapper('u|user='),
    'pkgx': Wrapper(runs_packages=True),
    'pnpm': Wrapper(
        'chdir|C|dir= F|filter= package=',
        verbs='exec dlx',
        runs_packages=True,
        respell=_with_plain_verb,
    ),
    'pnpx': Wrapper('package=', runs_packages=True),
    'poetry': Wrapper('chdir|C|directory= P|project=', verbs='run'),
    'prlimit': Wrapper('inert|p|pid o= n? u? v? c? s? t? f? m? l? d?'),
    'proxychains': Wrapper('f='),
    'proxychains4': Wrapper('f='),
    'pyenv': Wrapper(verbs='exec'),
    'python': Wrapper('c= m= W= X= check-hash-based-pycs=', find=_python_module),
    'railway': Wrapper('s|service= e|environment=', verbs='run'),
    'rbenv': Wrapper(verbs='exec'),
    'rtk': Wrapper(find=_after_rtk),
    'rtx': Wrapper(_MISE, verbs='exec x', marks='--'),
    'run0': Wrapper('u|user= g|group= chdir|D= setenv='),
    'runuser': Wrapper(_SU),
    'rustup': Wrapper(verbs='run', has_operand=True),
    'rye': Wrapper(verbs='run'),
    'sccache': Wrapper(),
    'script': Wrapper(
        'script|c|command= output|O|log-out= t? T= I= B= E= m=', script_only=True, act=_record
    ),
    'setarch': Wrapper('inert|list', find=_after_architecture),
    'setpriv': Wrapper(
        'reuid= regid= ruid= euid= rgid= egid= groups= inh-caps= pdeathsig= inert|d|dump'
    ),
    'setsid': Wrapper('w|wait', act=_detach),
    'stack': Wrapper('package= resolver= stack-yaml=', verbs='exec'),
    'stdbuf': Wrapper('i|input= o= e|error=', abbreviates=True),
    'strace': Wrapper('output|o= e= p= s= E= P= u= a= I='),
    'su': Wrapper(_SU, script_only=True),
    'su-exec': Wrapper(has_operand=True),
    'sudo': Wrapper(
        'u|user= g|group= h|host= p|prompt= C|close-from= chdir|D= R|chroot= r|role= t|type= '
        'T|command-timeout= U|other-user= inert|l|list|v|validate|V|K|e|edit',
        assigns=True,
    ),
    'systemd-run': Wrapper('u|unit= p|property= E|setenv= uid= gid= chdir|working-directory='),
    'taskset': Wrapper('inert|p|pid', has_operand=True),
    'time': Wrapper('f|format= output|o=', assigns=True, in_shell=True),
    'timeout': Wrapper('s|signal= k|kill-after=', has_operand=True, abbreviates=True),
    'tini': Wrapper('p= e='),
    'torsocks': Wrapper(),
    'unbuffer': Wrapper(),
    'unshare': Wrapper(
        'chdir|w|wd= S|setuid= G|setgid= propagation= map-user= map-group= setgroups='
    ),
    'uv': Wrapper(_UV, verbs='run', runs_packages=True, respell=_without_tool),
    'uvx': Wrapper(_UV, runs_packages=True),
    'valgrind': Wrapper(),
    'volta': Wrapper('node= npm= pnpm= yarn= env=', verbs='run'),
    'watch': Wrapper('n|interval= d|differences? x|exec', joins_words=True, act=_repeat),
    'watchexec': Wrapper('w|watch= e|exts= i|ignore= f|filter= d|debounce= s|signal='),
    'winpty': Wrapper(),
    'xcrun': Wrapper('sdk= toolchain= inert|f|find'),
    'xvfb-run': Wrapper('n|server-num= s|server-args= f|auth-file= e|error-file= p= w|wait='),
    'yarn': Wrapper(
        'chdir|cwd= p|package=', verbs='exec dlx', runs_packages=True, respell=_with_plain_verb
    ),
}
