package settings

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// items is a view of an object or an array. For anything else it is empty.
type items struct {
	names   []string        // nil for an array
	starts  []*hujson.Value // each item's name, or in an array its value
	values  []*hujson.Value
	closing *hujson.Extra // what stands before the closing bracket
}

func itemsOf(container *hujson.Value) (list items) {
	if container == nil {
		return list
	}
	switch composite := container.Value.(type) {
	case *hujson.Object:
		list.closing = &composite.AfterExtra
		for i := range composite.Members {
			member := &composite.Members[i]
			list.names = append(list.names, member.Name.Value.(hujson.Literal).String())
			list.starts = append(list.starts, &member.Name)
			list.values = append(list.values, &member.Value)
		}
	case *hujson.Array:
		list.closing = &composite.AfterExtra
		for i := range composite.Elements {
			list.values = append(list.values, &composite.Elements[i])
		}
		list.starts = list.values
	}
	return list
}

func (l items) blank() bool { return len(l.values) == 0 && l.closing.IsStandard() }

func (l items) trailingComma() bool {
	return len(l.values) > 0 && l.values[len(l.values)-1].AfterExtra != nil
}

// keepComments hands the comments above an item to whatever follows it.
func (l items) keepComments(index int) {
	following := l.closing
	if index+1 < len(l.starts) {
		following = &l.starts[index+1].BeforeExtra
	} else if index > 0 && !l.trailingComma() {
		previous := l.values[index-1]
		*following = append(bytes.Clone(previous.AfterExtra), *following...)
		previous.AfterExtra = nil // or it would get a trailing comma
	} else if index > 0 && l.values[index-1].AfterExtra == nil {
		l.values[index-1].AfterExtra = hujson.Extra{} // the trailing comma stays
	}
	before := l.starts[index].BeforeExtra
	kept, _ := cutLastLine(before)
	rest := bytes.TrimPrefix(*following, []byte("\r"))
	if endsInLineComment(kept) && !bytes.HasPrefix(rest, []byte("\n")) {
		kept = string(before) // a line comment needs its line end
	}
	*following = append([]byte(kept), *following...)
}

func endsInLineComment(extra string) bool {
	_, err := hujson.Parse([]byte(extra + "0")) // such a comment swallows the value
	return err != nil
}

// cutLastLine splits space and comments before a final line of only space.
func cutLastLine(extra hujson.Extra) (above, lastLine string) {
	text := string(extra)
	trimmed := strings.TrimRight(text, " \t")
	above = strings.TrimSuffix(strings.TrimSuffix(trimmed, "\n"), "\r")
	return above, text[len(above):]
}

// layout is how the items of one container are spaced. The zero value is one line.
type layout struct {
	opening    string // the line end and indentation before an item
	closing    string // the same before the closing bracket
	afterColon string
	step       string // one level of indentation
}

// layoutIn follows the container's last item, or else the container's parent.
func (d *JSON) layoutIn(pointer string) layout {
	outer := layout{opening: d.newline, afterColon: " ", step: "  "}
	if pointer != "" {
		parent, _ := split(pointer)
		outer = d.layoutIn(parent)
	}
	list := itemsOf(d.root.Find(pointer))
	if outer.opening == "" {
		return layout{}
	}
	inner := layout{opening: outer.opening + outer.step, closing: outer.opening, afterColon: " ", step: outer.step}
	if len(list.starts) == 0 {
		return inner
	}
	_, lastLine := cutLastLine(list.starts[len(list.starts)-1].BeforeExtra)
	if !strings.Contains(lastLine, "\n") {
		return layout{}
	}
	inner.opening = lastLine
	if pointer == "" {
		inner.step = strings.TrimLeft(lastLine, "\r\n")
	}
	return inner
}

func (d *JSON) render(value any, style layout) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.TrimLeft(style.opening, "\r\n"), style.step)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
}
