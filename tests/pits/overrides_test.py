import pytest

from fdd_hooks.reports import FORMATS
from testing import packs
from testing.agent import Agent

REASON = 'reason: Scripts may print.'


@pytest.fixture
def source(tmp_path):
    return packs.publish(tmp_path / 'acme')


@pytest.fixture
def team(repo, source):
    packs.add(repo, source)
    return repo


@pytest.mark.slow
@pytest.mark.parametrize(
    ('fields', 'verdicts'),
    [
        ('action: off', ('allow', 0, 0)),
        ('action: false', ('allow', 0, 0)),
        ('action: warn', ('allow', 0, 0)),
        ('action: ask', ('ask', 0, 0)),
        ('exclude: [bin/**]', ('allow', 0, 0)),
        ('exclude: [src/**]', ('deny', 1, 1)),
        ('gates: [ci]', ('allow', 0, 1)),
    ],
)
def test_an_override_holds_at_every_gate(team, fields, verdicts):
    assert Agent(team).write('bin/a.py', 'print(1)\n').verdict == 'deny'  # fills the cache
    packs.override(team, f'{fields}, {REASON}')
    team.save()
    team.git('switch', '-qc', 'work')
    in_agent = Agent(team, session='s2').write('bin/a.py', 'print(1)\n').verdict
    team.write('bin/a.py', 'print(1)\n')
    at_commit = team.at_commit().code
    team.save()
    assert (in_agent, at_commit, team.in_ci().code) == verdicts
    assert team.fdd('test').code == 0


def test_an_override_can_bring_a_pit_to_the_agent(repo):
    repo.rule('own', kind='content', pattern='TODO', gates=['ci'])
    packs.override(repo, f'gates: [agent], {REASON}', 'OWN')
    assert Agent(repo).write('a.py', 'TODO\n').verdict == 'deny'


@pytest.mark.slow
@pytest.mark.parametrize('fields', ['action: off', 'action: warn', 'exclude: a.py'])
def test_the_reason_is_shown_everywhere(team, fields):
    packs.override(team, f'{fields}, {REASON}')
    team.save()
    team.write('a.py', 'print(1)\n')
    results = [team.at_commit('fdd-all', '--format', name) for name in FORMATS]
    for args in (['list'], ['explain', 'a.py']):
        results += [team.fdd(*args), team.fdd(*args, '--json')]
    for result in results:
        assert 'Scripts may print.' in result.out


@pytest.mark.parametrize('pit_id', ['acme/no-npm', 'acme/no-print'])
def test_a_commit_is_spared_the_overrides_that_made_no_difference(team, pit_id):
    packs.override(team, f'action: off, {REASON}', pit_id)
    team.save()
    team.write('a.py')
    assert team.at_commit().said == ''
    assert 'Scripts may print.' in team.in_ci().out


@pytest.mark.parametrize(
    ('pit_id', 'fields', 'words'),
    [
        ('no-print', f'action: off, {REASON}', 'did you mean `acme/no-print`'),
        ('gone/entirely', f'action: off, {REASON}', 'no pit has that id'),
        ('acme/no-print', 'action: off', 'has no `reason`'),
        ('acme/no-print', "action: off, reason: ' '", 'has no `reason`'),
        ('acme/no-print', REASON, 'changes nothing'),
        ('acme/no-print', f'action: allow, {REASON}', '`action` cannot be'),
        ('acme/no-print', f'gates: [], {REASON}', '`gates` is empty'),
        ('acme/no-print', f'exclude: ../x, {REASON}', 'outside the repository'),
        ('acme/no-print', 'action: off, reason: Old, slow code', 'put that in quotes'),
    ],
)
def test_a_bad_override_is_an_error_and_lifts_nothing(team, pit_id, fields, words):
    packs.override(team, fields, pit_id)
    result = team.fdd('validate')
    assert result.code == 1 and 'config.yaml:2' in result.out and words in result.out
    assert Agent(team).write('a.py', 'print(1)\n').verdict == 'deny'


@pytest.mark.parametrize('key', ['overrides', 'bases', 'wrappers', 'log', 'override'])
@pytest.mark.parametrize(
    'value', ['a b', '[{a: b}]', '{own: off}', '{a: 1, A: 2}', '{gone: {action: off, reason: x}}']
)
def test_a_key_that_the_first_release_ignored_only_warns_without_packs(repo, key, value):
    repo.rule('own', kind='content', pattern='TODO')
    repo.write('.fdd/config.yaml', f'{key}: {value}\n')
    result = repo.fdd('validate')
    assert result.code == 0 and 'config.yaml:1' in result.out
    assert Agent(repo).write('a.py', 'TODO\n').verdict == 'deny'


def weaken(team, source, how):
    if how == 'remove':
        assert team.fdd('pack', 'remove', 'acme').code == 0
    elif how == 'update':
        source.write('no-print.md', packs.NO_PRINT.replace('only_new: true', 'exclude: a.py'))
        source.save()
        assert 'loosened' in team.fdd('pack', 'update').out
    else:
        packs.override(team, f'{how}, {REASON}')


WAYS = ['remove', 'update', 'action: off', 'action: warn', 'exclude: a.py']


@pytest.mark.slow
@pytest.mark.parametrize('how', WAYS)
def test_a_change_cannot_weaken_its_own_judge(team, source, how):
    team.git('switch', '-qc', 'work')
    weaken(team, source, how)
    alone = team.at_commit()
    assert alone.code == 0 and 'note: This change' in alone.out

    team.write('a.py', 'print(1)\n')
    assert team.at_commit().code == 1
    team.save()
    assert team.in_ci().code == 1
    assert team.fdd('ack', 'acme/no-print', '--reason', 'Agreed.').code == 0
    team.save()
    assert team.in_ci().code == 0


@pytest.mark.parametrize('how', WAYS)
def test_nor_can_a_turn(team, source, how):
    agent = Agent(team)
    agent.send('prompt', prompt='Go.')
    agent.shell('./script')
    weaken(team, source, how)
    team.write('a.py', 'print(1)\n')
    agent.finish()
    assert 'acme/no-print' in agent.send('stop').reason


def test_a_merged_override_is_not_named_as_new(team):
    packs.override(team, f'action: warn, {REASON}')
    team.save()
    team.write('.fdd/config.yaml', f'wrappers: [x]\n{team.read(".fdd/config.yaml")}')
    team.write('a.py', 'print(1)\n')
    result = team.at_commit()
    assert result.code == 0 and 'This change' not in result.out


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('fdd pack remove acme', 'ask'),
        ('uvx fdd-hooks pack update', 'ask'),
        ('fdd pack add ../rules --allow-run', 'ask'),
        ('rm -r .fdd/packs', 'ask'),
        ('echo x > .fdd/packs/acme/new.md', 'ask'),
        ('sed -i s/v1/v2/ .fdd/packs.lock', 'ask'),
        ('fdd pack add git-safety --name update', 'allow'),
        ('fdd pack list', 'allow'),
        ('fdd pack remove --help', 'allow'),
        ('cat .fdd/packs.lock', 'allow'),
    ],
)
def test_an_agent_asks_before_it_changes_a_pack(team, line, verdict):
    assert Agent(team).shell(line).verdict == verdict


@pytest.mark.slow
@pytest.mark.parametrize(('glob', 'update_code'), [('**/*.{lock,md}', 0), ('.fdd/**', 1)])
def test_the_rules_of_the_team_let_a_pack_in(repo, source, glob, update_code):
    denied = dict.fromkeys(('create', 'update', 'delete'), 'deny')
    repo.rule('frozen', kind='protect', paths=[glob], permissions=denied)
    repo.rule('words', kind='content', pattern='logger|sha256')
    repo.save()
    for name in ('one', 'two'):
        repo.fdd('pack', 'add', str(source.path), '--name', name)
        assert repo.at_commit().code == 0
        repo.save()
    source.write('no-todo.md', packs.NO_TODO)
    source.save()
    repo.fdd('pack', 'update')
    assert repo.at_commit().code == update_code


@pytest.mark.parametrize(
    ('marker', 'objecting'),
    [
        ('acme/no-print', ['no-print']),
        ('no-print', ['acme/no-print']),
        ('acme/no-print no-print', []),
        ('not-acme/no-print', ['acme/no-print']),
        ('other/no-print/third', ['acme/no-print']),
    ],
)
def test_an_inline_ignore_names_the_whole_id(team, marker, objecting):
    team.rule('no-print', kind='content', pattern='print')
    team.write('a.py', f'print(1)  # fdd: ignore {marker}\n')
    results = team.at_commit('fdd-all', '--format', 'json').json()
    assert [result['pitfallId'] for result in results if result['triggered']] == objecting


def test_the_verbs_take_the_id_of_a_pack(team):
    for verb in (['test'], ['backtest'], ['validate', '--id']):
        assert team.fdd(*verb, 'acme/no-print').code == 0
        assert 'did you mean `acme/no-print`' in team.fdd(*verb, 'no-print').err


def test_archive_gives_the_override_to_use(team):
    result = team.fdd('archive', 'acme/no-print', '--reason', 'Old, slow: code')
    assert result.code == 1 and team.git('status', '--porcelain') == ''
    team.write('.fdd/config.yaml', result.err.partition('\n')[2])
    assert 'action off. Reason: Old, slow: code' in team.fdd('list').out


def test_a_slash_separates_the_ids_of_ones_own_pits(repo):
    repo.rule('no-print', kind='content', pattern='print')
    repo.rule('no-todo', kind='content', pattern='TODO')
    repo.write('a.py', 'print("TODO")  # fdd: ignore no-print/no-todo\n')
    assert repo.at_commit().code == 0
