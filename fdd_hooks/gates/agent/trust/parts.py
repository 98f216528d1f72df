"""What a script hook is made of: its entry, and the repository's files that the entry names."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from fdd_hooks.pits import layout
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

if TYPE_CHECKING:
    from fdd_hooks.pits.records import ScriptHook

# A word may hold a path among other things, as `--config=a.yaml` and `sh -c 'cd x; ./y'` do.
_SEPARATORS = re.compile(r"""[\s=,;:&|()<>'"`]+""")


class Part(NamedTuple):
    form: Literal['entry', 'file', 'link', 'submodule']
    path: str  # of an entry, the config's
    content: bytes

    def digest(self) -> str:
        name = '' if self.form == 'entry' else self.path
        return hashlib.sha256(os.fsencode(f'{self.form}\0{name}\0') + self.content).hexdigest()


def of(checkout: Checkout, script: ScriptHook) -> list[Part]:
    config = checkout.relative(os.path.realpath(checkout.path(layout.CONFIG))) or layout.CONFIG
    parts = [Part('entry', config, entry_text(script))]
    words = [script['command'], *script['words'], *script['args']]
    pieces = [piece for word in words for piece in _SEPARATORS.split(word)]
    for name in dict.fromkeys(words + pieces):
        if '\0' not in name and os.path.isfile(checkout.path(name)):
            parts += _on_the_way_to(checkout, name)
    return list(dict.fromkeys(parts))


def entry_text(script: ScriptHook) -> bytes:
    """What runs, and when. Its place in the file and its layout play no part."""
    values = [script['command'], script['args'], sorted(script['events']), script['on_error']]
    command = script['when_command'] and script['when_command'][0]
    values += [command, script['when_tools'], script['when_paths']]
    return ascii(values).encode()


def _on_the_way_to(checkout: Checkout, name: str) -> Iterator[Part]:
    """A branch can swap the file by changing a link or a submodule that leads to it."""
    written = checkout.relative(os.path.normpath(checkout.path(name)))
    for path in _prefixes(written):
        if os.path.islink(checkout.path(path)):
            yield Part('link', path, os.fsencode(os.readlink(checkout.path(path))))
            break
    real = checkout.relative(os.path.realpath(checkout.path(name)))
    for path in _prefixes(real):
        if os.path.exists(checkout.path(f'{path}/.git')):
            yield Part(
                'submodule', path, (git.commit_id(checkout.path(path), 'HEAD') or '').encode()
            )
            return
    if real:
        yield Part('file', real, files.read(checkout.path(real)) or b'')


def _prefixes(path: str | None) -> list[str]:
    names = path.split('/') if path else []
    return ['/'.join(names[: count + 1]) for count in range(len(names))]
