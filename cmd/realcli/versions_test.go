//go:build realcli

package realcli

import (
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/all"
)

// The manual takes from TestedWith what was run against the real program.
func TestEachAgentNamesTheReleasesThatAreRun(t *testing.T) {
	for _, p := range all.Providers(host.At(t.TempDir())) {
		agent := p.CLI()
		var versions []string
		for _, c := range slices.Concat(clis, apart) {
			if c.name == agent.Program {
				versions = append(versions, c.version)
			}
		}
		if run := strings.Join(versions, " and "); agent.TestedWith != run {
			t.Errorf("%s has TestedWith %q, but the suite runs %q", agent.Name, agent.TestedWith, run)
		}
	}
}
