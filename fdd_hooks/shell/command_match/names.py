"""Which program a word names, and what is known of it without opening its table."""

from __future__ import annotations

from fdd_hooks.shell.programs import SHELLS, name_of, names

_WITH_TABLE = names(
    'git gh npm pnpm yarn bun pip uv poetry pipenv pipx conda cargo go docker kubectl terraform rm'
)
_BORROWED_TABLES = {'mamba': 'conda', 'micromamba': 'conda', 'tofu': 'terraform'}
_SAME_PROGRAM = {'yarnpkg': 'yarn', 'python3': 'python'}
_VERSION = '0123456789.-'
_INTERPRETERS = (*SHELLS, 'source', '.', 'python', 'node', 'ruby', 'perl', 'php')
# The first operand of these is no subcommand: `make lint deploy` runs both.
_WITHOUT_SUBCOMMANDS = names(
    'make gmake just task rake rails gradle gradlew mvn mvnw sbt ninja tox nox pytest jest vitest '
    'cat cp mv ln ls tee touch mkdir rmdir chmod chown chgrp dd shred tar find grep rg sed awk '
    'kill killall pkill curl wget ssh scp rsync psql mysql sqlite3 dropdb redis-cli echo printf '
    'timeout flock taskset chrt'
)
# Such a word ends a subcommand of several words, as in `aws s3 rm` or `aws ec2 stop-instances`.
_VERBS = names(
    'add apply clear copy cp create delete deploy deregister describe destroy detach disable down '
    'drop enable exec flush get import init install kill list load ls migrate modify mv prune '
    'publish purge push put rb reboot reinstall remove reset restart restore revoke rm rollback '
    'run scale seed set show start stop sync terminate truncate uninstall unset up update upgrade '
    'upload wipe write'
)
# One dash starts a long option, as in `find -delete`.
ONE_DASH = names('find java javac xcodebuild ffmpeg openssl gcc clang gofmt sqlite3 packer vault')
# For programs without a table, the options whose value is often a target's name too.
_GRADLE_OPTIONS = 'exclude-task|x= project-dir|p= dry-run|m'
SOME_OPTIONS = {
    'make': 'directory|C= file|makefile|f= dry-run|just-print|recon|n',
    'gradle': _GRADLE_OPTIONS,
    'gradlew': _GRADLE_OPTIONS,
}


def fits(pattern: str, word: str) -> bool:
    """`*` stands for any part of the word."""
    first, *pieces = pattern.split('*')
    if not pieces:
        return word == pattern
    if not word.startswith(first):
        return False
    place = len(first)
    for piece in pieces[:-1]:
        place = word.find(piece, place)
        if place < 0:
            return False
        place += len(piece)
    return word.endswith(pieces[-1], place)


def program_of(word: str) -> tuple[str, list[str]]:
    """The program, and the subcommand that is part of a name such as `docker-compose`."""
    name = name_of(word.casefold()).removesuffix('.cmd')
    name = _SAME_PROGRAM.get(name, name)
    if (plain := name.rstrip(_VERSION)) in _WITH_TABLE:
        return plain, []
    if name.startswith(('git-', 'docker-compose')):
        program, _, verb = name.partition('-')
        return program, [verb]
    return name, []


def table_name(program: str) -> str | None:
    return program if program in _WITH_TABLE else _BORROWED_TABLES.get(program)


def is_version_of(program: str, wanted: str) -> bool:
    """`python3.12` is a `python`, and `python2.7` a `python2`."""
    return program.startswith(wanted) and not program.removeprefix(wanted).strip(_VERSION)


def may_have_subcommands(program: str) -> bool:
    is_script = '.' in program
    return not is_script and program not in _WITHOUT_SUBCOMMANDS


def subcommand_in(words: list[str]) -> list[str]:
    """For a program without a table: the plain words up to the first verb, or else the first.

    A later word may be one operand of several, as in `apt-get install curl`.
    """
    plain: list[str] = []
    for word in words:
        letters = word.removesuffix('*') if plain else word
        if not word[:1].islower() or not all(c.isalnum() or c in '-_:' for c in letters):
            break
        plain.append(word)
        if letters.partition('-')[0] in _VERBS:
            return plain
    return plain[:1]


def script_started_by(words: list[str]) -> list[str]:
    """`bash deploy.sh prod` runs `deploy.sh prod`."""
    program, _ = program_of(words[0])
    if program not in _INTERPRETERS and program.rstrip(_VERSION) not in _INTERPRETERS:
        return []
    for place, word in enumerate(words[1:], 1):
        if word not in ('-e', '-u', '-x', '-eu', '-ex', '-eux', '--'):
            is_script = not word.startswith('-') and not table_name(program_of(word)[0])
            return words[place:] if is_script else []
    return []
