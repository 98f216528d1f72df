"""Take keys, tokens and passwords out of text that is about to be shown or stored.

Every denial comes through here, so `re` is imported only for a text that holds a telling word.
"""

from __future__ import annotations

from itertools import pairwise

from fdd_hooks.support import credentials
from fdd_hooks.support import text as texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

MASK = '***'
_SHORTEST_RANDOM = 20
_FILE_ENDING = r'\.[a-z]{1,5}(?![\w-])'
_PUNCTUATION_TO_SPACES = {code: ' ' for code in range(128) if not chr(code).isalnum()}
_SECRET_NAMES = ('.env', '.envrc', '.netrc', '_netrc', '.pgpass', '.git-credentials', 'credentials')
_SECRET_STARTS = ('.env.', 'id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519')
_SECRET_ENDS = ('.env', '.key', '.pem', '.p8', '.p12', '.pfx', '.ppk', '.jks', '.keystore')
_HARMLESS_PARTS = frozenset(
    ('example', 'sample', 'template', 'tmpl', 'dist', 'pub', 'md', 'py', 'js', 'ts')
)


def mask(text: str) -> str:
    """The text may have been cut short already, and may be masked again."""
    folded = text.lower()
    for spelling in credentials.SPELLINGS:
        if spelling.may_match(folded):
            import re

            text = re.sub(spelling.pattern, _without_secret, text)
    return _without_random_words(text)


def quote(text: str, limit: int) -> str:
    """Masked, and no longer than the limit."""
    return texts.shorten(mask(text), limit)


def holds_key(text: str) -> bool:
    """Whether there is a private key in it, and not only the name of one."""
    if 'PRIVATE KEY' not in text and 'PuTTY-User-Key-File' not in text:
        return False
    import re

    return re.search(credentials.KEY_WITH_BODY, text) is not None


def is_secret_name(path: str) -> bool:
    """Whether files of this name hold secrets in any project."""
    name = path.rpartition('/')[2].lower()
    if not _HARMLESS_PARTS.isdisjoint(name.split('.')):
        return False
    return name in _SECRET_NAMES or name.startswith(_SECRET_STARTS) or name.endswith(_SECRET_ENDS)


def _without_secret(match: re.Match[str]) -> str:
    before = match.string[match.start() : match.start('secret')]
    after = match.string[match.end('secret') : match.end()]
    return before + MASK + after


def _without_random_words(text: str) -> str:
    """For a token whose maker we do not know."""
    words = text.translate(_PUNCTUATION_TO_SPACES).split()
    random = {word for word in words if len(word) >= _SHORTEST_RANDOM and _looks_random(word)}
    if not random:
        return text
    import re

    def masked(match: re.Match[str]) -> str:
        run = match[0]
        if re.match(_FILE_ENDING, match.string[match.end() : match.end() + 7]):
            return run
        parts = re.split(r'([^A-Za-z0-9])', run)
        secrets = [part for part in parts if part in random and not _is_hash(part, match)]
        if any(not part.islower() for part in secrets) and not run.startswith(('/', '-')):
            return MASK  # base64, whose punctuation is part of the secret
        return ''.join(MASK if part in secrets else part for part in parts)

    return re.sub(r'[A-Za-z0-9+/_-]+', masked, text)


def _looks_random(word: str) -> bool:
    if not word.isascii():
        return False
    pairs = list(pairwise(word))
    digit_edges = sum(first.isdigit() != second.isdigit() for first, second in pairs)
    humps = sum(first.islower() and second.isupper() for first, second in pairs)
    capitals = sum(map(str.isupper, word))
    return digit_edges >= 5 or (humps >= 3 and capitals / len(word) > 0.33)


def _is_hash(word: str, place: re.Match[str]) -> bool:
    """A commit's id. Many keys look like a longer one, so there the text must say what it is."""
    if len(word) not in (40, 64) or word.strip('0123456789abcdef'):
        return False
    if len(word) == 40:
        return True
    before = place.string[max(place.start() - 80, 0) : place.start()].rpartition('\n')[2]
    return before.endswith(('@', 'sha256:', 'commit ', 'rev: ')) or 'git ' in before
