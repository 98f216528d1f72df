"""Which commands meet a pit with `within`, where the shell's folder does not tell."""

import json

import pytest

from testing.agent import Agent

BANNED = ['npm install', 'pnpm add', 'yarn add', 'bun install', 'cargo add', 'uv add', 'prisma']


def pit(repo, **trigger):
    repo.pit('rule', json.dumps({'within': 'web', 'trigger': {'kind': 'command', **trigger}}))
    repo.save()


def verdict(repo, folder, line):
    agent = Agent(repo)
    agent.cwd = str(repo.path / folder)
    return agent.shell(line).verdict


@pytest.fixture
def workspace(repo):
    repo.write('package.json', '{"workspaces": ["web", "web/libs/*", "api", "ui"]}')
    repo.write('Cargo.toml', '[workspace]\nmembers = ["web", "api"]\n')
    repo.write('pyproject.toml', '[tool.uv.workspace]\nmembers = ["web", "api"]\n')
    for folder, name in (('web', 'site'), ('api', 'api')):
        repo.write(f'{folder}/Cargo.toml', f'[package]\nname = "x-{name}"\n')
        repo.write(f'{folder}/pyproject.toml', f'[project]\nname = "x-{name}"\n')
    repo.write('web/package.json', '{"name": "@x/site", "dependencies": {"@x/ui": "*"}}')
    repo.write('web/libs/a/package.json', '{"name": "@x/inner"}')
    repo.write('api/package.json', '{"name": "@x/api"}')
    repo.write('ui/package.json', '{"name": "@x/ui"}')
    repo.write('mobile/package.json', '{"name": "mobile", "workspaces": ["a"]}')
    repo.write('mobile/a/package.json', '{"name": "@x/site"}')
    return repo


@pytest.mark.parametrize(
    ('folder', 'line', 'expected'),
    [
        ('.', 'pnpm --filter @x/site add x', 'deny'),
        ('.', 'pnpm add x -F site', 'deny'),
        ('.', 'pnpm --filter "@x/*" add x', 'deny'),
        ('.', 'pnpm --filter @x/inner add x', 'deny'),
        ('.', 'pnpm --filter "!@x/api" add x', 'deny'),
        ('.', 'pnpm --filter ...@x/ui add x', 'deny'),
        ('.', 'pnpm --filter "{web}" add x', 'deny'),
        ('.', 'pnpm --filter "[main]" add x', 'deny'),
        ('.', 'pnpm -r add x', 'deny'),
        ('.', 'pnpm --filter @x/site exec prisma migrate', 'deny'),
        ('api', 'pnpm --filter @x/site add x', 'deny'),
        ('.', 'npm i -w @x/api -w @x/site', 'deny'),
        ('.', 'npm i --workspaces', 'deny'),
        ('.', 'npm i -ws', 'deny'),
        ('.', 'yarn workspace @x/site add x', 'deny'),
        ('.', 'yarn workspace @x/site run prisma', 'deny'),
        ('.', 'bun install --filter @x/site', 'deny'),
        ('.', 'cargo add -p x-site serde', 'deny'),
        ('.', 'uv add --package x-site ruff', 'deny'),
        ('web', 'cargo add -p unheard-of serde', 'deny'),
        ('.', 'pnpm --filter @x/api add @x/site', 'allow'),
        ('.', 'pnpm --filter @x/api... add x', 'allow'),
        ('.', 'pnpm --filter "@x/site^..." add x', 'allow'),
        ('.', 'pnpm -r --filter ./api add x', 'allow'),
        ('.', 'pnpm --filter "!site" --filter "!inner" add x', 'allow'),
        ('.', 'pnpm --filter @x/api exec prisma migrate -r', 'allow'),
        ('.', 'pnpm exec prisma migrate -r', 'allow'),
        ('.', 'npm i --workspaces=false', 'allow'),
        ('.', 'yarn workspace @x/api add x', 'allow'),
        ('.', 'cargo add -p x-api serde', 'allow'),
        ('web', 'pnpm --filter @x/api add x', 'allow'),
        ('mobile', 'pnpm -r add x', 'allow'),
        ('.', 'npm --prefix mobile i -w @x/site', 'allow'),
    ],
)
def test_a_package_that_is_named(workspace, folder, line, expected):
    pit(workspace, runs=BANNED)
    assert verdict(workspace, folder, line) == expected


def test_a_folder_that_is_no_member_or_has_a_broken_manifest(workspace):
    workspace.write('package.json', '{"workspaces": ["api"]}')
    workspace.write('ui/package.json', '{"name": "@x/ui')
    pit(workspace, runs=BANNED)
    assert verdict(workspace, '.', 'pnpm -r add x') == 'allow'
    assert verdict(workspace, '.', 'pnpm -F @x/ui add x') == 'allow'


@pytest.mark.parametrize(('name', 'expected'), [('@x/site', 'allow'), ('@x/api', 'deny')])
def test_a_run_on_its_package_lifts_an_order_rule(workspace, name, expected):
    pit(workspace, runs='make deploy', unless_ran='pnpm .*test')
    assert verdict(workspace, '.', f'pnpm -F {name} test && make -C web deploy') == expected


@pytest.mark.parametrize(('name', 'code'), [('@x/web', 1), ('@web/api', 0)])
def test_a_script_goes_by_the_name_of_the_folder(workspace, name, code):
    pit(workspace, runs=BANNED)
    workspace.write('build.sh', f'pnpm --filter {name} add x\n')
    assert workspace.at_commit().code == code


@pytest.mark.parametrize(('folder', 'expected'), [('web', 'deny'), ('api', 'allow')])
@pytest.mark.parametrize(
    'line',
    [
        'cd "$CLAUDE_PROJECT_DIR/FOLDER" && npm i',
        'cd "${CLAUDE_PROJECT_DIR:-.}"/FOLDER && npm i',
        'bash -c \'cd "$CLAUDE_PROJECT_DIR/FOLDER" && npm i\'',
        'cd "$(git rev-parse --show-toplevel)/FOLDER" && npm i',
        'top=`git rev-parse --show-toplevel`; npm --prefix "$top/FOLDER" i',
    ],
)
def test_a_way_from_the_root(workspace, line, folder, expected):
    pit(workspace, runs=BANNED)
    assert verdict(workspace, 'ui', line.replace('FOLDER', folder)) == expected


@pytest.fixture
def tested(repo):
    for path in ('web/a.py', 'api/a.py'):
        repo.write(path)
    repo.write('.gitignore', '*.log\n')
    pit(repo, runs=['git commit', 'git push'], unless_ran='^pytest')
    repo.git('switch', '-qc', 'work')
    return repo


@pytest.mark.parametrize(
    ('work', 'line', 'expected'),
    [
        ('echo 2 > web/a.py; git add .', 'git commit -m x', 'deny'),
        ('git rm -q web/a.py', 'cd api && git commit -m x', 'deny'),
        ('git mv web/a.py api/b.py', 'git commit -m x', 'deny'),
        ('echo 2 > web/a.py', 'git commit -am x', 'deny'),
        ('echo 2 > web/a.py', 'git commit -m x web', 'deny'),
        ('echo 2 > web/b.py', 'git add -A && git commit -m "$(date)"', 'deny'),
        ('true', 'echo 2 > web/b.py; git add .; git commit -m x', 'deny'),
        ('true', 'git rm web/a.py && git commit -m x', 'deny'),
        ('echo 2 > web/a.py; git commit -qam x', 'git commit --amend --no-edit', 'deny'),
        ('echo 2 > web/a.py; git add .', 'cd api && pytest && git commit -m x', 'deny'),
        ('echo 2 > web/a.py; git add .', 'pytest web/tests && git commit -m x', 'allow'),
        ('echo 2 > api/a.py; git add .', 'git commit -m web', 'allow'),
        ('echo 2 > web/a.py', 'git add api && git commit -m x', 'allow'),
        ('echo 2 > web/a.py', 'cd api && git add . && git commit -m x', 'allow'),
        ('echo 2 > web/b.py', 'git commit -am x', 'allow'),
        ('echo 2 > web/a.py; git add .', 'git commit -m x -- api', 'allow'),
        ('true', 'echo 2 > web/a.log; git add .; git commit -m x', 'allow'),
        ('echo 2 > web/a.py; git commit -qam x', 'git push origin work', 'deny'),
        ('echo 2 > web/a.py; git commit -qam x; git switch -q main', 'git push o work', 'deny'),
        ('echo 2 > api/a.py; git commit -qam x; echo 2 > web/a.py', 'git push', 'allow'),
        ('echo 2 > web/a.py; git commit -qam x', 'git push -d origin old', 'allow'),
    ],
)
def test_a_commit_or_a_push_counts_by_its_change(tested, work, line, expected):
    assert tested.run('sh', '-c', work).code == 0
    assert verdict(tested, '.', line) == expected


def test_a_push_sends_only_what_the_remote_lacks(tested):
    tested.write('web/a.py', 'new\n')
    pit(tested, runs='git push', unless_ran='^pytest')
    tested.git('update-ref', 'refs/remotes/origin/main', 'main')
    assert verdict(tested, 'api', 'git push') == 'deny'
    tested.git('update-ref', 'refs/remotes/origin/work', 'work')
    tested.write('api/a.py', 'new\n')
    assert verdict(tested, 'api', 'git commit -am x && git push') == 'allow'
    tested.write('web/a.py', 'newer\n')
    assert verdict(tested, 'api', 'git commit -am x && git push') == 'deny'
