package sink

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/spell"
	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

const (
	// mostHeldBytes bounds the rows that wait for their partitions' files to be worth a write.
	mostHeldBytes = 24 << 20
	// mostOpenParts bounds the files, each with its buffers, that stay open. Other partitions get a file for each write.
	mostOpenParts = 8
	// nullPartition is Hive's folder name for NULL, and for an empty string too.
	nullPartition = "__HIVE_DEFAULT_PARTITION__"
)

// splitter tells a row's partition from its data.
type splitter struct {
	keys, data []int
	prefixes   []string // each key's "name="
	dataSchema []types.Field
	zone       *time.Location
	value      []byte
}

func newSplitter(schema []types.Field, o Options) (*splitter, error) {
	s := &splitter{zone: cmp.Or(o.Zone, time.UTC)}
	for _, name := range o.PartitionBy {
		named := func(f types.Field) bool { return strings.EqualFold(f.Name, name) }
		switch key := slices.IndexFunc(schema, named); {
		case key < 0:
			return nil, fmt.Errorf("cannot partition by %q: the result has no such column", name)
		case slices.Contains(s.keys, key) || slices.ContainsFunc(schema[key+1:], named):
			return nil, fmt.Errorf("cannot partition by %q: the name occurs twice", name)
		case len(schema[key].Type.Fields) > 0 || schema[key].Type.Kind == types.KindBinary:
			return nil, fmt.Errorf("partitioning by %q, of type %s, is not supported", name, schema[key].Type)
		default:
			s.keys = append(s.keys, key)
			s.prefixes = append(s.prefixes, string(appendPathEscaped(nil, []byte(schema[key].Name)))+"=")
		}
	}
	for i, f := range schema {
		if !slices.Contains(s.keys, i) {
			s.data, s.dataSchema = append(s.data, i), append(s.dataSchema, f)
		}
	}
	if len(s.data) == 0 && len(s.keys) > 0 {
		return nil, errors.New("cannot partition by every column: the files would hold none")
	}
	return s, nil
}

// appendFolder appends the path of a row's partition, which ends in a slash.
func (s *splitter) appendFolder(dst []byte, b *vector.Batch, row int) []byte {
	for i, key := range s.keys {
		s.value = spell.AppendCast(s.value[:0], b.Cols[key], row, s.zone)
		if b.Cols[key].IsNull(row) || len(s.value) == 0 {
			s.value = append(s.value[:0], nullPartition...)
		}
		dst = append(appendPathEscaped(append(dst, s.prefixes[i]...), s.value), '/')
	}
	return dst
}

// appendPathEscaped escapes what Hive does, and the few more characters that Windows forbids in a name.
func appendPathEscaped(dst, name []byte) []byte {
	const hexDigits = "0123456789ABCDEF"
	for _, c := range name {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^<>|", c) >= 0 {
			dst = append(dst, '%', hexDigits[c>>4], hexDigits[c&0xf])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

type partition struct {
	path  string
	held  *vector.Batch // nil if no rows wait
	rows  []int32       // its rows in the batch being split
	file  *file         // nil unless one stays open
	bytes int64
}

// partitionedFolder writes each row under the folders of its keys, in bounded memory.
type partitionedFolder struct {
	*folder
	*splitter
	partitions map[string]*partition
	holding    []*partition
	open       []*file
	heldBytes  int64
	path       []byte
}

func (f *partitionedFolder) Write(b *vector.Batch) error {
	var data vector.Batch
	data.Pick(b, f.data)
	rowBytes := data.Bytes()/int64(max(b.Len, 1)) + 1
	for _, p := range f.assign(b) {
		if p.held == nil {
			p.held, f.holding = vector.NewBatch(data.Types()), append(f.holding, p)
		}
		p.held.AppendRows(&data, p.rows)
		bytes := rowBytes * int64(len(p.rows))
		p.rows, p.bytes, f.heldBytes = p.rows[:0], p.bytes+bytes, f.heldBytes+bytes
	}
	if f.heldBytes < mostHeldBytes {
		return nil
	}
	return f.release(mostHeldBytes / 2)
}

// assign lists each row of b in its partition, and returns the partitions that got some.
func (f *partitionedFolder) assign(b *vector.Batch) []*partition {
	var touched []*partition
	var p *partition
	for row := range b.Len {
		if f.path = f.appendFolder(f.path[:0], b, row); p == nil || p.path != string(f.path) {
			if p = f.partitions[string(f.path)]; p == nil {
				p = &partition{path: string(f.path)}
				f.partitions[p.path] = p
			}
		}
		if len(p.rows) == 0 {
			touched = append(touched, p)
		}
		p.rows = append(p.rows, int32(row))
	}
	return touched
}

// release writes the largest partitions' rows until no more than keep bytes wait.
func (f *partitionedFolder) release(keep int64) error {
	slices.SortStableFunc(f.holding, func(a, b *partition) int { return cmp.Compare(b.bytes, a.bytes) })
	for f.heldBytes > keep {
		p := f.holding[0]
		if err := f.writeHeld(p); err != nil {
			return err
		}
		f.holding, f.heldBytes = f.holding[1:], f.heldBytes-p.bytes
		p.held, p.rows, p.bytes = nil, nil, 0
	}
	return nil
}

func (f *partitionedFolder) writeHeld(p *partition) (err error) {
	part := p.file
	if part == nil {
		if part, err = f.newPart(p.path); err != nil {
			return err
		}
		if len(f.open) < mostOpenParts {
			p.file, f.open = part, append(f.open, part)
		} else {
			defer part.Abort()
		}
	}
	if err := p.held.Each(vector.BatchRows, part.Write); err != nil {
		return err
	}
	if p.file != nil {
		return part.flush()
	}
	return part.Close()
}

func (f *partitionedFolder) Close() error {
	defer f.Abort()
	if err := f.release(0); err != nil {
		return err
	}
	for _, part := range f.open {
		if err := part.Close(); err != nil {
			return err
		}
	}
	return f.commit()
}

func (f *partitionedFolder) Abort() {
	for _, part := range f.open {
		part.Abort()
	}
	f.target.Abort()
}
