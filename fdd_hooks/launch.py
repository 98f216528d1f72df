"""What the launcher runs: `python -I -S launch.py IMPORT_FOLDERS CLIENT`.

Committed launchers rely on this file's name and arguments. It is compiled at every start, so it
stays short.
"""

import gc
import os
import sys

if __name__ == '__main__':
    gc.disable()  # collecting would walk every cached pit again and again
    sys.path += sys.argv[1].split(os.pathsep)

    # An import statement would pay for the very search that this module is there to avoid.
    path = os.path.join(os.path.dirname(__file__), 'quick_import.py')
    code = sys.modules['_frozen_importlib_external'].SourceFileLoader('_', path).get_code('_')
    exec(code, {'__name__': '__main__', '__file__': path})

    from fdd_hooks.clients import git_alias
    from fdd_hooks.gates.agent import interceptor

    git_alias.restore_environment()
    interceptor.serve(sys.argv[2])
    os._exit(0)  # tearing the interpreter down would add a tenth to the hook's time
