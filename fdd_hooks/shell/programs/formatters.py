"""Formatters and fixers, which rewrite the files that they are given.

A folder is left to the check at the end of the turn: the program picks its files by a config of
its own, and leaves most of them as they are.
"""

from __future__ import annotations

from itertools import pairwise

from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import names

# Two names have a meaning in every spec. With `check`, nothing is written. Where a spec has
# `write`, nothing is written without it.
_COMMON = (
    'check|dry-run|help|version config|config-file|config-path= ignore-path= exclude= '
    'extend-exclude= force-exclude= stdin-filename|stdin-filepath|stdin-file-path= '
)
_GO = 'write|w r= local='
_ESLINT = 'write|fix c= o|output-file= ignore-pattern='
_BIOME = 'write|fix|apply|apply-unsafe'
_RUBOCOP = 'write|a|A|x|fix|autocorrect|autocorrect-all|auto-correct|auto-correct-all|fix-layout c='
# By program, or by program and verb.
SPECS = {
    **dict.fromkeys(('gofmt', 'goimports', 'gofumpt', 'golines'), _GO),
    **dict.fromkeys(('eslint', 'oxlint', 'stylelint', 'standard', 'xo'), _ESLINT),
    **dict.fromkeys(('biome format', 'biome check', 'biome lint'), _BIOME),
    **dict.fromkeys(('rubocop', 'standardrb'), _RUBOCOP),
    **dict.fromkeys(('terraform fmt', 'tofu fmt'), ''),
    **dict.fromkeys(('black', 'ruff format'), 'check|diff c|code='),
    **dict.fromkeys(('autopep8', 'yapf', 'autoflake', 'docformatter'), 'write|i|in-place style='),
    **dict.fromkeys(('go fmt', 'go fix'), 'check|n|diff'),
    **dict.fromkeys(('zig fmt', 'deno fmt', 'dprint fmt', 'taplo fmt', 'taplo format'), 'c='),
    **dict.fromkeys(('pyupgrade', 'mdformat', 'nixfmt', 'sqlfluff fix', 'sqlfluff format'), ''),
    **dict.fromkeys(('rustfmt', 'cargo fmt'), ''),
    'prettier': 'write|w plugin=',
    'oxfmt': 'check|list-different c=',
    'deno lint': 'write|fix c=',
    'markdownlint': 'write|f|fix c= i|ignore=',
    'markdownlint-cli2': 'write|fix',
    'ruff check': 'write|fix|fix-only check|diff|no-fix',
    'isort': 'check|c|check-only|diff|d|stdout s|skip= settings-path|settings-file|sp=',
    'clang-format': 'write|i check|n',
    'clang-tidy': 'write|fix|fix-errors',
    'shfmt': 'write|w',
    'stylua': 'check|c f=',
    'yamlfmt': 'check|lint|dry conf=',
    'sqlfmt': 'check|diff',
    'pg_format': 'write|i|inplace c=',
    'buf format': 'write|w',
    'dart format': '',
    'mix format': 'check|check-formatted',
    'swiftformat': 'check|lint|dryrun',
    'swiftlint': 'write|fix|autocorrect',
    'ktlint': 'write|F|format',
    'google-java-format': 'write|i|r|replace check|n',
    'php-cs-fixer fix': '',
    'phpcbf': '',
    'codespell': 'write|w|write-changes I|ignore-words= S|skip=',
    'typos': 'write|w|write-changes',
}
# Their long options have one dash.
_ONE_DASH = names('gofmt goimports gofumpt go terraform tofu yamlfmt clang-format clang-tidy shfmt')
# These options check or write according to their value.
_PRINTING = names('--write=false --emit=stdout --output=none --output=show -o=none -o=show')


def rewritten_files(name: str, args: list[str]) -> list[str]:
    if name in _ONE_DASH:
        args = [f'-{arg}' if _has_one_dash(arg) else arg for arg in args]
    found = _spec_and_arguments(name, args)
    if found is None:
        return []
    spec, args = found
    options = Options(args, _COMMON + spec)
    is_asked = options.has('write') or not spec.startswith('write')
    if is_asked and not options.has('check') and not _only_prints(args):
        return options.operands
    return []


def _has_one_dash(arg: str) -> bool:
    return arg.startswith('-') and arg[1:2].isalpha()


def _spec_and_arguments(name: str, args: list[str]) -> tuple[str, list[str]] | None:
    if name in SPECS:
        return SPECS[name], args
    for place in Options(args, _COMMON).operand_places[:1]:
        if (spec := SPECS.get(f'{name} {args[place]}')) is not None:
            return spec, args[:place] + args[place + 1 :]
    return None


def _only_prints(args: list[str]) -> bool:
    spellings = {*args, *map('='.join, pairwise(args))}
    return not spellings.isdisjoint(_PRINTING)
