import os
import random
import shutil
from pathlib import Path

import pytest

from fdd_hooks import kinds
from fdd_hooks.pits import cache, listing, rulebook
from fdd_hooks.repo import checkout
from fdd_hooks.support import files
from testing.repo import FROZEN, NO_NPM


def load(repo):
    return rulebook.load(checkout.find(str(repo.path)))


def rules(book, branch='main'):
    return [(t.pit.id, t.kind, t.fields) for t in book.triggers(branch)], list(
        map(str, book.errors)
    )


@pytest.fixture
def settled(monkeypatch):
    """Trust a file's times at once, as if it had been written long ago."""
    monkeypatch.setattr(listing, '_COARSE_CLOCK_TICK', -(10**9))


def test_which_files_are_pits(repo):
    for name in ('a', 'deep/er/b', '_draft', '_old/c', 'README'):
        repo.pit(name, NO_NPM)
    repo.write('.fdd/pitfalls/old.md', repo.read('.fdd/pits/a.md'))
    assert sorted(pit.id for pit in load(repo).pits) == ['a', 'b', 'old']


def test_ids_compare_without_regard_to_case(repo):
    repo.pit('a', f'{NO_NPM}    id: Same')
    repo.pit('b', f'{FROZEN}    id: sAME')
    [error] = load(repo).errors
    assert str(error).startswith('.fdd/pits/b.md:8: the id `sAME` is taken by .fdd/pits/a.md:7')
    assert len(load(repo).triggers('main')) == 2


@pytest.mark.parametrize(
    ('extra', 'holds'),
    [
        ('archived: true', False),
        ('scope: {type: temporary, expires: 2001-01-01}', False),
        ('scope: {type: temporary, expires: 2999-01-01}', True),
        ('scope: {type: temporary, branch: main}', True),
        ('scope: {type: temporary, branch: release}', False),
    ],
)
def test_when_a_pit_holds(repo, extra, holds):
    repo.pit('a', f'{NO_NPM}    {extra}')
    assert bool(load(repo).triggers('main')) is holds


@pytest.mark.parametrize('encoding', ['utf-8', 'utf-8-sig', 'utf-16'])
def test_the_config_as_people_save_it(repo, encoding):
    config = 'Guard_Self: No\r\nlimits:\r\n  max_pitfalls_in_context: "2"\r\nwaiver: {a: b}\r\n'
    repo.write('.fdd/config.yaml', config.encode(encoding))
    book = load(repo)
    assert (book.guard_self, book.max_pits_in_context, book.errors) == (False, 2, [])


@pytest.mark.parametrize(
    ('config', 'said'),
    [
        ('version: 1\nguardself: false', ':2: there is no key `guardself`; did you mean'),
        ('guard_self: maybe', ':1: `guard_self` cannot be `maybe`'),
        ('hooks:\n- command: x\n  events: [before-tol]', ':3: `events` cannot be'),
        ('- a', ':1: the config must be'),
    ],
)
def test_a_broken_config_keeps_the_guard_on(repo, config, said):
    repo.write('.fdd/config.yaml', config)
    book = load(repo)
    assert book.guard_self and said in str(book.errors[0])


def test_a_loop_of_links_ends(repo):
    repo.pit('a', NO_NPM)
    (repo.path / '.fdd/pits/again').symlink_to('.')
    (repo.path / '.fdd/pits/self.md').symlink_to('self.md')
    book = load(repo)
    assert [pit.id for pit in book.pits] == ['a']
    assert str(book.errors[0]).startswith('.fdd/pits/self.md:1: cannot read it')


def test_a_pit_edited_twice_within_one_clock_tick(repo, monkeypatch):
    repo.rule(kind='command', pattern='aaa')
    frozen, real_stat = os.stat(repo.path / '.fdd/pits/rule.md'), os.stat
    monkeypatch.setattr(listing.time, 'time_ns', lambda: frozen.st_ctime_ns + 1000)
    monkeypatch.setattr(
        os, 'stat', lambda path, **kw: frozen if path == 'rule.md' else real_stat(path, **kw)
    )
    load(repo)
    repo.rule(kind='command', pattern='bbb')
    assert kinds.of(load(repo).triggers('main')[0]).pattern.typed == 'bbb'


def test_the_cache_spares_parsing_until_the_product_changes(repo, settled, monkeypatch):
    repo.pit('a', NO_NPM)
    expected = rules(load(repo))
    parsed, parse = [], rulebook.Rulebook._parse
    monkeypatch.setattr(rulebook.Rulebook, '_parse', lambda *a: parsed.append(1) or parse(*a))
    assert (rules(load(repo)), parsed) == (expected, [])
    monkeypatch.setattr(cache, '__version__', '99')
    assert (rules(load(repo)), parsed) == (expected, [1])


def test_the_cache_never_changes_the_rules(repo, monkeypatch):
    chance = random.Random(7)
    folder = repo.path / '.git/fdd/cache'
    repo.pit('first', FROZEN)
    repo.save()
    repo.git('branch', 'other')

    def damage():
        for path in folder.glob('*'):
            data = bytearray(path.read_bytes() or b'x')
            data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            path.write_bytes(data[: chance.choice([len(data), len(data) // 2])])

    def switch():
        repo.save()
        repo.git(
            'switch', '-q', 'other' if repo.git('branch', '--show-current') == 'main' else 'main'
        )

    steps = [
        lambda: repo.rule(
            chance.choice('abc'), kind='command', pattern=f'x{chance.randint(10, 99)}'
        ),
        lambda: repo.rule(chance.choice('abc'), kind='protect', paths=f'x{chance.randint(10, 99)}'),
        lambda: repo.rule(chance.choice('abc'), kind='broken'),
        lambda: Path(repo.path, f'.fdd/pits/{chance.choice("abc")}.md').unlink(missing_ok=True),
        lambda: shutil.rmtree(folder, ignore_errors=True),
        lambda: monkeypatch.setattr(cache, '__version__', str(chance.random())),
        damage,
        switch,
    ]
    for _ in range(200):
        chance.choice(steps)()
        cached = rules(load(repo))
        with monkeypatch.context() as plain:
            plain.setattr(files, 'unpack', lambda packed: None)
            plain.setattr(cache.Cache, 'save', lambda *a: None)
            assert cached == rules(load(repo))
    assert len(list(folder.glob('*'))) <= 4


def test_a_cache_that_cannot_be_written_is_done_without(repo):
    repo.pit('a', NO_NPM)
    repo.write('.git/fdd', 'a file where the folder should be')
    assert len(load(repo).triggers('main')) == 1
