"""A pit of every kind, each broad enough to fire in most repositories."""

from fdd_hooks import kinds
from fdd_hooks.ast_grep.languages import EXTENSIONS

PACKS = ('git-safety', 'file-safety', 'secrets', 'honest-tests')
# What the `external` pit points at.
MANIFEST = ('.soak/package.json', '{"scripts": {"check": "true"}}\n')

_TESTS = ['**/*test*', '**/*spec*']
_DEFINITION = r'^\s*(?:def|func|fn|function|it|test)\b'
_TRIGGERS = {
    'protect': [
        {'paths': ['**/migrat*/**', '**/*.lock'], 'permissions': {'update': 'deny'}},
        {'paths': ['**/*.md'], 'between': ['^## ', '^$']},
        {'paths': _TESTS, 'removed': _DEFINITION, 'unless_replaced': True},
        {'paths': ['**/*.{json,toml}'], 'unless_changed': ['**/*.md']},
        {'paths': ['**/*.{yml,yaml}'], 'unless_read': ['README.md']},
        {'paths': ['**/CHANGE*'], 'unless_asked': ['release']},
    ],
    'change': [
        {'when_changed': ['<top>/**'], 'added': _DEFINITION, 'must_change': ['<top>/**/*test*']},
        {'when_changed': ['**'], 'when_message': '(?i)fix', 'must_change': _TESTS},
        {'when_changed': ['**/*.{yml,yaml}'], 'must_change': ['**/*.md'], 'must_add': r'\S'},
        {'when_changed': ['**/*.md'], 'must_run': ['true']},
    ],
    'command': [
        {'runs': ['npm install', 'rm -r', 'git push * main'], 'only_new': True},
        {'runs': ['git reset --hard', 'rm'], 'only_if': 'loses-work', 'action': 'ask'},
        {'pattern': r'curl .*\| *(ba)?sh\b'},
        {'runs': ['git commit'], 'unless_ran': r'\btest\b'},
        {'runs': ['git tag'], 'unless_called': ['mcp:*', 'web-search'], 'since': 'session'},
        {'runs': ['git push'], 'unless_asked': ['push', 'pull request'], 'since': 'session'},
    ],
    'ai-context': [{'when_touching': ['<top>/**'], 'context': 'A note on <top>.'}],
    'external': [{'tool': 'scripts', 'ref': f'{MANIFEST[0]}#scripts.check'}],
    'content': [
        {'pattern': r'\bTODO\b', 'only_new': True, 'exclude': _TESTS},
        {'pattern': r'\{\s*\n\s*\}', 'multiline': True, 'only_new': True},
        {'pattern': r'\bFIXME\b', 'only_new': True, 'action': 'confirm'},
        {'pattern': r'\b(unsafe|except|catch)\b', 'unless_comment': 'the', 'only_new': True},
        {'must_match': '^#', 'scope': ['**/*.md']},
    ],
    'syntax': [],  # one for each language that the repository has
    'size': [{'max_lines': 300, 'except_generated': True}, {'max_bytes': '20 KB'}],
    'branch': [{'branches': ['main', 'master']}],
    'commit-message': [{'must_match': '^[A-Za-z].{0,60}$'}, {'pattern': r'(?i)\bwip\b'}],
    'tool': [{'tools': ['mcp:*', 'web-fetch'], 'unless_arguments': {'url': '^https://docs'}}],
    'pull-request': [{'part': 'body', 'must_match': '^## '}],
}
# A pattern, and an example of it.
_CODE = {
    'python': ('$A.get($$$)', 'a.get(1)'),
    'javascript': ('expect($$$)', 'expect(1)'),
    'typescript': ('$A.map($$$)', 'a.map(f)'),
    'go': ('fmt.Errorf($$$)', 'fmt.Errorf("a")'),
    'rust': ('$A.unwrap()', 'fn f() { a.unwrap(); }'),
    'ruby': ('$A.where($$$)', 'a.where(1)'),
    'java': ('$A.get($$$)', 'class A { int b = a.get(1); }'),
}


def for_files(paths):
    """Front matter by pit id. A kind that has no trigger here is a KeyError."""
    pits = {}
    for name in kinds.NAMES:
        for number, fields in enumerate(_TRIGGERS[name], 1):
            pits[f'soak-{name}-{number}'] = {'trigger': {'kind': name, **fields}}
    present = [name for name in _CODE if any(path.endswith(EXTENSIONS[name]) for path in paths)]
    for language in present or ['python']:
        code, example = _CODE[language]
        trigger = {'kind': 'syntax', 'language': language, 'code': code, 'only_new': True}
        pits[f'soak-syntax-{language}'] = {'trigger': trigger, 'examples': {'fires': example}}
    return pits
