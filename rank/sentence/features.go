package sentence

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// view is a sentence in its conversation, as the features see it.
type view struct {
	*Sentence
	message      *Message
	index, count int // the sentence's place among those of its message
	leadCues     Cue
	nextCues     Cue  // of the next message's first sentence, if that is the user's
	asked        bool // its request ended in a question
	answers      bool
	age          float64 // from 0 for the last request towards 1
	symbols      float64
	pastedShare  float64
	// These are shares of its words, weighed by their rarity.
	recurring, prompted, introduced, lasting, unique float64
	rarity                                           float64
}

func is(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (v *view) has(cue Cue) float64      { return is(v.Cues&cue != 0) }
func (v *view) looks(form shape) float64 { return is(v.shape&form != 0) }

// scaled is a logarithm that is about 1 at usual.
func scaled(n, usual int) float64 { return math.Log1p(float64(n)) / math.Log1p(float64(usual)) }

// features are what the score weighs. Each value is roughly between 0 and 1.
var features = []struct {
	name  string
	value func(*view) float64
}{
	{"bias", func(*view) float64 { return 1 }},

	{"closing", func(v *view) float64 { return is(v.message.Closing) }},
	{"delegated", func(v *view) float64 { return is(v.message.Delegated) }},
	{"steering", func(v *view) float64 { return is(v.message.Steering) }},
	{"edited", func(v *view) float64 { return is(v.message.Edited) }},
	{"worked", func(v *view) float64 { return is(v.message.Worked) }},
	{"last_request", func(v *view) float64 { return is(v.message.RequestsSince == 0) }},
	{"last_message", func(v *view) float64 { return is(v.message.MessagesSince == 0) }},
	{"requests_since", func(v *view) float64 { return v.age }},
	{"messages_since", func(v *view) float64 { return min(scaled(v.message.MessagesSince, 50), 1.3) }},
	{"message_length", func(v *view) float64 { return scaled(v.count, 20) }},
	{"message_pasted", func(v *view) float64 { return v.pastedShare }},
	{"answers_question", func(v *view) float64 { return is(v.answers) }},
	{"disputed", func(v *view) float64 { return is(v.nextCues&(negation|reversal|failure) != 0) }},
	{"accepted", func(v *view) float64 { return is(v.nextCues&Assent != 0) }},

	{"first", func(v *view) float64 { return is(v.index == 0) }},
	{"last", func(v *view) float64 { return is(v.index == v.count-1) }},
	{"place", func(v *view) float64 { return scaled(v.index, 20) }},
	{"length", func(v *view) float64 { return scaled(len(v.words), 15) }},
	{"tiny", func(v *view) float64 { return is(len(v.words) < 4) }},
	{"symbols", func(v *view) float64 { return v.symbols }},
	{"pasted", func(v *view) float64 { return v.looks(pasted) }},
	{"list_item", func(v *view) float64 { return v.looks(listItem) }},
	{"nested", func(v *view) float64 { return v.looks(nested) }},
	{"table_row", func(v *view) float64 { return v.looks(tableRow) }},
	{"heading", func(v *view) float64 { return v.looks(heading) }},
	{"introduces", func(v *view) float64 { return v.looks(introduces) }},
	{"question", func(v *view) float64 { return v.looks(question) }},
	{"bold", func(v *view) float64 { return v.looks(bold) }},
	{"starts_line", func(v *view) float64 { return v.looks(startsLine) }},
	{"code", func(v *view) float64 { return is(strings.Contains(v.Text, "`")) }},
	{"reference", func(v *view) float64 { return is(hasReference(v.Text)) }},

	{"words_recur", func(v *view) float64 { return v.recurring }},
	{"words_in_prompts", func(v *view) float64 { return v.prompted }},
	{"words_introduced", func(v *view) float64 { return v.introduced }},
	{"words_last", func(v *view) float64 { return v.lasting }},
	{"words_unique", func(v *view) float64 { return v.unique }},
	{"words_rare", func(v *view) float64 { return v.rarity }},

	{"cue_rule", func(v *view) float64 { return v.has(rule) }},
	{"cue_negation", func(v *view) float64 { return v.has(negation) }},
	{"cue_wish", func(v *view) float64 { return v.has(wish) }},
	{"cue_decision", func(v *view) float64 { return v.has(decision) }},
	{"cue_cause", func(v *view) float64 { return v.has(cause) }},
	{"cue_reversal", func(v *view) float64 { return v.has(reversal) }},
	{"cue_open", func(v *view) float64 { return v.has(openItem) }},
	{"cue_git", func(v *view) float64 { return v.has(git) }},
	{"cue_success", func(v *view) float64 { return v.has(success) }},
	{"cue_failure", func(v *view) float64 { return v.has(failure) }},
	{"cue_narration", func(v *view) float64 { return v.has(narration) }},
	{"cue_offer", func(v *view) float64 { return v.has(offer) }},
	{"cue_change", func(v *view) float64 { return v.has(change) }},
	{"cue_caveat", func(v *view) float64 { return v.has(caveat) }},
	{"cue_hedge", func(v *view) float64 { return v.has(hedge) }},
	{"cue_assent", func(v *view) float64 { return v.has(Assent) }},
	{"lead_open", func(v *view) float64 { return is(v.leadCues&(openItem|caveat) != 0) }},
	{"lead_cause", func(v *view) float64 { return is(v.leadCues&(cause|decision) != 0) }},
	{"closing_first", func(v *view) float64 { return is(v.message.Closing && v.index < 2) }},
	{"closing_end", func(v *view) float64 { return is(v.message.Closing && v.index >= v.count-3) }},
	{"closing_recent", func(v *view) float64 { return is(v.message.Closing) * (1 - v.age) }},
	{"was_asked", func(v *view) float64 { return is(v.asked) }},
	{"cue_count", func(v *view) float64 {
		return float64(bits.OnesCount32(uint32(v.Cues&(rule|negation|decision|cause|reversal|openItem|caveat)))) / 3
	}},
	{"old_status", func(v *view) float64 { return v.age * v.has(git|success|failure) }},
	{"old_plan", func(v *view) float64 { return v.age * v.has(openItem|offer|narration) }},
}

// hasReference is true of text with a ticket's number, as in #12 or AB-12, or a web address.
func hasReference(text string) bool {
	for i := 1; i < len(text)-1; i++ {
		ticket := text[i] == '#' || text[i] == '-' && text[i-1] >= 'A' && text[i-1] <= 'Z'
		if ticket && text[i+1] >= '0' && text[i+1] <= '9' {
			return true
		}
	}
	return strings.Contains(text, "https://")
}

// EachFeatures calls visit with the feature values of each sentence. It uses the slice again.
func (c *Conversation) EachFeatures(visit func(s *Sentence, values []float64)) {
	values := make([]float64, len(features))
	for m := range c.Messages {
		start, end := c.Range(m)
		v := c.viewOf(m)
		for i := start; i < end; i++ {
			v.index = i - start
			c.focus(&v, &c.Sentences[i])
			for f := range features {
				values[f] = features[f].value(&v)
			}
			visit(v.Sentence, values)
		}
	}
}

// viewOf fills in what the sentences of a message share.
func (c *Conversation) viewOf(m int) view {
	start, end := c.Range(m)
	v := view{message: &c.Messages[m], count: end - start}
	v.age = min(scaled(v.message.RequestsSince, 20), 1.2)
	for i := start; i < end; i++ {
		v.pastedShare += is(c.Sentences[i].IsPasted()) / float64(v.count)
	}
	if back := v.message.Request; back > 0 {
		_, requestEnd := c.Range(m - back)
		v.asked = requestEnd > 0 && c.Sentences[requestEnd-1].IsQuestion()
	}
	v.answers = start > 0 && c.Sentences[start-1].IsQuestion()
	if end < len(c.Sentences) && c.Messages[c.Sentences[end].Message].Speaker == User {
		v.nextCues = c.Sentences[end].Cues
	}
	return v
}

// focus turns a view to one sentence.
func (c *Conversation) focus(v *view, s *Sentence) {
	v.Sentence = s
	v.leadCues = 0
	if s.Lead >= 0 {
		v.leadCues = c.Sentences[s.Lead].Cues
	}
	symbols := 0
	for i := range len(s.Text) {
		if b := s.Text[i]; b < utf8.RuneSelf && b != ' ' && (b|0x20 < 'a' || b|0x20 > 'z') {
			symbols++
		}
	}
	v.symbols = min(4*float64(symbols)/float64(len(s.Text)+1), 2)

	own := int32(is(v.message.Speaker == User))
	lateFrom := int32(len(c.Messages) * 4 / 5)
	var total, recurring, prompted, introduced, lasting, unique float64
	for _, word := range s.words {
		u := &c.vocabulary.usages[word]
		weight := float64(u.rarity)
		total += weight
		recurring += weight * float64(min(u.messages-1, 6)) / 6
		prompted += weight * is(u.prompts > own)
		introduced += weight * is(u.first == int32(s.Message) && u.messages > 2)
		lasting += weight * is(u.last >= lateFrom && u.last > int32(s.Message))
		unique += weight * is(u.messages == 1)
	}
	total += 0.5 // a sentence of one word says little either way
	v.recurring = recurring / total
	v.prompted = prompted / total
	v.introduced = introduced / total
	v.lasting = lasting / total
	v.unique = unique / total
	v.rarity = total / float64(len(s.words)+1)
}
