package opencode

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// denyAll is set on the session, because its rules come after the user's own.
const denyAll = `[{"permission":"*","pattern":"*","action":"deny"}]`

// forkStatements copy session ?1 as ?2. Each id gains the suffix ?3, which keeps
// their order. As a child of its source, the copy appears in no list.
var forkStatements = [...]string{
	`INSERT INTO session (` + sessionColumns + `, parent_id, permission, revert)
		SELECT ?2, project_id, slug, directory, path, 'Question from session-absorb', version, agent, model,
			time_created, time_updated, id, '` + denyAll + `',
			json_replace(revert, '$.messageID', revert ->> 'messageID' || ?3,
				'$.partID', revert ->> 'partID' || ?3)
		FROM session WHERE id = ?1`,
	`INSERT INTO message (` + messageColumns + `)
		SELECT id || ?3, ?2, time_created, time_updated,
			json_replace(data, '$.parentID', data ->> 'parentID' || ?3)
		FROM message WHERE session_id = ?1`,
	`INSERT INTO part (` + partColumns + `)
		SELECT id || ?3, message_id || ?3, ?2, time_created, time_updated,
			json_replace(data, '$.tail_start_id', data ->> 'tail_start_id' || ?3)
		FROM part WHERE session_id = ?1`,
}

// Question implements provider.Questioner.
func (p *Provider) Question(ctx context.Context, h session.Header, question string) (string, error) {
	if isOldFile(h.Path) {
		return "", errors.New("OpenCode no longer opens sessions of its older layout. " +
			"Transfer this one to opencode, and ask the copy")
	}
	if _, err := p.Env.LookPath(program); err != nil {
		return "", err
	}
	if p.isVersion2(ctx, h.Path) {
		return p.questionV2(ctx, h, question)
	}
	return p.questionV1(ctx, h, question)
}

// questionLead is needed because the model is still offered its tools.
const questionLead = "Answer this question from the conversation so far, without calling a tool.\n\n"

// questionV2 needs no fork: OpenCode answers from a session's context, runs no tool and stores nothing.
func (p *Provider) questionV2(ctx context.Context, h session.Header, question string) (string, error) {
	request := jsonl.ObjectOf("prompt", questionLead+question)
	out, err := p.run(ctx, h.Cwd, "api", "post", "/api/session/"+h.ID+"/generate", "--data", request)
	reply := provider.ParseValue(string(out))
	return provider.Answer(program, reply.Get("data.text").Text(), reply.Get("message").Text(), err)
}

// questionV1 makes the fork itself, since one made by OpenCode could not be found again after a timeout.
func (p *Provider) questionV1(ctx context.Context, h session.Header, question string) (answer string, err error) {
	fork := newSessionID(p.Env.Now())
	if err := transact(ctx, h.Path, func(tx *sql.Tx) error { return copySession(tx, h.ID, fork) }); err != nil {
		return "", fmt.Errorf("cannot fork the session: %w", err)
	}
	defer func() {
		remove := func(tx *sql.Tx) error { return deleteSession(tx, fork) }
		failure := transact(context.WithoutCancel(ctx), h.Path, remove)
		if failure != nil {
			const message = `the throwaway fork is still there: %w. Run "opencode session delete %s"`
			err = errors.Join(err, fmt.Errorf(message, failure, fork))
		}
	}()
	env := p.Env.With("OPENCODE_DB="+h.Path, "OPENCODE_DISABLE_SHARE=1")
	env.Dir = h.Cwd
	out, err := provider.Run(ctx, env, question, program, pure, "run", "--session", fork, "--format", "json")
	answer, complaint := readEvents(out)
	return provider.Answer(program, answer, complaint, err)
}

func copySession(tx *sql.Tx, source, fork string) error {
	if err := checkSchemaV1(tx); err != nil {
		return err
	}
	suffix := rand.Text()[:6]
	for _, statement := range forkStatements {
		if _, err := tx.Exec(statement, source, fork, suffix); err != nil {
			return err
		}
	}
	return nil
}

// deleteSession leaves the messages and parts to the foreign keys. OpenCode's
// log of events has copies of its own, where the release keeps one.
func deleteSession(tx *sql.Tx, id string) error {
	var logsEvents bool
	err := tx.QueryRow("SELECT count(*) FROM sqlite_schema WHERE name = 'event_sequence'").Scan(&logsEvents)
	if err == nil && logsEvents {
		_, err = tx.Exec("DELETE FROM event_sequence WHERE aggregate_id = ?", id)
	}
	if err == nil {
		_, err = tx.Exec("DELETE FROM session WHERE id = ?", id)
	}
	return err
}

// readEvents returns the text of the model's last message, and any error.
func readEvents(out []byte) (answer, complaint string) {
	var messageID string
	for line := range bytes.Lines(out) {
		var event struct {
			Type  string
			Part  struct{ MessageID, Text string }
			Error struct {
				Name string
				Data struct{ Message string }
			}
		}
		_ = json.Unmarshal(line, &event) // other lines are not events
		switch {
		case event.Type == "error":
			complaint = cmp.Or(event.Error.Data.Message, event.Error.Name)
		case event.Type == "text" && event.Part.MessageID == messageID:
			answer += "\n\n" + event.Part.Text
		case event.Type == "text":
			answer = event.Part.Text
			messageID = event.Part.MessageID
		}
	}
	return strings.TrimSpace(answer), complaint
}
