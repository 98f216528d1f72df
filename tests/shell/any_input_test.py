"""No input crashes or hangs the reader. None of these lines is ever run."""

import os
import random
import re

import pytest

from fdd_hooks.shell import interpret
from fdd_hooks.shell.reader import read_line, read_script
from testing.corpus import label, score

LINES = [row['line'] for path in score.CORPORA for row in label.load(path)]
NAMES = sorted({*interpret.WRAPPERS, *interpret.RUNNERS, *interpret.EFFECTS, *interpret.OUTPUTS})
ARGUMENTS = sorted({word for line in LINES for word in line.split() if word.isascii()})
PLAIN = [word for word in ARGUMENTS if re.fullmatch(r'[\w.,=+-][\w./,=+-]*', word)]
FRAGMENTS = (
    *'\'"`$\\(){}[]<>|&;#!*?~=\n\t\0\r ',
    *('$(', '${', '$((', '))', '<<', '<<<', '[[', ']]', ';;', "$'", '""', '--', '-', '$X'),
    *(' if ', ' fi ', ' do ', ' done ', ' case ', ' in ', ' esac ', ' for ', ' function '),
    *('é', '²', '\udc80', '\ud800', '9' * 5000, '{1..9}', '-1', '0', '%'),
)
SEARCH = re.compile('npm').search


def mangled(rng):
    line = rng.choice(LINES)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(line) + 1)
        added = rng.choice((rng.choice(FRAGMENTS), f' {rng.choice(ARGUMENTS)} ', ''))
        line = line[:start] + added + line[start + rng.choice((0, 0, 1, 4)) :]
    return line


def soup(rng):
    return ''.join(rng.choices((*FRAGMENTS, 'rm ', 'a', 'echo '), k=rng.randrange(30)))


def odd_call(rng):
    name = rng.choice(NAMES).replace('git-', 'git ')
    words = rng.choices((rng.choice(PLAIN), rng.choice(PLAIN), '""', '$X', '-', '--', '²'), k=3)
    return f'rm $(echo gen | {name} {" ".join(words[: rng.randrange(4)])})'


@pytest.mark.parametrize('make', [mangled, soup, odd_call])
@pytest.mark.parametrize('seed', range(int(os.environ.get('SHELL_SEEDS', 4))))
@pytest.mark.parametrize('is_powershell', [False, True])
def test_any_input_gets_a_reading(shop, make, seed, is_powershell):
    rng = random.Random(seed)
    for _ in range(250):
        line = make(rng)
        try:
            readings = (
                read_line(line, str(shop), is_powershell=is_powershell),
                read_script(line, is_powershell=is_powershell),
            )
            for reading in readings:
                for command_text in reading.command_texts:
                    command_text.found_by(SEARCH)
        except Exception as error:
            raise AssertionError(repr(line[:500])) from error


@pytest.mark.parametrize(
    'line',
    [
        'echo ' + '{a,b}' * 40,
        'echo {1..999999999}',
        'a=xx; ' + 'a=$a$a; ' * 60,
        'for a in {1..99}; do ' * 6 + 'ls' + '; done' * 6,
        'f() { f; f; }; f',
        'a=\'eval "$a"\'; eval "$a"',
        'while true; do ls; done',
        'for ((;;)); do ls; done',
        'a=a; echo $((a)) $((9**9**9**9)) $((1/0))',
        'ln -s a b; ln -s b a; rm a/x',
        'ls ' + '*a' * 60 + 'b',
        'echo ' + '"$(' * 5000,
        'echo ' + '$((' * 5000,
        'ls | ' * 5000 + 'ls',
    ],
    ids=lambda line: line[:24],
)
def test_a_line_that_explodes_or_never_ends_gets_a_reading(shop, line):
    assert read_line(f'git push\n{line}', str(shop)).commands[0].words == ['git', 'push']
