package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
)

type hookState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool  `toml:"enabled"`
}

// AuditHooks implements provider.HookAuditor. Codex silently skips a hook until
// the user has trusted it, and again once it has changed or moved in its file.
func (p *Provider) AuditHooks(ours func(string) bool) []provider.Problem {
	path, _ := p.HookSettings()
	var file struct {
		Hooks map[string][]struct {
			Matcher string
			Hooks   []map[string]json.RawMessage
		}
	}
	if provider.ReadSettings(path, &file) != nil {
		return nil // there is nothing to trust yet
	}
	var config struct {
		Hooks    struct{ State map[string]hookState }
		Features struct{ Hooks *bool }
	}
	configPath := p.configPath()
	data, _ := jsonl.ReadFile(configPath)
	if err := toml.Unmarshal(data, &config); err != nil {
		return []provider.Problem{{Cause: fmt.Sprintf("%s cannot be parsed: %v", p.env.Tilde(configPath), err), Fix: "Correct the file"}}
	}
	if on := config.Features.Hooks; on != nil && !*on {
		return []provider.Problem{{Cause: "Codex runs no hook, because " + p.env.Tilde(configPath) + " turns the feature off", Fix: "Remove hooks = false from [features]"}}
	}

	var skipped []string
	for _, event := range [][2]string{{"SessionStart", "session_start"}, {"UserPromptSubmit", "user_prompt_submit"}} {
		for g, group := range file.Hooks[event[0]] {
			for h, hook := range group.Hooks {
				var command string
				if json.Unmarshal(hook["command"], &command) != nil || !ours(command) {
					continue
				}
				place := fmt.Sprintf(":%s:%d:%d", event[1], g, h)
				state, found := config.Hooks.State[path+place]
				if !found {
					state = config.Hooks.State[filepath.Join(host.Real(p.home), filepath.Base(path))+place]
				}
				// Only of a hook as we write it do we know how the hash is made.
				asWritten := group.Matcher == "" && len(hook) == 3 && hook["timeout"] != nil
				if state.Hash == "" || state.Enabled != nil && !*state.Enabled || asWritten && state.Hash != trustHash(event[1], command, hook["timeout"]) {
					skipped = append(skipped, event[0])
				}
			}
		}
	}
	if len(skipped) == 0 {
		return nil
	}
	return []provider.Problem{{
		Cause: "Codex skips the hooks that you have not trusted and enabled: " + strings.Join(skipped, ", "),
		Fix:   `Start codex, and trust them when it asks you to review hooks, or with /hooks. Until then, $absorb has the model run sa`,
	}}
}

// trustHash is the SHA-256 of a hook's compact JSON with sorted keys.
func trustHash(event, command string, timeout json.RawMessage) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(command)
	identity := fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%s,"type":"command"}]}`, event, bytes.TrimSpace(quoted.Bytes()), timeout)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity))
}
