// `fdd generate` writes this file: commit it, and do not edit it.
//
// It hands OpenCode's events to fdd-hooks, which enforces the rules in .fdd/pits.
// The payloads and replies have the shape of Claude Code's hooks.

import { spawn, spawnSync } from "node:child_process";
import process from "node:process";
import { isMainThread } from "node:worker_threads";

const TIMEOUT_MS = 120000;
const TOAST_MS = 20000;
const LAUNCH = "sh .fdd/launch.sh opencode";
// Git for Windows brings an sh, but leaves it off PATH.
const THROUGH_GIT = ["git", "-c", `alias.fdd-hook=!${LAUNCH}`, "fdd-hook"];
const [PROGRAM, ...ARGUMENTS] =
  process.platform === "win32" ? THROUGH_GIT : LAUNCH.split(" ");

// Resolves to what `spawnSync` would return.
function run(options) {
  return new Promise((resolve) => {
    const child = spawn(PROGRAM, ARGUMENTS, options);
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].on("data", (chunk) => {
        result[stream] += chunk;
      });
    }
    child.on("error", (error) => resolve({ error }));
    child.on("close", () => resolve(result));
    // After a timeout, a process that the launcher started may hold the pipes open.
    child.on("exit", (_code, signal) => signal && resolve({ signal }));
    child.stdin.on("error", () => child.stdin.destroy());
    child.stdin.end(options.input);
  });
}

function parseReply({ error, signal, stdout, stderr }) {
  if (signal) {
    throw new Error("fdd-hooks gave no answer in time.");
  }
  if (error) {
    throw error;
  }
  if (!stdout.startsWith("{")) {
    const advice = ".fdd/launch.sh is missing or damaged. Run `fdd generate`.";
    throw new Error(`${advice} ${stderr}`);
  }
  const reply = JSON.parse(stdout);
  const specific = reply.hookSpecificOutput ?? {};
  return {
    deny: specific.permissionDecisionReason ?? reply.reason,
    context: specific.additionalContext,
    message: reply.systemMessage,
  };
}

export const FddHooks = async ({ client, directory, worktree }) => {
  const sessions = new Map();
  const settledReplies = new Set();
  let shell = process.env.SHELL;
  let lastMessage;

  function show(message) {
    if (!message || message === lastMessage) {
      return;
    }
    lastMessage = message;
    // The terminal UI runs plugins in a worker. `opencode run` shows no toast.
    if (isMainThread) {
      process.stderr.write(`${message}\n`);
    }
    const body = { message, variant: "warning", duration: TOAST_MS };
    Promise.resolve()
      .then(() => client.tui.showToast({ body }))
      .catch(() => process.stderr.write(`${message}\n`));
  }

  function report(error) {
    show(`fdd could not check this step, so it goes ahead: ${error?.message}`);
  }

  // OpenCode takes any exception for a denial, so only a denial is thrown.
  function guarded(hook) {
    return async (input, output) => {
      const denial = await hook(input, output).catch(report);
      if (denial) {
        throw new Error(denial);
      }
    };
  }

  async function parentOf(id) {
    const found = await client.session.get({ path: { id } });
    return found.data.parentID;
  }

  // A sub-agent has a session of its own, but works in the turn of its `root`.
  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const parent = await parentOf(id).catch(() => undefined);
      const root = parent ? (await sessionOf(parent)).root : id;
      sessions.set(id, sessions.get(id) ?? { id, root });
    }
    return sessions.get(id);
  }

  function request(hook, { id, root }, fields) {
    const payload = {
      hook_event_name: hook,
      client: "opencode",
      session_id: root,
      agent_id: id === root ? undefined : id,
      cwd: directory,
      shell,
    };
    return {
      input: JSON.stringify({ ...payload, ...fields }),
      cwd: worktree,
      encoding: "utf8",
      timeout: TIMEOUT_MS,
      windowsHide: true,
    };
  }

  async function ask(hook, session, fields) {
    const reply = parseReply(await run(request(hook, session, fields)));
    show(reply.message);
    return reply;
  }

  async function onPrompt({ sessionID }, { message, parts }) {
    const session = await sessionOf(sessionID);
    const typed = parts.filter((part) => part.text && !part.synthetic);
    const prompt = typed.map((part) => part.text).join("\n");
    if (session.root !== sessionID || prompt === session.sentBack) {
      return;
    }
    lastMessage = undefined;
    session.sentBack = undefined;
    const replies = [];
    if (!session.hasStarted) {
      session.hasStarted = true;
      replies.push(await ask("SessionStart", session));
    }
    // A prompt that is typed in mid-turn, or that OpenCode wrote, starts no new turn.
    const fields = { prompt, is_notice: session.isBusy || !prompt };
    replies.push(await ask("UserPromptSubmit", session, fields));
    const texts = replies.map((reply) => reply.context).filter(Boolean);
    if (texts.length > 0) {
      parts.push({
        id: `prt_fdd_${message.id}`,
        messageID: message.id,
        sessionID,
        type: "text",
        text: texts.join("\n\n"),
        synthetic: true,
      });
    }
    const { deny } = replies.at(-1);
    show(deny);
    return deny;
  }

  async function beforeTool({ sessionID, tool }, { args }) {
    const session = await sessionOf(sessionID);
    const fields = { tool_name: tool, tool_input: args };
    const reply = await ask("PreToolUse", session, fields);
    return reply.deny;
  }

  async function afterTool({ sessionID, tool, args }, result) {
    const session = await sessionOf(sessionID);
    const reply = await ask("PostToolUse", session, {
      tool_name: tool,
      tool_input: args,
      tool_response: {
        output: result?.output,
        exit: result?.metadata?.exit,
        is_error: !result || result.isError,
      },
    });
    const text = [reply.deny, reply.context].filter(Boolean).join("\n\n");
    if (text && Array.isArray(result.content)) {
      // An MCP result. It is yet to be cut to size, from its end.
      result.content.unshift({ type: "text", text });
    } else if (text) {
      result.output += `\n\n${text}`;
    }
  }

  async function onCompaction({ sessionID }) {
    await ask("PreCompact", await sessionOf(sessionID));
  }

  // OpenCode does not wait for an event's hook, and `opencode run` exits once the session is idle.
  // So this blocks, and its prompt joins the turn before that is over.
  async function onLastReply(session, info) {
    const fields = { stop_hook_active: Boolean(session.sentBack) };
    const options = request("Stop", session, fields);
    const reply = parseReply(spawnSync(PROGRAM, ARGUMENTS, options));
    show(reply.message);
    if (!reply.deny) {
      return;
    }
    session.sentBack = reply.deny;
    const { agent, providerID, modelID, variant } = info;
    const parts = [{ type: "text", text: reply.deny }];
    const body = { agent, model: { providerID, modelID }, variant, parts };
    const path = { id: session.id };
    await client.session.prompt({ path, body, throwOnError: true });
  }

  async function onEvent({ event }) {
    const { sessionID, info, part, status } = event.properties ?? {};
    const session = sessions.get(sessionID);
    if (!session?.hasStarted) {
      return;
    }
    if (event.type === "session.status") {
      session.isBusy = status.type !== "idle";
    } else if (part?.type === "tool" && !part.metadata?.providerExecuted) {
      // Some providers say "stop" even of a reply that calls a tool.
      settledReplies.add(part.messageID);
    } else if (isLastReply(info) && !settledReplies.has(info.id)) {
      settledReplies.add(info.id);
      await onLastReply(session, info);
    }
  }

  async function onExit() {
    for (const session of sessions.values()) {
      if (session.hasStarted) {
        await ask("SessionEnd", session);
      }
    }
  }

  async function onConfig(config) {
    shell = config.shell ?? shell;
  }

  return {
    config: guarded(onConfig),
    event: guarded(onEvent),
    dispose: guarded(onExit),
    "chat.message": guarded(onPrompt),
    "tool.execute.before": guarded(beforeTool),
    "tool.execute.after": guarded(afterTool),
    "experimental.session.compacting": guarded(onCompaction),
  };
};

function isLastReply(info) {
  const goesOn = [undefined, "tool-calls", "unknown"].includes(info?.finish);
  return !goesOn && !info.summary && !info.error;
}
