package main

import (
	"runtime"
	"runtime/debug"
)

// The heap may grow to floor between collections, and by at least minGrowth percent.
const (
	floor     = 17 << 20
	minGrowth = 15
)

// paceCollector spares a short command any garbage collection, and keeps a large
// transcript from doubling the heap, as the default pace would.
func paceCollector() {
	debug.SetGCPercent(100 * floor / (4 << 20)) // the first collection comes at that share of 4 MiB
	afterCollection()
}

func afterCollection() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		debug.SetGCPercent(min(max(int(100*floor/stats.HeapAlloc)-100, minGrowth), 300))
		afterCollection()
	}, struct{}{})
}
