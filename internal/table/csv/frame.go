package csv

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// framer cuts one file between records, and leaves out what stands above its rows.
type framer struct {
	*layout
	started bool
	// positions says where this file has each of the table's columns. It is nil if they are in order.
	positions []int
}

func (f *framer) Frame(c *text.Chunk) (from, to int, err error) {
	if !f.started {
		from = f.skip(c.Text, f.skipLines)
	}
	to = len(c.Text)
	if !c.Last {
		to = from + f.wholeRecords(c.Text[from:])
	}
	if f.started {
		return from, to, nil
	}
	if f.header {
		var s splitter
		s.reset(&f.dialect, c.Text[from:to])
		header, found := s.nextFilled()
		if !found && !c.Last {
			return 0, 0, nil
		}
		if found && f.Inferred {
			err = f.match(header.cells, c, from+header.start)
		} else if found && f.checkHeader && !slices.EqualFunc(header.cells, f.fields, isNameOf) {
			err = c.Errorf(from+header.start, "the header %s does not name the schema's columns in order, and option enforceSchema is false",
				text.Quote(strings.Join(header.cells, f.separator)))
		}
		from = min(from+s.next, to)
	} else if from == to && !c.Last {
		return 0, 0, nil
	}
	f.started = true
	return from, to, err
}

func isNameOf(cell string, f types.Field) bool { return strings.EqualFold(cell, f.Name) }

// skip returns the position after some lines.
func (d *dialect) skip(text string, lines int) (at int) {
	for ; lines > 0 && at < len(text); lines-- {
		at = min(indexFrom(text, at, d.lineEnd)+1, len(text))
	}
	return at
}

// match finds the table's columns in a file's header, which may list them in another order or letter case.
func (f *framer) match(header []string, c *text.Chunk, offset int) error {
	if f.trailingSeparator && len(header) == len(f.names)+1 && header[len(f.names)] == "" {
		header = header[:len(f.names)]
	}
	if slices.EqualFunc(header, f.names, strings.EqualFold) {
		return nil
	}
	unused := make(map[string]int, len(header))
	for at, cell := range header {
		unused[strings.ToLower(cell)] = at
	}
	for _, name := range f.names {
		if at, ok := unused[strings.ToLower(name)]; ok {
			f.positions = append(f.positions, at)
			delete(unused, strings.ToLower(name))
		}
	}
	if len(f.positions) == len(f.names) && len(header) == len(f.names) {
		return nil
	}
	return c.Errorf(offset, "the header is %s, but the first file's is %s; if the files have none, set option header to false",
		text.Quote(strings.Join(header, f.separator)), text.Quote(strings.Join(f.names, f.separator)))
}

// record is a row in a convenient form, for the few at the top of a file.
type record struct {
	start int
	// raw has the fields as they are written, and cells their values without quotes or surrounding spaces.
	raw, cells []string
	filled     int // how many cells are not empty
	misquoted  bool
}

// nextFilled returns the next record that is not a blank line.
func (s *splitter) nextFilled() (record, bool) {
	memory := vector.New(types.String)
	for s.more() {
		s.starts = s.starts[:0]
		r := record{start: s.next}
		r.misquoted = s.split() != nil
		if len(s.starts) == 2 && s.allBlank(0) {
			continue
		}
		for i := range len(s.starts) - 1 {
			cell, _ := s.unquote(s.field(i), memory)
			if cell = strings.TrimSpace(cell); cell != "" {
				r.filled++
			}
			r.raw, r.cells = append(r.raw, s.field(i)), append(r.cells, cell)
		}
		return r, true
	}
	return record{}, false
}
