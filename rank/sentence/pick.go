package sentence

import (
	"container/heap"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Sizes in bytes.
const (
	// messageCost is about what it takes to say whose sentences follow.
	messageCost = 12
	// maxLead is the longest sentence that comes along to explain another.
	maxLead = 140
	// wholePrompt is the longest prompt that is quoted whole or not at all.
	wholePrompt = 200
)

// A Picker chooses sentences, each with what it needs to be understood.
type Picker struct {
	*Conversation
	// Steps are the sentences picked so far, in groups that stand or fall together.
	Steps [][]int
	// Size is about how many bytes they take to quote.
	Size int
	// Unpaired stops a reply from bringing its prompt along, and a question its answer.
	Unpaired bool

	picked  []bool // by sentence
	opened  []bool // by message
	replies []int  // by message: its closing reply, or 0
	covered []bool // by word
}

// NewPicker returns a Picker that has picked nothing.
func NewPicker(c *Conversation) *Picker {
	replies := make([]int, len(c.Messages))
	for i, message := range c.Messages {
		if message.Request > 0 {
			replies[i-message.Request] = i
		}
	}
	return &Picker{
		replies:      replies,
		Conversation: c,
		picked:       make([]bool, len(c.Sentences)),
		opened:       make([]bool, len(c.Messages)),
		covered:      make([]bool, len(c.vocabulary.usages)),
	}
}

// Add picks a sentence, whatever its worth.
func (p *Picker) Add(i int) {
	step := p.group(nil, i)
	if len(step) == 0 {
		return
	}
	p.Size += p.cost(step)
	p.Steps = append(p.Steps, step)
	for _, i := range step {
		s := &p.Sentences[i]
		p.picked[i] = true
		p.opened[s.Message] = true
		for _, word := range s.words {
			p.covered[word] = true
		}
	}
}

// Fill picks among candidates until they take room more bytes: each time the one
// with the most need for its length, discounted by the words already picked.
func (p *Picker) Fill(candidates []int, room int) {
	queue := make(offers, 0, len(candidates))
	for _, i := range candidates {
		if !p.picked[i] {
			queue = append(queue, offered{i, p.worth(i)})
		}
	}
	heap.Init(&queue)
	// Worth mostly falls as more is picked, so only the best offer is brought up to date.
	for limit := p.Size + room; len(queue) > 0 && p.Size < limit; {
		best := &queue[0]
		if worth := p.worth(best.sentence); worth < best.worth {
			best.worth = worth
			heap.Fix(&queue, 0)
			continue
		}
		p.Add(heap.Pop(&queue).(offered).sentence)
	}
}

// group appends a sentence and its leads, as far as they are not picked yet.
func (p *Picker) group(step []int, i int) []int {
	const most = 3
	for i >= 0 && !p.picked[i] && len(step) < most {
		step = append(step, i)
		i = p.Sentences[i].Lead
		if i >= 0 && (len(p.Sentences[i].Text) > maxLead || p.Sentences[i].isAnnouncement()) {
			break
		}
	}
	if len(step) == 0 || p.Unpaired {
		return step
	}
	step = p.withRestOfPrompt(step)
	// "No, it cannot" means little without its prompt, and a question without its answer.
	s := &p.Sentences[step[0]]
	opens := step[len(step)-1] == p.starts[s.Message]
	leansOnPrompt := opens && p.Sentences[step[len(step)-1]].Cues&(Assent|refersBack) != 0
	if back := p.Messages[s.Message].Request; back > 0 && leansOnPrompt {
		return p.withOpening(step, s.Message-back)
	}
	if reply := p.replies[s.Message]; reply > 0 && s.IsQuestion() {
		return p.withOpening(step, reply)
	}
	return step
}

// withRestOfPrompt appends the other sentences of a short prompt, a part of which is hard to follow.
func (p *Picker) withRestOfPrompt(step []int) []int {
	m := p.Sentences[step[0]].Message
	if message := &p.Messages[m]; message.Speaker != User || len(message.Text) > wholePrompt {
		return step
	}
	start, end := p.Range(m)
	for i := end - 1; i >= start; i-- {
		if !p.picked[i] && !p.Sentences[i].IsPasted() && !slices.Contains(step, i) {
			step = append(step, i)
		}
	}
	return step
}

// isAnnouncement is true of "Let me list them:", which explains nothing.
func (s *Sentence) isAnnouncement() bool { return s.Cues&narration != 0 && s.IsHeading() }

// withOpening appends the first sentence of a message of which nothing is picked, if it is short.
func (p *Picker) withOpening(step []int, message int) []int {
	start, end := p.Range(message)
	if p.opened[message] || start == end {
		return step
	}
	const interjection = 4 // words, as in "Good catch."
	for start+1 < end && len(p.Sentences[start].words) <= interjection && p.Sentences[start].Cues&Assent == 0 {
		start++
	}
	if first := &p.Sentences[start]; len(first.Text) > maxLead || first.IsPasted() || first.IsHeading() {
		return step
	}
	return append(step, start)
}

func (p *Picker) cost(step []int) int {
	cost := 0
	message := -1
	for _, i := range step {
		s := &p.Sentences[i]
		cost += len(s.Text) + len(" … ")
		if s.Message != message && !p.opened[s.Message] {
			cost += messageCost
		}
		message = s.Message
	}
	return cost
}

func (p *Picker) worth(i int) float64 {
	var buffer [4]int
	step := p.group(buffer[:0], i)
	need := 0.0
	for _, i := range step {
		need += p.Sentences[i].Need * math.Sqrt(p.novelty(i))
	}
	return need / float64(p.cost(step)+1)
}

// novelty is the share of a sentence's words, by their rarity, that no picked sentence has.
func (p *Picker) novelty(i int) float64 {
	total, fresh := 0.01, 0.0
	for _, word := range p.Sentences[i].words {
		rarity := float64(p.vocabulary.usages[word].rarity)
		total += rarity
		fresh += rarity * is(!p.covered[word])
	}
	return fresh / total
}

// Join quotes the sentences of a message for which keep is true. An ellipsis marks each gap.
func (c *Conversation) Join(message int, keep func(sentence int) bool) string {
	var text strings.Builder
	start, end := c.Range(message)
	gap := false
	for i := start; i < end; i++ {
		if !keep(i) {
			gap = true
			continue
		}
		text.WriteString(separator(text.String(), &c.Sentences[i], gap))
		text.WriteString(c.Sentences[i].Text)
		gap = false
	}
	if gap && text.Len() > 0 {
		text.WriteString(" …")
	}
	return strings.ReplaceAll(text.String(), "… …", "…")
}

// separator returns what stands between the text so far and the next sentence.
func separator(before string, next *Sentence, gap bool) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case before == "" && gap:
		return "… "
	case gap:
		return " … "
	case before == "" || strings.ContainsRune("。！？，、；", last):
		return ""
	case next.shape&(startsLine|listItem) == startsLine && !strings.ContainsRune(".!?:,;…", last):
		return " / " // a line break, where nothing else shows that a sentence ended
	}
	return " "
}

type offered struct {
	sentence int
	worth    float64
}

// offers is a heap with the best on top, and of equals the later.
type offers []offered

func (o offers) Len() int      { return len(o) }
func (o offers) Swap(i, j int) { o[i], o[j] = o[j], o[i] }
func (o *offers) Push(x any)   { *o = append(*o, x.(offered)) }

func (o offers) Less(i, j int) bool {
	return o[i].worth > o[j].worth || o[i].worth == o[j].worth && o[i].sentence > o[j].sentence
}

func (o *offers) Pop() any {
	last := (*o)[len(*o)-1]
	*o = (*o)[:len(*o)-1]
	return last
}
