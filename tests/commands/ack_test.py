from unittest import mock

import pytest
import yaml

from testing.repo import FROZEN


@pytest.fixture
def team(repo):
    repo.pit('frozen', FROZEN)
    for name in ('1.sql', '2.sql', '[12].sql'):
        repo.write(f'migrations/{name}')
    repo.save()
    repo.git('switch', '-qc', 'feature')
    return repo


def ack(repo, *flags, pit='frozen', cwd='.'):
    return repo.fdd('ack', pit, '--reason', 'never shipped', *flags, cwd=cwd)


def recorded(repo):
    names = repo.git('ls-files', '.fdd/acks').split()
    return [yaml.safe_load(repo.read(name)) for name in names]


@pytest.mark.slow
def test_it_holds_until_the_base_contains_it_and_is_then_pruned(team):
    team.write('migrations/1.sql', 'edited\n')
    assert ack(team, pit='FROZEN').code == 0
    fields = {'pit': 'frozen', 'paths': ['migrations/1.sql'], 'reason': 'never shipped'}
    assert recorded(team) == [{'version': 1, **fields, 'id': mock.ANY}]
    for content in ('edited\n', 'edited again\n'):
        team.write('migrations/1.sql', content)
        assert team.at_commit().code == 0
        team.save()
        assert team.in_ci().code == 0

    team.git('branch', '-f', 'main')
    team.write('migrations/1.sql', 'after the merge\n')
    assert (team.at_commit().code, team.in_ci().code) == (1, 1)
    assert 'removed .fdd/acks/frozen-' in ack(team).out
    assert len(recorded(team)) == 1
    assert team.at_commit().code == 0


def test_it_covers_only_its_pit_and_its_paths(team):
    team.write('migrations/[12].sql', 'edited\n')
    assert 'lets migrations/[12].sql through' in ack(team).out
    assert team.at_commit().code == 0
    team.write('migrations/2.sql', 'edited\n')
    team.rule('other', kind='content', pattern='edited')
    said = team.at_commit().out
    assert ('2.sql: updated' in said, '[12].sql: updated' in said) == (True, False)
    assert '[12].sql:1: edited' in said


def test_it_finds_what_an_earlier_commit_did(team):
    team.git('rm', '-q', 'migrations/1.sql')
    team.save()
    assert (ack(team).code, team.in_ci().code) == (0, 0)


def test_one_that_is_not_in_the_change_excuses_nothing(team):
    team.write('migrations/1.sql', 'edited\n')
    team.save()
    ack(team)
    pushed = {'PRE_COMMIT_FROM_REF': 'main', 'PRE_COMMIT_TO_REF': 'HEAD'}
    assert team.in_ci(env=pushed).code == 1
    team.git('rm', '-rq', '--cached', '.fdd/acks')
    assert team.in_ci().code == 1


@pytest.mark.parametrize(
    ('path', 'cwd'),
    [
        ('migrations/1.sql', '.'),
        ('1.sql', 'migrations'),
        ('migrations/1.sql', 'migrations'),
        ('migrations/', '.'),
        ('migrations/*.sql', '.'),
        ('.', '.'),
    ],
)
def test_in_advance(team, path, cwd):
    assert ack(team, '--path', path, cwd=cwd).code == 0
    team.write('migrations/1.sql', 'edited\n')
    assert team.at_commit().code == 0


def test_a_blocking_reminder_and_a_required_command_whose_command_it_does_not_run(team):
    team.rule('docs', kind='change', when_changed=['a'], action='block')
    team.rule('tests', kind='change', when_changed=['a'], must_run=['touch .git/ran; false'])
    team.write('a')
    assert (ack(team, pit='docs').code, ack(team, pit='tests').code) == (0, 0)
    assert (team.at_commit().code, team.exists('.git/ran')) == (0, False)


def test_a_commit_s_message(team):
    team.rule('subject', kind='commit-message', pattern='WIP')
    team.save('WIP')
    assert 'lets "WIP" through' in ack(team, pit='subject').out
    assert team.in_ci().code == 0


def test_an_old_line_that_fails_ci(team):
    team.rule('text', kind='content', pattern='text', scope=['migrations/1.sql'])
    assert [team.in_ci().code, ack(team, pit='text').code, team.in_ci().code] == [1, 0, 0]


def test_protecting_the_fdd_folder_does_not_lock_acks_out(team):
    team.rule('rules', kind='protect', paths=['.fdd/**'])
    team.write('migrations/1.sql', 'edited\n')
    assert (ack(team).code, team.at_commit().code) == (0, 0)


def test_a_broken_one_excuses_nothing_and_is_reported(team):
    team.write('migrations/1.sql', 'edited\n')
    team.write('.fdd/acks/by-hand.yaml', 'pit: frozen\npaths: [migrations]\n')
    said = team.at_commit().out
    assert ('by-hand.yaml:1: error' in said, '[frozen]' in said) == (True, True)


@pytest.mark.parametrize(
    ('args', 'code', 'said'),
    [
        (['frozen'], 2, '--reason'),
        (['frozen', '--reason', ' '], 2, 'empty'),
        (['frozen', '--reason', 'r', '--path', '../x'], 2, 'outside'),
        (['frozen', '--reason', 'r', '--path', ''], 2, 'empty'),
        (['frozen', '--reason', 'r'], 1, '--path'),
        (['frozn', '--reason', 'r'], 1, '`frozen`'),
        (['frozen', '--reason', 'r', '--base', 'mian'], 1, '`mian`'),
    ],
)
def test_refusals_write_nothing(team, args, code, said):
    result = team.fdd('ack', *args)
    assert (result.code, said in result.err) == (code, True)
    assert team.git('status', '--porcelain') == ''
