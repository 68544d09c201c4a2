package codex

// These are the records that a transfer writes.

type envelope struct {
	Timestamp string `json:"timestamp"`
	Ordinal   int    `json:"ordinal"`
	Type      string `json:"type"`
	Payload   any    `json:"payload"`
}

type sessionMeta struct {
	ID            string  `json:"id"`
	Timestamp     string  `json:"timestamp"`
	Cwd           string  `json:"cwd"`
	Originator    string  `json:"originator"`
	CLIVersion    string  `json:"cli_version"`
	Source        string  `json:"source"`
	ModelProvider string  `json:"model_provider"`
	HistoryMode   string  `json:"history_mode"`
	Git           gitInfo `json:"git,omitzero"`
}

type gitInfo struct {
	Branch string `json:"branch"`
}

// modelItem has no id: the API checks ids against those that it issued.
type modelItem struct {
	Type      string         `json:"type"`
	Role      string         `json:"role,omitempty"`
	Content   []contentBlock `json:"content,omitempty"`
	Name      string         `json:"name,omitempty"`
	Namespace string         `json:"namespace,omitempty"`
	Arguments string         `json:"arguments,omitempty"`
	Input     string         `json:"input,omitempty"`
	CallID    string         `json:"call_id,omitempty"`
	Output    any            `json:"output,omitempty"` // a string, or blocks
}

type contentBlock struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
}

type taskEvent struct {
	Type   string `json:"type"`
	TurnID string `json:"turn_id"`
}

type itemEvent struct {
	Type     string `json:"type"`
	ThreadID string `json:"thread_id"`
	TurnID   string `json:"turn_id"`
	Item     any    `json:"item"` // one of the three below
}

type messageItem struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Content []contentBlock `json:"content"`
}

type commandItem struct {
	Type      string   `json:"type"`
	ID        string   `json:"id"`
	Command   []string `json:"command"`
	Cwd       string   `json:"cwd"`
	ParsedCmd []string `json:"parsed_cmd"`
	Source    string   `json:"source"`
	Status    string   `json:"status"`
	Output    string   `json:"aggregated_output"`
	ExitCode  int      `json:"exit_code"`
}

type changeItem struct {
	Type    string                 `json:"type"`
	ID      string                 `json:"id"`
	Changes map[string]changedFile `json:"changes"`
	Status  string                 `json:"status"`
}

// changedFile lacks the file's lines, which only the source CLI's own input to the tool holds.
type changedFile struct {
	Type        string `json:"type"`
	Content     string `json:"content"`
	UnifiedDiff string `json:"unified_diff"`
	MovePath    string `json:"move_path,omitempty"`
}
