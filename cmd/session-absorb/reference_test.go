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
	const path = "../../docs/commands.md"
	const marker = "<!-- A test writes the rest from the program's own definitions. -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(page), marker)
	want := written + marker
	for _, group := range new(app).commandGroups() {
		if group.heading == "" {
			continue
		}
		want += "\n## " + group.heading + "\n\n| Command | Does | Flags |\n|---|---|---|\n"
		for _, command := range group.commands {
			want += reference(command)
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

// reference is a command's row in the manual.
func reference(command *cli.Command) string {
	var flags []string
	for _, flag := range command.VisibleFlags() {
		flags = append(flags, "`--"+strings.Join(flag.Names(), "`/`--")+"`")
	}
	usage := strings.TrimSpace(command.Name + " " + command.ArgsUsage)
	usage = strings.ReplaceAll(usage, "|", `\|`)
	return fmt.Sprintf("| `%s` | %s | %s |\n", usage, command.Usage, strings.Join(flags, " "))
}

func TestEachCommandsHelpHasAnExampleOfIt(t *testing.T) {
	for _, group := range new(app).commandGroups() {
		if group.heading == "" {
			continue
		}
		for _, command := range group.commands {
			_, examples, _ := strings.Cut(command.Description, "Example:\n")
			words := strings.Fields(examples)
			if !slices.Contains(words, command.Name) && !slices.Contains(words, "--"+command.Name) {
				t.Errorf("%s has no example of itself", command.Name)
			}
		}
	}
}
