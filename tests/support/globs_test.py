import pytest

from fdd_hooks.support import globs


@pytest.mark.parametrize(
    ('glob', 'path', 'fits'),
    [
        ('*.sql', 'a.sql', True),
        ('*.sql', 'db/a.sql', False),
        ('**/*.sql', 'a.sql', True),
        ('**/*.sql', 'db/x/a.sql', True),
        ('**/*.sql', 'db/a.sqlx', False),
        ('db/*', 'db/.hidden', True),
        ('db/*', 'db/x/a', False),
        ('db/**', 'db/.x/a', True),
        ('db/**', 'dbx/a', False),
        ('db', 'db/x/a', True),
        ('db/', 'db/a', True),
        ('./db/**', 'db/a', True),
        ('/db/**', 'db/a', True),
        ('db\\x\\*.sql', 'db/x/a.sql', True),
        ('a/**/b', 'a/b', True),
        ('{a,b/{c,d}}/x', 'b/d/x', True),
        ('{a,b}/x', 'c/x', False),
        ('v[0-9].txt', 'v7.txt', True),
        ('v[!0-9].txt', 'v7.txt', False),
        ('app/[id]/page.tsx', 'app/[id]/page.tsx', True),
        ('app/[[...slug]]/**', 'app/[[...slug]]/page.tsx', True),
        ('a?c', 'a/c', False),
        ('*a' * 30 + 'b', 'a' * 200, False),
    ],
)
def test_match(glob, path, fits):
    assert globs.match([glob], path) is fits
    if fits:
        assert any(literal in f'\n{path}' for literal in globs.literals([glob]))


def test_a_capture_carries_one_path_part():
    bound = globs.captures(['libs/<pkg>/src/**'], 'libs/a*/src/x.py')
    assert bound == {'pkg': 'a*'}
    assert globs.match(['libs/<pkg>/tests/**'], 'libs/a*/tests/t.py', bound)
    assert not globs.match(['libs/<pkg>/tests/**'], 'libs/ab/tests/t.py', bound)
