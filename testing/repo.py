"""Real git repositories to try the product in."""

from __future__ import annotations

import contextlib
import io
import json
import os
import shutil
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from fdd_hooks import cli

PROJECT = Path(__file__).resolve().parent.parent
IDENTITY = {
    'GIT_AUTHOR_NAME': 'Test',
    'GIT_AUTHOR_EMAIL': 'test@example.com',
    'GIT_COMMITTER_NAME': 'Test',
    'GIT_COMMITTER_EMAIL': 'test@example.com',
}
FROZEN = """
    title: Applied migrations are frozen
    trigger:
      - kind: protect
        paths: ["migrations/**"]
        permissions: {update: deny, delete: deny}
        message: Add a new migration instead.
"""
NO_NPM = r"""
    title: Use bun
    trigger:
      - kind: command
        pattern: '^npm\s+install'
        message: Run bun install.
"""


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def said(self) -> str:
        return self.out + self.err

    def json(self):
        return json.loads(self.out)


@contextlib.contextmanager
def process_state(folder: Path, env: dict[str, str]):
    before, environment = os.getcwd(), dict(os.environ)
    os.chdir(folder)
    os.environ.update(env)
    try:
        yield
    finally:
        os.chdir(before)
        os.environ.clear()
        os.environ.update(environment)


class Repo:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path, *init_flags: str) -> Repo:
        path.mkdir(parents=True, exist_ok=True)
        repo = cls(path.resolve())
        repo.git('init', '-q', '-b', 'main', *init_flags)
        return repo

    def copy(self, path: Path) -> Repo:
        """Quicker than building the same repository again."""
        shutil.copytree(self.path, path, symlinks=True)
        return Repo(path.resolve())

    def clone(self, path: Path, *flags: str) -> Repo:
        self.git('clone', '-q', *flags, self.path.as_uri(), str(path))
        return Repo(path.resolve())

    def run(self, *argv: str, env=None, cwd: str = '.', stdin: str | bytes = b'') -> Result:
        done = subprocess.run(
            argv,
            cwd=self.path / cwd,
            env={**os.environ, **(env or {})},
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
        )
        out, err = (data.decode(errors='replace') for data in (done.stdout, done.stderr))
        return Result(done.returncode, out, err)

    def git(self, *args: str, env=None) -> str:
        result = self.run('git', *args, env=env)
        assert result.code == 0, result.said
        return result.out.strip()

    def fdd(self, *args: str, env=None, cwd: str = '.') -> Result:
        """Run a verb in this process, which is many times quicker than starting one."""
        out, err = (io.TextIOWrapper(io.BytesIO(), 'utf-8', write_through=True) for _ in 'oe')
        with (
            process_state(self.path / cwd, env or {}),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            code = cli.main(args)
        return Result(code, *(stream.buffer.getvalue().decode() for stream in (out, err)))

    def write(self, name: str, content: str | bytes = 'text\n', *, executable=False) -> None:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if executable:
            path.chmod(0o755)

    def read(self, name: str) -> str:
        return (self.path / name).read_bytes().decode()

    def exists(self, name: str) -> bool:
        return (self.path / name).exists()

    def pit(self, name: str, front_matter: str, body: str = '') -> None:
        front_matter = textwrap.dedent(front_matter).strip('\n')
        self.write(f'.fdd/pits/{name}.md', f'---\n{front_matter}\n---\n{body}')

    def rule(self, name: str = 'rule', body: str = '', **trigger) -> None:
        """A pit with one trigger."""
        self.pit(name, f'trigger: [{json.dumps(trigger, ensure_ascii=False)}]', body)

    def save(self, message: str = 'save', env=None) -> str:
        """Commit everything, past the hooks."""
        self.git('add', '-A')
        unhooked = ('-c', 'core.hooksPath=/dev/null')
        self.git(*unhooked, 'commit', '-q', '--allow-empty', '-m', message, env=env)
        return self.git('rev-parse', 'HEAD')

    def commit(self, message: str = 'change', *flags: str, env=None) -> Result:
        """Commit everything, through the hooks."""
        self.git('add', '-A')
        return self.run('git', 'commit', '-m', message, *flags, env=env)

    def at_commit(self, hook: str = 'fdd-all', *flags: str, env=None) -> Result:
        """Stage everything, and call a hook id as pre-commit does inside `git commit`."""
        self.git('add', '-A')
        names = self._names('diff', '--cached', '--name-only', '--diff-filter=d', '-z')
        signs = {'PRE_COMMIT': '1', 'GIT_INDEX_FILE': self.git('rev-parse', '--git-path', 'index')}
        return self.fdd('hook', hook, *flags, *names, env={**signs, **(env or {})})

    def in_ci(self, hook: str = 'fdd-all', *flags: str, env=None) -> Result:
        """Call a hook id as `pre-commit run --all-files` does."""
        names = self._names('ls-files', '-z')
        return self.fdd('hook', hook, *flags, *names, env={'PRE_COMMIT': '1', **(env or {})})

    def _names(self, *args: str) -> list[str]:
        output = subprocess.check_output(('git', *args), cwd=self.path)
        return [name for name in os.fsdecode(output).split('\0') if name]
