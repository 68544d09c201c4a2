// Package settings edits other programs' JSON and TOML files in memory. An edit
// touches only its own entry: order, comments, indentation, line endings and a
// byte order mark all stay, and removing what was added restores every byte.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const bom = "\ufeff"

// JSON is a document whose values are named by pointers such as "/hooks/0".
// Keys that hold a slash or a tilde cannot be named.
type JSON struct {
	// Blanks has the text of each object or array that was empty until Set or
	// Append filled it. Remove restores those and prunes any other that it
	// empties, so keep Blanks from one run to the next.
	Blanks map[string]string

	root    hujson.Value
	prefix  string // the byte order mark, if any
	newline string
	blank   []byte // the whole text, while it holds no value
}

// ParseJSON reads an object, with or without comments. Blank text is an empty one.
func ParseJSON(data []byte, trailingCommas bool) (*JSON, error) {
	doc := &JSON{Blanks: map[string]string{}, newline: newlineOf(data)}
	if rest, found := bytes.CutPrefix(data, []byte(bom)); found {
		doc.prefix = bom
		data = rest
	}
	if len(bytes.TrimSpace(data)) == 0 {
		doc.blank = append([]byte{}, data...)
		data = []byte("{}" + doc.newline)
	}
	var err error
	if doc.root, err = hujson.Parse(bytes.Clone(data)); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if doc.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	for value := range doc.root.All() {
		if list := itemsOf(value); !trailingCommas && list.trailingComma() {
			line := 1 + bytes.Count(data[:value.EndOffset], []byte("\n"))
			return nil, fmt.Errorf("a comma comes before the closing bracket on line %d", line)
		}
	}
	return doc, nil
}

func newlineOf(data []byte) string {
	if bytes.Contains(data, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Bytes returns the document's text.
func (d *JSON) Bytes() []byte {
	if d.blank != nil {
		return append([]byte(d.prefix), d.blank...)
	}
	return append([]byte(d.prefix), d.root.Pack()...)
}

// Get decodes the value at pointer, and reports whether it is there and fits.
func (d *JSON) Get(pointer string, into any) bool {
	value := d.root.Find(pointer)
	if value == nil {
		return false
	}
	standard := value.Clone()
	standard.Standardize()
	return json.Unmarshal(standard.Pack(), into) == nil
}

// Len counts the items of the object or array at pointer.
func (d *JSON) Len(pointer string) int { return len(itemsOf(d.root.Find(pointer)).values) }

// Set replaces the value at pointer, or adds it and any missing objects above it.
func (d *JSON) Set(pointer string, value any) error {
	if err := d.checkUnique(pointer); err != nil {
		return err
	}
	parent, name := split(pointer)
	if old := d.root.Find(pointer); old != nil {
		fresh, err := d.render(value, d.layoutIn(parent))
		if err == nil {
			old.Value = fresh.Value
		}
		return err
	}
	container := d.root.Find(parent)
	if container == nil {
		return d.Set(parent, map[string]any{name: value})
	}
	if container.Value.Kind() != '{' {
		return fmt.Errorf("%q is not an object", parent[1:])
	}
	return d.add(parent, name, value)
}

// Append adds a value to the array at pointer, which is made if it is missing.
func (d *JSON) Append(pointer string, value any) error {
	container := d.root.Find(pointer)
	if container == nil {
		return d.Set(pointer, []any{value})
	}
	if container.Value.Kind() != '[' {
		return fmt.Errorf("%q is not an array", pointer[1:])
	}
	if err := d.checkUnique(pointer); err != nil {
		return err
	}
	return d.add(pointer, "", value)
}

// checkUnique refuses a repeated key: we would edit the first, and the CLI
// would read the last.
func (d *JSON) checkUnique(pointer string) error {
	for pointer != "" {
		parent, name := split(pointer)
		names := itemsOf(d.root.Find(parent)).names
		if first := slices.Index(names, name); first >= 0 && slices.Contains(names[first+1:], name) {
			return fmt.Errorf("the key %q appears twice", name)
		}
		pointer = parent
	}
	return nil
}

func (d *JSON) add(pointer, name string, value any) error {
	container := d.root.Find(pointer)
	style := d.layoutIn(pointer)
	fresh, err := d.render(value, style)
	if err != nil {
		return err
	}
	list := itemsOf(container)
	if list.trailingComma() {
		fresh.AfterExtra = hujson.Extra{}
	}
	if list.blank() {
		d.Blanks[pointer] = string(*list.closing)
		*list.closing = hujson.Extra(style.closing)
	}
	if d.blank != nil {
		delete(d.Blanks, pointer)
		d.Blanks[wholeText] = string(d.blank)
		d.blank = nil
	}
	// A comment after the last item stays with that item.
	comments, lastLine := cutLastLine(*list.closing)
	before := hujson.Extra(comments + style.opening)
	if comments != "" && style.opening == "" {
		before = append(before, d.newline...)
	}
	*list.closing = hujson.Extra(lastLine)

	switch composite := container.Value.(type) {
	case *hujson.Object:
		fresh.BeforeExtra = hujson.Extra(style.afterColon)
		key := hujson.Value{BeforeExtra: before, Value: hujson.String(name)}
		composite.Members = append(composite.Members, hujson.ObjectMember{Name: key, Value: fresh})
	case *hujson.Array:
		fresh.BeforeExtra = before
		composite.Elements = append(composite.Elements, fresh)
	}
	return nil
}

// wholeText is the key in Blanks of a document that held no value at all.
const wholeText = "text"

// Remove deletes the value at pointer, and the containers that were made for it.
func (d *JSON) Remove(pointer string) {
	if pointer == "" || d.root.Find(pointer) == nil {
		return
	}
	parent, name := split(pointer)
	container := d.root.Find(parent)
	list := itemsOf(container)
	index := slices.Index(list.names, name)
	if list.names == nil {
		index, _ = strconv.Atoi(name) // Find has checked it
	}
	list.keepComments(index)
	switch composite := container.Value.(type) {
	case *hujson.Object:
		composite.Members = slices.Delete(composite.Members, index, index+1)
	case *hujson.Array:
		composite.Elements = slices.Delete(composite.Elements, index, index+1)
	}

	list = itemsOf(container)
	if !list.blank() {
		return
	}
	inside, wasThere := d.Blanks[parent]
	delete(d.Blanks, parent)
	*list.closing = hujson.Extra(inside)
	if text, wasBlank := d.Blanks[wholeText]; wasBlank && parent == "" {
		delete(d.Blanks, wholeText)
		d.blank = append([]byte{}, text...)
	} else if !wasThere {
		d.Remove(parent)
	}
}

func split(pointer string) (parent, name string) {
	parent, name = path.Split(pointer)
	return strings.TrimSuffix(parent, "/"), name
}
