package antigravity

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// The types of step that are not the result of a call.
const (
	userInput     = "USER_INPUT"
	modelResponse = "PLANNER_RESPONSE"
	systemMessage = "SYSTEM_MESSAGE"
	errorMessage  = "ERROR_MESSAGE"
)

// A step is a record of the log. They are written as they end, and so not in order.
type step struct {
	index int
	kind  string
	// turn has the text of a step that is no result.
	turn   session.Turn
	result result
	// replaced holds the branches that this prompt took the place of.
	replaced [][]*step
}

// readLog reads the log in a folder.
func readLog(r *provider.Reader, dir string) {
	path := filepath.Join(dir, fullLog)
	isFull := provider.Exists(path)
	if !isFull {
		path = filepath.Join(dir, shortLog)
	}
	var steps []*step
	index := -1
	lastPrompt := -1
	for record := range r.Records(path) {
		s := parseStep(r, record, index+1, isFull)
		index = s.index
		if s.kind == "" {
			continue
		}
		if s.kind == userInput {
			if s.index <= lastPrompt {
				steps = s.replace(steps)
			}
			lastPrompt = s.index
		}
		steps = append(steps, s)
	}
	play(r, steps)
}

// replace takes over the steps whose numbers a prompt uses again, and returns the others.
func (s *step) replace(steps []*step) []*step {
	kept := len(steps)
	for kept > 0 && steps[kept-1].index >= s.index {
		kept--
	}
	for _, abandoned := range steps[kept:] {
		s.replaced = append(s.replaced, abandoned.replaced...)
		abandoned.replaced = nil
	}
	s.replaced = append(s.replaced, slices.Clone(steps[kept:]))
	return steps[:kept]
}

// parseStep leaves kind empty for what the CLI tells the model. That includes its checkpoints,
// which claim that the history was cut even after one prompt.
func parseStep(r *provider.Reader, record provider.Value, nextIndex int, isFull bool) *step {
	s := &step{index: nextIndex}
	var source, status string
	var content, calls provider.Value
	for key, field := range record.Fields() {
		switch key {
		case "step_index":
			s.index = field.Int()
		case "type":
			s.kind = field.Text()
		case "source":
			source = field.Text()
		case "status":
			status = field.Text()
		case "created_at":
			s.turn.Time = field.Time()
		case "content", "error":
			content = cmp.Or(content, field)
		case "thinking":
			s.turn.Reasoning = 1
		case "tool_calls":
			calls = field
		}
	}
	s.turn.ID = "step-" + strconv.Itoa(s.index)
	switch {
	case slices.Contains([]string{userInput, modelResponse, systemMessage, errorMessage}, s.kind):
		s.turn.Text = content.Text()
	case source == "MODEL":
		s.result = parseResult(status, content)
	default:
		s.kind = ""
	}
	for call := range calls.Items() {
		id := s.turn.ID + "-" + strconv.Itoa(len(s.turn.Calls)+1)
		input := call.Get("args")
		if !isFull {
			input = decodeArguments(input)
		}
		s.turn.Calls = append(s.turn.Calls, r.NewCall(id, call.Get("name").Text(), input))
	}
	return s
}

// decodeArguments undoes the short log's second encoding of each value.
func decodeArguments(arguments provider.Value) provider.Value {
	if !arguments.IsObject() {
		return arguments
	}
	var members []string
	for name, value := range arguments.Fields() {
		members = append(members, jsonl.Encode(name)+":"+value.Unquoted().JSON())
	}
	return provider.ParseValue("{" + strings.Join(members, ",") + "}")
}
