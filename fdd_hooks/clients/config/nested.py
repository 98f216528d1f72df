"""A JSON config of the shape `{"hooks": {EVENT: [{"matcher": ..., "hooks": [HANDLER]}]}}`."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from fdd_hooks.clients import config
from fdd_hooks.clients.config import hook_command, rejections, switch_table
from fdd_hooks.support import text
from fdd_hooks.support.errors import FileError
from fdd_hooks.support.fast_json import text_at
from fdd_hooks.support.json_edit import JsonEditor
from fdd_hooks.support.jsonc import Element

_MATCH_ALL = (None, '', '*')
_COPILOT_KEYS = ('bash', 'powershell')  # it prefers these to `command`
_TURN_ENDS = ('Stop', 'AfterAgent')
_SHAPES = {'object': 'an object, `{...}`', 'array': 'a list, `[...]`'}


class HandlerPlace(NamedTuple):
    """One handler, with all that encloses it."""

    event: str
    groups: Element
    group: Element
    handlers: Element
    handler: Element


class Registration(NamedTuple):
    """One handler, apart from its place in a file."""

    event: str
    matcher: object
    handler: dict[str, object]


@dataclass
class NestedConfig:
    client: str
    path: str
    matchers: dict[str, str | None]  # by each event to register
    root_variable: str | None
    shell: str | None = 'sh'  # what starts a hook command; None for the user's own shell
    windows_key: str | None = None  # the key of a command for Windows alone
    before_tool: str = 'PreToolUse'
    timeout_unit: int = 1  # how many of the config's units make a second
    allows_comments: bool = False
    needs_approval: bool = False
    optional_events: tuple[str, ...] = ()  # never written, but kept where a team has added them
    user_launcher: str | None = None  # set for the user's own file

    def at_user_level(self, path: str, launcher: str) -> NestedConfig:
        return replace(self, path=path, user_launcher=launcher)

    def has_our_hooks(self, source: str) -> bool:
        return bool(self._our_entries(self._parse(source)))

    def with_our_hooks(self, source: str) -> str:
        document = self._parse(source)
        while surplus := self._find_surplus(document):
            self._remove(document, surplus)
        for event in self.matchers:
            if entry := self._our_entry(document, event):
                self._update(document, entry)
            else:
                self._add(document, event, self._new_item(event))
        return document.source

    def without_our_hooks(self, source: str) -> str:
        document = self._parse(source)
        while entries := self._our_entries(document):
            self._remove(document, entries[-1])
        return document.source

    def registrations(self, source: str) -> list[Registration]:
        """Our handlers, in the order of their events' names."""
        found = [
            Registration(entry.event, entry.group.value.get('matcher'), entry.handler.value)
            for entry in self._our_entries(self._parse(source))
        ]
        return sorted(found, key=lambda registration: registration.event)

    def with_registrations(self, source: str, wanted: list[Registration]) -> str:
        """With these as our only handlers. The same text if they are."""
        if self.registrations(source) == wanted:
            return source
        document = self._parse(self.without_our_hooks(source))
        for event, matcher, handler in wanted:
            group = {} if matcher is None else {'matcher': matcher}
            self._add(document, event, {**group, 'hooks': [handler]})
        return document.source

    def is_empty(self, source: str) -> bool:
        return source.strip() == '{}'

    def probe(self, source: str, root: str) -> config.Probe | config.Defect:
        entry = self._our_entry(self._parse(source), self.before_tool)
        if entry is None:
            finding = f'{self.path} has no hook of ours before a tool call'
            return config.Defect(finding, 'Upgrade fdd-hooks, then run `fdd generate`.')
        for defect in rejections.find(self.client, self._parse(source)):
            return defect
        for ours in self._our_entries(self._parse(source)):
            for key, effect in self._crippling_keys(ours):
                finding = f'{self.path}:{ours.handler.line}: `{key}` on our {ours.event} hook'
                return config.Defect(f'{finding} {effect}', 'Remove that setting.')
        payload = {
            'session_id': 'fdd-doctor',
            'cwd': root,
            'hook_event_name': self.before_tool,
            'tool_name': 'fdd-doctor',
            'tool_input': {},
        }
        env = {}
        if self.root_variable:
            env[self.root_variable] = root
        command = entry.handler.value['command']
        if os.name == 'nt' and self.windows_key:
            command = entry.handler.value.get(self.windows_key, command)
        argv = config.shell_argv(self.shell, command)
        return config.Probe(argv, env, json.dumps(payload).encode())

    def _crippling_keys(self, entry: HandlerPlace) -> Iterator[tuple[str, str]]:
        handler = entry.handler.value
        for key in ('async', 'asyncRewake'):
            if handler.get(key) is True and entry.event in (self.before_tool, *_TURN_ENDS):
                yield key, 'keeps it from stopping the agent'
        for row in switch_table.rows_of(self.client):
            for key in filter(handler.__contains__, row.handler_keys):
                if not self._is_ours(text_at(handler, key)):
                    yield key, 'keeps it from running as we wrote it'

    def _is_ours(self, command: str) -> bool:
        """Of this level only: a home folder that is a repository has both in one file."""
        if self.user_launcher:
            return config.is_user_hook_command(command)
        return config.is_hook_command(command)

    def hook_command(self, event: str) -> str:
        if self.user_launcher:
            return hook_command.at_user_level(self.client, self.user_launcher)
        return hook_command.of_project(self.client, event)

    def _parse(self, source: str) -> JsonEditor:
        if not source.strip('\ufeff \t\r\n'):
            source = source.rstrip() + '{}' + text.line_end(source)
        return JsonEditor(source, self.path, comments=self.allows_comments)

    def _handler(self, event: str) -> dict[str, str | int]:
        timeout = config.TIMEOUT_SECONDS * self.timeout_unit
        handler: dict[str, str | int] = {'type': 'command', **self._commands(event)}
        if self.client == 'gemini':  # without a name, it prints the command after each message
            handler['name'] = 'fdd-user' if self.user_launcher else 'fdd'
        return handler | {'timeout': timeout}

    def _commands(self, event: str) -> dict[str, str]:
        commands = {'command': self.hook_command(event)}
        if self.windows_key and self.user_launcher:
            commands[self.windows_key] = self.hook_command(event)
        elif self.windows_key:
            commands[self.windows_key] = hook_command.for_windows(self.client, event)
        elif self.client == 'claude' and event == self.before_tool and not self.user_launcher:
            commands |= dict.fromkeys(_COPILOT_KEYS, hook_command.for_copilot_as_guest(event))
        return commands

    def _matcher_fits(self, entry: HandlerPlace) -> bool:
        present = entry.group.value.get('matcher')
        wanted = self.matchers[entry.event]
        return present == wanted or (present in _MATCH_ALL and wanted in _MATCH_ALL)

    def _find_surplus(self, document: JsonEditor) -> HandlerPlace | None:
        """A handler of ours that is repeated, or that cannot be fixed where it is."""
        seen = set()
        for entry in self._our_entries(document):
            if entry.event in self.optional_events:
                continue
            if entry.event in seen or entry.event not in self.matchers:
                return entry
            if len(entry.handlers.items) > 1 and not self._matcher_fits(entry):
                return entry  # the matcher is also that of a user's handler
            seen.add(entry.event)
        return None

    def _add(self, document: JsonEditor, event: str, group: dict[str, object]) -> None:
        """Always last, since Codex remembers its approval of a hook by position."""
        hooks = document.root.get('hooks')
        if hooks is None:
            document.append(document.root, {event: [group]}, 'hooks')
        elif groups := hooks.get(event):
            document.append(groups, group)
        else:
            document.append(hooks, [group], event)

    def _new_item(self, event: str) -> dict[str, object]:
        group: dict[str, object] = {'hooks': [self._handler(event)]}
        if self.matchers[event]:
            return {'matcher': self.matchers[event], **group}
        return group

    def _update(self, document: JsonEditor, entry: HandlerPlace) -> None:
        """Field by field, so that what a team added to our handler stays."""
        if not self._matcher_fits(entry):
            document.set(entry.group, 'matcher', self.matchers[entry.event] or '*')
        for key, value in self._handler(entry.event).items():
            current = self._our_entry(document, entry.event)  # each edit outdates the nodes
            if current is None or (key == 'name' and key in current.handler.value):
                continue
            if current.handler.value.get(key) != value:
                document.set(current.handler, key, value)

    def _entries(self, document: JsonEditor) -> Iterator[HandlerPlace]:
        """Every handler. A wrong shape is refused: a client may load no hook from such a file."""
        for event, groups in event_lists(document):
            for group in groups.items:
                expect(document, group, 'object', f'each entry of `{event}`')
                handlers = group.get('hooks')
                if handlers is None:
                    fix = 'write it as `{"hooks": [{"type": "command", "command": "..."}]}`'
                    message = f'an entry of `{event}` has no `hooks` list; {fix}'
                    raise FileError(document.path, group.line, message)
                for handler in expect(document, handlers, 'array', "an entry's `hooks`").items:
                    expect(document, handler, 'object', 'each hook')
                    yield HandlerPlace(event, groups, group, handlers, handler)

    def _our_entries(self, document: JsonEditor) -> list[HandlerPlace]:
        return [
            entry
            for entry in self._entries(document)
            if self._is_ours(text_at(entry.handler.value, 'command'))
        ]

    def _our_entry(self, document: JsonEditor, event: str) -> HandlerPlace | None:
        return next((entry for entry in self._our_entries(document) if entry.event == event), None)

    def _remove(self, document: JsonEditor, entry: HandlerPlace) -> None:
        """Remove a handler, and with it whatever is there only to enclose it."""
        hooks = document.root.get('hooks')
        assert hooks
        container, value = entry.handlers, entry.handler
        enclosing = ((entry.groups, entry.group), (hooks, entry.groups), (document.root, hooks))
        for outer, inner in enclosing:
            if len(container.value) > 1 or document.holds_comment(inner):
                break
            container, value = outer, inner
        document.remove(container, value)


def _is_capitalised(key: str) -> bool:
    """Any other key is a setting beside the events, such as Gemini's `disabled`."""
    return key[:1].isupper()


def event_lists(
    document: JsonEditor, is_event: Callable[[str], bool] = _is_capitalised
) -> Iterator[tuple[str, Element]]:
    hooks = expect(document, document.root, 'object', 'the whole file').get('hooks')
    if hooks is None:
        return
    for event in filter(is_event, expect(document, hooks, 'object', '`hooks`').value):
        listed = hooks.get(event)
        assert listed
        yield event, expect(document, listed, 'array', f'`hooks.{event}`')


def expect(document: JsonEditor, node: Element, kind: str, what: str) -> Element:
    if node.kind != kind:
        raise FileError(document.path, node.line, f'{what} must be {_SHAPES[kind]}; make it one')
    return node
