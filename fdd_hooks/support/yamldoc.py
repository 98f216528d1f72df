"""Read YAML into nodes that keep their position and whose text is never retyped, and write it.

PyYAML's own composer gives nothing for a file with one error, and has no limits.
So the nodes are built from its events.
"""

from __future__ import annotations

import bisect
import re
import sys
from dataclasses import dataclass, field
from typing import Any

import yaml

from fdd_hooks.support import yaml_advice
from fdd_hooks.support.errors import FileError

MAX_DEPTH = 50  # in our own files
MAX_VALUES = 100_000  # in our own files, counted with the aliases expanded

_MAX_MERGED_PAIRS = 1_000_000  # a chain of `<<` keys grows quadratically
_PARSER = getattr(yaml, 'CBaseLoader', yaml.BaseLoader)
_CONTROL = re.compile('[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]')
_BLANKED = re.compile('[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]')


@dataclass(eq=False, repr=False)  # aliases can make its text huge
class Node:
    """A text, a list or a map. The parts that it lacks are empty."""

    kind: str  # text, list or map; `parse_foreign` can also give an alias
    line: int
    column: int = 0
    start: int = 0  # this and `end` index the source
    end: int = 0
    tag: str | None = None
    text: str = ''
    source: str = ''  # a text as the file spells it
    style: str = ''  # of a text: empty if plain, else its quote or block sign
    is_flow: bool = False  # a list or map in brackets
    items: list[Node] = field(default_factory=list)
    pairs: list[tuple[Node, Node]] = field(default_factory=list)  # duplicate keys included
    members: dict[str, Node] = field(default_factory=dict)  # of duplicate keys, the last counts
    data: Any = ''  # the same as plain strings, lists and dicts
    size: int = 1

    @property
    def is_blank(self) -> bool:
        return self.kind == 'text' and not self.style and self.text.lower() in ('', '~', 'null')

    def get(self, *keys: str) -> Node:
        """The node at a path of keys, or a blank one."""
        node = self
        for key in keys:
            node = node.members.get(key, BLANK)
        return node


BLANK = Node('text', 1)


def parse(source: str, path: str, first_line: int = 1, max_values: int = MAX_VALUES) -> Node:
    """The one document of a pit, config or ack. `source` starts at `first_line` of its file."""
    builder = _StrictBuilder(source, path, first_line)
    builder.max_values = max_values
    if odd := _CONTROL.search(source):
        message = f'it holds the control character {odd[0]!a}. Remove it.'
        raise FileError(path, builder.line_at(odd.start()), message)
    builder.build()
    return builder.only([root for root in builder.documents if not root.is_blank])


def parse_foreign(source: str, path: str, *, as_written: bool = False) -> Node:
    """The one document of another tool's file. `as_written` expands no alias and no `<<` key."""
    builder = _Builder(source, path)
    builder.expands = not as_written
    if odd := yaml.reader.Reader.NON_PRINTABLE.search(source):
        message = 'a character is not UTF-8 text. Save the file as UTF-8.'
        raise FileError(path, builder.line_at(odd.start()), message)
    builder.build()
    return builder.only(builder.documents)


def salvage(source: str, path: str = '') -> tuple[list[Node], FileError | None]:
    """Every document of another tool's file, up to the error that stopped the reading, if any."""
    builder = _ForgivingBuilder(_BLANKED.sub(' ', source.removeprefix('\ufeff')), path)
    try:
        builder.build()
    except FileError as error:
        return builder.documents, error
    return builder.documents, None


def load_typed(source: str, path: str) -> Any:
    """The value as a tool built on PyYAML gets it, with numbers, booleans and dates."""
    try:
        return yaml.safe_load(source)
    except (yaml.YAMLError, ValueError) as error:
        raise _Builder(source, path).syntax_error(error) from None


def dump(value: object) -> str:
    """YAML in which every text reads back unchanged, here and in other tools."""
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)


def dump_flow(value: object) -> str:
    """In flow style, with quotes round any text that would be read as something else."""
    in_brackets = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return in_brackets.strip()[1:-1]


def dump_quoted(text: str, *, ascii_only: bool) -> str:
    """On one line, in double quotes."""
    dumped = yaml.safe_dump(
        text, default_style='"', allow_unicode=not ascii_only, width=sys.maxsize
    )
    return dumped.strip()


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, data: str) -> yaml.ScalarNode:
        data = data.encode('utf-8', 'replace').decode()
        style = None
        if not data.isprintable():
            style = '"'  # escaped, no line of it can be taken for the end of the front matter
        elif '\\' in data or data.lower() in ('null', '~'):
            style = "'"
        return self.represent_scalar('tag:yaml.org,2002:str', data, style)


_Dumper.add_representer(str, _Dumper.represent_text)


class _Builder:
    """Accepts valid YAML with any tags. An alias is the same object as its anchor's node."""

    max_depth = 100
    max_values = float('inf')
    expands = True

    def __init__(self, source: str, path: str, first_line: int = 1) -> None:
        self.source = source
        self.path = path
        self.first_line = first_line
        self.line_ends = [match.start() for match in re.finditer('\n', source)]
        self.offset = int(source.startswith('\ufeff'))  # only one of PyYAML's parsers counts it
        self.events = yaml.parse(source[self.offset :], _PARSER)
        self.anchors: dict[str, Node] = {}
        self.documents: list[Node] = []
        self.merged_pairs = 0

    def build(self) -> None:
        try:
            for event in self.events:
                if isinstance(event, yaml.NodeEvent):
                    self.add(event, self.documents, 0)
        except (yaml.YAMLError, ValueError) as error:
            raise self.syntax_error(error) from None

    def only(self, documents: list[Node]) -> Node:
        if not documents:
            return Node('text', self.first_line)
        if len(documents) > 1:
            raise self.error(documents[1], 'a second YAML document starts. Remove the `---`.')
        return documents[0]

    def add(self, event: Any, siblings: list[Node], depth: int) -> None:
        node = self.node(event)
        if node.kind == 'alias':
            siblings.append(self.resolve(node))
            return
        siblings.append(node)
        if node.kind != 'text':
            children: list[Node] = []
            try:
                self.read_children(node, children, depth)
            finally:  # what came before an error is kept
                self.fill(node, children)
        if event.anchor:
            self.anchors[event.anchor] = node

    def node(self, event: Any) -> Node:
        start = self.offset + event.start_mark.index
        node = Node('text', self.line_at(start))
        node.start = start
        node.end = self.offset + event.end_mark.index
        node.column = event.start_mark.column
        if isinstance(event, yaml.AliasEvent):
            node.kind = 'alias'
            node.text = event.anchor or ''
            return node
        node.tag = event.tag
        if isinstance(event, yaml.ScalarEvent):
            node.text = node.data = event.value
            node.style = event.style or ''
            node.source = self.source[node.start : node.end]
        else:
            node.kind = 'list' if isinstance(event, yaml.SequenceStartEvent) else 'map'
            node.is_flow = bool(event.flow_style)
        return node

    def resolve(self, alias: Node) -> Node:
        if not self.expands:
            return alias
        if alias.text not in self.anchors:
            raise self.error(alias, yaml_advice.STRAY_ALIAS)
        return self.anchors[alias.text]

    def read_children(self, node: Node, children: list[Node], depth: int) -> None:
        if depth >= self.max_depth:
            message = f'values are nested more than {self.max_depth} deep. Flatten them.'
            raise self.error(node, message)
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                assert event.end_mark
                node.end = self.offset + event.end_mark.index
                return
            self.add(event, children, depth + 1)
            node.size += children[-1].size
            if node.size > self.max_values:
                raise self.error(
                    self.node(event), yaml_advice.too_many_values(int(self.max_values))
                )

    def fill(self, node: Node, children: list[Node]) -> None:
        if node.kind == 'list':
            node.items = children
            node.data = [item.data for item in children]
            return
        node.pairs = list(zip(children[::2], children[1::2], strict=False))
        if self.expands:
            node.pairs = self.merged(node.pairs)
        node.members = {key.text: value for key, value in node.pairs}
        node.data = {key.text: value.data for key, value in node.pairs}

    def merged(self, pairs: list[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
        """Apply `<<` keys. What the map says itself wins."""
        result = []
        merges = []
        for key, value in pairs:
            if key.text == '<<' and value.kind != 'text':
                merges.append(value)
            else:
                result.append((key, value))
        taken = {key.text for key, _ in result}
        for merge in self.strongest_first(merges):
            for base in merge.items or [merge]:
                self.merged_pairs += 1 + len(base.pairs)
                if self.merged_pairs > _MAX_MERGED_PAIRS:
                    return result
                result += [(key, value) for key, value in base.pairs if key.text not in taken]
                taken.update(base.members)
        return result

    def strongest_first(self, merges: list[Node]) -> list[Node]:
        return merges[::-1]  # as PyYAML takes several `<<` keys

    def line_at(self, index: int) -> int:
        # A mark's own line also counts Unicode line separators, which git does not.
        index = min(index, len(self.source) - 1)
        return self.first_line + bisect.bisect_left(self.line_ends, index)

    def error(self, node: Node, message: str) -> FileError:
        return FileError(self.path, node.line, message)

    def syntax_error(self, error: Exception) -> FileError:
        line = self.first_line
        problem = str(error).partition('\n')[0]
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            line = self.line_at(self.offset + error.problem_mark.index)
            problem = str(error.problem)
        return FileError(self.path, line, f'this is not valid YAML ({problem}). Fix it.')


class _ForgivingBuilder(_Builder):
    def resolve(self, alias: Node) -> Node:
        return self.anchors.get(alias.text, BLANK)


class _StrictBuilder(_Builder):
    """Also refuses what the author of a pit cannot have meant, and names the likely fix."""

    max_depth = MAX_DEPTH

    def node(self, event: Any) -> Node:
        node = super().node(event)
        if node.tag and not re.fullmatch(r'tag:yaml.org,2002:\w+', node.tag):
            raise self.error(node, yaml_advice.STRAY_TAG)
        return node

    def strongest_first(self, merges: list[Node]) -> list[Node]:
        return merges  # stored pits rely on this order

    def syntax_error(self, error: Exception) -> FileError:
        if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
            return super().syntax_error(error)
        problem, context = error.problem or '', error.context or ''
        mark = error.problem_mark
        if error.context_mark and yaml_advice.is_unclosed(problem, context):
            mark = error.context_mark
        index = self.line_at(self.offset + mark.index) - self.first_line
        index, message = yaml_advice.explain(self.source, index, problem, context)
        return FileError(self.path, self.first_line + index, message)
