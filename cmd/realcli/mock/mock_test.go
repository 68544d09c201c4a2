package mock

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/sjson"
)

// samples hold the same conversation in each format: a prompt with an image, a call and its result.
var samples = map[API]struct{ path, body string }{
	Anthropic: {"/v1/messages", `{"tools":[{"name":"run"}],"messages":[
		{"role":"user","content":[{"type":"text","text":"test it"},
			{"type":"image","source":{"media_type":"image/png","data":"PIXEL"}}]},
		{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"run","input":{"a":1}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"FAIL"}]}]}`},
	Responses: {"/v1/responses", `{"tools":[{"type":"namespace","name":"g","tools":[{"name":"run"}]}],"input":[
		{"type":"message","role":"user","content":[{"type":"input_text","text":"test it"},
			{"type":"input_image","image_url":"data:image/png;base64,PIXEL"}]},
		{"type":"function_call","id":"fc_1","call_id":"c1","namespace":"g","name":"run","arguments":"{\"a\":1}"},
		{"type":"function_call_output","call_id":"c1","output":"FAIL"}]}`},
	Gemini: {
		"/v1beta/models/m:streamGenerateContent", `{"tools":[{"functionDeclarations":[{"name":"run"}]}],"contents":[
		{"role":"user","parts":[{"text":"test it"},{"inlineData":{"mimeType":"image/png","data":"PIXEL"}}]},
		{"role":"model","parts":[{"functionCall":{"id":"c1","name":"run","args":{"a":1}},"thoughtSignature":"s"}]},
		{"role":"user","parts":[{"functionResponse":{"id":"c1","name":"run","response":{"output":"FAIL"}}}]}]}`,
	},
	Chat: {"/v1/chat/completions", `{"tools":[{"function":{"name":"run"}}],"messages":[
		{"role":"user","content":[{"type":"text","text":"test it"},
			{"type":"image_url","image_url":{"url":"data:image/png;base64,PIXEL"}}]},
		{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"run","arguments":"{\"a\":1}"}}]},
		{"role":"tool","tool_call_id":"c1","content":"FAIL"}]}`},
}

func pngOfWidth(width int) string {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))) // a buffer takes any write
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

func post(m *Model, api API, body string) *httptest.ResponseRecorder {
	body = strings.ReplaceAll(body, "PIXEL", pngOfWidth(1))
	w := httptest.NewRecorder()
	m.ServeHTTP(w, httptest.NewRequest(http.MethodPost, samples[api].path, strings.NewReader(body)))
	return w
}

func TestEveryFormatIsRecordedAlike(t *testing.T) {
	for api, sample := range samples {
		var m Model
		if w := post(&m, api, sample.body); w.Code != http.StatusOK {
			t.Fatalf("%s: refused a valid request: %s", api, w.Body)
		}
		r := m.Turns()[0]
		var got []string
		for _, message := range r.Messages {
			for _, p := range message.Parts {
				got = append(got, string(message.Role)+" "+string(p.Kind)+" "+p.CallID+p.Text)
			}
		}
		want := []string{
			"user text test it", "user image " + pngOfWidth(1), `assistant call c1{"a":1}`, "user result c1FAIL",
		}
		if !slices.Equal(got, want) || !slices.Equal(r.Tools, []string{"run"}) {
			t.Errorf("%s: got %q with tools %q", api, got, r.Tools)
		}
	}
}

func TestAScriptGivesEachStepOnce(t *testing.T) {
	for api, sample := range samples {
		var m Model
		m.On("test it", Step{Text: "first"}, Do(Call{Name: "second", Input: Args{}}))
		m.On("never asked", Step{Text: "wrong"})
		for _, want := range []string{"first", "second", "Mock reply 3"} {
			if got := post(&m, api, sample.body).Body.String(); !strings.Contains(got, want) {
				t.Errorf("%s: want %q in %s", api, want, got)
			}
		}
	}
}

func TestEveryRuleFires(t *testing.T) {
	long := `"` + strings.Repeat("x", 201) + `"`
	const svg, gif = "PHN2Zy8+", "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
	wide := `{"type":"image","source":{"media_type":"image/png","data":"` + pngOfWidth(2001) + `"}}`
	// Each fault sets one path of the valid sample.
	faults := map[API]map[string]struct{ path, value string }{
		Anthropic: {
			"call without a result": {"messages.2.content", `"go on"`},
			"result without a call": {"messages.1.content", `"done"`},
			"bad call id":           {"messages.1.content.0.id", `"read.file:1|x"`},
			"repeated call id":      {"messages.1.content.-1", `{"type":"tool_use","id":"c1","name":"run","input":{}}`},
			"bad tool name":         {"messages.1.content.0.name", long},
			"unsigned thinking":     {"messages.1.content.-1", `{"type":"thinking","thinking":"hm"}`},
			"empty text":            {"messages.0.content.0.text", `" \n"`},
			"empty message":         {"messages.0.content", `[]`},
			"ends with the model":   {"messages.-1", `{"role":"assistant","content":"done"}`},

			"half an emoji":        {"messages.0.content.0.text", `"\ud83d\ude42 \ud83d"`},
			"not an image":         {"messages.0.content.1.source.data", `"` + svg + `"`},
			"mislabelled image":    {"messages.0.content.1.source.media_type", `"image/jpeg"`},
			"image side over 8000": {"messages.0.content.1.source.data", `"` + pngOfWidth(8001) + `"`},

			"side over 2000 among many images": {"messages.0.content", "[" + strings.Repeat(wide+",", 20) + wide + "]"},
		},
		Responses: {
			"call without a result": {"input.2", `{"role":"user","content":"go on"}`},
			"result without a call": {"input.1", `{"role":"assistant","content":"done"}`},
			"bad call id":           {"input.1.call_id", long},
			"bad item id":           {"input.1.id", `"toolu_01A"`},
			"bad tool name":         {"input.1.name", `"mcp.x/y z"`},
			"unsigned thinking":     {"input.-1", `{"type":"reasoning","id":"rs_1","summary":[]}`},
			"missing namespace":     {"input.1.namespace", `null`},
			"not an image":          {"input.0.content.1.image_url", `"data:image/png;base64,` + svg + `"`},
		},
		Gemini: {
			"calls and results differ in number": {"contents.1.parts.-1", `{"functionCall":{"name":"run"}}`},
			"call not after a user turn":         {"contents.0.role", `"model"`},
			"unsigned call":                      {"contents.1.parts.0.thoughtSignature", `""`},
			"empty text":                         {"contents.0.parts.0.text", `""`},
			"empty message":                      {"contents.0.parts", `[]`},
			"ends with the model":                {"contents.-1", `{"role":"model","parts":[{"text":"done"}]}`},

			"unsupported image": {"contents.0.parts.1.inlineData", `{"mimeType":"image/gif","data":"` + gif + `"}`},
			"mislabelled image": {"contents.0.parts.1.inlineData.mimeType", `"image/jpeg"`},
		},
		Chat: {
			"call without a result": {"messages.2", `{"role":"user","content":"go on"}`},
			"result without a call": {"messages.1", `{"role":"assistant","content":"done"}`},
			"bad call id":           {"messages.1.tool_calls.0.id", long},
			"bad tool name":         {"messages.1.tool_calls.0.function.name", `"mcp.x/y z"`},
		},
	}
	for _, rule := range rules {
		t.Run(string(rule.api)+"/"+rule.name, func(t *testing.T) {
			fault := faults[rule.api][rule.name]
			body, err := sjson.SetRaw(samples[rule.api].body, fault.path, fault.value)
			if err != nil {
				t.Fatalf("no fault for this rule: %v", err)
			}
			var m Model
			w := post(&m, rule.api, body)
			if got := m.Rejections(); w.Code != http.StatusBadRequest || len(got) != 1 ||
				!strings.Contains(got[0], rule.name) {
				t.Errorf("status %d, rejections %q", w.Code, got)
			}
		})
	}
}
