"""Compare the reader with the corpus's labels: `python -m testing.corpus.score [FILE...]`."""

import sys
import tempfile
from pathlib import Path

from fdd_hooks.shell.reader import read_line
from testing.corpus import label

CORPORA = sorted(Path(__file__).parent.rglob('*.jsonl'))


def is_decidable(row):
    return row.get('decidable', True)


def offends(row):
    return row['runs'] if 'runs' in row else row['touches']


def protected_writes(reading, repo):
    """The operations on protected files, in the form of a row's `ops`."""
    inside = [w for w in reading.writes if Path(w.path).is_relative_to(repo)]
    ops = {(w.op, Path(w.path).relative_to(repo).as_posix()) for w in inside}
    return sorted([op, path] for op, path in ops if label.PROTECTED.match(path))


def is_flagged(row, repo):
    reading = read_line(row['line'], str(repo), is_powershell=row.get('powershell', False))
    assert reading.gave_up is None, reading.gave_up
    if 'runs' in row:
        return any(
            command_text.found_by(label.RULE.search) for command_text in reading.command_texts
        )
    return bool(protected_writes(reading, repo))


def main():
    with tempfile.TemporaryDirectory() as name:
        repo = Path(name, 'repo').resolve()
        label.build_fixture(repo)
        for path in map(Path, sys.argv[1:] or CORPORA):
            flags = {True: [], False: []}
            for row in filter(is_decidable, label.load(path)):
                flagged = is_flagged(row, repo)
                flags[offends(row)].append(flagged)
                if flagged != offends(row):
                    print('false alarm' if flagged else 'missed', repr(row['line']))
            caught, alarms = (f'{sum(flags[key])}/{len(flags[key])}' for key in (True, False))
            print(f'{path.parent.name}/{path.name}: caught {caught}, false alarms {alarms}')


if __name__ == '__main__':
    main()
