"""An edit of one cell of a Jupyter notebook, as the text that git will see."""

from __future__ import annotations

import json
from typing import Any

from fdd_hooks.clients.event import Edit


class CellEdit(Edit):
    def __init__(self, path: str, mode: str, cell_id: str, source: str, cell_type: str) -> None:
        super().__init__(path)
        self._mode = mode
        self._cell_id = cell_id
        self._source = '' if mode == 'delete' else source
        self._cell_type = cell_type
        self.hunks.append(('', self._source))  # for a file that is no valid notebook

    def applied_to(self, before: str) -> str | None:
        """Laid out as Jupyter does. None if the text is no valid notebook."""
        try:
            notebook = json.loads(before or '{"cells": []}')
            self._change(notebook['cells'])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        return json.dumps(notebook, indent=1, ensure_ascii=False) + '\n'

    def _change(self, cells: list[dict[str, Any]]) -> None:
        index = self._index_in(cells)
        if self._mode == 'delete':
            if index is not None:
                del cells[index]
            return
        if self._mode == 'insert' or index is None:
            index = 0 if index is None else index + 1
            cells.insert(index, {'cell_type': 'code'})
        cells[index]['source'] = self._source.splitlines(keepends=True)
        if self._cell_type:
            cells[index]['cell_type'] = self._cell_type

    def _index_in(self, cells: list[dict[str, Any]]) -> int | None:
        for index, cell in enumerate(cells):
            if self._cell_id in (cell.get('id'), f'cell-{index}'):
                return index
        return self._likest(cells) if self._mode == 'replace' else None

    def _likest(self, cells: list[dict[str, Any]]) -> int | None:
        """VS Code names a cell by an id that is not in the file."""
        new_lines = set(filter(str.strip, self._source.splitlines()))
        shared = [len(new_lines & set(''.join(cell['source']).splitlines())) for cell in cells]
        return shared.index(max(shared)) if any(shared) else None
