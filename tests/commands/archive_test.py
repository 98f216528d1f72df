import datetime

import pytest
import yaml

from testing.repo import FROZEN

PATH = '.fdd/pits/old.md'
TRIGGER = "trigger: [{kind: command, pattern: '^npm'}]"
PIT = f'\n---\n# Größe\ntitle:   Old  # why\n{TRIGGER}\n# last\n---\nBody\n---\nno line end'


def added(reason='"Gone"'):
    return f'archived: true\narchived_at: {datetime.date.today()}\narchived_reason: {reason}\n'


def archive(repo, pit_id='old', reason='Gone'):
    result = repo.fdd('archive', pit_id, '--reason', reason)
    assert result.code == 0, result.said
    return result


@pytest.mark.parametrize('line_end', ['\n', '\r\n', '\r'])
@pytest.mark.parametrize('encoding', ['utf-8', 'utf-8-sig', 'utf-16', 'utf-16-be', 'cp1252'])
def test_every_other_byte_stays(repo, encoding, line_end):
    repo.write(PATH, PIT.replace('\n', line_end).encode(encoding))

    archive(repo, reason='Passé')

    reason = r'"Pass\xE9"' if encoding == 'cp1252' else '"Passé"'
    expected = PIT.replace('# last\n', f'# last\n{added(reason)}').replace('\n', line_end)
    assert (repo.path / PATH).read_bytes() == expected.encode(encoding)
    assert repo.fdd('guard', 'npm i').code == 0


@pytest.mark.parametrize(
    'front_matter',
    [
        f'  title: Indented\n  {TRIGGER}',
        f'{{{TRIGGER}}}',
        f'{TRIGGER}\nnote: |\n  block',
        f'archived: false  # keep\narchived_at:\narchived_reason: |\n  a\n  b\n{TRIGGER}',
        f'off: &off false\narchived: *off\n{TRIGGER}',
        f'title: 🚫 x\n{TRIGGER}\narchived: no',
    ],
)
def test_shapes_of_front_matter(repo, front_matter):
    repo.write(PATH, f'---\n{front_matter}\n---\n')
    reason = 'a: "b", {c} # d\n---\n不用了'

    archive(repo, reason=reason)

    stamp = {'archived': True, 'archived_at': datetime.date.today(), 'archived_reason': reason}
    after = next(yaml.safe_load_all(repo.read(PATH)))
    assert after == yaml.safe_load(f'{front_matter}\n') | stamp
    assert ('# keep' in repo.read(PATH)) == ('# keep' in front_matter)


def test_key_in_another_case_is_replaced(repo):
    repo.pit('old', f'Archived:\tNo\n{TRIGGER}')

    archive(repo)

    assert 'Archived:\ttrue\n' in repo.read(PATH)
    assert repo.fdd('validate').code == 0


@pytest.mark.slow
@pytest.mark.parametrize('branch', ['main', 'work'])
def test_commit_and_ci_pass_where_the_pits_are_protected(repo, branch):
    repo.pit('frozen', FROZEN)
    repo.rule('keep', kind='protect', paths=['.fdd/**'])
    repo.write('migrations/1.sql')
    repo.fdd('init')
    base = repo.save()
    repo.git('checkout', '-qB', branch)

    archive(repo, 'FROZEN')
    repo.write('migrations/1.sql', 'changed\n')

    result = repo.run('git', 'commit', '-am', 'Retire the rule')
    assert result.code == 0, result.said
    assert repo.in_ci(env={'FDD_BASE': base}).code == 0
    repo.write('.fdd/pits/keep.md', repo.read('.fdd/pits/keep.md') + 'edited\n')
    assert repo.at_commit().code == 1


def test_no_ack_is_written_where_none_is_needed(repo):
    repo.rule('old', kind='ai-context', when_touching='**', context='Mind this.')
    repo.save()

    archive(repo)

    assert repo.git('status', '--porcelain') == f'M  {PATH}'
    assert repo.at_commit().code == 0


def test_second_time_changes_nothing(repo):
    repo.pit('old', FROZEN)
    archive(repo)
    repo.save()

    assert 'already' in archive(repo, reason='Another').out
    assert repo.git('status', '--porcelain') == ''


def test_failure_to_stage_undoes_it(repo):
    repo.pit('old', FROZEN)
    repo.save()
    repo.write('.git/index.lock', '')

    result = repo.fdd('archive', 'old', '--reason', 'Gone')

    assert result.code == 1
    assert 'index.lock' in result.err
    assert repo.git('status', '--porcelain') == ''


def test_wrong_usage(repo):
    repo.pit('old', FROZEN)

    assert repo.fdd('archive', 'old').code == repo.fdd('archive', 'old', '--reason', ' ').code == 2
    assert 'did you mean `old`' in repo.fdd('archive', 'olt', '--reason', 'Gone').err
