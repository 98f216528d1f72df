"""The edits to each manager's config, and the reading of a team's shell code."""

import json

import pytest

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup import git_hooks, hook_install, managers, plan
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.managers import calls
from fdd_hooks.setup.managers.results import Wiring
from fdd_hooks.support import configs

SIMPLE = 'simple-git-hooks'
CALL = 'sh .fdd/launch.sh pre-commit'
COPIED = f'{launcher.START_IF_ANY} pre-commit'
YAML = '# a\npre-commit:\n    commands:  # b\n        x:\n            run: x\n\n# c\nz: 1\n'
TOML = '# a\n[pre-commit.commands.x]  # b\nrun = "x"\n\n# c\n[pre-push.commands.y]\nrun = "y"\n'
JSON = '{\n\t"pre-commit": {\n\t\t"jobs": [\n\t\t\t{"run": "x"}\n\t\t]\n\t}\n}\n'


def wired(repo, path, source):
    repo.write(path, source)
    checkout = checkouts.find(str(repo.path))
    wiring = hook_install.prepare(checkout)
    assert wiring.left_to_do == []
    plan.apply(checkout, wiring.changes)
    assert hook_install.prepare(checkout).changes == {}
    after = repo.read(path)
    rest = iter(after)
    assert all(character in rest for character in source)  # text was only added
    assert '\r\n' not in source or after.count('\r\n') == after.count('\n')
    return after


LEFTHOOK = [
    ('lefthook.yml', YAML),
    ('lefthook.yaml', YAML.replace('\n', '\r\n').rstrip()),
    ('.lefthook.yml', '# only a comment\n'),
    ('.lefthook.yaml', 'pre-commit:\ncommit-msg:\n  commands:\n'),
    ('.config/lefthook.yml', 'pre-commit:\n  jobs:\n  - run: x\ncommit-msg: {commands: {}}\n'),
    ('lefthook.toml', TOML),
    ('.lefthook.toml', TOML.replace('\n', '\r\n')),
    ('.config/lefthook.toml', '[pre-commit]\ncommands = { x = { run = "x" } }\n'),
    ('lefthook.toml', '[[pre-commit.jobs]]\nrun = "x"\n[commit-msg]\njobs = [{ run = "y" }]'),
    ('lefthook.toml', 'pre-commit.commands.x.run = "x"\npre-commit.piped = true\n'),
    ('lefthook.json', JSON),
    ('.lefthook.jsonc', f'// a\n{JSON}'),
    ('lefthook.jsonc', '{"pre-commit": {"jobs": [{"run": "x"},],},}'),
]


@pytest.mark.parametrize(('path', 'source'), LEFTHOOK)
def test_lefthook_gets_a_job_for_each_stage(repo, path, source):
    value = configs.parse(wired(repo, path, source), path)
    for stage in git_hooks.NAMES:
        assert f'.fdd/launch.sh {stage}' in str(value[stage])


@pytest.mark.clients
@pytest.mark.parametrize(('path', 'source'), LEFTHOOK)
def test_lefthook_reads_the_edited_config(repo, path, source):
    wired(repo, path, source)
    dump = repo.run('lefthook', 'dump', '--format', 'json')
    assert dump.out.count('.fdd/launch.sh') == 3, dump.said


def test_a_job_is_indented_like_its_neighbours(repo):
    run = f'{launcher.START_UNQUOTED} pre-commit'
    job = f'            run: x\n        fdd:\n            run: {run}\n\n# c\n'
    assert job in wired(repo, 'lefthook.yml', YAML)


def test_a_job_in_an_extended_file_is_not_doubled(repo):
    repo.write('more/a.yml', f'pre-commit: {{jobs: [{{group: {{jobs: [{{run: {CALL}}}]}}}}]}}')
    assert 'launch.sh pre-commit' not in wired(repo, 'lefthook.yml', 'extends: [more/*.yml]\n')


@pytest.mark.parametrize(
    ('theirs', 'both'),
    [
        ('npx lint-staged', f'npx lint-staged && {COPIED}'),
        ('a 2>&1 && b || c', f'a 2>&1 && b || c && {COPIED}'),
        ('cd web && a', f'( cd web && a ) && {COPIED}'),
        ('a # why', f'( a # why\n) && {COPIED}'),
        ('', COPIED),
    ],
)
def test_our_call_follows_the_teams_command(repo, theirs, both):
    source = json.dumps({'name': 'é', SIMPLE: {'pre-commit': theirs}}, indent=4, ensure_ascii=False)
    assert json.loads(wired(repo, 'package.json', source))[SIMPLE]['pre-commit'] == both


def test_the_teams_command_keeps_its_spelling(repo):
    after = wired(repo, f'{SIMPLE}.json', '{"pre-commit": "echo ✔"}')
    assert f'"echo ✔ && {COPIED}"' in after


JAVASCRIPT = [
    (f'.{SIMPLE}.cjs', "module.exports = {\n  'pre-commit': 'a', // why\n};\n"),
    (f'.{SIMPLE}.js', '// a\r\nmodule.exports = {\r\n\t"pre-commit": "a" // why\r\n}'),
    (f'{SIMPLE}.mjs', "export default { 'pre-commit': `a`, preserveUnused: ['pre-push'] }"),
    (f'.{SIMPLE}.mjs', "const hooks = {\n  /* a */ 'pre-commit': 'a'\n}\nexport default hooks\n"),
    (f'{SIMPLE}.js', 'module.exports = {}'),
]


@pytest.mark.parametrize(('path', 'source'), JAVASCRIPT)
def test_javascript_gets_a_call_for_each_stage(repo, path, source):
    assert wired(repo, path, source).count('.fdd/launch.sh') == 3


@pytest.mark.clients
@pytest.mark.parametrize(('path', 'source'), JAVASCRIPT)
def test_simple_git_hooks_reads_the_edited_javascript(repo, path, source):
    repo.write('package.json', '{}')
    wired(repo, path, source)
    repo.run(SIMPLE)
    for stage in git_hooks.NAMES:
        assert repo.read(f'.git/hooks/{stage}').endswith(
            calls.command(stage, start=launcher.START_IF_ANY)
        )


@pytest.mark.parametrize(
    ('package', 'folder', 'sources_husky_sh'),
    [
        ({'scripts': {'prepare': 'husky'}}, '.husky', False),
        ({'scripts': {'prepare': 'is-ci || husky || true'}}, '.husky', False),
        ({'scripts': {'prepare': 'husky install a/b'}}, 'a/b', False),
        (
            {'scripts': {'prepare': 'husky install'}, 'devDependencies': {'husky': '^8'}},
            '.husky',
            True,
        ),
    ],
)
def test_husky_is_known_by_its_install_step(repo, package, folder, sources_husky_sh):
    wired(repo, 'package.json', json.dumps(package))
    script = repo.read(f'{folder}/pre-commit')
    assert f'{launcher.START} pre-commit' in script
    assert ('husky.sh' in script) == sources_husky_sh


@pytest.mark.parametrize(
    ('code', 'failure'),
    [
        (f'a\n{CALL}\n', 'counts'),
        (f'{CALL} && a', 'counts'),
        (f'{CALL} || exit 1\na', 'counts'),
        (f'set -eu\n{CALL}\na', 'counts'),
        (f'exec {CALL}\na', 'counts'),
        (f'( a; exit 0 ) && {CALL}', 'counts'),
        ('pre-commit run --hook-stage commit', 'counts'),
        ('npm run check', 'counts'),
        ('sh ./tools/check.sh', 'counts'),
        (f'{CALL}\na', 'lost'),
        (f'{CALL}; a', 'lost'),
        (f'set -e\n{CALL} || true', 'lost'),
        (f'{CALL} | tee log', 'lost'),
        (f'{CALL} &', 'lost'),
        (f'exit 0\n{CALL}', 'lost'),
        (f'if [ -n "$CI" ]; then\n  {CALL}\nfi', 'unsure'),
        (f'if ! {CALL}; then exit 1; fi', 'unsure'),
        (f'{CALL}\ncode=$?\nexit $code', 'unsure'),
        (f'echo {CALL}', 'unsure'),
        ('for each in ./tools/*; do $each; done', 'unsure'),
        (f'# {CALL}', None),
        ('sh .fdd/launch.sh pre-merge-commit', None),
        ('pre-commit run mypy', None),
        ('pre-commit run -c other.yaml', None),
        ('pre-commit run --config=./.pre-commit-config.yaml', 'counts'),
        ('npm test', None),
    ],
)
def test_whether_our_failure_stops_the_commit(repo, code, failure):
    repo.write('package.json', json.dumps({'scripts': {'check': f'a && {CALL}', 'test': 'a'}}))
    repo.write('tools/check.sh', CALL)
    call = calls.find(checkouts.find(str(repo.path)), code, 'pre-commit')
    assert (call and call.failure) == failure


@pytest.mark.parametrize(('version', 'is_named'), [('^4.3.0', True), ('^9.1.0', False)])
def test_a_huskyrc_counts_only_beside_husky_4(repo, version, is_named):
    repo.write('.huskyrc', '{"hooks": {"pre-commit": "a"}}')
    repo.write('package.json', json.dumps({'devDependencies': {'husky': version}}))
    wiring = hook_install.prepare(checkouts.find(str(repo.path)))
    assert ('.huskyrc' in ''.join(wiring.left_to_do)) == is_named


@pytest.mark.parametrize(
    ('path', 'source'),
    [
        ('lefthook.yml', f'pre-commit:\n  commands:\n    fdd:\n      run: {CALL}  # why\n'),
        ('lefthook.toml', f'[[pre-commit.jobs]]\nname = "fdd"\nrun = "{CALL}"  # why\n'),
        (f'{SIMPLE}.json', json.dumps({'pre-commit': f'why && {CALL}'})),
        (f'{SIMPLE}.js', f"module.exports = {{'pre-commit': 'why && {CALL}'}}"),
        ('.husky/pre-commit', f'{git_hooks.OUR_LINE_START} exec {CALL} sh -e "$0" "$@"\nwhy\n'),
    ],
)
def test_init_renews_a_call_that_needs_the_launcher_on_disk_and_doctor_accepts_it(
    repo, path, source
):
    repo.write(path, source)
    checkout = checkouts.find(str(repo.path))
    [(manager, config)] = managers.in_use(checkout)
    as_doctor = Wiring()
    manager.wire(checkout, config, git_hooks.COMMIT, as_doctor)
    assert as_doctor == Wiring()
    plan.apply(checkout, hook_install.prepare(checkout).changes)
    after = repo.read(path)
    assert CALL not in after and 'why' in after
    assert after.count('launch.sh pre-commit') == 1
    assert hook_install.prepare(checkout).changes == {}


def test_a_lefthook_job_has_no_double_quote_that_windows_would_break_it_at(repo):
    value = configs.parse(wired(repo, 'lefthook.yml', YAML), 'lefthook.yml')
    assert '"' not in value['pre-commit']['commands']['fdd']['run']
