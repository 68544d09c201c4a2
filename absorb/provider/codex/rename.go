package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"session-absorb/absorb/provider"
)

const renameTimeout = 30 * time.Second

type rpcRequest struct {
	ID     int    `json:"id,omitempty"` // 0 for a notification, which has no reply
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

type clientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type initializeParams struct {
	ClientInfo clientInfo `json:"clientInfo"`
}

type nameParams struct {
	ThreadID string `json:"threadId"`
	Name     string `json:"name"`
}

// Rename implements provider.Renamer, through a short-lived app server. It works
// on a live thread too, though an open screen keeps showing the old title.
func (p *Provider) Rename(ctx context.Context, id, title string) error {
	ctx, cancel := context.WithTimeout(ctx, renameTimeout)
	defer cancel()
	cmd, err := provider.InFolder(p.Env, p.Env.Home, homeVar).Command(ctx, program, "app-server")
	if err != nil {
		return err
	}
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = replies.Close() })()
	err = converse(requests, replies,
		rpcRequest{1, "initialize", initializeParams{clientInfo{"session-absorb", "0"}}},
		rpcRequest{0, "initialized", nil},
		rpcRequest{2, "thread/name/set", nameParams{id, title}})
	_ = requests.Close() // which ends the server
	_ = cmd.Wait()       // its reply is all that counts
	if err != nil {
		return fmt.Errorf("codex could not rename the session: %w", cmp.Or(ctx.Err(), err))
	}
	return nil
}

// converse awaits each reply in turn: the server drops what it has not answered
// when its input ends.
func converse(in io.Writer, out io.Reader, requests ...rpcRequest) error {
	encoder := json.NewEncoder(in)
	decoder := json.NewDecoder(out)
	for _, request := range requests {
		if err := encoder.Encode(request); err != nil {
			return err
		}
		for answered := request.ID == 0; !answered; {
			var reply json.RawMessage
			if err := decoder.Decode(&reply); err != nil {
				return fmt.Errorf("no reply to %s: %w", request.Method, err)
			}
			answered = value(reply).get("method") == nil && value(reply).get("id").number() == int64(request.ID)
			if refusal := value(reply).get("error"); answered && refusal != nil {
				return errors.New(refusal.get("message").text())
			}
		}
	}
	return nil
}
