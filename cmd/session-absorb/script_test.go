package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sa": main, "session-absorb": main})
}

// TestScripts runs each scenario in a home folder of its own, $WORK/home. Its
// PATH holds sa, $WORK/bin and the system's folders.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:          scriptCommands,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			own := filepath.SplitList(env.Getenv("PATH"))[0]
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("PATH", own+string(os.PathListSeparator)+filepath.Join(env.WorkDir, "bin")+
				string(os.PathListSeparator)+"/usr/bin:/bin")
			env.Setenv("SESSION_ABSORB_TERMINAL", "none")
			return os.MkdirAll(home, 0o755)
		},
	})
}
