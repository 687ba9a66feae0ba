// Package process holds what belongs to a whole process and so only to the command: its memory and signals.
package process

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// quietHeap is how far the heap grows before the first collection, so that a short query has none. With more,
	// TPC-DS at SF1 loses to page faults on fresh memory what it saves in collections; with 32 MiB it is 7% slower.
	quietHeap = 128 << 20
	// codeBytes is set aside for the program's own pages, which the collector does not count.
	codeBytes = 16 << 20
	// leastHeap keeps the collector from running all the time.
	leastHeap = 32 << 20
	// LeastMemory is about what the process takes whatever its limit.
	LeastMemory = 64 << 20
)

// LimitMemory makes the garbage collector keep the process within limit bytes, and otherwise run seldom.
func LimitMemory(limit int64) {
	debug.SetMemoryLimit(max(leastHeap, min(limit/10*9, limit-codeBytes)))
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
}

// paceCollector lets the heap grow by its live size or by quietHeap, whichever is more, and runs again after each collection.
func paceCollector() {
	// The collector treats a smaller heap as one of this size.
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*quietHeap/max(smallestHeap, live[0].Value.Uint64()))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
