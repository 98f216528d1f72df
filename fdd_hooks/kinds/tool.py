"""tool: object to an agent's call of an MCP, web or other tool."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import fields
from fdd_hooks.facts import Call, Facts
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.shared import order, tool_arguments, tool_names
from fdd_hooks.model import Finding
from fdd_hooks.support import text
from fdd_hooks.support.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.kinds.kind import Prefilter
    from fdd_hooks.kinds.shared.example_case import ExampleCase


class Tool(order.Precondition):
    title = 'tool calls'
    summary = 'An agent never makes this call of an MCP, web or other tool.'
    required = (('tools',),)
    needs = ('call',)
    flag = '--tools'
    main_field = 'tools'
    example_form = 'a tool and its arguments, as in `mcp:db/query {"sql": "select 1"}`'
    gates = ('agent',)
    goes_by_working_folder = True

    tools = fields.NameGlobs(
        "mcp:SERVER/TOOL, web-fetch, web-search, shell or a client's",
        stricter=fields.with_more,
        agents_only=True,
    )
    arguments = fields.NamedRegexes(
        'only if each of these arguments matches', stricter=fields.neither_way
    )
    unless_arguments = fields.NamedRegexes(
        'allowed if each of these arguments matches', stricter=fields.neither_way
    )

    def describe(self) -> str:
        words = f'{shared.verb(self)} a call of {shared.listed(self.tools)}'
        if self.arguments:
            words += f' where {_conditions(self.arguments)}'
        if self.unless_arguments:
            words += f', except where {_conditions(self.unless_arguments)}'
        return words + shared.in_folder(self) + order.describe(self)

    def judge(self, facts: Facts) -> Iterator[Finding]:
        use = facts.call.tool if facts.call else None
        entries, is_narrowed = self.tools, bool(self.arguments)
        name = use and tool_names.first_match(entries, use.names, is_narrowed=is_narrowed)
        if not use or not name:
            return
        assert facts.call
        for arguments in use.argument_sets:
            if not _is_ruled_out(self, arguments) or _is_elsewhere(self, facts.call, arguments):
                continue
            if (unmet := order.unmet_precondition(self, facts.call)) is not None:
                detail = _detail(self, name, arguments)
                finding = Finding(self.trigger, None, detail, next_step=unmet or _next_step(self))
                finding.tool = name
                yield finding

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from order.errors(self)
        for message in tool_names.errors(self.tools):
            yield 'tools', message

    def doubts(self) -> Iterator[tuple[str, str]]:
        yield from order.doubts(self)
        for message in tool_names.doubts(self.tools):
            yield 'tools', message
        if 'agent' not in self.trigger.gates:
            yield 'gates', 'only an agent calls tools, so this would never fire. Remove `gates`.'
        if self.trigger.exclude:
            yield 'exclude', '`exclude` is about files, not tools. Use `unless_arguments`.'

    def prefilter(self) -> list[Prefilter]:
        return tool_names.prefilters(self.tools)

    def judges_turns(self) -> bool:
        return False

    def can_judge(self, case: ExampleCase) -> bool:
        return case.tool is not None or case.command is not None

    def case_of_text(self, example: str) -> ExampleCase | None:
        from fdd_hooks.kinds.shared import example_case

        use = example_case.tool_use(example)
        return example_case.ExampleCase(tool=use) if use else None


def _is_elsewhere(rule: Tool, call: Call, arguments: dict[str, object]) -> bool:
    folder = rule.trigger.pit.within
    if not folder:
        return False
    from fdd_hooks.kinds.shared import working_folder

    return not working_folder.is_about(folder, call, arguments)


def _is_ruled_out(rule: Tool, arguments: dict[str, object]) -> bool:
    conditions = rule.arguments.items()
    if not all(tool_arguments.has_match(arguments, *each) for each in conditions):
        return False
    exemptions = rule.unless_arguments.items()
    proofs = [tool_arguments.is_all_match(arguments, *each) for each in exemptions]
    return not proofs or not all(proofs)


def _detail(rule: Tool, name: str, arguments: dict[str, object]) -> str:
    detail = name
    if isinstance(url := arguments.get('url'), str):  # one call may fetch several
        detail += f' {text.shorten(url, 200)}'
    if rule.arguments:
        detail += f', where {_conditions(rule.arguments)}'
    return detail


def _next_step(rule: Tool) -> str:
    if rule.unless_arguments:
        return f'It is allowed where {_conditions(rule.unless_arguments)}.'
    if rule.trigger.action == 'block':
        return 'Do not work around this rule.'
    return ''


def _conditions(patterns: dict[str, Pattern]) -> str:
    return ' and '.join(f'`{name}` matches /{each.typed}/' for name, each in patterns.items())


KIND = Tool
