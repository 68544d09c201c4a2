// Stands in for hooks: it tells commands which session runs them, announces the
// alias and waiting handoffs, and runs chat commands from their raw words.
import { execFile } from "node:child_process"

const program = "PROGRAM"

// A fault gives an empty reply, so that it never breaks the session.
const hook = (event, payload, timeout) =>
  new Promise((resolve) => {
    const child = execFile(program, ["hook", event, "--source", "opencode"], { timeout }, (_, output) => {
      try {
        const reply = JSON.parse(output)
        resolve({ notice: reply.systemMessage, context: reply.hookSpecificOutput?.additionalContext })
      } catch {
        resolve({})
      }
    })
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload))
  }).catch(() => ({}))

// Version 1 of OpenCode calls this.
const server = async ({ client, directory }) => {
  const started = new Map()
  const start = (id) => {
    if (!started.has(id)) {
      const reply = hook("session-start", { session_id: id, cwd: directory }, 10_000)
      reply.then(({ notice }) => notice && client.tui.showToast({ body: { message: notice, variant: "info" } })).catch(() => {})
      started.set(id, reply)
    }
    return started.get(id)
  }
  return {
    event: async ({ event }) => {
      const created = event.type === "session.created" && event.properties.info
      if (created?.parentID) started.set(created.id, Promise.resolve({})) // a subagent
    },
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.SESSION_ABSORB_OPENCODE_SESSION = sessionID
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const { context } = sessionID ? await start(sessionID) : {}
      if (context) output.system.push(context)
    },
    "command.execute.before": async ({ command, sessionID, arguments: words }, output) => {
      const { context } = await hook("prompt", { session_id: sessionID, cwd: directory, prompt: `/${command} ${words}` }, 180_000)
      if (context) output.parts.push({ type: "text", text: context, synthetic: true })
    },
  }
}

// Our commands expand to a heading, a body and then the user's words.
const ourCommand = /^# (\/\S+), a command of session-absorb\n[^]*?\nThe user's words:([^]*)$/

// Version 2 calls this. So does version 1, with a context that has no session hooks.
const setup = async (ctx) => {
  if (!ctx.session?.hook) return
  const sessions = new Map()
  const open = async (id) => {
    const info = await ctx.session.get({ sessionID: id })
    if (info.parentID) return {} // a subagent
    const payload = { session_id: id, cwd: info.location.directory }
    const { context } = await hook("session-start", payload, 10_000)
    return { payload, context }
  }
  const start = (id) => {
    if (!sessions.has(id)) sessions.set(id, open(id).catch(() => ({})))
    return sessions.get(id)
  }
  await ctx.session.hook("context", async ({ sessionID, system }) => {
    const { context } = await start(sessionID)
    if (context) system.push({ type: "text", text: context })
  })
  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    const [, command, words] = ourCommand.exec(prompt.text) ?? []
    const { payload } = command ? await start(sessionID) : {}
    if (!payload) return
    const { context } = await hook("prompt", { ...payload, prompt: `${command} ${words.trim()}` }, 180_000)
    if (context) await ctx.session.synthetic({ sessionID, text: context, resume: false }).catch(() => {})
  })
}

export default { id: "session-absorb", server, setup }
