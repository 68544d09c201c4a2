// Stands in for hooks: it tells "!" commands which session runs them, passes on the
// notices of session-absorb, and runs chat commands from their raw words.
// It follows the start that all plugins share, which defines hook and editTools.

const sourceOf = (reason, session) => {
  if (reason === "new") return "clear"
  if (reason === "fork") return "fork"
  return session.getEntries().some((entry) => entry.type === "message") ? "resume" : "startup"
}

export default function (pi) {
  const call = async (event, ctx, fields) => {
    const { notice, context } = await hook(event, {
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile() ?? null,
      cwd: ctx.cwd,
      ...fields,
    })
    if (notice && ctx.hasUI) ctx.ui.notify(notice, "info")
    return context
  }
  const tell = (content, options) => {
    if (content) pi.sendMessage({ customType: "session-absorb", content, display: false }, options)
  }

  pi.on("session_start", async ({ reason }, ctx) => {
    process.env.PI_SESSION_ID = ctx.sessionManager.getSessionId()
    if (reason === "reload") return
    const source = sourceOf(reason, ctx.sessionManager)
    tell(await call("session-start", ctx, { source }), { deliverAs: "nextTurn" })
  })
  pi.on("session_compact", async (_, ctx) => {
    tell(await call("session-start", ctx, { source: "compact" }), { triggerTurn: false })
  })
  pi.on("input", async ({ text, source, streamingBehavior }, ctx) => {
    if (source === "extension") return
    tell(await call("prompt", ctx, { prompt: text }), { deliverAs: streamingBehavior ?? "nextTurn" })
  })
  pi.on("tool_result", async ({ toolName, input, content, isError }, ctx) => {
    if (isError || !editTools.includes(toolName)) return
    const text = await call("edit", ctx, { tool_name: toolName, tool_input: input })
    if (text) return { content: [...content, { type: "text", text }] }
  })
}
