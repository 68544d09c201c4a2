package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// TestTheReferenceMatchesTheFlags rewrites docs/commands.md if UPDATE_SCRIPTS is set.
func TestTheReferenceMatchesTheFlags(t *testing.T) {
	const path, marker = "../../docs/commands.md", "<!-- A test writes the rest from the program's own definitions. -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(page), marker)
	want := written + marker
	want += "\n## CLIs\n\n| CLI | `--source` | Cues |\n|---|---|---|\n"
	for _, cli := range registry().CLIs() {
		want += fmt.Sprintf("| %s | `%s` | %s `%s` |\n", cli.Name, cli.Source, cli.Emoji, cli.Glyph)
	}
	for _, group := range new(app).commandGroups() {
		if group.heading == "" {
			continue
		}
		want += "\n## " + group.heading + "\n"
		for _, command := range group.commands {
			want += reference(t, command)
		}
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		err = os.WriteFile(path, []byte(want), 0o644)
	} else if string(page) != want {
		t.Error("docs/commands.md is out of date. Run UPDATE_SCRIPTS=1 go test ./cmd/session-absorb -run Reference")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func reference(t *testing.T, command *cli.Command) string {
	_, examples, found := strings.Cut(command.Description, "Example:\n  ")
	if !found || !slices.Contains(strings.Fields(examples), command.Name) && !strings.Contains(examples, "--"+command.Name) {
		t.Errorf("%s has no example of itself", command.Name)
	}
	text := fmt.Sprintf("\n### %s\n\n`%s`: %s.\n\n```sh\n%s\n```\n", command.Name, strings.TrimSpace("sa "+command.Name+" "+command.ArgsUsage),
		command.Usage, strings.ReplaceAll(examples, "\n  ", "\n"))
	if len(command.VisibleFlags()) > 0 {
		text += "\n| Flag | Meaning |\n|---|---|\n"
	}
	for _, flag := range command.VisibleFlags() {
		names, usage, _ := strings.Cut(flag.String(), "\t")
		usage = strings.TrimSuffix(usage, ": "+sourceChoices()) // they stand once, above
		text += fmt.Sprintf("| `%s` | %s |\n", names, strings.ReplaceAll(usage, "|", `\|`))
	}
	return text
}
