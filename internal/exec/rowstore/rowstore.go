// Package rowstore copies batches for an operator that holds rows. Strings stay dictionary codes where they can,
// which saves copying their bytes, and keeps the operators above on their fast paths.
package rowstore

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// largestChunkRows bounds the room that a worker's last chunk leaves unused.
	largestChunkRows = 32 << 10
	// dictionaryShare is the fraction of an operator's allowance that dictionaries may take.
	dictionaryShare = 4
	// codedRowBytes is what a row of a dictionary takes if it has to be decoded after all.
	codedRowBytes = 17
)

// Dictionaries charges an account for the dictionaries that kept rows point into. Workers share it.
type Dictionaries struct {
	account *memory.Account
	mutex   sync.Mutex
	known   map[*vector.Vector]bool
	bytes   int64
	full    bool
}

// NewDictionaries returns an empty set. What it reserves stays reserved until the account is released.
func NewDictionaries(account *memory.Account) *Dictionaries {
	return &Dictionaries{account: account, known: map[*vector.Vector]bool{}}
}

// admit reports whether rows may point into dict.
func (d *Dictionaries) admit(dict *vector.Vector) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.known[dict] || d.full {
		return d.known[dict]
	}
	bytes := dict.Bytes()
	if d.full = d.bytes+bytes > d.account.Allowance()/dictionaryShare; !d.full {
		d.account.Grow(bytes)
		d.known[dict], d.bytes = true, d.bytes+bytes
	}
	return !d.full
}

// Pile is one worker's rows, in chunks. The zero value is empty.
type Pile struct {
	Chunks []*vector.Batch
	room   int // of the last chunk
}

// Add copies b and returns the memory that it takes.
func (p *Pile) Add(b *vector.Batch, dictionaries *Dictionaries) (bytes int64) {
	if slices.ContainsFunc(b.Cols, Repeats) {
		return p.addRepeated(b)
	}
	chunk := p.chunkFor(b)
	for i, src := range b.Cols {
		col := chunk.Cols[i]
		admitted := src.Dict != nil && (src.Dict == col.Dict || dictionaries.admit(src.Dict))
		switch {
		case col.Len == 0 && admitted:
			col.Codes = col.ResetCoded(src.Dict, p.room)[:0]
			col.Len = 0
		case col.Len == 0:
			col.Reserve(p.room)
		case col.Dict != nil && col.Dict != src.Dict:
			chunk.Cols[i] = vector.New(col.Type)
			chunk.Cols[i].Reserve(p.room)
			chunk.Cols[i].Adopt(col)
			col = chunk.Cols[i]
		}
		switch {
		case !admitted:
			col.Append(src)
			bytes += src.Bytes()
			continue
		case col.Dict != nil:
			appendCodes(col, src)
		default:
			col.Adopt(src)
		}
		bytes += codedRowBytes * int64(b.Len)
	}
	chunk.Len += b.Len
	return bytes
}

// chunkFor starts a chunk if the last is full, or is half full and would lose its codes to b.
func (p *Pile) chunkFor(b *vector.Batch) *vector.Batch {
	if len(p.Chunks) > 0 {
		last := p.Chunks[len(p.Chunks)-1]
		keepsCodes := slices.EqualFunc(last.Cols, b.Cols, func(col, src *vector.Vector) bool { return col.Dict == nil || col.Dict == src.Dict })
		if last.Len+b.Len <= p.room && (keepsCodes || last.Len < p.room/2) {
			return last
		}
	}
	p.room = max(b.Len, min(2*p.room, largestChunkRows))
	p.Chunks = append(p.Chunks, vector.NewBatch(b.Types()))
	return p.Chunks[len(p.Chunks)-1]
}

func appendCodes(col, src *vector.Vector) {
	if src.Nulls != nil && col.Nulls == nil {
		col.Nulls = make([]bool, col.Len, cap(col.Codes))
	}
	col.Codes = append(col.Codes, src.Codes...)
	if col.Nulls != nil {
		col.Nulls = col.Nulls[:len(col.Codes)]
		copy(col.Nulls[col.Len:], src.Nulls)
	}
	col.Len = len(col.Codes)
}

// Concatenate moves one column out of chunks, and returns it as one vector.
func Concatenate(t types.Type, chunks []*vector.Batch, column int) *vector.Vector {
	// starts has the place of each dictionary, and of each flat part, in a dictionary of them all.
	parts, starts, rows, entries := make([]*vector.Vector, len(chunks)), map[*vector.Vector]int{}, 0, 0
	var sources []*vector.Vector
	for i, chunk := range chunks {
		parts[i], chunk.Cols[column], rows = chunk.Cols[column], nil, rows+chunk.Len
		source := entriesOf(parts[i])
		if _, known := starts[source]; !known {
			starts[source], entries, sources = entries, entries+source.Len, append(sources, source)
		}
	}
	switch {
	case len(parts) == 1:
		return parts[0]
	case slices.ContainsFunc(parts, func(part *vector.Vector) bool { return part.Spans != nil }):
		return joinShared(t, parts, rows)
	case entries >= rows:
		return join(t, parts, rows)
	}
	all, dict := vector.New(t), sources[0]
	if len(sources) > 1 {
		dict = join(t, sources, entries)
	}
	codes, at := all.ResetCoded(dict, rows), 0
	for _, part := range parts {
		own, start := part.Codes, int32(starts[entriesOf(part)])
		if part.Dict == nil {
			own = vector.AllRows(part.Len)
		}
		for i, code := range own {
			codes[at+i] = start + code
		}
		if part.Nulls != nil {
			copy(all.EnsureNulls()[at:], part.Nulls)
		}
		at += part.Len
	}
	return all
}

func entriesOf(v *vector.Vector) *vector.Vector {
	if v.Dict != nil {
		return v.Dict
	}
	return v
}

func join(t types.Type, parts []*vector.Vector, rows int) *vector.Vector {
	all := vector.New(t)
	all.Reserve(rows)
	for _, part := range parts {
		all.Adopt(part)
	}
	return all
}
