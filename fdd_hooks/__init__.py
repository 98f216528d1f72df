"""fdd-hooks. Its modules are private: use the command line, the hook ids and the files."""

__version__ = '0.3.0'
