"""`fdd test` and `fdd validate` in a pack's own repository."""

import pytest

from testing.packs import NO_PRINT
from testing.repo import FROZEN, Repo

VERBS = ['test', 'validate']
WRONG_EXAMPLE = NO_PRINT.replace('log(1)', 'print(2)')
WITH_ID = NO_PRINT.replace('title:', 'id: same\ntitle:')


@pytest.fixture
def source(tmp_path):
    source = Repo.create(tmp_path / 'acme')
    source.write('README.md', '# Our rules\n')
    return source


@pytest.mark.parametrize('verb', VERBS)
@pytest.mark.parametrize('folder', ['', 'pits/', 'pits/python/', '.fdd/pits/', 'packs/python/'])
def test_each_layout_is_found(source, folder, verb):
    source.write(f'{folder}no-print.md', NO_PRINT)
    result = source.fdd(verb)
    assert result.code == 0 and '1 pit' in result.out, result.said
    source.write(f'{folder}no-print.md', WRONG_EXAMPLE)
    result = source.fdd(verb, cwd=folder or '.')
    assert result.code == 1
    assert result.out.startswith(f'{folder}no-print.md:9: error: the example `print(2)`')
    assert source.exists('.fdd') == (folder == '.fdd/pits/')


@pytest.mark.parametrize(
    ('name', 'content', 'said'),
    [
        ('notes.md', 'Just notes.\n', 'notes.md:1'),
        ('b.md', '---\ntrigger: [{kind: content\n---\n', 'not valid YAML'),
        ('b.md', WITH_ID, 'same'),
        ('b.md', WRONG_EXAMPLE, 'should pass'),
        ('what?.md', NO_PRINT, 'not every system allows this name'),
        ('link.md', None, 'this link leaves the pack'),
    ],
)
def test_both_fail_on_what_pack_add_refuses(repo, source, name, content, said):
    source.write('pits/a.md', WITH_ID)
    if content is None:
        (source.path / 'pits' / name).symlink_to('../README.md')
    else:
        source.write(f'pits/{name}', content)
    source.save()
    assert said in repo.fdd('pack', 'add', source.path.as_uri()).err
    for verb in VERBS:
        result = source.fdd(verb)
        assert result.code == 1 and said in result.out
        assert 'would refuse the pack in pits/' in result.out
        assert '.fdd/packs' not in result.said


def test_what_pack_add_leaves_out_is_left_out(source):
    source.write('no-print.md', '\ufeff' + NO_PRINT.replace('\n', '\r\n'))
    for name in ('CHANGELOG.md', '_draft.md', '.github/issue.md', 'build/x.md'):
        source.write(name, 'No pit.\n')
    source.write('.gitignore', 'build/\n')
    source.write('frozen.md', '---\ntrigger: {kind: protect, paths: db/**}\n---\n')
    result = source.fdd('validate')
    assert result.code == 0 and 'warning' not in result.out and '2 pits checked' in result.out


def test_packs_of_one_repository_are_apart_and_path_picks_one(source):
    source.write('python/no-print.md', NO_PRINT)
    source.write('go/no-print.md', WRONG_EXAMPLE)
    rows = source.fdd('validate', '--json').json()
    assert [(row['id'], row['path'], row['valid']) for row in rows] == [
        ('no-print', 'go/no-print.md', False),
        ('no-print', 'python/no-print.md', True),
    ]
    assert source.fdd('test', '--path', 'python').code == 0
    assert source.fdd('test', '--path', '.', cwd='go').code == 1
    assert 'is not in this repository' in source.fdd('test', '--path', 'rust').err


def test_one_pit_is_named_by_its_own_id(source):
    source.write('no-print.md', NO_PRINT)
    source.write('wrong.md', WRONG_EXAMPLE)
    assert source.fdd('test', 'no-print').code == source.fdd('validate', '-i', 'no-print').code == 0
    assert source.fdd('test', 'wrong').code == source.fdd('validate', '-i', 'wrong').code == 1
    assert 'did you mean `no-print`?' in source.fdd('test', 'no-prnt').err


def test_a_pack_is_checked_beside_the_repositorys_own_pits(source):
    source.pit('frozen', FROZEN)
    source.write('pits/no-print.md', NO_PRINT)
    source.write('docs/sample.md', WRONG_EXAMPLE)
    result = source.fdd('validate')
    assert result.code == 0 and '2 pits checked' in result.out


def test_commands_that_need_consent_are_named(source):
    trigger = '{kind: change, when_changed: src/**, must_run: make check}'
    source.write('check.md', f'---\ntrigger: {trigger}\n---\n')
    assert '`--allow-run`, for: make check' in source.fdd('validate').out


@pytest.mark.parametrize('verb', VERBS)
def test_a_site_is_no_pack(source, verb):
    source.write('index.md', '---\ntitle: Home\nkind: page\n---\ntrigger:\n  kind: x\n')
    result = source.fdd(verb)
    assert result.code == 1 and 'has no .fdd folder' in result.err
    source.pit('frozen', FROZEN)
    assert source.fdd(verb).code == 0


def test_a_page_in_pits_is_reported_though_it_looks_like_no_pit(source):
    source.write('pits/no-print.md', NO_PRINT.removeprefix('---\n'))
    result = source.fdd('validate')
    assert result.code == 1 and result.out.startswith('pits/no-print.md:1: error')
