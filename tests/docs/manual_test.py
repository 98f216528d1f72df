import re
import textwrap

import pytest
import yaml

from fdd_hooks import kinds
from fdd_hooks.kinds.kind import COMMON_FIELDS
from fdd_hooks.pits import config_file
from testing.repo import PROJECT

README = (PROJECT / 'README.md').read_text()
PITS = (PROJECT / 'docs/pits.md').read_text()
REFERENCE = (PROJECT / 'docs/kinds.md').read_text()
MANUAL = sorted(PROJECT.glob('docs/*.md'))
PAGES = [PROJECT / 'README.md', PROJECT / 'CONTRIBUTING.md', PROJECT / 'CHANGELOG.md', *MANUAL]
OUR_WORKFLOWS = [str(path) for path in PROJECT.glob('.github/workflows/*.yml')]


def test_the_readme_shows_every_hook_id_and_links_every_page():
    manifest = yaml.safe_load((PROJECT / '.pre-commit-hooks.yaml').read_text())
    ids = {hook['id'] for hook in manifest}
    assert set(re.findall(r'^\| `(fdd-\S+)` \|', README, re.MULTILINE)) == ids
    assert ids >= set(map(kinds.hook_id, kinds.NAMES))
    assert all(f'(docs/{page.name})' in README for page in MANUAL)


@pytest.mark.parametrize('page', PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r'\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)', page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f'{name}#{anchor}'


def anchors(page):
    headings = re.findall(r'^#+ (.*)', page.read_text(), re.MULTILINE)
    return [re.sub(r'[^\w -]', '', heading.lower()).replace(' ', '-') for heading in headings]


@pytest.mark.parametrize('kind', kinds.NAMES)
def test_the_reference_names_every_field(kind):
    section = REFERENCE.partition(f'\n## {kind}\n')[2].partition('\n#')[0]
    assert all(f'`{field}`' in section for field in kinds.get(kind).fields)
    assert all(f'`{field}`' in PITS for field in COMMON_FIELDS)


def test_the_reference_names_every_key_of_the_config():
    documented = {*re.findall(r'`(\w+)[`.]', PITS), 'version', 'defaults', 'waiver'}  # fdd-cli's
    assert documented >= set(config_file.KEYS)


def test_the_index_of_rules_names_every_kind_and_only_its_fields():
    index = REFERENCE.partition('| The rule |')[2].partition('\n\n')[0]
    rows = [re.findall('`(.*?)`', row) for row in index.splitlines()[2:]]
    assert {kind for kind, *_ in rows} == set(kinds.NAMES)
    for kind, *fields in rows:
        assert set(fields) <= set(kinds.get(kind).fields)


def test_the_triggers_in_the_reference_are_valid(repo):
    repo.write('pyproject.toml', '[tool.ruff.lint]\nselect = ["T201"]\n')
    triggers = re.findall(r'```yaml\n(- kind: (\S+).*?)```', REFERENCE + PITS, re.DOTALL)
    assert {kind for _, kind in triggers} == set(kinds.NAMES)
    for number, (trigger, kind) in enumerate(triggers):
        example = "examples: {fires: 'print(1)'}\n" if kind == 'syntax' else ''
        repo.write(f'.fdd/pits/{number}.md', f'---\ntrigger:\n{trigger}{example}---\nAdvice.\n')
    checked = repo.fdd('validate', '--json').json()
    assert [pit['errors'] for pit in checked] == [[]] * len(triggers)


@pytest.mark.clients
def test_the_workflows_pass_actionlint(repo):
    page = (PROJECT / 'docs/ci.md').read_text()
    recipe = re.search(r'```yaml\n(# .github/workflows/.*?)```', page, re.DOTALL)[1]
    sarif_steps = re.search(r'```yaml\n(# SARIF steps.*?)```', page, re.DOTALL)[1]
    repo.write('.github/workflows/recipe.yml', recipe + textwrap.indent(sarif_steps, ' ' * 6))
    result = repo.run('actionlint', '.github/workflows/recipe.yml', *OUR_WORKFLOWS)
    assert result.code == 0, result.said


@pytest.mark.slow
def test_the_demo_runs(repo):
    result = repo.run(str(PROJECT / 'testing/demo'))
    assert result.code == 0, result.said
    assert result.out.count('blocked: Applied migrations are frozen') == 3
