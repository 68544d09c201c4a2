// Package hooks is what runs when a session starts and when a prompt is sent.
//
// At the start a session is given its alias and told of waiting handoffs. On a
// prompt, a chat command is run from the user's raw words, which so never pass
// through a shell, and the alias is put in front of the session's title.
//
// A hook never breaks a session: Run has no error to return, and logs any fault.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
	"session-absorb/hooks/chat"
)

// maxPayload is far above any prompt that a model accepts.
const maxPayload = 16 << 20

// patience bounds the work that the user did not ask for, should the store be
// locked. It leaves room for dozens of sessions that start at once.
const patience = 4 * time.Second

// hook is one call from a CLI.
type hook struct {
	provider.HookCall
	lib    *absorb.Library
	cli    provider.Provider
	key    session.Key
	encode func(provider.HookReply) []byte
}

// Run answers a CLI's payload with at most MaxReply bytes, or none.
func Run(ctx context.Context, env host.Env, event provider.Event, source session.Source, payload io.Reader, run chat.Runner) []byte {
	reply, err := unpanicked(func() ([]byte, error) {
		h, err := open(env, event, source, payload)
		switch {
		case err != nil || h.Throwaway || h.Subagent:
			return nil, err
		case event == provider.SessionStart:
			return within(patience, h, h.sessionStart)
		case event == provider.Prompt:
			return h.prompt(ctx, run)
		}
		return nil, errors.New("no such event")
	})
	if err != nil {
		Log(env, fmt.Errorf("%s hook of %s: %w", event, source, err))
	}
	return reply
}

func unpanicked[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}

// within does the hook's last work and closes its library, or leaves both to end
// with the process.
func within[T any](limit time.Duration, h *hook, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = unpanicked(work)
		h.lib.Close()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-time.After(limit):
		return none, fmt.Errorf("gave up after %v: another program may be holding the store", limit)
	}
}

func open(env host.Env, event provider.Event, source session.Source, payload io.Reader) (*hook, error) {
	for _, cli := range all.Providers(env) {
		speaker, ok := cli.(provider.HookCodec)
		if !ok || cli.CLI().Source != source {
			continue
		}
		data, err := io.ReadAll(io.LimitReader(payload, maxPayload))
		if err != nil {
			return nil, err
		}
		call, err := speaker.ParseHook(data)
		if err != nil {
			return nil, err
		}
		if filepath.IsAbs(call.Cwd) {
			env.Dir = filepath.Clean(call.Cwd)
		}
		key := session.Key{Source: source, ID: call.SessionID}
		options := absorb.Options{Caller: key, Warn: func(message string) { Log(env, errors.New(message)) }}
		return &hook{
			HookCall: call, cli: cli, key: key, lib: absorb.Open(env, options),
			encode: func(reply provider.HookReply) []byte { return speaker.EncodeReply(event, reply) },
		}, nil
	}
	return nil, errors.New("--source names no CLI that has hooks")
}

// prompt answers a chat command even if the title cannot be seen to.
func (h *hook) prompt(ctx context.Context, run chat.Runner) ([]byte, error) {
	var answer chat.Answer
	skill, text, typed := chat.Typed(h.cli, h.Prompt)
	if typed {
		answer = chat.New(h.lib, run, roomForOutput).Type(ctx, skill, text)
	}
	title, err := within(patience/2, h, h.retitle)
	if !typed {
		return h.encode(provider.HookReply{Title: title}), err
	}
	return h.quoted(answer, title), err
}
