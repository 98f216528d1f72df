"""One program with its arguments: record it, and hand it to what is known about that program."""

from __future__ import annotations

from fdd_hooks.shell import interpret, programs
from fdd_hooks.shell.interpret import command_texts
from fdd_hooks.shell.interpret.scope import Scope
from fdd_hooks.shell.model import UNKNOWN, Command, CommandText
from fdd_hooks.shell.streams import Origin, Stream
from fdd_hooks.support import folding, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.interpret.effects import Files
    from fdd_hooks.shell.interpret.walker import Walker


class RunResult:
    """What running a command leaves for the commands around it."""

    def __init__(
        self,
        output: Stream | None = None,
        proven: tuple[Command, ...] = (),
        call: ProgramCall | None = None,
        exits: bool = False,
    ) -> None:
        self.output = output or Stream('', spelled=True)
        self.proven = proven  # these succeeded if the command did
        self.call = call  # the one that stands for it in a pipeline
        self.exits = exits  # by `exit` or `return`, so the next command is not reached


class ProgramCall:
    def __init__(
        self,
        walker: Walker,
        words: list[str],
        scope: Scope,
        stdin: Stream,
        prefix: dict[str, str],
        lines: tuple[int, int],
    ) -> None:
        self.walker = walker
        self.scope = scope
        self.stdin = stdin
        self.prefix = prefix  # the variables set for this command alone
        self.lines = lines  # its first and last line
        self.cwd = scope.cwd
        self.env = {**scope.environment(), **prefix}
        self.wrappers: list[tuple[list[str], int]] = []  # each with how many words are its own
        self.spellings: list[CommandText] = []
        self.in_shell = True  # no wrapper stands between it and the shell's own state
        self.reports_status = True  # the wrappers succeed only if it does
        self.is_detached = False  # a wrapper returns without waiting for it
        self.position = len(walker.reading.commands)
        self.set_words(words)

    def set_words(self, words: list[str]) -> None:
        self.words = words = self._as_found(words)
        self.name = programs.name_of(words[0])
        self.args = words[1:]
        self.shows_input = self.name not in programs.SUMMARISERS  # some of it may be printed

    def _as_found(self, words: list[str]) -> list[str]:
        """`RM` may be `rm`. A committed script is read the same on every disk."""
        typed = words[0]
        if not folding.is_on or not self.walker.sees_disk:
            return words
        if typed in self.scope.functions or typed in self.scope.aliases:
            return words
        program = programs.found_in_any_case(paths.with_slashes(typed))
        if program == typed:
            return words
        self.wrappers.append((words, 1))  # patterns still see what was typed
        return [program, *words[1:]]

    @property
    def files(self) -> Files:
        from fdd_hooks.shell.interpret.effects import Files

        return Files(self.walker, self.cwd, self.position)

    def change_folder(self, folder: str) -> None:
        if folder:
            self.cwd = self.files.enter(folder)

    def input_text(self, path: str) -> str:
        """The content of a file operand, where `-` is the standard input."""
        return self.stdin.text() if path in ('-', '/dev/stdin') else self.files.text(path)

    def run(self) -> RunResult:
        if self.words[0] in self.scope.aliases and 'expand_aliases' in self.scope.options:
            from fdd_hooks.shell.interpret.handlers.shells import run_alias

            return run_alias(self)
        if interpret.may_wrap(self.name, self.args) and self.words[0] not in self.scope.functions:
            from fdd_hooks.shell.interpret.handlers.wrappers import unwrap

            unwrap(self)
        is_function = self.words[0] in self.scope.functions
        if is_function and all(words[0] == 'time' for words, _ in self.wrappers):
            from fdd_hooks.shell.interpret.control import call_function

            return call_function(self)
        if not self.in_shell:
            self.scope = self.scope.subshell()
        git_arguments = None
        if self.name == 'git':
            git_arguments = self._after_git_options()
        command = self.record(git_arguments)
        if git_arguments:
            self.name, self.args = f'git-{git_arguments[0]}', git_arguments[1:]
        result = self._act() or RunResult(self._output())
        command.end = len(self.walker.reading.commands)
        if self.is_detached:
            self.walker.leave_running(self.position)
        proven = (*result.proven, command) if self.reports_status else ()
        return RunResult(result.output, proven, self, result.exits and self.in_shell)

    def record(self, git_arguments: list[str] | None = None) -> Command:
        command = Command(self.words, self.cwd, self.env, *self.lines, self.scope.requires)
        command.wrappers = self.wrappers
        self.walker.reading.commands.append(command)
        command.end = len(self.walker.reading.commands)
        command_texts.add_command(self, command, git_arguments)
        return command

    def run_program(self, words: list[str], cwd: str | None) -> RunResult:
        """Run a command that this one starts."""
        budget = self.walker.budget
        budget.spend_command()
        scope = self.scope.subshell()
        scope.cwd = cwd
        started = ProgramCall(self.walker, words, scope, Stream(), self.env, self.lines)
        with budget:
            return self.walker.weighing_tests(started.run)

    def run_shell(
        self,
        script: Stream,
        stdin: Stream | None = None,
        arguments: list[str] | None = None,
        options: frozenset[str] = frozenset(),
    ) -> RunResult:
        """Run a script in a new shell, where `arguments` start with `$0`."""
        scope = self.child_scope()
        zero, *positional = arguments or [UNKNOWN]
        scope.variables['0'] = scope.variables['BASH_SOURCE'] = ([zero],)
        scope.variables['@'] = (positional,)
        scope.options, scope.functions = options, self.scope.functions
        result = self.walker.in_child(lambda: self.evaluate(script, scope, stdin or Stream()))
        return RunResult(result.output, result.proven)

    def child_scope(self) -> Scope:
        """What a shell that this command starts inherits."""
        scope = Scope(self.cwd)
        scope.variables = {name: ([value],) for name, value in self.env.items()}
        for name in ('HOME', *self.walker.surroundings.variables()):
            scope.variables.setdefault(name, self.scope.variables.get(name, ()))
        scope.exported, scope.requires = frozenset(self.env), self.scope.requires
        return scope

    def evaluate(self, script: Stream, scope: Scope, stdin: Stream) -> RunResult:
        text = script.text()
        self.walker.budget.spend_text(len(text))
        return self.walker.walk_text(text, scope, stdin, (self.origin_of(script),))

    def origin_of(self, script: Stream) -> Origin:
        text = script.text()
        first, last = self.lines
        origin = script.origin
        if origin is None and '\n' in text.rstrip('\n'):  # a script tends to be the last argument
            origin = Origin(max(first, last - text.count('\n')), last)
        elif origin is None:  # its one line was continued over all of the command's lines
            origin = Origin(first, last, folds=tuple(1 for _ in range(first, last)))
        return origin

    def _after_git_options(self) -> list[str]:
        """Follow git's `-C`, and return its verb with the arguments."""
        if not (self.args and self.args[0].startswith('-')):
            return self.args
        from fdd_hooks.shell.options import Options
        from fdd_hooks.shell.programs.specs import GIT

        options = Options(self.args, GIT, stop=True)
        for folder in options.values('C'):
            self.change_folder(folder)
        return options.operands

    def _act(self) -> RunResult | None:
        if self.walker.sees_disk and self._shows_only_names():
            self.shows_input = False
            return None
        touches_files = self.walker.sees_disk and interpret.may_touch_files(self.name, self.args)
        if touches_files and (effect := interpret.handler_of(interpret.EFFECTS, self.name)):
            effect(self)
        runner = interpret.handler_of(interpret.RUNNERS, self.name) or self._runner_of_own_name()
        if runner is None and self._may_be_new_script():
            from fdd_hooks.shell.interpret.handlers.shells import run_script

            return run_script(self)
        result: RunResult | None = runner(self) if runner else None
        return result

    def _shows_only_names(self) -> bool:
        """Of the settings in a `.env`. Few lines get as far as the import."""
        if self.name not in ('cut', 'sed', 'awk', 'grep'):
            return False
        arguments = ' '.join(self.args)
        if '=' not in arguments or '.env' not in ' '.join((arguments, *self.walker.reading.reads)):
            return False
        from fdd_hooks.shell.interpret.handlers.name_lists import shows_only_names

        return shows_only_names(self)

    def _runner_of_own_name(self) -> Callable[[ProgramCall], RunResult | None] | None:
        if self.name in self.walker.wrappers:
            from fdd_hooks.shell.interpret.started import run_wrapped

            return run_wrapped
        is_git = self.name.startswith('git-') and programs.name_of(self.words[0]) == 'git'
        if is_git and self.name.removeprefix('git-') not in programs.COMMON_GIT_VERBS:
            from fdd_hooks.shell.interpret.started import run_git_alias

            return run_git_alias
        return None

    def _may_be_new_script(self) -> bool:
        program = self.words[0]
        if '/' not in program and not (self.wrappers and program.endswith('.py')):  # `uv run x.py`
            return False
        if self.walker.reading.writes:
            return True
        path = paths.slashed(program, self.cwd) or UNKNOWN
        return UNKNOWN not in path and self.walker.surroundings.is_scratch(path)

    def _output(self) -> Stream:
        if self.name in programs.SILENT:
            return Stream('', spelled=True)
        if self.name == 'tee' or (self.name == 'cat' and self.args in ([], ['-'])):
            return self.stdin

        def text() -> str:
            printer = interpret.handler_of(interpret.OUTPUTS, self.name)
            printed: str = printer(self) if printer else UNKNOWN
            self.walker.budget.spend_text(len(printed))
            return printed

        output = Stream(text, spelled=self.name in ('echo', 'printf'))
        if self.name in programs.PASS_FILE_ON and self.args:
            output.path = self.files.resolve(self.args[-1])
        elif self.name in ('git-show', 'git-cat-file') and self.args[:-1] in ([], ['-p'], ['blob']):
            output.load = self._stored_file
        return output

    def _stored_file(self) -> bytes | None:
        from fdd_hooks.shell.interpret.handlers.git_queries import stored

        return stored(self, ''.join(self.args[-1:]))
