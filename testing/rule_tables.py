"""Rewrite the tables of ruff's and Biome's rules from what the real tools say.

    python testing/rule_tables.py --ruff RUFF --biome BIOME --biome-1 OLD_BIOME

Each flag is optional and names a program; install Biome from npm.
The last release of Biome 1 is 1.9.4.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

TABLES = Path(__file__).resolve().parent.parent / 'fdd_hooks/linters/tables'
PRESET_KEYS = ('all', 'preset', 'recommended')
SCRIPT_FENCES = ('js', 'jsx', 'cjs', 'mjs', 'ts', 'tsx', 'javascript', 'typescript')
LANGUAGES = {'css': 'css', 'graphql': 'graphql', 'html': 'html', 'json': 'json', 'jsonc': 'json'}
LANGUAGES.update(dict.fromkeys(SCRIPT_FENCES, 'javascript'))

Row = dict[str, object]  # the fields of RuffRule or BiomeRule


def output(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def ruff_enables(ruff: str, folder: Path, config: str) -> set[str]:
    (folder / 'ruff.toml').write_text(config)
    (folder / 'a.py').touch()
    settings = output(folder, ruff, 'check', '--show-settings', 'a.py')
    enabled = settings.partition('linter.rules.enabled = [')[2].partition(']')[0]
    return set(re.findall(r'^\t([\w-]+)', enabled, re.MULTILINE))


def ruff_rows(ruff: str, folder: Path) -> Iterator[Row]:
    flagged = {
        'default': ruff_enables(ruff, folder, ''),
        'preview-default': ruff_enables(ruff, folder, 'preview = true'),
    }
    rules = json.loads(output(folder, ruff, 'rule', '--all', '--output-format=json'))
    live = [rule for rule in rules if 'Removed' not in rule['status']]
    docstring_rules = {rule['name'] for rule in live if rule['linter'] == 'pydocstyle'}
    for convention in ('google', 'numpy', 'pep257'):
        config = f'preview = true\n[lint]\nselect = ["D"]\npydocstyle.convention = "{convention}"'
        flagged[f'not-{convention}'] = docstring_rules - ruff_enables(ruff, folder, config)
    flagged['preview'] = {rule['name'] for rule in live if rule['preview']}
    for rule in rules:
        yield {
            'code': rule['code'] or '-',
            'name': rule['name'],
            'category': rule['category'],
            'flags': [flag for flag, names in flagged.items() if rule['name'] in names],
            'removed_in': rule['status'].get('Removed', {}).get('since', '').lstrip('v'),
        }


def biome_names(biome: str) -> Iterator[tuple[str, str]]:
    """Each rule's group and name, from the schema in the npm package that holds the program."""
    places = (each / 'biome/configuration_schema.json' for each in Path(biome).resolve().parents)
    schema = json.loads(next(filter(Path.exists, places)).read_text())
    types = schema.get('$defs') or schema['definitions']
    for group in types['Rules']['properties'].keys() - PRESET_KEYS:
        for name in types[group.capitalize()]['properties'].keys() - PRESET_KEYS:
            yield group, name


def biome_rows(biome: str, folder: Path) -> Iterator[Row]:
    for group, name in sorted(biome_names(biome)):
        about = output(folder, biome, 'explain', name)
        summary = about.partition('Description')[0]
        fences = re.findall(r'```(\w+)', about.partition('Examples')[2]) or ['']
        domains = summary.partition('Domains')[2]
        yield {
            'group': group,
            'name': name,
            'language': LANGUAGES.get(fences[0]),
            'recommended': 'rule is recommended' in summary,
            'domains': re.findall(r'- Name: (\w+)', domains),
            'packages': re.findall(r'^  - (\S+)@', domains, re.MULTILINE),
        }


def write(name: str, program: str, folder: Path, rows: Iterator[Row]) -> None:
    """One rule to a line, without its empty fields, so that a new release is a short diff."""
    version = output(folder, program, '--version').split()[-1]
    head = f'"written_by": "testing/rule_tables.py", "version": "{version}"'
    lines = []
    for row in rows:
        lines.append(json.dumps({key: value for key, value in row.items() if value}))
    body = ',\n'.join(lines)
    (TABLES / f'{name}.json').write_text(f'{{{head}, "rules": [\n{body}\n]}}\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ('--ruff', '--biome', '--biome-1'):
        parser.add_argument(flag, type=lambda path: str(Path(path).absolute()))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.ruff:
            write('ruff', args.ruff, folder, ruff_rows(args.ruff, folder))
        for table, biome in (('biome', args.biome), ('biome_1', args.biome_1)):
            if biome:
                write(table, biome, folder, biome_rows(biome, folder))


if __name__ == '__main__':
    main()
