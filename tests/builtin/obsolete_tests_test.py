"""A test may go with the code that it tests."""

import pytest

from testing.agent import Agent

TOTAL, REBATE = 'def total():\n    pass\n', 'def rebate():\n    pass\n'
OF_TOTAL, OF_REBATE = 'def test_a():\n    assert total()\n', 'def test_b():\n    assert rebate()\n'


@pytest.mark.slow
@pytest.mark.parametrize(
    ('edits', 'removed', 'is_lost'),
    [
        ({'cart.py': TOTAL}, OF_REBATE, False),
        ({'cart.py': TOTAL}, OF_TOTAL + OF_REBATE, True),
        ({'cart.py': TOTAL + REBATE.replace('rebate', 'refund')}, OF_REBATE, True),
        ({'cart.py': TOTAL, 'offers.py': REBATE}, OF_REBATE, True),
        ({'conftest.py': ''}, OF_REBATE, True),
    ],
    ids=['removed', 'beside another test', 'renamed', 'moved', 'only a fixture'],
)
def test_the_agent_gate_and_the_commit_agree(repo, edits, removed, is_lost):
    repo.write('cart.py', TOTAL + REBATE)
    repo.write('conftest.py', REBATE)
    repo.write('test_cart.py', OF_TOTAL + OF_REBATE)
    assert repo.fdd('pack', 'add', 'honest-tests').code == 0
    repo.save()
    for path, content in edits.items():
        repo.write(path, content)

    assert (Agent(repo).edit('test_cart.py', removed, '').verdict == 'ask') == is_lost
    repo.write('test_cart.py', (OF_TOTAL + OF_REBATE).replace(removed, ''))
    assert ('no-deleted-tests' in repo.at_commit().said) == is_lost


@pytest.mark.slow
def test_a_file_of_tests_may_go_with_the_file_that_it_is_named_after(repo):
    for name in ('cart', 'offers'):
        repo.write(f'{name}.py', REBATE if name == 'offers' else TOTAL)
        repo.write(f'tests/test_{name}.py', 'def test_it(client):\n    assert client.get()\n')
    assert repo.fdd('pack', 'add', 'honest-tests').code == 0
    repo.save()
    agent = Agent(repo)

    assert agent.shell('rm cart.py tests/test_cart.py').verdict == 'allow'
    assert agent.shell('rm cart.py tests/test_offers.py').verdict == 'ask'
    assert agent.shell('mv cart.py basket.py && rm tests/test_cart.py').verdict == 'ask'


@pytest.mark.slow
def test_a_name_that_a_test_only_shares_with_removed_code_does_not_count(repo):
    test = 'def test_a():\n    rebate = 1  # a rebate\n    assert total(rebate, "rebate")\n'
    repo.write('cart.py', TOTAL + REBATE)
    repo.write('test_cart.py', test)
    assert repo.fdd('pack', 'add', 'honest-tests').code == 0
    repo.save()
    repo.write('cart.py', TOTAL)

    assert Agent(repo).edit('test_cart.py', test, '').verdict == 'ask'
