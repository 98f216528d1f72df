"""Put a pit of every kind on a clone of a local repository, backtest its history, take its last
commits through the three gates, and replay transcripts. Any crash or unjudged finding fails it.

The repository is only read. None of its programs is run, nor any line of a transcript.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from testing.repo import IDENTITY
from testing.soaking.soak import Soak


def main():
    parser = argparse.ArgumentParser(prog='testing/soak', description=__doc__)
    parser.add_argument('repository', type=Path, help='a git repository on this machine')
    parser.add_argument(
        'transcripts', nargs='*', type=Path, help="agents' transcripts, or folders of *.jsonl"
    )
    parser.add_argument('--commits', type=int, default=500, help='to backtest; default: 500')
    parser.add_argument('--gates', type=int, default=10, help='commits for the gates; default: 10')
    args = parser.parse_args()
    for path in (args.repository, *args.transcripts):
        if not path.exists():
            parser.error(f'{path} does not exist')
    with tempfile.TemporaryDirectory(prefix='fdd-soak-') as scratch:
        _isolate(Path(scratch))
        soak = Soak(args.repository.resolve(), Path(scratch))
        soak.run(args.commits, args.gates, _files(args.transcripts))
    for fault in soak.faults:
        print(f'FAULT {fault}')
    print(f'{len(soak.faults)} faults' if soak.faults else 'clean')
    return int(bool(soak.faults))


def _isolate(scratch):
    """From the user's settings, personal pits and transcripts, and from the network."""
    programs = os.pathsep.join((os.path.dirname(sys.executable), os.environ['PATH']))
    (scratch / 'home').mkdir()
    os.environ.clear()
    os.environ.update(IDENTITY, HOME=str(scratch / 'home'), PATH=programs, LANG='C.UTF-8')
    os.environ.update(GIT_ALLOW_PROTOCOL='file', GIT_CONFIG_NOSYSTEM='1')


def _files(paths):
    found = []
    for path in paths:
        found += sorted(path.rglob('*.jsonl')) if path.is_dir() else [path]
    return [str(path.resolve()) for path in found]


sys.exit(main())
