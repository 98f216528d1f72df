"""The engine's input is read-only, comes from four builders, and never hides a gap."""

import ast
from pathlib import Path

import pytest

import fdd_hooks
from fdd_hooks import engine
from fdd_hooks.authoring import made_up
from fdd_hooks.facts import Call, MissingFact, ToolUse
from fdd_hooks.gates.git.facts import of_span
from fdd_hooks.model import Pit
from fdd_hooks.pits import pit_file
from fdd_hooks.repo import checkout, diff
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.history import History
from fdd_hooks.repo.span import Uncommitted

SOURCE = Path(fdd_hooks.__file__).parent
OLD, NEW = FileContent.of('old'), FileContent.of('new')
NO_TODO = b'---\nid: todo\ntitle: T\ntrigger:\n- kind: content\n  pattern: TODO\n---\nDo it.\n'


def callers(name):
    """Each function that calls the name, as `file:function`."""
    found = set()
    for path in SOURCE.rglob('*.py'):
        source = path.read_text()
        if f'{name}(' not in source:
            continue
        for top in ast.parse(source).body:
            called = [node.func for node in ast.walk(top) if isinstance(node, ast.Call)]
            if any(ast.unparse(each).rpartition('.')[2] == name for each in called):
                found.add(f'{path.relative_to(SOURCE).as_posix()}:{getattr(top, "name", "")}')
    return found


def test_only_the_four_builders_make_facts():
    assert callers('Facts') == {
        'gates/agent/predict/facts.py:of_call',
        'gates/git/facts.py:of_span',
        'gates/agent/turn/facts.py:of_turn',
        'authoring/made_up.py:of_case',
    }


@pytest.mark.parametrize(
    ('before', 'after', 'operation'),
    [([], NEW, 'create'), ([OLD], NEW, 'update'), ([OLD], None, 'delete')],
)
def test_the_operation_follows_from_the_versions(before, after, operation):
    change = Change.between('a.py', before, after)

    assert change.op == operation
    assert change.with_earlier(OLD).op == operation


def test_only_a_change_works_out_its_operation():
    assert callers('Change') == {'repo/change.py:Change'}


@pytest.mark.parametrize(
    'value', [made_up.of_case('ci'), Call('ls'), ToolUse(['shell'], {})], ids=type
)
def test_nothing_can_be_assigned_or_deleted(value):
    for name in [*vars(value), 'tree', 'another']:
        with pytest.raises(AttributeError, match='read-only'):
            setattr(value, name, None)
        with pytest.raises(AttributeError, match='read-only'):
            delattr(value, name)


def test_a_scan_in_batches_sees_every_file_and_leaves_the_facts_alone(monkeypatch):
    monkeypatch.setattr(engine, '_FILES_AT_ONCE', 2)
    paths = [f'{number}.py' for number in range(5)]
    changes = [Change.between(path, [], FileContent.of('TODO\n')) for path in paths]
    facts = made_up.of_case('commit', changes)
    record, _ = pit_file.parse(NO_TODO, '.fdd/pits/todo.md')
    before = dict(vars(facts))

    findings = engine.judge(Pit(record).triggers, facts)

    assert [finding.path for finding in findings] == paths
    assert vars(facts) == before
    assert list(facts.files) == paths
    assert [batch.files_near(['*.py']) for batch in facts.batches(3)] == [paths[:3], paths[3:]]


@pytest.mark.parametrize('fact', ['changes', 'files', 'branch', 'messages', 'requests'])
def test_a_fact_is_gathered_if_it_is_needed_and_raises_if_not(repo, fact):
    span = Uncommitted(checkout.find(str(repo.path)), diff.INDEX, None)

    assert getattr(of_span('commit', span, {fact}), fact) is not None
    with pytest.raises(MissingFact, match=f'the commit gate did not gather the fact `{fact}`'):
        getattr(of_span('commit', span, set()), fact)


def test_a_history_must_answer_every_question_itself():
    questions = {name for name in vars(History) if not name.startswith('_')}

    assert questions == History.__abstractmethods__
