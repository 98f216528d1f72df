"""`only_if` beside the other fields, gates and verbs."""

import json

import pytest

from testing.agent import Agent

RESET = {'kind': 'command', 'runs': ['git reset --hard'], 'only_if': 'loses-work'}


@pytest.fixture
def edited(repo):
    repo.write('a.txt')
    repo.save()
    repo.write('a.txt', 'mine\n')
    return repo


@pytest.mark.slow
@pytest.mark.parametrize(
    'named',
    [
        {'runs': ['git reset --hard']},
        {'pattern': '^git reset'},
        {'pattern': 'hard', 'match': 'raw'},
    ],
)
def test_it_narrows_each_way_to_name_a_command(edited, named):
    edited.rule(kind='command', only_if='loses-work', **named)
    agent = Agent(edited)
    assert 'would lose the uncommitted edits to a.txt' in agent.shell('git reset --hard').reason
    assert agent.shell('git stash && git reset --hard').verdict == 'allow'


@pytest.mark.slow
def test_an_alias_answers_for_what_it_starts(edited):
    edited.git('config', 'alias.wipe', '!git reset --hard')
    edited.rule(kind='command', runs=['git wipe'], only_if='loses-work')
    assert 'edits to a.txt' in Agent(edited).shell('git wipe').reason
    assert Agent(edited).shell('git stash && git wipe').verdict == 'allow'


@pytest.mark.slow
def test_the_generated_hook_judges_it_and_the_briefing_says_so(edited):
    edited.rule(**RESET)
    assert edited.fdd('generate', '--agent', 'claude').code == 0
    agent = Agent(edited, real=True)
    assert 'edits to a.txt' in agent.shell('git reset --hard').reason
    assert 'if it would lose work' in agent.send('start', source='startup').context


@pytest.mark.slow
def test_an_alias_is_followed_after_a_cd_that_fails(edited):
    edited.git('config', 'alias.wipe', 'reset --hard')
    edited.rule(**RESET)
    assert 'may lose work' in Agent(edited).shell('git status; cd ../missing; git wipe').reason


@pytest.mark.slow
def test_it_binds_agents_only(edited):
    edited.rule(**RESET)
    assert edited.fdd('guard', 'git reset --hard').code == 1
    assert edited.fdd('guard', '--person', 'git reset --hard').code == 0
    edited.write('clean.sh', '#!/bin/sh\ngit reset --hard\n')
    assert edited.at_commit().code == 0


@pytest.mark.slow
def test_add_takes_it_and_the_other_verbs_show_it(edited):
    edited.write('.fdd/pits/README.md')
    flags = ('--runs', 'git reset --hard', '--only-if', 'loses-work')
    examples = ('--fires', 'git reset --hard', '--passes', 'on main\nrun git reset --hard')
    added = edited.fdd('add', 'Keep work', *flags, *examples)
    assert added.code == 0, added.said
    assert 'if it would lose work' in edited.fdd('list').out
    assert 'edits to a.txt' in edited.fdd('explain', '--command', 'git reset --hard').out


@pytest.mark.parametrize(
    ('example', 'fires'),
    [
        ('git reset --hard', True),
        ('run git reset --hard', True),
        ('on main\nrun git reset --hard HEAD~2', False),
        ('update a.py\nrun git reset --hard', True),
        ('create a.py\nrun git reset --hard', False),
        ('create a.py\nrun git add .\nrun git reset --hard', True),
        ('delete a.py\nrun git reset --hard', False),
        ('update a.py\nrun git commit -am x\nrun git reset --hard', False),
        ('update a.py\nrun git commit -am x\nrun git reset --hard @{u}', True),
        ('run make\nrun git reset --hard', True),
    ],
)
def test_the_steps_of_an_example_say_what_is_at_stake(repo, example, fires):
    examples = json.dumps({'fires' if fires else 'passes': [example]})
    repo.pit('keep', f'trigger: [{json.dumps(RESET)}]\nexamples: {examples}')
    result = repo.fdd('test')
    assert result.code == 0, result.said


def test_bad_values_are_named(repo):
    repo.rule(**RESET | {'only_if': 'loses_work'})
    assert 'loses-work' in repo.fdd('validate').said
    repo.rule(**RESET, action='allow')
    assert '`only_if` does not go with `allow`' in repo.fdd('validate').said


@pytest.mark.slow
def test_adding_it_loosens_a_pit_and_dropping_it_does_not(repo):
    plain = {'kind': 'command', 'runs': ['git reset --hard'], 'gates': ['agent']}
    repo.rule(**plain)
    repo.save()
    repo.rule(**plain, only_if='loses-work')
    assert 'This change' in repo.at_commit().said
    repo.save()
    repo.rule(**plain)
    assert 'This change' not in repo.at_commit().said
