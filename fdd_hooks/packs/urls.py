"""A pack's git URL, and the credentials that it may hold."""

from __future__ import annotations

import os
import re
from urllib.parse import unquote

_HOST = r'(?:\[[^\]/]*\]|[^/?#@:]*)(?::\d+)?(?:[/?#]|$)'
_REST = r'(?P<rest>[^?#]*)(?P<query>.*)'
# As git reads it: the host ends at the first `/`, `?` or `#`, so a later `@` is no login.
_URL = re.compile(rf'(?P<scheme>[^/]*://)(?:(?P<user>[^/?#]*)@)?(?={_HOST}){_REST}', re.DOTALL)
# A password that was pasted as it is may hold those three, and git then cannot fetch.
_PASTED_LOGIN = re.compile(rf'(?P<scheme>.*?://)(?:(?P<user>.*)@)?{_REST}', re.DOTALL)
_DOTTED_HOST = re.compile(r'(?:[^/?#]*@)?[\w-]+(?:\.[\w-]+)+(?::\d+)?/')
_SCP_PASSWORD = re.compile(r'[^/@:]+(?P<password>:[^/@]+)@[^/@:]+:')
_SHORTEST_SECRET = 4  # hiding a shorter one would garble git's words


def absolute(url: str) -> str:
    """A folder on this machine must mean the same from wherever an update is run."""
    if os.path.exists(url):
        return os.path.abspath(url)
    return url


def public(url: str) -> str:
    """Without credentials. A token may stand as the user or in the query; ssh needs its user."""
    if scp := _SCP_PASSWORD.match(url):
        return url.replace(scp['password'], '', 1)
    parts = _URL.fullmatch(url) or _PASTED_LOGIN.fullmatch(url)
    if parts is None or url.startswith('file:///'):
        return url
    user = ''
    if parts['user'] and 'ssh' in parts['scheme'].lower():
        name, _, _password = parts['user'].partition(':')
        user = f'{name}@'
    return f'{parts["scheme"]}{user}{parts["rest"]}'


def unreachable(url: str) -> str:
    """As `public`, where git may have taken the start of a pasted password for the host."""
    parts = _PASTED_LOGIN.fullmatch(url)
    if parts is None or not parts['user'] or url.startswith('file:///'):
        return public(url)
    if re.search(r'[/?#]', parts['user']) and not _DOTTED_HOST.match(parts['user']):
        return f'{parts["scheme"]}***@{parts["rest"]}'
    return public(url)


def redact(message: str, url: str) -> str:
    """Git's words about a URL, which may quote any part of it."""
    shown = unreachable(url)
    message = message.replace(url, shown)
    hidden = set(re.split(r'[:/@?#&=]', url)).difference(re.split(r'[:/@]', shown))
    for secret in sorted({*hidden, *map(unquote, hidden)}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            message = message.replace(secret, '***')
    return message


def repository_name(url: str) -> str:
    path = public(url).rstrip('/\\').removesuffix('.git').rstrip('/\\')
    return re.split(r'[/\\:]', path)[-1]
