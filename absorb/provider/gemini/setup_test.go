package gemini

import (
	"errors"
	"os"
	"testing"

	"session-absorb/absorb/host"
)

func TestAuditHooksFollowsHooksConfig(t *testing.T) {
	for config, skipped := range map[string]bool{
		`{"enabled": true, "disabled": ["other"]}`: false,
		`{"enabled": false /* for now */}`:         true,
		`{"disabled": ["session-absorb"]}`:         true,
	} {
		p := New(host.At(t.TempDir()))
		path, _ := p.HookSettings()
		if err := errors.Join(os.Mkdir(p.Home, 0o700),
			os.WriteFile(path, []byte(`{"hooksConfig":`+config+`}`), 0o600)); err != nil {
			t.Fatal(err)
		}
		if problems := p.AuditHooks(nil); (problems != nil) != skipped {
			t.Errorf("%s: %v", config, problems)
		}
	}
}
