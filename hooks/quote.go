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
const roomForOutput = MaxReply - 1200

// withAnswer adds an answer to a reply, with as much of the start of its output as fits.
func (h *hook) withAnswer(reply provider.HookReply, answer chat.Answer) provider.HookReply {
	reply.Notice = answer.Notice
	output := termtext.Clean(answer.Output)
	cutTo := func(size int) provider.HookReply {
		kept := output[:size]
		ending := ""
		if size < len(output) {
			kept = strings.ToValidUTF8(kept, "")
			if lineEnd := strings.LastIndexByte(kept, '\n'); lineEnd > size*9/10 {
				kept = kept[:lineEnd]
			}
			ending = fmt.Sprintf("\nIt was cut to fit: %d more bytes follow. For all of it, run: %s",
				len(output)-len(kept), answer.Again)
		}
		reply.Context = answer.Quoted(kept) + ending
		return reply
	}
	tooLong := func(size int) bool { return len(h.encode(cutTo(size))) > MaxReply }
	if len(output) < MaxReply && !tooLong(len(output)) {
		return cutTo(len(output))
	}
	return cutTo(sort.Search(min(len(output), MaxReply), func(size int) bool { return tooLong(size + 1) }))
}
