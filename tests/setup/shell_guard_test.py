"""The profile block, in real interactive shells on a terminal, with a stub for `fdd`."""

from __future__ import annotations

import os
import select
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from fdd_hooks.setup import shell_profile

pty = pytest.importorskip('pty')

STUB = """\
#!/bin/sh
[ "$1 $2 $3 $#" = 'guard --person -- 4' ] || exit 9
printf '%s\\0' "$4" >>"$HOME/asked"
case $4 in
  *forbidden*) echo 'the stub objects' >&2; exit 1 ;;
  *dubious*) echo 'the stub warns' >&2; exit 2 ;;
  *crash*) exit 70 ;;
esac
"""
# Gives the shell the terminal as its own, and the signals that a login would.
LOGIN = """\
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
os.setsid()
os.close(os.open(os.ttyname(0), os.O_RDWR))
os.execvp(sys.argv[1], sys.argv[1:])
"""
# A line editor sends this when it starts to read a line.
READING = b'\x1b[?2004h'


class Terminal:
    def __init__(self, shell: str, home: Path, before: str, after: str) -> None:
        self.home = home
        self.folder = home / 'a repo' / 'src'
        self.folder.mkdir(parents=True)
        (self.folder.parent / '.fdd').mkdir()
        (home / 'bin').mkdir()
        (home / 'bin/fdd').write_text(STUB)
        (home / 'bin/fdd').chmod(0o755)
        (home / 'asked').touch()
        (home / '.inputrc').write_text('set enable-bracketed-paste on\n')
        profile = home / f'.{shell}rc'
        profile.write_text(f"PS1='ready> '\n{before}\n")
        shell_profile.install(str(profile), shell)
        profile.write_text(f'{profile.read_text()}{after}\n')
        self.master, slave = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, '-S', '-c', LOGIN, shutil.which(shell) or shell, '-i'],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=self.folder,
            env={'HOME': str(home), 'PATH': f'{home}/bin:/usr/bin:/bin', 'TERM': 'xterm'},
        )
        os.close(slave)
        self.screen = b''
        self.marks = 0
        self.wait_for_prompt(0)

    def wait_for(self, text: bytes, start: int = 0) -> int:
        while (at := self.screen.find(text, start)) < 0:
            assert select.select([self.master], [], [], 30)[0], self.screen
            self.screen += os.read(self.master, 65536)
        return at

    def wait_for_prompt(self, start: int) -> None:
        # zsh sends READING after the prompt. Left unread, it would pass for the next line's.
        self.wait_for(b'ready> ', start)
        self.wait_for(READING, start)

    def send(self, keys: str, then: bytes) -> None:
        start = len(self.screen)
        os.write(self.master, keys.encode())
        self.wait_for(then, start)

    def interrupt(self) -> None:
        # readline can sit on a signal that comes just before it waits for a key, so repeat it.
        start = len(self.screen)
        for _ in range(60):
            os.write(self.master, b'\x03')
            while select.select([self.master], [], [], 0.5)[0]:
                self.screen += os.read(self.master, 65536)
                if b'ready> ' in self.screen[start:]:
                    self.wait_for_prompt(start)
                    return
        pytest.fail(repr(self.screen))

    def enter(self, *lines: str) -> None:
        """Type the lines, each once the shell asks for it, and wait until all is done."""
        for line in lines:
            self.send(f'{line}\r', READING)
        self.marks += 1
        start = len(self.screen)
        os.write(self.master, f' echo mark$(({self.marks}))\r'.encode())
        self.wait_for(READING, self.wait_for(f'mark{self.marks}\r'.encode(), start))

    def asked(self) -> list[str]:
        lines = (self.home / 'asked').read_text().split('\0')[:-1]
        return [line for line in lines if 'echo mark' not in line]

    def files(self) -> dict[str, str]:
        return {path.name: path.read_text().strip() for path in self.folder.iterdir()}

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)


Start = Callable[..., Terminal]


@pytest.fixture(params=shell_profile.SHELLS)
def shell(request: pytest.FixtureRequest) -> str:
    if not shutil.which(request.param):
        pytest.skip(f'needs {request.param}')
    if request.param == 'bash' and subprocess.call(['bash', '-c', '[[ $BASH_VERSION > 5.1 ]]']):
        pytest.skip('an older bash holds a blocked continuation line instead of dropping it')
    return request.param


@pytest.fixture
def start(shell: str, tmp_path: Path) -> Iterator[Start]:
    opened = []

    def start(before: str = '', after: str = '') -> Terminal:
        opened.append(Terminal(shell, tmp_path, before, after))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.close()


BLOCKED = [
    ['touch a; touch forbidden; touch b'],
    ['(touch a) | touch forbidden &'],
    ['{ echo forbidden; } > a'],
    [' touch forbidden'],
    ['touch forbidden # \\'],
    ['touch forbidden &&', 'touch a'],
    ['touch a \\', 'forbidden'],
    ['touch a forbidden \\', ''],
    ['for x in a b; do', 'touch $x forbidden', 'touch c', 'done > d'],
    ['cat > a <<E', 'forbidden', 'E'],
    ['touch a "b', 'c" forbidden'],
    ['case a in', 'a) touch forbidden;;', 'esac'],
    ['touch a $(echo b', 'echo forbidden)'],
    ['\x1b[200~touch a\rtouch forbidden\rtouch b\x1b[201~'],
]


@pytest.mark.parametrize('lines', BLOCKED)
def test_no_part_of_a_blocked_command_runs(start: Start, shell: str, lines: list[str]) -> None:
    terminal = start('setopt interactive_comments' if shell == 'zsh' else '')
    terminal.enter(*lines)
    assert b'the stub objects' in terminal.screen
    terminal.enter('touch later')
    assert terminal.files() == {'later': ''}


@pytest.mark.parametrize('word', ['fine', 'dubious', 'crash'])
def test_every_other_verdict_runs_the_command_once(start: Start, word: str) -> None:
    terminal = start()
    line = f"""echo {word} '$x *' "é\\\\" >> out"""
    terminal.enter(line)
    assert terminal.asked() == [line]
    assert terminal.files() == {'out': f'{word} $x * é\\'}
    assert terminal.screen.count(b'the stub warns') == (word == 'dubious')


def test_several_lines_are_judged_as_one(start: Start) -> None:
    terminal = start()
    lines = ['if true; then', 'cat > out <<E', 'one', '', 'E', 'fi']
    terminal.enter(*lines, 'true')
    assert terminal.asked() == ['\n'.join(lines), 'true']
    assert terminal.files() == {'out': 'one'}


def test_lines_given_up_are_forgotten(start: Start) -> None:
    terminal = start()
    for _ in range(2):
        terminal.send('echo "open\r', READING)
        terminal.send('more', b'more')
        terminal.interrupt()
    terminal.enter('touch forbidden')
    assert terminal.asked() == ['touch forbidden']
    assert terminal.files() == {}


@pytest.mark.parametrize('away', ['cd ~', 'cd /', 'rm ~/bin/fdd'])
def test_nothing_is_asked_outside_a_repository_or_without_fdd(start: Start, away: str) -> None:
    terminal = start()
    terminal.enter(away, 'touch ~/forbidden')
    assert terminal.asked() == [away]
    assert (terminal.home / 'forbidden').exists()
    assert b'fdd' not in terminal.screen.replace(b'bin/fdd', b'')


def test_the_last_status_and_argument_survive(start: Start) -> None:
    terminal = start()
    terminal.enter('sh -c "exit 7" last', 'echo $? $_ > out')
    assert terminal.files() == {'out': '7 last'}


def test_history_is_kept_and_recalled_commands_are_judged(start: Start) -> None:
    terminal = start('HISTSIZE=100')
    lines = ['echo forbid', 'touch !$den', 'touch forbidden', '\x10', '!!', '\x12touch forb']
    terminal.enter(*lines, 'fc -ln 1 > ../history')
    assert terminal.files() == {}
    assert terminal.asked()[2:6] == ['touch forbidden'] * 4
    history = (terminal.folder.parent / 'history').read_text()
    assert history.split()[:2] == ['echo', 'forbid']


@pytest.mark.parametrize('place', ['before', 'after'])
def test_other_hooks_keep_working(start: Start, shell: str, place: str) -> None:
    hooks = {
        'bash': 'PROMPT_COMMAND=\'echo "status $?" >> ~/log; armed=1\'\n'
        """trap '[ "$armed" ] && echo "run $BASH_COMMAND" >> ~/log; armed=' DEBUG""",
        'zsh': 'precmd() { echo "status $?" >> ~/log }\n'
        'note() { echo "run $1" >> ~/log }; preexec_functions+=(note)',
    }
    terminal = start(**{place: hooks[shell]})
    terminal.enter('false', 'true', 'touch forbidden', 'pwd')
    log = (terminal.home / 'log').read_text().splitlines()
    assert log[:5] == ['status 0', 'run false', 'status 1', 'run true', 'status 0']
    assert 'run pwd' in log
    assert terminal.files() == {}


@pytest.mark.parametrize(
    'setting', ['set -o vi', 'set -u', 'trap "echo caught" INT', 'HISTCONTROL=ignoreboth', 'IFS=x']
)
def test_it_works_under_other_settings(start: Start, setting: str) -> None:
    terminal = start(setting)
    terminal.enter('touch forbidden', 'touch forbidden', ' touch a &&', 'touch b')
    assert terminal.files() == {'a': '', 'b': ''}


def test_a_trap_on_interrupts_lets_no_earlier_line_through(start: Start, shell: str) -> None:
    terminal = start('trap "echo caught" INT')
    terminal.send('touch a \\\r', READING)
    terminal.send('forbidden\r', b'the stub objects')
    if shell == 'bash':  # it holds the line, for the person to change
        terminal.send('\x15b\r', READING)
    terminal.enter('trap > traps')
    made = terminal.files()
    assert 'echo caught' in made.pop('traps')
    assert made == ({'a': '', 'b': ''} if shell == 'bash' else {})


def test_reading_the_profile_again_asks_once(start: Start, shell: str) -> None:
    terminal = start()
    terminal.enter(f'. ~/.{shell}rc', 'touch forbidden')
    assert terminal.asked()[1:] == ['touch forbidden']
    assert terminal.files() == {}


def test_a_pasted_block_does_not_swallow_the_next_command(start: Start) -> None:
    terminal = start()
    lines = ['for x in a; do', 'touch $x', 'done']
    terminal.enter('\x1b[200~' + '\r'.join(lines) + '\x1b[201~', 'touch forbidden')
    assert terminal.asked() == ['\n'.join(lines), 'touch forbidden']
    assert terminal.files() == {'a': ''}


def test_lines_typed_ahead_are_judged(start: Start) -> None:
    terminal = start()
    terminal.send('sleep 0.2\rtouch forbidden\ntouch a\recho $((6 * 7))x\r', b'42x')
    assert terminal.files() == {'a': ''}


def test_a_script_that_reads_the_profile_is_left_alone(shell: str) -> None:
    script = f'set -eu\n{shell_profile.block(shell).decode()}echo done'
    done = subprocess.run([shell, '-c', script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ('done\n', '')
