package parquet

import "sync"

const (
	// leastShelved is enough footers for those that readers fetch ahead to last until their turn.
	leastShelved = 4 * parallelReads
	// nodeBytes is about what a parsed field of a schema takes.
	nodeBytes = 512
)

// shelf bounds the footers that a table's files keep. The oldest are forgotten, and read again if they are needed.
type shelf struct {
	// room is in bytes. Zero means no limit.
	room int64

	mutex sync.Mutex
	held  []shelved
	bytes int64
}

type shelved struct {
	file  *file
	bytes int64
}

// keep gives a file the layout that was parsed from a footer of so many bytes.
func (s *shelf) keep(f *file, l *layout, footerBytes int) {
	if f.layout.Store(l); s.room == 0 {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	bytes := int64(2*footerBytes + nodeBytes*len(l.Schema))
	s.held, s.bytes = append(s.held, shelved{f, bytes}), s.bytes+bytes
	for ; s.bytes > s.room && len(s.held) > leastShelved; s.held = s.held[1:] {
		s.held[0].file.layout.Store(nil)
		s.bytes -= s.held[0].bytes
	}
}
