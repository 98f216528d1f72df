"""What is known of programs from their words alone."""

from __future__ import annotations


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SEARCHES = 'grep egrep fgrep ggrep zgrep rg ag ack git-grep'
SHELLS = ('sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'mksh')

# Yarn, pnpm and Bun start an installed program by its bare name, as they do a package script. Only
# well-known names are taken for programs, so that a line means the same in every checkout.
NODE_PROGRAMS = names(
    'prisma drizzle-kit knex sequelize typeorm supabase prettier eslint biome oxlint stylelint '
    'dprint markdownlint jest vitest mocha playwright cypress tsc tsx ts-node next nuxt vite '
    'webpack turbo nx lerna changeset wrangler vercel netlify firebase cdk serverless rimraf husky'
)
# These show no more of their input than its size or checksum.
SUMMARISERS = names('wc cksum sum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum')
# These do nothing with what they read but print it, unless an option names a file to write.
_FILTERS = names(f'cat tac nl head tail sort uniq cut tr diff cmp jq {SEARCHES}')
_GIT_FILTERS = names('diff show log')
# These print something of the files that they are given, and write none.
PRINT_FILES = SUMMARISERS | names('cat tac nl head tail grep egrep fgrep rg ls stat file du')

# These print the file that they name last, unpacked if need be, and so can feed it to `tar`.
PASS_FILE_ON = names('cat zcat bzcat xzcat gzip gunzip bzip2 xz')
# Any other verb may be an alias from git's config.
COMMON_GIT_VERBS = names(
    'add blame branch checkout cherry-pick clean clone commit config diff fetch grep init log '
    'ls-files merge merge-base mv pull push rebase remote reset restore rev-list rev-parse revert '
    'rm show stash status switch tag worktree apply cat-file describe ls-remote ls-tree reflog '
    'shortlog submodule symbolic-ref for-each-ref check-ignore diff-tree show-ref bisect'
)
SILENT = names(
    ': true false cd export local declare typeset readonly unset set shopt shift read test [ '
    'mkdir touch sleep trap'
)
_WINDOWS_EXTENSIONS = ('.exe', '.cmd', '.bat')
# A shell knows its own words in small letters only.
_ONLY_BUILTINS = names(
    'cd pushd popd export local declare typeset readonly unset set shopt shift read source eval '
    'exec exit return break continue alias trap'
)


def is_filter(words: list[str]) -> bool:
    name = name_of(words[0])
    return name in _FILTERS or (name == 'git' and not _GIT_FILTERS.isdisjoint(words))


def name_of(program: str) -> str:
    """A program's name without its folder, or the extension that it has on Windows."""
    name = program.rpartition('/')[2]
    if name.endswith(_WINDOWS_EXTENSIONS):
        name, _, _ = name.rpartition('.')
    return name or program


def found_in_any_case(program: str) -> str:
    """The program that a shell starts for this word, on a disk that ignores case."""
    folder, slash, name = program.rpartition('/')
    is_cmdlet = '-' in name and name[0].isupper() and name[1].islower()
    if is_cmdlet or name.lower() in _ONLY_BUILTINS:
        return program
    return folder + slash + (name.lower().removesuffix('.exe') or name)


def family_of(name: str) -> str:
    """The name under which the tables know a program, such as `python` for `python3.12`."""
    return 'python' if name.rstrip('0123456789.') in ('python', 'py', 'pypy') else name
