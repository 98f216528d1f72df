"""The agent gate's features. Each is a module or a package beside this file.

A feature declares the steps that it must see, and is imported only for those:

    watches(book)          yields a `screen.Watch` for each
    guarded_globs(book)    optional: where a line such as `rm -r` must be followed file by file

It has any of the HANDLERS, which take the `HookContext`. A handler must be right for any step:
with FDD_JUDGE_ALL=1 it gets them all.
"""

# In the order in which their handlers run.
NAMES = (
    'judge',
    'pushes',
    'self_guard',
    'start_folder',
    'trust',
    'doubts',
    'person',
    'confirm',
    'instructions',
    'briefing',
    'sandbox',
    'order',
    'linter_runs',
    'own_files',
    'turn',
    'asked',  # after `turn`, which judges an interrupted turn by the prompt that started it
    'consent',
    'implied_calls',
    'broken_pits',
    'scripts',
    'log',
    'notes',
)

# In the order in which they run.
HANDLERS = (
    'before_call',
    'after_call',
    'sub_agent_starts',
    'between_calls',  # at every other event: a session's start or end, a prompt, a turn's end
    'after_judging',  # at any event, with the verdict of both the team's and the personal pits
    'find_answers',  # only if that is `ask`: take out the questions that the person has answered
    'put_questions',  # only if either level has some left
    'before_reply',  # at any event, when the verdict is final
    'call_goes_ahead',  # last, before a call that is not denied
)
