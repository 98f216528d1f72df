"""Doctor: the personal pits, and the user-level hooks that enforce them."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients import switches
from fdd_hooks.clients.config import Defect
from fdd_hooks.pits import personal
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.doctor import probe, user_hooks
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.setup.generated import user_level
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_SUBJECT = 'personal'
_REGENERATE = 'Run `fdd generate --user`.'


def examine(here: Checkout) -> Iterator[Diagnosis]:
    book = personal.load()
    if book:
        for problem in book.errors:
            yield Diagnosis('FAIL', _SUBJECT, str(problem), 'It is skipped until you fix it.')
        count = text.counted(len(book.live_pits), 'pit')
        yield Diagnosis('ok', _SUBJECT, f'{count} in {personal.shown(book.folder.root)}')
    verdicts = []
    for name in clients.NAMES:
        try:
            if user_level.is_set_up(name):
                verdicts.append(_examine_client(here, name))
        except FddError as error:
            finding = f'{clients.get(name).TITLE} cannot load its user-level hooks'
            verdicts.append(Diagnosis('FAIL', _SUBJECT, finding, str(error)))
    yield from verdicts
    if book and book.live_pits and not verdicts and not user_hooks.has_plugin(here):
        yield Diagnosis('warn', _SUBJECT, user_level.NOT_SET_UP)


def _examine_client(here: Checkout, name: str) -> Diagnosis:
    stale = user_level.stale_files(user_level.changes([name]))
    if stale.broken:
        finding = f'missing or stale: {", ".join(stale.broken)}'
        return Diagnosis('FAIL', _SUBJECT, finding, _REGENERATE)
    for switch in switches.find(name, here.root, is_user_level=True):
        finding = f'`{switch.setting}` in {switch.path} switches the user-level hooks off'
        return Diagnosis('FAIL', _SUBJECT, finding, switches.advice(switch))
    call = user_level.config(name).probe(user_level.read(name), here.root)
    if isinstance(call, Defect):
        return Diagnosis('warn' if call.is_warning else 'FAIL', _SUBJECT, call.finding, call.advice)
    answer = probe.send(here, call.argv, call.env, call.payload)
    hook = f'the hook in {personal.shown(clients.user_config(name))}'
    if answer.code == 0 and answer.mark in answer.out:
        if stale.outdated:
            return Diagnosis('warn', _SUBJECT, f'{hook} is of an earlier format', _REGENERATE)
        return Diagnosis('ok', _SUBJECT, f'{hook} denied a probe')
    return Diagnosis(
        'FAIL', _SUBJECT, f'{hook} let a probe pass', answer.last_words() + _REGENERATE
    )
