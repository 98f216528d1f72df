"""Session state is a cache: what another release left there is ignored."""

import pytest

from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.repo import checkout
from fdd_hooks.support import files
from testing.agent import Agent


class Part(Record):
    size: int = 0


class Whole(Record):
    parts: dict[str, list[Part | None]]


@pytest.fixture
def session(repo):
    return Session(checkout.find(str(repo.path)), 'one')


def test_a_record_comes_back_with_those_inside_it(session):
    wholes = Values('wholes', Whole)
    whole = Whole(parts={'a': [Part(size=1), None, Part()]})
    assert wholes.write(session, 'key', whole)
    assert wholes.all(session) == [whole] != [Whole(parts={})]
    assert Values('wholes', Part).read(session, 'key') is None


def test_a_record_that_has_gained_or_lost_a_field_is_missing(session):
    def release(*names):
        return type('Evolving', (Record,), {'__annotations__': dict.fromkeys(names, 'int')})

    first = release('a', 'b')
    Values('topic', first).write(session, 'key', first(a=1, b=2))
    assert Values('topic', release('a', 'b')).read(session, 'key').b == 2
    assert Values('topic', release('a')).read(session, 'key') is None
    assert Values('topic', release('a', 'b', 'c')).read(session, 'key') is None


def test_a_new_turn_clears_only_the_topics_that_are_for_one_turn(session):
    short, long = Marks('seen', for_one_turn=True), Marks('seen')
    assert short.mark(session, 'key') and long.mark(session, 'key')
    session.start_turn()
    assert short.mark(session, 'key') and not long.mark(session, 'key')


@pytest.mark.parametrize('shape', [{'root': '/', 'files': {}}, (1, 2), ('a', {}), [(), 'a'], True])
def test_state_in_another_shape_proves_nothing_and_breaks_nothing(guarded, shape):
    guarded.rule('tested', kind='command', runs=['git push'], unless_ran='^pytest')
    guarded.rule('guide', kind='protect', paths='web/**', unless_read='src/a.py')
    guarded.save()
    agent = Agent(guarded)

    def work():
        replies = [agent.send('prompt')]
        for call in (lambda: agent.read('src/a.py'), lambda: agent.write('web/b.js')):
            replies += [call(), agent.finish()]
        return [*replies, agent.shell('pytest'), agent.finish(), agent.shell('git push')]

    assert not any(reply.raw for reply in work())
    for path in guarded.path.glob('.git/fdd/sessions/*/*/*'):
        path.write_bytes(files.pack(shape))

    for reply in (agent.shell('git push'), agent.write('web/c.js')):
        assert reply.verdict == 'deny' and 'could not' not in reply.message
    assert 'no record of its start' in agent.send('stop').message
    assert not any(reply.raw for reply in work())
    guarded.write('migrations/1.sql', 'changed')
    assert 'migrations/1.sql' in agent.send('stop').reason
