"""Put one change to every gate."""

from __future__ import annotations

from collections.abc import Callable

from testing.agent import Agent
from testing.repo import Repo


def verdicts_on_write(repo: Repo, path: str, old: str | None, new: str) -> set[bool]:
    """Whether a write is stopped: before the call, after the turn, at commit, in CI and later."""
    if old is not None:
        repo.write(path, old)
    repo.save()
    repo.git('switch', '-qc', 'work')
    before_the_call = Agent(repo, session='asks').write(path, new).verdict == 'deny'
    return {before_the_call, *_verdicts_once_done(repo, lambda: repo.write(path, new))}


def verdicts_on_line(repo: Repo, line: str) -> set[bool]:
    """The same for a shell line."""

    def run() -> None:
        result = repo.run('sh', '-c', line)
        assert result.code == 0, result.said

    repo.save()
    repo.git('switch', '-qc', 'work')
    before_the_call = Agent(repo, session='asks').shell(line).verdict == 'deny'
    return {before_the_call, *_verdicts_once_done(repo, run)}


def _verdicts_once_done(repo: Repo, change: Callable[[], None]) -> list[bool]:
    agent = Agent(repo)
    agent.send('UserPromptSubmit', prompt='Go on.')
    agent.shell('make')
    change()
    agent.finish()
    after_the_turn = agent.send('Stop').verdict != 'allow'
    at_commit = repo.at_commit().code == 1
    repo.save('the change')
    in_backtest = 'the change' in repo.fdd('backtest').out
    return [after_the_turn, at_commit, repo.in_ci().code == 1, in_backtest]
