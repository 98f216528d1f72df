"""Tell a command that starts in a checkout, but is told to work on another folder."""

from __future__ import annotations

import os

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Command

# The option that names the project, with its spellings. Where there are two, the first wins.
_PROJECT_OPTIONS = {
    'make': 'C|directory=',
    'gmake': 'C|directory=',
    'ninja': 'C=',
    'just': 'd|working-directory= f|justfile=',
    'task': 'd|dir=',
    'npm': 'prefix|C=',
    'pnpm': 'C|dir|prefix=',
    'yarn': 'cwd=',
    'bun': 'cwd=',
    'cargo': 'manifest-path= C=',
    'go': 'C=',
    'mvn': 'f|file=',
    'mvnw': 'f|file=',
    'gradle': 'p|project-dir=',
    'gradlew': 'p|project-dir=',
    'tsc': 'p|project=',
    'jest': 'rootDir=',
    'vitest': 'r|root= dir=',
    'tox': 'root= c|conf=',
}
# These move a command to a part of the project, and may be given several times.
_PART_OPTIONS = {
    'npm': 'w|workspace=',
    'pnpm': 'F|filter=',
    'bun': 'filter=',
    'uv': 'directory= project=',
    'poetry': 'C|directory= P|project=',
    'composer': 'd|working-dir=',
}
# Their operands are what they check. To any other program, a path may be where its output goes.
_CHECKERS = (
    *('pytest', 'py.test', 'mypy', 'pyright', 'flake8', 'pylint', 'ruff', 'black'),
    *('jest', 'vitest', 'mocha', 'eslint', 'biome', 'prettier'),
    *('go', 'dotnet', 'rspec', 'rubocop', 'phpunit', 'shellcheck'),
)
_VERBS = ('test', 'check', 'run', 'vet', 'lint', 'format', 'build', 'ci')
# The word after any other option may be its value, as in `--junitxml /tmp/report.xml`.
_SWITCHES = (
    *('--', '-ra', '-rA', '-race', '-short', '-cover', '--quiet', '--verbose', '--exitfirst'),
    *('--lf', '--ff', '--no-header', '--no-cov', '--strict', '--check', '--fix', '--ci'),
    *('--run', '--runInBand', '--coverage', '--silent'),
)
_SWITCH_LETTERS = set('qvxs')


def outside_target(command: Command, root: str, asked: str) -> str | None:
    """A path that it works on, if none is in the checkout and the rule's text names none."""
    if command.cwd is None:
        return None
    program, arguments = _program_and_arguments(command)
    targets = _project(program, arguments) or _checked_paths(program, arguments)
    for target in targets:
        if target in asked.replace('\\', '') or not _is_outside(target, command.cwd, root):
            return None
    return targets[0] if targets else None


def folders_named(command: Command) -> list[str]:
    """Where its options tell it to work, as `make -C web` does. Each may be a file there."""
    program, arguments = _program_and_arguments(command)
    arguments = arguments[: arguments.index('--')] if '--' in arguments else arguments
    project = _project(program, arguments)
    parts = [part for values in _values(_PART_OPTIONS, program, arguments) for part in values]
    return [os.path.join(*project, part) for part in parts] or project


def _program_and_arguments(command: Command) -> tuple[str, list[str]]:
    program, *arguments = command.words
    if os.path.basename(program).startswith('python') and arguments[:1] == ['-m'] and arguments[1:]:
        _, program, *arguments = arguments
    return os.path.basename(program).removesuffix('.exe'), arguments


def _project(program: str, arguments: list[str]) -> list[str]:
    for values in _values(_PROJECT_OPTIONS, program, arguments):
        if values:
            return [os.path.join(*values)]  # each `-C` goes on from the last
    return []


def _values(specs: dict[str, str], program: str, arguments: list[str]) -> list[list[str]]:
    """For each of the program's options in that table."""
    spec = specs.get(program, '')
    # The other letters of a word such as `-Dfile=x` or `-fMakefile.CI` are no options.
    spellings = spec.replace('=', '').replace('|', ' ').split()
    starts = ('--', *(f'-{letter}' for letter in spellings if len(letter) == 1))
    plain = [word for word in arguments if not word.startswith('-') or word.startswith(starts)]
    options = Options(plain, spec)
    return [options.values(item.removesuffix('=').partition('|')[0]) for item in spec.split()]


def _checked_paths(program: str, arguments: list[str]) -> list[str]:
    if program not in _CHECKERS:
        return []
    checked = []
    may_be_value = False
    for word in arguments:
        if word.startswith('-'):
            may_be_value = '=' not in word and not _is_switch(word)
            continue
        if not may_be_value:
            checked.append(word)
        may_be_value = False
    if arguments and arguments[0] in _VERBS and program not in ('pytest', 'py.test'):
        del checked[0]
    return checked


def _is_switch(option: str) -> bool:
    return option in _SWITCHES or _SWITCH_LETTERS.issuperset(option.removeprefix('-'))


def _is_outside(target: str, cwd: str, root: str) -> bool:
    """A worktree is another checkout even where it lies inside this one."""
    if UNKNOWN in target:
        return False
    written = os.path.normpath(paths.slashed(target or '.', paths.real(cwd)) or '')
    for path in (written, paths.real(written)):
        if paths.holds(root, path):
            owner = checkouts.find(path)
            is_nested = owner is not None and paths.holds(root, owner.root)
            return bool(owner and is_nested and owner.git_dir != owner.common_dir)
    return True
