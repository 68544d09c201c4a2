//go:build realcli

package realcli

import (
	"encoding/json"
	"slices"
)

// sa runs the product outside any session.
func (w *world) sa(args ...string) string {
	w.t.Helper()
	return w.run(append([]string{w.product}, args...)...)
}

// saJSON runs the product with --json and decodes what it prints.
func saJSON[T any](w *world, args ...string) (value T) {
	w.t.Helper()
	w.must(json.Unmarshal([]byte(w.sa(append(args, "--json")...)), &value))
	return value
}

// install sets the product up. If Codex is to be used, it also trusts the hooks there.
func (w *world) install(used ...*cli) {
	w.t.Helper()
	w.sa("install")
	if slices.Contains(used, codex) {
		term := w.open(codex, codex.name)
		term.answer("Hooks need review", "2", "Enter")
		term.quit()
	}
}

// listed is a session as the product lists it.
type listed struct {
	Source string
	ID     string `json:"session_id"`
	Alias  string `json:"alias_code"`
	Title  string
	Path   string
}

// sessions lists the sessions of c, newest first.
func (w *world) sessions(c *cli) []listed {
	w.t.Helper()
	w.waitUntil(c.name+" to save a session", func() bool { return w.try("", w.product, "list", "--source", c.name).exit == 0 })
	return saJSON[[]listed](w, "list", "--source", c.name, "--limit", "100")
}

func (w *world) session(id string) listed {
	w.t.Helper()
	return saJSON[struct{ Session listed }](w, "show", id).Session
}

// transcript is every turn of a session, as the product reads it from the CLI's store.
func (w *world) transcript(id string) string {
	w.t.Helper()
	return string(saJSON[struct{ Turns json.RawMessage }](w, "show", id, "--turn", "all").Turns)
}
