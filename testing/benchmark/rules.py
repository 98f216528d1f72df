"""The rules that are measured, and the hook call that meets them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from testing.benchmark.measuring import Bench, Job


def triggers(count: int) -> list[dict[str, object]]:
    """Five kinds in equal shares. The first rule rules out `npm install`."""
    found: list[dict[str, object]] = []
    for n in range(count // 5):
        program = f'tool{n}' if n else 'npm'
        found += [
            {'kind': 'command', 'pattern': rf'^{program}\s+install\b'},
            {'kind': 'protect', 'paths': [f'locked{n}/**' if n % 4 else f'**/*.lock{n}']},
            {'kind': 'content', 'pattern': rf'\blegacy_{n}\(', 'scope': [f'pkg{n}/**/*.py']},
            {'kind': 'ai-context', 'when_touching': [f'service{n}/**']},
            {'kind': 'change', 'when_changed': [f'api{n}/**'], 'must_change': ['docs/**']},
        ]
    return found


def write_pits(folder: Path, given: list[dict[str, object]]) -> None:
    pits = folder / '.fdd/pits'
    pits.mkdir(parents=True, exist_ok=True)
    for number, trigger in enumerate(given):
        front_matter = f'title: Lesson {number}\ntrigger:\n  - {json.dumps(trigger)}\n'
        (pits / f'lesson-{number}.md').write_text(f'---\n{front_matter}---\nDo it the other way.\n')


def new_repository(bench: Bench, name: str) -> Path:
    folder = bench.scratch / name
    bench.run(bench.scratch, 'git', 'init', '--initial-branch', 'main', name)
    bench.run(folder, 'git', 'config', 'gc.auto', '0')
    return folder


def history(commits: Iterable[dict[str, str]]) -> bytes:
    """For `git fast-import`, from the new text of each file in each commit."""
    parts = []
    for number, commit in enumerate(commits):
        parts.append('commit refs/heads/main\n')
        parts.append(f'committer Bench <bench@example.com> {1_700_000_000 + number} +0000\n')
        parts.append('data 5\nEdit\n')
        for path, content in commit.items():
            parts.append(f'M 100644 inline {path}\ndata {len(content)}\n{content}\n')
    return ''.join(parts).encode()


def payload(folder: Path, event: str, **fields: object) -> bytes:
    common = {'session_id': 'bench', 'cwd': str(folder), 'hook_event_name': event}
    return json.dumps(common | fields).encode()


def hook_call(folder: Path, event: str, is_right: Callable[[str], bool], **fields: object) -> Job:
    """The exact command of the generated config, started as Claude Code starts it."""
    config = json.loads((folder / '.claude/settings.json').read_text())
    return Job(
        ['/bin/sh', '-c', config['hooks'][event][0]['hooks'][0]['command']],
        folder,
        payload(folder, event, **fields),
        {'CLAUDE_PROJECT_DIR': str(folder)},
        is_right=lambda code, output: code == 0 and is_right(output),
    )
