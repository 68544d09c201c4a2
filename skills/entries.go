package skills

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/skills/settings"
)

// edit passes a settings file's text through change, and writes it if it differs.
// A missing file is empty text, and is missing again once it is back to that.
func (j *job) edit(path string, change func([]byte) ([]byte, error)) (changed bool, err error) {
	before, err := os.ReadFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return false, err
	}
	after, err := change(before)
	if err != nil {
		return false, fmt.Errorf("cannot parse it: %w", err)
	}
	switch {
	case bytes.Equal(before, after):
		return false, nil
	case len(after) == 0 && slices.Contains(j.ledger.Created, host.Real(path)):
		return true, j.remove(host.Real(path))
	}
	if err = j.write(path, after, 0o600); err == nil && missing {
		j.noteCreated(host.Real(path))
	}
	return true, err
}

func (j *job) editJSON(path string, format provider.Format, change func(*settings.JSON) error) (changed bool, err error) {
	var blanks map[string]string
	changed, err = j.edit(path, func(data []byte) ([]byte, error) {
		doc, err := settings.ParseJSON(data, format == provider.JSONC)
		if err != nil {
			return nil, err
		}
		maps.Copy(doc.Blanks, j.ledger.Blanks[path])
		blanks, err = doc.Blanks, change(doc)
		return doc.Bytes(), err
	})
	if changed && err == nil {
		if j.ledger.Blanks[path] = blanks; len(blanks) == 0 {
			delete(j.ledger.Blanks, path)
		}
	}
	return changed, err
}

// mentionsUs keeps a file that never held our entries out of an uninstall, even
// if it cannot be parsed.
func mentionsUs(path string) bool {
	data, _ := os.ReadFile(path)
	return bytes.Contains(data, []byte(programName))
}

func (j *job) mcpEntry(cli provider.Configurable) provider.Entry {
	return cli.MCPEntry(programName, []string{j.program, "mcp"})
}

// addEntry leaves an entry of that name as it is, since the user may have tuned it.
func (j *job) addEntry(entry provider.Entry) {
	var changed bool
	var err error
	if entry.Format == provider.TOML {
		changed, err = j.edit(entry.Path, func(data []byte) ([]byte, error) {
			return settings.AddTable(data, entry.Table, entry.Name, entry.Value)
		})
	} else {
		changed, err = j.editJSON(entry.Path, entry.Format, func(doc *settings.JSON) error {
			if pointer := "/" + entry.Table + "/" + entry.Name; doc.Len(pointer) == 0 {
				return doc.Set(pointer, entry.Value)
			}
			return nil
		})
	}
	change := Change{Action: Unchanged, What: "MCP server", Path: entry.Path}
	if changed {
		change.Action = Added
	}
	j.record(change, err)
}

func (j *job) removeEntry(entry provider.Entry) {
	if !mentionsUs(entry.Path) {
		return
	}
	var changed bool
	var err error
	if entry.Format == provider.TOML {
		changed, err = j.edit(entry.Path, func(data []byte) ([]byte, error) {
			return settings.RemoveTable(data, entry.Table, entry.Name)
		})
	} else {
		changed, err = j.editJSON(entry.Path, entry.Format, func(doc *settings.JSON) error {
			doc.Remove("/" + entry.Table + "/" + entry.Name)
			return nil
		})
	}
	if changed || err != nil {
		j.record(Change{Action: Removed, What: "MCP server", Path: entry.Path}, err)
	}
}
