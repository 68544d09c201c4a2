package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
)

func TestAuditHooksFollowsCodexTrust(t *testing.T) {
	const (
		hook = `{"hooks":[{"type":"command","command":"/x/session-absorb hook session-start --source codex",` +
			`"timeout":10}]}`
		// As Codex 0.177.4 reports it in hooks/list.
		trusted = "[hooks.state.'FILE:session_start:0:0']\ntrusted_hash = " +
			"'sha256:3a5046f1021b640d12dd766ffbe5c56ea3387d1a622027d0375bee9af9ef7b0f'\n"
	)
	for name, c := range map[string]struct{ groups, config, cause string }{
		"trusted":         {hook, trusted, ""},
		"never reviewed":  {hook, "", "not trusted"},
		"changed since":   {strings.Replace(hook, "10", "11", 1), trusted, "not trusted"},
		"moved since":     {`{"hooks":[]},` + hook, trusted, "not trusted"},
		"disabled":        {hook, trusted + "enabled = false", "not trusted and enabled"},
		"feature off":     {hook, trusted + "[features]\nhooks = false", "feature off"},
		"in both files":   {hook, trusted + "[[hooks.Stop]]\nhooks = [{type = 'command', command = 'x'}]", "in both"},
		"another program": {strings.Replace(hook, "session-absorb", "other", 1), "", ""},
	} {
		p := New(host.At(t.TempDir(), "CODEX_HOME=."))
		path, _ := p.HookSettings()
		for file, text := range map[string]string{
			path: `{"hooks":{"SessionStart":[` + c.groups + `]}}`,
			filepath.Join(p.ConfigDir(), "config.toml"): strings.Replace(c.config, "FILE", path, 1),
		} {
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		problems := p.AuditHooks(func(command string) bool { return strings.Contains(command, "session-absorb") })
		if (len(problems) == 0) != (c.cause == "") || !strings.Contains(fmt.Sprint(problems), c.cause) {
			t.Errorf("%s: %v", name, problems)
		}
	}
}
