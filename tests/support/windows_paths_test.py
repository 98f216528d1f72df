import pytest

from fdd_hooks.support import windows_paths

TEMP = r'C:\Users\ann\AppData\Local\Temp'


def plain(path, cwd='D:/shop/web'):
    return windows_paths.plain(path, cwd, TEMP, 'ANNS-PC')


@pytest.mark.parametrize(
    'path',
    [
        r'D:\shop\web\a.txt',
        r'd:\shop/web\a.txt',
        'd:/shop/web/a.txt',
        '/d/shop/web/a.txt',
        '/d:/shop/web/a.txt',
        '/D/shop/web/a.txt',
        '/cygdrive/d/shop/web/a.txt',
        '/proc/cygdrive/d/shop/web/a.txt',
        '/mnt/d/shop/web/a.txt',
        r'\\?\D:\shop\web\a.txt',
        r'\\.\d:\shop\web\a.txt',
        r'\??\D:\shop\web\a.txt',
        '//?/D:/shop/web/a.txt',
        r'\\localhost\D$\shop\web\a.txt',
        r'\\anns-pc\d$\shop\web\a.txt',
        r'\\?\UNC\127.0.0.1\d$\shop\web\a.txt',
        r'\shop\web\a.txt',
        '/shop/web/a.txt',
        'D:a.txt',
        'd:a.txt',
        'a.txt',
        'a.txt.',
        'a.txt . ',
        r'D:\shop.\web\a.txt',
        'a.txt::$DATA',
        'a.txt::$data',
        r'D:\shop\web::$INDEX_ALLOCATION\a.txt',
    ],
)
def test_spellings_of_one_file(path):
    assert plain(path) == 'D:/shop/web/a.txt'


@pytest.mark.parametrize(
    ('path', 'expected'),
    [
        ('E:a.txt', 'E:/a.txt'),
        ('/e', 'E:/'),
        (r'\e\a.txt', 'D:/e/a.txt'),
        ('/etc/hosts', 'D:/etc/hosts'),
        ('/tmp/x', 'C:/Users/ann/AppData/Local/Temp/x'),
        (r'\tmp\x', 'D:/tmp/x'),
        ('/tmpl/x', 'D:/tmpl/x'),
        (r'..\.env', 'D:/shop/web/../.env'),
        ('a.txt:Zone.Identifier', 'D:/shop/web/a.txt:Zone.Identifier'),
        (r'\\files\team\a.txt', '//files/team/a.txt'),
        (r'\\files\d$\a.txt', '//files/d$/a.txt'),
        (r'\\?\UNC\files\team\a.txt', '//files/team/a.txt'),
    ],
)
def test_spellings_of_other_files(path, expected):
    assert plain(path) == expected


def test_rooted_and_relative_paths_stay_on_the_share():
    assert plain(r'\a.txt', '//files/team/shop') == '//files/team/a.txt'
    assert plain('a.txt', '//files/team/shop') == '//files/team/shop/a.txt'


def test_tmp_is_the_drives_own_for_a_checkout_that_lies_there():
    assert plain('/tmp/shop/a.txt', 'D:/tmp/shop') == 'D:/tmp/shop/a.txt'
