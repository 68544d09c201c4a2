package codex

import (
	"slices"
	"strings"

	"session-absorb/absorb/session"
)

// replyTag encloses the answers to questions that the agent did not wait for.
const replyTag = "send_user_message_question_reply"

// choicesOf pairs the questions in a call's arguments with the answers in its result.
func choicesOf(arguments, result value) (choices []session.Choice) {
	answers := map[string]value{}
	for id, answer := range result.get("answers").fields {
		answers[string(id)] = answer
	}
	for question := range arguments.get("questions").elements {
		var said []string
		for answer := range answers[question.get("id").text()].get("answers").elements {
			said = append(said, strings.TrimPrefix(answer.text(), "user_note: "))
		}
		if len(said) > 0 {
			choices = append(choices, session.Choice{
				Question: question.get("question").text(), Answer: strings.Join(said, "; "),
			})
		}
	}
	return choices
}

// takeLateAnswers makes answers the result of the call that asked for them. It
// returns them as a prompt if that call belongs to an earlier request.
func (c *conversation) takeLateAnswers(text string) (prompt string) {
	var choices []session.Choice
	var lines []string
	for answer := range value(between(text, "<"+replyTag+">", "</"+replyTag+">")).elements {
		choice := session.Choice{Question: answer.get("question").text(), Answer: answer.get("answer").text()}
		choices = append(choices, choice)
		lines = append(lines, "Re: "+choice.Question+"\n"+choice.Answer)
	}
	switch {
	case len(choices) == 0:
		return text
	case c.question == nil:
		return strings.Join(lines, "\n\n")
	}
	call := c.call(*c.question)
	detail := call.EditDetail()
	if n := len(detail.Choices) - len(choices); n >= 0 && slices.Equal(detail.Choices[n:], choices) {
		return "" // the second copy
	}
	if len(detail.Choices) > 0 {
		c.question = nil
		return strings.Join(lines, "\n\n")
	}
	detail.Choices = choices
	call.Output = session.Inline(strings.Join(lines, "\n\n"))
	return ""
}
