"""An ignore that names its error is silent once it gives a reason, and warns until then."""

import pytest

from fdd_hooks import engine
from fdd_hooks.authoring import made_up
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout
from fdd_hooks.repo.change import Change, FileContent
from testing.repo import Repo


@pytest.fixture(scope='module')
def actions(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp('pack'))
    assert repo.fdd('pack', 'add', 'honest-tests').code == 0
    book = rulebook.load(checkout.find(str(repo.path)))
    triggers = [trigger for pit in book.live_pits for trigger in pit.triggers]

    def judge(path, code):
        change = Change.between(path, [], FileContent.of(f'{code}\n'))
        findings = engine.judge(triggers, made_up.of_case('commit', [change]))
        assert not any(finding.error for finding in findings)
        return [finding.action for finding in findings]

    return judge


# The reason stands between the guillemets.
@pytest.mark.parametrize(
    ('path', 'code'),
    [
        ('a.py', 'a = f()  # type: ignore[arg-type, misc]«  # the stub is wrong»'),
        ('a.py', 'a = f()  # pyright: ignore[reportAny]« 存根有误»'),
        ('a.py', 'import os  # noqa: F401, E402« - re-exported»'),
        ('a.py', 'import os  # noqa:F401  #« Re-exported»'),
        ('a.py', 'import os  # noqa: F401« (re-exported)»'),
        ('a.py', 'a = f()  # type: ignore[misc]  # noqa: E501«  # a long URL»'),
        ('a.py', 'a = f()  # noqa: E501«  # a long URL»  # pragma: no cover'),
        ('a.py', '# pylint: disable=no-member,broad-except«  # made at run time»'),
        ('a.py', 'run(a)  # nosec B603« -- the words are ours»'),
        ('a.ts', '// @ts-expect-error« the stub lacks it»'),
        ('a.ts', '// @ts-expect-error TS2345«: the stub lacks it»'),
        ('a.tsx', '{/* @ts-expect-error« -- an async component» */}'),
        ('a.ts', '// biome-ignore lint/suspicious/noExplicitAny:« from the wire»'),
        ('a.js', 'a(); // eslint-disable-line no-console, @a/b-c« -- the output»'),
        ('a.js', '/* eslint-disable no-console --« a script» */'),
        ('a.js', '/* eslint-disable\n  no-console,\n  no-alert\n«  -- a script\n»*/'),
        ('a.go', 'a.Close() //nolint:errcheck,gosec« // only read»'),
        ('a.go', '//nolint:gosec //« a test»'),
        ('a.go', '//lint:ignore SA1019« no successor yet»'),
        ('a.go', 'open(a) // #nosec G304 G306« -- our own path»'),
        ('a.rs', '#[allow(dead_code«, reason = "for tests"»)]'),
        ('a.rs', '#[allow(\n    dead_code,\n«    reason = "for tests"\n»)]'),
        ('a.rs', '#![allow(clippy::too_many_lines)]« // one table»'),
        ('a.rs', '/// A cart.\n«// Only tests call it.\n»#[allow(dead_code)]'),
        ('A.java', '@SuppressWarnings({"unchecked", "rawtypes"})« // checked above»'),
        ('A.kt', '«  // Checked above.\n»  @Suppress("UNCHECKED_CAST")'),
        ('a.rb', 'def a # rubocop:disable Metrics/AbcSize, Style/For« -- one formula»'),
        ('A.cs', '#pragma warning disable CS8618, CA1000« // set by the serializer»'),
        ('A.cs', '[SuppressMessage("Design", "CA1000"«,\n  Justification = "A factory"»)]'),
    ],
)
def test_only_a_reason_silences_it(actions, path, code):
    start, _, rest = code.partition('«')
    reason, _, end = rest.partition('»')
    assert actions(path, start + reason + end) == []
    assert actions(path, start + end) == ['warn']


@pytest.mark.parametrize(
    ('path', 'code'),
    [
        ('a.ts', '// biome-ignore lint/style/noVar: <explanation>'),
        ('A.cs', '[SuppressMessage("Design", "CA1000", Justification = "<Pending>")]'),
    ],
)
def test_an_editors_placeholder_is_no_reason(actions, path, code):
    assert actions(path, code) == ['warn']


@pytest.mark.parametrize(
    ('path', 'code'),
    [('a.py', 'import os  # noqa  # re-exported'), ('a.go', 'a.Close() //nolint // only read')],
)
def test_a_reason_does_not_excuse_a_blanket_ignore(actions, path, code):
    assert actions(path, code) == ['block']
