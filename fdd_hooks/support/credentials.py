"""How people spell credentials, as patterns for `masking`. Each names what it hides `secret`."""

from __future__ import annotations

_KEY_HEADER = r'-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----'
KEY_WITH_BODY = rf'{_KEY_HEADER}(?s:.{{0,300}}?)[A-Za-z0-9+/]{{16}}|PuTTY-User-Key-File-\d'
_WHOLE_KEY = rf'{_KEY_HEADER}(?P<secret>(?s:.{{8,20000}}?))(?=-----END)'
_KEY_LINE = r"""\n[ \t]*b?['"]?[\w+/=]{16}.*"""
_CUT_KEY = rf"""{_KEY_HEADER}(?!\*|['"`][,):;])(?P<secret>.*(?:{_KEY_LINE})+|.{{4,}})"""

_NAME_WORDS = (
    *('secret', 'token', 'pass', 'pw', 'credential', 'key', 'auth'),
    *('_pat', 'pat=', 'sig=', 'signature='),
)
_NAME = (
    r'(?:(?i:secret|token|password|passwd|passphrase|(?:ssh|store|key)pass|credentials?'
    r'|(?:api|private|access|account|master|signing|encryption|license)[_-]?key'
    r'|(?<![a-z])(?:pass|pwd?|auth|pat))'
    r'|(?<=_)KEY|(?<![A-Z])KEY(?!_)|(?<=[?&])(?:key|sig|signature)|(?<=-)[Kk]ey(?=: ))'
    # What follows may say which secret it is, or that this is no secret but its place or size.
    r'(?![\w-]{0,40}(?i:file|path|dir|url|name|count|type|size|length|stdin|user|_id)\b)'
    r'(?:[_-][\w-]{1,40})?'
)
# A variable, a placeholder, a pattern or a word of the language gives nothing away.
_NO_SECRET = (
    r'(?!\$[{(]|\$[A-Z_][A-Z0-9_]*\b|\{[{\w]+\}|\{\{|<[\w -]+>|\\[sSwWd]|[\[(]|\.[*+.]|\*\*\*'
    r'|(?i:true|false|none|null|nil|undefined|any|str|string|int|bool|bytes)\b)'
)
_ENDS_A_LABEL = r', | \+ |\)'  # the quote closes a text, as in `print("token:", token)`
_QUOTED = (
    rf"""\\?(?P<quote>['"])(?!{_ENDS_A_LABEL}){_NO_SECRET}"""
    r'(?P<secret>(?:(?!\\?(?P=quote))(?:\\.|[^\n\\]))+)'
)
_CODE = r'[\w.]+[(\[]|(?:self|this|process|os|settings|config|req|request|args)\.'
_NO_VALUE = (
    r'(?:await|new) |(?<= == )|(?<= === )'
    r'|(?:token|password|auth|api_?[Kk]ey)[,;)]'  # a variable is handed on
    r'|(?<=auth: )[A-Za-z][a-z]* [a-z]|(?<= auth:)'  # a commit's subject, or a script's name
    r'|(?<=PASS: )[Tt]est'
)
_BARE = rf"""{_NO_SECRET}(?!\\?['"]|[={{]|{_CODE})(?P<secret>[^\s`]*[^\s`'",;)])"""
_ASSIGNED = (
    rf"""{_NAME}(?:\\?['"]\]?)?(?:: ?\w+(?= ?=))?[ \t]{{0,40}}(?::=|=>|={{1,3}}|:(?!:|//))"""
)
_SPACES = r'[ \t]{0,40}'
_OPTION = rf'(?<![\w-])--?(?!no-)(?:[\w-]{{0,40}}?{_NAME}|key(?= \w{{16}}))[ \t]+(?!-)'
_FLAG = r'(?:-\w+ (?:\d+ )?)'
# With `-b` the password is an operand: the third, or with `-n`, which takes no file, the second.
_HTPASSWD = (
    rf'\bhtpasswd (?={_FLAG}{{0,9}}-\w*b)'
    rf'(?:(?={_FLAG}{{0,9}}-\w*n){_FLAG}+'
    rf'|(?!{_FLAG}{{0,9}}-\w*n){_FLAG}+(?!-|\d+ )\S+ )(?!-|\d+ )\S+ '
)
_ACCOUNT = r"""['"]?[\w.$-]{1,64}:"""
_PYTHON_LOGIN = r"""(?:\bauth ?= ?|(?:Basic|Digest|Proxy)Auth)\((?:['"][^'"\n]*['"]|[\w.]+), ?"""
# Each is followed by the secret itself.
_LEADS = (
    r'\b(?:mysql\w*|mariadb[\w-]*|7z|rar) [^\n|;&]{0,300}?(?<=\s)-p',
    r'\b(?:sshpass|(?<!auth )login|twine|mongo\w*) [^\n|;&]{0,300}?(?<=\s)-p ?',
    r'\bredis-cli [^\n|;&]{0,300}?(?<=\s)-a ',
    r'\b(?:sqlcmd|unzip|zip) [^\n|;&]{0,300}?(?<=\s)-P ?',
    r'\bsecret set [^\n|;&]{0,300}?(?<=\s)(?:-b|--body)[ =]',
    r'--from-literal[ =][\w.-]+=',
    rf'\b(?:set|config|setx|setenv)(?: -[\w-]+)* \S{{0,200}}?{_NAME} ',
    r'\blogin \S+ password ',
    r'\b(?:vault|wandb) login (?!-)',
    r'\bcurl [^\n|]{0,300}?(?<=\s)(?:-b|--cookie) (?=\S*=)',
    r'\bldap\w+ [^\n|;&]{0,300}?(?<=\s)-w ',
    _HTPASSWD,
    r'\blftp [^\n]{0,300}?(?<=\s)(?:-u ?|--user[ =])[^\s,]{1,100},',
    r'\b(?:smb\w+|rpcclient) [^\n]{0,300}?(?<=\s)(?:-U ?|--user[ =])[^\s%]{1,100}%',
    rf'\b(?:echo|printf) (?:-\w+ )?{_ACCOUNT}(?=[^\n|]{{1,300}}\|[^\n]{{0,300}}chpasswd)',
    rf'\bchpasswd[^\n<]{{0,40}}(?:<<< ?|<<[^\n]{{1,40}}\n){_ACCOUNT}',
    r'\bopenssl [^\n|;&]{0,300}?(?<=\s)(?:-[kK] |-pass\w* pass:)',
    r'\bConvertTo-SecureString (?:-String )?(?!-)',
    r'\b(?:echo|printf) (?=[^\n|]{1,300}\|[^\n]{0,300}(?:-stdin|--with-token|secret set|sudo -S))',
)
_LEAD_WORDS = (
    *('mysql', 'mariadb', '7z ', 'rar ', 'sshpass', 'login', 'mongo', 'redis-cli', 'sqlcmd'),
    *('zip ', '--from-literal', '-stdin', 'sudo -s', 'twine', 'ldap', 'securestring'),
    *(' -b ', '--cookie', 'lftp', 'smb', 'rpcclient', 'openssl', *_NAME_WORDS),
)
_LEAD = f'(?:{"|".join(_LEADS)})'
_MAKERS = (
    *('ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_', 'glpat-', 'xoxb-', 'xoxp-', 'xapp-'),
    *('sk_live_', 'sk_test_', 'rk_live_', 'whsec_', 'sk-ant-', 'sk-proj-', 'pypi-AgE', 'dop_v1_'),
    *('AKIA', 'AIza', 'eyJ', 'AGE-SECRET-KEY-', 'hooks.slack.com/services/'),
    *('discord.com/api/webhooks/', 'api.telegram.org/bot'),
)


class Spelling:
    """Its pattern is tried only on a text with one of its words and one of its signs."""

    def __init__(self, words: tuple[str, ...], pattern: str, signs: str = '') -> None:
        self.words = words
        self.pattern = pattern
        self.signs = signs

    def may_match(self, folded: str) -> bool:
        if self.signs and not any(map(folded.__contains__, self.signs)):
            return False
        return any(map(folded.__contains__, self.words))


SPELLINGS = (
    Spelling(('private key',), _WHOLE_KEY),
    Spelling(('private key',), _CUT_KEY),
    Spelling(('://',), r'://[^\s/:@]*:(?!\d+/|\$)(?P<secret>[^\s\'"]{1,300})@', signs='@'),
    Spelling(('://',), r'https?://(?P<secret>[^\s/:@$]{12,})[^\s/@]*@', signs='@'),
    Spelling(('://',), r'://[^\s/:@]*:(?P<secret>[^\s/@]+)\.\.\.'),  # cut short before its `@`
    Spelling(
        ('authorization', 'cookie'),
        r"""(?i)(?:authorization|cookie)\\?['"]?\]? ?[:=] ?\\?['"]?"""
        rf"""(?:(?:bearer|basic|token) |(?!(?:bearer|basic|token) ))(?! |{_CODE})"""
        rf"""{_NO_SECRET}(?P<secret>[^\s'"\\]+(?:(?<=[;,]) [^\s'"\\]+| (?!-|\w+://)[\w=+/-]+)*)""",
    ),
    Spelling(  # a variable of any name, which a header goes on to use
        ('bearer $', 'basic $', 'token $'),
        rf"""\b(?P<name>\w{{1,40}})=['"]?{_NO_SECRET}(?P<secret>[^\s'";]+)"""
        r'(?=(?s:.{0,2000}?)(?i:bearer|basic|token) \$\{?(?P=name)\b)',
    ),
    Spelling(('bearer ',), r'(?i)\bbearer (?!auth)(?P<secret>[\w.~+/=-]{8,})'),
    Spelling(
        ('u ', '-u', '-a '),
        r"""(?<!\S)(?:-[A-Za-z]{0,5}[uU] ?|--(?:proxy-)?user[ =]|(?<=http )-a )['"]?[\w.@+$-]*:"""
        rf"""(?!/|\d+(?!\S)){_NO_SECRET}(?P<secret>[^\s'"]+)""",
        signs=':',
    ),
    Spelling(_NAME_WORDS, rf'{_ASSIGNED}{_SPACES}[brf]?{_QUOTED}', signs=':='),
    Spelling(_NAME_WORDS, rf'{_ASSIGNED}{_SPACES}(?![brf][\'"]|{_NO_VALUE}){_BARE}', signs=':='),
    Spelling(
        _NAME_WORDS, rf'(?:{_OPTION}|{_NAME}[\'"], ?(?=[\'"][^\'"]*\d)){_QUOTED}', signs='\'"'
    ),
    Spelling(_NAME_WORDS, _OPTION + _BARE, signs='-'),
    Spelling(_NAME_WORDS, rf'<[\w:.-]{{0,40}}?{_NAME}>(?P<secret>[^<\n]+)</', signs='<'),
    Spelling(('password ', 'identified by '), rf'(?i:password|identified by) {_QUOTED}'),
    Spelling(('auth',), _PYTHON_LOGIN + _QUOTED, signs='('),
    Spelling(_LEAD_WORDS, _LEAD + _QUOTED, signs='\'"'),
    Spelling(_LEAD_WORDS, _LEAD + _BARE),
    Spelling(
        tuple(maker.lower() for maker in _MAKERS),
        rf'(?<![A-Za-z0-9])(?:{"|".join(_MAKERS)})(?P<secret>[\w./+:-]{{8,}})',
    ),
    Spelling(('asia',), r'\bASIA(?P<secret>[A-Z0-9]{16})\b'),
)
