package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/store"
	"session-absorb/cmd/session-absorb/internal/mcp"
	"session-absorb/handoff"
)

func (a *app) addTools(server *mcp.Server) {
	mcp.Add(server, handler(a, (*app).listTool), mcp.Tool{
		Name: "list",
		Description: "List the user's sessions of " + cliNames() + ", the last active first, " +
			"each with the alias that the other tools take.",
	})
	mcp.Add(server, handler(a, (*app).statusTool), mcp.Tool{
		Name: "status",
		Description: "Say in a few lines where each piece of work in this project stands: its state, request, " +
			"branch, failing checks and the files that it shares with another. With a time, say what was done then.",
	})
	mcp.Add(server, handler(a, (*app).digestTool), mcp.Tool{
		Name: "digest",
		Description: "Get up to speed on another session: its goal, the user's rules, changed files, failing " +
			"checks and open tasks. Start here to carry on its work.",
	})
	mcp.Add(server, handler(a, (*app).askTool), mcp.Tool{
		Name: "ask",
		Description: "Find the turns of one session that answer a question. It matches words, so use those " +
			"that the session would have used.",
	})
	mcp.Add(server, handler(a, (*app).searchTool), mcp.Tool{
		Name: "search",
		Description: "Search all sessions: prompts, answers, commands, paths and tool output. Takes plain words, " +
			`a question or "quoted phrases".`,
	})
	mcp.Add(server, handler(a, (*app).showTool), mcp.Tool{
		Name:        "show",
		Description: "Read turns of a session in full, by the numbers that digest, ask and search give.",
	})
	mcp.Add(server, handler(a, (*app).inboxTool), mcp.Tool{
		Name:        "inbox",
		Description: "List the handoffs that wait for this session, or read the brief of one.",
	})
	mcp.Add(server, handler(a, (*app).handoffTool), mcp.Tool{
		Name: "handoff",
		Description: "Leave this session's work in the inbox for a later session, with a brief. It opens " +
			"nothing. Use it only when the user asks.",
		Writes: true,
	})
	mcp.Add(server, handler(a, (*app).ackTool), mcp.Tool{
		Name:        "ack",
		Description: "Record that this session has read a handoff and taken it over.",
		Writes:      true,
	})
}

// checkLimit does for a tool what countFlag does for a command. Zero is the default.
func checkLimit(limit int) error {
	if limit < 0 {
		return fmt.Errorf("limit is %d. Give a number from 1", limit)
	}
	return nil
}

type listInput struct {
	Query  string `json:"query,omitempty" jsonschema:"words that the title, folder or branch must hold"`
	Source string `json:"source,omitempty" jsonschema:"{CLIs}"`
	Cwd    string `json:"cwd,omitempty" jsonschema:"only the project around this folder"`
	All    bool   `json:"all,omitempty" jsonschema:"also sessions that another continues, or that a program ran"`
	Limit  int    `json:"limit,omitempty" jsonschema:"at most this many; 20 by default"`
}

func (a *app) listTool(_ context.Context, in listInput) error {
	source, err := a.sourceOf(in.Source)
	if err = cmp.Or(err, checkLimit(in.Limit)); err != nil {
		return err
	}
	return a.list(listOptions{Filter: catalog.Filter{
		Source: source, Query: in.Query, Cwd: a.abs(in.Cwd), Continued: in.All, Automated: in.All, Limit: in.Limit,
	}})
}

type statusInput struct {
	When        string `json:"when,omitempty" jsonschema:"a time such as yesterday, last week, 2026-06-01 or 36h"`
	AllProjects bool   `json:"all_projects,omitempty" jsonschema:"every project, rather than this one"`
	Limit       int    `json:"limit,omitempty" jsonschema:"at most this many pieces of work"`
}

func (a *app) statusTool(_ context.Context, in statusInput) error {
	if err := checkLimit(in.Limit); err != nil {
		return err
	}
	return a.status(statusOptions{When: in.When, AllProjects: in.AllProjects, Limit: in.Limit})
}

type digestInput struct {
	Session string `json:"session,omitempty" jsonschema:"an alias, id or title; by default this project's likeliest"`
	New     bool   `json:"new,omitempty" jsonschema:"only what has happened since this session last digested it"`
	Budget  int    `json:"budget,omitempty" jsonschema:"at most this many characters; 8000 by default"`
}

func (a *app) digestTool(ctx context.Context, in digestInput) error {
	e, err := a.find(cmp.Or(in.Session, "here"), "")
	if err != nil {
		return err
	}
	options := digestOptions{DigestOptions: absorb.DigestOptions{Budget: in.Budget, New: in.New}}
	return a.digest(ctx, []absorb.Entry{e}, options)
}

type askInput struct {
	Session  string `json:"session,omitempty" jsonschema:"an alias, id or title; by default this project's likeliest"`
	Question string `json:"question"`
	Limit    int    `json:"limit,omitempty" jsonschema:"at most this many excerpts; 10 by default"`
}

func (a *app) askTool(ctx context.Context, in askInput) error {
	e, err := a.find(cmp.Or(in.Session, "here"), "")
	if err = cmp.Or(err, checkLimit(in.Limit)); err != nil {
		return err
	}
	return a.ask(ctx, e, absorb.Question{Text: in.Question, Excerpts: in.Limit})
}

type searchInput struct {
	Query  string `json:"query"`
	Source string `json:"source,omitempty" jsonschema:"{CLIs}"`
	Cwd    string `json:"cwd,omitempty" jsonschema:"only the project around this folder"`
	Since  string `json:"since,omitempty" jsonschema:"a date such as 2026-06-01, or an age such as 7d"`
	Limit  int    `json:"limit,omitempty" jsonschema:"at most this many turns; 10 by default"`
}

func (a *app) searchTool(ctx context.Context, in searchInput) error {
	return a.search(ctx, searchOptions(in))
}

type showInput struct {
	Session string `json:"session" jsonschema:"an alias, id or title"`
	Turn    string `json:"turn,omitempty" jsonschema:"a number or a range such as 3-8; without it, only the details"`
}

func (a *app) showTool(_ context.Context, in showInput) error {
	e, err := a.find(in.Session, "")
	if err != nil {
		return err
	}
	return a.show(e, in.Turn)
}

type inboxInput struct {
	ID      int  `json:"id,omitempty" jsonschema:"read the brief of this handoff"`
	ShowAll bool `json:"show_all,omitempty" jsonschema:"also list those that were acknowledged or have expired"`
}

func (a *app) inboxTool(_ context.Context, in inboxInput) error {
	options := inboxOptions{Filter: handoff.Filter{ShowAll: in.ShowAll}}
	if in.ID != 0 {
		options.ID = strconv.Itoa(in.ID)
	}
	return a.inbox(options)
}

// handoffInput names no folder: a model must not choose where a server outside its sandbox writes.
type handoffInput struct {
	Done          []string `json:"done,omitempty" jsonschema:"what is finished"`
	Pending       []string `json:"pending,omitempty" jsonschema:"what is left; with no notes at all, the open tasks"`
	Blocked       []string `json:"blocked,omitempty" jsonschema:"what is in the way"`
	Session       string   `json:"session,omitempty" jsonschema:"the session to hand off; by default this one"`
	TargetCLI     string   `json:"target_cli,omitempty" jsonschema:"only for {CLIs}"`
	TargetSession string   `json:"target_session,omitempty" jsonschema:"only for the session with this alias"`
	RequireAck    bool     `json:"require_ack,omitempty" jsonschema:"stay until acknowledged, rather than for 14 days"`
}

func (a *app) handoffTool(ctx context.Context, in handoffInput) error {
	target, err := a.sourceOf(in.TargetCLI)
	if err != nil {
		return err
	}
	var e absorb.Entry
	if in.Session == "" {
		e, err = a.withAlias(a.lib.Catalog.SelfOrHere("", ""))
	} else {
		e, err = a.find(in.Session, "")
	}
	if err != nil {
		return err
	}
	return a.handOff(ctx, handoff.Request{
		Session:    e,
		Notes:      handoff.Notes{Done: in.Done, Pending: in.Pending, Blocked: in.Blocked},
		Target:     store.Target{CLI: target, Session: in.TargetSession},
		RequireAck: in.RequireAck,
		NoLaunch:   true,
	})
}

type ackInput struct {
	ID   int    `json:"id" jsonschema:"the handoff's number"`
	Note string `json:"note,omitempty" jsonschema:"a note for the sender"`
}

func (a *app) ackTool(_ context.Context, in ackInput) error {
	return a.ack(ackOptions{Words: []string{strconv.Itoa(in.ID)}, Note: in.Note})
}
