"""What zsh reads otherwise than bash, and what a line leaves running."""

import pytest

from fdd_hooks.shell.reader import read_line


@pytest.mark.parametrize(
    'operator', ['>!', '>>!', '>>|', '>&!', '>&|', '&>!', '&>|', '>>&', '>>&!', '&>>|', '2>!']
)
def test_a_redirect_of_zsh_writes_its_file(tmp_path, operator):
    (write,) = read_line(f'echo new {operator} a.txt', str(tmp_path)).writes
    assert write.path == str(tmp_path / 'a.txt')
    assert write.appends == ('>>' in operator)


def test_bash_takes_the_mark_for_the_name_of_a_file(tmp_path):
    (write,) = read_line('bash -c "echo new >! a.txt"', str(tmp_path)).writes
    assert write.path == str(tmp_path / '!')


@pytest.mark.parametrize(
    ('line', 'running'),
    [
        ('serve & check', ['serve']),
        ('serve & wait', []),
        ('(serve &); wait', ['serve']),
        ('serve & (wait)', ['serve']),
        ('setsid serve; setsid -w check', ['serve']),
        ('pwsh -c "Start-Process serve; Start-Process -Wait check"', ['Start-Process', 'serve']),
    ],
)
def test_the_commands_that_outlive_a_line(tmp_path, line, running):
    reading = read_line(line, str(tmp_path))
    assert [command.words[0] for command in reading.background] == running
