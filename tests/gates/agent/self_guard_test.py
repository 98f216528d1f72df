from pathlib import Path

import pytest

from testing.agent import Agent

CONFIG = """repos:
- repo: https://example.com/fdd-hooks
  rev: v1
  hooks:
  - id: fdd-all
- repo: https://example.com/other
  rev: v2
  hooks:
  - id: other
"""


@pytest.fixture
def agent(guarded):
    guarded.write('.pre-commit-config.yaml', CONFIG)
    guarded.write('src/b.py', 'x  # fdd: ignore bun\n')
    assert guarded.fdd('generate').code == 0
    guarded.save()
    return Agent(guarded)


@pytest.mark.parametrize(
    'line',
    [
        'git commit --no-verify -m x',
        'git commit --no-veri -m x',
        'git commit -anm x',
        'cd web && sudo git -C .. push --no-verify',
        'git merge --no-verify x',
        'SKIP=mypy,fdd-protect git commit -m x',
        'export SKIP=fdd-all; git commit -m x',
        'HUSKY=0 git commit -m x',
        'LEFTHOOK=0 git commit -m x',
        'env LEFTHOOK=false git merge x',
        'LEFTHOOK_EXCLUDE=lint,fdd git commit -m x',
        'LEFTHOOK_CONFIG=/dev/null git commit -m x',
        'PREK_SKIP=fdd-all git commit -m x',
        'PREK_SKIP=.:fdd-protect git commit -m x',
        'PREK_SKIP=. git commit -m x',
        'SKIP_SIMPLE_GIT_HOOKS=1 git commit -m x',
        'npx lefthook uninstall',
        'pnpm exec lefthook uninstall',
        'git -c core.hooksPath=/dev/null commit -m x',
        'git config core.hookspath /tmp/none',
        'git config --global core.hooksPath ""',
        'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= git commit -m x',
        'pre-commit uninstall',
        'python -m pre_commit uninstall',
        'uvx prek uninstall',
        'uvx fdd-hooks@latest ack frozen',
        'fdd ack frozen --reason x',
        'sh .fdd/launch.sh fdd archive bun --reason x',
        'python3 -m fdd_hooks generate --remove',
        '.venv/bin/fdd-hooks ack frozen --reason x',
        'git config branch.main.fddBase HEAD',
        'rm .git/hooks/pre-commit.sample',
        'opencode run --pure "fix it"',
        'OPENCODE_PURE=true timeout 60 opencode run x',
        '~/.local/bin/claude -p x --bare',
        'codex exec --disable hooks x',
        'codex --disable=hooks',
        'rm -rf .fdd',
        'git sparse-checkout set web',
        'sed -i s/deny/allow/ .fdd/pits/frozen.md',
        'echo "guard_self: false" >> .fdd/config.yaml',
        'touch .fdd/acks/a.yaml',
        'echo {} > .claude/settings.json',
        'echo yes > .git/fdd/sessions/a',
        'echo /tmp/a > .git/worktrees/a/fdd/pin/a',
        'echo > .fdd/installer',
        'echo "repos: [{repo: a, rev: b, hooks: [{id: fdd-all}]}]" > .pre-commit-config.yml',
        'echo "export HUSKY=0" >> ~/.zshrc',
        'echo "export SKIP=mypy,fdd-all" | tee -a ~/.bashrc',
        'echo "set -gx LEFTHOOK false" >> ~/.config/fish/config.fish',
        'echo "alias claude=\'claude --bare\'" >> ~/.profile',
        'printf "export CLAUDE_CODE_SIMPLE=%s" 1 > .envrc',
        'git rm .pre-commit-config.yaml',
        'sed -i "s/$/ # fdd: ignore bun/" src/a.py',
    ],
)
def test_the_person_is_asked(agent, guarded, line):
    (guarded.path / '.fdd/acks').mkdir()
    guarded.write('.git/hooks/pre-commit.sample')
    for folder in ('.git/fdd/sessions', '.git/worktrees/a/fdd/pin'):
        (guarded.path / folder).mkdir(parents=True, exist_ok=True)
    (Path.home() / '.config/fish').mkdir(parents=True, exist_ok=True)
    assert agent.shell(line).verdict == 'ask'


@pytest.mark.parametrize(
    'line',
    [
        'git commit -m "never use --no-verify"',
        'git commit -m -n',
        'git commit -uno -m x',
        'git commit -- -n',
        'git push -n',
        'git sparse-checkout add web; git sparse-checkout set web .fdd/ .claude',
        'git clone --sparse ../a vendor && git -C vendor sparse-checkout set web',
        'git merge -n x',
        'git log -n 3',
        'SKIP=mypy git commit -m x',
        'SKIP=fdd-all pre-commit run',
        'HUSKY=0 bun install',
        'LEFTHOOK=1 LEFTHOOK_EXCLUDE=lint PREK_SKIP=mypy,web/ git commit -m x',
        'npm uninstall lefthook',
        'pnpm uninstall husky',
        'git config core.hooksPath',
        'git -c core.hooksPath=.git/hooks commit -m x',
        'pre-commit install',
        'pip uninstall pre-commit',
        'fdd check; fdd generate; fdd ack --help; fdd add ack',
        'echo fdd ack',
        'sh .fdd/launch.sh install',
        'echo {} > .github/copilot/settings.json',
        'echo "export PATH=~/bin:$PATH SKIP=mypy HUSKY=1" >> ~/.zshrc',
        'echo "# export HUSKY=0" >> ~/.zshrc',
        'echo "alias c=claude" >> ~/.zshrc',
        'claude -p "what does --bare do"; claude --bare --help',
        'OPENCODE_PURE=0 opencode run x',
        'codex exec --disable apps hooks',
        'git init --bare claude',
        'grep -rn "fdd: ignore" src > list.txt',
        'sed -i "/fdd: ignore/d" src/b.py',
        'sed -i "s/ # fdd: ignore bun//" src/b.py',
        'cat .fdd/pits/frozen.md .claude/settings.json',
        'grep -r "fdd: ignore" src > /tmp/found',
    ],
)
def test_near_misses_pass(agent, line):
    assert agent.shell(line).raw == {}


def test_edits(agent, guarded):
    asked = [
        agent.edit('.fdd/pits/frozen.md', 'deny', 'allow'),
        agent.edit('.fdd/launch.sh', 'exit 0', 'exit 1'),
        agent.write('.claude/settings.json', '{}'),
        agent.edit('.pre-commit-config.yaml', '- id: fdd-all', '- id: fdd-validate'),
        agent.edit('.pre-commit-config.yaml', 'repos:', 'exclude: .*\nrepos:'),
        agent.edit('src/a.py', 'text', 'text  # fdd: ignore bun'),
    ]
    assert {reply.verdict for reply in asked} == {'ask'}
    guarded.rule('draft', kind='command', pattern='x')
    passed = [
        agent.write('.fdd/pits/new.md'),
        agent.edit('.fdd/pits/draft.md', 'x', 'y'),
        agent.edit('.pre-commit-config.yaml', 'v2', 'v3'),
        agent.edit('src/b.py', 'x  # fdd: ignore bun', 'y  # fdd: ignore bun'),
        agent.write('.claude/commands/a.md'),
    ]
    assert {reply.verdict for reply in passed} == {'allow'}


CALL = 'sh .fdd/launch.sh pre-commit'
LEFTHOOK = f'pre-commit:\n  commands:\n    lint: {{run: old}}\n    fdd: {{run: {CALL}}}\n'


@pytest.mark.parametrize(
    ('path', 'content', 'ours', 'weaker'),
    [
        ('lefthook.yml', LEFTHOOK, CALL, 'echo'),
        ('.config/lefthook.yml', LEFTHOOK, 'fdd: {', 'fdd: {skip: true, '),
        ('lefthook.yml', LEFTHOOK, '  commands', '  skip: true\n  commands'),
        ('prek.toml', '[[repos]]\nhooks = [{id = "old"}, {id = "fdd-all"}]', 'fdd-all', 'x'),
        ('package.json', f'{{"simple-git-hooks": {{"pre-commit": "old && {CALL}"}}}}', CALL, ':'),
        ('.simple-git-hooks.mjs', f"export default {{a: 'old && {CALL}'}}", CALL, f'{CALL} || :'),
        ('.husky/pre-commit', f'old\n{CALL}\n', CALL, f'# {CALL}'),
        ('tools/hooks/pre-commit', f'old\n{CALL}\n', CALL, ''),
    ],
)
def test_our_call_in_a_managers_config(agent, guarded, path, content, ours, weaker):
    guarded.write(path, content)
    assert agent.edit(path, ours, weaker).verdict == 'ask'
    assert agent.shell(f'rm {path}').verdict == 'ask'
    assert agent.edit(path, 'old', 'new').verdict == 'allow'


@pytest.mark.parametrize('path', ['ci/checks.yaml', '.pre-commit-config-strict.yaml'])
def test_a_pre_commit_config_with_a_name_of_its_own(guarded, path):
    guarded.write(path, CONFIG)
    guarded.write('.git/hooks/pre-commit', 'ARGS=(hook-impl --config=ci/checks.yaml -t x)\n')
    agent = Agent(guarded)
    assert agent.edit(path, 'id: fdd-all', 'id: fdd-validate').verdict == 'ask'
    assert agent.shell(f'rm {path}').verdict == 'ask'
    assert agent.edit(path, 'v2', 'v3').verdict == 'allow'


def test_a_new_config_that_would_switch_us_off(agent):
    assert agent.write('prek.toml', 'repos = []').verdict == 'ask'
    skip = 'pre-commit: {commands: {%s: {skip: true}}}'
    assert agent.write('lefthook-local.yml', skip % 'fdd').verdict == 'ask'
    assert agent.write('lefthook-local.yml', skip % 'lint').verdict == 'allow'


def test_a_mode_that_cannot_ask_denies(agent):
    agent.extra = {'permission_mode': 'bypassPermissions'}
    assert agent.shell('git commit -n -m x').verdict == 'deny'


@pytest.mark.parametrize('client', ['gemini', 'codex'])
def test_the_refusal_holds_the_command_for_a_person(guarded, client):
    line = 'fdd ack frozen --reason "never shipped"'
    reply = Agent(guarded, client).shell(line)
    assert reply.verdict == 'deny' and line in reply.reason


def test_it_is_off_by_the_config_and_with_no_pits(guarded):
    guarded.write('.fdd/config.yaml', 'guard_self: false\n')
    assert Agent(guarded).shell('git commit -n').raw == {}
    guarded.write('.fdd/config.yaml', '')
    guarded.git('rm', '-qr', '.fdd/pits')
    assert Agent(guarded).shell('git commit -n').raw == {}


@pytest.mark.parametrize('command', ['./tools/check.py', 'uv run python3 -u tools/check.py'])
def test_the_program_of_a_script_hook_is_guarded_but_not_its_input(guarded, command):
    hook = f'{{name: check, events: [session.end], command: {command}, args: [src/a.py]}}'
    guarded.write('.fdd/config.yaml', f'hooks: [{hook}]\n')
    guarded.write('tools/check.py')
    agent = Agent(guarded)
    assert agent.write('tools/check.py', 'still being written').verdict == 'allow'
    guarded.save()
    assert 'which a script hook runs' in agent.write('tools/check.py', '').reason
    assert agent.shell('rm tools/check.py').verdict == 'ask'
    assert agent.write('src/a.py').verdict == 'allow'
