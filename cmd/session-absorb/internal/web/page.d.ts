// The server's replies, and the types that the page's modules share. Nothing loads this file.

interface Key {
  source: string;
  session_id: string;
}
interface Related extends Key {
  alias_code?: string;
}
interface CLI {
  source: string;
  name: string;
  glyph: string;
  color: number;
}

interface Row extends Key {
  name: string;
  title: string;
  projects: string[];
  branch?: string;
  created: number;
  updated: number;
  revision: string;
  condition: string;
  stop_note?: string;
  is_open?: boolean;
  archived?: boolean;
  parent_id?: string;
  origin?: Related;
  continued_as?: Related;
  handover?: Handover;
}
interface Handover extends Key {
  kind: string;
  time: number;
}

interface Handoff extends Key {
  id: number;
  created_at: string;
  title: string;
  alias_code: string;
  status: "pending" | "acknowledged" | "expired";
  require_ack: boolean;
  target_cli?: string;
  target_session_id?: string;
  folder?: string;
  done: string[] | null;
  pending: string[] | null;
  blocked: string[] | null;
  derived?: string[];
  ack?: Ack;
  ack_by?: string;
}
interface Ack extends Key {
  at: string;
  note?: string;
}

interface Board {
  clis: CLI[];
  sessions: Row[];
  handoffs: Handoff[];
  is_update?: boolean;
  inbox_error?: string;
}

interface Task {
  text: string;
  status: string;
}
interface SharedFile {
  path: string;
  sessions: string[];
}

/** One thread of "sa status --json". */
interface ThreadStatus {
  session: Related & { cwd: string };
  requests: { text: string }[];
  failing_checks: { command: string }[];
  open_tasks: Task[];
  files: string[];
  shared_files: SharedFile[];
  outcomes_unknown?: boolean;
}

interface Hit extends Key {
  name: string;
  title: string;
  turn: number;
  role: string;
  tool?: string;
  subagent?: boolean;
  time: string;
  parts: string[];
}

interface DigestLine {
  turn: number;
  text: string;
  role?: string;
  speaker?: string;
  note?: string;
  from?: string;
  mark?: string;
  is_call?: boolean;
  path?: string;
  errors?: string[];
}
interface DigestSection {
  heading: string;
  lines: DigestLine[];
}
interface Command {
  label: string;
  line: string;
  key?: string;
}

interface Overview {
  session: Omit<Row, "projects">;
  cwd: string;
  folder: string;
  model: string;
  turns: number;
  digest: { status: string; git?: string; sections: DigestSection[] };
  markdown: string;
  commands: Command[];
  warnings: string[];
}

interface Tool {
  name: string;
  kind: string;
  status: string;
  subject: string;
  exit?: number;
  by_user?: boolean;
  input: string;
  output: string;
  feedback?: string;
  diff?: string;
  added?: number;
  removed?: number;
  changes?: { path: string }[];
  files?: string[];
  tasks?: Task[];
  choices?: { question: string; answer: string }[];
  subagent?: Turn[];
  subagent_turns?: number;
}

interface Turn {
  turn: number;
  role: string;
  time: string;
  text: string;
  tools: Tool[];
  mid_turn?: boolean;
  images?: number;
  note?: boolean;
  cut?: boolean;
}
interface TurnPage {
  total: number;
  turns: Turn[];
}

/** What a link points to in a session. A field that it does not name is empty, or 0. */
interface Target {
  turn: number;
  /** A file that the turn changed. */
  file: string;
  /** The start of a command that it ran. */
  call: string;
  /** The search that found it, the words that matched, and the tool in whose call they did. */
  query: string;
  words: string[];
  tool: string;
}

/** What drawing a turn needs to know of its session. */
interface TurnSetting {
  agent: string;
  /** Paths are shown without this folder. */
  folder: string;
  link: string;
  /** The words of the search that led to the turn. */
  words: string[];
  /** The ids of the open folds. It outlives the elements, which a live turn replaces. */
  unfolded: Set<string>;
  showWhole(): void;
}

/** Where the reader is. The anchor is the first row or turn in view, and offset its distance from the top. */
interface Place {
  top: number;
  anchor?: string;
  offset: number;
  focus?: string;
}

/** What fills the page below the bar. */
interface View {
  node: HTMLElement;
  /** Is called whenever the address or the board changes. */
  draw(params: URLSearchParams): void;
  /** Is called after each answer of the server, to ask for what the board does not hold. */
  refresh?(): void;
  /** Is called before draw when the reader comes from another view. */
  enter?(): void;
  /** Scrolls to what the address names, or back to a place. By default a view starts at its top. */
  arrive?(params: URLSearchParams, place?: Place): void;
}

type Child = Node | string | number | false | null | undefined | Child[];
