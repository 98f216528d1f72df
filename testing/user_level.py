"""Play an agent's session against a user-level hook."""

from __future__ import annotations

import json
import re
from pathlib import Path

from fdd_hooks import clients
from fdd_hooks.gates.agent import interceptor
from testing.agent import Agent, Reply
from testing.repo import process_state


class UserLevel(Agent):
    """Sends each payload to the hook in the user's own config."""

    LEVEL = 'user'

    def send(self, event, **fields):
        payload = self.payload(event, **fields)
        if self.real:
            return self.send_bytes(json.dumps(payload).encode(), payload['hook_event_name'])
        config_of = f'{self.LEVEL}-{self.client.NAME}'
        with process_state(Path('/'), self._root_variable()):
            return Reply.of(interceptor.answer(payload, self.client, config_of))

    def _hook_command(self, event):
        config = Path(clients.user_config(self.client.NAME)).read_text()
        if self.client.NAME == 'opencode':
            return json.loads(re.search('LAUNCH = (".*")', config)[1])
        entries = json.loads(config)['hooks'][event]
        return entries[-1].get('hooks', entries)[-1]['command']


class TeamHook(UserLevel):
    LEVEL = 'user-team'


class PluginHook(UserLevel):
    LEVEL = 'user-plugin'


class Plugin(Agent):
    """Sends each payload to the command in the plugin's own hook file."""

    def __init__(self, repo, checkout, client='claude', session='s1', **env):
        super().__init__(repo, client, session, real=True)
        self.checkout = checkout
        self.env = env

    def _hook_command(self, event):
        name = {'gemini': 'hooks/hooks.json'}.get(self.client.NAME)
        hooks = json.loads(
            (self.checkout / (name or f'plugin/{self.client.NAME}.json')).read_text()
        )
        [entry] = hooks['hooks'][event]
        [handler] = entry.get('hooks', [entry])
        return handler['command'].replace('${extensionPath}', str(self.checkout))

    def _root_variable(self):
        return super()._root_variable() | {'CLAUDE_PLUGIN_ROOT': str(self.checkout), **self.env}
