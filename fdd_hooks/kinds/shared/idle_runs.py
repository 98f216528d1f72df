"""Tell a command that only describes or prepares its work, and so succeeds without doing it."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Command

_ANY_PROGRAM = (
    '--help -help --version -version --usage --dry-run --dryrun --dryRun --no-run --list '
    '--collect-only --list-tests --listTests --show-config --showConfig --print-config'
)
_MAKE = '-n -t -v --just-print --recon --touch'
_MAVEN = '-v -DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec'
_GRADLE = '-m -v --test-dry-run'
_PYTEST = (
    '-V -VV --co --collectonly --fixtures --funcargs --fixtures-per-test --markers --setup-only '
    '--setuponly --setup-plan --setupplan --cache-show'
)
# More options that do so. A word with no dash is a verb.
_BY_PROGRAM = {
    'pytest': _PYTEST,
    'py.test': _PYTEST,
    'tox': '-l -a -n --listenvs --listenvs-all --notest --showconfig list config devenv',
    'nox': '-l --list-sessions --install-only',
    'jest': '-v --clearCache --init',
    'vitest': '-v --clearCache list init',
    'mocha': '-V --list-reporters --list-interfaces init',
    'playwright': '-V install show-report',
    'tsc': '-v --init --listFilesOnly',
    'eslint': '-v --env-info --init',
    'ruff': '-V --show-files --show-settings rule version clean config linter help',
    'mypy': '-V',
    'go': '-n -c -list',
    'cargo': '-V',
    'ctest': '-N --show-only --print-labels --list-presets',
    'make': _MAKE,
    'gmake': _MAKE,
    'just': '-n -l -s -V --show --summary --dump --evaluate',
    'task': '-n -l -a --dry --list-all --summary',
    'rake': '-n -T -D -P -V --tasks --describe --prereqs',
    'rspec': '-v --init',
    'mvn': _MAVEN,
    'mvnw': _MAVEN,
    'gradle': _GRADLE,
    'gradlew': _GRADLE,
    'bazel': '--nobuild',
    'dotnet': '-t',
    'phpunit': '--list-groups --list-suites --list-test-files --list-tests-xml',
    'npm': '-v',
    'pre-commit': '-V install uninstall install-hooks autoupdate clean gc validate-config help',
}
_OPTION_VARIABLES = {'pytest': 'PYTEST_ADDOPTS', 'make': 'MAKEFLAGS', 'go': 'GOFLAGS'}
# An option and a value that together select no test.
_NO_TESTS = {
    'go': ('-run ^$',),
    'gradle': ('-x test', '--exclude-task test'),
    'gradlew': ('-x test', '--exclude-task test'),
}
_SCRIPT_RUNNERS = ('npm', 'pnpm', 'yarn', 'bun')
# A pattern with no `^` also finds the name of its program in these.
_LOOKUPS = 'which whereis type command hash man ls cat head tail stat file pgrep pkill pip pip3'
_INSTALLS = ('add', 'install', 'i')


def idle_word(command: Command, asked: str) -> str | None:
    """The word that keeps the command from its work, unless the rule's text, `asked`, has it."""
    program = os.path.basename(command.words[0]).removesuffix('.exe')
    arguments = command.words[1:]
    if _only_names_another(program, arguments) and program not in asked:
        return program
    arguments += command.env.get(_OPTION_VARIABLES.get(program, ''), '').split()
    idle = {*_ANY_PROGRAM.split(), *_BY_PROGRAM.get(program, '').split()}
    if program in _SCRIPT_RUNNERS:  # the script's own runner gets the options
        idle.update(('--clearCache', '--init'))
    if '--check' in arguments:  # `makemigrations --check --dry-run` gives a verdict
        idle.discard('--dry-run')
    for word in _spellings(program, arguments):
        if word in idle and not _is_asked_for(word, asked):
            return word
    spaced = ' '.join(['', *arguments, '']).replace('=', ' ')
    for pair in _NO_TESTS.get(program, ()):
        if f' {pair} ' in spaced and not _is_asked_for(pair.split()[0], asked):
            return pair
    if _asks_for_help(program, arguments) and not _is_asked_for('-h', asked):
        return '-h'
    return None


def _only_names_another(program: str, arguments: list[str]) -> bool:
    if program in ('uv', 'poetry', 'pipx', *_SCRIPT_RUNNERS):
        return any(word in _INSTALLS for word in arguments[:2])
    return program in _LOOKUPS.split()


def _spellings(program: str, arguments: list[str]) -> list[str]:
    """The options that are on, without their values, and the verb."""
    found = arguments[:1]
    for word in arguments:
        name, _, value = word.partition('=')
        if not word.startswith('-') or value in ('false', 'none'):
            continue
        found.append(name)
        if program in ('make', 'gmake') and set(word[1:]) <= set('Bikenrstw'):  # as in `-kn`
            found += [f'-{letter}' for letter in word[1:]]
    return found


def _asks_for_help(program: str, arguments: list[str]) -> bool:
    """To other programs, `-h` may name a host or ask for readable sizes."""
    if program in _BY_PROGRAM:
        return '-h' in arguments
    return arguments[-1:] == ['-h'] and program not in ('df', 'du', 'free', 'ls')


def _is_asked_for(word: str, asked: str) -> bool:
    import re

    plain = re.sub(r'\\[bsS]', ' ', asked).replace('\\', '')
    return bool(re.search(rf'(?<![\w-]){re.escape(word)}(?![\w-])', plain))
