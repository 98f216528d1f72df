import os

import pytest

from fdd_hooks.support import spawning


def shell(line, *limits):
    return spawning.run(['sh', '-c', line], os.environ, *limits)


def test_more_than_a_pipe_holds_goes_in_and_out():
    data = b'line\n' * 200_000
    assert shell('cat; echo no >&2; exit 3', data) == (3, data, b'no\n')


def test_a_program_need_not_read_its_input():
    assert shell('exec <&-; echo done', b'x' * 1_000_000) == (0, b'done\n', b'')


@pytest.mark.slow
def test_a_slow_program_is_ended(tmp_path):
    with pytest.raises(spawning.TooSlow):
        shell(f'echo $$ >{tmp_path}/pid; while :; do :; done', b'', 1)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / 'pid').read_text()), 0)


def test_time_spent_waiting_does_not_count():
    assert shell('sleep 1.2; echo done', b'', 1) == (0, b'done\n', b'')


def test_a_limited_program_that_cannot_start_raises(tmp_path):
    with pytest.raises(OSError, match=r'denied|directory'):
        spawning.run([str(tmp_path)], os.environ, b'', 1)


def test_endless_output_is_cut_off():
    with pytest.raises(spawning.TooMuchOutput):
        shell('exec yes', b'', None, 1_000_000)
