import json

import pytest

from fdd_hooks.pits import acks
from testing import packs
from testing.agent import Agent

ACK = '.fdd/acks/by-hand.yaml'
PRINTS = {'kind': 'content', 'pattern': 'print'}


def strict(repo, exceptions='none', trigger=PRINTS):
    fields = {'owner': '@sec', 'trigger': [trigger]}
    if exceptions:
        fields['exceptions'] = exceptions
    repo.pit('strict', json.dumps(fields))


def branch_off(repo):
    repo.save()
    repo.git('switch', '-qc', 'work')


def write_ack(repo):
    repo.write(ACK, acks.render('strict', ['**'], 'Agreed.'))


@pytest.fixture
def source(tmp_path):
    source = packs.publish(tmp_path / 'acme')
    source.write('no-print.md', packs.NO_PRINT.replace('trigger:', 'exceptions: none\ntrigger:'))
    source.save()
    return source


@pytest.mark.parametrize(('exceptions', 'is_stopped'), [('none', True), ('ack', False)])
def test_an_ack_counts_unless_the_pit_allows_none(repo, exceptions, is_stopped):
    strict(repo, exceptions)
    branch_off(repo)
    write_ack(repo)
    named = f'The ack {ACK} does not count'
    assert (named in repo.at_commit().out) == is_stopped
    assert (named in Agent(repo).write('a.py', 'print\n').reason) == is_stopped
    repo.write('a.py', 'print\n')
    at_commit = repo.at_commit()
    repo.save()
    for result in (at_commit, repo.in_ci()):
        assert result.code == is_stopped and result.out.count(named) == is_stopped


@pytest.mark.parametrize('content', ['print\n', 'log\n'])
def test_fdd_ack_refuses_and_names_the_owner(repo, content):
    strict(repo)
    branch_off(repo)
    repo.write('a.py', content)
    result = repo.fdd('ack', 'strict', '--reason', 'Please.', '--path', 'a.py')
    assert result.code == 1 and '@sec' in result.err and not repo.exists('.fdd/acks')


@pytest.mark.parametrize(
    'trigger',
    [
        PRINTS,
        {'kind': 'protect', 'paths': ['a.py']},
        {'kind': 'change', 'when_changed': ['a.py'], 'must_change': ['b.py']},
        {'kind': 'change', 'when_changed': ['a.py'], 'action': 'block'},
        {'kind': 'size', 'max_bytes': 3, 'scope': ['a.py']},
    ],
)
@pytest.mark.parametrize('is_removed', [False, True])
def test_no_message_offers_what_would_not_count(repo, trigger, is_removed):
    strict(repo, trigger=trigger)
    branch_off(repo)
    said = Agent(repo).write('a.py', 'print\n').reason + repo.fdd('list').out
    if is_removed:
        repo.git('rm', '-qr', '.fdd')
    repo.write('a.py', 'print\n')
    result = repo.at_commit()
    said += result.out
    assert result.code == 1 and 'allows no exception' in said
    assert ' ack' not in said and 'fdd: ignore' not in said


@pytest.mark.parametrize(
    ('named', 'fields', 'code'),
    [
        ('acme/*', 'action: warn, until: 2999-01-01', 0),
        ('acme/*', 'action: warn', 1),
        ('acme/*', 'action: off, until: 2999-01-01', 1),
        ('acme/*', 'action: warn, until: 2999-01-01, exclude: b.py', 1),
        ('acme/*', 'action: warn, until: 2999-01-01, gates: [agent, commit, ci]', 1),
        ('acme/no-print', 'action: warn, until: 2999-01-01', 1),
        ('acme/no-print', 'action: ask', 1),
        ('acme/no-print', 'exclude: a.py', 1),
        ('acme/no-print', 'gates: [ci]', 1),
    ],
)
def test_only_a_dated_trial_softens_it(repo, source, named, fields, code):
    packs.add(repo, source)
    packs.override(repo, f'{fields}, reason: Ours.', named)
    branch_off(repo)
    refusal = f'The override `{named}` does not count for acme/no-print'
    for hook in ('fdd-all', 'fdd-content'):
        clean = repo.in_ci(hook)
        assert clean.code == 0 and clean.out.count(refusal) == code
    assert Agent(repo).write('a.py', 'print(1)\n').verdict == ('deny' if code else 'allow')
    repo.write('a.py', 'print(1)\n')
    result = repo.at_commit()
    assert result.code == code and result.out.count(refusal) == code


def test_an_override_may_make_it_stricter(repo):
    strict(repo, trigger=PRINTS | {'action': 'warn', 'gates': ['ci']})
    packs.override(repo, 'action: block, gates: [commit, ci], reason: Ours.', 'strict')
    branch_off(repo)
    repo.write('a.py', 'print\n')
    result = repo.at_commit()
    assert result.code == 1 and 'The override' not in result.out


@pytest.mark.parametrize(
    ('old', 'new', 'excuse'),
    [
        ('none', None, 'ack'),
        ('none', 'ack', 'ack'),
        ('none', None, 'ignore'),
        ('ack', None, 'ignore'),
    ],
)
def test_one_change_cannot_soften_the_key_and_use_that(repo, old, new, excuse):
    strict(repo, old)
    branch_off(repo)
    strict(repo, new)
    alone = repo.at_commit()
    assert alone.code == 0 and f'takes `exceptions: {old}` from the pit' in alone.out
    repo.write('a.py', 'print  # fdd: ignore strict\n' if excuse == 'ignore' else 'print\n')
    if excuse == 'ack':
        assert repo.fdd('ack', 'strict', '--reason', 'Please.').code == 1
        write_ack(repo)
    at_commit = repo.at_commit()
    repo.save()
    for result in (at_commit, repo.in_ci()):
        assert result.code == 1 and f'(`exceptions: {old}`)' in result.out


def test_a_stricter_key_is_no_loosening(repo):
    strict(repo, 'ack')
    branch_off(repo)
    strict(repo, 'none')
    assert 'This change' not in repo.at_commit().out


@pytest.mark.parametrize('trigger', [PRINTS, {'kind': 'protect', 'paths': ['.fdd/**', '*.py']}])
@pytest.mark.parametrize('how', ['archive', 'delete'])
def test_a_change_of_the_rules_alone_can_retire_it(repo, trigger, how):
    strict(repo, trigger=trigger)
    repo.write('old.py', 'print\n')
    branch_off(repo)
    if how == 'archive':
        assert 'by itself' in repo.fdd('archive', 'strict', '--reason', 'Over.').out
        assert not repo.exists('.fdd/acks')
    else:
        repo.git('rm', '-qr', '.fdd')
    at_commit = repo.at_commit()
    repo.save()
    for result in (at_commit, repo.in_ci()):
        assert result.code == 0 and 'note: This change' in result.out
    repo.write('a.py', 'print\n')
    repo.save()
    result = repo.in_ci()
    assert result.code == 1 and 'by itself' in result.out


def test_pack_update_calls_a_dropped_key_loosened(repo, source):
    packs.add(repo, source)
    assert 'overrides' not in repo.fdd('archive', 'acme/no-print', '--reason', 'No.').err
    source.write('no-print.md', packs.NO_PRINT)
    source.save()
    out = repo.fdd('pack', 'update').out
    assert 'loosened: No print' in out and 'by itself' in out
    assert repo.at_commit().code == 0
