"""The committed launcher, through which every hook finds this machine's copy of fdd-hooks."""

from __future__ import annotations

import re

from fdd_hooks.clients import config
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.generated import meaning
from fdd_hooks.support import text

PATH = config.LAUNCHER
_READ = 'cat $0 2>/dev/null || git show :$0'
# These start it even where a sparse checkout has left it off the disk.
START = f"""sh -c 'eval "$({_READ} || echo exit 1)"' {PATH}"""
# lefthook on Windows breaks a command at its double quotes.
START_UNQUOTED = f"sh -fc 'IFS=; eval $({_READ} || echo exit 1)' {PATH}"
# Passes on a branch that never had it.
START_IF_ANY = (
    f"sh -fc 'IFS=; eval $(exec 2>/dev/null; cat $0 || git show :$0 || git show @:$0)' {PATH}"
)
STARTS = (START, START_UNQUOTED, START_IF_ANY)
START_FROM_DISK = f'sh {PATH}'
IS_ABSENT = f'{{ [ ! -f {PATH} ] && ! git cat-file -e :{PATH} 2>/dev/null; }}'
# Unlike IS_ABSENT, this is false in the commit that deletes it.
NEVER_CAME = '{ [ ! -d .fdd ] && ! git cat-file -e HEAD:.fdd 2>/dev/null; }'
ATTRIBUTES = '.fdd/.gitattributes'

_KEEP_LF = 'launch.sh text eol=lf'
_FORMAT = re.compile(rb'# fdd-hooks launcher, format (\d{1,6})\b')
# Of past releases' launchers, which still work.
_EARLIER_MEANINGS = ('2856684841cf4542', '284891221c0ad6ee')


def changes(checkout: Checkout) -> plan.Plan:
    stale: plan.Plan = {}
    attributes = plan.read_text(checkout, ATTRIBUTES) or ''
    if not any(map(_keeps_lf, attributes.splitlines())):
        end = text.line_end(attributes)
        if attributes and not attributes.endswith('\n'):
            attributes += end
        stale[ATTRIBUTES] = plan.encode(attributes + _KEEP_LF + end)
    wanted = plan.template('launch.sh').encode()
    if _meaning(plan.read(checkout, PATH)) != _meaning(wanted) and not is_newer(checkout):
        stale[PATH] = wanted
    return stale


def is_earlier_and_works(checkout: Checkout) -> bool:
    return _meaning(plan.read(checkout, PATH)) in _EARLIER_MEANINGS


def is_newer(checkout: Checkout) -> bool:
    """Whether a later release wrote it. Any change to what `generate` writes raises the format."""
    present = plan.read(checkout, PATH) or b''
    return b'\r' not in present and _format(present) > _format(plan.template('launch.sh').encode())


def removal(checkout: Checkout) -> plan.Plan:
    gone: plan.Plan = {}
    if plan.read(checkout, PATH) is not None:
        gone[PATH] = None
    lines = (plan.read_text(checkout, ATTRIBUTES) or '').splitlines(keepends=True)
    kept = [line for line in lines if not _keeps_lf(line)]
    if kept != lines:
        gone[ATTRIBUTES] = plan.encode(''.join(kept)) or None
    return gone


def _keeps_lf(line: str) -> bool:
    return line.lstrip('\ufeff').split() == _KEEP_LF.split()


def _meaning(script: bytes | None) -> str:
    return meaning.of_shell((script or b'').decode(errors='replace'))


def _format(script: bytes) -> int:
    found = _FORMAT.search(script)
    return int(found[1]) if found else 0
