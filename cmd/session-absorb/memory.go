package main

import (
	"runtime"
	"runtime/debug"
)

// slack is how far the heap grows between collections, unless it is very large.
const slack = 4 << 20

// paceCollector spares a short command any garbage collection, and keeps a large
// transcript from doubling the heap, as the default pace would.
func paceCollector() {
	debug.SetGCPercent(300) // the first collection then comes at 12 MiB
	afterCollection()
}

func afterCollection() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		debug.SetGCPercent(int(min(max(100*slack/stats.HeapAlloc, 20), 300)))
		afterCollection()
	}, struct{}{})
}
