"""What each program does when the interpreter comes to it."""
