package corpus

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/google/uuid"
)

// A transcript records one session. It keeps the first error for close.
type transcript interface {
	prompt(text string)
	reply(text string) // ends the request
	run(remark, command, output string, exit int)
	read(path, content string)
	edit(path, before, after string)
	close() error
}

// A delegator keeps a subagent's turns with the call that started it.
type delegator interface {
	delegate(task, answer string)
}

// A compactor records that a summary replaced the history.
type compactor interface {
	compact(summary string)
}

// A rewinder can take back an exchange.
type rewinder interface {
	rewind(prompt, reply string)
}

// A draft is a session being written.
type draft struct {
	Session
	text       *text
	size       int64 // to aim for
	clock, end time.Time
}

// length is how long the session lasts, which keeps its records in order and
// before its end.
func (d *draft) length() time.Duration {
	return time.Minute + time.Duration(d.size/100)*time.Millisecond
}

// tick returns the time of the next record.
func (d *draft) tick() time.Time {
	d.clock = d.clock.Add(time.Millisecond)
	if !d.end.IsZero() {
		remaining := time.Second + time.Duration(max(d.size-d.Bytes, 0)/100)*time.Millisecond
		if due := d.end.Add(-remaining); due.After(d.clock) {
			d.clock = due
		}
	}
	return d.clock
}

func (d *draft) stamp() string { return d.tick().UTC().Format("2006-01-02T15:04:05.000Z") }

func (d *draft) uuid() string { return uuid.Must(uuid.NewRandomFromReader(d.text.source)).String() }

func (d *draft) hex(digits int) string {
	return fmt.Sprintf("%016x%016x", d.text.Uint64(), d.text.Uint64())[:digits]
}

// preamble returns a vendor's own prompt: of its real size, unless the session is
// meant to be smaller than that.
func (d *draft) preamble(size int64) string { return d.text.vendorPrompt(int(min(size, d.size/4))) }

// child returns the draft of a subagent.
func (d *draft) child() *draft {
	child := &draft{text: d.text, size: min(d.size/8, 200_000), clock: d.clock}
	if !d.end.IsZero() {
		child.end = d.clock.Add(time.Second)
	}
	child.Source = d.Source
	child.Cwd = d.Cwd
	child.Title = d.text.title()
	return child
}

// assist is a subagent's work, once it has its task.
func (d *draft) assist(t transcript, answer string) error {
	t.run("", "grep -rn "+d.text.name()+" .", d.text.log(1000), 0)
	t.reply(answer)
	return t.close()
}

func (d *draft) ask(t transcript, prompt string) {
	t.prompt(prompt)
	d.Prompts++
	d.LastPrompt = prompt
}

// contextSize is about how much transcript fills a model's context.
const contextSize = 2_000_000

// converse writes requests until the session has its size.
func (d *draft) converse(t transcript) {
	// Small sessions get small outputs, or the first would overshoot.
	bulk := int(min(2500, 50+d.size/150))
	nextCompaction := min(contextSize, d.size*int64(6+d.text.IntN(20))/10)
	for needle := d.HasNeedle; d.Prompts == 0 || d.Bytes < d.size; needle = false {
		c, canCompact := t.(compactor)
		if canCompact && d.Prompts > 0 && d.Bytes > nextCompaction {
			c.compact(d.text.prose(bulk))
			d.Compactions++
			nextCompaction = d.Bytes + contextSize
		}
		// Every probe has a rewind. They thin out, or a large session would span hundreds of files.
		r, canRewind := t.(rewinder)
		if canRewind && d.Prompts > 0 && (d.text.IntN(6*d.Prompts) == 0 || d.Probe > 0 && d.Rewinds == 0) {
			r.rewind(d.text.prose(100), d.text.prose(200))
			d.Rewinds++
		}
		prompt := d.text.prose(150)
		if needle {
			prompt += " " + Needle
		}
		d.ask(t, prompt)
		d.LastEdited = filepath.Join(d.Cwd, d.text.path())
		for calls := d.text.IntN(12); calls > 0 && d.Bytes < d.size; calls-- {
			d.call(t, bulk)
		}
		t.edit(d.LastEdited, d.text.code(bulk/10), d.text.code(bulk/6))
		d.Calls++
		t.reply(d.text.prose(bulk / 4))
	}
}

func (d *draft) call(t transcript, bulk int) {
	d.Calls++
	parent, canDelegate := t.(delegator)
	switch roll := d.text.IntN(100); {
	case canDelegate && roll < 2 && d.Subagents < 8:
		parent.delegate(d.text.prose(150), d.text.prose(300))
		d.Subagents++
	case roll < 40:
		t.read(filepath.Join(d.Cwd, d.text.path()), d.text.code(bulk))
	case roll < 55:
		t.run(d.text.prose(100), "go test ./"+d.text.word()+"/...", d.text.log(bulk/2), roll%2)
	case roll < 85:
		t.run(d.text.prose(100), "grep -rn "+d.text.name()+" .", d.text.log(bulk/2), 0)
	default:
		t.edit(filepath.Join(d.Cwd, d.text.path()), d.text.code(bulk/10), d.text.code(bulk/6))
	}
}
