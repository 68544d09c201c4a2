// The server's replies, for the JSDoc of the modules. Nothing loads this file.

interface Key { source: string; session_id: string }
interface CLI { source: string; name: string; glyph: string; color: number }

interface Row extends Key {
  name: string; title: string; project: string; branch?: string
  created: number; updated: number; revision: string
  state: string; stop?: string; archived?: boolean
  parent_id?: string; origin?: Key & { alias_code?: string }; continued_as?: Key & { alias_code?: string }
}

interface Handoff extends Key {
  id: number; created_at: string; title: string; alias_code: string
  status: "pending" | "acknowledged" | "expired"; require_ack: boolean
  target_cli?: string; target_session_id?: string; folder?: string
  done: string[] | null; pending: string[] | null; blocked: string[] | null; derived?: string[]
  ack?: Key & { at: string; note?: string }; ack_by?: string
}

interface Board { clis: CLI[]; sessions: Row[]; handoffs: Handoff[]; inbox_error?: string }
interface Overlap { path: string; sessions: Key[] }
interface Hit extends Key { name: string; title: string; turn: number; role: string; tool?: string; time: string; parts: string[] }

interface Quote { turn: number; text: string; note?: string; from?: string }
interface Task { text: string; status: string }
interface Check { command: string; turn: number; result: string; errors?: string[]; edits_after: number; passed_later_at?: number }
interface ChangedFile {
  path: string; change: string; from?: string; edits: number; turn: number
  transient?: boolean; commit?: string; uncommitted?: boolean; since?: string
}

interface Digest {
  turns: number; goal: string; goal_turn: number; goal_from?: string; latest_request?: Quote; last_words?: Quote
  rules: Quote[] | null; requests: Quote[] | null; findings: Quote[] | null; background: Quote[] | null; dropped: Quote[] | null
  files: ChangedFile[] | null; checks: Check[] | null; tasks: Task[] | null
}

interface Overview {
  session: Row; cwd: string; folder: string; model: string; status: string; digest: Digest; markdown: string
  commands: { label: string; line: string }[]; warnings: string[]
}

interface Tool {
  name: string; kind: string; status: string; subject: string; exit?: number
  input: string; output: string; diff?: string; feedback?: string
  changes?: { path: string }[]; tasks?: Task[]; choices?: { question: string; answer: string }[]
}

interface Turn { turn: number; role: string; time: string; text: string; tools: Tool[]; mid_turn?: boolean; images?: number; note?: boolean; cut?: boolean }
interface TurnPage { total: number; turns: Turn[] }

/** What fills the page below the bar. It is drawn again whenever the address or the board changes. */
interface View { node: HTMLElement; draw(params: URLSearchParams): void }

type Child = Node | string | number | false | null | undefined | Child[]
