"""Remember which commands have succeeded since the last edit, for `unless_ran` and `must_run`."""

from __future__ import annotations

from fdd_hooks import watchdog
from fdd_hooks.facts import history, shell
from fdd_hooks.facts.checkout import Checkout
from fdd_hooks.facts.shell.model import Command
from fdd_hooks.gates.agent.tool_call import ToolCall
from fdd_hooks.model import Trigger
from fdd_hooks.patterns import Pattern


def record(call: ToolCall) -> None:
    """After a tool. An edit that no tool call shows is found by the snapshot kept with each run."""
    for acts in call.acts():
        book, session = acts.book, call.session
        root = book.checkout.root
        last_edit = _last_edit(
            call, book.checkout, len(call.reading.commands) if call.reading else 0
        )
        if last_edit is not None and (call.event.succeeded or call.reading):
            session.forget(_topic(root))
        if not (call.reading and call.event.succeeded and book.recalls_runs):
            continue
        later = call.reading.commands[last_edit or 0 :]
        proven = [c for c in acts.commands if c in call.reading.proven and c in later]
        triggers = book.recalling_runs(acts.branch)
        keys = watchdog.watching_matches(lambda: _keys(call, triggers, proven))  # noqa: B023
        if keys:
            from fdd_hooks.gates.agent import snapshot

            state = snapshot.take(book)
            for key in keys:
                session.write(_topic(root), key, state)


class Recall:
    def __init__(self, call: ToolCall, checkout: Checkout) -> None:
        self.call = call
        self.checkout = checkout

    def has_run(self, pattern: Pattern, before: Command | None) -> bool:
        """Earlier in the session, or earlier in this line, as in `pytest && git push`."""
        reading = self.call.reading
        assert reading
        position = reading.commands.index(before) if before else len(reading.commands)
        last_edit = _last_edit(self.call, self.checkout, position)
        since = reading.commands[last_edit or 0 : position]
        required = [c for c in (before.requires if before else reading.proven) if c in since]
        if any(p.command in required and pattern.is_in_phrase(p) for p in reading.phrases):
            return True
        return last_edit is None and self._still_holds(f'pattern {pattern.typed}')

    def has_met(self, duty: str) -> bool:
        """Whether each command of a `must_run` line has succeeded."""
        commands = shell.read_script(duty).commands
        wanted = [_duty_key(command) for command in commands if command.words[0] != 'cd']
        return bool(wanted) and all(map(self._still_holds, wanted))

    def _still_holds(self, key: str) -> bool:
        from fdd_hooks.gates.agent import snapshot

        state = self.call.session.read(_topic(self.checkout.root), key)
        book = self.call.places.book(self.checkout)
        if state is None or state['branch'] not in (None, self.checkout.branch()):
            return state is not None and state['head'] == snapshot.Since(book, state).span.head
        return not snapshot.Since(book, state).changes()


def _keys(call: ToolCall, triggers: list[Trigger], proven: list[Command]) -> set[str]:
    assert call.reading
    phrases = [phrase for phrase in call.reading.phrases if phrase.command in proven]
    keys = set()
    for trigger in triggers:
        pattern = trigger.pattern('unless_ran')
        if pattern and any(map(pattern.is_in_phrase, phrases)):
            keys.add(f'pattern {pattern.typed}')
        for duty in trigger.get('must_run', ()):
            keys |= {_duty_key(c) for c in proven if c.words[0].removeprefix('./') in duty}
    return keys


def _last_edit(call: ToolCall, checkout: Checkout, before: int) -> int | None:
    """How many of the line's commands come before its last edit, short of a position."""
    if call.reading is None:
        paths = [p for acts in call.acts() if acts.book.checkout is checkout for p in acts.writes]
        return 0 if set(paths) - history.ignored(checkout.root, paths) else None
    edits = {}
    for write in call.reading.writes:
        path = checkout.relative(write.path)
        if path and write.position < before and not path.startswith('.git/'):
            edits[path] = write.position
    ignored = history.ignored(checkout.root, list(edits))
    return max((at for path, at in edits.items() if path not in ignored), default=None)


def _duty_key(command: Command) -> str:
    return f'duty {" ".join(command.words).removeprefix("./")}'


def _topic(root: str) -> str:
    from fdd_hooks import files

    return f'ran-{files.digest(root)}'
