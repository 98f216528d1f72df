import codecs
import concurrent.futures
import sys
import textwrap

import pytest

RULES = """\
# Rules

This project sells shoes.

- Never edit a **merged**
  migration.
- Use `bun`, not npm.

## Style

Keep functions small.
"""
FROZEN = """
    source: {file: AGENTS.md, quote: %s}
    trigger:
      - {kind: protect, paths: [migrations/**]%s}
"""
MARKS = '.fdd/coverage.yaml'


@pytest.fixture
def repo(repo):
    repo.write('AGENTS.md', RULES)
    repo.write('migrations/1.sql')
    repo.write('.fdd/config.yaml', '')
    return repo


def quote(repo, words='never edit a merged migration', fields='', extra=''):
    repo.pit('frozen', textwrap.dedent(FROZEN % (words, fields)) + extra)


def rows(repo, *args):
    result = repo.fdd('coverage', '--json', *args)
    assert result.code == 0, result.said
    return result.json()


def statuses(repo, *args):
    return [row['status'] for row in rows(repo, *args)]


def places(repo, *args):
    return [f'{row["file"]}:{row["line"]}' for row in rows(repo, *args)]


def mark(repo, *args):
    result = repo.fdd('coverage', '--mark', *args)
    assert result.code == 0, result.said
    return result


def test_from_open_statements_to_a_passing_check(repo):
    assert statuses(repo) == ['open'] * 4
    assert repo.fdd('coverage').code == 0
    assert repo.fdd('coverage', '--check').code == 1
    quote(repo)
    mark(repo, 'not-a-rule', 'sells shoes')
    mark(repo, 'prose', 'AGENTS.md:1-99', '--reason', 'Judgement: no "pattern" fits # it')
    assert statuses(repo) == ['not-a-rule', 'enforced', 'prose', 'prose']
    assert rows(repo)[3]['reason'] == 'Judgement: no "pattern" fits # it'
    assert repo.fdd('coverage', '--check').code == 0
    assert 'version: 1' in repo.read(MARKS)


def test_the_report_leads_with_counts_and_names_the_action_and_gates(repo):
    quote(repo, fields=', gates: [agent, ci]')
    lines = repo.fdd('coverage').out.splitlines()
    assert lines[1].split() == ['AGENTS.md', '1', '0', '0', '0', '3']
    assert 'Pit frozen: block at agent, ci' in '\n'.join(lines)
    row = rows(repo)[1]
    assert (row['line'], row['end_line'], row['pits']) == (5, 6, ['frozen'])


@pytest.mark.parametrize(
    ('words', 'fields', 'extra', 'status'),
    [
        ('NEVER EDIT a _merged_ migration', '', '', 'enforced'),
        ('merged migration', ', action: ask', '', 'enforced'),
        ('merged migration, partly: renames', '', '', 'partly'),
        ('merged migration, partly: false', '', '', 'enforced'),
        ('merged migration, partly: No', '', '', 'enforced'),
        ('merged migration', ', action: warn', '', 'partly'),
        ('merged migration', ', action: confirm', '', 'partly'),
        ('merged migration', '', 'scope: {branch: release}', 'partly'),
        ('merged migration', '', 'archived: true', 'open'),
        ('merged migration', '', 'scope: {expires: 2020-01-01}', 'open'),
        ('merged migra', '', '', 'open'),
    ],
)
def test_a_pits_status(repo, words, fields, extra, status):
    quote(repo, words, fields, extra)
    assert statuses(repo)[1] == status


@pytest.mark.parametrize('word', ['true', 'Yes'])
def test_partly_as_a_flag(repo, word):
    quote(repo, f'merged migration, partly: {word}')
    assert 'Left: part of it' in repo.fdd('coverage', 'AGENTS.md').out


@pytest.mark.parametrize(('action', 'status'), [('warn', 'partly'), ('off', 'open')])
def test_an_override_counts(repo, action, status):
    quote(repo)
    repo.write('.fdd/config.yaml', f'overrides:\n  frozen: {{action: {action}, reason: Why}}\n')
    assert statuses(repo)[1] == status


def test_a_note_enforces_only_partly(repo):
    trigger = '{kind: ai-context, when_touching: [migrations/**], context: Careful.}'
    repo.pit('note', f'source: {{file: AGENTS.md, quote: use bun}}\ntrigger: [{trigger}]')
    assert rows(repo)[2]['enforcement'][0]['action'] == 'note'
    assert statuses(repo)[2] == 'partly'


def test_a_plain_source_is_neither_counted_nor_lost(repo):
    repo.pit('frozen', 'source: Keep functions small\ntrigger: [{kind: protect, paths: [a]}]')
    assert statuses(repo) == ['open'] * 4
    assert 'quote' not in repo.fdd('validate').said


def test_quotes_outlast_new_lines_wrapping_and_emphasis(repo):
    quote(repo)
    mark(repo, 'prose', 'AGENTS.md:1-99')
    moved = (
        'Keep *functions*\nsmall!\n\n1. USE bun — not npm\n2. Never edit a [merged](x) migration'
    )
    repo.write('AGENTS.md', f'# New\n\n{moved}\n\n> This project sells shoes.\n')
    assert statuses(repo) == ['prose', 'prose', 'enforced', 'prose']
    assert repo.fdd('coverage', '--check').code == 0


def test_a_lost_quote_fails_the_check_and_only_warns_in_validate(repo):
    quote(repo)
    mark(repo, 'prose', 'AGENTS.md:1-99')
    repo.write('AGENTS.md', RULES.replace('**merged**', 'released'))
    mark(repo, 'prose', 'released migration')
    for verb, code in ((['coverage', '--check'], 1), (['validate'], 0)):
        result = repo.fdd(*verb)
        assert result.code == code
        assert '.fdd/pits/frozen.md:2: warning: the quote' in result.out
        assert 'If it is now AGENTS.md:5' in result.out


def test_a_rule_that_moves_to_another_folder_is_lost_and_found(repo):
    quote(repo)
    repo.write('AGENTS.md', 'Hello.')
    repo.write('api/AGENTS.md', RULES)
    assert 'It stands at api/AGENTS.md:5' in repo.fdd('validate').out
    assert 'enforced' not in statuses(repo)


def test_a_rule_that_moves_to_an_import_is_not_lost(repo):
    quote(repo)
    repo.write('AGENTS.md', '@docs/rules.md')
    repo.write('docs/rules.md', RULES)
    assert statuses(repo)[1] == 'enforced'


@pytest.mark.parametrize('edited', ['AGENTS.md', 'docs/rules.md'])
def test_the_commit_that_removes_a_quote_warns_and_later_ones_do_not(repo, edited):
    quote(repo, fields=', permissions: {update: deny}')
    repo.write('AGENTS.md', '@docs/rules.md')
    repo.write('docs/rules.md', '')
    repo.write(edited, RULES)
    repo.fdd('init')
    repo.commit()

    def commit(name):
        repo.write(name, 'Other words.\n')
        repo.git('add', name)
        result = repo.run('git', 'commit', '-m', 'Edit')
        assert result.code == 0, result.said
        return result.said

    assert 'is lost' in commit(edited)
    assert 'is lost' not in commit('README.md')


def test_a_quote_that_fits_two_statements_is_said_and_counts_for_neither(repo):
    repo.write('AGENTS.md', RULES + '\nNever edit a merged migration by hand, either.\n')
    quote(repo, 'a merged migration')
    said = 'fits 2 statements, at AGENTS.md:5 and AGENTS.md:13'
    assert said in repo.fdd('coverage').out
    assert said in repo.fdd('validate').out
    assert set(statuses(repo)) == {'open'}
    refused = repo.fdd('coverage', '--mark', 'prose', 'merged migration')
    assert (refused.code, said in refused.err) == (1, True)
    quote(repo, 'never edit a merged migration')
    assert statuses(repo).count('enforced') == 1


def test_equal_statements_are_told_apart_by_their_headings(repo):
    repo.write('AGENTS.md', '# Web\n\nRun the tests.\n\n# API\n\nRun the tests.\n')
    assert 'fits 2' in repo.fdd('coverage', '--mark', 'prose', 'run the tests').err
    mark(repo, 'prose', 'AGENTS.md:7')
    assert statuses(repo) == ['open', 'prose']
    quote(repo, '"Web: run the tests"')
    assert statuses(repo) == ['enforced', 'prose']


def test_a_quote_may_run_over_a_lead_in_and_its_list(repo):
    repo.write('AGENTS.md', 'Never edit:\n\n- migrations\n- locks\n')
    quote(repo, 'never edit migrations')
    assert statuses(repo) == ['enforced', 'enforced', 'open']


def test_a_mark_is_replaced_taken_back_and_pruned_and_comments_stay(repo):
    mark(repo, 'prose', 'keep functions small')
    mark(repo, 'prose', 'use bun')
    repo.write(MARKS, repo.read(MARKS).replace('  - file', '  # Ours.\n  - file') + '# The end.')
    mark(repo, 'not-a-rule', 'functions small')
    mark(repo, 'prose', 'shoes')
    assert statuses(repo) == ['prose', 'open', 'prose', 'not-a-rule']
    mark(repo, 'open', 'AGENTS.md:7')
    repo.write('AGENTS.md', RULES.replace('shoes', 'hats'))
    assert f'{MARKS}:' in repo.fdd('validate').out
    assert 'Dropped 1 mark' in repo.fdd('coverage', '--prune').out
    assert statuses(repo) == ['open', 'open', 'open', 'not-a-rule']
    assert repo.read(MARKS).count('file:') == 1
    assert repo.read(MARKS).count('# Ours.') == 2
    assert '# The end.' in repo.read(MARKS)


def test_a_mark_follows_its_words_to_a_renamed_file(repo):
    mark(repo, 'prose', 'AGENTS.md:1-99')
    (repo.path / 'AGENTS.md').rename(repo.path / 'GEMINI.md')
    assert repo.fdd('coverage', '--check').code == 0


@pytest.mark.slow
def test_marks_made_at_the_same_time_are_all_kept(repo):
    def start(line):
        place = f'AGENTS.md:{line}'
        return repo.run(sys.executable, '-m', 'fdd_hooks', 'coverage', '--mark', 'prose', place)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert [result.code for result in pool.map(start, (3, 5, 7, 11))] == [0] * 4
    assert statuses(repo) == ['prose'] * 4


@pytest.mark.parametrize(
    ('args', 'code', 'said'),
    [
        (['--mark', 'enforced', 'shoes'], 2, 'only a pit'),
        (['--mark', 'prosee', 'shoes'], 2, 'did you mean `prose`'),
        (['--mark', 'prose', 'boots'], 1, 'no statement has the words'),
        (['--mark', 'prose', '**'], 1, 'no statement has the words'),
        (['--mark', 'prose', 'AGENTS.md:1'], 1, 'is in no statement'),
        (['--mark', 'prose', 'merged migration'], 1, 'the pit frozen quotes it'),
        (['--mark', 'open', 'shoes'], 1, 'has no mark'),
        (['--reason', 'Why'], 2, 'belongs to --mark'),
        (['NOPE.md'], 1, 'there is no file NOPE.md'),
    ],
)
def test_bad_arguments(repo, args, code, said):
    quote(repo)
    result = repo.fdd('coverage', *args)
    assert (result.code, said in result.err) == (code, True), result.said
    assert not (repo.path / MARKS).exists()


@pytest.mark.parametrize(
    ('source', 'said'),
    [
        ('version: 2\nmarks: []\n', ':1: a newer fdd-hooks'),
        ('marks:\n  - {file: AGENTS.md, quote: shoes, status: done}\n', ':2: `status` cannot be'),
        ('marks:\n  - {file: AGENTS.md, status: prose}\n', ':2: a mark needs'),
        ('marks:\n<<<<<<< HEAD\n  - a\n=======\n', ':2: '),
    ],
)
def test_a_broken_mark_file_is_named_and_left_alone(repo, source, said):
    repo.write(MARKS, source)
    for args in ([], ['--mark', 'prose', 'use bun'], ['--prune']):
        result = repo.fdd('coverage', *args)
        assert (result.code, MARKS + said in result.err) == (1, True), result.said
    assert repo.read(MARKS) == source
    assert MARKS in repo.fdd('validate').out


@pytest.mark.parametrize(
    'saved',
    [
        RULES.replace('\n', '\r\n').encode(),
        RULES.replace('\n', '\r').encode(),
        codecs.BOM_UTF8 + RULES.encode(),
        RULES.encode('utf-16'),
        RULES.replace(' bun', '\u00a0bun').rstrip().encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_account(repo, saved):
    quote(repo)
    clean = rows(repo)
    repo.write('AGENTS.md', saved)
    assert rows(repo) == clean


def test_nested_files_imports_twins_and_links_are_each_read_once(repo):
    repo.write('CLAUDE.md', RULES.replace('# Rules', '# Claude') + '\n@docs/a.md\n')
    (repo.path / 'GEMINI.md').symlink_to('AGENTS.md')
    repo.write('.cursorrules', 'AGENTS.md')
    repo.write('docs/a.md', 'First.\n\n@b.md')
    repo.write('docs/b.md', 'See @a.md, `@c.md`, @types/node and @../package.json.')
    repo.write('package.json', '{"name": "shop"}')
    repo.write('web/AGENTS.md', 'Keep functions small.')
    repo.write('.gitignore', 'CLAUDE.local.md')
    repo.write('CLAUDE.local.md', 'Mine.')
    root = [f'AGENTS.md:{line}' for line in (3, 5, 7, 11)]
    assert places(repo) == [*root, 'docs/a.md:1', 'docs/b.md:1', 'web/AGENTS.md:1']
    assert places(repo, 'web') == ['web/AGENTS.md:1']
    assert 'warning' not in repo.fdd('coverage').said


@pytest.mark.parametrize('asked', [[], ['CLAUDE.md'], ['AGENTS.md']])
@pytest.mark.parametrize('cited', ['AGENTS.md', 'CLAUDE.md'])
def test_a_quote_of_one_twin_counts_for_the_other(repo, cited, asked):
    repo.write('CLAUDE.md', RULES)
    repo.pit('frozen', (FROZEN % ('merged migration', '')).replace('AGENTS.md', cited))
    assert statuses(repo, *asked) == ['open', 'enforced', 'open', 'open']


@pytest.mark.parametrize(
    ('target', 'said'),
    [
        ('docs/gone.md', 'there is no docs/gone.md'),
        ('~/mine.md', 'outside the repository'),
        ('../other.md', 'outside the repository'),
        ('migrations', 'it is a folder'),
    ],
)
def test_an_import_that_cannot_be_read_is_named(repo, target, said):
    repo.write('AGENTS.md', f'{RULES}\n@{target}\n')
    result = repo.fdd('coverage', '--json')
    assert len(result.json()) == 4
    assert f'AGENTS.md:13: warning: `@{target}`' in result.err
    assert said in result.err


def test_no_secret_is_shown(repo, tmp_path):
    (tmp_path / 'outside.md').write_text('hunter2')
    (repo.path / 'CLAUDE.md').symlink_to(tmp_path / 'outside.md')
    repo.write('.env', 'hunter2')
    repo.write('vault/notes.md', 'hunter2')
    repo.pit('vault', 'trigger: [{kind: protect, paths: [vault/**], permissions: {read: deny}}]')
    repo.write('AGENTS.md', '@.env\n@vault/notes.md\n\nUse postgres://me:hunter2@db/shop.')
    for args in ([], ['--json'], ['--check']):
        assert 'hunter2' not in repo.fdd('coverage', *args).said
    mark(repo, 'prose', 'use postgres://me:hunter2@db/shop')
    assert statuses(repo) == ['prose']
    for kept in [repo.path / MARKS, *repo.path.glob('.git/fdd/coverage/*')]:
        assert b'hunter2' not in kept.read_bytes()


def test_a_file_past_the_limit_fails_and_keeps_its_marks(repo):
    mark(repo, 'prose', 'shoes')
    repo.write('AGENTS.md', RULES * 20_000)
    result = repo.fdd('coverage', '--check')
    assert (result.code, '1 MB at most' in result.out) == (1, True)
    assert repo.fdd('coverage', '--prune').code == 1
    assert 'shoes' in repo.read(MARKS)


def test_a_sparse_checkout_gives_the_whole_account(repo):
    repo.write('web/AGENTS.md', 'Use tabs.')
    repo.commit()
    repo.git('sparse-checkout', 'set', '.fdd')
    assert 'web/AGENTS.md:1' in places(repo)


def test_any_markdown_file_can_be_named_from_any_folder(repo):
    repo.write('docs/style.md', 'Use tabs.')
    assert repo.fdd('coverage', 'style.md', '--mark', 'prose', 'tabs', cwd='docs').code == 0
    assert statuses(repo, 'docs/style.md') == ['prose']
    assert 'lost' not in repo.fdd('coverage').said


def test_with_no_instruction_file_the_check_passes_and_says_so(repo):
    (repo.path / 'AGENTS.md').unlink()
    result = repo.fdd('coverage', '--check')
    assert (result.code, 'Found no instruction file' in result.out) == (0, True)


@pytest.mark.parametrize('verb', ['suggest', 'doctor'])
def test_other_verbs_count_the_open_statements(repo, verb):
    quote(repo)
    repo.commit()
    assert '3 of 4 statements in the instruction files are open' in repo.fdd(verb).out


@pytest.mark.parametrize('quote', ['AGENTS.md:1', 'run the tests'])
@pytest.mark.parametrize('file', ['AGENTS.md', 'web/AGENTS.md'])
def test_the_mark_of_a_whole_statement_takes_over_none_that_says_more(repo, quote, file):
    repo.write('AGENTS.md', 'Run the tests.')
    mark(repo, 'prose', quote)
    repo.write('AGENTS.md', '')
    repo.write(file, 'Never run the tests against production.')
    assert statuses(repo) == ['open']
    assert 'is lost' in repo.fdd('coverage').out


def test_a_few_marked_words_follow_no_rule_in_another_file(repo):
    mark(repo, 'not-a-rule', 'shoes')
    repo.write('AGENTS.md', '')
    repo.write('web/AGENTS.md', 'Never delete shoes.')
    assert statuses(repo) == ['open']


def test_a_mark_that_followed_its_words_yields_to_the_statements_own(repo):
    repo.write('web/AGENTS.md', 'Keep functions small.')
    mark(repo, 'prose', 'web/AGENTS.md:1')
    mark(repo, 'not-a-rule', 'AGENTS.md:11')
    repo.write('AGENTS.md', '')
    assert statuses(repo) == ['prose']


@pytest.mark.parametrize('source', ['- \u2705 Tabs\n- \u274c Tabs', '- Use C++\n- Use C#'])
def test_signs_that_change_the_sense_tell_statements_apart(repo, source):
    repo.write('AGENTS.md', source)
    mark(repo, 'prose', 'AGENTS.md:1')
    assert statuses(repo) == ['prose', 'open']


def test_places_in_several_files_are_marked_at_once(repo):
    repo.write('web/AGENTS.md', 'Use tabs.')
    mark(repo, 'prose', 'AGENTS.md:3', 'web/AGENTS.md:1')
    assert statuses(repo) == ['prose', 'open', 'open', 'open', 'prose']


def test_a_renamed_file_loses_no_quote_but_its_pits_are_told(repo):
    quote(repo)
    mark(repo, 'prose', 'shoes')
    mark(repo, 'prose', 'AGENTS.md:1-99')
    (repo.path / 'AGENTS.md').rename(repo.path / 'CLAUDE.md')
    result = repo.fdd('coverage', '--check')
    assert (result.code, 'this quote is now in CLAUDE.md' in result.out) == (0, True)


def test_a_packs_pit_is_credited_by_a_mark_while_it_holds(repo):
    repo.write('AGENTS.md', 'Never force-push.')
    assert repo.fdd('pack', 'add', 'git-safety').code == 0
    mark(repo, 'enforced', 'AGENTS.md:1', '--pit', 'git-safety/no-force-push')
    assert [(row['status'], row['pits']) for row in rows(repo)] == [
        ('enforced', ['git-safety/no-force-push'])
    ]
    assert repo.fdd('pack', 'add', 'git-safety', '--trial', '7').code == 0
    assert statuses(repo) == ['partly']
    assert repo.fdd('pack', 'remove', 'git-safety').code == 0
    assert statuses(repo) == ['open']
    assert 'no pit in force has the id' in repo.fdd('coverage').out


def test_a_linter_rule_that_is_off_is_not_enforced(repo):
    trigger = "{kind: external, tool: ruff, ref: 'ruff.toml#T201'}"
    repo.pit('print', f'source: {{file: AGENTS.md, quote: use bun}}\ntrigger: [{trigger}]')
    for selected, status in (('T201', 'enforced'), ('E', 'partly')):
        repo.write('ruff.toml', f'lint.select = ["{selected}"]')
        assert statuses(repo)[2] == status


@pytest.mark.parametrize(
    ('file', 'status'),
    [('AGENTS.md', 'enforced'), ('web/AGENTS.md', 'enforced'), ('api/AGENTS.md', 'partly')],
)
def test_a_pit_within_another_folder_enforces_nothing_here(repo, file, status):
    repo.write(file, 'Use bun.')
    repo.write('web/a.ts')
    repo.git('add', '-A')
    source = f'source: {{file: {file}, quote: use bun}}'
    repo.pit('bun', f'within: web\n{source}\ntrigger: [{{kind: command, runs: [npm]}}]')
    assert statuses(repo, file) == [status]
