"""Draw the README's picture from real output: `testing/demo | python -m testing.picture`."""

import sys
import textwrap
from pathlib import Path
from xml.sax.saxutils import escape

COLUMNS, ROW_HEIGHT, MARGIN = 104, 17, 16
COLOURS = {'$': '#7ee787', 'blocked:': '#ff7b72', 'fdd blocked:': '#ff7b72'}


def blocked_steps(output):
    """Each command that was stopped, less pre-commit's own details."""
    for step in output.split('\n\n$ ')[1:]:
        if 'blocked:' in step:
            lines = f'$ {step}'.partition('\n== ')[0].split('\n')
            yield from (line for line in lines if line and not line.startswith('- '))
            yield ''


def main():
    steps = list(blocked_steps(sys.stdin.read()))[:-1]
    rows = [
        row for s in steps for row in textwrap.wrap(s, COLUMNS, subsequent_indent='    ') or ['']
    ]
    width, height = int(COLUMNS * 7.9) + 2 * MARGIN, len(rows) * ROW_HEIGHT + 2 * MARGIN
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13">',
        f'<rect width="{width}" height="{height}" rx="8" fill="#0d1117"/>',
    ]
    for number, row in enumerate(rows, 1):
        colour = next((c for start, c in COLOURS.items() if row.startswith(start)), '#e6edf3')
        place = f'x="{MARGIN}" y="{MARGIN + number * ROW_HEIGHT - 4}"'
        svg.append(f'<text {place} fill="{colour}" xml:space="preserve">{escape(row)}</text>')
    Path('docs/demo.svg').write_text('\n'.join([*svg, '</svg>', '']))


if __name__ == '__main__':
    main()
