"""How each pack stands against its source, as lines and as JSON."""

from __future__ import annotations

from dataclasses import dataclass

from fdd_hooks.packs import preview, upstream
from fdd_hooks.packs.upstream import Newer
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.support import masking
from fdd_hooks.support.errors import FddError


@dataclass
class Standing:
    name: str
    pin: Pin
    newer: Newer | None = None  # None where the source was not asked, or gave no answer
    error: str | None = None

    @property
    def status(self) -> str:
        if self.error:
            return 'error'
        if self.newer is None:
            return 'unchecked'
        return 'behind' if self.newer.is_any() else 'current'

    def lines(self) -> list[str]:
        if self.newer is None:
            return [f'{self.name} could not be checked']
        return list(preview.standing(self.name, self.pin, self.newer))

    def as_json(self) -> dict[str, object]:
        newer = self.newer or Newer()
        return {
            'name': self.name,
            'source': self.pin.source,
            'rev': self.pin.rev,
            'path': self.pin.path,
            'commit': self.pin.commit,
            'release': self.pin.release,
            'pits': len(self.pin.pits),
            'status': self.status,
            'behind': self.newer and self.newer.is_any(),
            'newer_tag': newer.tag,
            'newer_commit': newer.commit,
            'newer_release': newer.release,
            'pre_release': newer.pre_release,
            'error': self.error,
        }


def look_up(name: str, pin: Pin, root: str | None) -> Standing:
    """A source that fails is one pack's error, so that the others are still reported."""
    try:
        return Standing(name, pin, upstream.check(pin, root))
    except FddError as error:
        return Standing(name, pin, error=masking.mask(str(error)))


def offline(name: str, pin: Pin) -> Standing:
    """Only a built-in pack's source is at hand."""
    if pin.commit is None:
        return look_up(name, pin, None)
    return Standing(name, pin)
