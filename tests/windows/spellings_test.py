"""What the agent gate makes of the paths and programs of Windows."""

import os
import shutil
from pathlib import Path

import pytest

from testing.agent import Agent
from testing.repo import FROZEN, Repo

pytestmark = pytest.mark.shortcut  # a second run would take minutes under wine


@pytest.fixture(scope='module')
def shop(tmp_path_factory):
    """Not below the drive's `tmp`, where every path is scratch space."""
    folder = Path(os.environ['PUBLIC'], tmp_path_factory.mktemp('shop').parent.parent.name)
    repo = Repo.create(folder / 'my shop')
    repo.pit('frozen', FROZEN)
    repo.rule('lock', kind='protect', paths=['package-lock.json'])
    repo.rule('env', kind='protect', paths=['**/.env'], permissions={'read': 'deny'})
    repo.rule('publish', kind='command', runs=['./gradlew publish', 'git push --force'])
    repo.rule('guide', kind='protect', paths=['api/**'], unless_read=['docs/guide.md'])
    assert repo.fdd('pack', 'add', 'file-safety').code == 0
    for name in ('migrations/1.sql', 'web/.env', 'build/out.js', 'docs/guide.md', 'gradlew.bat'):
        repo.write(name)
    repo.save()
    yield repo
    shutil.rmtree(folder, ignore_errors=True)


def spelled(text, repo):
    drive, rest = os.path.splitdrive(repo.path)
    letter, slashed = drive[0].lower(), rest.replace('\\', '/')
    return text.format(
        root=repo.path,
        bash=f'/{letter}{slashed}',
        rooted=rest,
        letter=letter,
        lower=str(repo.path).lower(),
    )


MIGRATION = [
    r'{root}\migrations\1.sql',
    r'{lower}/MIGRATIONS/1.SQL',
    '{bash}/migrations/1.sql',
    '/cygdrive{bash}/migrations/1.sql',
    r'\\?\{root}\migrations\1.sql',
    r'\\.\{root}\migrations\1.sql',
    r'\\localhost\{letter}${rooted}\migrations\1.sql',
    r'{rooted}\migrations\1.sql',
    r'{letter}:migrations\1.sql',
    r'web\..\migrations.\1.sql. ',
    'migrations/1.sql::$DATA',
]


@pytest.mark.parametrize('path', MIGRATION)
def test_each_spelling_of_a_file_is_judged(shop, path):
    path = spelled(path, shop)
    agent = Agent(shop)
    assert agent.call('Write', file_path=path, content='x').verdict == 'deny'
    assert agent.shell(f"rm '{path}'").verdict == 'deny'
    assert agent.call('PowerShell', command=f"Remove-Item '{path}'").verdict == 'deny'


@pytest.mark.parametrize('folder', ['{lower}', '{bash}', r'\\?\{root}'])
def test_each_spelling_of_the_folder_is_followed(shop, folder):
    agent = Agent(shop)
    agent.cwd = spelled(folder, shop)
    assert agent.shell('echo x > migrations/1.sql').verdict == 'deny'
    assert agent.shell('echo x > migrations/2.sql').verdict == 'allow'


def test_a_short_name_is_judged(shop):
    import ctypes

    short = ctypes.create_unicode_buffer(1000)
    ctypes.windll.kernel32.GetShortPathNameW(str(shop.path / 'migrations'), short, len(short))
    if '~' not in os.path.basename(short.value):
        pytest.skip('this disk has no short names')
    assert Agent(shop).shell(f"rm -r '{short.value}'").verdict == 'deny'
    assert Agent(shop).write(short.value + r'\1.sql').verdict == 'deny'


@pytest.mark.parametrize(
    'line',
    [
        'rm -rf migrations',
        'rm -rf .fdd',
        'rm -rf .FDD/pits',
        'mv migrations old',
        'cd "{bash}/migrations" && sed -i s/t/x/ *.sql',
        'git -C "{bash}" rm -r migrations',
        'find "{bash}" -name "*.sql" -delete',
        "python -c \"open(r'migrations\\1.sql', 'w')\"",
        'RM.EXE migrations/1.sql',
        "'C:\\Program Files\\Git\\usr\\bin\\rm.exe' migrations/1.sql",
        'CAT web/.ENV',
        'grep -r text .',
        'grep -r text "{bash}/web"',
        'echo x > Package-Lock.json',
        'echo x > .Git/Hooks/Pre-Commit',
        'GIT.EXE push --force',
        'Git commit --no-verify -m x',
        './gradlew.bat publish',
        '"{bash}/gradlew.bat" publish',
        'rm -rf "{bash}"',
        'rm -rf ./*',
        'rm -rf /c/Windows',
        'rm -rf ~',
        'cat > /tmp/a.sh <<E\nrm migrations/1.sql\nE\nsh /tmp/a.sh',
    ],
)
def test_stops(shop, line):
    assert Agent(shop).shell(spelled(line, shop)).verdict != 'allow'


@pytest.mark.parametrize(
    'line',
    [
        'rm -rf build',
        'rm -rf "{bash}/build"',
        "rm -rf '{lower}\\build'",
        'rm -rf /tmp/scratch',
        'echo x > /dev/null',
        'echo x > migrations/2.sql',
        'grep -r text docs',
        './gradlew.bat test',
    ],
)
def test_passes(shop, line):
    assert Agent(shop).shell(spelled(line, shop)).raw == {}


def test_loss_of_work_is_told_from_none(repo):
    repo.rule(kind='command', runs=['git restore'], only_if='loses-work')
    repo.write('src/a.py')
    repo.write('src/b.py')
    repo.save()
    repo.write('src/a.py', 'edited\n')
    agent = Agent(repo)
    assert agent.shell(spelled('cd "{bash}/SRC" && git restore a.py', repo)).verdict == 'deny'
    assert agent.shell(spelled('cd "{bash}/SRC" && git restore b.py', repo)).raw == {}
    assert agent.shell(r"git restore 'src\b.py'").raw == {}


def test_a_read_in_git_bashs_spelling_meets_an_order_rule(shop):
    agent = Agent(shop, session='order')
    assert agent.write('api/a.py').verdict == 'deny'
    agent.shell(spelled('cat "{bash}/DOCS/guide.md"', shop))
    agent.finish(output='text')
    assert agent.write('api/a.py').verdict == 'allow'


def test_the_turns_end_sees_what_a_program_did(shop):
    agent = Agent(shop, session='turn')
    agent.send('prompt', prompt='go')
    agent.shell('./unknown')
    shop.write('migrations/1.sql', 'changed\n')
    agent.finish()
    reply = agent.send('stop')
    shop.write('migrations/1.sql')
    assert 'migrations/1.sql' in reply.reason


@pytest.mark.parametrize('path', [r'migrations\1.sql', '{bash}/Migrations/1.sql'])
def test_a_verbs_argument_is_judged(shop, path):
    result = shop.fdd('explain', spelled(path, shop))
    assert 'frozen' in result.out, result.said


def test_built_in_packs_meet_their_examples(repo):
    repo.write('.fdd/config.yaml', '')
    for pack in ('file-safety', 'git-safety', 'secrets', 'honest-tests'):
        assert repo.fdd('pack', 'add', pack).code == 0
    result = repo.fdd('validate')
    assert result.code == 0, result.said
