package mock

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// rule is one thing that a hosted API refuses. No hosted API was called to find
// these: source is a public GitHub thread that reports the refusal.
type rule struct {
	api    API
	name   string
	broken func(Request) bool
	source string
}

var rules = []rule{
	{Anthropic, "call without a result", callUnansweredAtOnce, "anthropics/claude-code#5989"},
	{Anthropic, "result without a call", resultNotAfterCall, "anthropics/claude-code#18947"},
	{Anthropic, "bad call id", anyPart(ToolCall, func(p Part) bool { return !isWord(p.CallID) }), "HKUDS/nanobot#4356"},
	{Anthropic, "repeated call id", repeatedCallID, "anthropics/claude-code#21317"},
	{
		Anthropic, "bad tool name", anyPart(ToolCall, func(p Part) bool { return p.Name == "" || len(p.Name) > 200 }),
		"anthropics/claude-code#2673",
	},
	{Anthropic, "unsigned thinking", unsignedThinking, "anthropics/anthropic-sdk-csharp#126"},
	{
		Anthropic, "empty text", anyPart(Text, func(p Part) bool { return strings.TrimSpace(p.Text) == "" }),
		"home-assistant/core#175637",
	},
	{Anthropic, "empty message", emptyMessage, "anthropics/claude-code#3196"},
	{Anthropic, "ends with the model", endsWithModel, "smallmain/vscode-unify-chat-provider#249"},
	{Anthropic, "half an emoji", hasLoneSurrogate, "anthropics/claude-code#60394"},
	{Anthropic, "not an image", imageOtherThan("png", "jpeg", "gif", "webp"), "anthropics/claude-code#15004"},
	{Anthropic, "mislabelled image", mislabelledImage, "anthropics/claude-code#17452"},
	{Anthropic, "image side over 8000", sideOver(8000, 0), "anthropics/claude-code#5147"},
	{Anthropic, "side over 2000 among many images", sideOver(2000, 20), "anthropics/claude-code#15730"},

	{Responses, "call without a result", callNeverAnswered, "bytedance/trae-agent#358"},
	{Responses, "result without a call", resultNeverCalled, "continuedev/continue#10092"},
	{Responses, "bad call id", callIDLongerThan(64), "AnswerDotAI/fastllm#45"},
	// The report is of a reasoning item; the rule holds calls to their prefix too.
	{Responses, "bad item id", foreignItemID, "jlcodes99/cockpit-tools#2090"},
	{Responses, "bad tool name", badToolName, "NousResearch/hermes-agent#31666"},
	{Responses, "unsigned thinking", unsignedThinking, "anomalyco/opencode#7724"},
	{Responses, "missing namespace", missingNamespace, "vercel/ai#15193"},
	{Responses, "not an image", imageOtherThan("png", "jpeg", "gif", "webp"), "openai/codex#7459"},

	{Gemini, "calls and results differ in number", unevenResults, "google-gemini/gemini-cli#4217"},
	{Gemini, "call not after a user turn", callNotAfterUser, "google-gemini/gemini-cli#11814"},
	{Gemini, "unsigned call", unsignedCall, "chatboxai/chatbox#3308"},
	{
		Gemini, "empty text", anyPart(Text, func(p Part) bool { return p.Text == "" }),
		"google-gemini/deprecated-generative-ai-python#697",
	},
	{Gemini, "empty message", emptyMessage, "vercel/ai#3775"},
	{Gemini, "ends with the model", endsWithModel, "crewAIInc/crewAI#6972"},
	{Gemini, "unsupported image", imageOtherThan("png", "jpeg", "webp"), "microsoft/vscode#286628"},
	{Gemini, "mislabelled image", mislabelledImage, "open-webui/open-webui#25127"},

	{Chat, "call without a result", callUnansweredAtOnce, "BerriAI/litellm#10083"},
	{Chat, "result without a call", resultNotAfterCall, "miurla/morphic#136"},
	{Chat, "bad call id", callIDLongerThan(40), "anomalyco/opencode#12653"},
	{Chat, "bad tool name", badToolName, "mcp-use/mcp-use#90"},
}

func brokenRules(r Request) []string {
	var broken []string
	for _, rule := range rules {
		if rule.api == r.API && rule.broken(r) {
			broken = append(broken, fmt.Sprintf("%s (see %s)", rule.name, rule.source))
		}
	}
	return broken
}

var isWord = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`).MatchString

func anyPart(kind Kind, bad func(Part) bool) func(Request) bool {
	return func(r Request) bool { return slices.ContainsFunc(r.Parts(kind), bad) }
}

var (
	badToolName      = anyPart(ToolCall, func(p Part) bool { return !isWord(p.Name) })
	unsignedThinking = anyPart(Thinking, func(p Part) bool { return p.Signature != signature })
)

func callIDLongerThan(limit int) func(Request) bool {
	return anyPart(ToolCall, func(p Part) bool { return len(p.CallID) > limit })
}

// anyNeighbours tries each message with the one before it, and an empty message at both ends.
func anyNeighbours(r Request, bad func(before, after Message) bool) bool {
	var before Message
	for _, m := range r.Messages {
		if bad(before, m) {
			return true
		}
		before = m
	}
	return bad(before, Message{})
}

// unmatched reports whether one of parts has no counterpart with its call id in others.
func unmatched(parts, others []Part) bool {
	return slices.ContainsFunc(parts, func(p Part) bool {
		return !slices.ContainsFunc(others, func(o Part) bool { return o.CallID == p.CallID })
	})
}

func callUnansweredAtOnce(r Request) bool {
	return anyNeighbours(r, func(a, b Message) bool { return unmatched(a.only(ToolCall), b.only(Result)) })
}

func resultNotAfterCall(r Request) bool {
	return anyNeighbours(r, func(a, b Message) bool { return unmatched(b.only(Result), a.only(ToolCall)) })
}

func unevenResults(r Request) bool {
	return anyNeighbours(r, func(a, b Message) bool { return len(a.only(ToolCall)) != len(b.only(Result)) })
}

func callNotAfterUser(r Request) bool {
	return anyNeighbours(r, func(a, b Message) bool { return len(b.only(ToolCall)) > 0 && a.Role != User })
}

func callNeverAnswered(r Request) bool { return unmatched(r.Parts(ToolCall), r.Parts(Result)) }

func resultNeverCalled(r Request) bool { return unmatched(r.Parts(Result), r.Parts(ToolCall)) }

func repeatedCallID(r Request) bool {
	calls := r.Parts(ToolCall)
	seen := map[string]bool{}
	for _, p := range calls {
		seen[p.CallID] = true
	}
	return len(seen) < len(calls)
}

func emptyMessage(r Request) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Role != System && len(m.Parts) == 0 })
}

func endsWithModel(r Request) bool {
	return len(r.Messages) > 0 && r.Messages[len(r.Messages)-1].Role == Assistant
}

func foreignItemID(r Request) bool {
	prefixes := map[string]string{"reasoning": "rs", "function_call": "fc"}
	for _, item := range r.Body.Get("input").Array() {
		if id := item.Get("id").Str; id != "" && !strings.HasPrefix(id, prefixes[item.Get("type").Str]) {
			return true
		}
	}
	return false
}

// unsignedCall looks at the first call of each step in the turn under way.
func unsignedCall(r Request) bool {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == User && len(m.only(Result)) == 0 {
			break
		}
		if calls := m.only(ToolCall); len(calls) > 0 && calls[0].Signature == "" {
			return true
		}
	}
	return false
}

// missingNamespace finds a call without a namespace, of a tool that is offered only in one.
// The namespace "functions" is the default.
func missingNamespace(r Request) bool {
	groups := r.Body.Get("tools").Array()
	groups = append(groups, r.Body.Get(`input.#(type=="additional_tools")#.tools|@flatten`).Array()...)
	var grouped, ungrouped []string
	for _, group := range groups {
		switch name := group.Get("name").Str; {
		case !group.Get("tools").IsArray():
			ungrouped = append(ungrouped, name)
		case name == "functions":
			ungrouped = append(ungrouped, responsesTools(group.Get("tools"))...)
		default:
			grouped = append(grouped, responsesTools(group.Get("tools"))...)
		}
	}
	return slices.ContainsFunc(r.Body.Get(`input.#(type=="function_call")#`).Array(), func(call gjson.Result) bool {
		name := call.Get("name").Str
		return call.Get("namespace").Str == "" && slices.Contains(grouped, name) && !slices.Contains(ungrouped, name)
	})
}

// escapes matches a whole surrogate pair, half of one (as a group), or any other escape.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

func hasLoneSurrogate(r Request) bool {
	return slices.ContainsFunc(escapes.FindAllStringSubmatch(r.Body.Raw, -1),
		func(match []string) bool { return match[1] != "" })
}
