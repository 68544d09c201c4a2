package claude

import (
	"encoding/json"

	"session-absorb/absorb/provider"
)

// AskUser implements provider.Chooser.
func (*Provider) AskUser(questions []provider.Question) (instruction, input string) {
	type option struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	}
	type question struct {
		Question    string   `json:"question"`
		Header      string   `json:"header"`
		Options     []option `json:"options"`
		MultiSelect bool     `json:"multiSelect"`
	}
	var call struct {
		Questions []question `json:"questions"`
	}
	for _, q := range questions {
		asked := question{Question: q.Text, Header: q.Header}
		for _, o := range q.Options {
			asked.Options = append(asked.Options, option(o))
		}
		call.Questions = append(call.Questions, asked)
	}
	data, _ := json.Marshal(call)
	return "Call the AskUserQuestion tool now, with its input unchanged.", string(data)
}

// AskSmallModel implements provider.Chooser.
func (*Provider) AskSmallModel(task string) (instruction, input string) {
	data, _ := json.Marshal(struct {
		Description string `json:"description"`
		Type        string `json:"subagent_type"`
		Model       string `json:"model"`
		Prompt      string `json:"prompt"`
	}{"Match a session", "Explore", "haiku", task}) // Explore cannot edit files
	return "Have a Haiku subagent choose: call the Agent tool with the JSON in the block as its input, " +
		"and wait for its answer, which comes in a later turn.", string(data)
}
