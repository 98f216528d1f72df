"""Set a repository up, from the folder of pits to the git hooks and the agents' configs."""

from __future__ import annotations

import glob
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

from fdd_hooks import clients, kinds
from fdd_hooks.pits import layout, rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import (
    git_hooks,
    git_version,
    hook_ids,
    hook_install,
    managers,
    plan,
    pointer,
    precommit_config,
    script_hooks,
)
from fdd_hooks.setup.ci import adding
from fdd_hooks.setup.generated import agent_config, generator, launcher
from fdd_hooks.setup.precommit_config import edit as precommit_edit
from fdd_hooks.setup.precommit_config import extras, source
from fdd_hooks.setup.precommit_config.edit import RunnerConfig
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError


@dataclass
class InitReport:
    written: list[str] = field(default_factory=list)  # the team's files, from the root
    hooks: list[str] = field(default_factory=list)  # this clone's own git hooks
    notes: list[str] = field(default_factory=list)
    left_to_do: list[str] = field(default_factory=list)  # a gate is not live until these are done
    choices: list[str] = field(default_factory=list)  # which agents were picked, and why
    has_pits: bool = False


def set_up(
    checkout: Checkout,
    *,
    split: bool,
    repo: str | None,
    rev: str | None,
    named_agents: Sequence[str] | None,
    ci: str | None = None,
) -> InitReport:
    git_version.require(checkout)
    pits = rulebook.load(checkout).pits
    report = InitReport(has_pits=bool(pits))
    configs = precommit_edit.open_all(checkout)
    listed_source = next(filter(None, map(RunnerConfig.source, configs)), None)
    chosen = source.choose(checkout, repo, rev, listed_source)
    if not listed_source and not repo and chosen != source.LOCAL:
        report.choices.append(
            f'Pinning {chosen.rev[:12]} of {chosen.repo}, which this copy came from. '
            'Each clone installs that by itself.'
        )
    needs_messages = 'messages' in kinds.needs(trigger for pit in pits for trigger in pit.triggers)
    agents = list(dict.fromkeys(named_agents or _agents_in_use(checkout, report)))
    agent_config.prepare(checkout, agents)
    changes = _starter_files(checkout) | generator.changes(checkout, agents)
    for config in configs:
        _list_ids(config, chosen, split, report)
        _skip_on_pre_commit_ci(config, report)
        if needs_messages:
            changes |= config.install_message_stage()
        changes |= config.changes()
    wiring = hook_install.prepare(checkout)
    changes |= wiring.changes

    generator.apply(checkout, changes)
    changes |= extras.add_to_hooks(rulebook.load(checkout))
    pointer.refresh(checkout)
    hook_install.connect(checkout, wiring)

    if ci:
        changes |= _add_job(checkout, ci, report)

    report.written = list(changes)
    report.hooks = [git_hooks.shown(checkout, path) for path in wiring.hooks]
    report.left_to_do = list(dict.fromkeys(wiring.left_to_do + report.left_to_do))
    report.notes = list(dict.fromkeys(filter(None, report.notes + wiring.notes)))
    report.notes += generator.trust_notes(changes)
    report.notes += script_hooks.trust_all(rulebook.load(checkout))
    report.notes += fdd_cli_leftovers(checkout) + ignored_files(checkout, agents)
    return report


def enable_message_stage(checkout: Checkout) -> list[str]:
    """Have commit messages checked here and for teammates; name the team's files that changed.

    Does nothing in a repository whose config lists no id that checks messages.
    """
    listed = precommit_config.listed_ids(checkout) or set()
    if not any(hook_ids.reads('messages', hook_id) for hook_id in listed):
        return []
    changes: plan.Plan = {}
    for config in precommit_edit.open_all(checkout):
        changes |= config.install_message_stage()
        changes |= config.changes()
    if managers.checks_messages(checkout):
        plan.apply(checkout, changes)
        return list(changes)
    wiring = hook_install.prepare(checkout, (git_hooks.MESSAGE,))
    changes |= wiring.changes
    if not launcher.is_outdated(checkout):
        changes = launcher.changes(checkout, launcher.left_behind(checkout)) | changes
    plan.apply(checkout, changes)
    hook_install.connect(checkout, wiring, (git_hooks.MESSAGE,))
    return list(changes)


def fdd_cli_leftovers(checkout: Checkout) -> list[str]:
    return [note for client in clients.get_all() for note in _fdd_cli_leftovers(checkout, client)]


def _fdd_cli_leftovers(checkout: Checkout, client: clients.Client) -> list[str]:
    prefix = client.FDD_CLI_HOOKS
    if prefix is None:
        return []
    scripts = sorted(glob.glob(f'{prefix}*.cjs', root_dir=checkout.root))
    steps = [
        f'delete the entries that run {prefix}* from {path}'
        for path in sorted(client.GUARDED_FILES)
        if prefix.encode() in (files.read(checkout.path(path)) or b'')
    ]
    if scripts:
        steps.append(f'run `rm {shlex.join(scripts)}`')
    if not steps:
        return []
    return [
        f"fdd-cli's hooks are still here. They repeat ours and skip {client.TITLE}'s permission "
        f'prompts. To remove them, {", then ".join(steps)}.'
    ]


def ignored_files(checkout: Checkout, agents: Sequence[str]) -> list[str]:
    shared = [launcher.PATH, launcher.INSTALLER, precommit_config.name(checkout)]
    shared += [clients.get(name).CONFIG for name in agents]
    ignored = git.ignored(checkout.root, shared)
    return [
        f'git ignores {path}, so your team will not get it. Run `git add -f {path}`.'
        for path in shared
        if path in ignored
    ]


def _agents_in_use(checkout: Checkout, report: InitReport) -> list[str]:
    """A team's earlier choice stands, so that a teammate's run changes no file."""
    found = {name: path for name in clients.NAMES if (path := telltale(checkout, name))}
    agents = generator.set_up_agents(checkout)
    is_first_run = not agents
    for name, path in found.items():
        if name in agents:
            continue
        title, command = clients.get(name).TITLE, f'`fdd generate --agent {name}`'
        if not is_first_run:
            report.notes.append(f'Found {path}. To set up {title} too, run {command}.')
        elif name != clients.DEFAULT and (obstacle := _obstacle(checkout, name)):
            report.notes.append(
                f'{title} is left out until you fix this and run {command}: {obstacle}'
            )
        else:
            agents.append(name)
            report.choices.append(f'Setting up {title}, since the repository has {path}.')
    if agents:
        return agents
    title = clients.get(clients.DEFAULT).TITLE
    report.choices.append(f'Setting up {title}, the default. For another agent, use --agent.')
    return [clients.DEFAULT]


def telltale(checkout: Checkout, name: str) -> str | None:
    for pattern in clients.get(name).TELLTALES:
        if paths := glob.glob(pattern, root_dir=checkout.root):
            return min(paths)
    return None


def _obstacle(checkout: Checkout, name: str) -> str | None:
    """An agent that nobody asked for must not stop the rest of the set-up."""
    try:
        for path in generator.changes(checkout, [name]):
            checkout.path_to_write(path)
    except FddError as error:
        return str(error)
    return None


def _list_ids(config: RunnerConfig, chosen: source.Source, split: bool, report: InitReport) -> None:
    listed, before = config.ids(), config.source()
    if before not in (None, chosen):
        config.move_to(chosen)
    if split and hook_ids.ALL in listed:
        report.notes.append(
            f'{config.path} lists fdd-all, which does the work of every id. '
            'To split it, delete that entry and run this again.'
        )
    elif split:
        if missing := [each for each in hook_ids.SPLIT if each not in listed]:
            config.add_ids(missing, chosen)
    elif not listed:
        config.add_ids([hook_ids.ALL], chosen)
    if not listed and not config.has_others_at(git_hooks.MERGE):
        config.install_by_default((git_hooks.COMMIT, git_hooks.MERGE))
    if not listed and config.path not in precommit_config.ROOT_NAMES:
        report.notes.append(
            f'Your git hook reads {config.path}, so our ids are there. '
            f'Teammates and CI must give {config.runner} `-c {shlex.quote(config.path)}` too.'
        )
    if before is None and chosen == source.LOCAL:
        report.notes.append(
            'The hook is a local one, so teammates and CI must install fdd-hooks too. Until they '
            'do, no pit stops an agent in a fresh clone or on a cloud machine. With '
            '`fdd init --repo URL`, each clone installs it by itself.'
        )
    elif before != chosen and chosen.repo.startswith(('file:', '/', '.')):
        report.notes.append(
            f'Only this machine has {chosen.repo}. For a team, run `fdd init --repo URL`.'
        )


def _skip_on_pre_commit_ci(config: RunnerConfig, report: InitReport) -> None:
    if config.ids_on_pre_commit_ci():
        config.skip_on_pre_commit_ci()
        report.notes.append(
            'pre-commit.ci has no history to judge, so `ci.skip` now lists our ids. '
            'For a CI job of your own, run `fdd init --ci github`.'
        )


def _add_job(checkout: Checkout, service: str, report: InitReport) -> plan.Plan:
    """It reads the configs as they now are. A CI file that is broken does not undo the rest."""
    try:
        addition = adding.prepare(rulebook.load(checkout), service)
        plan.apply(checkout, addition.changes)
    except FddError as error:
        report.left_to_do.append(f'No CI job was added. {error}')
        return {}
    report.notes += addition.notes
    report.left_to_do += addition.left_to_do
    return addition.changes


def _starter_files(checkout: Checkout) -> plan.Plan:
    starters: plan.Plan = {}
    if not glob.glob('.fdd/config.y*ml', root_dir=checkout.root):
        starters['.fdd/config.yaml'] = plan.template('config.yaml').encode()
    if not glob.glob('.fdd/pits/*', root_dir=checkout.root):
        starters[layout.PITS_README] = plan.template('pits-readme.md').encode()
    return starters
