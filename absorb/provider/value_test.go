package provider_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"session-absorb/absorb/provider"
)

// rebuild writes a value again from its parts.
func rebuild(v provider.Value) []byte {
	var parts [][]byte
	switch {
	case v.IsObject():
		for key, value := range v.Fields() {
			name, _ := json.Marshal(key)
			parts = append(parts, slices.Concat(name, []byte(":"), rebuild(value)))
		}
		return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
	case v.IsArray():
		for item := range v.Items() {
			parts = append(parts, rebuild(item))
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	}
	return []byte(v.JSON())
}

func FuzzAValueHasThePartsThatADecoderFinds(f *testing.F) {
	f.Add(` { "a\"" : [1, -2.5e3,true,null , "]\\", {"": {}}, []],"\u0062":"\\\"}" ,"c":0} `)
	f.Add(`{"cut":[{"off":"he`)
	f.Fuzz(func(t *testing.T, text string) {
		rebuilt := rebuild(provider.ParseValue(text)) // whatever it is given, it must end
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil || !utf8.ValidString(text) ||
			strings.Contains(strings.ToLower(text), `\ud`) {
			return // decoders differ in how they replace what is not Unicode
		}
		if err := json.Unmarshal(rebuilt, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %s", text, rebuilt)
		}
	})
}

func TestStartCutsAStringAnywhere(t *testing.T) {
	value := provider.ParseValue(`"a\nb\u00e9é\\c"`)
	for size := range 20 {
		if start := strings.TrimRight(value.Start(size), "\ufffd"); !strings.HasPrefix(value.Text(), start) {
			t.Errorf("Start(%d) = %q", size, start)
		}
	}
	if start := value.Start(8); start != "a\nb" {
		t.Errorf("Start(8) = %q", start)
	}
}
