"""The tables, and the way that they are read, against the real programs."""

import re
import shlex
import shutil

import pytest

from fdd_hooks.shell.command_match import entry, invocation, table
from fdd_hooks.shell.reader import read_line
from testing.program_help import READERS, Help, options_in
from testing.repo import Repo

# A newer program may have a few options that its table lacks.
MOST_UNKNOWN = 0.1
HELP_OMITS_THE_VALUE = {'allow-build'}  # pnpm's


@pytest.mark.slow
def test_git_takes_a_value_wherever_its_completion_says_so(repo):
    git = table.of('git')
    verbs = set(repo.git('--list-cmds=parseopt').split()) & set(git.verbs([]))
    checked, unknown = 0, []
    for verb in sorted(verbs):
        options = git.options(git.after([], verb))
        for word in repo.run('git', verb, '--git-completion-helper-all').out.split():
            if not word.startswith('--') or word == '--':
                continue
            checked += 1
            if word.strip('-=') not in options:
                unknown.append((verb, word))
            elif word.endswith('='):
                assert options[word.strip('-=')][1] == '=', (verb, word)
    assert checked > 1000
    assert len(unknown) < MOST_UNKNOWN * checked, unknown


@pytest.mark.parametrize(
    ('program', 'subcommand'),
    [
        *(('git', verb) for verb in ('push', 'commit', 'checkout', 'restore', 'clean', 'branch')),
        ('gh', 'pr merge'),
        ('pnpm', 'add'),
        ('bun', 'add'),
        ('pip', 'install'),
        ('uv', 'add'),
        ('poetry', 'add'),
        ('pipenv', 'install'),
        ('pipx', 'install'),
        ('conda', 'install'),
        ('cargo', 'publish'),
        ('go', 'test'),
        ('docker', 'container run'),
        ('kubectl', 'drain'),
        ('terraform', 'apply'),
        ('rm', ''),
    ],
)
def test_an_installed_program_has_the_options_of_its_table(tmp_path, program, subcommand):
    if not shutil.which(program):
        pytest.skip(f'{program} is not installed')
    real = READERS[program](program, tmp_path)
    real.read(tuple(subcommand.split()))
    if not real.options[subcommand]:
        pytest.skip(f'{program} does not run here')
    assert_agrees(real.options[subcommand], table.of(program).options(subcommand.split()))


def assert_agrees(items, options):
    unknown = []
    for item in items:
        found = {options[each] for each in item.rstrip('=?').split('|') if each in options}
        assert len(found) <= 1, item
        if not found:
            unknown.append(item)
        elif (arity := found.pop()[1]) != '?':  # help seldom shows that a value is optional
            assert (arity == '=') == (item.endswith('=') or item in HELP_OMITS_THE_VALUE), item
    assert len(unknown) <= MOST_UNKNOWN * len(items), unknown


@pytest.mark.skipif(not shutil.which('micromamba'), reason='micromamba is not installed')
def test_micromamba_agrees_with_the_table_of_conda_on_the_options_that_they_share(tmp_path):
    options = table.of('micromamba').options(['install'])
    items = options_in(re.sub(', +', ', ', Help('micromamba', tmp_path).run('install', '--help')))
    shared = [item for item in items if item.rstrip('=?').split('|')[0] in options]
    assert len(shared) > 5
    assert_agrees(shared, options)


@pytest.mark.skipif(not shutil.which('npm'), reason='npm is not installed')
def test_npm_reads_its_flags_as_we_do(tmp_path):
    flags = shlex.split('-f --no-force --dry -D false -save-exact --tag next --fund=false')
    names = ('force', 'dry-run', 'save-dev', 'save-exact', 'fund')
    said = Help('npm', tmp_path).run(*flags, 'c', 'get', *names).split()
    ours = invocation.read(['npm', *flags, 'c', 'get'])
    assert ours.path == ['config']
    assert {f'{name}={str(ours.has(name)).lower()}' for name in names} <= set(said)


# By what is lost: the entries, a command that fails once it is lost, and the lines to try.
HARMS = {
    'a pushed commit': (
        ['git push --force', 'git push +*'],
        'git --git-dir remote.git merge-base --is-ancestor pushed main',
        'push -f; push -uf origin main; push origin +main; push --forc; push -fn; push -f --dry; '
        'push -f --no-force; push -fn --no-dry-run; push -o -f; push -fh; push origin -- +main; '
        "-c alias.p='push -f' p; -c alias.status='push -f' status; push --force-with-lease=main:",
    ),
    'an edit': (
        ['git reset --hard', 'git checkout -- *', 'git checkout -f', 'git restore --worktree'],
        'grep -q edited src/a',
        'reset --hard; reset --h; reset --hard --soft; reset --soft --ha; reset -- --hard; '
        'reset --hard -h; checkout .; checkout src; checkout docs; checkout HEAD src/a; '
        'checkout main --; checkout -qf; checkout -f --no-force; checkout -b new main; '
        'checkout -bf; restore src; restore --staged .; restore -SW .; restore --st --w .; '
        'restore -S -W --no-worktree .; restore -S --no-staged -W .',
    ),
    'an untracked file': (
        ['git clean --force'],
        'test -e new',
        'clean -f new; clean --f new; clean -fn; clean -f --d; clean -fe -n new; clean -e -f; '
        'clean -f --no-force; -c clean.requireForce=false clean new',
    ),
    'a stash': (
        ['git stash drop', 'git stash clear'],
        'git stash show',
        'stash drop -q; stash clear; stash -m drop; stash -q drop; stash drop -h; stash -- clear',
    ),
    'an unmerged branch': (
        ['git branch -D'],
        'git rev-parse --verify unmerged',
        'branch -D unmerged; branch -df unmerged; branch unmerged --forc --del; '
        'branch -d unmerged; branch -fd --no-force unmerged',
    ),
}


@pytest.fixture
def workplace(repo):
    repo.write('.gitignore', 'remote.git\n')
    repo.write('src/a')
    repo.write('docs/a')
    repo.save()
    repo.git('branch', 'docs')
    repo.git('commit', '--allow-empty', '-qm', 'ahead')
    repo.git('branch', 'unmerged')
    repo.git('tag', 'pushed')
    repo.git('clone', '-q', '--bare', '.', 'remote.git')
    repo.git('remote', 'add', 'origin', 'remote.git')
    repo.git('config', 'push.default', 'current')
    repo.git('reset', '-q', '--hard', 'HEAD~')
    repo.write('src/a', 'stashed\n')
    repo.git('stash', '-q')
    repo.write('src/a', 'edited\n')
    repo.write('new')
    return repo


@pytest.mark.slow
@pytest.mark.parametrize('harm', HARMS)
def test_an_entry_fires_just_when_the_real_git_does_the_harm(workplace, tmp_path, harm):
    texts, is_intact, lines = HARMS[harm]
    entries = [entry.RunsEntry(entry.split(text)) for text in texts]
    outcomes = set()
    for number, line in enumerate(lines.split('; ')):
        copy = Repo(shutil.copytree(workplace.path, tmp_path / str(number)))
        fires = any(
            not entry.is_exempt(given, '--dry-run')
            for command in read_line(f'git {line}', str(copy.path)).commands
            for given in entry.readings_that_fit(entries, command, None)
        )
        copy.run('git', *shlex.split(line))
        assert fires == (copy.run(*is_intact.split()).code != 0), line
        outcomes.add(fires)
    assert outcomes == {True, False}
