import pytest

from fdd_hooks.pits import overriding
from fdd_hooks.reports import FORMATS
from testing import packs
from testing.agent import Agent

CONFIG = '.fdd/config.yaml'
TRIAL = 'acme/*: {action: warn, until: 2030-06-10, reason: Trying it.}'
LAPSE = 'The trial of `acme/*` lapsed after 2030-06-10'
NOTE = '---\ntrigger: [{kind: ai-context, when_touching: [docs/**]}]\n---\nMind the style.\n'
ALLOWING = """\
---
trigger:
  - {kind: command, runs: git push}
  - {kind: command, runs: git push --dry-run, action: allow}
---
Do not push.
"""


@pytest.fixture(autouse=True)
def set_day(monkeypatch):
    def set_to(day):
        monkeypatch.setattr(overriding, 'today', lambda: day)

    set_to('2030-06-01')
    return set_to


@pytest.fixture
def source(tmp_path):
    source = packs.publish(tmp_path / 'acme')
    source.write('no-todo.md', packs.NO_TODO)
    source.write('style.md', NOTE)
    source.write('no-push.md', ALLOWING)
    source.save()
    return source


@pytest.fixture
def team(repo, source):
    packs.add(repo, source)
    return repo


def configure(repo, *overrides):
    repo.write(CONFIG, 'overrides:\n' + ''.join(f'  {each}\n' for each in overrides))


def merge(repo, *overrides):
    configure(repo, *overrides)
    repo.save()
    repo.git('switch', '-qc', 'work')


def test_today_is_in_utc(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr('time.time', lambda: 86399)
    assert overriding.today() == '1970-01-01'
    monkeypatch.setattr('time.time', lambda: 86400)
    assert overriding.today() == '1970-01-02'


def test_a_trial_holds_through_its_day_and_then_says_that_it_lapsed(team, set_day, tmp_path):
    merge(team, TRIAL)
    summary = tmp_path / 'summary.md'
    for day, verdict, code, words in [
        ('2030-06-10', 'allow', 0, 'on trial: action warn; until 2030-06-10'),
        ('2030-06-11', 'deny', 1, LAPSE),
    ]:
        set_day(day)
        team.git('reset', '-q', '--hard', 'main')
        reply = Agent(team, session=day).write('a.py', 'print(1)\n')
        assert reply.verdict == verdict and words in reply.reason + reply.context
        team.write('a.py', 'print(1)\n')
        at_commit = team.at_commit()
        team.save()
        in_ci = team.in_ci('fdd-content', env={'GITHUB_STEP_SUMMARY': str(summary)})
        for result in (at_commit, in_ci):
            assert result.code == code and result.out.count(words) == 1
            assert 'This change' not in result.out
        assert words in summary.read_text()
    result = team.fdd('validate')
    assert result.code == 0 and f'{LAPSE}, so it can be removed' in result.out


def test_a_lapse_reaches_the_screen(team, set_day):
    merge(team, 'acme/*: {gates: [ci], until: 2030-06-10, reason: Later.}')
    agent = Agent(team)
    for day, verdict in [('2030-06-10', 'allow'), ('2030-06-11', 'deny'), ('2030-06-09', 'allow')]:
        set_day(day)
        assert [agent.shell('npm install').verdict for _ in range(2)] == [verdict] * 2


def test_an_exact_id_wins_until_it_lapses(team, set_day):
    off = 'acme/no-print: {action: off, until: 2030-06-05, reason: Old code.}'
    merge(team, TRIAL, off, 'acme/no-todo: {action: block, reason: Agreed.}')
    assert Agent(team).write('a.py', 'TODO\n').verdict == 'deny'
    team.write('a.py', 'print(1)\n')
    assert 'warning' not in team.at_commit().out
    set_day('2030-06-06')
    result = team.at_commit()
    assert result.code == 0 and 'warning: No print' in result.out
    assert 'The override of `acme/no-print` lapsed after 2030-06-05.' in result.out


def test_a_trial_leaves_notes_allowances_and_other_pits_alone(team):
    team.rule('own', kind='content', pattern='secret')
    merge(team, TRIAL)
    agent = Agent(team)
    assert 'no-push' not in agent.shell('git push --dry-run').context
    assert agent.write('a.py', 'secret\n').verdict == 'deny'
    team.write('docs/a.md')
    out = team.at_commit().out
    assert 'note: acme/style' in out and 'warning' not in out and 'trial' not in out
    rows = {row['id']: row for row in team.fdd('list', '--json').json()}
    assert [each['action'] for each in rows['acme/no-push']['triggers']] == ['warn', 'allow']
    assert rows['acme/style']['triggers'][0]['action'] == 'note'
    assert rows['acme/no-print']['override']['until'] == '2030-06-10'


@pytest.mark.parametrize(
    ('override', 'words'),
    [
        ('acme/*: {action: warn, until: soon, reason: x}', '`until` cannot be `soon`'),
        ('acme/*: {action: warn, until: 2030-02-30, reason: x}', '`until` cannot be'),
        ('acme/*: {action: warn, until: [], reason: x}', 'holds no date'),
        ('acme/*: {action: warn, until: , reason: x}', 'holds no date'),
        ('acme/*: {until: 2031-01-01, reason: x}', 'changes nothing'),
        ('acme/*: {action: block, until: 2031-01-01, reason: x}', 'Remove `until`'),
        ('mild: {action: ask, until: 2031-01-01, reason: x}', 'Remove `until`'),
        ('acne/*: {action: warn, reason: x}', 'did you mean `acme/*`'),
        ('acme/no-*: {action: warn, reason: x}', 'the only wildcard'),
        ('acme: {action: warn, reason: x}', 'write `acme/*`'),
    ],
)
def test_a_bad_one_is_an_error_and_changes_nothing(team, override, words):
    team.rule('mild', kind='content', pattern='mild', action='warn')
    configure(team, override)
    result = team.fdd('validate')
    assert result.code == 1 and 'config.yaml:2' in result.out and words in result.out
    assert Agent(team).write('a.py', 'print(1)\n').verdict == 'deny'
    assert Agent(team).write('a.py', 'mild\n').verdict == 'allow'


@pytest.mark.parametrize(
    ('day', 'new', 'words'),
    [
        ('2030-06-10', TRIAL.replace('06-10', '06-11'), 'extends the override of the pack'),
        (
            '2030-06-01',
            TRIAL.replace('until: 2030-06-10, ', ''),
            'extends the override of the pack',
        ),
        ('2030-06-11', TRIAL.replace('06-10', '07-01'), 'overrides the pack'),
        ('2030-06-01', TRIAL.replace('warn', 'off'), 'overrides the pack'),
        ('2030-06-01', TRIAL.replace('06-10', '06-09'), None),
        ('2030-06-01', TRIAL.replace('Trying', 'Testing'), None),
        ('2030-06-01', '', None),
        ('2030-06-11', '', None),
    ],
)
def test_which_edits_of_a_trial_loosen(team, set_day, day, new, words):
    merge(team, TRIAL)
    set_day(day)
    configure(team, new)
    at_commit = team.at_commit()
    team.save()
    for result in (at_commit, team.in_ci()):
        assert result.code == 0 and result.out.count('This change') == bool(words)
        assert words is None or words in result.out


def test_a_trial_of_an_enforced_pack_does_not_help_its_own_change(team):
    team.git('switch', '-qc', 'work')
    configure(team, TRIAL)
    team.save()
    assert team.in_ci().out.count('acme/*') == 1
    team.write('a.py', 'print(1)\n')
    assert team.at_commit().code == 1


def test_a_trial_is_one_entry_in_every_format(team, set_day):
    merge(team, TRIAL)
    for name in FORMATS:
        out = team.in_ci('fdd-all', '--format', name).out
        assert out.count('is on trial') == (2 if name == 'github' else 1)  # and its annotation
    for day, kind, status in [
        ('2030-06-10', 'overridden', 'active'),
        ('2030-06-11', 'lapsed', 'lapsed'),
    ]:
        set_day(day)
        rows = team.in_ci('fdd-all', '--format', 'json').json()
        (row,) = [each for each in rows if each['triggerIndex'] == -1]
        assert (row['pitfallId'], row['kind']) == ('acme/*', kind)
        (pack,) = team.fdd('pack', 'list', '--json').json()
        assert (pack['trial']['until'], pack['trial']['status']) == ('2030-06-10', status)


def test_update_keeps_a_trial_and_remove_takes_it_out(team, source):
    merge(team, TRIAL)
    source.git('rm', '-q', 'no-todo.md')
    source.save()
    assert team.fdd('pack', 'update').code == 0 and TRIAL in team.read(CONFIG)
    assert team.fdd('pack', 'remove', 'acme').code == 0 and 'acme' not in team.read(CONFIG)
    assert team.fdd('validate').code == 0


@pytest.mark.parametrize(
    'config',
    [
        None,
        '# Only a comment',
        '# Ours\nversion: 1\noverrides: {}  # none yet\nlog: true\n',
        'overrides:  # none yet\nlog: true\n',
        '\ufeff# Ours\r\nOverrides:\r\n    own: {action: warn, reason: x}  # why\r\nlog: true\r\n',
        'overrides:\n  acme/*: {action: warn, until: 2020-01-01, reason: Old.}\n# The end\n',
    ],
)
def test_pack_add_writes_a_trial(repo, source, config):
    repo.rule('own', kind='content', pattern='secret')
    if config is not None:
        repo.write(CONFIG, config.encode())
    repo.save()
    result = repo.fdd('pack', 'add', source.path.as_uri(), '--trial', '14')
    assert result.code == 0 and 'until 2030-06-15' in result.out and 'sooner' in result.out
    written = (repo.path / CONFIG).read_bytes().decode()
    for line in (config or '').splitlines():
        assert ''.join(line.partition('#')[1:]) in written
    assert written.count('\r\n') == (written.count('\n') if '\r' in (config or '') else 0)
    repo.write('a.py', 'print(1)\n')
    result = repo.at_commit()
    assert result.code == 0 and 'until 2030-06-15' in result.out
    assert 'This change' not in result.out


@pytest.mark.parametrize('days', ['0', '-1', 'two', '1.5', '99999999'])
def test_pack_add_wants_a_number_of_days(repo, days):
    result = repo.fdd('pack', 'add', 'git-safety', '--trial', days)
    assert result.code == 2 and 'number of days' in result.err and not repo.exists('.fdd')


def test_no_pack_is_added_if_its_trial_cannot_be_written(repo):
    repo.write(CONFIG, 'overrides: [a]\n')
    result = repo.fdd('pack', 'add', 'git-safety', '--trial', '7')
    assert result.code == 1 and CONFIG in result.err and not repo.exists('.fdd/packs')


def test_a_personal_pack_can_be_on_trial(repo, set_day):
    assert repo.fdd('pack', 'add', '--user', 'git-safety', '--trial', '1').code == 0
    assert not repo.exists('.fdd')
    for day, action in [('2030-06-02', 'warn'), ('2030-06-03', 'block')]:
        set_day(day)
        rows = {row['id']: row for row in repo.fdd('list', '--user', '--json').json()}
        assert rows['git-safety/no-force-push']['triggers'][0]['action'] == action


def test_an_agent_asks_before_it_starts_a_trial(team):
    assert Agent(team).shell('fdd pack add git-safety --trial 14').verdict == 'ask'


def test_doctor_names_a_trial_and_its_lapse(team, set_day):
    merge(team, TRIAL)
    assert 'only warns until 2030-06-10' in team.fdd('doctor').out
    set_day('2030-06-11')
    assert LAPSE in team.fdd('doctor').out
