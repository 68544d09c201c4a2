package sentence

import "strings"

// Answers reports whether a prompt is a short answer to a question that ended a
// reply, and so means little without it.
func Answers(prompt, reply string) bool {
	const longest, fewWords = 120, 24
	if len(prompt) > longest || strings.ContainsAny(prompt, "?？") || !asksAtEnd(reply) {
		return false
	}
	if cues().opening[hashOf(prompt)]&Assent != 0 {
		return true
	}
	if found, _ := cues().unspacedAt(prompt); found&Assent != 0 {
		return true
	}
	return len(prompt) <= fewWords && !IsFiller(prompt)
}

func asksAtEnd(reply string) bool {
	const end = 120
	tail := reply[max(len(reply)-end, 0):]
	return strings.Contains(tail, "?") || strings.Contains(tail, "？")
}

// ClosingQuestion returns the last question of a reply, or else its last sentence.
func ClosingQuestion(reply string) string {
	sentences := appendSentences(nil, Message{Speaker: Agent, Text: reply})
	for i := len(sentences) - 1; i >= 0; i-- {
		if sentences[i].IsQuestion() {
			return sentences[i].Text
		}
	}
	if len(sentences) == 0 {
		return ""
	}
	return sentences[len(sentences)-1].Text
}

// AsksWhy reports whether a question asks for a cause.
func AsksWhy(question string) bool {
	question = strings.ToLower(question)
	for word := range strings.SplitSeq("why,cause,reason,warum,wieso,por qué,pourquoi,por que,почему,为什么,なぜ,왜", ",") {
		if strings.Contains(question, word) {
			return true
		}
	}
	return false
}
