package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

type hookState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool  `toml:"enabled"`
}

// hookConfig is what config.toml says about hooks.
type hookConfig struct {
	Hooks    struct{ State map[string]hookState }
	Features struct{ Hooks *bool }
}

type hookGroup struct {
	Matcher string
	Hooks   []map[string]json.RawMessage
}

// AuditHooks implements provider.HookAuditor.
func (p *Provider) AuditHooks(ours func(string) bool) []provider.Problem {
	path, _ := p.HookSettings()
	var file struct{ Hooks map[string][]hookGroup }
	if provider.ReadSettings(path, &file) != nil {
		return nil // there is nothing to trust yet
	}
	var config hookConfig
	configName := p.Env.Tilde(p.configPath())
	data, _ := jsonl.ReadFile(p.configPath())
	if err := toml.Unmarshal(data, &config); err != nil {
		cause := fmt.Sprintf("%s cannot be parsed: %v", configName, err)
		return []provider.Problem{{Cause: cause, Fix: "Correct the file"}}
	}
	if on := config.Features.Hooks; on != nil && !*on {
		return []provider.Problem{{
			Cause: "Codex runs no hook, because " + configName + " turns the feature off",
			Fix:   "Remove hooks = false from [features]",
		}}
	}

	var problems []provider.Problem
	if skipped := p.untrustedHooks(file.Hooks, config, ours); len(skipped) > 0 {
		problems = append(problems, provider.Problem{
			Cause: "Codex skips the hooks that you have not trusted and enabled: " + strings.Join(skipped, ", "),
			Fix: "Start codex, and trust them when it asks you to review hooks, or with /hooks. " +
				"Until then, $absorb has the model run sa",
		})
	}
	if len(file.Hooks) > 0 && definesHooks(data) {
		problems = append(problems, provider.Problem{
			Cause: "Codex warns at each start that it finds hooks in both " + configName + " and " + p.Env.Tilde(path),
			Fix: "All of them still run. To end the warning, move the hooks of config.toml to hooks.json, " +
				"and leave [hooks.state] where it is",
			Harmless: true,
		})
	}
	return problems
}

// definesHooks reports a config.toml with a list of hooks for some event.
func definesHooks(config []byte) bool {
	var tables struct{ Hooks map[string]any }
	_ = toml.Unmarshal(config, &tables) // it has been parsed before
	for _, value := range tables.Hooks {
		if groups, _ := value.([]any); len(groups) > 0 {
			return true
		}
	}
	return false
}

// untrustedHooks names the events at which Codex silently skips our hook. It does so until
// the user has trusted the hook, and again once that has changed or moved in its file.
func (p *Provider) untrustedHooks(groups map[string][]hookGroup, config hookConfig, ours func(string) bool) []string {
	path, events := p.HookSettings()
	realPath := filepath.Join(host.Real(filepath.Dir(path)), filepath.Base(path))
	var skipped []string
	for _, event := range events {
		key := snakeCase(event.Name)
		for g, group := range groups[event.Name] {
			for h, hook := range group.Hooks {
				var command string
				if json.Unmarshal(hook["command"], &command) != nil || !ours(command) {
					continue
				}
				position := fmt.Sprintf(":%s:%d:%d", key, g, h)
				state, found := config.Hooks.State[path+position]
				if !found {
					state = config.Hooks.State[realPath+position]
				}
				// We know how the hash is made only for a hook in the form that we write.
				asWritten := group.Matcher == event.Matcher && len(hook) == 3 && hook["timeout"] != nil
				changed := asWritten && state.Hash != trustHash(key, group.Matcher, command, hook["timeout"])
				disabled := state.Enabled != nil && !*state.Enabled
				if state.Hash == "" || changed || disabled {
					skipped = append(skipped, event.Name)
				}
			}
		}
	}
	return skipped
}

// snakeCase turns "SessionStart" into "session_start".
func snakeCase(name string) string {
	var snake strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}

// trustHash is the SHA-256 of a hook's compact JSON with sorted keys.
func trustHash(event, matcher, command string, timeout json.RawMessage) string {
	const layout = `{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%s,"type":"command"}]%s}`
	if matcher != "" {
		matcher = fmt.Sprintf(`,"matcher":%q`, matcher)
	}
	identity := fmt.Appendf(nil, layout, event, jsonl.Encode(command), timeout, matcher)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity))
}
