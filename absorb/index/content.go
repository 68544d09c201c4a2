package index

import (
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
)

// content is a passage in full, from a transcript or from the index.
type content struct {
	Kind   rank.Kind
	Role   session.Role
	Tool   string `json:",omitempty"`
	Turn   int
	TurnID uint64
	Millis int64
	Text   string
}

func (c content) forRanking() rank.Passage {
	return rank.Passage{Kind: c.Kind, Text: c.Text, Turn: c.Turn, TurnID: c.TurnID, Time: fromMillis(c.Millis)}
}

// load reads the whole of a passage from its transcript.
func (p passage) load(masker *redact.Masker, payloads *session.Reader) content {
	c := p.head(masker, payloads)
	c.Text += clean(payloads.Text(p.output()), masker)
	return c
}

// head is load without a tool's output.
func (p passage) head(masker *redact.Masker, payloads *session.Reader) content {
	c := content{Kind: p.kind, Role: p.turn.Role, Turn: p.shownAt, Millis: toMillis(p.turn.Time)}
	if p.turn.ID != "" {
		c.TurnID = xxhash.Sum64String(p.turn.ID)
	}
	if p.kind == rank.Delegated && c.Role != session.Peer {
		c.Role = session.Assistant
	}
	if p.call == nil {
		c.Text = clean(p.turn.Text, masker)
		return c
	}
	c.Tool = masker.Text(p.call.Name)
	// The input is masked as JSON, while its keys still tell which values are secrets.
	input := string(appendStrings(nil, jx.DecodeStr(masker.JSON(payloads.Text(p.call.Input)))))
	if p.call.Kind == session.OtherTool {
		input = p.call.Name + " " + input
	}
	if subject := masker.Text(p.call.Subject); !strings.Contains(input, subject) {
		input = subject + "\n" + input
	}
	c.Text = clean(input, masker)
	return c
}

func (p passage) output() session.Payload {
	if p.call == nil {
		return session.Payload{}
	}
	return p.call.Output
}

// clean drops colour codes, whose last letter would join the next word, and masks secrets.
func clean(text string, masker *redact.Masker) string {
	if strings.Contains(text, "\x1b") {
		text = termtext.Clean(text)
	}
	return masker.Text(text)
}

// searchable leaves out the placeholders that masker wrote, which are in no transcript.
func searchable(text string, masker *redact.Masker) string {
	if masker.Count() == 0 {
		return text
	}
	return strings.ReplaceAll(text, redact.Mask, " ")
}

// appendStrings appends the strings of a JSON value, one a line, without the keys.
// After a fault, what was read so far is all there is.
func appendStrings(text []byte, d *jx.Decoder) []byte {
	switch d.Next() {
	case jx.String:
		if value, err := d.StrBytes(); err == nil {
			text = append(append(text, value...), '\n')
		}
	case jx.Array:
		_ = d.Arr(func(d *jx.Decoder) error {
			text = appendStrings(text, d)
			return nil
		})
	case jx.Object:
		_ = d.ObjBytes(func(d *jx.Decoder, _ []byte) error {
			text = appendStrings(text, d)
			return nil
		})
	default:
		_ = d.Skip()
	}
	return text
}
