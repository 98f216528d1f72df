"""The prompts that an agent schedules, queues or passes on. Only a fingerprint of each is kept."""

from __future__ import annotations

from fdd_hooks import clients
from fdd_hooks.clients import prompts
from fdd_hooks.gates.agent.predict import our_calls
from fdd_hooks.gates.agent.topics import Marks, Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.shell.model import Command

_TYPISTS = ('tmux', 'screen', 'kitty', 'kitten', 'wezterm', 'zellij', 'xdotool')
# With these they type into a terminal.
TYPING_WORDS = ('send-keys', 'set-buffer', 'stuff', 'send-text', 'write-chars', 'xdotool')
_LAUNCHERS = ('launch.sh', 'launch.py', 'plugin/hook.sh', 'user-hook.sh')
# A word that holds one of these starts our hook, or names a route of a client's server.
DELIVERING_WORDS = (*_LAUNCHERS, '\nintercept\n', *prompts.SERVER_ROUTES)

_SCHEDULING_TOOLS = ('cron', 'schedul', 'automation')
_DELAYING_TOOLS = (*_SCHEDULING_TOOLS, 'wakeup', 'trigger', 'send_prompt')
_TEXT_ARGUMENTS = ('prompt', 'message', 'text')
_JSON_TEXT = r'"(?:prompt|message|text)"\s*:\s*("(?:[^"\\]|\\.)*")'
_KEPT = 500

_IMMEDIATE = Marks('passed-prompts')  # each comes once, and before its sender's turn ends
# The others, with how often each may come, and where.
_SENT = Values('sent-prompts', str)
_ONCE, _IN_THIS_SESSION, _IN_ANY_SESSION = 'once', 'in this session', 'in any session'


def in_call(call: ToolCall) -> list[str]:
    """Each text that may arrive as a prompt."""
    event = call.event
    if event.may_send_prompt():
        texts = [event.arguments.get(name) for name in _TEXT_ARGUMENTS]
        return [text for text in texts if isinstance(text, str)]
    if _writes_schedule(call):
        written = [text for edit in event.edits for text in edit.new_texts()]
        return list(_in_json([*written, event.command or '']))
    commands = call.reading.commands if call.reading else []
    senders = list(filter(_is_sender, commands))
    if not senders:
        return []
    if '|' in (event.command or ''):
        earlier = commands[: commands.index(senders[-1])]
        senders += [command for command in earlier if command.words[0] in ('echo', 'printf')]
    words = [word for command in senders for word in _operands(command)]
    words += _here_texts(event.command or '')
    return [*words, *_in_json([*words, event.command or ''])]


def note(call: ToolCall) -> None:
    texts = filter(str.strip, in_call(call)[:_KEPT])
    keys = list(map(prompts.fingerprint, texts))
    if not keys:
        return
    if _may_come_later(call):
        recurrence = _recurrence(call)
        for key in keys:
            _SENT.write(call.session, key, recurrence)
        _SENT.keep_latest(call.session, _KEPT)
    else:
        for key in keys:
            _IMMEDIATE.mark(call.session, key)


def forget_immediate(session: Session) -> None:
    _IMMEDIATE.clear(session)


def take(session: Session, prompt: str) -> bool:
    """Whether an agent of any session here has sent this."""
    key = prompts.fingerprint(prompt)
    for sender in (session, *session.others()):
        if _IMMEDIATE.remove(sender, key):
            return True
        recurrence = _SENT.read(sender, key)
        if recurrence == _ONCE:
            _SENT.remove(sender, key)
            return True
        if recurrence == _IN_ANY_SESSION or (recurrence and sender is session):
            return True
    return False


def _writes_schedule(call: ToolCall) -> bool:
    return any(path.endswith(prompts.SCHEDULE_FILE) for path in call.written_anywhere())


def _may_come_later(call: ToolCall) -> bool:
    """A client that runs in the foreground gets its prompt at once, as a sub-agent does."""
    if _writes_schedule(call) or call.event.in_background:
        return True
    if not call.reading:
        return any(word in call.event.client_tool.lower() for word in _DELAYING_TOOLS)
    senders = filter(_is_sender, call.reading.commands)
    is_queued = any(not _is_client(each) or 'queue' in each.words for each in senders)
    return is_queued or bool(call.reading.background)


def _recurrence(call: ToolCall) -> str:
    if _writes_schedule(call):
        return _IN_ANY_SESSION
    event = call.event
    name = event.client_tool.lower()
    if not any(word in name for word in _SCHEDULING_TOOLS) or 'wakeup' in name:
        return _ONCE
    if event.arguments.get('recurring') is False:
        return _ONCE
    if event.arguments.get('durable'):
        return _IN_ANY_SESSION
    return _IN_THIS_SESSION


def _is_sender(command: Command) -> bool:
    if _is_client(command):
        return not any(word in prompts.CHORES for word in command.words[1:2])
    if command.words[0] in _TYPISTS:
        return any(word in TYPING_WORDS for word in command.words)
    if command.words[0] in ('curl', 'wget'):
        return any(route in word for word in command.words for route in prompts.SERVER_ROUTES)
    if our_calls.verb(command):
        return our_calls.verb(command) == 'intercept'
    if not command.words[0].endswith(('sh', 'python', 'python3')):
        return False
    is_launch = any(word.endswith(_LAUNCHERS) for word in command.words[:6])
    return is_launch and any(word.endswith(clients.NAMES) for word in command.words)


def _is_client(command: Command) -> bool:
    return our_calls.program_name(command.words[0]).removesuffix('.cmd') in prompts.PROGRAMS


def _operands(command: Command) -> Iterator[str]:
    for word in command.words[1:]:
        if command.words[0] in ('printf', 'screen'):
            yield word.replace('\\n', '\n')
        elif word.startswith('-'):
            _, _, value = word.partition('=')
            yield value
        else:
            yield word
    if command.words[0] == 'echo' or _is_client(command):
        # Some take all their last words for one text.
        yield ' '.join(command.words[1:])
        yield ' '.join(command.words[-2:])


def _here_texts(line: str) -> Iterator[str]:
    """The start of each here-document and here-string."""
    for rest in line.split('<<')[1:]:
        this_line, _, body = rest.partition('\n')
        if rest.startswith('<'):
            yield this_line[1:].strip().strip('\'"')
        else:
            yield body


def _in_json(texts: list[str]) -> Iterator[str]:
    import json
    import re

    for text in texts:
        for quoted in re.findall(_JSON_TEXT, text):
            try:
                yield json.loads(quoted, strict=False)
            except ValueError:
                continue
