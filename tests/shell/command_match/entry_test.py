"""Each row is an entry of `runs`, the lines that it fires on, and its near misses."""

import pytest

from fdd_hooks import kinds
from fdd_hooks.kinds.shared import runs
from fdd_hooks.model import Pit
from fdd_hooks.shell.reader import read_script

# `ENTRY / WITHOUT`, then `+` for a line that fires and `-` for one that does not.
CASES = r"""
git push --force / --dry-run
+ git -C web push origin main -uf
+ /usr/bin/git --no-pager -c a=b --git-dir .git push --force
+ git.exe push -f
+ sudo -u me env A=1 git push -f
+ git push --force-with-lease --force
+ git push --no-force -f
+ git push -f --dry-run --no-dry-run
+ git push -f -o --dry-run
+ git push -fon
+ git push -f -- --dry-run
+ git push -f "$REMOTE" $FLAGS
+ git push -f -o --help
- git push --force-with-lease
- git push --force-w
- git push --force-if-includes
- git push --force --help
- git push -fh
- git help push --force
- git --help push --force
- git --version push --force
- git push --force --no-force
- git push -o --force
- git push -of
- git push -- --force
- git push -fn
- git push --dry -f
- git push "$FLAG"
- git fetch --force
- git -C push fetch --force
- echo git push --force
- git-annex push --force
git push -f
+ git push --force
git push * main
+ git push origin HEAD:main
+ git push origin +refs/heads/main
- git push origin main:dev
- git push host:main dev
make deploy / --dry-run
+ make -C web -j4 deploy
- make -C deploy build
- make -n deploy
gradlew publish
+ ./gradlew build publish
- ./gradlew build -x publish
HUSKY=0 git commit
+ A=1 HUSKY=0 git commit -m x
+ env HUSKY=0 git commit
+ export HUSKY=0; git commit
- git commit -m HUSKY=0
- HUSKY=1 git commit
- HUSKY=$X git commit
- HUSKY=0 npm ci && git commit
SKIP=* *
+ SKIP=ruff make
- make SKIP=ruff
cargo --profile release
+ cargo test --profile=release
+ cargo nextest run --profile release
- cargo test release
- cargo test --profile dev release
cargo -r
+ cargo build --release
+ cargo run -r pip
- cargo run pip install -r x
cargo nextest run *
+ cargo nextest r name
- cargo nextest run --features x
uv *@latest
+ uv add ruff@latest
- uv add ruff
timeout bun bd
+ timeout -k 5 60 bun bd test
- bun bd --timeout 5
git push +*
+ git push origin +main
+ git push origin "+$BRANCH"
- git push origin main
- git push origin "$REF"
- git push -o +x origin main
git push --delete
+ git push origin :old
+ git push -d origin old
- git push origin :
git commit --amend
+ git commit -a --amen
- git commit -m "why --amend is banned"
- git commit -m --amend
- git commit -am --amend
- git commit --amend --no-amend
git commit --no-verify
+ git commit -anm x
+ git commit --no-veri
- git commit -uno
- git commit -n --verify
git --no-verify
+ git commit -n
+ git push --no-verify
- git push -n
git branch --delete --force
+ git branch -D x
+ git branch -df x
+ git branch --del --forc x
- git branch -d x
- git branch -f x
git branch -D
+ git branch --force -d x
+ git branch -rD origin/x
- git branch -d x
- git branch -M x
git reset --hard
+ git reset --h
+ git reset HEAD~1 --hard
+ git reset --soft --hard
- git reset --hard --soft
- git reset -- --hard
git clean -f / -n
+ git clean -xdf
+ git clean --f
+ git clean -f -e -n
+ git -c clean.requireForce=false clean -d
- git clean -fdn
- git clean -f --d
- git clean -e -f
git clean -ff
+ git clean -f -d --force
- git clean -fd
git restore --worktree
+ git restore a.py
+ git restore -s HEAD~ .
+ git restore -SW a.py
+ git restore --staged --worktree a.py
+ git restore -sS a.py
- git restore --staged a.py
- git restore --sta .
git restore / --staged
+ git restore .
- git restore -S .
git checkout -- *
+ git checkout -- a.py
+ git checkout .
+ git checkout ./src
+ git checkout '*.py'
+ git checkout HEAD~1 a.py
+ git checkout main -- "$file"
+ git checkout --theirs a.py
+ git checkout --pathspec-from-file=list
- git checkout main
- git checkout main --
- git checkout release/1.2
- git checkout -
- git checkout "$BRANCH"
- git checkout -b new origin/main
- git checkout -t origin/x
git checkout --
+ git checkout .
- git checkout main
git checkout -- .
+ git checkout ./
- git checkout -- a.py
git switch --discard-changes
+ git switch -f main
- git switch -c f
git stash drop
+ git stash drop -q 'stash@{1}'
- git stash -m drop
- git stash push drop
- git stash -- drop
- git stash show drop
git stash -u
+ git stash push --include-untracked
+ git stash save -a
- git stash show -u
git stash push
+ git stash
- git stash pop
git add .
+ git stage ./
- git add ./a.py
git -c core.hooksPath=*
+ git -c a=b -c core.hooksPath=x commit
- git commit -c core.hooksPath=x
git lfs prune
+ git-lfs prune -v
- git lfs pull
git commit -m 'wip *'
+ git commit --message='wip again'
+ git commit -am'wip 2'
- git commit -m done 'wip x'
npm install / -g
+ npm --prefix web i
+ npm add x
+ npm isntall
+ npm -w install install
+ npm --newer-option value install
+ npm i --global=false x
+ npm i -g false x
+ npm i -g --no-global x
+ npm i --global="$X" x
+ npm.cmd install
- npm run install
- npm view install
- npm --prefix install ci
- npm install --help
- npm i -h
- npm -g i x
- npm i --location=global x
- npm i -global x
npm i -D *
+ npm install --save-dev x
- npm install -D
npm publish
+ npm pub
- npm p
npm test
+ npm run test
+ npm t -- -u
- npm run test:unit
npm test -- --filter
+ npm test -- --filter=a
+ npm run test -- -u --filter a
- npm test --filter=a
- npm test -- --filter-by=a
- npm run build -- --filter=a
npm test -- --reporter=dot
+ npm t -- --reporter dot
- npm t -- --reporter=json dot
npm test -- --watch*
+ npm test -- --watchAll
npm test --updateSnapshot
+ npm test -- --updateSnapshot
npm run deploy / --dry-run
+ npm run deploy -- --dry-run=false
- npm run deploy -- --dry-run
pnpm test -- --filter
+ pnpm test --filter=a
- pnpm --filter a test
yarn test -u
+ yarn test -- -iu
cargo test -- --test-threads 1
+ cargo test x -- --test-threads=1
- cargo test -- --test-threads=2
uv run pytest --maxfail
+ uv run pytest -q --maxfail=1
- uv run mypy --maxfail=1
pnpm add
+ pnpm i x
+ pnpm install --frozen-lockfile x
+ pnpm --filter web i -D x
- pnpm i
- pnpm --filter web install
- pnpm i --child-concurrency 5
- pnpm i --newer-option value
- pnpm i $FLAGS
pnpm add --save-exact
+ pnpm i -E x
bun add left-pad
+ bun install -d left-pad
- bun install right-pad
/tmp/tool
+ /tmp/tool x
+ sh /tmp/../tmp/tool
- ./build/tool
- tool
- /usr/bin/tool
./build/tool
+ build/tool
+ "$ROOT/build/tool"
+ cd build && ./tool
- /tmp/tool
- ./other/tool
+ web/build/tool
scripts/*
+ ./scripts/deploy
- /bin/ls
npm run deploy*
+ npm run-script -w web deploy:prod
- npm run build deploy
npm
+ npm ls
- npm --version
- pnpm ls
pnpm publish
+ pnpm -r publish
+ pnpm --filter x publish
+ pnpm -F publish publish
+ pnpm recursive publish
- pnpm run publish-docs
- pnpm run publish
- pnpm --filter publish build
pnpm build
+ pnpm -C web run build
- pnpm lint build
pnpm add -D
+ pnpm -D add x
+ pnpm add --save-dev x
yarn install
+ yarn
+ yarn --cwd web --frozen-lockfile
+ yarnpkg install
- yarn -v
- yarn build
yarn add
+ yarn workspace web add x
- yarn global add x
bun add
+ bun --cwd web a x
- bun run add
pip install
+ python3.12 -m pip -q install x
+ pip3 install x
+ .venv/bin/pip3.12 --proxy p install x
- pip show install
- uv pip install x
- pipx install x
pip3 install -U
+ pip install x --upgrade
- pip install --upgrade-strategy eager x
uv pip install
+ uv --directory web -q pip install x
- uv run pip install x
uv run --with
+ uv run --with x pytest
- uv run pytest --with x
poetry add -G dev
+ poetry -C web add --group=dev x
- poetry add -G docs dev
poetry env remove
+ poetry env rem x
- poetry remove env
pipenv install --dev
+ pipenv --python 3.12 install -d
pipx install
+ pipx -q install x
- pipx run install
conda remove
+ conda uninstall -n base x
- conda env remove -n x
cargo publish / --dry-run
+ cargo +nightly -Z x publish
- cargo publish -n
cargo build --release
+ cargo b -r
- cargo run -- build --release
go get -u
+ go1.22.0 -C web get --u ./...
- go get x
go test -race
+ go test ./... -race=true
- go test -run -race
gh pr merge --admin
+ gh -R o/r pr merge 1 -d --admin
+ gh pr -R o/r merge --admin
- gh pr merge -b --admin
- gh pr merge --admin=false
gh * delete
+ gh repo delete x
- gh repo view --json delete
docker rm -f
+ docker -H x container remove -vf a
- docker image rm -f a
- docker run a rm -f
docker run --privileged
+ docker run -h box -e A=1 --privileged x
- docker run x cmd --privileged
docker compose down -v
+ docker-compose -f x.yml down --volumes
- docker compose -f down up -v
docker build
+ docker buildx build .
kubectl delete namespace / --dry-run
+ kubectl -n x --context=y delete ns z
+ kubectl delete namespaces/z
+ kubectl delete --dry-run=none ns z
+ kubectl delete ns z --dry-run="$MODE"
- kubectl delete --dry-run ns z
- kubectl delete ns z --dry-run=client
- kubectl delete pod -n namespace x
- kubectl exec x -- kubectl delete ns z
kubectl --context prod*
+ kubectl get pods --context=prod-eu
- kubectl --context dev get prod
terraform apply -auto-approve
+ terraform -chdir=x apply --auto-approve
- terraform apply -auto-approve=false
- terraform apply -auto-approve -help
terraform destroy
+ terraform apply -destroy
- terraform plan -destroy
rm -rf
+ rm x -f -R
+ \rm --rec --force x
+ find . | xargs rm -fr
- rm -f -- -r
- rm -rf --version
- git rm -rf x
rm -r node_modules
+ rm -rf a ./node_modules/
- rm -rf node_modules/.cache
helm uninstall / --dry-run
+ helm -n prod uninstall x
+ helm --debug uninstall x
+ helm3 uninstall x --dry-run=false
- helm status uninstall
- helm uninstall --help
- helm uninstall --dry-run x
- helmfile uninstall
aws s3 rm
+ aws --profile x s3 rm s3://b
+ aws s3 --region eu --quiet rm s3://b
+ aws --debug s3 --profile s3 rm
- aws s3 ls rm
- aws s3 --profile x ls rm
aws ec2 terminate-* --region prod
+ aws --region=prod ec2 terminate-instances
- aws ec2 wait terminate-x --region prod
gcloud compute instances delete prod
+ gcloud compute instances delete web prod
- gcloud compute instances describe delete prod
apt-get install curl
+ apt-get -y install git curl
systemctl mask nginx
+ systemctl mask redis nginx
make deploy
+ make -j4 lint deploy
- make deploy-docs
curl -X DELETE
+ curl -sXDELETE url
+ curl url -X DELETE
- curl -X GET -d DELETE url
deploy --env=prod
+ deploy --env prod
- deploy --env dev prod
deploy --env prod
+ deploy --env=prod
- deploy --env=dev --name prod
chmod -R 777
+ chmod 777 -vR x
- chmod 777 -- -R
psql -h prod*
+ psql -h prod-db
find -delete
+ find . -name x -delete
- find . -depth -ls
sudo
+ sudo ls
sudo -i
+ sudo -i ls
- sudo sed -i s/a/b/ x
npx prisma migrate reset
+ npx -y prisma@6 migrate reset
prisma migrate reset
+ pnpm exec prisma migrate reset --force
./scripts/deploy.sh prod
+ bash -e scripts/deploy.sh web prod
- cat scripts/deploy.sh prod
python3 manage.py flush
+ python3.12 manage.py flush
+ python manage.py flush
mkfs*
+ mkfs.ext4 x
"""


def _rows():
    for line in CASES.strip().splitlines():
        if line[:2] not in ('+ ', '- '):
            entry, _, without = line.partition(' / ')
        else:
            yield entry, without, line[2:], line[0] == '+'


def _trigger(entry, without):
    fields = {'runs': [entry], 'without': [without] if without else []}
    record = {'id': 'a', 'path': 'a.md', 'triggers': [{'kind': 'command', 'fields': fields}]}
    return kinds.of(Pit(record).triggers[0])


@pytest.mark.parametrize(('entry', 'without', 'line', 'fires'), list(_rows()))
def test_an_entry_fires_on_each_spelling_and_on_no_near_miss(entry, without, line, fires):
    trigger = _trigger(entry, without)
    reading = read_script(line)
    assert list(runs.errors(trigger)) + list(runs.doubts(trigger)) == []
    assert bool(runs.matching(trigger, reading.commands, None)) is fires


def test_the_prefilter_hides_no_finding_of_any_entry_on_any_line():
    readings = [read_script(line) for _, _, line, _ in _rows()]
    fired = 0
    for entry in {entry for entry, _, _, _ in _rows()}:
        trigger = _trigger(entry, '')
        (conditions,) = runs.prefilters(trigger)
        for reading in readings:
            if runs.matching(trigger, reading.commands, None):
                fired += 1
                text = ''.join(
                    f'\n{command_text.text}' for command_text in reading.command_texts
                ).casefold()
                assert all(any(n in text for n in group) for _, group in conditions), (entry, text)
    assert fired > 200


@pytest.mark.parametrize(
    ('entry', 'line'),
    [('git push -f', 'git status'), ('npm install', 'npm run build'), ('rm -r', 'npm run format')],
)
def test_the_prefilter_spares_other_programs_and_subcommands(entry, line):
    (conditions,) = runs.prefilters(_trigger(entry, ''))
    assert not all(any(literal in f'\n{line}' for literal in group) for _, group in conditions)
