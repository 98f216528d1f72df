"""The situation that one of a pit's examples describes. Nothing in it comes from the disk."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, replace

from fdd_hooks.facts import ToolUse
from fdd_hooks.kinds.shared import sized_examples
from fdd_hooks.model import OPERATIONS
from fdd_hooks.repo.change import Change, FileContent

_STEP = re.compile(
    r'(create|update|delete|read|on|run|say|commit|call-tool|pr-title|pr-labels|pr-body) +(\S.*)'
)
_WORDS = re.compile(r'[^./\'"]+ [^./]+')  # no path, as in `delete from users`
_TOOL_USE = re.compile(r'([^\s{]+)\s*(?:(\{.*)|(https?://\S+))?\s*', re.DOTALL)


@dataclass
class Edit:
    op: str
    path: str
    diff: list[str] = field(default_factory=list)  # each line starts with `+`, `-` or a space
    sizes: sized_examples.Sizes | None = None  # in place of the text

    def has(self, sign: str) -> bool:
        return any(line.startswith(sign) for line in self.diff)

    def text(self, sign: str) -> str:
        """The old text for `-`, and the new for `+`."""
        return ''.join(f'{line[1:]}\n' for line in self.diff if line[0] in (sign, ' '))

    def change(self) -> Change:
        before = [FileContent.of(self.text('-'))]
        after = FileContent.of(self.text('+'))
        if self.sizes:
            before = [sized_examples.file_of(self.sizes.old)]
            after = sized_examples.file_of(self.sizes.new)
        if self.op == 'create':
            return Change.between(self.path, [], after)
        if self.op == 'delete':
            return Change.between(self.path, before, None)
        if not (self.has('-') or self.has('+') or self.sizes):
            before = [after]  # it changed, in a way that the example does not spell out
        return Change.between(self.path, before, after)


@dataclass
class ExampleCase:
    edits: list[Edit] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    branch: str | None = None
    command: str | None = None
    steps: list[tuple[str, str]] = field(default_factory=list)  # each verb and its text, in order
    message: str | None = None
    tool: ToolUse | None = None
    request: dict[str, str] = field(default_factory=dict)  # a pull request's text, by part

    def paths(self) -> list[str]:
        return [*(edit.path for edit in self.edits), *self.reads]

    def in_folder(self, folder: str) -> ExampleCase:
        """With the folder in front of each path that lacks it."""

        def moved(path: str) -> str:
            return path if path.startswith(f'{folder}/') else f'{folder}/{path}'

        of_files = (*OPERATIONS, 'read')
        return replace(
            self,
            edits=[replace(edit, path=moved(edit.path)) for edit in self.edits],
            reads=list(map(moved, self.reads)),
            steps=[(verb, moved(rest) if verb in of_files else rest) for verb, rest in self.steps],
        )

    def adds_lines(self) -> bool:
        return any(edit.has('+') for edit in self.edits)

    def writes_a_file(self) -> bool:
        """Surely so, since `create table` and `delete user.name` may as well be text."""
        written = [edit.path for edit in self.edits if edit.op != 'delete']
        return any('.' in path or '/' in path for path in written)

    def facts_given(self) -> set[str]:
        """The facts that it says something about, as a kind's `needs` names them."""
        given = {
            'changes': self.edits,
            'files': self.edits,
            'branch': self.branch,
            'messages': self.message,
            'call': self.reads or self.command,
        }
        return {name for name, value in given.items() if value}


def of_steps(example: str) -> ExampleCase | None:
    """None unless every line is a step, or text under a step that writes a file."""
    case = ExampleCase()
    edit = None
    lines = example.split('\n')
    for number, line in enumerate(lines):
        if edit and line[:1] in '+- ':
            edit.diff.append(line or ' ')
            continue
        step = _STEP.fullmatch(line.rstrip())
        if step is None:
            return None
        verb, rest = step.groups()
        sizes = None
        if verb in ('create', 'update'):
            rest, sizes = _path_and_sizes(rest)
        if verb in (*OPERATIONS, 'read') and _WORDS.fullmatch(rest):
            return None
        edit = None
        case.steps.append((verb, _path(rest) if verb in (*OPERATIONS, 'read') else rest))
        if verb in OPERATIONS:
            edit = Edit(verb, _path(rest), sizes=sizes)
            case.edits.append(edit)
        elif verb == 'read':
            case.reads.append(_path(rest))
        elif verb == 'on':
            case.branch = rest
        elif verb == 'call-tool':
            case.tool = tool_use(rest)
            if case.tool is None:
                return None
        elif verb == 'pr-body':
            case.request['body'] = '\n'.join((rest, *lines[number + 1 :]))
            break
        elif verb.startswith('pr-'):
            case.request[verb.removeprefix('pr-')] = rest
        elif verb == 'run':
            case.command = rest
        elif verb == 'commit':
            case.message = '\n'.join((rest, *lines[number + 1 :]))
            break
    if all(verb == 'say' for verb, _ in case.steps):  # `say` is a program too, and a plain word
        return None
    return case


def tool_use(written: str) -> ToolUse | None:
    """A tool's name, then its arguments as a JSON object, or an address, or nothing."""
    match = _TOOL_USE.fullmatch(written)
    if match is None:
        return None
    try:
        arguments = json.loads(match[2] or '{}')
    except (ValueError, RecursionError):
        return None
    return ToolUse([match[1]], arguments, [match[3]] if match[3] else [])


def _path_and_sizes(written: str) -> tuple[str, sized_examples.Sizes | None]:
    """With no path before them, the words are no sizes."""
    path, sizes = sized_examples.split(written)
    return (path, sizes) if path else (written, None)


def _path(written: str) -> str:
    if len(written) > 2 and written[0] == written[-1] and written[0] in '\'"':
        written = written[1:-1]
    return '/'.join(part for part in written.replace('\\', '/').split('/') if part not in ('', '.'))
