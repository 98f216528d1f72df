"""The unified event that a client's payload becomes, and the decision that goes back."""

from __future__ import annotations

from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from fdd_hooks.model import Finding
    from fdd_hooks.support.fast_json import JsonObject

SESSION_START = 'session.start'
SESSION_END = 'session.end'
TURN_START = 'agent.start'
TURN_END = 'agent.complete'
BEFORE_TOOL = 'tool.call.before'
AFTER_TOOL = 'tool.call.after'
COMPACTION = 'compaction'  # ours alone: scripts do not see it
SUB_AGENT_START = 'sub-agent.start'  # likewise

_CARRY_CONTEXT = (SESSION_START, SUB_AGENT_START, TURN_START, BEFORE_TOOL, AFTER_TOOL)
# A tool with one of these in its name may have its text come back as a prompt.
_PROMPTING_TOOLS = (
    *('cron', 'schedul', 'wakeup', 'automation', 'trigger'),
    *('sendmessage', 'send_message', 'send_input', 'send_prompt', 'write_agent'),
)
_MOST_CUTS = 64
_STRENGTH = {'allow': 0, 'ask': 1, 'deny': 2}


class Edit:
    """What an edit tool is about to do to one file."""

    __slots__ = ('content', 'deletes', 'hunks', 'moved_from', 'original', 'path', 'replaces_all')

    def __init__(self, path: str, content: str | None = None, *, deletes: bool = False) -> None:
        self.path = path
        self.content = content  # the whole new text, or else the hunks say
        self.deletes = deletes
        self.hunks: list[tuple[str, str]] = []  # old text and what replaces it, top to bottom
        self.replaces_all = False
        self.moved_from: str | None = None
        self.original: bytes | None = None  # in a replay, where the disk no longer has it

    def new_texts(self) -> list[str]:
        return [self.content or '', *(new for _, new in self.hunks)]


class Event:
    """One step of an agent's session. The client that sent it fills in the fields."""

    def __init__(self, name: str, payload: JsonObject) -> None:
        self.name = name
        self.payload = payload  # only its client may look inside
        self.is_about_tool = name in (BEFORE_TOOL, AFTER_TOOL)
        self.session = ''
        self.sub_agent = ''
        self.call_id = ''  # the payload's `tool_use_id`, if the hook after the call may be skipped
        self.cwd = ''
        self.prompt = ''
        self.client_tool = ''  # as the client names it
        self.tool = ''  # shell, write, edit, read or search; else the client's name
        self.arguments: JsonObject = {}
        self.shared_names: list[str] = []  # as a `tool` pit spells it for every client
        self.urls: list[str] = []  # what a web-fetch asks for
        self.command: str | None = None
        self.is_powershell = False  # the command is; else it is for a shell like bash
        self.edits: list[Edit] = []
        self.missing_texts: list[str] = []  # the keys at which an edit's text should have been
        self.paths: list[str] = []  # what a tool reads, or where it searches
        self.search: str | None = None  # the pattern of a search that shows the files' lines
        self.search_glob = ''
        self.searches_ignored = False  # the search reads what git ignores too
        self.found: list[str] = []  # the files in a search's result
        # A function where it is slow to find out.
        self.success: bool | Callable[[], bool | None] | None = False
        self.has_returned = False  # the tool gave its result, however its commands ended
        self.in_background = False  # the command goes on after its call has returned
        self.may_outlive_turn = False  # the command may do so with no event to say it
        self.has_background_work: bool | None = None  # at a turn's end, if the client says
        # When the call with an id was over, in nanoseconds, if the client has a transcript.
        self.recorded_end: Callable[[str], int | None] | None = None
        self.is_notice = False  # a prompt from the client itself, not from the person
        self.joins_turn = False  # a prompt that the person typed in mid-turn
        self.is_replayed = False  # from a transcript or an example, so no process sent it
        self.implied_call: Event | None = None  # what a prompt runs, with no event of its own
        self.after_send_back = False
        self.lost_context = False  # the model no longer has what it was told
        self.starts_sub_agent = False  # for a client that does not mark a sub-agent's calls
        self.repeats_call = False  # an earlier event had it too, so only a denial is news
        self.can_ask = False
        self.may_be_unattended = False  # then the client denies what it would ask
        self.shows_messages = True  # else the model must pass them on to the person
        self.carries_context = name in _CARRY_CONTEXT

    @property
    def succeeded(self) -> bool | None:
        """After a tool: it ran to its end without an error. None if the client cannot say."""
        if callable(self.success):
            self.success = self.success()
        return self.success

    def fingerprint(self) -> str:
        """The same for each hook that this step is sent to."""
        return files.digest(repr(self.payload))

    def set_command(self, line: str, *, is_powershell: bool = False) -> None:
        self.tool = 'shell'
        self.command = line
        self.is_powershell = is_powershell
        self.shared_names = ['shell']

    def set_mcp(self, server: str, tool: str) -> None:
        """`server` is empty for a client that does not name it."""
        self.shared_names.append(f'mcp:{server.replace("/", "_")}/{tool.replace("/", "_")}')

    def set_joined_mcp(self, name: str, separator: str) -> None:
        """For SERVER and TOOL in one name. Either may hold the separator, so each cut counts."""
        parts = name.split(separator)
        for cut in range(1, min(len(parts), _MOST_CUTS)):
            self.set_mcp(separator.join(parts[:cut]), separator.join(parts[cut:]))

    def set_web_fetch(self, urls: list[str]) -> None:
        self.shared_names = ['web-fetch']
        self.urls = urls

    def set_web_search(self) -> None:
        self.shared_names = ['web-search']

    def tool_names(self) -> list[str]:
        return [*self.shared_names, self.client_tool] if self.client_tool else self.shared_names

    def set_read(self, paths: list[str]) -> None:
        self.tool = 'read'
        self.paths = paths

    def set_search(self, folder: str, pattern: str | None = None, glob: str = '') -> None:
        self.tool = 'search'
        self.paths = [folder or '.']
        self.search = pattern
        self.search_glob = glob

    def set_edits(self, edits: list[Edit]) -> None:
        self.tool = 'edit'
        self.edits = edits
        if all(edit.content is not None for edit in edits):
            self.tool = 'write'

    def may_write_unseen(self) -> bool:
        """The tools that we know write nothing, or say what they write."""
        return self.tool not in ('read', 'search', 'edit', 'write')

    def may_send_prompt(self) -> bool:
        name = self.client_tool.lower()
        if name == 'task':  # OpenCode's resumes any session that it names, the person's too
            return bool(self.arguments.get('task_id'))
        return any(word in name for word in _PROMPTING_TOOLS)

    def names_allow(self) -> bool:
        """Whoever wrote it."""
        from fdd_hooks.clients import prompts

        return prompts.names_allow(prompts.persons_part(self.prompt) or '')

    def may_find_files(self) -> bool:
        """Whether the call's result may fill `found`."""
        line = self.command or ''
        return self.tool == 'search' or 'grep' in line or 'rg ' in line

    def add_shell_output(self, output: str) -> None:
        if self.command and self.may_find_files():
            self.add_grep_output(output[:100_000])

    def add_grep_output(self, output: str) -> None:
        """Each line starts with the file that it is from."""
        self.found += [line.partition(':')[0] for line in output.split('\n')[:500]]

    def edit_text(self, arguments: JsonObject, key: str) -> str:
        """Text that an edit must have. Without it, the edit is still judged by its path."""
        value = arguments.get(key)
        if isinstance(value, str):
            return value
        self.missing_texts.append(key)
        return ''

    def add_write(self, path: str, content: str) -> None:
        self.set_edits([Edit(path, content)])

    def add_replacement(self, path: str, old: str, new: str, everywhere: bool) -> None:
        self.tool = 'edit'
        if not self.edits:
            self.edits.append(Edit(path))
        self.edits[0].hunks.append((old, new))
        self.edits[0].replaces_all |= everywhere


class Question:
    """A reason to ask the person, with the findings that it tells of, if pits gave it."""

    __slots__ = ('findings', 'reason', 'script')

    def __init__(self, reason: str, findings: Sequence[Finding], script: str) -> None:
        self.script = script  # the script hook that asks, whose words may differ each time
        self.reason = reason
        self.findings = findings


class Decision:
    """The sum of what the pits and the scripts said. Deny beats ask beats allow."""

    __slots__ = ('context', 'for_sub_agent', 'messages', 'questions', 'reasons', 'verdict')

    def __init__(self) -> None:
        self.verdict = 'allow'
        self.reasons: list[str] = []
        self.questions: list[Question] = []  # that the person has not answered
        self.messages: list[str] = []  # for the person
        self.context: list[str] = []  # for the model
        self.for_sub_agent: list[str] = []  # context for the sub-agent that this call starts

    def object(
        self, verdict: str, reason: str, findings: Sequence[Finding] = (), *, script: str = ''
    ) -> None:
        self.verdict = max(self.verdict, verdict, key=_STRENGTH.__getitem__)
        self.reasons.append(reason)
        if verdict == 'ask':
            self.questions.append(Question(reason, findings, script))

    def withdraw(self, answered: list[Question]) -> None:
        """The verdict stays, since the other level may still ask."""
        reasons = [question.reason for question in answered]
        self.questions = [each for each in self.questions if each not in answered]
        self.reasons = [each for each in self.reasons if each not in reasons]

    def add(self, other: Decision) -> None:
        self.share_verdict(other)
        # What both say goes where the later has it, as a closing line must.
        self.reasons = [each for each in self.reasons if each not in other.reasons] + other.reasons
        self.messages = [each for each in self.messages if each not in other.messages]
        self.messages += other.messages
        self.context += [each for each in other.context if each not in self.context]
        self.for_sub_agent += other.for_sub_agent

    def share_verdict(self, other: Decision) -> None:
        self.verdict = other.verdict = max(self.verdict, other.verdict, key=_STRENGTH.__getitem__)

    def warn(self, text: str) -> None:
        self.messages.append(text)
        self.context.append(text)


def relayed(messages: list[str], told: list[str]) -> list[str]:
    """Context that has the model pass the messages on, less those that it is told anyway."""
    return [f'Tell the user: {message}' for message in messages if message not in told]
