package running

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// stat is what /proc says of a process.
type stat struct {
	parent  string
	started string // in ticks since the machine booted
}

// statOf fails for a process that has ended.
func statOf(pid string) (_ stat, alive bool) {
	data, _ := os.ReadFile("/proc/" + pid + "/stat")
	const state, parent, started = 0, 1, 19 // counted after the name, which may hold anything
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) <= started || fields[state] == "Z" {
		return stat{}, false
	}
	return stat{fields[parent], fields[started]}, true
}

func (c Claim) alive() bool {
	found, alive := statOf(strconv.Itoa(c.PID))
	return alive && (c.Ticks == "" || c.Ticks == found.started)
}
