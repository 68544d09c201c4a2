package mcp

import (
	"cmp"
	"slices"
	"strconv"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *Server) addTools(server *sdk.Server) {
	add[listCall](s, server, "list", true, "List the user's Claude Code, Codex, Gemini CLI and OpenCode sessions, the last active first, each with the alias that the other tools take.")
	add[digestCall](s, server, "digest", true, "Get up to speed on another session: its goal, the user's rules, changed files, failing checks and open tasks. Start here to carry on its work.")
	add[askCall](s, server, "ask", true, "Find the turns of one session that answer a question. It matches words, so use those that the session would have used.")
	add[searchCall](s, server, "search", true, `Search all sessions: prompts, answers, commands, paths and tool output. Takes plain words, a question or "quoted phrases".`)
	add[showCall](s, server, "show", true, "Read turns of a session in full, by the numbers that digest, ask and search give.")
	add[inboxCall](s, server, "inbox", true, "List the handoffs that wait for this session, or read the brief of one.")
	add[handoffCall](s, server, "handoff", false, "Leave this session's work in the inbox for a later session, with a brief. It opens nothing. Use it only when the user asks.")
	add[ackCall](s, server, "ack", false, "Record that this session has read a handoff and taken it over.")
}

type listCall struct {
	Query  string `json:"query,omitempty" jsonschema:"words that the title, folder or branch must hold"`
	Source string `json:"source,omitempty" jsonschema:"claude, codex, gemini or opencode"`
	Cwd    string `json:"cwd,omitempty" jsonschema:"only the project around this folder"`
	Limit  int    `json:"limit,omitempty" jsonschema:"at most this many; 20 by default"`
}

func (c listCall) commandLine() *commandLine {
	return words().text("query", c.Query).text("source", c.Source).text("cwd", c.Cwd).number("limit", c.Limit)
}

type digestCall struct {
	Session string `json:"session,omitempty" jsonschema:"an alias, id or title; by default the newest other session of this project"`
	New     bool   `json:"new,omitempty" jsonschema:"only what has happened since this session last digested it"`
	Budget  int    `json:"budget,omitempty" jsonschema:"at most this many characters; 8000 by default"`
}

func (c digestCall) commandLine() *commandLine {
	return words(cmp.Or(c.Session, "here")).on("new", c.New).number("budget", c.Budget)
}

type askCall struct {
	Session  string `json:"session,omitempty" jsonschema:"an alias, id or title; by default the newest other session of this project"`
	Question string `json:"question"`
	Limit    int    `json:"limit,omitempty" jsonschema:"at most this many excerpts; 6 by default"`
}

func (c askCall) commandLine() *commandLine {
	return words(cmp.Or(c.Session, "here"), c.Question).number("limit", c.Limit)
}

type searchCall struct {
	Query  string `json:"query"`
	Source string `json:"source,omitempty" jsonschema:"claude, codex, gemini or opencode"`
	Cwd    string `json:"cwd,omitempty" jsonschema:"only the project around this folder"`
	Since  string `json:"since,omitempty" jsonschema:"a date such as 2026-06-01, or an age such as 7d"`
	Limit  int    `json:"limit,omitempty" jsonschema:"at most this many turns; 10 by default"`
}

func (c searchCall) commandLine() *commandLine {
	return words(c.Query).text("source", c.Source).text("cwd", c.Cwd).text("since", c.Since).number("limit", c.Limit)
}

type showCall struct {
	Session string `json:"session" jsonschema:"an alias, id or title"`
	Turn    string `json:"turn,omitempty" jsonschema:"a number or a range such as 3-8; without it, only the session's details"`
}

func (c showCall) commandLine() *commandLine { return words(c.Session).text("turn", c.Turn) }

type inboxCall struct {
	ID      int  `json:"id,omitempty" jsonschema:"read the brief of this handoff"`
	ShowAll bool `json:"show_all,omitempty" jsonschema:"also list those that were acknowledged or have expired"`
}

func (c inboxCall) commandLine() *commandLine {
	if c.ID != 0 {
		return words(strconv.Itoa(c.ID))
	}
	return words().on("show-all", c.ShowAll)
}

type handoffCall struct {
	Done          []string `json:"done,omitempty" jsonschema:"what is finished"`
	Pending       []string `json:"pending,omitempty" jsonschema:"what is left; with no notes at all, the session's open tasks"`
	Blocked       []string `json:"blocked,omitempty" jsonschema:"what is in the way"`
	Session       string   `json:"session,omitempty" jsonschema:"the session to hand off; by default this one"`
	TargetCLI     string   `json:"target_cli,omitempty" jsonschema:"only for claude, codex, gemini or opencode"`
	TargetSession string   `json:"target_session,omitempty" jsonschema:"only for the session with this alias"`
	RequireAck    bool     `json:"require_ack,omitempty" jsonschema:"stay in the inbox until acknowledged, rather than for 14 days"`
}

// The call names no folder: a model must not choose where a server outside its
// sandbox writes.
func (c handoffCall) commandLine() *commandLine {
	return words().on("no-launch", true).each("done", c.Done).each("pending", c.Pending).each("blocked", c.Blocked).
		text("session", c.Session).text("target-cli", c.TargetCLI).text("target-session", c.TargetSession).on("require-ack", c.RequireAck)
}

type ackCall struct {
	ID   int    `json:"id" jsonschema:"the handoff's number"`
	Note string `json:"note,omitempty" jsonschema:"a note for the sender"`
}

func (c ackCall) commandLine() *commandLine { return words(strconv.Itoa(c.ID)).text("note", c.Note) }

// commandLine attaches each value to its flag and puts words after "--", so that
// no input can become a flag.
type commandLine struct{ flags, words []string }

func words(words ...string) *commandLine { return &commandLine{words: words} }

func (l *commandLine) each(flag string, values []string) *commandLine {
	for _, value := range values {
		l.flags = append(l.flags, "--"+flag+"="+value)
	}
	return l
}

func (l *commandLine) text(flag, value string) *commandLine {
	if value == "" {
		return l
	}
	return l.each(flag, []string{value})
}

func (l *commandLine) number(flag string, value int) *commandLine {
	if value == 0 {
		return l
	}
	return l.text(flag, strconv.Itoa(value))
}

func (l *commandLine) on(flag string, set bool) *commandLine {
	if !set {
		return l
	}
	return l.text(flag, "true")
}

func (l *commandLine) args(command string) []string {
	return slices.Concat([]string{command}, l.flags, []string{"--"}, l.words)
}
