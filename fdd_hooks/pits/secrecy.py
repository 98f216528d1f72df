"""Which files are secret here, so that nothing of their text is shown."""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.pits import layout, rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import files, masking, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from fdd_hooks.facts import Facts
    from fdd_hooks.model import Finding, Pit, Trigger
    from fdd_hooks.pits.rulebook import Rulebook

NOT_QUOTED = 'a line that may be secret'
_TOPICS = (
    *('secret', 'credential', 'password', 'private key', 'api key', 'access key'),
    *('api token', 'access token', 'auth token'),
)
_SHORTEST_VALUE = 8  # hiding a shorter one would garble the rest
_LARGEST_FILE = 256 * 1024
_NO_PUNCTUATION = str.maketrans('-_', '  ')


def withhold_quotes(findings: list[Finding], triggers: list[Trigger], facts: Facts) -> None:
    """A kind quotes a file as the whole detail of a scanned line, or else between backticks."""
    quoting = list(filter(_quotes_a_file, findings))
    if not quoting:
        return
    pits = {trigger.pit for trigger in triggers}
    denying = _denying(pits) + _denying_at(facts.history.root or os.curdir)
    is_secret: dict[str, bool] = {}
    for finding in quoting:
        path = finding.path
        assert path
        if path not in is_secret:
            is_secret[path] = _is_secret_path(path, denying) or _holds_key(path, facts)
        if is_secret[path] or _is_about_secrets(finding.pit):
            withhold_quote(finding)


def withhold_quote(finding: Finding) -> None:
    if not _quotes_a_file(finding):
        return
    if _is_whole_line(finding):
        finding.detail = NOT_QUOTED
    else:
        before, _, rest = finding.detail.partition('`')
        finding.detail = before + NOT_QUOTED + rest.rpartition('`')[2]
    _withhold_captures(finding)


def _withhold_captures(finding: Finding) -> None:
    """The next step shows `must_add` with its names filled in from the line."""
    template = finding.trigger.read(Requirements.must_add)
    filled, is_there, rest = finding.next_step.rpartition('/ to ')
    if template and is_there:
        start = filled.partition('/')[0]
        finding.next_step = f'{start}/{template.typed}/ to {rest}'


def masked_output(book: Rulebook, output: str) -> str:
    """A command may print what it read from its environment or from a secret file."""
    values = {value for name, value in os.environ.items() if _is_secret_variable(name, value)}
    for path in _secret_files(book):
        values.update(_values(text.decode(files.read(book.checkout.path(path)) or b'')))
    for value in sorted(values, key=len, reverse=True):
        if len(value) >= _SHORTEST_VALUE:
            output = output.replace(value, masking.MASK)
    return masking.mask(output)


def secret_test(root: str) -> Callable[[str], bool]:
    """Tells whether a path of this checkout is secret, by its name or by a pit."""
    denying = _denying_at(root)
    return lambda path: _is_secret_path(path, denying)


def _quotes_a_file(finding: Finding) -> bool:
    if finding.error or finding.is_notice or finding.path in (None, finding.pit.path):
        return False
    return _is_whole_line(finding) or '`' in finding.detail


def _is_whole_line(finding: Finding) -> bool:
    return bool(finding.line) and 'files' in kinds.of(finding.trigger).needs


def _denying(pits: Iterable[Pit]) -> list[Trigger]:
    triggers = [trigger for pit in pits for trigger in pit.triggers]
    return [trigger for trigger in triggers if kinds.of(trigger).denies_reading()]


def _denying_at(folder: str) -> list[Trigger]:
    """The team's and the person's, whichever of them are being judged."""
    pits = []
    if checkout := checkouts.find(os.path.realpath(folder)):
        pits += rulebook.load(checkout).hiding_pits()
    if os.path.isdir(layout.personal_folder()):
        from fdd_hooks.pits import personal

        book = personal.PersonalBook()
        pits += (book.in_checkout(checkout) if checkout else book).hiding_pits()
    return _denying(pits)


def _is_secret_path(path: str, denying: list[Trigger]) -> bool:
    return masking.is_secret_name(path) or any(kinds.of(each).covers(path) for each in denying)


def _holds_key(path: str, facts: Facts) -> bool:
    """One line of a key does not look like one."""
    change = facts.change_of(path)
    versions = [*change.before, change.after] if change else [facts.files.get(path)]
    for version in filter(None, versions):
        has_key = masking.holds_key(version.text)
        version.release()
        if has_key:
            return True
    return False


def _is_about_secrets(pit: Pit) -> bool:
    """What such a pit finds is a secret, in whatever shape."""
    words = ' '.join([pit.id, pit.title, *pit.tags]).lower().translate(_NO_PUNCTUATION)
    return any(topic in words for topic in _TOPICS)


def _is_secret_variable(name: str, value: str) -> bool:
    is_a_path = os.path.isabs(value) and os.path.exists(value)
    return not is_a_path and masking.mask(f'{name}=value') != f'{name}=value'


def _secret_files(book: Rulebook) -> list[str]:
    from fdd_hooks.repo import git

    root = book.checkout.root
    paths = git.fields(git.run(root, 'ls-files', '-z', '--cached', '--others'))
    secret = filter(secret_test(root), paths)
    present = [path for path in secret if os.path.isfile(book.checkout.path(path))]
    return [path for path in present if os.path.getsize(book.checkout.path(path)) <= _LARGEST_FILE]


def _values(content: str) -> set[str]:
    """Each line, and what it assigns, unless that is a plain word such as `localhost`."""
    found = set()
    for line in map(str.strip, text.lines(content)):
        found.add(line)
        for separator in ('=', ': '):
            value = line.partition(separator)[2].strip(' \'",')
            if not (value.isalpha() and value.islower()):
                found.add(value)
    return found
