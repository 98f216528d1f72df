"""Rewrite the lower part of the tables behind `runs`, from the programs that are on PATH.

    python -m testing.option_tables [--check] [PROGRAM...]

What a table has and the program lacks is kept, since teams run older versions too.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from testing.program_help import READERS
from testing.repo import PROJECT

TABLES = PROJECT / 'fdd_hooks/shell/command_match/tables'
MARK = '# The rest is written by `python -m testing.option_tables`, from the help of '


def rewritten(name, text, folder):
    by_hand, _, rest = text.partition(MARK)
    rows = dict(line.split(':', 1) for line in rest.splitlines()[1:])
    program = READERS[name](name, folder)
    program.crawl()
    for path, items in sorted(program.options.items()):
        key = f'options {path}'.strip()
        # An older version's option stays, unless the program now spells it otherwise.
        known = _spellings(items)
        old = [item for item in rows.get(key, '').split() if known.isdisjoint(_spellings([item]))]
        outer = [] if ' scoped' in by_hand else _outer_paths(path)
        inherited = {item for each in outer for item in program.options.get(each, ())}
        corrected = _long_names_in(by_hand, [*outer, path])
        own = [item for item in {*items, *old} if corrected.isdisjoint(_spellings([item]))]
        rows[key] = ' '.join(sorted(set(own) - inherited))
    rows |= {f'alias {alias}': path for alias, path in program.aliases.items()}
    lines = [f'{key}: {value.strip()}'.strip() for key, value in sorted(rows.items())]
    return by_hand + '\n'.join([f'{MARK}{name} {program.version()}.', *lines, ''])


def _spellings(items):
    return {name for item in items for name in item.rstrip('=?').split('|')}


def _outer_paths(path):
    words = path.split()
    return [' '.join(words[:length]) for length in range(len(words))]


def _long_names_in(by_hand, paths):
    keys = tuple(f'options {path}'.strip() + ':' for path in paths)
    rows = [line.partition(':')[2] for line in by_hand.splitlines() if line.startswith(keys)]
    return {name for name in _spellings(' '.join(rows).split()) if len(name) > 1}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('programs', nargs='*', default=list(READERS))
    parser.add_argument('--check', action='store_true', help='only say which would change')
    args = parser.parse_args()
    stale = False
    for name in args.programs:
        if not shutil.which(name):
            print(f'{name}: not installed')
            continue
        table = TABLES / f'{name}.txt'
        with tempfile.TemporaryDirectory() as folder:
            text = rewritten(name, table.read_text(), Path(folder))
        print(f'{name}: {"current" if text == table.read_text() else "differs"}')
        if args.check:
            stale |= text != table.read_text()
        else:
            table.write_text(text)
    return int(stale)


if __name__ == '__main__':
    sys.exit(main())
