package settings

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// HasTable reports whether a TOML document defines [parent.name], in any syntax.
func HasTable(data []byte, parent, name string) (bool, error) {
	var document map[string]any
	if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte(bom)), &document); err != nil {
		return false, err
	}
	tables, _ := document[parent].(map[string]any)
	_, found := tables[name]
	return found, nil
}

// AddTable appends [parent.name], unless it is there. Both must be bare keys.
func AddTable(data []byte, parent, name string, value any) ([]byte, error) {
	if found, err := HasTable(data, parent, name); found || err != nil {
		return data, err
	}
	body, err := toml.Marshal(value)
	if err != nil {
		return nil, err
	}
	table := fmt.Sprintf("[%s.%s]\n%s", parent, name, body)
	if len(data) > 0 {
		table = "\n" + table
	}
	edited := append(bytes.Clone(data), strings.ReplaceAll(table, "\n", newlineOf(data))...)
	if _, err := HasTable(edited, parent, name); err != nil {
		return nil, fmt.Errorf("%s is written in a form that cannot be added to: %w", parent, err)
	}
	return edited, nil
}

// RemoveTable deletes [parent.name] and the tables below it.
func RemoveTable(data []byte, parent, name string) ([]byte, error) {
	if found, err := HasTable(data, parent, name); !found || err != nil {
		return data, err
	}
	text, marked := bytes.CutPrefix(bytes.Clone(data), []byte(bom))
	newline := []byte(newlineOf(text))
	for _, lines := range slices.Backward(tableLines(text, parent, name)) {
		above, below := text[:lines.start], text[lines.end:]
		if trimmed := bytes.TrimSuffix(above, newline); len(below) == 0 || bytes.HasSuffix(trimmed, newline) {
			above = trimmed // the line end that AddTable put before it
		}
		text = slices.Concat(above, below)
	}
	if marked {
		text = append([]byte(bom), text...)
	}
	if found, err := HasTable(text, parent, name); found || err != nil {
		return nil, fmt.Errorf("%s.%s is not written as a table of its own", parent, name)
	}
	return text, nil
}

type span struct{ start, end int }

// tableLines finds each matching table, from its header's line to its last key's.
func tableLines(text []byte, prefix ...string) (spans []span) {
	var parser unstable.Parser
	parser.Reset(text)
	inside := false
	for parser.NextExpression() {
		expression := parser.Expression()
		last := expression.Raw
		if expression.Kind != unstable.KeyValue {
			var key []string
			for part := expression.Key(); part.Next(); {
				key = append(key, string(part.Node().Data))
				last = part.Node().Raw
			}
			inside = len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
			if inside {
				spans = append(spans, span{start: bytes.LastIndexByte(text[:last.Offset], '\n') + 1})
			}
		}
		if inside {
			end := int(last.Offset + last.Length)
			rest, _, _ := bytes.Cut(text[end:], []byte("\n"))
			spans[len(spans)-1].end = min(end+len(rest)+1, len(text))
		}
	}
	return spans
}
