import pytest

from testing.agent import Agent


@pytest.mark.parametrize('glob', ['billing/*.py', '**/tax.py'])
def test_removing_a_folder_brings_the_note_on_its_files(repo, glob):
    repo.rule('money', kind='ai-context', when_touching=[glob], context='Amounts are cents.')
    repo.write('billing/tax.py')
    repo.write('other/a.py')
    repo.save()
    agent = Agent(repo)
    assert agent.shell('rm -r other').context == ''
    assert 'Amounts are cents.' in agent.shell('rm -r billing').context
