package claude

import (
	"path/filepath"
	"testing"

	"session-absorb/absorb/provider"
)

func TestServerGoesInTheFileThatTheCLIReads(t *testing.T) {
	st := newStore(t)
	server := provider.Server{Name: "a", Argv: []string{"b"}}
	equal(t, "file", st.MCPEntry(server).Path, filepath.Join(st.Env.Home, ".claude.json"))
	st.write("../../.config.json", "{}")
	equal(t, "file of an early release", st.MCPEntry(server).Path, filepath.Join(st.Home, ".config.json"))
}
