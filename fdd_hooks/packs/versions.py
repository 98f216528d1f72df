"""Read a repository's tags as versions, and find those of one pack."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

_START = re.compile(r'(?<!\d)(?<!\d\.)(?:(?<![a-z])v)?\d', re.IGNORECASE)
_STAMP = re.compile(r'\d{4}-\d\d-\d\d|\d{4,}')  # a date or a build's number
_OTHER_PRE_RELEASE = re.compile(r'(?P<release>v?\d+(?:\.\d+)+)-.+', re.IGNORECASE)
_SEPARATORS = '/-_@.'
_FOR_ANY_PACK = ('', 'release', 'releases', 'version')


@dataclass(frozen=True)
class Tag:
    name: str
    prefix: str  # `python` in `python/v1.2`, where one repository has several packs
    version: Version
    is_stamp: bool = False

    @property
    def series(self) -> tuple[str, bool]:
        """Only tags of one series can be put in order."""
        return self.prefix, self.is_stamp

    def stands_for(self, other: Tag) -> bool:
        """As `v1` may for `v1.4.2`."""
        parts = self.version.release
        return len(other.version.release) > len(parts) and (
            other.version.release[: len(parts)] == parts
        )


def parse(name: str) -> Tag | None:
    for start in _START.finditer(name):
        prefix = name[: start.start()].rstrip(_SEPARATORS)
        rest = name[start.start() :]
        if _STAMP.fullmatch(rest):
            return Tag(name, prefix, Version(rest.replace('-', '.')), is_stamp=True)
        if version := _version(rest):
            return Tag(name, prefix, version)
    return None


def _version(words: str) -> Version | None:
    try:
        return Version(words)
    except InvalidVersion:
        # Semantic versions may have any label, such as `1.0.0-next.3`.
        labelled = _OTHER_PRE_RELEASE.fullmatch(words)
        return Version(f'{labelled["release"]}.dev0') if labelled else None


def of_pack(names: Iterable[str], followed: Tag | None, folder: str | None) -> list[Tag]:
    """The oldest first. A pack that follows no version has the series that names its folder."""
    tags = list(filter(None, map(parse, names)))
    series = followed.series if followed else _likely_series(tags, folder)
    own = [tag for tag in tags if tag.series == series]
    return sorted(own, key=lambda tag: (tag.version, len(tag.version.release), tag.name))


def _likely_series(tags: list[Tag], folder: str | None) -> tuple[str, bool] | None:
    home = re.sub(r'(^|/)(\.fdd/)?pits$', '', folder or '')
    prefixes = [home, posixpath.basename(home), *_FOR_ANY_PACK]
    found = {tag.prefix for tag in tags}
    if not home and len(found) == 1:  # the repository is one pack, whatever it calls its tags
        prefixes += found
    present = {tag.series for tag in tags}
    wanted = [(prefix, is_stamp) for prefix in prefixes for is_stamp in (False, True)]
    return next((series for series in wanted if series in present), None)
