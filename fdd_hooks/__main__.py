"""`python -m fdd_hooks`."""

from fdd_hooks.cli import main

raise SystemExit(main())
