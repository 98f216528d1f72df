"""The command line: pick a verb, and keep every fault behind one boundary."""

from __future__ import annotations

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from fdd_hooks import __version__
from fdd_hooks.reports import advice
from fdd_hooks.setup import pointer
from fdd_hooks.support import masking, text
from fdd_hooks.support.errors import FddError, UsageError, did_you_mean

# In the order in which a newcomer needs them, which `--help` shows.
VERBS = (
    'init',
    'generate',
    'doctor',
    'add',
    'suggest',
    'coverage',
    'pack',
    'list',
    'validate',
    'test',
    'explain',
    'backtest',
    'check',
    'guard',
    'allow',
    'ack',
    'archive',
    'log',
    'stats',
    'trust',
    'install-hook',
)
# Started by pre-commit and by the launcher. Each reads its own arguments with `main(argv)`.
ENTRIES = ('hook', 'intercept')
# A verb keeps most of what it builds, so Python's 700 would walk the same objects again and again.
_ALLOCATIONS_PER_COLLECTION = 10_000
_VERSION = f'fdd-hooks {__version__}'


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() != 'utf-8' and not sys.flags.utf8_mode:
        # File names would be decoded otherwise than the pits' globs, and silently never match.
        os.execv(sys.executable, [sys.executable, '-X', 'utf8', *sys.orig_argv[1:]])
    if argv is None:
        argv = sys.argv[1:]
        gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
        atexit.register(gc.freeze)  # or Python walks every object again before it exits
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding='utf-8', errors='backslashreplace')
    try:
        code = _dispatch(list(argv))
        sys.stdout.flush()
    except UsageError as error:
        _print_error(str(error))
        return 2
    except FddError as error:
        _print_error(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        _print_error(f'{error.filename or "a system call failed"}: {error.strerror or error}')
        return 1
    except Exception as error:
        from fdd_hooks.reports import crash

        _print_error(crash.report(error))
        return 1
    return code


def _dispatch(arguments: list[str]) -> int:
    if not arguments:
        _parser(VERBS).print_help()
        return 2
    verb = arguments[0]
    if verb in ENTRIES:
        return int(importlib.import_module(f'fdd_hooks.commands.{verb}').main(arguments[1:]))
    if verb in ('-V', '--version'):  # the launcher asks this, so no verb is loaded for it
        print(_VERSION)
        return 0
    if verb == 'ui':
        raise UsageError("`ui`, fdd-cli's viewer for spec documents, is not part of fdd-hooks.")
    if verb and not verb.startswith('-') and verb not in VERBS:
        raise UsageError(f'there is no verb `{verb}`; {did_you_mean(verb, VERBS)}')
    if verb == 'add':
        from fdd_hooks.commands import add_flags

        arguments = add_flags.with_values_attached(arguments)
    parser = _parser((verb,) if verb in VERBS else VERBS)
    try:
        args = parser.parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    pointer.refresh_here()
    return int(args.run(args))


def _parser(verbs: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog='fdd',
        description='Write a lesson down once; enforce it in coding agents, at commit and in CI.',
        epilog='example:\n  fdd init\n'
        '  fdd add "Migrations are frozen" --protect "migrations/**" --deny update delete\n\n'
        'A pit is one lesson: a file of rules in .fdd/pits/. `fdd VERB --help` says more.',
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument('-V', '--version', action='version', version=_VERSION)
    choices = parser.add_subparsers(title='verbs', metavar='VERB', required=True)
    for verb in verbs:
        module = importlib.import_module(f'fdd_hooks.commands.{verb.replace("-", "_")}')
        about = module.__doc__ or ''
        verb_parser = choices.add_parser(
            verb,
            help=about.partition('\n')[0],
            description=about,
            epilog='example:\n  ' + module.EXAMPLE.replace('\n', '\n  '),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.configure(verb_parser)
        verb_parser.set_defaults(run=module.run)
    return parser


def _print_error(message: str) -> None:
    shown = '\n'.join(map(text.inert, advice.runnable(masking.mask(message)).split('\n')))
    print(f'fdd: {shown}', file=sys.stderr)
