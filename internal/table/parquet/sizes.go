package parquet

import (
	"fmt"
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// What a reader holds is bounded here: the rows of a window, the bytes of a batch, and the number of readers.

const (
	// A window is made large enough to leave about windowBatches batches, within these limits.
	windowBatches  = 4
	maxWindowRows  = 32 << 10
	maxWindowBytes = 4 << 20

	// levelBytes is about what an element of a list takes while it is assembled, however well it was encoded.
	levelBytes = 40
	// heavyBytes is the decoded size above which a chunk is heavy. Its lists are then read heavyStep rows at a time.
	heavyBytes = 16 << 20
	heavyStep  = 16
	// chunkOverhead is the least that reading a chunk takes: its state and its smallest buffers.
	chunkOverhead = 2 * smallestBuffer
)

// pageAccount counts the least that a reader must hold of a row group: the dictionary and one page of each column.
type pageAccount struct{ held, limit int64 }

// newPageAccount allows a reader that is alone nearly all of the engine's memory, of which a scan's is a quarter.
func newPageAccount(scanMemory int64, chunks int) pageAccount {
	const leastLimit = 128 << 20
	if scanMemory == 0 || scanMemory > math.MaxInt64/4 {
		return pageAccount{limit: math.MaxInt64}
	}
	return pageAccount{held: int64(chunks) * chunkOverhead, limit: max(leastLimit, 4*scanMemory-scanMemory/4)}
}

func (a *pageAccount) add(bytes int) error {
	if a.held += int64(bytes); a.held > a.limit {
		return fmt.Errorf("one page of each column that is read passes the limit of %d MiB; "+
			"raise --memory, select fewer columns, or write the file with smaller pages", a.limit>>20)
	}
	return nil
}

// decodedBytes returns about what the whole chunk would take in memory.
func (c *chunk) decodedBytes() float64 {
	bytes := float64(max(0, c.info.PlainBytes))
	if c.most.repetition > 0 {
		bytes += levelBytes * float64(c.info.Values)
	}
	return bytes
}

// largestWindow bounds what is held at once, by the average size of a row.
func (r *reader) largestWindow() int {
	var bytes float64
	for _, c := range r.chunks {
		bytes += c.decodedBytes()
	}
	rows := maxWindowRows
	if r.scan.nested {
		rows = min(rows, r.scan.request.BatchRows)
	}
	fit := float64(max(maxWindowBytes, r.scan.rowBytes*r.scan.request.BatchRows)) * float64(r.group.Groups[r.group.index].Rows) / (bytes + 1)
	return max(1, int(min(float64(rows), fit)))
}

// fit shortens a window in which the rows of heavy chunks are larger than their average.
func (r *reader) fit(w window) (window, error) {
	if !r.heavy {
		return w, nil
	}
	for _, s := range r.slots {
		if s.flat != nil && s.flat.heavy {
			var err error
			if w, err = s.flat.fit(w); err != nil {
				return w, s.blame(err)
			}
		}
	}
	for part := (window{w.from, w.from}); part.to < w.to; {
		part.to = min(w.to, part.to+min(heavyStep, max(1, part.to-part.from)))
		held, err := r.readHeavyLeaves(part)
		if err != nil || held > 2*maxWindowBytes {
			return part, err
		}
		if held == 0 {
			break
		}
	}
	return w, nil
}

// readHeavyLeaves returns the bytes that they hold of a window, which is zero only if there are none.
func (r *reader) readHeavyLeaves(w window) (held int64, err error) {
	for _, s := range r.slots {
		if nested, ok := s.column.(*nestedColumn); ok {
			for _, l := range nested.leaves {
				if !l.heavy {
					continue
				}
				if err := l.readWindow(w); err != nil {
					return 0, s.blame(err)
				}
				held += l.heldBytes
			}
		}
	}
	return held, nil
}

// fit ends a window before the page with which it would hold too much. It reads only headers.
func (c *flatColumn) fit(w window) (window, error) {
	c.window = w
	c.dropPassedPages()
	for at, bytes := 0, 0; ; at++ {
		for at == len(c.pages) {
			if err := c.addPage(); err != nil {
				return w, err
			}
		}
		p := c.pages[at]
		if bytes += p.PlainBytes; at > 0 && bytes > 2*maxWindowBytes {
			return window{w.from, p.firstRow}, nil
		}
		if p.firstRow+p.Values >= w.to {
			return w, nil
		}
	}
}

// emitInParts cuts a batch whose dictionaries have long entries: it is small here, but not once it is copied.
func (r *reader) emitInParts(batch *vector.Batch, emit func(*vector.Batch) error) error {
	rowBytes := 0
	for _, s := range r.output.slots {
		if c := s.flat; c != nil && c.entries != nil && c.target.Layout() == types.LayoutBytes {
			rowBytes += c.dictionaryPage.PlainBytes / max(1, c.dictionaryPage.Values)
		}
	}
	if rows := format.RowsThatFit(rowBytes, batch.Len); rows < batch.Len {
		return batch.Each(rows, emit)
	}
	return emit(batch)
}

// leastBytes returns about what a reader holds whatever the files.
func (s *scan) leastBytes() int64 {
	return format.ReaderBytes(s.rowBytes, s.request.BatchRows) + int64(s.rowBytes/format.ValueBytes*chunkOverhead)
}

// bytesForNextSplit returns about what the reader would hold while it read the next split.
// It is zero if that cannot be told, for a reason that reading the split will report.
func (r *reader) bytesForNextSplit() int64 {
	s := r.scan
	next, ok := s.peek()
	if !ok || s.crew.Memory == 0 || s.request.Workers == 1 {
		return 0
	}
	f := s.table.files[next.file]
	bytes := s.leastBytes()
	if storage.IsRemote(f.Path) {
		bytes += min(f.Size, remoteBufferBytes)
	}
	if s.nested {
		bytes += 3 * maxWindowBytes
	}
	share := s.crew.Memory / int64(max(1, s.request.Workers))
	if whole := bytes + 2*next.layout.Groups[next.group].PlainBytes; whole > bytes && whole <= share || r.slots == nil {
		return bytes
	}
	pages, err := r.pageBytes(f, next, share-bytes)
	if err != nil {
		return 0
	}
	return bytes + pages
}

// pageBytes returns what a split's pages take. The sizes of whole chunks will do if they are within room;
// otherwise the larger chunks are asked for their dictionaries and first pages.
func (r *reader) pageBytes(f *file, next split, room int64) (bytes int64, err error) {
	if err := r.openFile(f, next.layout); err != nil {
		return 0, err
	}
	r.group.index = next.group
	for _, c := range r.chunks {
		if err := c.start(&r.group); err != nil {
			return 0, err
		}
		bytes += 2 * c.info.PlainBytes
	}
	if bytes <= room {
		return bytes, nil
	}
	for _, c := range r.chunks {
		if c.info.PlainBytes > maxWindowBytes/4 {
			var first storedPage
			if err := c.nextPage(&first); err != nil {
				return 0, err
			}
			// A window can lie across two pages, and a dictionary is as large as the pages that follow it when it overflows.
			held := 3 * int64(max(first.PlainBytes, c.dictionaryPage.PlainBytes))
			bytes -= max(0, 2*c.info.PlainBytes-held)
		}
	}
	return bytes + maxWindowBytes, nil
}
