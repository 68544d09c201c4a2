package handoff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/store"
)

// Ack records that a handoff has landed with the caller. The note may be empty.
// If another was first, nothing changes and the item says who that was.
func Ack(lib *absorb.Library, id int64, note string) (item Item, first bool, err error) {
	if note != "" {
		if err := checkNote("--note", note); err != nil {
			return Item{}, false, err
		}
	}
	item, err = findUnwithdrawn(lib, id)
	if err != nil || item.Ack != nil {
		return item, false, err
	}
	caller, err := lib.Catalog.Caller()
	if err != nil {
		return item, false, err
	}
	data, err := lib.Catalog.Store()
	if err != nil {
		return item, false, err
	}
	first, err = data.Acknowledge(id, store.Ack{Key: caller, At: lib.Env.Now(), Note: lib.Clean(note)})
	if err != nil {
		return item, false, err
	}
	if first && caller.ID != "" && !item.Own {
		_, _ = lib.Catalog.Register(caller, lib.Env.Dir) // failing that, it is shown by its id
		if sender, err := lib.Catalog.Entry(item.Sender()); err == nil {
			SwitchIfLimited(lib, sender, store.Switch{To: caller, Handoff: id})
		}
	}
	item, err = findUnwithdrawn(lib, id)
	return item, first, err
}

func findUnwithdrawn(lib *absorb.Library, id int64) (Item, error) {
	item, err := Find(lib, id)
	if item.Status == Withdrawn {
		return item, fmt.Errorf(`handoff %d was withdrawn by %s. Run "sa inbox" to see what waits`, id, item.From())
	}
	return item, err
}

// AckWords is what follows "ack", as people type it.
type AckWords struct {
	// IDs is empty for the handoff that was just read.
	IDs  []int64
	All  bool
	Note string
}

// ParseAckWords reads "1 2 thanks", "#1, #2 and #3", "all", or a note alone.
func ParseAckWords(words []string) AckWords {
	// "all good" is a note.
	if withoutCourtesy(strings.Join(words, " ")) == "all" {
		return AckWords{All: true}
	}
	var typed AckWords
	for len(words) > 0 {
		rest := words
		if len(typed.IDs) > 0 && len(rest) > 1 && slices.Contains([]string{"and", "&", ","}, rest[0]) {
			rest = rest[1:]
		}
		ids := parseIDs(rest[0])
		if len(ids) == 0 {
			break
		}
		typed.IDs = append(typed.IDs, ids...)
		words = rest[1:]
	}
	typed.Note = strings.Join(words, " ")
	return typed
}

// parseIDs reads "1", "1," or "1,2", and returns nil for any other word.
func parseIDs(word string) []int64 {
	var ids []int64
	for part := range strings.SplitSeq(strings.TrimRight(word, ",.:;"), ",") {
		id, err := ParseID(part)
		if err != nil {
			return nil
		}
		ids = append(ids, id)
	}
	return ids
}

// Resolve returns the ids of the handoffs that the words mean. It fails unless each of
// them can be acknowledged, so that a mistyped number acknowledges none.
func (w AckWords) Resolve(lib *absorb.Library) ([]int64, error) {
	switch {
	case w.All:
		return waitingIDs(lib)
	case len(w.IDs) == 0:
		return justRead(lib, w.Note != "")
	}
	var ids []int64
	for _, id := range w.IDs {
		if _, err := findUnwithdrawn(lib, id); err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// waitingIDs lists, oldest first, the handoffs of other sessions that wait for the caller.
func waitingIDs(lib *absorb.Library) ([]int64, error) {
	items, err := Inbox(lib, Filter{})
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, item := range slices.Backward(items) {
		if item.Status == Pending && !item.Own {
			ids = append(ids, item.ID)
		}
	}
	if len(ids) == 0 {
		return nil, absorb.NotFound(`no handoff waits here. Run "sa inbox --show-all" to see the earlier ones`)
	}
	return ids, nil
}

// justRead returns the handoff that the caller read last. Words in place of a number may
// be a slip, so with them it must still be waiting.
func justRead(lib *absorb.Library, withWords bool) ([]int64, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return nil, err
	}
	id, found, err := data.LastRead(lib.Catalog.Viewer())
	if err != nil {
		return nil, err
	}
	if found && withWords {
		item, err := Find(lib, id)
		found = err == nil && item.Ack == nil
	}
	if !found {
		return nil, errors.New(`name the handoff by its number, as in "sa ack 1", or read it first. ` +
			`Run "sa inbox" to see them`)
	}
	return []int64{id}, nil
}
