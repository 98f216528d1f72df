"""Doctor: the commit gate and the CI gate, each probed the way that it really runs."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator

from fdd_hooks.gates import switches
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, hook_ids, hook_install, managers, precommit_config
from fdd_hooks.setup.doctor import ci_jobs, probe
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.setup.git_hooks import COMMIT, MERGE, MESSAGE, Hook
from fdd_hooks.setup.managers.results import Unreached, Wiring
from fdd_hooks.setup.precommit_config import check as precommit_check
from fdd_hooks.setup.precommit_config import edit as precommit_edit
from fdd_hooks.setup.precommit_config.edit import RunnerConfig
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError

_SUBJECTS = {COMMIT: 'commit', MERGE: 'merge', MESSAGE: 'message'}


def examine(book: Rulebook, *, has_message_pits: bool) -> Iterator[Diagnosis]:
    checkout = book.checkout
    try:
        configs = precommit_edit.open_all(checkout)
    except FddError as error:
        yield Diagnosis('FAIL', 'pre-commit', 'its config is broken', str(error))
        return
    for config in configs:
        if not config.ids():
            finding = f'{config.path} lists none of our hook ids, so it checks no commit, nor CI'
            yield Diagnosis('FAIL', 'pre-commit', finding, 'Run `fdd init`.')
            return
    prober = _Prober(checkout, configs)
    commit = prober.stage(COMMIT)
    yield commit
    if commit.level != 'FAIL':  # otherwise the same fault would be named three times
        merge = prober.stage(MERGE)
        if merge.level == 'FAIL':
            merge = merge._replace(level='warn')
        yield merge
        if has_message_pits:
            yield prober.stage(MESSAGE)
    ci = prober.ci_run()
    if ci.level == 'ok':
        yield from ci_jobs.examine(book, configs[0].runner, ci)
    else:
        yield ci
    if ids := configs[-1].ids_on_pre_commit_ci():
        finding = f'pre-commit.ci would run {", ".join(ids)}, but has no history to judge'
        yield Diagnosis('warn', 'ci', finding, 'Run `fdd init`, which adds that to `ci.skip`.')


class _Prober:
    def __init__(self, checkout: Checkout, configs: list[RunnerConfig]) -> None:
        self.checkout = checkout
        self.config = configs[0]
        self.ids = set(self.config.ids())
        values = [precommit_config.read(checkout, config.path) or {} for config in configs]
        self.stops_early = 'fail_fast' in str(values)  # at the top, or on any hook
        listed = {hook_id for value in values for hook_id in precommit_config.all_ids(value)}
        others = sorted(listed - {hook_ids.ALL, *hook_ids.SPLIT})
        nested = [f'{os.path.dirname(path)}/' for path in precommit_config.nested(checkout)]
        self.settings = {
            'SKIP': ','.join(others),
            'PREK_SKIP': ','.join(others + nested),
        }

    def stage(self, name: str) -> Diagnosis:
        try:
            verdict = self._git_hook(Hook(git_hooks.folder(self.checkout), name))
            if verdict.level != 'FAIL':
                self._check_survives_install(name)
        except Unreached as fault:
            return Diagnosis('FAIL', _SUBJECTS[name], fault.finding, fault.advice)
        except FddError as error:
            finding = "your hook manager's config is broken"
            return Diagnosis('FAIL', _SUBJECTS[name], finding, str(error))
        return verdict

    def ci_run(self) -> Diagnosis:
        runner = [sys.executable, '-m', 'pre_commit']
        if self.config.runner == 'prek':
            runner = [precommit_check.find_prek(self.checkout) or 'prek']
        argv = [*runner, 'run', '--all-files', '--config', self.config.path]
        answer = probe.send(self.checkout, argv, self.settings)
        flag = precommit_config.config_flag(self.checkout)
        how = f'`{self.config.runner} run --all-files{flag}`'
        return self._judge('ci', how, answer, expects_all=True)

    def _git_hook(self, hook: Hook) -> Diagnosis:
        route = hook_install.route(self.checkout, hook)
        owner = managers.owner(self.checkout, hook).NAME
        for variable, manager in switches.hooks_off(os.environ).items():
            if manager == owner:
                finding = f'{variable}={os.environ[variable]} switches our hook off'
                raise Unreached(finding, f'Run `unset {variable}`.')
        argv = list(route.argv)
        if os.name == 'nt' and argv[0] == hook.started:
            argv.insert(0, 'sh')
        with tempfile.TemporaryDirectory() as scratch:
            if hook.name == MESSAGE:
                argv.append(os.path.join(scratch, 'COMMIT_EDITMSG'))
                files.write(argv[-1], b'A probe from fdd doctor\n')
            answer = probe.send(self.checkout, argv, self.settings)
        # The launcher reads only a config in the root, and otherwise runs fdd-all.
        reads_config = hook.runner() is not None or self.config.path in precommit_config.ROOT_NAMES
        expects_all = hook.name == COMMIT and route.runs_listed_ids and reads_config
        verdict = self._judge(_SUBJECTS[hook.name], route.shown, answer, expects_all=expects_all)
        if verdict.level == 'ok' and route.doubt:
            return verdict._replace(level='warn', advice=route.doubt)
        return verdict

    def _check_survives_install(self, stage: str) -> None:
        for manager, config in managers.in_use(self.checkout):
            wiring = Wiring()
            manager.wire(self.checkout, config, stage, wiring)
            if wiring.changes or wiring.left_to_do:
                raise Unreached(
                    f'the git hook works here, but {config} lacks our `{stage}` call, '
                    'so a hook installed from it will not',
                    '\n'.join(wiring.left_to_do) or 'Run `fdd init`.',
                )

    def _judge(
        self, subject: str, how: str, answer: probe.Answer, *, expects_all: bool
    ) -> Diagnosis:
        silent = ', '.join(sorted(self.ids - answer.hook_ids()))
        for variable in switches.SKIP_LISTS:
            if skipped := switches.skipped_ids(os.environ, (variable,)) & self.ids:
                finding = f'{variable} switches off {", ".join(sorted(skipped))}'
                return Diagnosis('FAIL', subject, finding, f'Run `unset {variable}`.')
        if not answer.arrived() and answer.code:
            advice = f'{answer.last_words()}Fix that, or run `fdd init`.'
            return Diagnosis('FAIL', subject, f'{how} failed before it reached us', advice)
        if not answer.arrived() or (silent and expects_all and not self.stops_early):
            advice = (
                f'See that `stages`, `always_run` and `entry` in {self.config.path} let it run.'
            )
            return Diagnosis('FAIL', subject, f'{how} did not run {silent}', advice)
        if not answer.code:
            advice = 'Have the hook exit with the code of the command that checks the pits.'
            return Diagnosis('FAIL', subject, f'{how} passes although our hook failed', advice)
        return Diagnosis('ok', subject, f'{how} stopped a probe')
