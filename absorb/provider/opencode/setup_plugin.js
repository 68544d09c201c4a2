// Stands in for hooks: it tells commands which session runs them, passes on the
// notices of session-absorb, and runs chat commands from their raw words.
// It follows the start that all plugins share, which defines hook and editTools.

// Our commands expand to a heading, a body and then the user's words.
const ourCommand = /^# (\/\S+), a command of session-absorb\n[^]*?\nThe user's words:([^]*)$/

// A session keeps what its model has been told, since system text is not stored.
// A subagent's has its parent's id, and reports only its edits.
const openSession = ({ id, parentID, cwd }, show) => {
  const call = async (event, fields) => {
    const { notice, context } = await hook(event, { session_id: parentID ?? id, cwd, ...fields })
    if (notice) show(notice)
    return context
  }
  let told = parentID ? [] : [call("session-start")]
  let compacted = false
  return {
    command: (prompt) => call("prompt", { prompt }),
    prompt: async (prompt) => {
      if (parentID) return
      await told[0]
      const context = await call("prompt", { prompt })
      if (context) told.push(context)
    },
    edit: (tool, input) => call("edit", { tool_name: tool, tool_input: input }),
    markCompacted: () => {
      compacted = !parentID
    },
    systemTexts: async () => {
      if (compacted) told = [call("session-start", { source: "compact" })]
      compacted = false
      return (await Promise.all(told)).filter(Boolean)
    },
  }
}

// Version 1 of OpenCode calls this.
const server = async ({ client, directory }) => {
  const show = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {})
  const sessions = new Map()
  const session = (id, parentID) => {
    if (!sessions.has(id)) sessions.set(id, openSession({ id, parentID, cwd: directory }, show))
    return sessions.get(id)
  }
  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) session(properties.info.id, properties.info.parentID)
      if (type === "session.compacted") session(properties.sessionID).markCompacted()
    },
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.SESSION_ABSORB_OPENCODE_SESSION = sessionID
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (sessionID) output.system.push(...(await session(sessionID).systemTexts()))
    },
    "command.execute.before": async ({ command, sessionID, arguments: words }, output) => {
      const context = await session(sessionID).command(`/${command} ${words}`)
      if (context) output.parts.push({ type: "text", text: context, synthetic: true })
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const text = parts.find((part) => part.type === "text" && !part.synthetic)?.text
      if (text && !ourCommand.test(text)) await session(sessionID).prompt(text)
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const context = editTools.includes(tool) && (await session(sessionID).edit(tool, args))
      if (context) output.output += `\n\n${context}`
    },
  }
}

// Version 2 calls this. So does version 1, with a context that has no session hooks.
const setup = async (ctx) => {
  if (!ctx.session?.hook) return
  const sessions = new Map()
  const open = async (id) => {
    const info = await ctx.session.get({ sessionID: id })
    return openSession({ id, parentID: info.parentID, cwd: info.location.directory }, () => {})
  }
  const session = (id) => {
    if (!sessions.has(id)) sessions.set(id, open(id).catch(() => undefined))
    return sessions.get(id)
  }
  await ctx.session.hook("context", async ({ sessionID, system }) => {
    const texts = (await (await session(sessionID))?.systemTexts()) ?? []
    system.push(...texts.map((text) => ({ type: "text", text })))
  })
  await ctx.session.hook("compaction", async ({ sessionID }) => (await session(sessionID))?.markCompacted())
  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    const current = await session(sessionID)
    const [, command, words] = ourCommand.exec(prompt.text) ?? []
    if (!command) return current?.prompt(prompt.text)
    const context = await current?.command(`${command} ${words.trim()}`)
    if (context) await ctx.session.synthetic({ sessionID, text: context, resume: false }).catch(() => {})
  })
  await ctx.tool.hook("execute.after", async ({ tool, sessionID, input, result }) => {
    if (!editTools.includes(tool) || !Array.isArray(result?.content)) return
    const context = await (await session(sessionID))?.edit(tool, input)
    if (context) result.content.push({ type: "text", text: context })
  })
}

export default { id: "session-absorb", server, setup }
