"""PowerShell, as a second dialect of the shell reader."""
