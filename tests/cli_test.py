import pytest

from fdd_hooks import cli


@pytest.mark.parametrize('verb', cli.VERBS)
def test_every_verb_has_help_with_an_example_and_refuses_wrong_usage(repo, verb):
    result = repo.fdd(verb, '--help')
    assert result.code == 0 and f'example:\n  fdd {verb}' in result.out
    assert repo.fdd(verb, '--no-such-flag').code == 2


def test_a_misspelt_verb(repo):
    result = repo.fdd('chek')
    assert result.code == 2 and 'did you mean `check`' in result.err


def test_a_bug_of_ours_shows_no_traceback(repo, monkeypatch):
    monkeypatch.setattr('fdd_hooks.pits.rulebook.load_existing', lambda _: 1 / 0)
    result = repo.fdd('list')
    assert result.code == 1 and 'Traceback' not in result.said
    assert 'ZeroDivisionError' in repo.read('.git/fdd/crash.log')
