// `fdd generate` writes this file: commit it, and do not edit it.
//
// It hands OpenCode's events to fdd-hooks, which enforces the rules in .fdd/pits.
// The payloads and replies have the shape of Claude Code's hooks.
// OpenCode 1 calls `server`, at the end of this file, and OpenCode 2 calls `setup`.

import { spawn, spawnSync } from "node:child_process";
import process from "node:process";
import { isMainThread } from "node:worker_threads";

const ID = "fdd-hooks";
const TIMEOUT_MS = 120000;
const TOAST_MS = 20000;
const LAUNCH = "sh .fdd/launch.sh opencode";
// Git for Windows brings an sh, but leaves it off PATH.
const THROUGH_GIT = ["git", "-c", `alias.fdd-hook=!${LAUNCH}`, "fdd-hook"];
const [PROGRAM, ...ARGUMENTS] =
  process.platform === "win32" ? THROUGH_GIT : LAUNCH.split(" ");

// As `spawnSync`, without blocking.
function run(program, args, options) {
  return new Promise((resolve) => {
    const child = spawn(program, args, options);
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (chunk) => {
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

function joined(...texts) {
  return texts.filter(Boolean).join("\n\n");
}

function faultMessage(error) {
  return `fdd could not check this step, so it goes ahead: ${error?.message}`;
}

// OpenCode takes any exception for a denial, so only a denial is thrown.
function guarded(hook, onFault) {
  return async (input, output) => {
    const denial = await hook(input, output).catch((error) =>
      onFault(faultMessage(error), input),
    );
    if (denial) {
      throw new Error(denial);
    }
  };
}

// What both versions share: the sessions, and the calls to the launcher.
function connect({ directory, worktree, parentOf }) {
  const sessions = new Map();
  const link = { sessions, shell: process.env.SHELL };

  // A sub-agent has a session of its own, but works in the turn of its `root`.
  link.sessionOf = async (id) => {
    if (!sessions.has(id)) {
      const parent = await parentOf(id);
      const root = parent ? (await link.sessionOf(parent)).root : id;
      sessions.set(id, sessions.get(id) ?? { id, root });
    }
    return sessions.get(id);
  };

  link.ask = async (hook, session, fields, start = run) => {
    const payload = {
      hook_event_name: hook,
      client: "opencode",
      session_id: session.root,
      agent_id: session.id === session.root ? undefined : session.id,
      cwd: directory,
      shell: link.shell,
    };
    const result = start(PROGRAM, [...ARGUMENTS, hook], {
      input: JSON.stringify({ ...payload, ...fields }),
      cwd: worktree,
      encoding: "utf8",
      timeout: TIMEOUT_MS,
      windowsHide: true,
    });
    const reply = parseReply(await result);
    return { ...reply, message: link.unlessRepeated(reply.message) };
  };

  link.unlessRepeated = (message) => {
    if (!message || message === link.lastMessage) {
      return undefined;
    }
    link.lastMessage = message;
    return message;
  };

  link.askAtPrompt = async (session, prompt) => {
    const isNew = !session.hasStarted;
    session.hasStarted = true;
    if (session.id !== session.root) {
      return isNew ? link.ask("SubagentStart", session) : {};
    }
    link.lastMessage = undefined;
    session.sentBack = undefined;
    const start = isNew ? await link.ask("SessionStart", session) : {};
    const fields = { prompt, joins_turn: Boolean(session.isBusy) };
    const reply = await link.ask("UserPromptSubmit", session, fields);
    return {
      deny: reply.deny,
      context: joined(start.context, reply.context),
      message: joined(start.message, reply.message, reply.deny),
    };
  };

  link.askAtEnd = async (session, fields, start) => {
    const state = { stop_hook_active: Boolean(session.sentBack), ...fields };
    const reply = await link.ask("Stop", session, state, start);
    session.sentBack = reply.deny ?? session.sentBack;
    return reply;
  };

  link.close = async () => {
    for (const session of sessions.values()) {
      if (session.hasStarted && session.id === session.root) {
        await link.ask("SessionEnd", session);
      }
    }
  };

  return link;
}

async function server({ client, directory, worktree }) {
  const link = connect({ directory, worktree, parentOf });
  const settledReplies = new Set();

  async function parentOf(id) {
    const found = await client.session.get({ path: { id } }).catch(() => {});
    return found?.data?.parentID;
  }

  function show(message) {
    if (!message) {
      return;
    }
    // The terminal UI runs plugins in a worker. `opencode run` shows no toast.
    if (isMainThread) {
      process.stderr.write(`${message}\n`);
    }
    const body = { message, variant: "warning", duration: TOAST_MS };
    Promise.resolve()
      .then(() => client.tui.showToast({ body }))
      .catch(() => process.stderr.write(`${message}\n`));
  }

  async function ask(hook, sessionID, fields) {
    const session = await link.sessionOf(sessionID);
    const reply = await link.ask(hook, session, fields);
    show(reply.message);
    return reply;
  }

  async function onPrompt({ sessionID }, { message, parts }) {
    const session = await link.sessionOf(sessionID);
    const typed = parts.filter((part) => part.text && !part.synthetic);
    const prompt = typed.map((part) => part.text).join("\n");
    if (prompt === session.sentBack) {
      return;
    }
    const reply = await link.askAtPrompt(session, prompt);
    show(reply.message);
    if (reply.context) {
      parts.push({
        id: `prt_${ID}_${message.id}`,
        messageID: message.id,
        sessionID,
        type: "text",
        text: reply.context,
        synthetic: true,
      });
    }
    return reply.deny;
  }

  async function beforeTool({ sessionID, tool }, { args }) {
    const fields = { tool_name: tool, tool_input: args };
    const reply = await ask("PreToolUse", sessionID, fields);
    return reply.deny;
  }

  async function afterTool({ sessionID, tool, args }, result) {
    const reply = await ask("PostToolUse", sessionID, {
      tool_name: tool,
      tool_input: args,
      tool_response: {
        output: result?.output,
        exit: result?.metadata?.exit,
        is_error: !result || result.isError,
      },
    });
    const text = joined(reply.deny, reply.context);
    if (text && Array.isArray(result.content)) {
      // An MCP result. It is yet to be cut to size, from its end.
      result.content.unshift({ type: "text", text });
    } else if (text) {
      result.output += `\n\n${text}`;
    }
  }

  async function onCompaction({ sessionID }) {
    await ask("PreCompact", sessionID);
  }

  // OpenCode does not wait for an event's hook, and `opencode run` exits once the session is idle.
  // So this blocks, and its prompt joins the turn before that is over.
  async function onLastReply(session, info) {
    const reply = await link.askAtEnd(session, {}, spawnSync);
    show(reply.message);
    if (!reply.deny) {
      return;
    }
    const { agent, providerID, modelID, variant } = info;
    const parts = [{ type: "text", text: reply.deny }];
    const body = { agent, model: { providerID, modelID }, variant, parts };
    const path = { id: session.id };
    await client.session.prompt({ path, body, throwOnError: true });
  }

  function isLastReply(info) {
    const goesOn = [undefined, "tool-calls", "unknown"].includes(info?.finish);
    return !goesOn && !info.summary && !info.error;
  }

  async function onEvent({ event }) {
    const { sessionID, info, part, status } = event.properties ?? {};
    const session = link.sessions.get(sessionID);
    if (!session?.hasStarted || session.id !== session.root) {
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

  async function onConfig(config) {
    link.shell = config.shell ?? link.shell;
  }

  // A prompt whose hook inherits this was started by the agent. OpenCode 2 sets it by itself.
  async function onShell({ sessionID }, { env }) {
    if (sessionID) {
      env.OPENCODE_SESSION_ID = sessionID;
    }
  }

  function onFault(message) {
    show(link.unlessRepeated(message));
  }

  return {
    config: guarded(onConfig, onFault),
    event: guarded(onEvent, onFault),
    dispose: guarded(link.close, onFault),
    "shell.env": guarded(onShell, onFault),
    "chat.message": guarded(onPrompt, onFault),
    "tool.execute.before": guarded(beforeTool, onFault),
    "tool.execute.after": guarded(afterTool, onFault),
    "experimental.session.compacting": guarded(onCompaction, onFault),
  };
}

async function setup(ctx) {
  const { directory, project } = ctx.location;
  const link = connect({ directory, worktree: project.directory, parentOf });

  async function parentOf(sessionID) {
    const found = await ctx.session.get({ sessionID }).catch(() => {});
    return found?.parentID;
  }

  // There are no toasts. The model reads a synthetic message, and the person sees its description.
  async function tell(sessionID, { context, message }) {
    const isNews = message && !context?.includes(message);
    const text = joined(context, isNews && `Tell the user: ${message}`);
    if (text) {
      const description = message || undefined;
      const note = { sessionID, text, description, resume: false };
      await ctx.session.synthetic(note);
    }
  }

  async function onPrompt({ sessionID, prompt }) {
    const session = await link.sessionOf(sessionID);
    const reply = await link.askAtPrompt(session, prompt.text);
    await tell(sessionID, reply);
    return reply.deny;
  }

  async function beforeTool({ sessionID, tool, input }) {
    const session = await link.sessionOf(sessionID);
    const fields = { tool_name: tool, tool_input: input };
    const reply = await link.ask("PreToolUse", session, fields);
    await tell(sessionID, reply).catch(() => {}); // the denial must stand
    return reply.deny;
  }

  async function afterTool({ sessionID, tool, input, status, result }) {
    const session = await link.sessionOf(sessionID);
    const parts = [result?.content ?? []].flat();
    const reply = await link.ask("PostToolUse", session, {
      tool_name: tool,
      tool_input: input,
      tool_response: {
        output: joined(...parts.map((part) => part.text)),
        exit: result?.metadata?.exit,
        is_error: status !== "completed",
        is_running: result?.metadata?.status === "running",
      },
    });
    const context = joined(reply.deny, reply.context);
    await tell(sessionID, { context, message: reply.message });
  }

  async function onCompaction({ sessionID }) {
    await link.ask("PreCompact", await link.sessionOf(sessionID));
  }

  async function onShell({ shell }) {
    link.shell = shell;
  }

  // Any message from here sends the agent back, so one for the person waits for the turn's end.
  async function onIdle({ sessionID, background = [] }) {
    const session = await link.sessionOf(sessionID);
    if (session.id !== session.root) {
      return;
    }
    const fields = { has_background_work: background.length > 0 };
    const reply = await link
      .askAtEnd(session, fields)
      .catch((error) => ({
        message: link.unlessRepeated(faultMessage(error)),
      }));
    if (reply.deny) {
      await tell(sessionID, { context: reply.deny, message: reply.message });
    } else {
      session.lastWord = reply.message;
    }
  }

  async function followTurns() {
    for await (const { type, data } of ctx.event.subscribe()) {
      const session = link.sessions.get(data?.sessionID);
      if (session && type.startsWith("session.execution.")) {
        session.isBusy = type === "session.execution.started";
        const message = session.lastWord;
        session.lastWord = undefined;
        await tell(session.id, { message }).catch(() => {});
      }
    }
  }

  async function onFault(fault, { sessionID } = {}) {
    const message = link.unlessRepeated(fault);
    await tell(sessionID, { message }).catch(() => {});
  }

  await ctx.tool.hook("execute.before", guarded(beforeTool, onFault));
  await ctx.tool.hook("execute.after", guarded(afterTool, onFault));
  await ctx.shell.hook("create.before", onShell);
  await ctx.session.hook("prompt", guarded(onPrompt, onFault));
  await ctx.session.hook("compaction", guarded(onCompaction, onFault));
  await ctx.session.hook("experimental.idle", guarded(onIdle, onFault));
  followTurns().catch(() => {}); // it ends when OpenCode does
  return guarded(link.close, onFault);
}

export default { id: ID, server, setup };
