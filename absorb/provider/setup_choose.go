package provider

// Chooser is a CLI whose model has tools for making a choice. Each method
// returns an instruction to the model, and the tool's input as one line of JSON.
type Chooser interface {
	// AskUser shows up to four questions, of two to MaxOptions options each.
	AskUser(questions []Question) (instruction, input string)
	// AskSmallModel hands a task to a cheap subagent.
	AskSmallModel(task string) (instruction, input string)
}

// MaxOptions is the most that a Question can offer.
const MaxOptions = 4

// Question is a choice put to the user.
type Question struct {
	Header  string // at most 12 characters
	Text    string
	Options []Option
}

// Option is one answer to a Question.
type Option struct {
	Label       string
	Description string
}
