import difflib

import pytest
import yaml

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup import git_hooks, plan, precommit_config
from fdd_hooks.setup.precommit_config import edit as precommit_edit
from fdd_hooks.setup.precommit_config.edit import RunnerConfig
from fdd_hooks.setup.precommit_config.source import LOCAL, Source
from fdd_hooks.support import configs
from fdd_hooks.support.errors import FddError

NAME = '.pre-commit-config.yaml'
REMOTE = Source('https://example.com/fdd-hooks', '1.10')
META = '{repo: meta, hooks: [{id: identity}]}'
CLASSIC = """\
# Our hooks
repos:
-   repo: https://example.com/other  # why
    rev: v1.0
    hooks:
    -   id: other
        exclude: |
            (?x)^(
                a  # not a comment
            )$
"""
INDENTED = """\
default_stages: [pre-commit]
repos:
  - repo: meta
    hooks:
      - id: identity
      # - id: check-hooks-apply

# About CI
ci:
  autofix_prs: no
"""


def edited(repo, source, edit):
    repo.write(NAME, source)
    checkout = checkouts.find(str(repo.path))
    config = RunnerConfig(checkout)
    edit(config)
    plan.apply(checkout, config.changes())
    return repo.read(NAME)


def with_ours(repo, source, origin=REMOTE):
    return edited(repo, source, lambda config: config.add_ids(['fdd-all'], origin))


def lost_lines(before, after):
    lines = (source.lstrip('\ufeff').splitlines() for source in (before, after))
    return [line[2:] for line in difflib.ndiff(*lines) if line.startswith('- ')]


@pytest.mark.parametrize('origin', [REMOTE, LOCAL])
@pytest.mark.parametrize(
    ('source', 'changed_lines'),
    [
        (CLASSIC, []),
        (CLASSIC.rstrip(), []),
        (CLASSIC.replace('|', '|+') + '\n\nfail_fast: true\n', []),
        (CLASSIC.replace('\n', '\r\n'), []),
        (INDENTED, []),
        ('\ufeff' + INDENTED.replace('\n', '\r\n').rstrip(), []),
        (f'---\nrepos:\n  - {META}\n...\n', []),
        ('  repos:\n        -\n          repo: meta\n          hooks: []\n', []),
        (f'repos: &all\n  - &one {META}\n  - *one\nfail_fast: true\n', []),
        ('repos:\n  - repo: builtin\n    hooks: [{id: check-yaml}]\n', []),
        (f'repos: [\n  {META},  # why\n]\n', []),
        (f'repos: [\n  {META}  # why\n]\n', [f'  {META}  # why']),
        (f'repos: [{META}]\n', [f'repos: [{META}]']),
        ('{"repos": []}', ['{"repos": []}']),
        ('{}', ['{}']),
        ('repos: []  # none\nfail_fast: true\n', ['repos: []  # none']),
        ('repos: [ # none\n]\n', ['repos: [ # none']),
        ('repos:\nfail_fast: true\n', []),
        ('repos:  # 中文', []),
        ('fail_fast: true', []),
        ('# nothing yet', []),
        ('---\n', []),
        ('\ufeff', []),
        ('', []),
    ],
)
def test_our_entry_goes_last_and_the_other_lines_stay(repo, source, changed_lines, origin):
    after = with_ours(repo, source, origin)
    assert yaml.safe_load(after)['repos'][-1] == origin.entry(['fdd-all'])
    assert lost_lines(source, after) == changed_lines
    assert after.count('#') == source.count('#')
    assert '\r\n' not in source or after.count('\r\n') == after.count('\n')
    assert precommit_config.listed_ids(checkouts.find(str(repo.path))) == {'fdd-all'}

    staged = edited(repo, after, lambda config: config.install_by_default(git_hooks.NAMES))
    assert yaml.safe_load(staged)['default_install_hook_types'] == list(git_hooks.NAMES)


def test_the_entry_is_indented_like_its_neighbours(repo):
    assert with_ours(repo, CLASSIC) == CLASSIC + (
        f"-   repo: {REMOTE.repo}\n    rev: '1.10'\n    hooks:\n    -   id: fdd-all\n"
    )
    entry = f"  - repo: {REMOTE.repo}\n    rev: '1.10'\n    hooks:\n      - id: fdd-all\n"
    assert with_ours(repo, INDENTED) == INDENTED.replace('\n\n# About', f'\n{entry}\n# About')


@pytest.mark.parametrize('text', ['010', '1234567', 'no', '1e10', 'a: b #c', "it's", 'git@h:a/b'])
def test_text_stays_text(repo, text):
    entry = yaml.safe_load(with_ours(repo, '', Source(text, text)))['repos'][0]
    assert (entry['repo'], entry['rev']) == (text, text)


@pytest.mark.parametrize('listed', [' [pre-push, pre-commit]', '\n- pre-push\n- pre-commit'])
def test_hook_types_are_added_to_those_listed(repo, listed):
    source = f'default_install_hook_types:{listed}\n{CLASSIC}'
    after = edited(repo, source, lambda config: config.install_by_default(git_hooks.NAMES))
    assert yaml.safe_load(after)['default_install_hook_types'] == ['pre-push', *git_hooks.NAMES]
    assert after.endswith(CLASSIC)


@pytest.mark.parametrize(
    ('source', 'complaint'),
    [
        ('repos:\n  - repo: a\n   rev: b\n', f'{NAME}:3: this is not valid YAML'),
        ('repos:\n\t- repo: a\n', f'{NAME}:2: this is not valid YAML'),
        ('# old\n- repo: a\n', f'{NAME}:2: the file must be a mapping'),
        ('repos:\n  - repo: a\n    hooks: []\n', 'Missing required key: rev'),
        ('repos: text\n', 'Expected array'),
        (f'x: &x [{META}]\nrepos: *x\n', f'{NAME}:2: `repos` must be a list'),
        (f'x: &x {{repos: [{META}]}}\n<<: *x\n', 'would change what its other lines mean'),
        (b'repos: []\n# caf\xe9\n', f'{NAME}:2: a character is not UTF-8'),
        ('repos: []\n'.encode('utf-16'), 'save it as UTF-8'),
    ],
)
def test_a_config_that_cannot_be_edited_is_refused(repo, source, complaint):
    with pytest.raises(FddError) as refusal:
        with_ours(repo, source)
    assert complaint in str(refusal.value)


@pytest.mark.parametrize(
    ('source', 'listed'),
    [
        (None, None),
        ('repos: [', None),
        (CLASSIC, set()),
        ('repos: [x, {hooks: [y, {id: [z]}, {id: fdd-protect}, {id: fdd-x}]}]', {'fdd-protect'}),
    ],
)
def test_listed_ids(repo, source, listed):
    if source is not None:
        repo.write(NAME, source)
    assert precommit_config.listed_ids(checkouts.find(str(repo.path))) == listed


TOML = """\
# Our hooks
fail_fast = true  # why

[[repos]]
repo = "builtin"
hooks = [
  { id = "check-yaml" },  # why
  {
    id = "trailing-whitespace",
    files = { glob = "src/**" },
  },
]
"""
TOML_TABLES = '[[repos]]\nrepo = "builtin"\n\n[[repos.hooks]]\nid = "check-yaml"\n'


def edited_toml(repo, source, *edits):
    repo.write('prek.toml', source)
    checkout = checkouts.find(str(repo.path))
    config = RunnerConfig(checkout)
    for edit in edits:
        edit(config)
    plan.apply(checkout, config.changes())
    return repo.read('prek.toml')


@pytest.mark.parametrize('origin', [REMOTE, LOCAL])
@pytest.mark.parametrize(
    'source',
    [
        TOML,
        TOML.rstrip(),
        TOML.replace('\n', '\r\n'),
        '\ufeff' + TOML,
        TOML_TABLES,
        TOML_TABLES + '\n[default_language_version]\npython = "3.12"\n',
        'repos = [\n  { repo = "builtin", hooks = [{ id = "check-yaml" }] },  # why\n]\n',
        '',
    ],
)
def test_prek_toml_keeps_its_lines(repo, source, origin):
    after = edited_toml(
        repo,
        source,
        lambda config: config.add_ids(['fdd-protect'], origin),
        lambda config: config.add_ids(['fdd-change'], origin),
        lambda config: config.install_by_default(git_hooks.NAMES),
    )
    value = configs.parse(after, 'prek.toml')
    assert value['repos'][-1] == origin.entry(['fdd-protect', 'fdd-change'])
    assert value['default_install_hook_types'] == list(git_hooks.NAMES)
    assert lost_lines(source, after) == []
    assert '\r\n' not in source or after.count('\r\n') == after.count('\n')
    assert 'warning' not in repo.run('prek', 'validate-config', 'prek.toml').said


@pytest.mark.parametrize(
    ('source', 'complaint'),
    [('a = 1\nb = \n', 'prek.toml:2: this is not valid TOML'), ('repos = 1', 'prek cannot load')],
)
def test_a_broken_prek_toml_is_refused(repo, source, complaint):
    with pytest.raises(FddError, match=complaint):
        edited_toml(repo, source)


@pytest.mark.parametrize(
    ('path', 'hook', 'wanted'),
    [
        (NAME, '{id: fdd-all}', ['a-b>=1']),
        (NAME, 'id: fdd-all  # why', ['a-b>=1']),
        (NAME, '{id: fdd-all, additional_dependencies: [a]}', ['a', 'a-b>=1']),
        (NAME, '{id: fdd-all, additional_dependencies: [A_b==2]}', ['A_b==2']),
        ('prek.toml', 'hooks = [{ id = "fdd-all" }]', ['a-b>=1']),
        ('prek.toml', 'hooks = [\n  {\n    id = "fdd-all", # why\n  },\n]', ['a-b>=1']),
        ('prek.toml', '[[repos.hooks]]\nid = "fdd-all"', ['a-b>=1']),
        ('prek.toml', 'hooks = [{id = "fdd-all", additional_dependencies = []}]', ['a-b>=1']),
    ],
)
def test_a_package_is_added_to_our_hook_once(repo, path, hook, wanted):
    if path == NAME:
        repo.write(path, f'repos:\n- repo: {REMOTE.repo}\n  rev: v1\n  hooks:\n  - {hook}\n')
    else:
        repo.write(path, f'[[repos]]\nrepo = "{REMOTE.repo}"\nrev = "v1"\n{hook}\n')
    checkout = checkouts.find(str(repo.path))
    plan.apply(checkout, precommit_edit.add_dependency(checkout, 'a-b>=1'))
    [ours] = configs.parse(repo.read(path), path)['repos'][0]['hooks']
    assert ours['additional_dependencies'] == wanted
    assert precommit_edit.add_dependency(checkout, 'a-b>=1') == {}


def test_a_local_hook_has_no_environment_for_a_package(repo):
    with_ours(repo, '', LOCAL)
    assert precommit_edit.add_dependency(checkouts.find(str(repo.path)), 'a') == {}


@pytest.mark.parametrize(
    ('block', 'skip'),
    [
        ('ci:\n  autofix_prs: no\n', ['fdd-all']),
        ('ci:\n  skip: [mypy]  # why\n', ['mypy', 'fdd-all']),
        ('ci:\n  skip:\n  - mypy\n', ['mypy', 'fdd-all']),
        ('ci: {}\n', ['fdd-all']),
        ('ci:\n', ['fdd-all']),
    ],
)
def test_pre_commit_ci_skips_our_ids(repo, block, skip):
    after = edited(repo, with_ours(repo, block + CLASSIC), RunnerConfig.skip_on_pre_commit_ci)
    assert yaml.safe_load(after)['ci']['skip'] == skip
