"""Read the patches that OpenAI's models write: one may add, change, move and delete many files."""

from __future__ import annotations

from fdd_hooks.clients.event import Edit

_ADD = '*** Add File'
_UPDATE = '*** Update File'
_DELETE = '*** Delete File'


def parse(patch: str) -> list[Edit]:
    edits = []
    for header, path, body in _sections(patch):
        if header == _ADD:
            added = [f'{line[1:]}\n' for line in body if line.startswith('+')]
            edits.append(Edit(path, ''.join(added)))
        elif header == _DELETE:
            edits.append(Edit(path, deletes=True))
        else:
            edit = _parse_update(path, body)
            if edit.path != path:
                edits.append(Edit(path, deletes=True))
            edits.append(edit)
    return edits


def _sections(patch: str) -> list[tuple[str, str, list[str]]]:
    sections = []
    body: list[str] = []
    in_update = False
    for line in patch.replace('\r\n', '\n').split('\n'):
        header, colon, path = line.rstrip().partition(': ')
        if not in_update:  # an indented header counts, unless it could be a line of context
            header = header.lstrip()
        if colon and header in (_ADD, _UPDATE, _DELETE):
            body = []
            sections.append((header, path, body))
            in_update = header == _UPDATE
        elif line.strip() == '*** End Patch' and not line.startswith(' '):
            break
        else:
            body.append(line)
    return sections


def _parse_update(path: str, body: list[str]) -> Edit:
    edit = Edit(path)
    hunks: list[tuple[list[str], list[str]]] = [([], [])]
    for line in body:
        old, new = hunks[-1]
        if line.startswith('*** Move to: '):
            edit.moved_from = path
            edit.path = line.removeprefix('*** Move to: ').strip()
        elif line.startswith('@@'):
            if anchor := line.removeprefix('@@').strip():
                hunks.append(([anchor], [anchor]))  # changes nothing, but moves the search on
            hunks.append(([], []))
        elif not line.startswith('*** '):
            if not line.startswith('+'):
                old.append(f'{line[1:]}\n')
            if not line.startswith('-'):
                new.append(f'{line[1:]}\n')
    edit.hunks = [(''.join(old), ''.join(new)) for old, new in hunks if old or new]
    return edit
