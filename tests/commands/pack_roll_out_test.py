"""What could go wrong in silence between a pack's author and its users."""

import pytest

from fdd_hooks.ast_grep import program
from fdd_hooks.pits import overriding, pit_file
from testing import packs, pinned
from testing.agent import Agent
from testing.packs import NO_PRINT, NO_TODO

NO_EVAL = """\
---
trigger: [{kind: syntax, language: python, code: eval($$$)}]
examples: {fires: [eval(a)], passes: [run(a)]}
---
Parse it.
"""
TRIAL = 'acme/*: {action: warn, until: 2999-01-01, reason: Trying it.}'
OUTSIDE = 'acme/no-print is outside the trial of `acme/*`'
SLIPS = [
    *('exception: ack', 'exeptions: none', 'allow_exceptions: none', 'exceptions: never'),
    *('exceptions: false', 'exceptions: []', 'exceptions:', 'exceptions: akc', "exceptions: ''"),
    *('wihtin: web', 'within: [a, b]', 'sources: AGENTS.md', 'soruce: AGENTS.md'),
]


@pytest.fixture
def source(tmp_path):
    return packs.publish(tmp_path / 'acme')


def with_line(line):
    return NO_PRINT.replace('trigger:', f'{line}\ntrigger:')


def pin(repo):
    (row,) = repo.fdd('pack', 'list', '--json').json()
    return row['rev'], row['commit']


@pytest.mark.parametrize('line', SLIPS)
def test_a_slip_is_one_warning_in_a_stored_pit(line):
    record, (problem,) = pit_file.parse(with_line(line).encode(), 'p.md')
    assert (problem.level, problem.line) == ('warning', 3) and '?.' not in problem.message
    assert record['triggers'] and record['unread'] == [(3, problem.message)]


@pytest.mark.parametrize(
    'key', ['resource', 'source_id', 'exceptions_log', 'expectations', 'executions', 'width']
)
def test_a_teams_own_key_is_no_slip(key):
    assert pit_file.parse(with_line(f'{key}: x').encode(), 'p.md')[1] == []


@pytest.mark.parametrize('line', ['exception: ack', 'exceptions: never'])
def test_a_slip_fails_the_author_and_warns_the_user(repo, source, line):
    source.write('no-print.md', with_line(line))
    source.save()
    result = source.fdd('validate')
    assert result.code == 1 and result.out.count('no-print.md:3') == 1
    assert 'would refuse' not in result.out
    for args in (('add', source.path.as_uri(), '--rev', 'main'), ('update',)):
        result = repo.fdd('pack', *args)
        assert result.code == 0 and 'warning: .fdd/packs/acme/no-print.md:3' in result.out
    assert repo.fdd('validate').code == 0


def test_a_first_syntax_pit_is_taken_without_ast_grep(repo, source, monkeypatch):
    repo.write(pinned.CONFIG, pinned.entry('file:///nowhere/fdd-hooks', 'v1'))
    repo.write('a.py', 'pass\n')
    packs.add(repo, source, '--rev', 'v1')
    source.write('no-eval.md', NO_EVAL)
    source.save()
    source.git('tag', 'v2')
    monkeypatch.setattr(program, '_NAME', 'no-such-program')
    assert 'would refuse' not in source.fdd('validate').out
    result = repo.fdd('pack', 'update', '--latest')
    assert result.code == 0, result.said
    assert '2 examples of acme/no-eval could not be run here, and the preview' in result.out
    assert 'would have stopped' not in result.out and 'already breaks' not in result.out
    assert result.out.count('pip install') == 1
    assert program.PACKAGE in repo.read(pinned.CONFIG)
    assert 'could not be run' in repo.fdd('pack', 'add', '--user', source.path.as_uri()).out

    source.write('no-print.md', NO_PRINT.replace('log(1)', 'print(2)'))
    source.save()
    assert 'is broken' in repo.fdd('pack', 'update', '--rev', 'main').err


def test_a_pit_with_its_own_override_is_said_to_be_outside_the_trial(repo, source):
    packs.add(repo, source)
    packs.override(repo, "exclude: ['vendor/**'], reason: x")
    assert OUTSIDE in repo.fdd('pack', 'add', source.path.as_uri(), '--trial', '14').out
    repo.save()
    result = repo.fdd('validate')
    assert result.code == 0 and OUTSIDE in result.out and '`action: warn`' in result.out
    assert OUTSIDE in Agent(repo).write('a.py', 'print(1)\n').reason
    repo.write('a.py', 'print(1)\n')
    for result in (repo.at_commit(), repo.in_ci()):
        assert result.code == 1 and f'  {OUTSIDE}' in result.out


@pytest.mark.parametrize(
    ('own', 'day'),
    [('action: warn', '2030'), ('action: block', '2030'), ('exclude: [vendor/**]', '3000')],
)
def test_validate_is_quiet_on_a_chosen_action_or_a_lapsed_trial(
    repo, source, monkeypatch, own, day
):
    monkeypatch.setattr(overriding, 'today', lambda: f'{day}-01-01')
    packs.add(repo, source)
    config = f'overrides:\n  {TRIAL}\n  acme/no-print: {{{own}, reason: x}}\n'
    repo.write('.fdd/config.yaml', config)
    result = repo.fdd('validate')
    assert result.code == 0 and 'outside' not in result.out


@pytest.mark.parametrize('rev', [None, 'main'])
def test_latest_hides_no_commit_and_leaves_no_branch_in_silence(repo, source, rev):
    packs.add(repo, source, *(['--rev', rev] if rev else []))
    source.write('no-todo.md', NO_TODO)
    commit = source.save()
    assert 'new: No TODO' in repo.fdd('pack', 'update', '--latest').out
    assert pin(repo) == (rev, commit)

    source.write('a.txt')
    tagged = source.save()
    source.git('tag', 'v2')
    source.write('b.txt')
    tip = source.save()
    out = repo.fdd('pack', 'update', '--latest').out
    assert f'no longer follows {rev or "the default branch"}, which is at {tip[:10]}' in out
    assert pin(repo) == ('v2', tagged) and f'--rev {rev or "HEAD"}`' in out
    assert 'no longer' not in repo.fdd('pack', 'update', '--latest').out
    repo.fdd('pack', 'update', '--rev', rev or 'HEAD')
    assert pin(repo)[1] == tip


@pytest.mark.parametrize('flags', [[], ['--path', '.']])
def test_a_roll_out_can_run_twice(repo, source, flags):
    add = ('pack', 'add', source.path.as_uri(), '--trial', '14', *flags)
    assert repo.fdd(*add, '--rev', 'v1').code == 0
    repo.save()
    assert repo.fdd(*add, '--rev', 'v1').code == 0
    result = repo.fdd(*add, '--rev', 'main')
    assert result.code == 1 and 'pack update acme --rev main' in result.err
    assert repo.fdd(*add, '--path', 'other').code == 1
    assert not repo.git('status', '--porcelain')


def test_another_pattern_only_may_be_looser(repo, source):
    packs.add(repo, source)
    source.write('no-print.md', NO_PRINT.replace("'print\\('", "'print'"))
    source.save()
    assert '  may be looser: No print' in repo.fdd('pack', 'update').out
