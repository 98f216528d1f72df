"""The languages that ast-grep parses, and the files of each."""

from __future__ import annotations

EXTENSIONS = {
    'bash': ('.sh', '.bash', '.bats', '.ksh', '.zsh'),
    'c': ('.c', '.h'),
    'cpp': ('.cpp', '.cc', '.cxx', '.c++', '.cu', '.ino', '.h', '.hh', '.hpp', '.hxx'),
    'csharp': ('.cs',),
    'css': ('.css', '.scss'),
    'dart': ('.dart',),
    'elixir': ('.ex', '.exs'),
    'go': ('.go',),
    'haskell': ('.hs',),
    'hcl': ('.hcl', '.nomad', '.tf', '.tfvars'),
    'html': ('.html', '.htm', '.xhtml'),
    'java': ('.java',),
    'javascript': ('.js', '.cjs', '.mjs', '.jsx'),
    'json': ('.json',),
    'kotlin': ('.kt', '.ktm', '.kts'),
    'lua': ('.lua',),
    'markdown': ('.md', '.markdown'),
    'nix': ('.nix',),
    'php': ('.php',),
    'python': ('.py', '.pyi', '.pyw'),
    'ruby': ('.rb', '.rbw', '.rake', '.gemspec'),
    'rust': ('.rs',),
    'scala': ('.scala', '.sc', '.sbt'),
    'solidity': ('.sol',),
    'swift': ('.swift',),
    'tsx': ('.tsx',),
    'typescript': ('.ts', '.cts', '.mts', '.tsx'),
    'yaml': ('.yaml', '.yml'),
    'zig': ('.zig',),
}
# As ast-grep has them, so that its rules can be pasted.
_ALIASES = {
    'c#': 'csharp',
    'c++': 'cpp',
    'cc': 'cpp',
    'cs': 'csharp',
    'cxx': 'cpp',
    'ex': 'elixir',
    'golang': 'go',
    'hs': 'haskell',
    'js': 'javascript',
    'jsx': 'javascript',
    'kt': 'kotlin',
    'md': 'markdown',
    'py': 'python',
    'rb': 'ruby',
    'rs': 'rust',
    'sol': 'solidity',
    'ts': 'typescript',
    'yml': 'yaml',
}
# The programs that a script's first line may name, less any version.
INTERPRETERS = {
    'bash': ('sh', 'bash', 'dash', 'ksh', 'zsh', 'bats'),
    'dart': ('dart',),
    'elixir': ('elixir',),
    'haskell': ('runghc', 'runhaskell'),
    'javascript': ('node', 'nodejs', 'bun', 'deno', 'zx'),
    'kotlin': ('kotlin',),
    'lua': ('lua', 'luajit'),
    'php': ('php',),
    'python': ('python', 'pypy', 'uv', 'pipx'),
    'ruby': ('ruby', 'jruby'),
    'rust': ('rust-script',),
    'scala': ('scala', 'scala-cli'),
    'swift': ('swift',),
    'typescript': ('ts-node', 'tsx', 'bun', 'deno'),
}


def runs_script(language: str, first_line: str) -> bool:
    """Whether the line is a shebang for the language, with or without `env` and its options."""
    if not first_line.startswith('#!'):
        return False
    names = (word.rpartition('/')[2].rstrip('0123456789.') for word in first_line[2:].split())
    known = {name for programs in INTERPRETERS.values() for name in programs}
    program = next((name for name in names if name in known), None)
    return program in INTERPRETERS.get(language, ())


def name_of(spelling: str) -> str:
    return _ALIASES.get(spelling.lower(), spelling.lower())
