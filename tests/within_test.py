"""A pit with `within` holds in that folder, at every gate, and nowhere else."""

import json

import pytest

from testing import transcripts
from testing.agent import Agent
from testing.gates import verdicts_on_line, verdicts_on_write

NO_NPM = {'kind': 'command', 'runs': 'npm install'}
NO_DEBUGGER = {'kind': 'content', 'pattern': 'debugger'}
GENERATED = {'kind': 'protect', 'paths': 'gen/**'}


@pytest.fixture
def mono(repo):
    for path in ('web/src/a.ts', 'web/gen/a.ts', 'api/src/a.ts', 'api/gen/a.ts', 'gen/a.ts'):
        repo.write(path)
    repo.write('website/a.ts')
    repo.save()
    return repo


def pit(repo, *triggers, within='web', **keys):
    repo.pit('rule', json.dumps({'within': within, 'trigger': triggers, **keys}))


def agent_in(repo, folder='.'):
    agent = Agent(repo)
    agent.cwd = str(repo.path / folder)
    return agent


def start_work(repo):
    repo.save()
    repo.git('switch', '-qc', 'work')


def stopped(repo, message='change'):
    """At commit, and in CI."""
    at_commit = repo.at_commit().code
    repo.save(message)
    return {bool(at_commit), bool(repo.in_ci().code)}


@pytest.mark.parametrize(
    ('trigger', 'path', 'is_stopped'),
    [
        (GENERATED, 'web/gen/b.ts', True),
        (GENERATED, 'gen/b.ts', False),
        (GENERATED, 'web/src/gen/b.ts', False),
        (GENERATED | {'exclude': 'gen/b.ts'}, 'web/gen/b.ts', False),
        (NO_DEBUGGER, 'web/b.ts', True),
        (NO_DEBUGGER, 'website/b.ts', False),
        (NO_DEBUGGER | {'scope': '**/*.ts'}, 'web/src/b.ts', True),
        (NO_DEBUGGER | {'scope': '**/*.ts'}, 'api/src/b.ts', False),
        (NO_DEBUGGER | {'scope': '{src,lib}/'}, 'web/lib/b.ts', True),
        (NO_DEBUGGER | {'exclude': 'web/src/**'}, 'web/src/b.ts', False),
        ({'kind': 'size', 'max_bytes': 3}, 'web/b.ts', True),
        ({'kind': 'size', 'max_bytes': 3}, 'api/b.ts', False),
        ({'kind': 'size', 'max_bytes': 3, 'scope': 'gen/'}, 'gen/b.ts', False),
        ({'kind': 'protect', 'paths': 'web/gen/**'}, 'web/gen/b.ts', True),
        ({'kind': 'protect', 'paths': ['web/gen/**', 'api/gen/**']}, 'api/gen/b.ts', True),
        ({'kind': 'protect', 'paths': '{web,api}/gen/**'}, 'web/gen/b.ts', True),
    ],
)
def test_globs_start_in_the_folder(mono, trigger, path, is_stopped):
    pit(mono, trigger)
    assert verdicts_on_write(mono, path, None, 'debugger\n') == {is_stopped}


@pytest.mark.parametrize('within', ['web/src/', './web/src', '/web/src', 'web\\src', 'web/src/**'])
def test_spellings_of_a_folder(mono, within):
    pit(mono, NO_DEBUGGER, within=within)
    assert Agent(mono).write('web/src/b.ts', 'debugger').verdict == 'deny'
    assert Agent(mono).write('web/b.ts', 'debugger').verdict == 'allow'


@pytest.mark.parametrize(('path', 'is_stopped'), [('app/[id]/b.ts', True), ('app/i/b.ts', False)])
def test_the_name_of_the_folder_is_no_glob(mono, path, is_stopped):
    mono.write('app/[id]/page.tsx')
    pit(mono, NO_DEBUGGER, within='app/[id]', examples={'fires': 'debugger'})
    assert verdicts_on_write(mono, path, None, 'debugger\n') == {is_stopped}
    assert mono.fdd('test').code == 0
    assert 'in app/[id]/**' in mono.fdd('list').out


@pytest.mark.parametrize(
    ('glob', 'path', 'verdict'),
    [
        ('web/**', 'web/web/models.py', 'deny'),
        ('web/**', 'web/src/a.ts', 'allow'),
        ('web/models.py', 'web/web/models.py', 'deny'),
        ('web/gen/**', 'web/gen/a.ts', 'deny'),
    ],
)
def test_a_folder_that_holds_its_namesake(mono, glob, path, verdict):
    mono.write('web/web/models.py')
    pit(mono, {'kind': 'protect', 'paths': glob})
    mono.save()
    assert Agent(mono).edit(path).verdict == verdict


@pytest.mark.parametrize(
    ('folder', 'line', 'verdict'),
    [
        ('web', 'npm install', 'deny'),
        ('web/src', 'npm install', 'deny'),
        ('.', 'cd web && npm install', 'deny'),
        ('api', '(cd ../web; npm install)', 'deny'),
        ('.', 'npm --prefix web install', 'deny'),
        ('.', 'npm install --workspace=web', 'deny'),
        ('.', 'pnpm -C web add zod', 'deny'),
        ('.', 'pnpm --filter ./web add zod', 'deny'),
        ('.', 'make -C web deploy', 'deny'),
        ('.', 'git -C web clean -f', 'deny'),
        ('.', 'cd "$SOMEWHERE_ELSE" && npm install', 'deny'),
        ('.', 'npm install', 'allow'),
        ('website', 'npm install', 'allow'),
        ('web', 'cd ../api && npm install', 'allow'),
        ('web', 'npm --prefix ../api install', 'allow'),
        ('web', 'git -C .. clean -f', 'allow'),
        ('.', '(cd web && ls); npm install', 'allow'),
        ('.', 'make -C api deploy', 'allow'),
        ('web', 'npm install --dry-run', 'allow'),
    ],
)
def test_a_command_counts_where_it_runs(mono, folder, line, verdict):
    banned = {'kind': 'command', 'runs': ['npm install', 'pnpm add', 'make deploy', 'git clean']}
    pit(mono, banned, {'kind': 'command', 'pattern': '--dry-run', 'action': 'allow'})
    assert agent_in(mono, folder).shell(line).verdict == verdict


@pytest.mark.parametrize(
    ('folder', 'line', 'verdict'),
    [
        ('web', 'echo $HOME', 'deny'),
        ('.', 'ls && cd web && echo $HOME', 'deny'),
        ('.', 'echo $HOME', 'allow'),
        ('web', 'cd .. && echo $HOME', 'allow'),
    ],
)
def test_a_raw_pattern(mono, folder, line, verdict):
    pit(mono, {'kind': 'command', 'pattern': r'\$HOME', 'match': 'raw'})
    assert agent_in(mono, folder).shell(line).verdict == verdict


def workflow(step, defaults=''):
    return (
        f'on: push\njobs:\n  a:\n    {defaults}\n    steps:\n    - {{run: npm install, {step}}}\n'
    )


@pytest.mark.parametrize(
    ('path', 'content', 'is_stopped'),
    [
        ('web/build.sh', 'npm install\n', True),
        ('web/bin/build.sh', 'cd "$(dirname "$0")/.."\nnpm install\n', True),
        ('web/package.json', '{"scripts": {"a": "npm install"}}', True),
        ('web/package.json', '{"scripts": {"a": "cd ../api && npm install"}}', False),
        ('api/package.json', '{"scripts": {"a": "cd ../web && npm install"}}', True),
        ('api/package.json', '{"name": "web", "scripts": {"a": "npm install"}}', False),
        ('Makefile', 'a:\n\tcd web && npm install\n', True),
        ('Makefile', 'a:\n\tcd web\n\tnpm install\n', False),
        ('bin/build.sh', 'cd web\nnpm install\n', True),
        ('bin/build.sh', 'npm --prefix web install\n', True),
        ('bin/build.sh', 'cd "$(dirname "$0")/../web"\nnpm install\n', True),
        ('bin/build.sh', 'cd "$(dirname "$0")/.."\nnpm install # not web\n', False),
        ('bin/build.sh', 'cd website && npm install\n', False),
        ('bin/build.ps1', 'Set-Location web\nnpm install\n', True),
        ('.github/workflows/a.yml', workflow('working-directory: ./web'), True),
        (
            '.github/workflows/a.yml',
            workflow('', 'defaults: {run: {working-directory: web}}'),
            True,
        ),
        ('.github/workflows/a.yml', workflow('name: web, working-directory: api'), False),
    ],
)
def test_a_command_in_a_script(mono, path, content, is_stopped):
    pit(mono, NO_NPM)
    start_work(mono)
    mono.write(path, content)
    assert stopped(mono) == {is_stopped}


def test_a_script_that_moves_into_the_folder_is_new_there(mono):
    mono.write('api/build.sh', 'npm install\n')
    pit(mono, NO_NPM | {'only_new': True})
    start_work(mono)
    mono.git('mv', 'api/build.sh', 'web/build.sh')
    assert stopped(mono) == {True}


@pytest.mark.parametrize(
    ('paths', 'is_stopped'),
    [
        (['web/src/b.ts'], True),
        (['web/src/b.ts', 'tests/b.ts'], True),
        (['web/src/b.ts', 'web/tests/b.ts'], False),
        (['src/b.ts'], False),
    ],
)
def test_a_companion_change_with_a_capture(mono, paths, is_stopped):
    pit(mono, {'kind': 'change', 'when_changed': 'src/<n>.ts', 'must_change': 'tests/<n>.ts'})
    start_work(mono)
    for path in paths:
        mono.write(path, f'{path}\n')
    assert stopped(mono) == {is_stopped}


@pytest.mark.parametrize(
    ('when_changed', 'command', 'is_stopped'),
    [
        ('src/**', 'test -f marker', False),
        ('src/**', 'test -d api', True),
        ('src/**', 'cd web && test -f marker', False),
        ('src/**', 'test -f web/marker', False),
        ('web/src/**', 'test -d api', False),
    ],
)
def test_where_must_run_runs(mono, when_changed, command, is_stopped):
    mono.write('web/marker')
    pit(mono, {'kind': 'change', 'when_changed': when_changed, 'must_run': command})
    start_work(mono)
    mono.write('web/src/b.ts')
    assert stopped(mono) == {is_stopped}


@pytest.mark.parametrize(
    ('line', 'is_met'), [('cd web && make check', True), ('make check', False)]
)
def test_an_agent_meets_must_run_in_the_folder(mono, line, is_met):
    pit(mono, {'kind': 'change', 'when_changed': 'src/**', 'must_run': 'make check'})
    start_work(mono)
    agent = Agent(mono)
    agent.send('UserPromptSubmit', prompt='Go on.')
    agent.write('web/src/b.ts')
    mono.write('web/src/b.ts')
    agent.finish()
    agent.shell(line)
    agent.finish()
    assert (agent.send('Stop').verdict == 'allow') == is_met


@pytest.mark.parametrize(('path', 'is_stopped'), [('web/b.ts', True), ('api/b.ts', False)])
def test_a_message_and_a_branch_count_for_changes_that_touch_it(mono, path, is_stopped):
    pit(mono, {'kind': 'commit-message', 'pattern': 'wip'})
    start_work(mono)
    mono.write(path)
    mono.save('wip')
    assert mono.in_ci().code == is_stopped
    pit(mono, {'kind': 'branch', 'branches': 'work'})
    mono.save()
    assert (Agent(mono).write(path, 'new').verdict == 'deny') == is_stopped
    mono.write(path, 'new')
    assert mono.at_commit().code == is_stopped


@pytest.mark.parametrize(('path', 'verdict'), [('web/b.ts', 'deny'), ('api/b.ts', 'allow')])
def test_a_pull_request(mono, path, verdict):
    pit(mono, {'kind': 'pull-request', 'part': 'title', 'pattern': 'wip'})
    start_work(mono)
    mono.write(path)
    mono.save()
    assert Agent(mono).shell('gh pr create --title wip --body text').verdict == verdict


@pytest.mark.parametrize(
    ('folder', 'arguments', 'verdict'),
    [
        ('web', {}, 'deny'),
        ('.', {'files': ['web/src/a.ts']}, 'deny'),
        ('.', {'files': ['api/src/a.ts'], 'type': 'web'}, 'allow'),
    ],
)
def test_a_tool(mono, folder, arguments, verdict):
    pit(mono, {'kind': 'tool', 'tools': 'mcp:cloud/*'})
    assert agent_in(mono, folder).call('mcp__cloud__upload', **arguments).verdict == verdict


@pytest.mark.parametrize('file', ['package.json', 'web/package.json'])
def test_the_ref_of_an_external_check(mono, file):
    for path in ('package.json', 'web/package.json'):
        mono.write(path, '{"scripts": {"lint": "eslint ."}}')
    pit(mono, {'kind': 'external', 'tool': 'scripts', 'ref': f'{file}#scripts.lint'})
    start_work(mono)
    mono.write('package.json', '{}')
    assert stopped(mono) == {False}
    mono.write('web/package.json', '{}')
    assert stopped(mono) == {True}


def test_notes_secrets_and_the_briefing(mono):
    mono.write('web/keys.txt', 'one\n')
    mono.write('keys.txt', 'one\n')
    hidden = {'kind': 'protect', 'paths': 'keys.txt', 'permissions': {'read': 'deny'}}
    note = {'kind': 'ai-context', 'when_touching': 'src/**', 'context': 'Use hooks.'}
    pit(mono, hidden, note, NO_DEBUGGER, {'kind': 'command', 'pattern': 'yarn'})
    start_work(mono)
    agent = Agent(mono)
    briefing = agent.send('SessionStart', source='startup').context
    assert 'web/keys.txt' in briefing and 'in web/)' in briefing
    assert agent.shell('grep -r one .').verdict == 'deny'
    assert agent.read('keys.txt').verdict == 'allow'
    assert 'Use hooks.' not in agent.context_of(agent.read('api/src/a.ts'))
    assert 'Use hooks.' in agent.context_of(agent.read('web/src/a.ts'))
    mono.write('web/keys.txt', 'debugger hunter2\n')
    result = mono.at_commit()
    assert result.code == 1 and 'hunter2' not in result.said


def test_what_must_be_read_and_what_voids_a_run(mono):
    mono.write('web/GUIDE.md')
    mono.write('GUIDE.md')
    deploy = {'kind': 'command', 'runs': 'make deploy', 'unless_ran': 'make check'}
    pit(mono, GENERATED | {'unless_read': 'GUIDE.md'}, deploy)
    start_work(mono)
    agent = Agent(mono)
    for path, verdict in (('GUIDE.md', 'deny'), ('web/GUIDE.md', 'allow')):
        agent.read(path)
        agent.finish()
        assert agent.edit('web/gen/a.ts').verdict == verdict
    agent = agent_in(mono, 'web')
    agent.shell('make check')
    agent.finish()
    for path, verdict in (('api/src/a.ts', 'allow'), ('web/src/a.ts', 'deny')):
        mono.write(path, 'new\n')
        assert agent.shell('make deploy').verdict == verdict


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('cd web && pytest', 'allow'),
        ('pytest web/tests', 'allow'),
        ('cd api && pytest', 'deny'),
        ('pytest', 'deny'),
    ],
)
def test_only_a_run_on_the_folder_lifts_an_order_rule(mono, line, verdict):
    pit(mono, GENERATED | {'unless_ran': 'pytest', 'since': 'session'})
    mono.rule('other', kind='protect', paths='gen/**', unless_ran='pytest', since='session')
    start_work(mono)
    agent = Agent(mono)
    agent.shell(line)
    agent.finish()
    reply = agent.edit('web/gen/a.ts')
    assert reply.verdict == verdict
    assert ('/pytest/ in web/' in reply.reason) == (verdict == 'deny')


def test_the_exclude_of_an_override_is_from_the_root(mono):
    pit(mono, NO_DEBUGGER)
    config = 'overrides:\n  rule: {exclude: [web/src/**, gen/**], reason: old code}\n'
    mono.write('.fdd/config.yaml', config)
    assert Agent(mono).write('web/src/b.ts', 'debugger').verdict == 'allow'
    assert Agent(mono).write('web/gen/b.ts', 'debugger').verdict == 'deny'


@pytest.mark.parametrize(
    'within', ['2 weeks', 'web/src/a.ts', 'Web', 'web/*', '../web', ['web', 'api'], {'days': 3}]
)
def test_one_that_names_no_tracked_folder_is_ignored_with_a_warning(mono, within):
    pit(mono, GENERATED, within=within)
    assert verdicts_on_write(mono, 'gen/b.ts', None, 'text\n') == {True}
    result = mono.fdd('validate')
    assert result.code == 0 and 'It is ignored' in result.out


def test_the_root_is_no_folder_to_warn_of(mono):
    pit(mono, GENERATED, within='.')
    assert Agent(mono).edit('gen/a.ts').verdict == 'deny'
    assert 'within' not in mono.fdd('validate').out


def test_it_holds_once_the_folder_is_added_and_that_change_meets_the_wider_pit(mono):
    pit(mono, NO_DEBUGGER, within='app')
    start_work(mono)
    mono.write('app/a.ts')
    assert Agent(mono).write('api/b.ts', 'debugger').verdict == 'deny'
    mono.git('add', 'app')
    assert Agent(mono).write('api/b.ts', 'debugger').verdict == 'allow'
    mono.write('api/b.ts', 'debugger\n')
    assert stopped(mono) == {True}


def test_the_change_that_deletes_the_folder_is_judged_in_it(mono):
    pit(mono, GENERATED)
    assert verdicts_on_line(mono, 'rm -r web') == {True}


def test_the_change_that_deletes_the_folder_does_not_widen_the_pit(mono):
    mono.write('api/b.ts', 'debugger\n')
    pit(mono, NO_DEBUGGER)
    start_work(mono)
    mono.git('rm', '-rq', 'web')
    assert stopped(mono) == {False}
    mono.write('api/c.ts', 'debugger\n')
    assert stopped(mono) == {False}
    assert 'this change removes `web`' in mono.fdd('validate').out
    mono.git('switch', '-qC', 'main')
    assert 'git tracks no such folder' in mono.fdd('validate').out


def test_a_base_that_is_named_later_still_shows_the_deleted_folder(mono):
    pit(mono, GENERATED)
    before = mono.save()
    mono.git('rm', '-rq', 'web')
    mono.save()
    result = mono.fdd('check', '--all', '--base', before)
    assert result.code == 1 and 'web/gen/a.ts' in result.out


def test_a_submodule_is_a_folder(mono):
    mono.clone(mono.path / 'lib')
    pit(mono, NO_NPM, within='lib')
    mono.save()
    assert Agent(mono).shell('npm install').verdict == 'allow'
    assert Agent(mono).shell('cd lib && npm install').verdict == 'deny'


def test_a_sparse_checkout_without_the_folder(mono):
    pit(mono, NO_DEBUGGER)
    mono.save()
    mono.git('sparse-checkout', 'set', '--sparse-index', 'api', '.fdd')
    assert Agent(mono).write('api/b.ts', 'debugger').verdict == 'allow'
    assert Agent(mono).write('web/b.ts', 'debugger').verdict == 'deny'


@pytest.mark.parametrize('trigger', [NO_NPM, NO_DEBUGGER, NO_DEBUGGER | {'scope': '**/*.ts'}])
@pytest.mark.parametrize(
    ('before', 'after', 'is_looser'),
    [
        (None, 'web', True),
        ('web', 'web/src', True),
        ('web', 'api', True),
        ('web', None, False),
        ('web/src', 'web', False),
        ('web', './web/', False),
    ],
)
def test_adding_or_narrowing_it_loosens_a_pit(mono, trigger, before, after, is_looser):
    pit(mono, trigger, within=before)
    start_work(mono)
    pit(mono, trigger, within=after)
    assert ('may loosen the pit' in mono.at_commit().said) == is_looser


def test_moving_the_folder_from_the_globs_to_within_loosens_nothing(mono):
    mono.rule(kind='protect', paths='web/gen/**')
    start_work(mono)
    pit(mono, GENERATED)
    assert 'may loosen' not in mono.at_commit().said


def test_a_personal_pit_goes_by_each_repository(mono, tmp_path, monkeypatch):
    monkeypatch.setenv('XDG_CONFIG_HOME', str(tmp_path / 'config'))
    added = mono.fdd('add', '--user', 'No debugger', '--content', 'debugger', '--within', 'app')
    assert added.code == 0 and 'tracks no `app`' in added.out
    assert Agent(mono).write('api/b.ts', 'debugger').verdict == 'deny'
    mono.write('app/a.ts')
    mono.save()
    assert Agent(mono).write('api/b.ts', 'debugger').verdict == 'allow'
    assert Agent(mono).write('app/b.ts', 'debugger').verdict == 'deny'


@pytest.mark.parametrize(
    ('trigger', 'fires', 'passes'),
    [
        (GENERATED, ['update web/gen/a.ts'], ['update gen/a.ts']),
        (NO_DEBUGGER, ['debugger'], ['create api/a.ts\n+debugger']),
        (NO_NPM, ['npm install', 'cd web; npm install'], ['cd api && npm install']),
        (
            {'kind': 'command', 'pattern': 'yarn'},
            ['yarn', 'cd web && yarn', 'cd $DIR && yarn', 'create web/a.sh\n+yarn'],
            ['cd . && yarn', 'create a.sh\n+yarn'],
        ),
        (
            {'kind': 'commit-message', 'pattern': 'wip'},
            ['wip', 'commit wip'],
            ['update api/a.ts\ncommit wip'],
        ),
        ({'kind': 'branch', 'branches': 'main'}, ['main', 'on main'], ['on main\nupdate api/a.ts']),
        ({'kind': 'size', 'max_lines': 3}, ['4 lines'], ['create api/a.ts 4 lines']),
        (
            NO_NPM | {'unless_called': 'mcp:db/plan', 'since': 'src/**'},
            ['call-tool mcp:db/plan\nupdate web/src/a.ts\nrun npm install'],
            ['call-tool mcp:db/plan\nupdate src/a.ts\nrun npm install'],
        ),
        ({'kind': 'tool', 'tools': 'mcp:db/*'}, ['mcp:db/query'], ['mcp:files/read']),
        (
            GENERATED | {'unless_read': 'GUIDE.md'},
            ['read GUIDE.md\nupdate web/gen/a.ts'],
            ['run cat GUIDE.md\nupdate web/gen/a.ts'],
        ),
    ],
)
def test_examples(mono, trigger, fires, passes):
    pit(mono, trigger, examples={'fires': fires, 'passes': passes})
    result = mono.fdd('test')
    assert result.code == 0, result.said


def test_an_example_that_lacks_the_folder_is_told_so(mono):
    pit(mono, GENERATED, examples={'fires': 'update gen/a.ts'})
    result = mono.fdd('test')
    assert result.code == 1 and 'Write `web/gen/a.ts`' in result.out


def test_an_example_that_held_while_within_was_ignored_only_warns(mono):
    pit(mono, GENERATED, examples={'fires': 'update gen/a.ts'})
    result = mono.fdd('validate')
    assert result.code == 0 and 'warning: the example' in result.out
    pit(mono, GENERATED, examples={'fires': 'update other/a.ts'})
    assert mono.fdd('validate').code == 1


def test_examples_hold_where_the_folder_is_missing(mono):
    pit(mono, GENERATED, within='app', examples={'fires': 'update app/gen/a.ts'})
    assert mono.fdd('validate').code == 0


def test_advice_on_a_glob_that_matches_nothing(mono):
    pit(mono, {'kind': 'protect', 'paths': ['a.ts', 'api/**']})
    said = mono.fdd('validate').out
    assert 'Globs start at web/, by `within`: did you mean `**/a.ts`?' in said
    assert '`web/api/**` matches no file' in said


def test_the_replay(mono, tmp_path):
    pit(mono, NO_NPM)
    mono.save()
    lines = ('npm install', 'cd web && npm install', 'cd /repo/web && npm install')
    calls = [transcripts.call('Bash', command=line) for line in lines]
    session = transcripts.write(tmp_path / 'one.jsonl', '/repo', calls)
    [outcome] = mono.fdd('backtest', '--json', '--sessions', str(session)).json()['pits']
    assert outcome['stopped'] == 2


def test_explain(mono):
    pit(mono, NO_NPM)
    assert 'it holds only in web/' in mono.fdd('explain', '--command', 'npm install').out
    assert 'block' in mono.fdd('explain', '--command', 'npm install', cwd='web').out


def test_add(mono):
    mono.write('web/AGENTS.md', '- Use pnpm, never npm.\n')
    mono.write('.fdd/config.yaml', '')
    flags = ('--within', '.', '--owner', '@web', '--source', 'AGENTS.md', 'never npm')
    result = mono.fdd('add', 'Use pnpm', '--id', 'pnpm', '--runs', 'npm install', *flags, cwd='web')
    assert result.code == 0 and 'blocks `npm install` in web/' in result.out
    stored = mono.read('.fdd/pits/pnpm-use-pnpm.md')
    assert 'within: web\n' in stored and '@web' in stored and 'file: web/AGENTS.md' in stored


@pytest.mark.parametrize('flags', [['--within', 'app'], ['--within', ''], ['--within', '..']])
def test_add_refuses_a_folder_that_would_be_ignored(mono, flags):
    mono.write('.fdd/config.yaml', '')
    assert mono.fdd('add', 'Use pnpm', '--runs', 'npm install', *flags).code != 0
    assert not list(mono.path.glob('.fdd/pits/*pnpm*'))


@pytest.mark.parametrize(
    ('within', 'cause'),
    [('site', 'git tracks no folder `site`'), (['web', 'api'], 'it does not name one folder')],
)
def test_each_finding_says_that_it_is_ignored(mono, within, cause):
    pit(mono, NO_DEBUGGER, within=within)
    start_work(mono)
    reason = Agent(mono).write('api/b.ts', 'debugger').reason
    mono.write('api/b.ts', 'debugger\n')
    for said in (reason, mono.at_commit().said):
        assert f'its `within` is ignored, since {cause}' in said
        assert 'name the right folder in .fdd/pits/rule.md' in said
    pit(mono, NO_DEBUGGER)
    assert 'is ignored' not in Agent(mono).write('web/b.ts', 'debugger').reason


@pytest.mark.parametrize(('command', 'is_told'), [('sh t.sh -o web/out', True), ('false', False)])
def test_a_must_run_that_failed_at_the_root_says_so(mono, command, is_told):
    pit(mono, {'kind': 'change', 'when_changed': 'src/**', 'must_run': command})
    start_work(mono)
    mono.write('web/src/b.ts')
    result = mono.at_commit()
    assert result.code == 1
    assert ("It ran at the repository's root, not in web/" in result.said) == is_told


@pytest.mark.parametrize(
    ('glob', 'advice'),
    [('../pnpm-lock.yaml', 'as `pnpm-lock.yaml`'), ('../../a', 'outside the repository')],
)
def test_a_glob_that_leaves_the_folder(mono, glob, advice):
    pit(mono, {'kind': 'change', 'when_changed': 'package.json', 'must_change': glob})
    assert advice in mono.fdd('validate').said


@pytest.mark.parametrize('within', [['web', 'api'], 'web, api'])
def test_several_folders_need_a_pit_each(mono, within):
    pit(mono, NO_DEBUGGER, within=within)
    assert 'one pit for each' in mono.fdd('validate').out


@pytest.mark.parametrize(
    ('glob', 'warns'),
    [
        ('gen/**', True),
        ('*.ts', True),
        ('web/gen/**', False),
        ('**/gen/**', False),
        ('*/gen', False),
    ],
)
def test_the_exclude_of_an_override_that_misses_the_folder(mono, glob, warns):
    pit(mono, NO_DEBUGGER)
    mono.write('.fdd/config.yaml', f"overrides:\n  rule: {{exclude: '{glob}', reason: old}}\n")
    result = mono.fdd('validate')
    assert result.code == 0 and (f'Write `web/{glob}`' in result.out) == warns
