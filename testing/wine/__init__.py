"""Windows under wine, with stand-ins for Git for Windows. `testing/windows` starts it."""
