"""Disks that ignore letter case and Unicode's form, and the spellings of Windows, on any system."""

import unicodedata

import pytest

from fdd_hooks.support import folding, globs, paths
from testing.agent import Agent
from testing.repo import FROZEN

DECOMPOSED = unicodedata.normalize('NFD', 'café')


@pytest.fixture
def shop(repo):
    repo.pit('frozen', FROZEN)
    repo.rule('lock', kind='protect', paths=['package-lock.json', 'café/**', '**/*Test.java'])
    repo.rule('env', kind='protect', paths=['**/.env'], permissions={'read': 'deny'})
    repo.rule('publish', kind='command', runs=['./gradlew publish'])
    for name in ('migrations/1.sql', 'web/.env', f'{DECOMPOSED}/menu.txt', 'Latest.java'):
        repo.write(name)
    repo.save()
    return repo


@pytest.fixture
def folding_shop(shop):
    shop.git('config', 'core.ignorecase', 'true')
    return shop


OTHER_LETTERS = [
    'RM -r migrations',
    'env /bin/Rm migrations/1.sql',
    'rm MIGRATIONS/1.SQL',
    'CAT web/.env',
    'cat WEB/.Env',
    'echo {} > Package-Lock.json',
    f'rm {DECOMPOSED}/menu.txt',
    f'rm -r {DECOMPOSED}',
    'echo x > CAFÉ/new.txt',
    'echo exit > .git/Hooks/Pre-Commit',
]


@pytest.mark.parametrize('line', OTHER_LETTERS)
def test_other_letters_name_the_same_file(folding_shop, line):
    assert Agent(folding_shop).shell(line).verdict != 'allow'


def test_other_letters_name_another_file_where_case_counts(shop):
    assert [line for line in OTHER_LETTERS if Agent(shop).shell(line).raw] == []


@pytest.mark.parametrize(
    'line',
    [
        'rm Latest.java',
        'echo x > Migrations/2.sql',
        'CD migrations; rm 1.sql',
        'RM() { echo "$@"; }; RM migrations/1.sql',
        'echo x > cafe/new.txt',
    ],
)
def test_folding_cries_no_wolf(folding_shop, line):
    assert Agent(folding_shop).shell(line).raw == {}


def test_greps_own_globs_do_not_fold(folding_shop):
    assert Agent(folding_shop).shell('grep -r --exclude=.ENV text .').verdict == 'deny'


@pytest.mark.parametrize('name', ['Package-Lock.json', f'{DECOMPOSED}/menu.txt'])
def test_one_verdict_on_a_folded_name(folding_shop, name):
    agent = Agent(folding_shop)
    agent.send('prompt', prompt='go')
    assert agent.write(name).verdict == 'deny'
    agent.shell('./unknown')
    folding_shop.write(name, 'changed\n')
    agent.finish()
    assert name in agent.send('stop').reason
    assert folding_shop.at_commit().code == 1
    assert folding_shop.in_ci().code == 1


def test_examples_give_one_result_on_every_disk(folding_shop):
    folding_shop.pit(
        'title-page',
        """
        trigger: [{kind: protect, paths: [README.md]}]
        examples: {fires: [create README.md], passes: [create readme.md]}
        """,
    )
    result = folding_shop.fdd('test', 'title-page')
    assert result.code == 0, result.said


@pytest.mark.parametrize('ignores_case', ['true', 'false'])
def test_validate_warns_of_a_glob_that_ci_would_miss(shop, ignores_case):
    shop.git('config', 'core.ignorecase', ignores_case)
    shop.rule(kind='protect', paths=['Migrations/**'])
    assert 'matches migrations/1.sql only on a disk that ignores' in shop.fdd('validate').said


@pytest.mark.parametrize(
    ('glob', 'path', 'fits'),
    [
        ('**/*.pem', 'Keys/a.PEM', True),
        ('.env*', '.ENV.local', True),
        ('docs', 'Docs/a.md', True),
        ('**/*Test.java', 'src/aTest.JAVA', True),
        ('**/*Test.java', 'src/Latest.java', False),
        ('Make*', 'makeshift.py', False),
        ('[A-Z]*.tsx', 'index.tsx', False),
        ('straße', 'STRASSE', False),
        (DECOMPOSED, 'CAFÉ', True),
    ],
)
def test_whole_words_of_a_glob_fold(glob, path, fits):
    assert not globs.match([glob], path)
    folding.follow(True)
    assert globs.match([glob], path) == fits
    assert path in globs.Paths(['other', path]).near([glob]) or not fits


def test_a_capture_keeps_its_letters():
    folding.follow(True)
    assert globs.captures(['src/<name>.py'], 'SRC/Cart.py') == {'name': 'Cart'}


def test_a_batch_file_is_its_program(shop):
    assert Agent(shop).shell('./gradlew.bat publish').verdict == 'deny'


def test_a_drive_in_a_line_is_a_plain_name_on_other_systems(shop):
    assert Agent(shop).shell("rm 'migrations\\1.sql' 'migrations/1.sql.'").raw == {}


@pytest.fixture
def on_drive_d(folding_shop, tmp_path, monkeypatch):
    """An agent on Windows, for which the repository is `D:\\my repo`."""
    (tmp_path / 'd').symlink_to(tmp_path)
    monkeypatch.setattr(paths, 'DRIVES', f'{tmp_path}/')
    agent = Agent(folding_shop)
    agent.cwd = r'D:\my repo'
    return agent


@pytest.mark.skipif(paths.IS_WINDOWS, reason='tests/windows has the real thing')
@pytest.mark.parametrize(
    'folder',
    [
        r'D:\my repo\migrations',
        'd:/MY REPO/Migrations',
        '/d/my repo/migrations',
        '/cygdrive/d/my repo/migrations',
        r'\\?\D:\my repo\migrations',
        r'\\localhost\d$\my repo\migrations',
        r'web\..\migrations. ',
    ],
)
def test_windows_spellings_name_the_same_file(on_drive_d, folder):
    agent = on_drive_d
    assert agent.call('Write', file_path=rf'{folder}\1.sql', content='x').verdict == 'deny'
    assert agent.shell(f"cd '{folder}' && rm *.sql").verdict == 'deny'
    assert agent.call('PowerShell', command=f"del '{folder}/1.sql::$DATA'").verdict == 'deny'
    assert agent.shell(f"echo x > '{folder}/2.sql'").raw == {}
