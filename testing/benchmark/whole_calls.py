"""Whole tool calls, with the hooks before and after, under the first release's twenty recipes."""

from __future__ import annotations

import collections
import functools
import json
import shutil
import statistics
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from testing.benchmark import calls, rules
from testing.benchmark.measuring import Bench, Job

RECIPES = Path(__file__).with_name('recipes')
LINES = [
    'git status && ls -la src',
    "nl -ba src/app.py | sed -n '10,40p'",
    'grep -n "def step" src/app.py',
    'python3 -m pytest -q tests',
    "cat <<'EOF' > try.py\nimport os\nprint(os.getcwd())\nEOF",
    "sed -i 's/total/sum/' src/app.py",
    'find . -name "*.py" | head',
    'git diff',
    'cat src/app.py',
]
SOURCE = ''.join(
    f'def step_{n}(total):\n    # Add.\n    return total + {n}\n\n\n' for n in range(100)
)
EDITED = 'src/app.py'
# One line in so many is taken.
QUICK_SHARE = 5
CLIENTS_SHARE = 11


@dataclass(frozen=True)
class Cost:
    """Of the hook before a piece of work, and of that and the hook after it."""

    before: float
    whole: float
    is_denied: bool = False


class Session:
    """A client's session, of which each method times one piece of work in seconds."""

    def __init__(self, bench: Bench, folder: Path, client: str = 'claude') -> None:
        self.bench = bench
        self.folder = folder
        self.client = client
        self.id = uuid.uuid4().hex
        if client == 'claude':  # a real call comes in mid-turn, which costs it a record
            self._time_event('UserPromptSubmit', prompt='Start.')

    def line(self, line: str) -> Cost:
        """The line is judged, never run."""
        call = calls.Call(self.folder, self.client, self.id)
        call.set_line(line)
        return self._cost(line, call)

    def edit(self) -> Cost:
        call = calls.Call(self.folder, self.client, self.id)
        call.set_edit(EDITED, 'return total + 50\n', 'return total - 50\n')
        return self._cost('an edit', call)

    def turn(self) -> Cost:
        """The prompt and the Stop of a turn that changes one file."""
        prompt = self._time_event('UserPromptSubmit', prompt='Go on.')
        self.edit()
        (self.folder / EDITED).write_text(f'{SOURCE}# {uuid.uuid4().hex}\n')
        return Cost(prompt, prompt + self._time_event('Stop'))

    def _cost(self, name: str, call: calls.Call) -> Cost:
        before = self.bench.time(name, call.before())
        if call.is_denied:
            return Cost(before, before, is_denied=True)
        return Cost(before, before + self.bench.time(name, call.after()))

    def _time_event(self, event: str, **fields: object) -> float:
        job = rules.hook_call(
            self.folder, event, lambda output: not output, session_id=self.id, **fields
        )
        return self.bench.time(event, job)


Work = Callable[[Session], Cost]


def measure(bench: Bench, lines_file: Path | None, tree: Path | None) -> None:
    """Claude Code's commands, for which the targets are set."""
    folder = repository(bench, 'calls', tree)
    (lines,) = interleave([Session(bench, folder)], shell_calls(bench, lines_file))
    (edits,) = interleave([Session(bench, folder)], [Session.edit] * bench.rounds(80))
    rows = [
        (f'a whole shell call, median of {len(lines)} lines', median_whole(lines), 2.0),
        ('a whole edit', median_whole(edits), 1.8),
        ('the hook before a line, median', median_before(lines), 1.6),
        ('the hook before a line, p99', p99_before(lines), 3.5),
    ]
    for work, ratio, most in rows:
        bench.ratio(f'{work} / python -c pass', ratio, most)


def measure_clients(bench: Bench, lines_file: Path | None, tree: Path | None) -> None:
    folder = repository(bench, 'clients', tree)
    some_calls = shell_calls(bench, lines_file)[::CLIENTS_SHARE]
    for client in calls.CLIENTS:
        (lines,) = interleave([Session(bench, folder, client)], some_calls)
        (edits,) = interleave([Session(bench, folder, client)], [Session.edit] * bench.rounds(24))
        rows = {
            f'a whole shell call, median of {len(lines)} lines': median_whole(lines),
            'a whole edit': median_whole(edits),
            'the hook before a line, median': median_before(lines),
        }
        for work, ratio in rows.items():
            bench.ratio(f'{client}: {work} / python -c pass', ratio, None)


def shell_calls(bench: Bench, file: Path | None) -> list[Work]:
    if file is None:
        lines = LINES * bench.rounds(8)
    else:
        lines = [json.loads(row)['line'] for row in file.read_text(encoding='utf-8').splitlines()]
        if bench.is_quick:
            lines = lines[::QUICK_SHARE]
    return [functools.partial(Session.line, line=line) for line in lines]


def interleave(sessions: list[Session], works: list[Work]) -> list[list[Cost]]:
    """What each work costs in each session, as a multiple of the bare starts around it."""
    bench = sessions[0].bench
    python = Job([bench.python, '-c', 'pass'], bench.scratch)
    for session in sessions:
        works[0](session)  # fills the caches
    bare = []
    costs: dict[Session, list[Cost]] = {session: [] for session in sessions}
    order = collections.deque(sessions)
    for work in works:
        bare.append(bench.time('python', python))
        for session in order:
            costs[session].append(work(session))
        order.rotate()  # none is always the first
    starts = [statistics.median(bare[max(at - 3, 0) : at + 4]) for at in range(len(bare))]
    return [list(map(_as_multiple, costs[session], starts)) for session in sessions]


def _as_multiple(cost: Cost, start: float) -> Cost:
    return Cost(cost.before / start, cost.whole / start, cost.is_denied)


def median_whole(costs: list[Cost]) -> float:
    return statistics.median(cost.whole for cost in costs)


def median_before(costs: list[Cost]) -> float:
    return statistics.median(cost.before for cost in costs)


def p99_before(costs: list[Cost]) -> float:
    return statistics.quantiles([cost.before for cost in costs], n=100, method='inclusive')[-1]


def repository(bench: Bench, name: str, tree: Path | None) -> Path:
    folder = rules.new_repository(bench, name)
    if tree:
        shutil.copytree(
            tree, folder, ignore=shutil.ignore_patterns('.git', '.fdd'), dirs_exist_ok=True
        )
    (folder / EDITED).parent.mkdir(exist_ok=True)
    (folder / EDITED).write_text(SOURCE)
    shutil.copytree(RECIPES, folder / '.fdd/pits')
    bench.run(folder, 'fdd', 'generate', *(f'--agent={client}' for client in calls.CLIENTS))
    bench.run(folder, 'git', 'add', '--all')
    bench.run(folder, 'git', 'commit', '--message', 'Start')
    bench.run(folder, 'git', 'switch', '--create', 'work')  # one recipe forbids work on main
    return folder
