package hooks

import (
	"fmt"
	"sort"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/termtext"
	"session-absorb/hooks/chat"
)

// MaxReply is the most that a hook prints, in bytes. The CLIs cut near 10,000.
const MaxReply = 9500

// roomForOutput is about what the warnings, title and JSON escapes leave of it.
const roomForOutput = MaxReply - 1000

// quoted encodes an answer, with as much of the start of its output as fits.
func (h *hook) quoted(answer chat.Answer, title string) []byte {
	with := func(output, ending string) []byte {
		context := answer.Lead + "\n" + chat.Enclose(output) + ending
		return h.encode(provider.HookReply{Context: context, Notice: answer.Notice, Title: title})
	}
	output := termtext.Clean(answer.Output)
	if len(output) < MaxReply {
		if whole := with(output, ""); len(whole) <= MaxReply {
			return whole
		}
	}
	cut := func(size int) []byte {
		kept := strings.ToValidUTF8(output[:size], "")
		if lineEnd := strings.LastIndexByte(kept, '\n'); lineEnd > size*9/10 {
			kept = kept[:lineEnd]
		}
		return with(kept, fmt.Sprintf("\nIt was cut to fit: %d more bytes follow. For all of it, run: %s", len(output)-len(kept), answer.Again))
	}
	return cut(sort.Search(min(len(output), MaxReply), func(size int) bool { return len(cut(size+1)) > MaxReply }))
}
