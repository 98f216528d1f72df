"""What the reader of shell lines reports."""

from __future__ import annotations

from fdd_hooks.support import watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Match

    from fdd_hooks.support.patterns import Pattern

    Search = Callable[[str, int], Match[str] | None]
    Spans = list[tuple[int, int]]

# Stands for a value that only running the line would reveal. No real word can hold it.
UNKNOWN = '\0'
# The path that `mktemp -d` prints. It is unknown too, but no work can be there yet.
TEMP_FOLDER = f'{UNKNOWN}mktemp{UNKNOWN}'

# How a condition comes out. Only running the line would settle an open one. An assumed one, such
# as whether the command before `&&` succeeds, is taken to let each of its branches run.
HOLDS, FAILS, OPEN, ASSUMED = 'holds', 'fails', 'open', 'assumed'


def opposite(outcome: str) -> str:
    return {HOLDS: FAILS, FAILS: HOLDS}.get(outcome, outcome)


def both(first: str, second: str) -> str:
    return next((each for each in (FAILS, OPEN, ASSUMED) if each in (first, second)), HOLDS)


class Command:
    """One program that the line runs."""

    def __init__(
        self,
        words: list[str],
        cwd: str | None,
        env: dict[str, str],
        line: int,
        end_line: int,
        requires: tuple[Command, ...] = (),
    ) -> None:
        self.words = words  # expanded, without the wrappers
        self.cwd = cwd  # the folder acted on, after `cd` and `git -C`; None if unknown
        self.env = env  # what the line itself sets or exports for it
        self.line = line  # counted from 1
        self.end_line = end_line
        self.requires = requires  # it runs only if these succeeded, as after `&&`
        self.wrappers: list[tuple[list[str], int]] = []  # each with how many words are its own
        self.body: str | None = None  # what its `--body-file` holds as it starts
        self.branch: str | None = None  # for a push: the one that is checked out by then
        self.start_point: str | None = None  # what the line made that branch from, if it did
        self.touches: Callable[[str], bool] | None = None  # a commit or a push, of a folder
        self.deleted: list[str] | None = None  # what `find -delete` finds, in place of operands
        self.is_captured = False  # its output goes to `$(...)`, /dev/null or a PowerShell redirect
        self.fallback_for: list[Command | None] = []  # the last one before each `||` it follows
        self.branches: list[object] = []  # of `if`, `case` and `||`; the same for all in one
        self.end = 0  # how many of the line's commands have started by the time that it ends


class CommandText:
    """One spelling of a command, or of a pipeline from that command on, to try patterns on."""

    def __init__(self, command: Command, text: str, find_spans: Callable[[], Spans]) -> None:
        self.command = command
        self.text = text
        self.find_spans = find_spans  # where a match may start; few command texts ever need it
        self._spans: Spans | None = None

    def matches(self, pattern: Pattern) -> bool:
        if not pattern.may_match(self.text.casefold()):
            return False
        search = pattern.compiled().search
        return watchdog.bounded(len(self.text), lambda: self.found_by(search))

    def found_by(self, search: Search) -> bool:
        """Whether a match starts in this text's own command, outside its literal arguments."""
        match = search(self.text, 0)
        if match is None:
            return False
        if self._spans is None:
            self._spans = self.find_spans()
        for start, end in self._spans:
            if match.start() < start:
                match = search(self.text, start)
                if match is None:
                    return False
            if match.start() < end:
                return True
        return False


class Write:
    """A file that the line creates, updates or deletes."""

    def __init__(
        self,
        op: str,
        path: str,
        position: int,
        text: str | None = None,
        appends: bool = False,
        restores: bool = False,
    ) -> None:
        self.op = op  # create, update or delete
        self.path = path  # absolute, with links resolved as the operation would
        self.position = position  # how many of the line's commands come before the writer
        self.text = text  # what is written, where the line spells all of it out
        self.appends = appends
        self.restores = restores  # git puts back the version in the index or at HEAD
        self.is_sure = True  # not so if it depends on a condition in a loop or a script
        self.replaces: list[str] | None = None  # a file without any of these stays as it is
        self.load: Callable[[], bytes | None] | None = None  # the bytes, for a copy or from git
        self.origin: str | None = None  # the file on disk that it is a copy of


class Certainty:
    """Whether the place that is being read is reached when the line runs."""

    def __init__(self) -> None:
        self._branches: list[str] = []  # the outcome of each condition that it stands under
        self.jumps: set[str] = set()  # such as a `continue` before it that may have been taken

    def is_sure(self) -> bool:
        return not self.jumps and OPEN not in self._branches and FAILS not in self._branches

    def under(self, outcome: str) -> Certainty:
        """For a `with` around a branch."""
        self._branches.append(outcome)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._branches.pop()

    def jump(self, keyword: str) -> None:
        if FAILS not in self._branches and self._branches[-1:] != [ASSUMED]:
            self.jumps.add(keyword)

    def land(self, keyword: str, before: set[str]) -> None:
        """Here ends what the keyword leaves. `before` holds the jumps as that began."""
        if keyword not in before:
            self.jumps.discard(keyword)


class RecursiveSearch:
    """A read of the files below a folder, as by `grep -r`."""

    def __init__(
        self,
        folder: str,
        pattern: str | Callable[[], str | None] | None = None,
        hidden: bool = True,
        ignored: bool = True,
        include: tuple[str, ...] = (),
        exclude: tuple[str, ...] = (),
    ) -> None:
        self.folder = folder  # absolute
        self._pattern = pattern
        self.hidden = hidden  # whether it reads dotfiles
        self.ignored = ignored  # whether it reads what git ignores
        self.include = include  # globs; one without a slash names a file or folder anywhere
        self.exclude = exclude
        self.tracked_only = False  # as for `git grep`

    @property
    def pattern(self) -> str | None:
        """A Python regex for the lines shown; None if any may be. Few searches ever need it."""
        if callable(self._pattern):
            self._pattern = self._pattern()
        return self._pattern


class GitDiff(RecursiveSearch):
    """Which files it shows takes a question to git, which only a rule on reading is worth."""

    def __init__(
        self,
        folder: str,
        verb: str,
        args: list[str],
        earlier: list[Command],
        is_shown: Callable[[], bool],
    ) -> None:
        super().__init__(folder)
        self.verb = verb  # diff, show or log
        self.args = args
        self.earlier = earlier  # the commands of the line that come before it
        self.is_shown = is_shown  # the rest of the line may discard the output


def is_literal(pattern: str) -> bool:
    """Whether it is plain text in every dialect, which spares the import of `re`."""
    return all(char.isalnum() or char in ' _-,:;=/@#%!"' for char in pattern)


class Surroundings:
    """What the caller knows about the place where a line runs. These are the defaults."""

    is_zsh = False  # the user's shell is; an agent may run its lines in that or in another
    is_past = False  # the line ran earlier, so a file that it names may have gone since

    def variables(self) -> dict[str, str]:
        """Those that the shell starts with, as far as they are known."""
        return {}

    def matters(self, folder: str) -> bool:
        """Whether anything at or below a folder is of interest. If not, it may be left out."""
        return True

    def shown_below(self, folder: str, program: str) -> list[str] | None:
        """The files of interest in a large folder, if this program prints them; None for all.

        Each is named from the folder.
        """
        return None

    def changed_below(self, folder: str, copy: str | None = None) -> list[str] | None:
        """The same, if the folder is removed, or copied to a new folder."""
        return None

    def is_scratch(self, path: str) -> bool:
        """Whether a script on disk is to be read when the line runs it."""
        return False

    def is_same_place(self, first: str, second: str, earlier: list[Command]) -> bool:
        """Whether two paths are one file in two worktrees, after these commands."""
        return False

    def branch_in(self, folder: str, earlier: list[Command]) -> str | None:
        """The branch that is checked out there after these commands, if that is known."""
        return None


class Reading:
    """All that a line does, in the order it does it."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.command_texts: list[CommandText] = []
        self.writes: list[Write] = []
        self.blind_writes: set[int] = set()  # the positions of writes to a path that is unknown
        self.reads: list[str] = []  # absolute paths of files whose content is read
        self.searches: list[RecursiveSearch] = []
        self.proven: list[Command] = []  # these succeeded if the whole line did
        self.background: list[Command] = []  # these may still run when the line has ended
        self.repeated: set[Command] = set()  # in a loop whose rounds cannot be counted
        self.gave_up: str | None = None  # the limit that stopped the reader, in words
