package claude

import (
	"path/filepath"
	"testing"
)

func TestServerGoesInTheFileThatTheCLIReads(t *testing.T) {
	st := newStore(t)
	equal(t, "file", st.MCPEntry("a", []string{"b"}).Path, filepath.Join(st.env.Home, ".claude.json"))
	st.write("../../.config.json", "{}")
	equal(t, "file of an early release", st.MCPEntry("a", []string{"b"}).Path, filepath.Join(st.root, ".config.json"))
}
