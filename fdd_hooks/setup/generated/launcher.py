"""The committed launcher, through which every hook finds this machine's copy of fdd-hooks.

Its first line gives the format of all the generated files, less those that it lists below that.
"""

from __future__ import annotations

import ast
import re

from fdd_hooks.clients import config
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.generated import meaning
from fdd_hooks.support import text

PATH = config.LAUNCHER
INSTALLER = '.fdd/installer'
READ = 'cat $0 2>/dev/null || git show :$0'
# A whole launcher never returns.
_FAIL = 'echo restore the missing or empty $0 >&2; exit 1'
# These start it even where a sparse checkout has left it off the disk.
START = f"""sh -c 'eval "$({READ})"; {_FAIL}' {PATH}"""
# lefthook on Windows breaks a command at its double quotes.
START_UNQUOTED = f"sh -fc 'IFS=; eval $({READ}); {_FAIL}' {PATH}"
# Passes on a branch that never had it.
START_IF_ANY = (
    "sh -fc 'IFS=; code=$(exec 2>/dev/null; cat $0 || git show :$0 || git show @:$0) || exit 0; "
    f"eval $code; {_FAIL}' {PATH}"
)
_EARLIER_START = f"""sh -c 'eval "$({READ} || echo exit 1)"' {PATH}"""
STARTS = (START, START_UNQUOTED, START_IF_ANY, _EARLIER_START)
START_FROM_DISK = f'sh {PATH}'
IS_ABSENT = f'{{ [ ! -f {PATH} ] && ! git cat-file -e :{PATH} 2>/dev/null; }}'
# Unlike IS_ABSENT, this is false in the commit that deletes it.
NEVER_CAME = '{ [ ! -d .fdd ] && ! git cat-file -e HEAD:.fdd 2>/dev/null; }'
ATTRIBUTES = '.fdd/.gitattributes'

_KEEP_LF = 'launch.sh text eol=lf'
_FORMAT = re.compile(r'# fdd-hooks launcher, format (\d{1,6})\b')
_LEFT_BEHIND = '# Still of an earlier format: '


def changes(checkout: Checkout, behind: list[str]) -> plan.Plan:
    """`behind` names the generated files that will keep an earlier format."""
    stale: plan.Plan = {}
    attributes = plan.read_text(checkout, ATTRIBUTES) or ''
    if not any(map(_keeps_lf, attributes.splitlines())):
        end = text.line_end(attributes)
        if attributes and not attributes.endswith('\n'):
            attributes += end
        stale[ATTRIBUTES] = plan.encode(attributes + _KEEP_LF + end)
    is_due = not is_current(checkout) or left_behind(checkout) != behind
    if is_due and not is_newer(checkout):
        first_line, *rest = _template().splitlines(keepends=True)
        notes = [f'{_LEFT_BEHIND}{path}\n' for path in behind]
        stale[PATH] = ''.join([first_line, *notes, *rest]).encode()
    if not is_newer(checkout) and _is_installer_stale(checkout):
        stale[INSTALLER] = _installer().encode()
    return stale


def is_outdated(checkout: Checkout) -> bool:
    return _format(_read(checkout)) in range(1, current_format())


def is_newer(checkout: Checkout) -> bool:
    return _format(_read(checkout)) > current_format()


def is_altered(checkout: Checkout) -> bool:
    """Whether it is missing, or does anything other than ours."""
    found, ours = _read(checkout), _template()
    return found != ours and meaning.of_shell(found) != meaning.of_shell(ours)


def is_current(checkout: Checkout) -> bool:
    return not is_outdated(checkout) and not is_altered(checkout)


def is_staged_without_installer(checkout: Checkout) -> bool:
    """As after `git commit -a`, which takes a rewritten launcher and leaves out a new file."""
    staged = git.fields(git.run(checkout.root, 'ls-files', '-z', '--', PATH, INSTALLER))
    if staged != [PATH]:
        return False
    return INSTALLER.encode() in git.run(checkout.root, 'cat-file', 'blob', f':{PATH}')


def left_behind(checkout: Checkout) -> list[str]:
    """The generated files that were not rewritten when it was."""
    return re.findall(rf'{_LEFT_BEHIND}(\S+)', _read(checkout))


def current_format() -> int:
    return _format(_template())


def removal(checkout: Checkout) -> plan.Plan:
    gone: plan.Plan = {}
    for path in (PATH, INSTALLER):
        if plan.read(checkout, path) is not None:
            gone[path] = None
    lines = (plan.read_text(checkout, ATTRIBUTES) or '').splitlines(keepends=True)
    kept = [line for line in lines if not _keeps_lf(line)]
    if kept != lines:
        gone[ATTRIBUTES] = plan.encode(''.join(kept)) or None
    return gone


def _keeps_lf(line: str) -> bool:
    return line.lstrip('\ufeff').split() == _KEEP_LF.split()


def _read(checkout: Checkout) -> str:
    return (plan.read(checkout, PATH) or b'').decode(errors='replace')


def _template() -> str:
    return plan.template('launch.sh')


def _installer() -> str:
    """It is written without its `.py`, so that a team's linters and pits leave it alone."""
    return plan.template('installer.py')


def _is_installer_stale(checkout: Checkout) -> bool:
    """Comments and layout do not count."""
    found = plan.read(checkout, INSTALLER) or b''
    if found == _installer().encode():
        return False
    try:
        return ast.dump(ast.parse(found)) != ast.dump(ast.parse(_installer()))
    except (SyntaxError, ValueError):
        return True


def _format(script: str) -> int:
    """0 if it names none, or has line ends that no shell can run."""
    found = _FORMAT.search(script)
    if found is None or '\r' in script:
        return 0
    return int(found[1])
