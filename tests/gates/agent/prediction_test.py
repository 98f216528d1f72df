"""A call is judged by what it will really run, change and show."""

import pytest

from fdd_hooks.shell import interpret
from fdd_hooks.shell.programs import formatters
from testing.agent import Agent

REWRITE = 'open("migrations/1.sql", "w").write("x")\n'


def verdicts(agent, lines):
    return {line: agent.shell(line).verdict for line in lines}


def assert_verdicts(agent, *, denied=(), allowed=()):
    expected = dict.fromkeys(denied, 'deny') | dict.fromkeys(allowed, 'allow')
    assert verdicts(agent, expected) == expected


@pytest.fixture
def secret(guarded):
    guarded.rule('secret', kind='protect', paths=['.env'], permissions={'read': 'deny'})
    guarded.write('.gitignore', '.env\n')
    guarded.save()
    guarded.write('.env', 'KEY=1\n')
    return guarded


@pytest.mark.parametrize(
    ('name', 'text', 'lines'),
    [
        ('fix.py', REWRITE, ['python fix.py', 'uv run fix.py', 'cp fix.py b.py; python3 -u b.py']),
        ('../fix.py', '\ufeff' + REWRITE.replace('\n', '\r\n'), ['python ../fix.py']),
        ('fix', f'#!/usr/bin/env python3\n{REWRITE}', ['./fix', 'cd web; cd ..; time ./fix']),
        (
            'src/fix.py',
            'from pathlib import Path\n'
            'def main(): (Path(__file__).resolve().parents[1] / "migrations/1.sql").unlink()\n'
            'if __name__ == "__main__": main()\n',
            ['cd web && python ../src/fix.py'],
        ),
        (
            'web/x.js',
            'fs.rmSync(path.join(__dirname, "../migrations/1.sql"))',
            ['node web/x.js', 'bun run web/x.js', 'deno run -A web/x.js'],
        ),
        ('x.sh', 'rm "$1"\n', ['sh x.sh migrations/1.sql', './x.sh migrations/1.sql']),
        ('x.pl', '# it\'s\nmy $d = "migrations"; unlink "$d/1" . ".sql";', ['perl x.pl']),
        ('x.sh', 'cd web\nnpm install\n', ['bash x.sh', '. ./x.sh']),
        ('web/x.sh', 'rm "$(dirname "${BASH_SOURCE[0]}")"/../migrations/*', ['bash web/x.sh']),
    ],
)
def test_an_untracked_script_is_read_when_it_is_run(guarded, name, text, lines):
    guarded.write(name, text, executable=True)
    assert_verdicts(Agent(guarded), denied=lines, allowed=[f'cat {name}'])


def test_a_script_that_the_line_writes_is_read(guarded):
    line = f"cat > fix.py <<'EOF'\n{REWRITE}EOF\n"
    assert_verdicts(Agent(guarded), denied=[f'{line}python fix.py'], allowed=[line])


def test_a_script_passes_if_it_only_reads_or_was_reviewed_or_installed(guarded):
    guarded.write('tool.py', REWRITE)
    guarded.save()
    guarded.write('look.py', f'# {REWRITE}print(open("migrations/1.sql").read(), "npm install")')
    guarded.write('look.js', 'console.log(fs.readFileSync("migrations/1.sql"), "rm migrations")')
    guarded.write('look.sh', 'f() { npm install; }\ncat migrations/1.sql\nsh look.sh\n')
    guarded.write('node_modules/x/cli.sh', 'npm install\n')
    guarded.write('a.out', b'\x7fELF\0\nnpm install\n', executable=True)
    guarded.write('big.sh', 'npm install\n' * 6000)
    lines = ['python tool.py', 'python look.py', 'node look.js', 'sh look.sh', './a.out']
    guarded.write('look.rb', '# system "npm install"\nFileUtils.rm_rf(out + "migrations")\n')
    guarded.write('look.pl', 'system("rm -r ./$name"); rmtree($out . "migrations");')
    lines += ['ruby look.rb', 'perl look.pl']
    lines += ['sh node_modules/x/cli.sh', 'sh big.sh', 'python absent.py', './web']
    assert_verdicts(Agent(guarded), allowed=lines)
    guarded.git('update-index', '--index-version', '4')
    assert_verdicts(Agent(guarded), allowed=['python tool.py'])


@pytest.mark.slow
def test_a_formatter_writes_the_files_that_it_is_given(guarded):
    writing = (
        'gofmt -w|gofmt -s -l -w|goimports -local x -w|go fmt|npx prettier@3 --write|'
        'pnpm prettier -w|ruff format|ruff check --fix|python -m black -q|isort|eslint --fix|'
        'biome check --write|clang-format -i -style=file|rustfmt|cargo fmt --|terraform fmt|'
        'shfmt -i 2 -w|rubocop -A|sqlfluff fix|autopep8 -ri|dart format'
    )
    checking = (
        'gofmt -l|gofmt -d|prettier|prettier --check|ruff format --check|ruff format --diff|'
        'ruff check|ruff check --fix --diff|black --check|isort -c|eslint --fix-dry-run|'
        'biome check|clang-format -style=file|rustfmt --emit stdout|terraform fmt -check|'
        'terraform fmt -write=false|shfmt -i 2|rubocop|sqlfluff lint|go vet|'
        'prettier --write web/a.js --config|dart format -o none'
    )
    assert_verdicts(
        Agent(guarded),
        denied=[f'{start} migrations/1.sql' for start in writing.split('|')],
        allowed=[f'{start} migrations/1.sql' for start in checking.split('|')],
    )
    assert_verdicts(Agent(guarded), allowed=['ruff format .', 'prettier -w "**/*"', 'black src'])


def test_every_described_formatter_is_looked_at():
    listed = {name for name, effect in interpret.EFFECTS.items() if effect == 'formatting.rewrite'}
    assert listed == {key.split()[0] for key in formatters.SPECS}


def test_case_is_ignored_where_git_ignores_it(secret):
    def answers():
        agent = Agent(secret)
        replies = [agent.write('Migrations/1.SQL'), agent.read('.ENV')]
        replies += map(agent.shell, ['rm -r MIGRATIONS', 'cd Migrations; rm *', 'cat .Env'])
        return {reply.verdict for reply in replies}

    secret.git('config', 'core.ignoreCase', 'false')
    assert answers() == {'allow'}
    secret.git('config', 'core.ignoreCase', 'true')
    assert answers() == {'deny'}
    assert Agent(secret).write('Migrations/2.sql').verdict == 'allow'


def test_a_double_star_crosses_folders_as_in_zsh(guarded, monkeypatch):
    guarded.write('migrations/a/b/2.sql')
    guarded.save()
    denied = ['rm **/2.sql', 'cd migrations; rm **/1.sql', 'zsh -c "rm -r **/b"']
    assert_verdicts(Agent(guarded), denied=denied, allowed=['bash -c "rm **/2.sql"', 'rm -r **/b'])
    monkeypatch.setenv('SHELL', '/bin/zsh')
    assert_verdicts(Agent(guarded), denied=['rm -r **/b'], allowed=['rm **/*.js'])


@pytest.mark.slow
def test_undoing_a_change_is_allowed(guarded):
    guarded.git('switch', '-c', 'topic')
    for text in ('first\n', 'second\n'):
        guarded.write('migrations/1.sql', text)
        guarded.save()
    guarded.write('../old.sql')
    agent = Agent(guarded)
    assert_verdicts(
        agent,
        allowed=[
            'git restore --source=main migrations/1.sql',
            'git checkout main -- migrations',
            'git -C migrations checkout HEAD~2 1.sql',
            'git show main:migrations/1.sql > migrations/1.sql',
            'echo text > migrations/1.sql',
            'cp ../old.sql migrations/1.sql',
        ],
        denied=[
            'git restore --source=HEAD~1 migrations/1.sql',
            'git show main:migrations/1.sql >> migrations/1.sql',
            'git show main:absent > migrations/1.sql',
            'git checkout main -- migrations; date >> migrations/1.sql',
            'echo text > migrations/1.sql; date >> migrations/1.sql',
            'date > migrations/1.sql; echo text >> migrations/1.sql',
            'sed -i p migrations/1.sql; echo text >> migrations/1.sql',
            'rm migrations/1.sql',
        ],
    )
    assert agent.write('migrations/1.sql', 'text\n').verdict == 'allow'
    assert agent.edit('migrations/1.sql', 'second', 'text').verdict == 'allow'
    assert agent.write('migrations/1.sql', 'text').verdict == 'deny'


def test_undoing_a_creation_or_a_deletion_is_allowed(repo):
    repo.rule(kind='protect', paths=['gen/**'])
    repo.write('gen/old')
    repo.save()
    repo.git('switch', '-c', 'topic')
    repo.git('rm', '-q', 'gen/old')
    repo.write('gen/new', 'new\n')
    repo.save()
    repo.write('gen/untracked')
    allowed = ['git rm gen/new', 'git restore -s main gen']
    assert_verdicts(Agent(repo), allowed=allowed, denied=['rm gen/untracked', 'touch gen/old'])


def test_going_back_to_the_base_does_not_discard_the_persons_work(guarded):
    guarded.write('migrations/1.sql', 'mine\n')
    agent = Agent(guarded)
    agent.send('prompt', prompt='go')
    assert_verdicts(agent, denied=['git restore --source=main migrations/1.sql'])


def test_a_program_that_shows_no_content_reads_nothing(secret):
    allowed = (
        'git diff .env,git diff HEAD -- .env,grep -q KEY .env,grep -c KEY .env,rg -l KEY .env,'
        'wc -l .env,wc -l < .env,sha256sum .env,cmp .env web/a.js,diff -q .env web/a.js,'
        'cat .env | wc -l,cat .env | grep -q KEY && echo yes,grep KEY .env >/dev/null 2>&1'
    )
    denied = (
        'grep KEY .env,git diff --no-index /dev/null .env,git diff /dev/null .env,'
        'git add -f .env; git diff --cached .env,cmp -b .env web/a.js,diff .env web/a.js,'
        'cat .env | tee copy | wc -l,cat .env; ls | wc -l,wc -l $(cat .env),cat < .env,'
        'sort -o copy .env >/dev/null,grep KEY .env 2>/dev/null,cp .env copy >/dev/null'
    )
    assert_verdicts(Agent(secret), allowed=allowed.split(','), denied=denied.split(','))


def test_a_diff_shows_a_file_that_a_revision_holds(secret):
    secret.git('add', '-f', '.env')
    secret.save()
    secret.git('rm', '-q', '--cached', '.env')
    assert_verdicts(Agent(secret), denied=['git diff HEAD -- .env'], allowed=['git diff .env'])


def test_gemini_is_judged_by_the_file_that_it_will_open(secret):
    secret.write('.gitignore', '.env\nbuild\n')
    secret.write('build/1.sql')
    agent = Agent(secret, 'gemini')
    for path in ('@migrations/1.sql', '@/migrations/1.sql', 'migrations/%31.sql'):
        assert (agent.edit(path).verdict, agent.write(path).verdict) == ('deny', 'deny')
    assert agent.read('@.env').verdict == 'deny'
    assert agent.edit('1.sql').verdict == agent.edit('@1.sql').verdict == 'deny'
    assert agent.write('1.sql').verdict == agent.edit('1.sql', old='').verdict == 'allow'
    secret.write('web/1.sql')  # now it refuses the ambiguous name
    secret.write('@migrations/other')
    assert agent.edit('1.sql').verdict == agent.write('@migrations/1.sql').verdict == 'allow'
