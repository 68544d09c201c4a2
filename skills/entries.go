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
	case len(after) == 0 && slices.Contains(j.record.Created, host.Real(path)):
		return true, j.remove(host.Real(path))
	}
	err = j.write(path, after, 0o600)
	if err == nil && missing {
		j.noteCreated(host.Real(path))
	}
	return true, err
}

func (j *job) editJSON(path string, format provider.Format, change func(*settings.JSON) error) (bool, error) {
	var blanks map[string]string
	changed, err := j.edit(path, func(data []byte) ([]byte, error) {
		doc, err := settings.ParseJSON(data, format == provider.JSONC)
		if err != nil {
			return nil, err
		}
		maps.Copy(doc.Blanks, j.record.Blanks[path])
		blanks = doc.Blanks
		err = change(doc)
		return doc.Bytes(), err
	})
	if changed && err == nil {
		j.record.Blanks[path] = blanks
		if len(blanks) == 0 {
			delete(j.record.Blanks, path)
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

// mcpEntry asks for every variable that moves our own files or any CLI's sessions.
func (j *job) mcpEntry(cli provider.Installable) provider.Entry {
	vars := []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}
	for _, cli := range j.lib.CLIs() {
		vars = append(vars, cli.LocationVars()...)
	}
	slices.Sort(vars)
	server := provider.Server{Name: programName, Argv: []string{j.program, "mcp"}, Vars: slices.Compact(vars)}
	return cli.MCPEntry(server)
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
	j.addChange(change, err)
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
		j.addChange(Change{Action: Removed, What: "MCP server", Path: entry.Path}, err)
	}
}
