"""These tests need Windows. `testing/windows` runs them under wine."""

import os

collect_ignore_glob = [] if os.name == 'nt' else ['*']
