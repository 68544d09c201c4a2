package all_test

import (
	"cmp"
	"os"
	"path"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
)

// TestTheManualsTableMatchesTheRegistry rewrites the table if UPDATE_SCRIPTS is set.
func TestTheManualsTableMatchesTheRegistry(t *testing.T) {
	const (
		file  = "../../../docs/agents.md"
		start = "<!-- A test writes this table from the program's own definitions. -->\n"
		end   = "<!-- End of the table. -->\n"
	)
	page, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(string(page), start)
	_, after, _ := strings.Cut(string(page), end)
	want := before + start + "\n" + agentsTable() + "\n" + end + after
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		err = os.WriteFile(file, []byte(want), 0o644)
	} else if string(page) != want {
		t.Error("docs/agents.md is out of date. Run UPDATE_SCRIPTS=1 go test ./absorb/provider/all -run Table")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func agentsTable() string {
	headings := []string{"Agent", "`--source`", "Folder, and what moves it", "Can", "Install adds", "Run against"}
	table := tableRow(headings...) + strings.Repeat("|---", len(headings)) + "|\n"
	for _, p := range all.Providers(host.At("home")) {
		cli := p.CLI()
		places := append([]string{path.Join("~", cli.Home.Default, cli.Home.Below)}, cli.LocationVars()...)
		table += tableRow(cli.Emoji+" "+cli.Name, "`"+string(cli.Source)+"`", "`"+strings.Join(places, "` `")+"`",
			abilities(p), setup(p), cmp.Or(cli.TestedWith, "not run"))
	}
	return table
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func abilities(p provider.Provider) string {
	return listOf(
		feature{"resume", p.CLI().Resume != nil},
		feature{"launch", p.CLI().FirstPrompt != nil},
		feature{"fork", p.CLI().Fork != nil},
		feature{"transfer in", is[provider.Importer](p)},
		feature{"ask live", is[provider.Questioner](p)},
	)
}

func setup(p provider.Provider) string {
	return listOf(
		feature{"`" + p.CLI().SkillPrefix + "absorb`", is[provider.Installable](p)},
		feature{"hooks", is[provider.Hookable](p)},
		feature{"plugin", is[provider.Pluggable](p)},
	)
}

type feature struct {
	name    string
	present bool
}

func listOf(features ...feature) string {
	var names []string
	for _, f := range features {
		if f.present {
			names = append(names, f.name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

func is[Ability any](p provider.Provider) bool {
	_, can := p.(Ability)
	return can
}
