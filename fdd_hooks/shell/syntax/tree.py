"""The tree that a shell line is parsed into."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.streams import Origin

    # A plain `str` is unquoted text, where braces and globs are live.
    Word = list['str | Quoted | Parameter | Substitution | Computed | Array']

SPECIAL_PARAMETERS = '@*#?-$!0123456789'
# The operators of `${…}`.
DEFAULTS = (':-', ':=', ':+', ':?', '-', '=', '+', '?')
EDITS = ('##', '#', '%%', '%', '//', '/#', '/%', '/')
CASES = ('^^', '^', ',,', ',')


class ParseError(Exception):
    """Bash would refuse the text at this point."""


class Quoted:
    def __init__(self, text: str) -> None:
        self.text = text


class Parameter:
    """`$name`, or `${PREFIX name [index] OPERATOR operand / replacement}`."""

    def __init__(self, name: str, quoted: bool, prefix: str = '') -> None:
        self.name = name
        self.quoted = quoted
        self.prefix = prefix
        self.index: Word | None = None
        self.operator = ''
        self.operand: Word = []
        self.replacement: Word = []


class Substitution:
    """`$(…)` or backticks, with kind `$`; or a process substitution, with kind `<` or `>`."""

    def __init__(self, kind: str, body: ShellNode, quoted: bool) -> None:
        self.kind = kind
        self.body = body
        self.quoted = quoted


class Computed:
    """Arithmetic, as text with substitutions in it."""

    def __init__(self, word: Word) -> None:
        self.word = word


class Array:
    """The `(a b)` of `name=(a b)`."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words


class Redirect:
    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target  # for a heredoc, its body
        self.origin: Origin | None = None


class ShellNode:
    """A command of any shape."""


class Simple(ShellNode):
    def __init__(self, line: int) -> None:
        self.line = self.end_line = line
        self.assignments: list[Word] = []
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []


class Series(ShellNode):
    """Commands joined by one of `;`, `|` and `&&`; or one command under `(`, `&` or `!`.

    In a series of kind `&&`, `operators` says whether `&&` or `||` precedes each later command.
    """

    def __init__(self, kind: str, nodes: list[ShellNode], operators: tuple[str, ...] = ()) -> None:
        self.kind = kind
        self.nodes = nodes
        self.operators = operators


class Compound(ShellNode):
    """A command that starts with a keyword, which is its kind.

    if            nodes are condition, body, condition, body…, and last any `else` body
    while, until  nodes are the condition and the body
    for           `name` takes each of the words; the one node is the body
    for ((        the same, but the one word is the header that counts `name`
    case          words are the subject and the patterns; nodes are the arms
    function      `name` is defined as the one node
    [[            words are expanded, and nothing else happens; arithmetic too
    >             the one node, with `redirects` around it
    """

    def __init__(
        self, kind: str, nodes: list[ShellNode], words: list[Word] | None = None, name: str = ''
    ) -> None:
        self.kind = kind
        self.nodes = nodes
        self.words = words or []
        self.name = name
        self.redirects: list[Redirect] = []
        self.arms: list[list[Word]] = []  # of a `case`: the patterns of each


def is_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


def is_assignment(word: Word) -> bool:
    """Whether the word starts `name=`, `name+=` or `name[index]=`."""
    head = word[0] if word else None
    if not isinstance(head, str):
        return False
    name, equals, _ = head.partition('=')
    name, bracket, _ = name.partition('[')
    if bracket:
        closed = any(isinstance(part, str) and (']=' in part or ']+=' in part) for part in word)
        return closed and is_name(name)
    return bool(equals) and is_name(name.removesuffix('+'))
