"""The recipes of docs/cloud.md, each in a fresh clone on a machine that lacks fdd-hooks."""

import re
import shutil

import pytest
import yaml

from testing import pinned, plugin_files
from testing.agent import Agent
from testing.repo import FROZEN, PROJECT, Repo
from testing.user_level import Plugin

PAGE = (PROJECT / 'docs/cloud.md').read_text()
WORKFLOWS = dict(re.findall(r'```yaml\n# (\S+)\n(.*?)```', PAGE, re.DOTALL))
SCRIPTS = dict(re.findall(r'```sh\n# (.*?)\n(.*?)```', PAGE, re.DOTALL))
URL = 'https://github.com/OWNER/fdd-hooks'
BAN = 'rm migrations/1.sql'

pytestmark = pytest.mark.shortcut


def shell_lines(name):
    [job] = yaml.safe_load(WORKFLOWS[f'.github/workflows/{name}.yml'])['jobs'].values()
    return '\n'.join(step['run'] for step in job['steps'] if 'run' in step)


@pytest.fixture
def source(tmp_path):
    return pinned.publish_link(tmp_path / 'source')


@pytest.fixture
def clone(repo, source, tmp_path, monkeypatch):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.write(pinned.CONFIG, pinned.entry(source.path.as_uri(), source.git('rev-parse', 'HEAD')))
    assert repo.fdd('generate', '--agent', 'claude', '--agent', 'copilot').code == 0
    repo.save()
    fresh = repo.clone(tmp_path / 'fresh')
    monkeypatch.setenv('PATH', str(pinned.bare_path(tmp_path / 'bin')))
    monkeypatch.setenv('XDG_CACHE_HOME', str(tmp_path / 'cache'))
    monkeypatch.setenv('PIP_NO_INDEX', '1')
    return fresh


def run(clone, script, **env):
    result = clone.run('sh', '-ec', script, env=env)
    assert result.code == 0, result.said


@pytest.mark.clients
def test_the_workflows_pass_actionlint(repo):
    for name, workflow in WORKFLOWS.items():
        repo.write(name, workflow)
    result = repo.run('actionlint', *WORKFLOWS)
    assert (len(WORKFLOWS), result.code) == (2, 0), result.said


@pytest.mark.slow
def test_claudes_action_runs_nothing_of_a_pull_request(clone, tmp_path):
    project = Repo.create(plugin_files.export_link(tmp_path / 'project'))
    project.save()
    script = shell_lines('claude').replace(URL, project.path.as_uri())
    run(clone, script, RUNNER_TEMP=str(tmp_path))
    clone.write('.fdd/launch.sh', ': >ran\n')

    assert 'Add a new migration' in Plugin(clone, tmp_path / 'fdd-hooks').shell(BAN).reason
    assert not clone.exists('ran')


@pytest.mark.slow
def test_codex_checks_its_work_with_no_network(clone, source):
    run(clone, SCRIPTS['setup script'])
    shutil.rmtree(source.path)
    run(clone, SCRIPTS['setup script'])
    run(clone, SCRIPTS['in AGENTS.md'])
    clone.write('migrations/1.sql', 'changed\n')

    assert 'Add a new migration' in clone.run('sh', '-c', SCRIPTS['in AGENTS.md']).said


@pytest.mark.slow
def test_copilot_is_denied_behind_its_firewall(clone, source):
    run(clone, shell_lines('copilot-setup-steps'))
    shutil.rmtree(source.path)

    assert 'Add a new migration' in Agent(clone, 'copilot', real=True).shell(BAN).reason
