package provider

import (
	_ "embed"
	"path/filepath"
	"strings"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/internal/jsonl"
)

//go:embed setup_plugin.js
var pluginStart string

// PluginFile returns a JavaScript plugin in dir. Its source can use editTools, and
// hook(event, payload), which gives program a standard payload and returns {notice, context}.
func (b *Base) PluginFile(dir, program, source string) File {
	start := strings.NewReplacer(
		`"PROGRAM"`, jsonl.Encode(program),
		"SOURCE", string(b.cli.Source),
		"EDIT_TOOLS", StandardEditHook(b.cli.Tools).Matcher,
	).Replace(pluginStart)
	return File{
		Path: filepath.Join(dir, "session-absorb.js"),
		Text: strings.ReplaceAll("// "+generated.Mark+"\n"+start+"\n"+source, "\r\n", "\n"),
	}
}
