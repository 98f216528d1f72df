"""What flows between commands, worked out only if a later command depends on it."""

from __future__ import annotations

from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.limits import Budget

# A real NUL, as from `find -print0`. The character itself is taken by UNKNOWN.
NUL = '\ud800'
BLANKS = ' \t\n'  # what separates the fields of a stream, unless `IFS` is set
MAX_CHOICES = 8  # of the outputs or values that branches leave


class Origin:
    """Where the text of a nested script lies in the script around it."""

    def __init__(self, first: int, last: int, folds: tuple[int, ...] = ()) -> None:
        self.first = first
        self.last = last
        self.folds = folds  # the nested lines from which a continuation was taken out


class Stream:
    """A command's input or output. Its text holds UNKNOWN for each part that is not known."""

    def __init__(
        self,
        source: str | Callable[[], str] = UNKNOWN,
        spelled: bool = False,
        origin: Origin | None = None,
    ) -> None:
        self._source = source
        self._consumed = 0
        self.is_piped = source != UNKNOWN  # a command or a redirect of the line feeds it
        self.spelled = spelled  # the line itself holds the text
        self.origin = origin
        self.choices: tuple[Stream, ...] = ()  # what each branch prints, where only one is run
        self.path: str | None = None  # the file that it is, for an archive that is piped
        self.load: Callable[[], bytes | None] | None = None  # its bytes, if git has them
        # For a list of files: the same with only those of interest, if this program prints them.
        self.narrowed: Callable[[str], str | None] | None = None

    def text(self) -> str:
        return self._whole()[self._consumed :]

    def take(self, delimiter: str) -> str | None:
        """Consume one record, as `read` does; None when there is none left."""
        text, start = self._whole(), self._consumed
        if start >= len(text):
            return None
        end = text.find(delimiter, start)
        if end < 0:
            end = len(text)
        self._consumed = end + 1
        return text[start:end]

    def _whole(self) -> str:
        if not isinstance(self._source, str):
            # `cat a > a` asks for its own result, and must find it unknown.
            produce, self._source = self._source, UNKNOWN
            self._source = produce()
        return self._source


def joined(streams: list[Stream], budget: Budget) -> Stream:
    if len(streams) == 1:
        return streams[0]

    def text() -> str:
        texts = [stream.text() for stream in streams]
        budget.spend_text(sum(map(len, texts)))
        return ''.join(texts)

    return Stream(text, all(stream.spelled for stream in streams))
