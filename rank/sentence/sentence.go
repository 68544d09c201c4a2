// Package sentence scores each sentence of a conversation by how much a successor
// needs it. It does no I/O.
//
// Analyze splits messages into sentences, Score gives each its Need, and Pick
// orders them so that every prefix is a good summary. The score is a logistic
// model of lexical and structural features, whose weights cmd/fit writes.
package sentence

import "slices"

// Speaker is who wrote a message. Each has its own weights.
type Speaker uint8

// The speakers.
const (
	User Speaker = iota
	Agent
	Summary // written at a compaction
	Speakers
)

// Message is one text of a conversation. Its secrets must be masked already.
type Message struct {
	Speaker Speaker
	Text    string
	// RequestsSince counts the requests that came after the one it belongs to.
	RequestsSince int
	// MessagesSince counts the messages after it.
	MessagesSince int
	// Closing marks the reply that ended a request.
	Closing bool
	// Delegated marks the words of another agent.
	Delegated bool
	// Steering marks what the user said while the agent was working.
	Steering bool
	// Request is how many messages earlier stands the prompt that a closing reply answers, or 0.
	Request int
	// WithCode keeps an agent's code blocks, line by line. The user's are always kept.
	WithCode bool
	// Edited is set if its request changed files, and Worked if it used any tool.
	Edited, Worked bool
}

// Sentence is a sentence, a list item or a line that stands alone.
type Sentence struct {
	// Text is one line.
	Text string
	// Message is an index into the conversation's messages.
	Message int
	// Lead is the index of an earlier sentence without which this one is hard to
	// follow, such as the heading of its list, or -1.
	Lead int
	Cues Cue
	// Need is the chance that a successor needs it, once scored.
	Need float64

	shape shape
	words []int32 // distinct, as indexes into the vocabulary
}

// Conversation is messages, in time order, and their sentences.
type Conversation struct {
	Messages  []Message
	Sentences []Sentence

	starts     []int // of each message's sentences, and their end
	vocabulary vocabulary
}

// Analyze splits messages into sentences and notes their words.
func Analyze(messages []Message) *Conversation {
	c := &Conversation{Messages: messages, starts: make([]int, 0, len(messages)+1)}
	size := 0
	for _, message := range messages {
		size += len(message.Text)
	}
	const usualSentence = 60
	c.Sentences = make([]Sentence, 0, size/usualSentence+len(messages))
	c.vocabulary = newVocabulary(size)
	for i, message := range messages {
		start := len(c.Sentences)
		c.starts = append(c.starts, start)
		c.Sentences = appendSentences(c.Sentences, message)
		for j := start; j < len(c.Sentences); j++ {
			s := &c.Sentences[j]
			s.Message = i
			c.vocabulary.add(s, message)
			if s.Cues&asks != 0 && message.Speaker == User && s.shape&introduces == 0 {
				s.shape |= question
			}
			if j > start && s.shape&listItem != 0 && c.Sentences[j-1].shape&(question|option) != 0 {
				s.shape |= option
			}
			if s.Lead < 0 && j > start && s.Cues&refersBack != 0 && s.continues(&c.Sentences[j-1]) {
				s.Lead = j - 1
			}
		}
		if message.Speaker == User {
			markLog(c.Sentences[start:])
		}
	}
	c.starts = append(c.starts, len(c.Sentences))
	c.vocabulary.weigh(len(messages))
	return c
}

// continues reports a sentence that is in the line of the one before, or in the paragraph after it.
func (s *Sentence) continues(before *Sentence) bool {
	return s.shape&startsLine == 0 || (s.shape|before.shape)&(listItem|tableRow|pasted) == 0
}

// Repeats reports whether a sentence of some length has the very words of one in a message.
func (c *Conversation) Repeats(sentence, message int) bool {
	const fewWords = 6
	words := c.Sentences[sentence].words
	start, end := c.Range(message)
	return len(words) >= fewWords &&
		slices.ContainsFunc(c.Sentences[start:end], func(s Sentence) bool { return slices.Equal(s.words, words) })
}

// ClosestOption returns the option in a message, such as "B) Keep it", that shares most
// with a sentence, by the rarity of their words, or -1 if none shares much.
func (c *Conversation) ClosestOption(sentence, message int) int {
	const least = 0.6
	closest, most := -1, float32(least)
	start, end := c.Range(message)
	for i := start; i < end; i++ {
		var shared float32
		for _, word := range c.Sentences[sentence].words {
			if slices.Contains(c.Sentences[i].words, word) {
				shared += c.vocabulary.usages[word].rarity
			}
		}
		if shared > most && labelOf(c.Sentences[i].Text) != "" {
			closest, most = i, shared
		}
	}
	return closest
}

// Range returns the indexes of a message's sentences: from start up to end.
func (c *Conversation) Range(message int) (start, end int) {
	return c.starts[message], c.starts[message+1]
}

// IsQuestion reports whether the sentence asks something.
func (s *Sentence) IsQuestion() bool { return s.shape&question != 0 }

// IsPasted reports a line that looks like code or a program's output.
func (s *Sentence) IsPasted() bool { return s.shape&pasted != 0 }

// IsHeading reports a line that only introduces what follows.
func (s *Sentence) IsHeading() bool { return s.shape&heading != 0 }

// IsRule reports a sentence whose wording forbids or insists.
func (s *Sentence) IsRule() bool {
	isObservation := s.Cues&personal != 0 && s.Cues&hedge != 0 && s.Cues&(firm|wish) == 0
	return s.Cues&rule != 0 && s.shape&(question|option|pasted|heading) == 0 && !isObservation
}

// IsFirmRule is IsRule, less those that may only say how to do one task, as "Use a heap" does.
func (s *Sentence) IsFirmRule() bool { return s.IsRule() && s.Cues&firm != 0 }

// IsWish reports a sentence such as "I want it on by default".
func (s *Sentence) IsWish() bool {
	return s.Cues&desire != 0 && s.Cues&personal != 0 && !s.IsQuestion()
}

// IsProvisional reports a guess, an intention or a state that is about to change.
func (s *Sentence) IsProvisional() bool {
	return s.Cues&(hedge|notYet) != 0 || s.Cues&narration != 0 && s.Cues&abandonment == 0
}

// IsOffer reports a sentence such as "Want me to:".
func (s *Sentence) IsOffer() bool { return s.Cues&offer != 0 }

// IsInterim reports a sentence about a wait, or about what is not committed or merged yet.
func (s *Sentence) IsInterim() bool {
	return s.Cues&interim != 0 || s.Cues&git != 0 && s.Cues&notYet != 0
}

// TellsOfFailure reports a sentence that speaks of an error.
func (s *Sentence) TellsOfFailure() bool { return s.Cues&failure != 0 }

// LeansOnContext reports a short sentence with a word that stands for something else, as in "keep it private".
func (s *Sentence) LeansOnContext() bool {
	const fewWords = 8
	return len(s.words) <= fewWords && s.Cues&vague != 0
}

// IsFinding reports a sentence whose wording gives a cause.
func (s *Sentence) IsFinding() bool { return s.Cues&cause != 0 }

// IsNotable reports a sentence that explains, decides, warns or takes something back.
func (s *Sentence) IsNotable() bool {
	return s.Cues&(cause|decision|reversal|caveat|negation|rule|openItem) != 0 || hasReference(s.Text)
}

// IsCommentary reports a sentence that only announces the next step, or is too short to say anything.
func (s *Sentence) IsCommentary() bool {
	const fewWords = 7
	announces := s.Cues&narration != 0 || s.shape&introduces != 0
	return announces && s.Cues&reversal == 0 || len(s.words) < fewWords && s.Cues&git == 0
}

// MayInstruct is false of a question, a pasted line and a remark such as "I think it is the cache".
func (s *Sentence) MayInstruct() bool {
	return s.shape&(question|pasted) == 0 && (s.Cues&personal == 0 || s.IsWish())
}

// IsOrder is IsRule for text that is mostly not rules, such as a pasted review.
func (s *Sentence) IsOrder() bool { return s.IsRule() && s.Cues&order != 0 }

// IsPassing reports a sentence that holds only for the moment: an offer, an
// intention, or the state of git.
func (s *Sentence) IsPassing() bool {
	isPlan := s.Cues&(narration|offer) != 0 && s.Cues&(reversal|cause) == 0
	isGitState := s.Cues&git != 0 && s.Cues&(openItem|receipt) != 0 && !hasReference(s.Text)
	return isPlan || isGitState
}

// IsDeadEnd reports a sentence whose wording gives an approach up.
func (s *Sentence) IsDeadEnd() bool { return s.Cues&abandonment != 0 }

// OpensItem reports the first sentence of a list's item, or a table's row.
func (s *Sentence) OpensItem() bool {
	return s.shape&startsLine != 0 && s.shape&(listItem|tableRow) != 0
}

// Agrees reports a few words that say yes to something, as in "OK, do it".
func (s *Sentence) Agrees() bool {
	const fewWords = 6
	return len(s.words) <= fewWords && s.Cues&Assent != 0 && s.Cues&negation == 0
}

// IsVague reports a few words that lean on others, as in "try it again".
func (s *Sentence) IsVague() bool {
	const fewWords = 6
	return len(s.words) <= fewWords && s.Cues&vague != 0 && s.Cues&(rule|negation) == 0
}

// IsAboutGit reports a sentence that speaks of commits, branches or pull requests.
func (s *Sentence) IsAboutGit() bool { return s.Cues&git != 0 }
