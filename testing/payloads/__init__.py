"""Payloads recorded from the clients that testing/npm pins, in a repository at `/repo`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
NAMES = sorted(f'{path.parent.name}/{path.stem}' for path in _FOLDER.glob('*/*.json'))


def load(name: str, root: Path | str = '/repo') -> dict[str, Any]:
    """As if it had been recorded in `root`."""
    recorded = (_FOLDER / f'{name}.json').read_text()
    payload: dict[str, Any] = json.loads(recorded.replace('/repo', json.dumps(str(root))[1:-1]))
    return payload
