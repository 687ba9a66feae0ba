package iceberg

import "github.com/RoaringBitmap/roaring/v2/roaring64"

const (
	// cachedPieces is how many pieces the cache holds. It takes half of a scan's memory.
	cachedPieces  = 4
	maxPieceBytes = 1 << 30
	// entryBytes is about what an entry of the cache takes with an empty bitmap, and sparseRowBytes what a bitmap spends on a lone row.
	entryBytes     = 256
	sparseRowBytes = 4
)

// window is some of a set's targets, with the rows that are found to be deleted from each. A bitmap is nil while there are none.
type window struct {
	targets []int
	deleted []*roaring64.Bitmap
}

func newWindow(targets ...int) window {
	return window{targets, make([]*roaring64.Bitmap, len(targets))}
}

func (w window) add(at int, rows []uint64) {
	if len(rows) == 0 {
		return
	} else if w.deleted[at] == nil {
		w.deleted[at] = roaring64.New()
	}
	w.deleted[at].AddMany(rows)
}

// windowAround cuts a set's targets into runs whose bitmaps are sure to fit in a piece, and returns the one with a target.
func (d *deletes) windowAround(set *deleteSet, target int) window {
	var deletions, bytes int64
	for _, f := range set.files {
		deletions += min(max(0, f.rows), maxPieceBytes)
	}
	// Positions are so often few that the data files' sizes would say too much.
	if set.keys == nil && deletions*sparseRowBytes+int64(len(set.targets))*entryBytes <= d.pieceBytes {
		return newWindow(set.targets...)
	}
	start := 0
	for i, other := range set.targets {
		most := entryBytes + max(0, d.data[other].rows)/8
		if bytes += most; bytes <= d.pieceBytes || i == start {
			continue
		} else if other > target {
			return newWindow(set.targets[start:i]...)
		}
		start, bytes = i, most
	}
	return newWindow(set.targets[start:]...)
}

// deleteCache forgets its oldest entries once they pass a limit in bytes.
type deleteCache struct {
	limit, bytes int64
	entries      map[cacheKey]cacheEntry
	order        []cacheKey
}

// cacheKey stands for the rows that a set deletes from a data file, or for the set's keys if the target is allKeys.
type cacheKey struct {
	set    *deleteSet
	target int
}

const allKeys = -1

type cacheEntry struct {
	rows  *roaring64.Bitmap
	keys  *keyTable
	bytes int64
}

func (c *deleteCache) put(key cacheKey, entry cacheEntry) {
	if _, known := c.entries[key]; known {
		return
	}
	if entry.bytes = entryBytes; entry.keys != nil {
		entry.bytes += entry.keys.bytes
	} else if entry.rows != nil {
		entry.bytes += int64(entry.rows.GetSizeInBytes())
	}
	for c.bytes += entry.bytes; c.bytes > c.limit && len(c.order) > 0; c.order = c.order[1:] {
		c.bytes -= c.entries[c.order[0]].bytes
		delete(c.entries, c.order[0])
	}
	c.entries[key], c.order = entry, append(c.order, key)
}
