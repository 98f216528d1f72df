"""A JSON config of the shape `{"version": 1, "hooks": {EVENT: [HANDLER]}}`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fdd_hooks.clients import config
from fdd_hooks.clients.config.nested import HandlerPlace, NestedConfig, event_lists, expect
from fdd_hooks.support.json_edit import JsonEditor


@dataclass(kw_only=True)
class FlatConfig(NestedConfig):
    # Given the file and its full path, it yields why the client would load no hook from it.
    check: Callable[[JsonEditor, str], Iterator[config.Defect]]

    def with_our_hooks(self, source: str) -> str:
        document = self._parse(source)
        if expect(document, document.root, 'object', 'the whole file').get('version') is None:
            document.append(document.root, 1, 'version')
        return super().with_our_hooks(document.source)

    def is_empty(self, source: str) -> bool:
        document = self._parse(source)
        is_bare = document.root.value in ({'version': 1, 'hooks': {}}, {'hooks': {}})
        return is_bare and not document.holds_comment(document.root)

    def probe(self, source: str, root: str) -> config.Probe | config.Defect:
        defects = self.check(self._parse(source), os.path.join(root, self.path))
        return next(defects, None) or super().probe(source, root)

    def _entries(self, document: JsonEditor) -> Iterator[HandlerPlace]:
        """A handler holds its own matcher, so it stands for its group too."""
        for event, handlers in event_lists(document, lambda key: True):
            for handler in handlers.items:
                expect(document, handler, 'object', 'each hook')
                yield HandlerPlace(event, handlers, handler, handlers, handler)

    def _new_item(self, event: str) -> dict[str, object]:
        return dict(self._handler(event))

    def _remove(self, document: JsonEditor, entry: HandlerPlace) -> None:
        """`hooks` stays, since a client may refuse a file without it."""
        hooks = document.root.get('hooks')
        assert hooks
        if len(entry.handlers.items) > 1 or document.holds_comment(entry.handlers):
            document.remove(entry.handlers, entry.handler)
        else:
            document.remove(hooks, entry.handlers)
