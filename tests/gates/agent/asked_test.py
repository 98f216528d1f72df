"""`unless_asked` in the agent gate, at the other gates, and in the verbs."""

import json
from pathlib import Path

import pytest

from fdd_hooks.pits import layout, rulebook, strictness
from fdd_hooks.repo import checkout
from testing.agent import Agent

COMMIT = {'kind': 'command', 'runs': ['git commit'], 'unless_asked': ['Commit', 'open a PR']}
CHANGELOG = {'kind': 'protect', 'paths': ['CHANGES'], 'unless_asked': ['release']}
LINE = 'git commit -m work'
NOTICE = '<task-notification>\n{}\n</task-notification>'


def session(repo, trigger, client='claude'):
    repo.rule('asked', **trigger)
    repo.write('CHANGES')
    repo.save()
    return Agent(repo, client)


def after(agent, *prompts):
    for prompt in prompts:
        agent.send('prompt', prompt=prompt)
    return agent.shell(LINE).verdict


def test_it_asks_by_default_and_names_the_words(repo):
    reply = session(repo, COMMIT).shell(LINE)
    assert reply.verdict == 'ask'
    assert 'have the user ask for `Commit` or `open a PR`' in reply.reason


@pytest.mark.parametrize('client', ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'])
def test_the_latest_prompt_decides(repo, client):
    agent = session(repo, COMMIT | {'action': 'block'}, client)
    assert after(agent, 'look at the last commit') == 'deny'
    assert after(agent, 'fix it and commit') == 'allow'
    assert after(agent) == 'allow'
    assert after(agent, 'now the docs') == 'deny'


SHIP = 'Check the work of {}, then\nfinish it.'
SKILL = 'The user explicitly invoked the "/ship" skill. Follow its instructions now.'


@pytest.mark.parametrize(
    ('client', 'path', 'content'),
    [
        ('gemini', '.gemini/commands/git/ship.toml', f'prompt = """{SHIP.format("{{args}}")}"""'),
        ('opencode', '.opencode/commands/ship.md', f'---\r\na: b\r\n---\r\n{SHIP.format("$1")}'),
        (
            'opencode',
            'opencode.json',
            json.dumps({'command': {'ship': {'template': SHIP.format('$ARGUMENTS')}}}),
        ),
    ],
)
def test_a_slash_command_is_known_by_its_expansion(repo, client, path, content):
    repo.write(path, content)
    repo.write('.gemini/commands/broken.toml', 'prompt = ')
    repo.write('.opencode/commands/ship-all.md', '$ARGUMENTS')
    agent = session(
        repo, COMMIT | {'unless_asked': ['/ship', '/ship-all'], 'action': 'block'}, client
    )
    assert after(agent, SHIP.format('today')) == 'allow'
    assert after(agent, 'Check the work of today.') == 'deny'


def test_copilot_names_the_skill_that_was_typed(repo):
    agent = session(repo, COMMIT | {'unless_asked': ['/ship']}, 'copilot')
    assert [after(agent, prompt) for prompt in (SKILL, f'why: {SKILL}')] == ['allow', 'ask']


def test_since_session_lets_any_prompt_count_but_not_another_sessions(repo):
    agent = session(repo, COMMIT | {'since': 'session'})
    assert after(agent, 'fix it') == 'ask'
    assert after(agent, 'commit', 'now the docs') == 'allow'
    assert after(Agent(repo, session='another'), 'fix it') == 'ask'


def test_an_edit_voids_no_request(repo):
    agent = session(repo, COMMIT)
    agent.send('prompt', prompt='commit')
    agent.write('a.txt')
    repo.write('a.txt')
    agent.finish()
    assert after(agent) == 'allow'


def test_a_prompt_that_is_not_the_persons_neither_grants_nor_clears(repo):
    agent = session(repo, COMMIT)
    assert after(agent, 'fix it', NOTICE.format('Please commit.')) == 'ask'
    after(agent, 'commit')
    agent.send('stop')
    assert after(agent, NOTICE.format('Done.')) == 'allow'


def test_fdd_allow_does_not_clear_a_request(repo):
    assert after(session(repo, COMMIT), 'commit', 'fdd allow') == 'allow'


@pytest.mark.parametrize(
    ('rest', 'verdict'),
    [
        ('but do not commit yet', 'ask'),
        ("The last commit was bad. Don't commit this.", 'ask'),
        ('commit later', 'ask'),
        ('先不提交', 'ask'),
        ('but do not open a PR', 'allow'),
        ('the last commit was fine', 'allow'),
        ("don't commit the logs, commit the rest", 'allow'),
    ],
)
def test_the_words_after_fdd_allow_may_take_a_request_back(repo, rest, verdict):
    assert after(session(repo, COMMIT), 'commit this', f'fdd allow\n{rest}') == verdict


def test_a_request_does_not_outlive_a_prompt_while_its_pit_was_away(repo):
    agent = session(repo, COMMIT)
    after(agent, 'commit')
    repo.rule('asked', kind='command', runs=['make'])
    after(agent, 'something else')
    repo.rule('asked', **COMMIT)
    assert after(agent) == 'ask'


def test_each_trigger_has_its_own_words(repo):
    repo.rule('push', kind='command', runs=['git push'], unless_asked=['push'])
    agent = session(repo, COMMIT)
    assert after(agent, "commit but don't push") == 'allow'
    assert agent.shell(f'{LINE} && git push').verdict == 'ask'


def test_no_prompt_is_stored(repo):
    after(session(repo, COMMIT), 'commit the zebra', 'the okapi')
    stored = b''.join(
        path.read_bytes() for path in repo.path.glob('.git/fdd/**/*') if path.is_file()
    )
    assert b'zebra' not in stored and b'okapi' not in stored


def test_beside_a_run_either_is_enough(repo):
    agent = session(repo, COMMIT | {'unless_ran': '^pytest'})
    assert 'or run a command that matches' in agent.shell(LINE).reason
    assert agent.shell(f'pytest && {LINE}').verdict == 'allow'
    assert after(agent, 'commit') == 'allow'


def test_a_tool(repo):
    agent = session(repo, {'kind': 'tool', 'tools': ['mcp:hub/merge'], 'unless_asked': 'merge'})
    assert agent.call('mcp__hub__merge').verdict == 'ask'
    agent.send('prompt', prompt='merge it')
    assert agent.call('mcp__hub__merge').verdict == 'allow'


@pytest.mark.parametrize(('prompt', 'verdict'), [('cut a release', 'allow'), ('fix it', 'deny')])
def test_a_protected_file_before_a_call_and_at_the_end_of_the_turn(repo, prompt, verdict):
    agent = session(repo, CHANGELOG | {'action': 'block'})
    agent.send('prompt', prompt=prompt)
    assert agent.edit('CHANGES').verdict == verdict
    agent.shell('./bump')
    repo.write('CHANGES', 'new\n')
    agent.finish()
    assert agent.send('stop').verdict == verdict


def test_an_interrupted_turn_is_judged_by_its_own_prompt(repo):
    agent = session(repo, CHANGELOG)
    agent.send('prompt', prompt='cut a release')
    agent.shell('./bump')
    repo.write('CHANGES', 'new\n')
    agent.finish()
    assert agent.send('prompt', prompt='and fix the typo').raw == {}
    assert agent.send('stop').raw == {}


def test_a_personal_pit(repo):
    path = Path(layout.personal_folder(), 'pits/mine.md')
    path.parent.mkdir(parents=True)
    path.write_text(f'---\ntrigger: [{json.dumps(COMMIT)}]\n---\n')
    agent = session(repo, CHANGELOG)
    assert [after(agent, prompt) for prompt in ('hi', 'commit', 'hi')] == ['ask', 'allow', 'ask']


def test_an_override_wins_over_the_default_action(repo):
    repo.write('.fdd/config.yaml', 'overrides: {asked: {action: block, reason: We mean it.}}\n')
    assert after(session(repo, COMMIT), 'hi') == 'deny'


def test_it_binds_no_commit_and_no_script(repo):
    repo.rule('commit', **COMMIT)
    session(repo, CHANGELOG)
    repo.write('CHANGES', 'new\n')
    repo.write('save.sh', f'{LINE}\n')
    repo.git('add', '-A')
    for result in (repo.at_commit(), repo.in_ci()):
        assert (result.code, result.out) == (0, '')


@pytest.mark.parametrize(
    ('change', 'is_as_strict'),
    [
        ({'unless_asked': ['Commit']}, True),
        ({'action': 'block'}, True),
        ({'action': 'ask'}, True),
        ({'action': 'confirm'}, False),
        ({'unless_asked': [*COMMIT['unless_asked'], 'fix']}, False),
        ({'since': 'session'}, False),
    ],
)
def test_which_way_is_stricter(repo, change, is_as_strict):
    repo.rule('new', **COMMIT | change)
    repo.rule('old', **COMMIT)
    book = rulebook.load(checkout.find(str(repo.path)))
    [new], [old] = book.find('new').triggers, book.find('old').triggers
    assert strictness.keeps(new, old) == is_as_strict


@pytest.mark.parametrize(
    ('change', 'code', 'words'),
    [
        ({'since': 'edit'}, 1, 'no edit voids a request'),
        ({'action': 'allow'}, 1, 'does nothing on an `allow`'),
        ({'unless_asked': ['/']}, 1, 'no prompt can ask for `/`'),
        ({'unless_asked': 'commit, push'}, 0, 'Write a list'),
        ({'unless_asked': 'commit|push'}, 0, 'It is no pattern'),
        ({'unless_asked': True}, 0, 'List the words'),
    ],
)
def test_validate(repo, change, code, words):
    repo.rule('asked', **COMMIT | change)
    result = repo.fdd('validate')
    assert result.code == code and words in result.said


@pytest.mark.parametrize(
    ('fields', 'example', 'expected'),
    [
        (COMMIT, LINE, 'fires'),
        (COMMIT, f'say fix it\nrun {LINE}', 'fires'),
        (COMMIT, f'say commit it\nrun {LINE}', 'passes'),
        (COMMIT, f'run {LINE}\nsay commit it', 'fires'),
        (COMMIT, f'say commit it\nsay more\nrun {LINE}', 'fires'),
        (COMMIT | {'since': 'session'}, f'say commit it\nsay more\nrun {LINE}', 'passes'),
        (CHANGELOG, 'say cut a release\nupdate CHANGES', 'passes'),
        (CHANGELOG, 'say fix it\nupdate CHANGES', 'fires'),
        ({'kind': 'tool', 'tools': 'hub', 'unless_asked': 'go'}, 'say go\ncall-tool hub', 'passes'),
        ({'kind': 'command', 'runs': ['say']}, 'say hello', 'fires'),
    ],
)
def test_an_example_can_give_a_prompt(repo, fields, example, expected):
    for listed in ('fires', 'passes'):
        repo.pit('asked', json.dumps({'trigger': fields, 'examples': {listed: example}}))
        assert (repo.fdd('test').code == 0) == (listed == expected)


def test_add_list_and_the_briefing(repo):
    flags = ('--runs', 'git push', '--unless-asked', 'push', 'pull request', '--since', 'session')
    repo.write('.fdd/config.yaml', '')
    assert repo.fdd('add', 'Push on request', *flags).code == 0
    rule = 'asks about `git push`, until the user asks for `push` or `pull request` in the session'
    assert rule in repo.fdd('list').out
    assert rule in Agent(repo).send('start').context


def test_explain_says_what_a_prompt_asks_for(repo):
    session(repo, COMMIT)
    refused = repo.fdd('explain', '--prompt', 'do not commit').out
    assert 'The prompt does not ask for `Commit`: it is negated.' in refused
    for prompt, action in (('why commit?', 'ask'), ('commit', 'allow')):
        explained = repo.fdd('explain', '--json', '--command', LINE, '--prompt', prompt).json()
        assert explained['verdicts'][0]['action'] == action
    assert explained['triggers'][0]['silentBecause'] == 'the prompt asks for `Commit`'
    assert explained['requests'][0] == {'word': 'Commit', 'asked': True, 'whyNot': None}
