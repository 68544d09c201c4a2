package launch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"

	"session-absorb/absorb/host"
)

func commandLine(p Plan) string { return powerShellLine(p) }

// newStarter leaves a ticket, which the script must remove before it goes on.
func newStarter(folder string, _ host.Env, p Plan) (starter, error) {
	ticket := filepath.Join(folder, "start")
	if err := os.WriteFile(ticket, nil, 0o600); err != nil {
		return starter{}, err
	}
	started := make(chan error, 1)
	watching, withdraw := context.WithCancel(context.Background())
	go func() {
		for ; watching.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(ticket); err != nil {
				started <- nil
				return
			}
		}
	}()
	program := windows.ComposeCommandLine(p.Argv[:1])
	arguments := strings.TrimPrefix(windows.ComposeCommandLine(p.Argv), program)
	script := encodedCommand(powerShellScript(p, arguments, ticket))
	return starter{[]string{"powershell.exe", "-NoProfile", "-EncodedCommand", script}, started, withdraw}, nil
}
