"""Random lines. Only these are ever run, in a scratch repository."""

from __future__ import annotations

import random
import re

from testing.losses.states import BRANCHES, TRACKED, UNTRACKED

_WORDS = {
    'FILE': (*TRACKED, 'a.txt', *UNTRACKED[:2]),
    'PATHS': (*TRACKED, '.', '.', 'src', "'*.txt'", 'a.txt b.txt', 'new.txt', ". ':!a.txt'", ':/'),
    'BRANCH': (*BRANCHES, 'keep'),
    'COMMIT': ('HEAD', 'HEAD~1', 'HEAD~2', 'HEAD^', 'origin/main', '@{u}', *BRANCHES),
    'STASH': ('', '', 'stash@{0}', 'stash@{1}', '1'),
}
_PREPARING = """
echo EDIT >> FILE
echo EDIT >> FILE
git add PATHS
git add -A
git add -u
git add -N .
git commit -qm Save
git commit -qam Save
git commit -qm Save FILE
git stash
git stash
git stash -u
git stash -a
git stash -k
git stash push -- PATHS
git stash apply STASH
git stash pop STASH
git stash pop --index
git branch BRANCH
git branch BRANCH COMMIT
git branch -m BRANCH
git branch -d BRANCH
git tag v1
git checkout BRANCH
git checkout -b BRANCH
git checkout -
git switch BRANCH
git switch -d COMMIT
git reset
git reset COMMIT
git reset --soft COMMIT
git restore --staged PATHS
git rm --cached FILE
git mv FILE moved.txt
mv -n FILE moved.txt
git merge --no-edit BRANCH
git fetch
git pull --no-edit
git push origin BRANCH
git status
git diff --quiet
false
[[ -f new.txt ]]
cd src
cd src
cd ../other
"""
_DESTROYING = """
git reset --hard
git reset --hard COMMIT
git wipe
git reset --merge COMMIT
git reset --keep COMMIT
git -C ../other reset --hard COMMIT
git read-tree --reset -u COMMIT
git checkout PATHS
git checkout -- PATHS
git checkout COMMIT -- PATHS
git checkout --theirs a.txt
git checkout --ours PATHS
git checkout -f
git checkout -f COMMIT
git checkout COMMIT
git checkout -B BRANCH COMMIT
git checkout-index -fa
git switch -f BRANCH
git switch -C BRANCH COMMIT
git restore PATHS
git restore -SW PATHS
git restore --source COMMIT PATHS
git clean -f
git clean -fd
git clean -fdx
git clean -fX
git clean -f PATHS
git clean -fd -e notes
git stash drop STASH
git stash drop STASH
git stash clear
git branch -D BRANCH
git branch -D BRANCH BRANCH
git branch -f BRANCH COMMIT
git branch -M BRANCH
git branch -M BRANCH BRANCH
git tag -d v1
git update-ref -d refs/heads/BRANCH
git worktree remove ../other
git worktree remove --force ../other
git merge --abort
git rm -f FILE
git rm -rf src
rm FILE
rm -rf src
rm -rf notes private
"""
_SHAPES = ('A && B', 'A && B', 'A && B', 'A; B', 'A; B', 'A || B', 'if A; then B; fi', '(A) && B')


def random_line(dice: random.Random) -> str:
    preparing, destroying = (text.strip().splitlines() for text in (_PREPARING, _DESTROYING))
    before = dice.choices(preparing + destroying[::6], k=dice.choice([0, 1, 1, 2, 2, 3, 4]))
    line, *rest = [*before, dice.choice(destroying)]
    for command in rest:
        start, _, end = dice.choice(_SHAPES).partition('A')
        line = start + line + end.replace('B', command, 1)

    def word(match: re.Match[str]) -> str:
        if match[0] == 'EDIT':
            return f'work-typed{match.start()}'
        return dice.choice(_WORDS[match[0]])

    return re.sub('|'.join(['EDIT', *_WORDS]), word, line)
