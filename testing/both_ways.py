"""A pytest plug-in: each test that plays an agent runs a second time, with no shortcut.

So a feature that declares too few calls fails a test. The second run has the markers `judge_all`
and `slow`. A test of a shortcut itself stays out of it with the marker `shortcut`.
"""

import inspect

import pytest

_PLAYERS = {'Agent', 'agent', 'ToolCall', 'interceptor'}
_WAYS = (
    pytest.param(False, id='screened'),
    pytest.param(True, id='judge_all', marks=(pytest.mark.judge_all, pytest.mark.slow)),
)


def pytest_generate_tests(metafunc):
    markers = {marker.name for marker in metafunc.definition.iter_markers()}
    if markers & {'shortcut', 'clients'}:
        return
    names = _names_used(metafunc.function, set(metafunc.fixturenames))
    if names & _PLAYERS or _has_subclass_of_agent(metafunc.module, names):
        metafunc.parametrize('_judges_all', _WAYS, indirect=True)


@pytest.fixture(autouse=True)
def _judges_all(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv('FDD_JUDGE_ALL', '1' if getattr(request, 'param', False) else '')
        yield


def _names_used(function, names):
    """By a test, and by the helpers that it calls."""
    codes = [function.__code__]
    for code in codes:  # which grows
        codes += filter(inspect.iscode, code.co_consts)
        for name in set(code.co_names) - names:
            names.add(name)
            helper = function.__globals__.get(name)
            if inspect.isfunction(helper):
                _names_used(helper, names)
    return names


def _has_subclass_of_agent(module, names):
    classes = filter(inspect.isclass, map(vars(module).get, names))
    return any(base.__name__ == 'Agent' for each in classes for base in each.__mro__)
