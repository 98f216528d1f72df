# -*- mode: python -*-
# `fdd generate` writes this file: commit it, and do not edit it.
"""Install the copy of fdd-hooks that the pre-commit config pins. Only launch.sh runs this.

    python installer MODE ROOT GIT_DIR COMMON_GIT_DIR CONFIG

MODE says what to do about an earlier failure: `once` reports it, and `retry` tries again. So does
`repair`, which has no time limit. The first line printed is the path of a pointer to the copy, or
`unpinned`, or `failed`. The second is for the person.

It fetches the config's URL, and the packages that pip needs for it. It writes to the git
directory's `fdd` folder, to the cache of pre-commit or prek, and to ~/.cache/fdd-hooks.
Nothing is installed when this runs, so it uses the standard library alone, even to read YAML.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

SECONDS = 100  # the clients allow a hook 120
KEPT_SECONDS = 30 * 24 * 3600
CONFIGS = ('.pre-commit-config.yaml', '.pre-commit-config.yml', 'prek.toml')
# A git hook gets these, and they would send git and pre-commit to the team's repository.
GIT_PLACES = re.compile(
    r'GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|\w*OBJECT_DIR\w+)'
)
NO_SPACE = re.compile('No space left|quota exceeded|disk is full|not enough space')
DISK_FULL = 'the disk is full. Free 200 MB'
PRINT_POINTER = (
    'import fdd_hooks.cli, json, os, sys, yaml; '
    "entry = os.path.join(fdd_hooks.__path__[0], 'launch.py'); "
    'folders = sorted({os.path.dirname(each.__path__[0]) for each in (fdd_hooks, yaml)}); '
    "print('fdd-pointer', json.dumps([sys.executable, entry, os.pathsep.join(folders)]))"
)


class Failure(Exception):
    """A cause and its fix, on one line that the launcher can put in JSON as it is."""

    def __init__(self, message: str) -> None:
        message = re.sub(r'(?<=://)[^/\s]*@|(?<=[^\s?])\?\w+=\S+', '', message)  # credentials
        message = ''.join(each if each.isprintable() else ' ' for each in message)
        super().__init__(message.replace('"', "'").replace('\\', '/'))


class StepFailed(Failure):
    pass


# Reading the config


class Pin(NamedTuple):
    repo: str
    rev: str
    hook_id: str
    dependencies: list[str]
    python: str  # pre-commit's `language_version`

    def key(self) -> str:
        return json.dumps([self.repo, self.rev, self.dependencies])


class Reader:
    """Reads YAML and TOML into lists, dicts and texts."""

    QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"""
    PLAIN_KEY = r"""[^\s\[{"'#&*!|>](?:(?! #)[^\n])*?"""
    KEY = rf'({QUOTED}|{PLAIN_KEY})[ \t]*:(?!\S)'
    DASH = r'-(?!\S)'

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.at = 0
        self.anchors: dict[str, Any] = {}
        self.is_toml = name.endswith('.toml')
        # In a merge conflict, our side stands. Line numbers must stay.
        ignored = r'(?ms)^(?:\|{7}|={7}).*?^>{7}[^\n]*|^(?:<{7}|%)[^\n]*|^---|^\.\.\.'
        self.text = re.sub(ignored, lambda found: '\n' * found[0].count('\n'), text)

    def read(self) -> Any:
        value = self.toml() if self.is_toml else self.block(-1)
        self.expect(r'\Z')
        return value

    def peek(self, pattern: str) -> re.Match[str] | None:
        if blank := re.compile(r'(?:\s|#.*)+').match(self.text, self.at):
            self.at = blank.end()
        return re.compile(pattern, re.DOTALL).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def expect(self, pattern: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        line = self.text.count('\n', 0, self.at) + 1
        raise Failure(f'{self.name}:{line} cannot be read, so the rev is unknown. Correct it')

    def column(self) -> int:
        if self.peek(r'\Z'):
            return -1
        return self.at - self.text.rfind('\n', 0, self.at) - 1

    def block(self, outer: int, *, is_value: bool = False) -> Any:
        """What is indented past `outer`. A key's list may stand in the key's own column."""
        column = self.column()
        if self.peek(self.DASH) and (column > outer or (is_value and column == outer)):
            items = []
            while self.column() == column and self.take(self.DASH):
                items.append(self.block(column))
            return items
        if column <= outer:
            return None
        if found := self.take(r'[&!]\S*'):
            self.anchors[found[0]] = self.block(outer, is_value=is_value)
            return self.anchors[found[0]]
        if self.peek(self.KEY):
            members = {}
            while self.column() == column:
                key = unquote(self.expect(self.KEY)[1])
                members[key] = self.block(column, is_value=True)
            return merge(members)
        if self.peek(r"""[\[{"'*]"""):
            return self.inline()
        lines = []
        self.take(r'[|>][-+\d]*')
        while self.column() > outer:
            lines.append(self.expect(r'(?:(?!\s#)[^\n])+')[0].strip())
        return ' '.join(lines)

    def inline(self) -> Any:
        """A text, a list in brackets or a mapping in braces."""
        if found := self.take(r'[&!][^\s,\]}]*'):
            self.anchors[found[0]] = self.inline()
            return self.anchors[found[0]]
        if found := self.take(r'\*([^\s,\]}]+)'):
            return self.anchors.get(f'&{found[1]}')
        if self.take(r'\['):
            return [value if key is None else {key: value} for key, value in self.entries(r'\]')]
        if self.take('{'):
            return merge(dict(self.entries('}')))
        if not self.is_toml:
            plain = r"""(?!["'])(?:(?!\s#|:[\s,\[\]{}])[^,\[\]{}])+"""
            return unquote(self.expect(f'{self.QUOTED}|{plain}')[0].strip())
        if found := self.take(r'''"""((?:[^\\]|\\.)*?)"{3,5}|\'\'\'(.*?)'{3,5}'''):
            return (found[1] or found[2] or '').strip()
        return unquote(self.expect(rf'{self.QUOTED}|[^\s,=\[\]{{}}#]+')[0])

    def entries(self, end: str) -> Iterator[tuple[Any, Any]]:
        while not self.take(end):
            key, value = None, self.inline()
            if isinstance(value, str) and self.take('[:=]'):
                key = value
                value = None if self.peek(f',|{end}') else self.inline()
            yield key, value
            if not self.peek(end):
                self.expect(',')

    def toml(self) -> dict[str, Any]:
        top: dict[str, Any] = {}
        table = top
        while not self.peek(r'\Z'):
            header = self.take(r'(\[\[?)([^\]\n]+)\]\]?')
            if header is None:
                key = self.expect(r'([^=\n]+)=')[1]
                table[unquote(key.strip())] = self.inline()
                continue
            table = top
            *parents, name = (unquote(part.strip()) for part in header[2].split('.'))
            for parent in parents:
                table = (mappings(table, parent) or [{}])[-1]
            table[name] = [*mappings(table, name), {}]
            table = table[name][-1]
        return top


def unquote(word: str) -> str:
    word = re.sub(r'\s*\n\s*', ' ', re.sub(r'\\\n\s*', '', word))
    if word.startswith("'"):
        return word[1:-1].replace("''", "'")
    if word.startswith('"'):
        return re.sub(r'\\(["\\/ ])', r'\1', word[1:-1])
    return word


def merge(members: dict[Any, Any]) -> dict[Any, Any]:
    """YAML's `<<`."""
    for base in mappings(members, '<<'):
        members = {**base, **members}
    return members


def mappings(parent: Any, key: str) -> list[dict[str, Any]]:
    value = parent.get(key) if isinstance(parent, dict) else None
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def read_pin(root: Path, name: str) -> Pin | None:
    """None if the config lists no id of ours, or leaves it to each machine's own copy."""
    text = (root / name).read_text('utf-8-sig', 'replace')
    config = Reader(name, text).read() if 'fdd-' in text else {}
    for entry in mappings(config, 'repos'):
        repo, rev = str(entry.get('repo') or ''), str(entry.get('rev') or '')
        is_local = repo == 'local'
        hooks = [
            hook
            for hook in mappings(entry, 'hooks')
            if str(hook.get('id')).startswith('fdd-')
            and (not is_local or (hook.get('language') == 'python' and names_us(hook)))
        ]
        if not hooks:
            continue
        if not repo or not (rev or is_local):
            raise Failure(f'our entry in {name} lacks its repo or its rev. Add that')
        if not is_local and os.path.exists(root / repo):
            repo = os.path.abspath(root / repo)
        # Each id may have its own, and one copy must do the work of all.
        needs = dict.fromkeys(each for hook in hooks for each in dependencies(hook))
        first, *_ = hooks
        defaults, *_ = mappings(config, 'default_language_version') or [{}]
        python = first.get('language_version') or defaults.get('python') or 'default'
        return Pin(repo, rev, first['id'], list(needs), str(python))
    return None


def dependencies(hook: dict[str, Any]) -> list[str]:
    listed = hook.get('additional_dependencies')
    return list(map(str, listed)) if isinstance(listed, list) else []


def names_us(hook: dict[str, Any]) -> bool:
    """A team's own local hook may have an id like ours."""
    return bool(dependencies(hook)) and bool(re.search(r'\bfdd\S* hook ', str(hook.get('entry'))))


def configs(root: Path, preferred: str) -> list[str]:
    """Those in the root, or else one that was given to `pre-commit install -c`."""
    names = [name for name in dict.fromkeys([preferred, *CONFIGS]) if (root / name).is_file()]
    if any(re.search(rb'id[^a-z]+fdd-', (root / name).read_bytes()) for name in names):
        return names
    search = ['git', 'grep', '-lzE', 'id[^a-z]+fdd-', '--', '*.yaml', '*.yml', '*.toml']
    found = subprocess.run(search, cwd=root, env=environment(), capture_output=True).stdout
    paths = [path for path in os.fsdecode(found).split('\0') if path]
    return names + sorted(paths, key=lambda path: path.count('/'))[:1]


# Building a copy


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not GIT_PLACES.fullmatch(name)}


class Job:
    """One attempt, in a folder of its own, so that what a killed one still runs does no harm."""

    def __init__(self, folder: Path, deadline: float | None) -> None:
        self.folder = folder
        self.source = folder / 'source'
        self.deadline = deadline

    def run(self, *argv: str | Path, cwd: Path | None = None) -> str:
        env = environment() | {
            'PIP_DISABLE_PIP_VERSION_CHECK': '1',
            'PIP_USER': '0',
            'NO_COLOR': '1',
        }
        for name in ('SKIP', 'PREK_SKIP', 'PYTHONPATH', 'PYTHONHOME', 'PIP_PREFIX', 'PIP_TARGET'):
            env.pop(name, None)
        seconds = None
        if self.deadline is not None:  # in a hook, where nobody can answer a prompt
            seconds = max(self.deadline - time.monotonic(), 0)
            env |= {'GIT_TERMINAL_PROMPT': '0', 'GCM_INTERACTIVE': 'never', 'PIP_NO_INPUT': '1'}
        process = subprocess.Popen(
            argv,
            cwd=cwd or self.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=seconds is not None,
        )
        try:
            output, _ = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise Failure(f'it took more than {SECONDS} seconds. Check the network') from None
        finally:
            stop(process)
        said = output.decode(errors='replace')
        if process.returncode and NO_SPACE.search(said):
            raise Failure(DISK_FULL)
        if process.returncode:
            raise StepFailed(gist(said))
        return said

    def install(self, pin: Pin, runners: list[list[str]]) -> list[str]:
        """Returns the lines of a pointer to the new copy."""
        for runner in runners:
            with contextlib.suppress(StepFailed, OSError):
                return self.through_runner(pin, runner)
        if pin.repo == 'local':
            return self.pip_install(self.folder, pin.dependencies)
        self.fetch(pin)
        return self.pip_install(self.source, ['.', *pin.dependencies])

    def through_runner(self, pin: Pin, runner: list[str]) -> list[str]:
        """A config with our entry alone shares its environment, and fetches nothing else."""
        hook = {
            'id': pin.hook_id,
            'name': pin.hook_id,
            'language': 'python',
            'language_version': pin.python,
            'additional_dependencies': pin.dependencies,
            'entry': f'python -I -c "{PRINT_POINTER}"',
            'stages': ['manual'],
            'always_run': True,
        }
        entry = {'repo': pin.repo, 'hooks': [hook]}
        if pin.repo != 'local':
            entry['rev'] = pin.rev
        self.run('git', 'init', '--quiet', self.source)
        (self.source / CONFIGS[0]).write_text(json.dumps({'repos': [entry]}))
        flags = ('--verbose', '--hook-stage=manual', '--config', CONFIGS[0], '--files', CONFIGS[0])
        return pointer_in(self.run(*runner, 'run', *flags, cwd=self.source))

    def fetch(self, pin: Pin) -> None:
        remove(self.source)
        self.run('git', 'init', '--quiet', self.source)
        git = ('git', '-C', str(self.source), '-c', f'core.hooksPath={os.devnull}')
        rev = 'FETCH_HEAD'
        try:
            self.run(*git, 'fetch', '--quiet', '--depth=1', '--', pin.repo, pin.rev)
        except StepFailed:  # a short SHA can only be found in the whole history
            rev = pin.rev
            with explained(f'git cannot fetch {pin.repo} (SAID). Check the network and the URL'):
                self.run(*git, 'fetch', '--quiet', '--', pin.repo, '+refs/*:refs/fetched/*')
        with explained(f'{pin.repo} has no such tag, branch or commit. Correct the rev'):
            commit = self.run(*git, 'rev-parse', '--verify', '--end-of-options', f'{rev}^0')
        self.run(*git, 'checkout', '--quiet', commit.split()[-1])

    def pip_install(self, source: Path, requirements: list[str]) -> list[str]:
        venv = self.folder / 'venv'
        python = venv / ('Scripts/python.exe' if os.name == 'nt' else 'bin/python')
        base = (sys.executable, '-I', '-m')
        pip: tuple[str | Path, ...] = (python, '-I', '-m', 'pip')
        try:
            self.run(*base, 'venv', venv)
        except StepFailed:  # Debian leaves ensurepip out
            pip = (sys.executable, '-m', 'pip', '--python', python)
            with explained(f'{sys.executable} has no pip to use (SAID). Install python3-venv'):
                self.run(*base, 'venv', '--clear', '--without-pip', venv)
                self.run(*pip, '--version')
        with explained("pip failed (SAID). Check the network, pip's index and the dependencies"):
            self.run(*pip, 'install', *requirements, cwd=source)
        (venv / '.fdd-pinned').touch()
        with explained('what it installed does not start (SAID). Check the URL and the rev'):
            return pointer_in(self.run(python, '-I', '-c', PRINT_POINTER))


def stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None and sys.platform != 'win32':
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


@contextlib.contextmanager
def explained(message: str) -> Iterator[None]:
    try:
        yield
    except StepFailed as failure:
        raise Failure(message.replace('SAID', str(failure))) from None


def gist(output: str) -> str:
    """The line of a program's output that most likely names the cause."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if line.startswith(('fatal:', 'ERROR:'))]
    line, *_ = errors or lines[-1:] or ['no output']
    return str(Failure(line))[:200]


def pointer_in(output: str) -> list[str]:
    found = re.search(r'fdd-pointer (\[.*\])', output)
    if found is None:
        raise StepFailed(gist(output))
    return [line.replace(os.sep, '/') for line in json.loads(found[1])]


def find_runners(config: str, state: Path) -> list[list[str]]:
    names = ['prek', 'pre-commit'] if config.endswith('.toml') else ['pre-commit', 'prek']
    runners = [[os.path.abspath(program)] for program in map(shutil.which, names) if program]
    # A git hook may run the pre-commit that came with another copy.
    other = read_pointer(state / 'product')
    if other and not runners and not Path(other[0]).is_relative_to(state):
        runners.append([other[0], '-I', '-m', 'pre_commit'])
    return runners


# Keeping the copies


class Store:
    """A folder of copies. One counts only once its pointer is there, which is written last."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.started = time.time()
        self.deadline = time.monotonic() + SECONDS

    def pointer(self, key: str) -> Path:
        return self.folder / hashlib.sha256(os.fsencode(key)).hexdigest()[:12]

    def obtain(
        self, key: str, build: Callable[[Job], list[str]], mode: str, is_suspect: bool = False
    ) -> Path:
        """The pointer to the copy for `key`, which `build` makes unless it is there."""
        pointer = self.pointer(key)
        if mode != 'repair' and not is_suspect and read_pointer(pointer):
            return pointer
        deadline = None if mode == 'repair' else self.deadline
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with lock(self.folder / 'lock', deadline):
                if not starts(pointer):
                    self._recall_failure(pointer, mode)
                    self._build(pointer, build, deadline)
        except OSError as error:
            raise as_failure(error) from None
        return pointer

    def _recall_failure(self, pointer: Path, mode: str) -> None:
        """Sessions that waited for a failed attempt do not each make their own."""
        note = pointer.with_suffix('.failed')
        if mode == 'repair' or not note.exists():
            return
        if mode == 'once' or note.stat().st_mtime >= self.started:
            raise Failure(note.read_text('utf-8') or DISK_FULL)

    def _build(
        self, pointer: Path, build: Callable[[Job], list[str]], deadline: float | None
    ) -> None:
        note = pointer.with_suffix('.failed')
        pointer.unlink(missing_ok=True)
        self._sweep()
        try:
            job = Job(Path(tempfile.mkdtemp(prefix=f'{pointer.name}-', dir=self.folder)), deadline)
            write(pointer, build(job))
        except (Failure, OSError) as error:
            self._sweep()
            failure = as_failure(error)
            with contextlib.suppress(OSError):
                note.write_text(str(failure), 'utf-8')
            raise failure from None
        note.unlink(missing_ok=True)
        remove(job.source)
        for other in self.folder.glob('?' * len(pointer.name)):
            if other.stat().st_mtime < self.started - KEPT_SECONDS:
                other.unlink()
        self._sweep()

    def _sweep(self) -> None:
        for folder in self.folder.glob('*-*'):
            owner, _, _ = folder.name.partition('-')
            if not (self.folder / owner).exists():
                remove(folder)


@contextlib.contextmanager
def lock(path: Path, deadline: float | None) -> Iterator[None]:
    """The system releases it when its holder dies."""
    with open(path, 'ab') as file:
        while True:
            with contextlib.suppress(BlockingIOError, PermissionError):
                if sys.platform == 'win32':
                    import msvcrt

                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                else:
                    import fcntl

                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            # A little later than its holder gives up, whose reason says more.
            if deadline is not None and time.monotonic() > deadline + 2:
                raise Failure('another session is still installing it. Wait for that')
            time.sleep(0.1)
        yield


def as_failure(error: Exception) -> Failure:
    if not isinstance(error, OSError):
        return Failure(str(error))
    if NO_SPACE.search(str(error)):
        return Failure(DISK_FULL)
    return Failure(f'{error.filename or "a file"} cannot be used ({error.strerror}). Fix that')


def read_pointer(path: Path) -> list[str]:
    """Its interpreter, launch.py and import folders; nothing if the copy is gone."""
    with contextlib.suppress(OSError, ValueError):
        python, entry, folders = os.fsdecode(path.read_bytes()).splitlines()
        if os.access(python, os.X_OK) and os.path.isfile(entry):
            return [python, entry, folders]
    return []


def starts(pointer: Path) -> bool:
    with contextlib.suppress(OSError, ValueError):
        python, _, _ = read_pointer(pointer)
        check = subprocess.run([python, '-I', '-c', PRINT_POINTER], capture_output=True)
        return check.returncode == 0
    return False


def write(path: Path, lines: list[str], mtime: int | None = None) -> None:
    """In one step, so that no reader sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f'{path.name}.{os.getpid()}')
    try:
        draft.write_bytes(os.fsencode(''.join(f'{line}\n' for line in lines)))
        if mtime is not None:
            os.utime(draft, ns=(mtime, mtime))
        for _ in range(20):  # Windows refuses while another session reads it
            with contextlib.suppress(PermissionError):
                return os.replace(draft, path)
            time.sleep(0.05)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def remove(folder: Path) -> None:
    if sys.platform == 'win32':  # which keeps git's read-only files
        for file in folder.glob('**/objects/*/*'):
            file.chmod(0o600)
    shutil.rmtree(folder, ignore_errors=True)


def is_writable(folder: Path) -> bool:
    existing = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    return existing.is_dir() and os.access(existing, os.W_OK)


def cache_folder() -> Path:
    cache = os.environ.get('XDG_CACHE_HOME', '')
    return Path(cache if os.path.isabs(cache) else os.path.expanduser('~/.cache'), 'fdd-hooks')


# One run


def obtain(pin: Pin, config: str, state: Path, mode: str, is_suspect: bool) -> Path:
    def build(job: Job) -> list[str]:
        return job.install(pin, find_runners(config, state))

    store = Store(state / 'copies')
    # Python makes no environment in a path with a `:`.
    has_room = is_writable(store.folder) and os.pathsep not in str(state)
    if not has_room and not read_pointer(store.pointer(pin.key())):
        store = Store(cache_folder() / 'copies')
    try:
        return store.obtain(pin.key(), build, mode, is_suspect)
    except Failure as failure:
        cause = str(failure)
        if not is_writable(state):
            cause += f', and make {state} writable'
        copy = f'fdd-hooks {pin.rev}'.strip()
        raise Failure(f'{copy}, which {config} pins, is not installed: {cause}') from None


def find_pin(root: Path, preferred: str) -> tuple[Pin | None, str, int]:
    """With the file to watch, and its time before it was read."""
    names = configs(root, preferred)
    times = {name: (root / name).stat().st_mtime_ns for name in names}
    for name in names:
        if pin := read_pin(root, name):
            return pin, name, times[name]
    watched, *_ = names or ['']
    return None, watched, times.get(watched, 0)


def forget_notices(own: Path, pattern: str) -> None:
    """The launcher's marks of what each session has met."""
    for mark in (*own.glob(f'told-{pattern}'), *own.parent.glob(f'fdd-told-{pattern}')):
        mark.unlink(missing_ok=True)


def follow_config(mode: str, root: Path, own: Path, state: Path, preferred: str) -> list[str]:
    """Leaves the launcher a stamp: the pointer and the config's name, with the config's time."""
    started = int(time.time())
    pin, config, mtime = find_pin(root, preferred)
    second, fraction = divmod(mtime, 10**9)
    if second == started and (sys.platform == 'darwin' or not fraction):
        mtime = 0  # this sh or this disk could not tell another edit within the second
    stamp = own / 'pin' / preferred
    if pin is None:
        with contextlib.suppress(OSError):
            had_pin = not stamp.read_bytes().startswith(b'\n')
            if had_pin:  # that copy must no longer come before the machine's own
                (state / 'pinned').unlink()
        with contextlib.suppress(OSError):
            write(stamp, ['', '', '', config], mtime)
            forget_notices(own, '*-install')
        return ['unpinned']
    # The launcher empties the stamp of a copy that fails to run.
    is_suspect = stamp.is_file() and not stamp.stat().st_size
    pointer = obtain(pin, config, state, mode, is_suspect)
    try:
        os.utime(pointer)
        write(state / 'pinned', read_pointer(pointer))
        write(stamp, [*read_pointer(pointer), config], mtime)
        forget_notices(own, '*-install' if is_suspect else '*')
    except OSError as error:
        slow = f'each call is slow, since {own} cannot be written ({error.strerror}). Fix that'
        return [pointer.as_posix(), str(Failure(slow))]
    return [pointer.as_posix()]


def main(mode: str, root: str, git_dir: str, common_dir: str, preferred: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the running step is stopped
    own, state = (Path(folder).resolve() / 'fdd' for folder in (git_dir, common_dir))
    try:
        lines = follow_config(mode, Path(root).resolve(), own, state, preferred)
    except (Failure, OSError) as error:
        lines = ['failed', str(as_failure(error))]
    sys.stdout.buffer.write(os.fsencode('\n'.join(lines)))


if __name__ == '__main__':
    main(*sys.argv[1:])
