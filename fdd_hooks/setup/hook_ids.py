"""Our pre-commit hook ids, and the settings of each. A kind's follow from what it declares."""

from __future__ import annotations

from fdd_hooks import kinds

ALL = 'fdd-all'
VALIDATE = 'fdd-validate'
GENERATE = 'fdd-generate'
KINDS = {kinds.hook_id(name): name for name in kinds.NAMES}
SPLIT = (*KINDS, VALIDATE, GENERATE)  # together, these do the work of fdd-all

_NAMES = {ALL: 'fdd', VALIDATE: 'fdd pits and config', GENERATE: 'fdd agent configs'}
_DESCRIPTIONS = {
    ALL: 'The work of every other id at the cost of one. Honours SKIP of any of them.',
    VALIDATE: 'Checks every pit, its examples and the config.',
    GENERATE: 'Rewrites stale agent configs, and fails when it did.',
}


def description(hook_id: str) -> str:
    return _DESCRIPTIONS.get(hook_id) or kinds.get(KINDS[hook_id]).summary


def reads(fact: str, hook_id: str) -> bool:
    if hook_id in KINDS:
        return kinds.may_need(KINDS[hook_id], fact)
    return hook_id == ALL


def settings(hook_id: str, command: str, language: str) -> dict[str, object]:
    """An entry for the manifest or for a local hook. `command` starts fdd-hooks."""
    entry: dict[str, object] = {
        'id': hook_id,
        'name': _NAMES.get(hook_id) or f'fdd {kinds.get(KINDS[hook_id]).title}',
        'entry': f'{command} hook {hook_id}',
        'language': language,
        'always_run': True,  # a commit that only deletes files hands a hook no names
        'verbose': True,  # pre-commit would drop the warnings of a hook that passes
    }
    if reads('files', hook_id) or reads('messages', hook_id):
        entry['require_serial'] = True  # one process judges the change, however many files it has
    else:
        entry['pass_filenames'] = False
    return entry | {'stages': stages(hook_id), 'minimum_pre_commit_version': '3.2.0'}


def stages(hook_id: str) -> list[str]:
    listed = ['pre-commit', 'pre-merge-commit']
    if reads('messages', hook_id):
        listed.append('commit-msg')
    if hook_id not in KINDS or 'ci' in kinds.get(KINDS[hook_id]).gates:
        listed.append('pre-push')
    return [*listed, 'manual']
