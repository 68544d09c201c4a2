// Package all lists the providers. A further CLI is one more line here.
package all

import (
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/antigravity"
	"session-absorb/absorb/provider/claude"
	"session-absorb/absorb/provider/cline"
	"session-absorb/absorb/provider/codex"
	"session-absorb/absorb/provider/copilot"
	"session-absorb/absorb/provider/cursor"
	"session-absorb/absorb/provider/gemini"
	"session-absorb/absorb/provider/kiro"
	"session-absorb/absorb/provider/opencode"
	"session-absorb/absorb/provider/pi"
	"session-absorb/absorb/provider/qwen"
)

// Providers returns every provider, in the order in which they are shown.
func Providers(env host.Env) []provider.Provider {
	return provider.Register(
		claude.New(env),
		codex.New(env),
		gemini.New(env),
		opencode.New(env),
		copilot.New(env),
		pi.New(env),
		qwen.New(env),
		cline.New(env),
		cursor.New(env),
		antigravity.New(env),
		kiro.New(env),
	)
}
