"""An agent may make a `.env`, but asks before it loses one."""

import pytest

from testing.agent import Agent


@pytest.fixture
def agent(repo):
    repo.write('.gitignore', '/.env\n*.key\n')
    repo.write('.env.example', 'TOKEN=\n')
    repo.write('.env.test', 'TOKEN=test\n')
    assert repo.fdd('pack', 'add', 'secrets').code == 0
    repo.save()
    repo.write('.env', 'TOKEN=hunter2\n')
    repo.write('web/.env.local', 'TOKEN=hunter2\n')
    return Agent(repo)


def test_a_line_that_loses_one_asks(agent):
    for line in (
        'cp .env.example .env',
        'mv .env.example .env',
        'echo A=1 > web/.env.local',
        ': > .env',
        'echo "$A" >> .env; echo "$B" > .env',
        'echo "$B" > .env; echo "$A" >> .env',
        '[ -f .env ] && rm .env',
        '[ -f .env ] && make || cp .env.example .env',
        '[ -f .env ]; make || cp .env.example .env',
        'if [ -f .env ]; then cp .env.example .env; fi',
        '[ -f .env.absent ] || cp .env.example .env',
        'rm .env',
        'rm -rf web',
    ):
        reply = agent.shell(line)
        assert reply.verdict == 'ask' and 'hunter2' not in str(reply.raw), line
    assert agent.write('.env', 'TOKEN=\n').verdict == 'ask'


def test_a_line_that_loses_nothing_passes(agent):
    for line in (
        'cp .env.example web/.env',
        'cp -n .env.example .env',
        '[ -f .env ] || cp .env.example .env',
        'test ! -e .env && cp .env.example .env',
        'if [[ ! -f .env ]]; then cp .env.example .env; fi',
        'if [ -f .env ]; then echo kept; else cp .env.example .env; fi',
        'touch .env',
        'echo "KEY=$(openssl rand -hex 8)" >> .env',
        'echo A=1 >> .env',
        'mv .env .env.old',
        'echo A=1 > .env.test',
        'rm -f .env.example .env.absent',
    ):
        assert agent.shell(line).raw == {}, line


@pytest.mark.slow
def test_suggest_still_guards_what_the_pack_only_hides(agent, repo):
    repo.write('master.key')
    assert 'local-secrets' in repo.fdd('suggest', '--write').out
    for line in ('rm master.key', 'echo A=1 >> .env', 'cp .env.example .env'):
        assert agent.shell(line).verdict == 'ask', line
    assert repo.fdd('test').code == 0
    assert 'local-secrets' not in repo.fdd('suggest').out


def make(agent, repo, line, content):
    assert agent.shell(line).verdict == 'allow'
    repo.write('api/.env', content)
    agent.finish()


@pytest.mark.parametrize('line', ['cp .env.example api/.env', 'echo TOKEN= > api/.env'])
def test_the_agents_own_is_at_stake_only_once_somebody_has_filled_it_in(agent, repo, line):
    repo.write('api/app.py')
    make(agent, repo, line, 'TOKEN=\n')
    assert agent.read('api/.env').verdict == 'allow'
    assert agent.shell('cat api/.env').verdict == 'allow'
    assert agent.shell('./fetch-secrets && cat api/.env').verdict == 'deny'
    assert agent.shell('rm api/.env').verdict == 'allow'
    make(agent, repo, 'echo PORT=1 > api/.env', 'PORT=1\n')
    assert agent.shell('rm api/.env').verdict == 'allow'
    repo.write('api/.env', 'PORT=1\nTOKEN=hunter2\n')
    assert agent.read('api/.env').verdict == 'deny'
    assert agent.shell('rm api/.env').verdict == 'ask'


def test_the_agents_own_is_the_persons_from_the_next_prompt_on(agent, repo):
    repo.write('api/app.py')
    make(agent, repo, 'echo TOKEN=pasted > api/.env', 'TOKEN=pasted\n')
    agent.send('UserPromptSubmit', prompt='Thanks. Now the tests.')
    assert agent.shell('rm api/.env').verdict == 'ask'


@pytest.mark.parametrize(
    'line', ['mv .env api/.env', 'mv notes.txt api/.env', 'echo "TOKEN=$(vault read x)" > api/.env']
)
def test_text_from_elsewhere_is_not_the_agents_own(agent, repo, line):
    repo.write('api/app.py')
    repo.write('notes.txt', 'TOKEN=hunter2\n')
    make(agent, repo, line, 'TOKEN=hunter2\n')
    assert agent.read('api/.env').verdict == 'deny'
    assert agent.shell('rm api/.env').verdict == 'ask'


def test_adding_a_line_does_not_make_the_persons_file_the_agents(agent, repo):
    repo.write('api/.env', 'TOKEN=hunter2\n')
    make(agent, repo, 'echo A=1 >> api/.env', 'TOKEN=hunter2\nA=1\n')
    assert agent.read('api/.env').verdict == 'deny'


def test_a_tracked_one_asks_if_it_has_lines_that_git_lacks(agent, repo):
    repo.write('.env.test', 'TOKEN=hunter2\n')
    assert agent.shell('cp .env.example .env.test').verdict == 'ask'


NAMES_AND_COMMENTS = (
    'cut -d= -f1 .env',
    "cat .env | cut -d '=' -f 1 | sort",
    "sed 's/=.*/=<set>/' < .env",
    "awk -F= '{print $1}' .env",
)
ONLY_NAMES = (
    "grep -o '^[A-Za-z0-9_]*=' .env",
    "sed -n 's/=.*$/=***/p' .env",
    "grep -v '^#' .env | cut -d= -f1",
    "grep TOKEN .env | sed 's/=.*//'",
)


@pytest.mark.parametrize(
    ('content', 'passing'),
    [
        ('TOKEN=hunter2\r\n\r\n# OLD=x\r\nexport B="a b"\r\nC=', NAMES_AND_COMMENTS + ONLY_NAMES),
        ('# It was hunter2.\nTOKEN=x\n', ONLY_NAMES),
        ('TOKEN="first\nHUNTER2=\n"\n', ()),
        ('TOKEN=first\\\nHUNTER2=\n', ()),
    ],
)
def test_a_list_of_names_is_no_read_if_it_shows_nothing_else(agent, repo, content, passing):
    repo.write('.env', content)
    for line in NAMES_AND_COMMENTS + ONLY_NAMES:
        assert agent.shell(line).verdict == ('allow' if line in passing else 'deny'), line


def test_a_line_that_may_show_a_value_is_a_read(agent):
    for line in (
        'cut -d= -f2 .env',
        'cut -d= -f1- .env',
        'cut -d= -f1 .env --complement',
        'cut -d= -f1 .env; cat .env',
        'cut -d= -f2 .env | cut -d= -f1',
        'cat .env | tee /tmp/copy | cut -d= -f1',
        "sed 's/=.*/&/' .env",
        "sed 's/=.*//' .env -e p",
        "sed 'p;s/=.*//' .env",
        "grep -o '^[A-Z]*=.*' .env",
    ):
        assert agent.shell(line).verdict == 'deny', line


def test_a_copy_to_its_place_in_another_worktree_is_no_read(agent, repo, tmp_path):
    spare = tmp_path / 'spare'
    adding = f'git worktree add {spare} && cp .env {spare}/.env'
    assert agent.shell(adding).verdict == 'allow'
    assert agent.shell(f'{adding} && cat {spare}/.env').verdict == 'deny'
    assert agent.shell(f'cp .env {spare}/.env').verdict == 'deny'
    repo.git('worktree', 'add', str(spare))
    assert agent.shell(f'cp .env {spare}/').verdict == 'allow'
    assert agent.shell(f'cd {spare} && cp {repo.path}/.env .env').verdict == 'allow'
    repo.write(f'{spare}/.env', 'TOKEN=hunter2\n')
    agent.finish()
    assert agent.shell(f'cat {spare}/.env').verdict == 'deny'
    assert agent.shell(f'cp .env {spare}/notes').verdict == 'deny'


def test_an_edit_that_the_person_allows_leaves_the_file_theirs(agent, repo):
    assert agent.edit('.env', 'TOKEN', 'KEY').verdict == 'ask'
    repo.write('.env', 'KEY=hunter2\n')
    agent.finish()
    assert agent.read('.env').verdict == 'deny'
