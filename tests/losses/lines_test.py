"""`only_if: loses-work` in real repositories. The lines are judged, never run.

Each row is a line, and a part of what it is said to lose, or None if it passes.
"""

import os

import pytest

from testing.agent import Agent
from testing.repo import Repo

pytestmark = pytest.mark.slow

TEXT = 'top\n' + 'middle\n' * 8 + 'end\n'
EDITS = 'would lose the uncommitted edits to a.txt'
UNKNOWN = 'may lose'


@pytest.fixture
def shop(repo):
    """Clean, on main, with two commits that only main holds."""
    repo.write('.gitignore', '.env\nnode_modules/\n')
    repo.write('a.txt', TEXT)
    repo.write('src/b.txt', TEXT)
    runs = ['git', 'rm', 'cp', 'mv', 'terraform destroy']
    repo.rule(kind='command', runs=runs, only_if='loses-work')
    repo.save('First')
    repo.write('c.txt')
    repo.save('Second')
    return repo


def check(repo, *rows):
    wrong = []
    for line, expected in rows:
        found = repo.fdd('guard', '--json', line)
        is_right = expected in found.out.replace('\\"', '"') if expected else found.code == 0
        if not is_right:
            wrong.append((line, found.said))
    assert wrong == []


def sh(repo, line):
    repo.run('sh', '-c', line)


def test_a_clean_tree(shop):
    check(
        shop,
        ('git reset --hard', None),
        ('git checkout main -- a.txt', None),
        ('git checkout -f && git clean -fdx', None),
        ('git stash drop', None),
        ('git rm -f a.txt', None),
        ('rm -rf src', None),
        ('git restore "$FILE"', None),
        ('git reset --soft HEAD~1', 'Second'),
        ('git branch keep && git reset --soft HEAD~1', None),
        ('git checkout HEAD~1 -- . && git checkout HEAD -- .', None),
        ('git reset --hard HEAD~1', '1 commit that no other ref holds ("Second")'),
        ('git reset --soft HEAD~1 && git reset --hard', 'edits to c.txt'),
        ('git checkout -B main HEAD~1', 'Second'),
        ('git switch -C main HEAD~1', 'Second'),
        ('git stash && git reset --hard HEAD~1', 'Second'),
        ('git branch keep && git reset --hard HEAD~1', None),
        ('git branch keep; git reset --hard HEAD~1', None),
        ('git branch main; git reset --hard HEAD~1', 'Second'),
        ('git tag v1 && git reset --hard HEAD~1 && git tag -d v1', 'Second'),
        ('echo x > a.txt && git restore a.txt', EDITS),
        ('echo x > a.txt && git restore src', None),
        ('echo x > "$FILE" && git restore .', UNKNOWN),
        ('touch new && git clean -f', 'the untracked new'),
        ('rm -rf .git', '2 commits'),
        ('rm .git/index.lock', None),
        ('terraform destroy', 'what `terraform` does is not known'),
        ('git gc --prune=now', 'what `git gc` does is not known'),
        ('git -C "$DIR" reset --hard', UNKNOWN),
        ('GIT_DIR=../other/.git git reset --hard', UNKNOWN),
        ('git status; cd missing; git checkout .', UNKNOWN),
        ('git status && git log -1 && git branch -a', None),
    )


def test_an_edit_as_the_line_leaves_it(shop):
    shop.write('a.txt', f'{TEXT}mine\n')
    shop.git('config', 'alias.wipe', 'reset --hard')
    check(
        shop,
        ('git restore a.txt', EDITS),
        ('git wipe', EDITS),
        (f'git restore "{shop.path}/a.txt"', EDITS),
        ('bash -c "git checkout ."', EDITS),
        ('cd src && git checkout .', None),
        ('cd src && git checkout :/', EDITS),
        ('cd src; git checkout .', None),
        ('test -n "$X" && cd src; git checkout .', UNKNOWN),
        ('if test -n "$X"; then cd src; fi; git checkout .', UNKNOWN),
        ('git status; cd ../missing; rm a.txt', UNKNOWN),
        ("git checkout . ':!a.txt'", None),
        ("git restore '*.txt'", EDITS),
        ('git restore a.txt missing.txt', None),
        ('git restore "$FILE"', 'may lose the uncommitted edits to a.txt'),
        ('git rm a.txt', None),
        ('git rm -f a.txt', EDITS),
        ('rm a.txt', EDITS),
        ('cp c.txt a.txt', EDITS),
        ('mv a.txt moved.txt', None),
        ('git mv a.txt moved.txt', None),
        ('git checkout -b other', None),
        ('git stash push a.txt; git checkout a.txt', None),
        ('git stash && git reset --hard', None),
        ('git stash; git wipe', None),
        ('cd src && git stash; git reset --hard', None),
        ('git stash push src && git reset --hard', EDITS),
        ('git stash && git stash pop && git reset --hard', EDITS),
        ('git stash && git stash apply && git reset --hard', None),
        ('git stash && git stash drop', 'stash@{0}, with changes to a.txt'),
        ('git commit -am x && git reset --hard', None),
        ('git commit -am "$(date)" && git reset --hard', None),
        ('git commit -am x; git reset --hard', EDITS),
        ('git commit -am x || git reset --hard', EDITS),
        ('git commit -am x && git reset --hard HEAD~1', '("x")'),
        ('set -e; git commit -am x; git reset --hard', None),
        ('git add . && git checkout .', None),
        ('git add . && git checkout HEAD .', EDITS),
        ('git stash & git reset --hard', EDITS),
        ('[[ -n $SAVE ]] && git stash; git reset --hard', EDITS),
        ('if [ -n "$SAVE" ]; then git stash; fi; git reset --hard', EDITS),
        ('if [ -n "$SAVE" ]; then git stash; git reset --hard; fi', None),
        ('case $1 in a) git stash;; esac; git reset --hard', EDITS),
        ('git stash && make && git reset --hard', 'what `make` does is not known'),
    )


def test_staged_edits(shop):
    sh(shop, 'echo one >> a.txt && git add a.txt && echo two >> a.txt')
    check(shop, ('git add . && git reset', None), ('git reset', EDITS), ('git restore .', EDITS))
    shop.write('a.txt', TEXT)
    check(shop, ('git restore --staged .', EDITS), ('git restore .', None))


def test_edits_that_git_status_hides_or_that_git_has(shop):
    shop.git('update-index', '--assume-unchanged', 'a.txt')
    shop.write('a.txt', 'mine\n')
    os.remove(shop.path / 'c.txt')
    check(shop, ('git checkout -- a.txt', EDITS), ('git checkout -- c.txt', None))


def test_untracked_and_ignored_files(shop):
    for name in ('notes/new "idea".txt', '.env', 'node_modules/left-pad/index.js'):
        shop.write(name)
    Repo.create(shop.path / 'inner')
    check(
        shop,
        ('git reset --hard', None),
        ('git clean -f', None),
        ('git clean -d', None),
        ('git -c clean.requireForce=false clean -d', 'the untracked notes/'),
        ('git clean -fd', 'the untracked notes/new "idea".txt'),
        ('git clean -fd -e notes', None),
        ('git clean -ffd -e notes', 'the untracked inner/'),
        ('git -c clean.requireForce=false clean -fd -e notes', 'the untracked inner/'),
        ('git clean -fdX', 'the ignored .env'),
        ('git clean -fdX node_modules', None),
        ('git stash && git clean -fd', 'notes/'),
        ('git stash -u && git clean -fd', None),
        ('git stash -u && git clean -fdx', 'the ignored .env'),
        ('git stash -a && git clean -fdx', None),
        (': > .gitignore && git clean -f', 'the ignored .env'),
        ('rm -rf node_modules', None),
        ('rm -rf notes', 'notes/'),
        ('rm -f missing', None),
    )


def test_a_reset_overwrites_an_untracked_file_that_its_commit_has(shop):
    sh(shop, 'git branch keep && git reset -q --hard HEAD~1 && echo mine > c.txt')
    check(shop, ('git reset --hard keep', 'the untracked c.txt'), ('git checkout keep', None))


def test_branches(shop, tmp_path):
    sh(shop, 'git branch spare && git switch -qc work && echo x > w.txt')
    shop.save('Draft')
    shop.git('switch', '-q', 'main')
    shop.clone(tmp_path / 'remote', '--bare', '--single-branch')
    sh(shop, f'git remote add origin {tmp_path}/remote && git fetch -q')
    check(
        shop,
        ('git branch -D spare', None),
        ('git branch -D missing', None),
        ('git branch -d work', None),
        ('git branch -D work', 'Draft'),
        ('git branch -f work main', 'Draft'),
        ('git branch -M spare work', 'Draft'),
        ('git branch -M work spare', None),
        ('git checkout -B work main', 'Draft'),
        ('git update-ref -d refs/heads/work', 'Draft'),
        ('git branch copy work && git branch -D work', None),
        ('git branch copy work && git branch -D work copy', 'Draft'),
        ('git merge work && git branch -D work', None),
        ('git merge work; git branch -D work', 'Draft'),
        ('git merge --squash work && git branch -D work', 'Draft'),
        ('git push origin work && git branch -D work', None),
        ('git checkout main && git pull && git branch -D spare', None),
        ('git fetch && git reset --hard origin/main', None),
        ('git fetch && git checkout new && git reset --hard origin/new', None),
        ('git fetch && git checkout work && git reset --hard origin/main', 'Draft'),
        ('git branch -D $(cat /dev/stdin)', UNKNOWN),
    )
    shop.git('switch', '-q', '--detach', 'work')
    check(shop, ('git branch -D work', None), ('git branch -D work; git switch main', 'Draft'))


def test_a_stash_is_lost_unless_the_tree_has_it(shop):
    sh(shop, 'echo mine >> a.txt && git stash -q')
    lost = 'stash@{0}, with changes to a.txt'
    check(
        shop,
        ('git stash drop', lost),
        ('git stash clear', lost),
        ('git stash apply && git stash drop', None),
        ('git stash pop; git stash drop', None),
        ('git branch keep stash@{0} && git stash drop', None),
    )
    shop.write('a.txt', f'other\n{TEXT}')
    sh(shop, 'git stash pop')  # which git refuses
    check(shop, ('git stash drop', lost), ('git stash pop; git stash drop', lost))
    sh(shop, 'git commit -qam Other && git stash apply')
    check(shop, ('git stash drop', None), ('git checkout . && git stash drop', lost))
    sh(shop, 'git commit -qam Mine')
    check(shop, ('git stash drop', None))


def test_a_pop_that_ends_in_a_conflict(shop):
    sh(shop, 'echo mine >> a.txt; git stash; echo other >> a.txt; git commit -am x; git stash pop')
    check(shop, ('git stash drop', 'stash@{0}'), ('git reset --hard', None))


def test_edits_from_a_pop_have_no_other_copy(shop):
    sh(shop, 'echo mine >> a.txt && git stash && git stash pop')
    check(shop, ('git checkout .', EDITS))


@pytest.mark.parametrize('verb', ['merge', 'rebase', 'rebase --apply', 'cherry-pick'])
def test_one_side_of_a_conflict_may_be_taken_until_the_file_is_edited(shop, verb):
    for start, word in (('-c rival', 'theirs'), ('main', 'ours')):
        sh(shop, f'git switch {start} && echo {word} >> a.txt && git commit -am {word}')
    sh(shop, f'git {verb} rival')
    lines = ('git checkout --theirs a.txt', 'git restore --ours a.txt', 'git reset --hard')
    check(shop, *((line, None) for line in lines))
    shop.write('a.txt', f'{TEXT}ours and theirs\n')
    check(shop, *((line, EDITS) for line in lines))


def test_a_repository_that_the_line_makes(shop, tmp_path):
    work = 'echo a > n && git add n && git commit -m a && echo b > n && git restore n'
    shop.write('a.txt', 'mine\n')
    check(
        shop,
        (f'cd {tmp_path} && git init demo && cd demo && {work}', None),
        (f'mkdir demo && cd demo && git init && {work}', None),
        (f'mkdir {tmp_path}/demo; cd {tmp_path}/demo; git init; {work}', None),
        (f'git init {tmp_path}/demo; cd {tmp_path}/demo; {work}', None),
        (f'rm -rf demo && mkdir demo && cd demo && git init\n{work}', None),
        (f'cd "$(mktemp -d)" && git init && {work}', None),
        (f'd=$(mktemp -d); git init "$d/demo"; cd "$d"; cd "$d/demo"; {work}', None),
        ('d=$(mktemp -d); git -C "$d" init; git -C "$d" reset --hard', None),
        ('d=$(mktemp -d); git init "$d"; cd "$OTHER"; git reset --hard', UNKNOWN),
        ('d=$(mktemp -d); git init "$d"; git -C "$OTHER" reset --hard', UNKNOWN),
        ('d=$(mktemp -d); cd "$d"; git init; cd -; git reset --hard', EDITS),
        ('d=$(mktemp -d); git init "$d"; cd "$d"; git --git-dir="$G" reset --hard', UNKNOWN),
        (f'git clone . {tmp_path}/copy && git -C {tmp_path}/copy reset --hard HEAD~1', None),
        ('mkdir demo && cd demo && git reset --hard', EDITS),
        ('git init demo && git reset --hard', EDITS),
        ('git init && git reset --hard', EDITS),
        ('cd src && git init && git clean -f', UNKNOWN),
    )


def test_other_worktrees(shop, tmp_path):
    shop.git('worktree', 'add', '-q', '../other')
    check(shop, ('git worktree remove -f ../other', None))
    (tmp_path / 'other/a.txt').write_text('mine\n')
    check(
        shop,
        ('git reset --hard', None),
        ('git -C ../other reset --hard', EDITS),
        ('git stash && cd ../other && git reset --hard', EDITS),
        ('git worktree remove ../other', None),
        ('git worktree remove --force other', EDITS),
        ('git -C ../other stash && git worktree remove --force ../other', None),
        ('git worktree add ../third && git -C ../third reset --hard HEAD~1', None),
        ('rm -rf ../other', EDITS),
    )
    Repo(tmp_path / 'other').save('Elsewhere')
    check(
        shop,
        ('git branch -D other', None),
        ('git worktree remove ../other && git branch -D other', 'Elsewhere'),
        ('rm -rf ../other && git worktree remove ../other && git branch -D other', 'Elsewhere'),
        ('rm -rf ../other && git worktree prune && git branch -D other', 'Elsewhere'),
    )


def test_submodules(shop, tmp_path):
    library = Repo.create(tmp_path / 'library')
    library.write('lib.txt')
    library.save()
    shop.git('submodule', 'add', '-q', library.path.as_uri(), 'lib')
    shop.save()
    check(shop, ('git submodule update --force', None), ('git submodule deinit -f lib', None))
    shop.write('lib/lib.txt', 'mine\n')
    lost = 'edits to lib.txt'
    check(
        shop,
        ('git reset --hard', None),
        ('git reset --hard --recurse-submodules', lost),
        ('git -C lib checkout .', lost),
        ('git submodule update --force', lost),
        ('git rm -f lib', lost),
        ('git submodule foreach git reset --hard', UNKNOWN),
    )
    shop.git('config', 'submodule.recurse', 'true')
    check(shop, ('git reset --hard', lost))


def add_submodule(outer, folder):
    """As `lib`, with two commits."""
    library = Repo.create(folder)
    for text in ('one\n', 'two\n'):
        library.write('lib.txt', text)
        library.save()
    outer.git('submodule', 'add', '-q', library.path.as_uri(), 'lib')
    outer.save()
    return library


def test_a_commit_that_only_a_submodules_head_holds(shop, tmp_path):
    add_submodule(shop, tmp_path / 'library')
    sh(shop, 'git -C lib switch -d HEAD~1')
    lines = (
        *('git submodule update', 'git submodule update --init --recursive'),
        *('git submodule update --force', 'git submodule update --remote'),
        *('git reset --hard --recurse-submodules', 'git restore --recurse-submodules lib'),
    )
    check(shop, *((line, None) for line in lines))
    sh(shop, 'git -C lib commit --allow-empty -m Draft')
    check(
        shop,
        *((line, 'Draft') for line in lines),
        ('git reset --hard', None),
        ('git submodule update --rebase', None),
        ('git submodule update src', None),
        ('git -C lib branch keep && git submodule update', None),
    )
    shop.git('add', 'lib')
    check(
        shop,
        ('git submodule update', None),
        ('git submodule update --remote', 'Draft'),
        ('git reset --hard --recurse-submodules', 'Draft'),
        ('git reset --hard && git submodule update', 'Draft'),
    )
    sh(shop, 'git branch before && git commit -m Bump')
    check(shop, ('git switch before && git submodule update', 'Draft'))
    shop.git('config', 'submodule.lib.update', 'merge')
    check(shop, ('git submodule update --remote', None))


def test_a_commit_in_a_nested_submodule(shop, tmp_path):
    library = add_submodule(shop, tmp_path / 'library')
    add_submodule(library, tmp_path / 'nested')
    sh(shop, 'git -C lib pull && git commit -am Bump && git submodule update --init --recursive')
    check(shop, ('git submodule update --recursive', None))
    sh(shop, 'git -C lib/lib commit --allow-empty -m Draft')
    check(shop, ('git submodule update --recursive', 'Draft'), ('git submodule update', None))


def test_a_submodules_commit_that_was_fetched_by_its_id_is_no_work(shop, tmp_path):
    library = add_submodule(shop, tmp_path / 'library')
    sh(library, 'git switch -c side && git commit --allow-empty -m Theirs')
    sh(shop, f'cd lib && git fetch {library.path.as_uri()} side && git checkout FETCH_HEAD')
    assert 'Theirs' in shop.git('-C', 'lib', 'log', '-1')
    check(shop, ('git submodule update', None))


def test_a_repository_with_no_commit(repo):
    repo.rule(kind='command', runs=['git reset --hard'], only_if='loses-work')
    repo.write('a.txt')
    check(repo, ('git reset --hard', None), ('git add a.txt && git reset --hard', EDITS))


def test_judging_writes_nothing_to_the_repository(shop):
    sh(shop, 'echo mine >> a.txt && git stash && git stash apply && touch src/b.txt new')

    def dates():
        paths = (path for path in shop.path.rglob('*') if '/.git/fdd' not in str(path))
        return {path: path.stat().st_mtime_ns for path in paths if path.is_file()}

    before = dates()
    assert Agent(shop).shell('git stash drop; git reset --hard; git clean -fd').verdict == 'deny'
    assert dates() == before


def test_a_line_with_too_many_ways_to_go_counts_as_a_loss(shop):
    line = '; '.join(f'test -f {number} && git branch b{number}' for number in range(12))
    check(
        shop, (f'{line}; git reset --hard', 'too long to follow'), (f'{line}; git switch b1', None)
    )


def test_a_switch_or_a_merge_overwrites_an_ignored_file(shop):
    sh(shop, 'git switch -qc side && echo theirs > .env && git add -f .env')
    shop.save('Settings')
    shop.git('switch', '-q', 'main')
    check(shop, ('git switch side', None))
    shop.write('.env', 'mine\n')
    check(
        shop,
        ('git switch side', 'the ignored .env'),
        ('git checkout side', 'the ignored .env'),
        ('git merge side', 'the ignored .env'),
        ('make && git checkout side', UNKNOWN),
        ('git switch --no-overwrite-ignore side', None),
        ('git stash -a && git switch side', None),
        ('git switch -c other', None),
    )


def test_an_ignored_file_among_sources_is_no_build_output(shop):
    shop.write('build/script.py')
    shop.save()
    shop.write('build/.env')
    check(shop, ('git clean -fdx', 'the ignored build/.env'))


def test_edits_that_git_is_told_not_to_look_for(shop):
    sh(shop, 'git update-index --assume-unchanged a.txt && git update-index --skip-worktree c.txt')
    shop.write('c.txt', 'mine\n')
    check(
        shop,
        ('git reset --hard && git checkout .', None),
        ('git restore --source HEAD~1 .', 'edits to c.txt'),
        ('git restore --ignore-skip-worktree-bits c.txt', 'edits to c.txt'),
    )
    sh(shop, 'echo mine >> a.txt && echo more >> src/b.txt')
    check(
        shop,
        ('git restore a.txt', EDITS),
        ('git commit -am x && git reset --hard', EDITS),
        ('git stash', 'edits to a.txt'),
    )


@pytest.mark.skipif(os.name == 'nt', reason='no executable bit')
def test_a_change_of_mode_alone(shop):
    sh(shop, 'chmod +x a.txt')
    check(shop, ('git restore a.txt', EDITS), ('git stash && git reset --hard', None))
    shop.git('add', 'a.txt')
    check(shop, ('git reset --hard', EDITS), ('git restore --staged a.txt', None))
    shop.git('stash')
    check(shop, ('git stash drop', 'a.txt'), ('git stash apply && git stash drop', None))


def test_a_staged_edit_of_a_deleted_file(shop):
    sh(shop, 'echo mine >> a.txt && git add a.txt && rm a.txt')
    lost = 'edits to a.txt'
    check(
        shop,
        ('git add -A', lost),
        ('git add -N .', lost),
        ('git commit -am x', lost),
        ('git reset', lost),
        ('git stash && git stash pop', lost),
        ('git stash && git reset --hard', None),
        ('git commit -m x && git add -A', None),
        ('git restore a.txt', None),
    )


def test_a_fetch_from_a_remote_on_this_disk_is_foreseen(shop, tmp_path):
    remote = shop.clone(tmp_path / 'remote')
    sh(shop, f'git remote add origin {remote.path} && git fetch -q')
    line = 'git fetch && git reset --hard origin/main'
    remote.write('new.txt')
    remote.save('Third')
    shop.write('notes.txt')
    check(shop, (line, None), ('git fetch origin main && git reset --hard FETCH_HEAD', None))
    shop.write('new.txt', 'mine\n')
    check(shop, (line, 'the untracked new.txt'))
    remote.git('reset', '--hard', 'HEAD~2')
    check(shop, (line, 'Second'))


def test_any_other_fetch_may_rewrite_a_branch_but_not_the_trunk(shop):
    shop.git('remote', 'add', 'origin', 'ssh://127.0.0.1/never-asked')
    sh(shop, 'git update-ref refs/remotes/origin/main HEAD && git switch -qc work')
    shop.save('Draft')
    shop.git('update-ref', 'refs/remotes/origin/work', 'HEAD')
    shop.write('.env')
    to_trunk = 'git fetch && git reset --hard origin/main'
    check(
        shop,
        (to_trunk, None),
        ('git reset --hard origin/work', None),
        ('git fetch && git reset --hard origin/work', 'if the fetch rewrites origin/work'),
        ('git fetch origin work && git reset --hard FETCH_HEAD', 'Draft'),
        ('git fetch && git reset --hard origin/new', None),
        ('git fetch && git switch main && git branch -D work', None),
    )
    shop.write('notes.txt')
    check(shop, (to_trunk, 'the untracked notes.txt, if the fetch brings'))


def test_rare_spellings_of_a_commit_or_a_path(shop):
    sh(shop, 'echo mine >> a.txt && git add a.txt')
    check(
        shop,
        ('git reset --hard :/First', UNKNOWN),
        ("git checkout 'HEAD^{tree}' .", UNKNOWN),
        ('git checkout -f "$BRANCH"', UNKNOWN),
        ('git checkout "$BRANCH"', None),
        ('git --icase-pathspecs checkout HEAD -- A.TXT', UNKNOWN),
        ("git restore ':(glob)**/*.txt'", None),
        ('git checkout -m a.txt', EDITS),
    )


def test_a_commit_on_no_branch_after_another_program(shop):
    shop.git('switch', '--detach')
    shop.rule(kind='command', runs=['git switch'], only_if='loses-work')
    check(shop, ('make && git commit -am Draft && git switch main', 'Draft'))


def test_a_loop_whose_rounds_cannot_be_counted(shop):
    sh(shop, 'echo one >> a.txt && git stash && echo two >> a.txt && git stash && git stash apply')
    check(
        shop,
        ('git stash drop', None),
        ('for n in 1; do git stash drop; done', None),
        ('while git stash drop; do :; done', 'stash@{1}'),
        ('for s in $(git stash list --format=%h); do git stash drop; done', 'stash@{1}'),
    )


def test_a_worktree_whose_ignored_files_are_copies(shop):
    sh(shop, 'git worktree add -q ../spare && echo key > .env && cp .env ../spare')
    sh(shop, 'mkdir -p ../spare/.husky/_ && echo "*" > ../spare/.husky/_/.gitignore')
    line = 'git worktree remove ../spare'
    check(shop, (line, None), (f'git clean -fx && {line}', 'the ignored .env'))
    shop.write('.env', 'other\n')
    check(shop, (line, 'the ignored .env'))


def test_a_link_in_the_place_of_a_folder(shop):
    sh(shop, 'mv src ../moved && ln -s ../moved src')
    check(shop, ('git checkout .', 'the untracked src'), ('git rm -f src/b.txt', UNKNOWN))


def test_a_move_onto_a_link_replaces_the_link(shop):
    os.symlink('nowhere', shop.path / 'link')
    check(shop, ('git mv -f a.txt link', 'the untracked link'))


def test_steps_that_only_seem_to_save_the_edits(shop):
    sh(shop, 'echo mine >> a.txt')
    clone = 'git clone ssh://127.0.0.1/never-asked ../new'
    check(
        shop,
        ('git commit --short -a && git reset --hard', EDITS),
        ('git add --refresh . && git checkout .', EDITS),
        ('git diff | git apply -R', UNKNOWN),
        (f'{clone}; cd ../new; git reset --hard', UNKNOWN),
        (f'{clone} && cd ../new && git reset --hard', None),
        (f'set -e; {clone}; cd ../new; git reset --hard', None),
        (f'{clone}; git -C ../new reset --hard', None),
        ('git clone . ../new; cd ../new; git reset --hard', None),
    )


def test_an_aborted_rebase_is_back_on_its_branch(shop):
    sh(shop, 'git switch -qc work HEAD~1 && echo other > c.txt')
    shop.save('Draft')
    sh(shop, 'git rebase main')
    check(
        shop,
        ('git rebase --abort && git reset --hard', None),
        ('git rebase --abort && git reset --hard main', 'Draft'),
    )


def test_a_staged_edit_that_an_unjudged_step_drops(shop):
    shop.rule(kind='command', runs=['git reset --hard'], only_if='loses-work')
    shop.save()
    sh(shop, 'echo mine >> a.txt && git add a.txt && rm a.txt')
    check(shop, ('git rm --cached a.txt && git reset --hard', 'edits to a.txt'))
