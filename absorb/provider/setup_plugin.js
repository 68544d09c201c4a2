import { execFile } from "node:child_process"

const program = "PROGRAM"
const editTools = "EDIT_TOOLS".split("|")

// A fault gives an empty reply, so that it never breaks the session.
const hook = (event, payload) =>
  new Promise((resolve) => {
    const timeout = event === "prompt" ? 180_000 : 10_000
    const child = execFile(program, ["hook", event, "--source", "SOURCE"], { timeout }, (_, output) => {
      try {
        const reply = JSON.parse(output)
        resolve({ notice: reply.systemMessage, context: reply.hookSpecificOutput?.additionalContext })
      } catch {
        resolve({})
      }
    })
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload))
  }).catch(() => ({}))
