import json
import random

import pytest

from fdd_hooks import clients
from fdd_hooks.clients.config import hook_command
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup import plan
from fdd_hooks.setup.generated import agent_config
from fdd_hooks.support import jsonc
from fdd_hooks.support.errors import FddError, FileError

CLAUDE, GEMINI = clients.get('claude'), clients.get('gemini')
THEIRS = {'type': 'command', 'command': 'echo "é // not a comment"'}
OLD = {'type': 'command', 'command': 'fdd intercept claude', 'timeout': 5}
SETTINGS = {
    'permissions': {'allow': ['Bash(ls:*)']},
    'hooks': {'PreToolUse': [{'matcher': 'Bash', 'hooks': [THEIRS]}]},
    'model': '010',
}
COMMENTED = """// top
{
  /* a, b */ "theme": "dark", // trailing, with a comma
  "hooks": {
    "disabled": ["other"],
    "BeforeTool": [
      {"hooks": [{"type": "command", "command": "x"}]} // mine
      // and more
    ],
    "AfterTool": [ /* none yet */ ],
    "AfterAgent": [
      // none here either
    ]
  } // end of hooks
}
"""


def merged(repo, client, source, change=agent_config.changes):
    repo.write(client.CONFIG, source)
    checkout = checkouts.find(str(repo.path))
    plan.apply(checkout, change(checkout, client))
    return repo.read(client.CONFIG)


def removed(repo, client, source):
    return merged(repo, client, source, agent_config.removal)


def hooks_of(source):
    return jsonc.parse(source, 'settings', comments=True).value['hooks']


def is_subsequence(small, large):
    rest = iter(large)
    return all(char in rest for char in small)


@pytest.mark.parametrize(
    ('client', 'original'),
    [
        (CLAUDE, json.dumps(SETTINGS, indent=2) + '\n'),
        (CLAUDE, json.dumps(SETTINGS, indent=4, ensure_ascii=False)),
        (CLAUDE, json.dumps(SETTINGS, indent='\t').replace('\n', '\r\n') + '\r\n'),
        (CLAUDE, '\ufeff' + json.dumps(SETTINGS, indent=2)),
        (CLAUDE, json.dumps(SETTINGS, separators=(',', ':'))),
        (CLAUDE, '{ "n": 1.10, "big": 1e400, "n": 2 }\n\n\n'),
        (CLAUDE, '{\n  "a": 1\n  , "b": 2\n}\n'),
        (GEMINI, COMMENTED),
        (GEMINI, COMMENTED.replace('\n', '\r\n')),
        (GEMINI, '{"a": 1 // last\n}'),
        (GEMINI, '{\n  // nothing yet\n}\n'),
    ],
)
def test_merging_only_adds_and_removing_gives_the_bytes_back(repo, client, original):
    after = merged(repo, client, original)
    assert is_subsequence(original, after)
    assert original.count('\r\n') == 0 or after.count('\r\n') == after.count('\n')
    for event in client.config().matchers:
        assert hooks_of(after)[event][-1]['hooks'][0]['command'] == client.config().hook_command(
            event
        )
    assert merged(repo, client, after) == after
    assert removed(repo, client, after) == original


@pytest.mark.parametrize('indent', [2, 4, '\t'])
def test_additions_follow_the_indent_of_the_file(repo, indent):
    after = merged(repo, CLAUDE, json.dumps(SETTINGS, indent=indent))
    assert after == json.dumps(json.loads(after), indent=indent)


def test_comments_between_any_two_tokens_survive(repo):
    chance = random.Random(7)
    tokens = json.dumps({'a': [1], 'hooks': {'BeforeTool': [{'hooks': [{}]}]}}, indent=0).split()
    for _ in range(40):
        gaps = ['', ' ', '\n', '\n\t', ' /* ], */ ', ' // }, "\n']
        original = ''.join(token + chance.choice(gaps) for token in tokens)
        after = merged(repo, GEMINI, original)
        assert set(hooks_of(after)) == set(GEMINI.config().matchers)
        assert removed(repo, GEMINI, after) == original


def test_an_old_entry_is_updated_where_it_stands(repo):
    groups = [{'matcher': 'Bash', 'hooks': [{**OLD, 'onFailure': 'block'}]}, {'hooks': [THEIRS]}]
    after = hooks_of(merged(repo, CLAUDE, json.dumps({'hooks': {'PreToolUse': groups}})))
    command = CLAUDE.config().hook_command('PreToolUse')
    ours = {'type': 'command', 'command': command, 'timeout': 120, 'onFailure': 'block'}
    ours |= dict.fromkeys(('bash', 'powershell'), hook_command.for_copilot_as_guest('PreToolUse'))
    assert after['PreToolUse'] == [{'matcher': '*', 'hooks': [ours]}, {'hooks': [THEIRS]}]


@pytest.mark.parametrize(('matcher', 'groups'), [('*', 1), ('Bash', 2)])
def test_a_handler_that_shares_our_group_keeps_its_matcher(repo, matcher, groups):
    shared = {'hooks': {'PreToolUse': [{'matcher': matcher, 'hooks': [OLD, THEIRS]}]}}
    after = merged(repo, CLAUDE, json.dumps(shared, indent=2))
    assert len(hooks_of(after)['PreToolUse']) == groups
    assert hooks_of(removed(repo, CLAUDE, after)) == {
        'PreToolUse': [{'matcher': matcher, 'hooks': [THEIRS]}]
    }


def test_repeated_and_retired_entries_go(repo):
    group = {'hooks': [OLD]}
    before = {'hooks': {'Notification': [group], 'Stop': [group, group]}}
    after = hooks_of(merged(repo, CLAUDE, json.dumps(before)))
    assert {event: len(groups) for event, groups in after.items()} == dict.fromkeys(
        CLAUDE.config().matchers, 1
    )


def test_a_users_own_call_of_a_verb_is_not_our_entry(repo):
    theirs = {'hooks': [{'type': 'command', 'command': 'sh .fdd/launch.sh fdd check'}]}
    after = merged(repo, CLAUDE, json.dumps({'hooks': {'Stop': [theirs]}}))
    assert hooks_of(removed(repo, CLAUDE, after)) == {'Stop': [theirs]}


@pytest.mark.parametrize('blank', ['', '\n', '\ufeff', ' \r\n'])
def test_a_blank_file_is_an_empty_one(repo, blank):
    assert list(hooks_of(merged(repo, CLAUDE, blank))) == list(CLAUDE.config().matchers)


@pytest.mark.parametrize(
    ('client', 'source', 'line', 'fix'),
    [
        (CLAUDE, '{\n  // no\n}', 2, 'no comments'),
        (CLAUDE, '{\n  "a": 1,\n}', 2, 'comma'),
        (GEMINI, '{\n  "a": [\n    1, // x\n  ]\n}', 3, 'comma'),
        (CLAUDE, '[]', 1, 'must be an object'),
        (CLAUDE, '{\n"hooks": []}', 2, '`hooks` must be an object'),
        (CLAUDE, '{"hooks": {\n"Stop": {}}}', 2, '`hooks.Stop` must be a list'),
        (CLAUDE, '{"hooks": {"Stop": [\n\n{"command": "x"}]}}', 3, 'no `hooks` list'),
        (CLAUDE, '{"hooks": {"Stop": [{"hooks": ["x"]}]}}', 1, 'each hook must be an object'),
        (CLAUDE, '{}'.encode('utf-16'), 1, 'save it as UTF-8'),
    ],
)
def test_a_file_that_the_client_could_not_load_is_refused(repo, client, source, line, fix):
    with pytest.raises(FileError) as refusal:
        merged(repo, client, source)
    assert (refusal.value.path, refusal.value.line) == (client.CONFIG, line)
    assert fix in refusal.value.message


def test_something_unreadable_in_the_files_place_is_refused(repo):
    (repo.path / CLAUDE.CONFIG).mkdir(parents=True)
    with pytest.raises(FddError, match='cannot read it'):
        agent_config.changes(checkouts.find(str(repo.path)), CLAUDE)


def test_geminis_handlers_get_a_name_unless_the_team_gave_one():
    config = clients.get('gemini').config()
    generated = config.with_our_hooks('')
    assert {group['hooks'][0]['name'] for [group] in hooks_of(generated).values()} == {'fdd'}
    renamed = generated.replace('"name": "fdd"', '"name": "our rules"')
    assert config.with_our_hooks(renamed) == renamed
