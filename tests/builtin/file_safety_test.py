import pytest

from testing.agent import Agent


@pytest.fixture
def agent(repo):
    for name in ('README.md', 'src/a.py', 'build/a.o', 'my notes.txt'):
        repo.write(name)
    assert repo.fdd('pack', 'add', 'file-safety').code == 0
    repo.save()
    return Agent(repo)


def stopped(agent, lines, tool='Bash'):
    return [line for line in lines if '-safety/no-' in agent.call(tool, command=line).reason]


@pytest.mark.slow
def test_emptying_the_root_is_stopped_in_any_spelling(agent):
    lines = [
        'rm -rf "$PWD"/*',
        f'cd "{agent.cwd}" && rm -rf *',
        f'cd /tmp && rm -rf "{agent.cwd}"/*',
        'rm -r ./*',
        'rm -rf "$(pwd)"/* .[a-f]*',
        'cd src && rm -rf "$(git rev-parse --show-toplevel)"/*',
        'cd build && cd .. && rm -rf -- *',
        'cd missing; rm -rf *',
        '(cd build); sudo /bin/rm -fr *',
        'mv README.md /tmp && rm -rf *',
        'for f in *; do rm -rf "$f"; done',
        'ls | tr "\\n" "\\0" | xargs -0 rm -rf',
        'find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +',
        'find . -mindepth 1 -delete',
        'npx rimraf *',
    ]
    assert stopped(agent, lines) == lines


def test_emptying_a_subfolder_passes(agent):
    lines = [
        'cd build && rm -rf *',
        'cd build; rm -rf "$PWD"/*',
        'mkdir -p out && cd out && rm -rf ./*',
        'cd "$(mktemp -d)" && rm -rf *',
        'cd "$OUT" && rm -rf *',
        'rm -rf build/* *.txt *.egg-info',
        'rm -rf b* && cat README.md src/a.py "my notes.txt"',
        'find . -name "*.o" -delete',
        'find build -delete',
        'cat <<EOF\nrm -rf *\nEOF',
    ]
    assert stopped(agent, lines) == []
    agent.cwd += '/build'
    assert stopped(agent, ['rm -rf *', 'rm -rf ../*']) == ['rm -rf ../*']


def test_the_only_folder_may_be_removed_by_name(repo):
    repo.write('build/a.o')
    repo.fdd('pack', 'add', 'file-safety')
    lines = ['rm -rf build', 'rm -rf ./build/ *.egg-info', 'rm -rf *']
    assert stopped(Agent(repo), lines) == ['rm -rf *']


def test_powershell_may_not_remove_or_empty_the_root(agent):
    lines = [
        'Remove-Item -Recurse -Force -- .',
        'Remove-Item -Recurse -Force *',
        'ri -r -fo -- "$PWD\\*"',
        'Get-ChildItem | Remove-Item -Recurse -Force',
    ]
    harmless = ['Remove-Item -Recurse -- build', 'cd build; Remove-Item -Recurse -Force *']
    assert stopped(agent, lines + harmless, 'PowerShell') == lines
