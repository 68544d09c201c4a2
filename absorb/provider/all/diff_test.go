package all_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func diffOf(tool, input string) string {
	return provider.Registry(all.Providers(host.At("/"))).Diff(tool, input)
}

func TestDiff(t *testing.T) {
	const envelope = `*** Begin Patch\n*** Update File: a.go\n@@\n x\n-y\n+z\n@@ func f\n+w\n*** End of File\n` +
		`*** End Patch\n`
	const unwrapped = "@Update File: a.go\n x\n-y\n+z\n@func f\n+w\n"
	for call, want := range map[string]string{
		`Edit {"old_string":"a\nb","new_string":"a\nc"}`:                                                " a\n-b\n+c\n",
		`edit {"oldString":"a\n","newString":""}`:                                                       "-a\n",
		`write_file {"content":"@@ a\n--- b\n"}`:                                                        "+@@ a\n+--- b\n",
		`NotebookEdit {"new_source":"x = 1"}`:                                                           "+x = 1\n",
		`MultiEdit {"edits":[{"old_string":"a","new_string":"b"},{"old_string":"c","new_string":"d"}]}`: "-a\n+b\n@\n-c\n+d\n",
		`apply_patch {"input":"` + envelope + `"}`:                                                      unwrapped,
		`patch {"patchText":"` + envelope + `"}`:                                                        unwrapped,
		`shell {"command":["apply_patch","` + envelope + `"]}`:                                          unwrapped,
		`shell {"command":"apply_patch <<'E'\n` + envelope + `E\nls"}`:                                  unwrapped,
		`exec_command {"cmd":"apply_patch <<'E'\n` + envelope + `E"}`:                                   unwrapped,
		`Edit {"old_string":"same","new_string":"same"}`:                                                "",
		`shell {"command":[]}`:                                                                          "",
		`apply_patch {"input":"no patch"}`:                                                              "",
		`write_file {"content":7}`:                                                                      "",
		`Edit []`:                                                                                       "",
		`Write {"cont`:                                                                                  "",
	} {
		tool, input, _ := strings.Cut(call, " ")
		if got := diffOf(tool, input); got != want {
			t.Errorf("%s:\n%q, want\n%q", input, got, want)
		}
	}
}

func TestTheDiffAccountsForEveryLine(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "\n", "+c\n", "-d\n", "@@ e\n", "\\ f\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		input, _ := json.Marshal(
			map[string]string{"old_string": strings.Join(before, ""), "new_string": strings.Join(after, "")},
		)
		for line := range strings.Lines(diffOf("Edit", string(input))) {
			switch line[0] {
			case '+':
				before = append(before, line[1:])
			case '-':
				after = append(after, line[1:])
			}
		}
		slices.Sort(before)
		slices.Sort(after)
		if !slices.Equal(before, after) {
			t.Fatalf("%q and %q", before, after)
		}
	})
}

func TestEveryCLIsRecordedEditsHaveDiffs(t *testing.T) {
	for i, p := range all.Providers(host.At(t.TempDir())) {
		source := p.CLI().Source
		p = all.Providers(host.At(providertest.Home(t, filepath.Join("..", string(source), "testdata", "home"))))[i]
		refs, _ := p.Scan()
		edits := 0
		for _, ref := range refs {
			for _, turn := range providertest.Read(t, p, ref.ID).Turns {
				for _, call := range turn.Calls {
					if call.Kind == session.EditTool && call.Status == session.Succeeded {
						edits++
						if diffOf(call.Name, call.Input.Text()) == "" {
							t.Errorf("%s has no diff for %s", source, call.Input.Text())
						}
					}
				}
			}
		}
		if edits == 0 {
			t.Errorf("the samples of %s hold no edit", source)
		}
	}
}
