"""The installer reads our entry as pre-commit and prek do, with no library."""

import importlib.util

import pytest
import yaml

from testing.repo import PROJECT

spec = importlib.util.spec_from_file_location(
    'installer', PROJECT / 'fdd_hooks/setup/templates/installer.py'
)
installer = importlib.util.module_from_spec(spec)
spec.loader.exec_module(installer)

URL = 'https://example.invalid/fdd-hooks'
PLAIN = f"""\
repos:
  - repo: https://example.invalid/other
    rev: v9
    hooks:
      - id: other
        additional_dependencies: [wrong]
  - repo: {URL}
    rev: 1.10
    hooks:
      - id: fdd-all
        additional_dependencies:
          - a==1
          - b[c]>=2,<3
"""
NEEDS = ['a==1', 'b[c]>=2,<3']
YAML = {
    'plain': PLAIN,
    'crlf and bom': '\ufeff' + PLAIN.replace('\n', '\r\n'),
    'comments': '%YAML 1.1\n---\n# - id: fdd-all\n' + PLAIN.replace('\n', "  # it's: [\n\n"),
    'json': (
        f'{{"repos":[{{"repo":"{URL}","rev":"1.10","hooks":[\n'
        '{"id":"fdd-all","additional_dependencies":["a==1","b[c]>=2,<3"]}]}]}'
    ),
    'flow': (
        f'--- {{repos: [{{hooks: [{{id: fdd-all, additional_dependencies: [a==1, # one\n'
        f"  'b[c]>=2,<3',]}}], repo: {URL}, rev: !!str 1.10}}]}}"
    ),
    'no indent, keys in any order, two ids': f"""\
repos:
-   hooks:
    -   additional_dependencies:
        - "a==1"
        'id': 'fdd-protect'
    -
        id: fdd-syntax
        additional_dependencies: [a==1, "b[c]>=2,<3"]
    rev:
        '1.10'
    repo : >-
        {URL}
""",
    'anchors': f"""\
x-rev: &rev "1.10"
x-hook: &hook
  id: other
  additional_dependencies: &needs
  - a==1
  - b[c]>=2,<3
repos:
  - repo: {URL}
    rev: *rev
    hooks:
      - <<: *hook
        id: fdd-all
""",
    'decoys in texts': PLAIN.replace(
        '      - id: other\n',
        """\
      - id: other
        exclude: |
          (?x)^(
          # a comment's quote
          - id: fdd-all
          rev: "[
          )$
        entry: bash -c 'echo "a" #1'
        name: goes on
          over a line
        description: "and so: # does
          this"
        args: [--a=b:c, -x, {k: v}]
""",
    ),
    'merge conflict': PLAIN.replace(
        '    rev: 1.10\n', '<<<<<<< HEAD\n    rev: 1.10\n=======\n    rev: v2\n>>>>>>> theirs\n'
    ),
}
TOML = {
    'tables': f"""\
exclude = '''
[[repos]]
'''
[[repos]]
repo = "local"
[[repos.hooks]]
id = "other"
files = '\\.py$'
[repos.hooks.env]
rev = "wrong"

[[repos]]  # ours
"repo" = "{URL}"
rev = '1.10'
[[repos.hooks]]
id = "fdd-all"
verbose = true
additional_dependencies = ["a==1", 'b[c]>=2,<3']
""",
    'inline tables over lines': f"""\
repos = [
  {{
    repo = "{URL}", rev = "1.10",  # pinned
    hooks = [{{ id = "fdd-all", env.A = "", additional_dependencies = ["a==1", "b[c]>=2,<3"], }}],
  }},
]
""",
}


def pin_in(folder, source, name='config.yaml'):
    (folder / name).write_bytes(source.encode())
    return installer.read_pin(folder, name)


def test_every_spelling_gives_the_same_pin(tmp_path):
    for name, sources in (('config.yaml', YAML), ('prek.toml', TOML)):
        for style, source in sources.items():
            pin = pin_in(tmp_path, source, name)
            assert (pin.repo, pin.rev, pin.dependencies) == (URL, '1.10', NEEDS), style


@pytest.mark.parametrize('width', [20, 200])
@pytest.mark.parametrize('flow', [True, False, None])
@pytest.mark.parametrize('quotes', [None, '"', "'"])
def test_it_agrees_with_pyyaml(width, flow, quotes):
    value = yaml.load(PLAIN, yaml.BaseLoader)
    value['ci'] = {'skip': ["it's", 'a: b', '#c', '[d]', 'e "f"', '- g', '*h', 'i\\j']}
    source = yaml.dump(value, width=width, default_flow_style=flow, default_style=quotes)
    assert installer.Reader('a.yaml', source).read() == value


@pytest.mark.parametrize(
    'hook',
    [
        '{id: fdd-all, language: system, entry: fdd hook fdd-all}',
        '{id: fdd-theirs, language: python, entry: lint, additional_dependencies: [lint]}',
    ],
)
def test_a_local_hook_pins_nothing(tmp_path, hook):
    assert pin_in(tmp_path, f'repos: [{{repo: local, hooks: [{hook}]}}]') is None


def test_a_local_hook_with_an_environment_pins_its_packages(tmp_path):
    hook = 'id: fdd-all, language: python, entry: fdd-hooks hook fdd-all'
    source = (
        f'repos: [{{repo: local, hooks: [{{{hook}, additional_dependencies: [fdd-hooks==1]}}]}}]'
    )
    assert pin_in(tmp_path, source).dependencies == ['fdd-hooks==1']


@pytest.mark.parametrize(
    ('old', 'new', 'said'),
    [
        ('    rev: 1.10\n', '', 'lacks its repo or its rev'),
        ('    rev: 1.10\n', '   rev: 1.10\n', 'config.yaml:8 cannot be read'),
        ('rev: 1.10', 'rev: "1.10', 'config.yaml:8 cannot be read'),
    ],
)
def test_a_broken_entry_is_named(tmp_path, old, new, said):
    with pytest.raises(installer.Failure, match=said):
        pin_in(tmp_path, PLAIN.replace(old, new))


def test_a_failure_holds_no_credential_and_fits_in_json():
    said = installer.Failure('at "https://me:s3cret@host/a?token=s3cret" in C:\\x\n\x1b[0m')
    assert str(said) == "at 'https://host/a in C:/x  [0m"
