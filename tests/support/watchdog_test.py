import time

import pytest

from fdd_hooks.support import watchdog


class SlowToDrop:
    def __del__(self):
        time.sleep(0.2)


@pytest.mark.filterwarnings('ignore::pytest.PytestUnraisableExceptionWarning')
def test_a_deadline_that_passes_inside_a_finalizer_still_ends_the_work():
    def work():
        SlowToDrop()
        time.sleep(10)

    with pytest.raises(watchdog.Overdue):
        watchdog.within(0.05, work)
