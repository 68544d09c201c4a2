// Package hooks is what runs when a CLI reports an event. Call Run with the event and its payload.
//
// At the start a session is given its alias and told of waiting handoffs. On a
// prompt, a chat command is run from the user's raw words, so they never pass
// through a shell, and the alias is put in front of the session's title. Unasked, a session
// is given back what a compaction dropped, and told of another that stopped at a limit or
// changed the same file. Package activity holds what the hooks note for that, since a hook
// has no time to list the store or to read another session whole.
//
// Each event has a file with its handler, and a case in hook.handle. What a handler may
// have to say is a list of noticeSources, each of a kind that quiet.go can turn off. A
// further event also needs a provider.Event, and a line in the HookSettings of each
// CLI that has it.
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
	"session-absorb/hooks/activity"
	"session-absorb/hooks/chat"
)

// maxPayload is far above any prompt that a model accepts.
const maxPayload = 16 << 20

// Work that the user did not ask for is given up after these times, should the store be
// locked. They leave room for dozens of sessions that start at once.
const (
	startTimeout  = 4 * time.Second
	promptTimeout = 2 * time.Second
)

var errTimeout = errors.New("gave up")

// hook is one call from a CLI.
type hook struct {
	provider.HookCall
	event     provider.Event
	key       session.Key
	cli       provider.Provider
	codec     provider.HookCodec
	lib       *absorb.Library
	providers provider.Registry
	log       activity.Log
	// state is the session's, as the hooks last left it.
	state activity.Session
}

// Run answers a CLI's payload with at most MaxReply bytes, or none.
func Run(
	ctx context.Context, env host.Env, event provider.Event, source session.Source, payload io.Reader, run chat.Runner,
) []byte {
	reply, err := recovering(func() ([]byte, error) {
		h, err := parse(env, event, source, payload)
		if err != nil || h.Throwaway || h.Subagent && event != provider.Edit {
			return nil, err
		}
		reply, err := h.handle(ctx, run)
		if !errors.Is(err, errTimeout) { // closing would wait for the abandoned work
			h.lib.Close()
		}
		return h.encode(reply), err
	})
	if err != nil {
		Log(env, fmt.Errorf("%s hook of %s: %w", event, source, err))
	}
	return reply
}

// handle returns what can be said even with an error.
func (h *hook) handle(ctx context.Context, run chat.Runner) (provider.HookReply, error) {
	h.log = activity.In(h.lib.Env)
	h.state = h.log.Session(h.key)
	switch h.event {
	case provider.SessionStart:
		return withTimeout(startTimeout, h.sessionStart)
	case provider.Prompt:
		return h.prompt(ctx, run)
	case provider.Edit:
		return withTimeout(promptTimeout, h.edit)
	}
	return provider.HookReply{}, errors.New("no such event")
}

func (h *hook) encode(reply provider.HookReply) []byte { return h.codec.EncodeReply(h.event, reply) }

// recovering turns a panic in work into an error.
func recovering[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}

// withTimeout runs work. On timeout it abandons the goroutine; the process is about to exit.
func withTimeout(limit time.Duration, work func() (provider.HookReply, error)) (provider.HookReply, error) {
	type result struct {
		reply provider.HookReply
		err   error
	}
	done := make(chan result, 1)
	go func() {
		reply, err := recovering(work)
		done <- result{reply, err}
	}()
	select {
	case r := <-done:
		return r.reply, r.err
	case <-time.After(limit):
		err := fmt.Errorf("%w after %v: another program may be holding the store", errTimeout, limit)
		return provider.HookReply{}, err
	}
}

func parse(env host.Env, event provider.Event, source session.Source, payload io.Reader) (*hook, error) {
	providers := all.Providers(env)
	for _, cli := range providers {
		codec, ok := cli.(provider.HookCodec)
		if !ok || cli.CLI().Source != source {
			continue
		}
		data, err := io.ReadAll(io.LimitReader(payload, maxPayload))
		if err != nil {
			return nil, err
		}
		call, err := codec.ParseHook(data)
		if err != nil {
			return nil, err
		}
		if filepath.IsAbs(call.Cwd) {
			env.Dir = filepath.Clean(call.Cwd)
		}
		key := session.Key{Source: source, ID: call.SessionID}
		warn := func(message string) { Log(env, errors.New(message)) }
		lib := absorb.Open(env, absorb.Options{Caller: key, Warn: warn})
		h := &hook{HookCall: call, event: event, key: key, cli: cli, codec: codec, lib: lib, providers: providers}
		return h, nil
	}
	return nil, errors.New("--source names no CLI that has hooks")
}
