"""`grep`, `rg` and `git grep`: the files that they read, and the names or lines they print."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN, RecursiveSearch, is_literal
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import specs

_SPECS = {
    'rg': specs.RIPGREP,
    'git-grep': specs.GIT_GREP,
    'ag': specs.RIPGREP + ' G= ignore=',
    'ack': specs.RIPGREP,
}
# Ripgrep's types whose files do not simply end in the type's name.
_TYPES = {
    'c': 'c h',
    'cpp': 'cpp cc cxx hpp hh h',
    'js': 'js jsx mjs cjs vue',
    'markdown': 'md markdown mdx',
    'python': 'py pyi',
    'ruby': 'rb',
    'rust': 'rs',
    'sh': 'sh bash zsh env',
    'ts': 'ts tsx mts cts',
    'typescript': 'ts tsx mts cts',
    'yaml': 'yaml yml',
}
_MAX_PATTERNS = 100


class Search:
    """One search command, whichever program runs it."""

    def __init__(self, call: ProgramCall) -> None:
        self.call = call
        self.is_grep = call.name not in _SPECS
        self.options = options = Options(call.args, _SPECS.get(call.name, specs.GREP))
        self.patterns, self.paths = options.values('e'), options.operands
        if not options.has('e', 'f', 'files'):
            self.patterns, self.paths = self.paths[:1], self.paths[1:]
        self.recursive = not self.is_grep or options.has('r') or options.value('d') == 'recurse'
        self.lists = options.has('l', 'files', 'files-without-match')
        if call.name != 'rg' and options.has('L'):  # ripgrep's follows links
            self.lists = True
        self.include: list[str] = options.values('include')
        self.exclude = options.values('exclude', 'exclude-dir', 'ignore')
        for glob in options.values('g', 'iglob'):
            if glob.startswith('!'):
                self.exclude.append(glob.removeprefix('!'))
            else:
                self.include.append(glob)
        for kind in options.values('t'):
            self.include += [f'*.{ending}' for ending in _TYPES.get(kind, kind).split()]
        if call.name == 'git-grep':
            self._take_pathspecs()
        if not self.paths and self.recursive and not (call.name == 'rg' and call.stdin.is_piped):
            self.paths = ['']

    def _take_pathspecs(self) -> None:
        """Git takes revisions and globs among the paths."""
        paths = []
        for path in self.paths:
            if path.startswith((':!', ':^', ':(exclude)')):
                self.exclude.append(path.removeprefix(':(exclude)').lstrip(':!^'))
            elif '*' in path:
                self.include.append(path)
            elif self.call.files.kind(path) or self.options.before_dashes is not None:
                paths.append(path)
        self.paths = paths

    def reads_dotfiles(self) -> bool:
        if self.call.name not in ('rg', 'ag') or self.options.has('.'):
            return True
        needed = 2 if self.call.name == 'rg' else 1  # `rg -uu`, but `ag -u`
        return len(self.options.values('u')) >= needed

    def reads_ignored(self) -> bool:
        if self.call.name == 'git-grep':
            unindexed = self.options.has('no-index') and not self.options.has('exclude-standard')
            return unindexed or self.options.has('no-exclude-standard')
        return self.is_grep or self.call.name == 'ack' or self.options.has('u', 'no-ignore')

    def regex(self) -> str | None:
        """A Python regex for the lines that match, or None if that cannot be told."""
        from fdd_hooks.shell.interpret.handlers.regexes import translate

        options, name = self.options, self.call.name
        if options.has('F') or name == 'fgrep':
            dialect = 'fixed'
        elif options.has('P') or name in ('rg', 'ag', 'ack'):
            dialect = 'perl'
        elif options.has('E') or name == 'egrep':
            dialect = 'extended'
        else:
            dialect = 'basic'
        patterns = '\n'.join(self.patterns).split('\n')
        if not self.patterns or len(patterns) > _MAX_PATTERNS or options.has('f', 'U', 'z'):
            return None
        sources = [translate(pattern, dialect) for pattern in patterns]
        if None in sources:
            return None
        source = '|'.join(map(str, sources))
        if options.has('x'):
            source = f'^(?:{source})$'
        elif options.has('w'):
            source = rf'(?<!\w)(?:{source})(?!\w)'
        smart_case = options.has('S') or name == 'ag'
        if options.has('i') or (smart_case and source.islower()):
            return translate(f'(?i:{source})', 'perl')
        return source


def search(call: ProgramCall) -> None:
    found = Search(call)
    options = found.options
    call.shows_input = not (found.lists or options.has('q', 'c', 'count-matches'))
    if options.has('help', 'version') or not (
        call.shows_input and (found.paths or options.has('f'))
    ):
        return
    files = call.files
    files.read(*found.paths, *options.values('f'))
    if not found.recursive:
        return
    for path in found.paths:
        folder = files.resolve(path or '.')
        if folder and files.is_folder(folder):
            files.search(_recursive_search(found, folder))


def _shown_lines(found: Search) -> str | None:
    options, patterns = found.options, found.patterns
    if options.has('v', 'passthru'):
        return None
    is_exact = found.call.name != 'ag' and not options.has('f', 'U', 'z', 'x', 'w', 'i', 'S')
    if is_exact and len(patterns) == 1 and is_literal(patterns[0]):
        return patterns[0]
    from fdd_hooks.shell.interpret.handlers.regexes import is_tame

    pattern = found.regex()
    return pattern if pattern is not None and is_tame(pattern) else None


def _recursive_search(found: Search, folder: str) -> RecursiveSearch:
    # For ripgrep, a glob that names a file overrules the rules for hidden and ignored files.
    overruled = found.call.name == 'rg' and found.options.has('g', 'iglob') and bool(found.include)
    search = RecursiveSearch(
        folder,
        lambda: _shown_lines(found),
        hidden=found.reads_dotfiles() or overruled,
        ignored=found.reads_ignored() or overruled,
        include=tuple(glob for glob in found.include if UNKNOWN not in glob),
        exclude=tuple(found.exclude),
    )
    looks_further = found.options.has('no-index', 'untracked', 'recurse-submodules')
    search.tracked_only = found.call.name == 'git-grep' and not looks_further
    return search
