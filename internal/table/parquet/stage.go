package parquet

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
)

const (
	// codeBlock is how many codes are tested at once: they and their rows stay in the first-level cache.
	codeBlock = 2048
	// A dictionary is tested once the rows tested reach 1/dictionaryPayoff of its entries,
	// so a large one costs little where few rows get this far.
	dictionaryPayoff = 4
)

// stage applies the filters that take the same columns.
type stage struct {
	input       projection
	batchRows   int
	all, active []*filter
	// onlyNotNull says that the active filters ask nothing but whether the column is NULL.
	onlyNotNull bool
	cost        float64
	tally

	verdicts verdicts
	// narrowed holds the rows of input that the earlier filters of the stage passed, and positions says which.
	narrowed  *vector.Batch
	positions []int32
}

// verdicts is what the active filters make of each entry of the chunk's dictionary, and then of NULL.
type verdicts struct {
	passes packed.CodeSet
	// passing counts the entries that pass. nullCode is the number of entries.
	passing, nullCode int
	// known says that passes is filled in, and failed that a filter raised an error on an entry.
	known, failed bool
	rowsSeen      int
}

func newStage(input projection, batchRows int) *stage {
	return &stage{input: input, batchRows: batchRows, narrowed: vector.NewBatch(input.batch.Types())}
}

func (s *stage) chooseActive() {
	s.active, s.onlyNotNull = s.active[:0], true
	for _, f := range s.all {
		if !f.implied && f.resting == 0 {
			s.active, s.onlyNotNull = append(s.active, f), s.onlyNotNull && f.isNotNull()
		}
	}
	s.verdicts = verdicts{passes: s.verdicts.passes}
}

// apply writes the rows that pass to dst, which may be rows itself, and returns their number.
func (s *stage) apply(dst, rows []int32) (int, error) {
	if len(s.input.slots) != 1 || s.input.slots[0].flat == nil {
		return s.applyToValues(dst, rows)
	}
	column, kept := s.input.slots[0], 0
	for len(rows) > 0 {
		p, err := column.flat.firstPiece(rows)
		if err != nil {
			return 0, column.blame(err)
		}
		n, err := s.applyToPiece(dst[kept:], p)
		if err != nil {
			return 0, err
		}
		rows, kept = rows[len(p.rows):], kept+n
	}
	return kept, nil
}

func (s *stage) applyToPiece(dst []int32, p piece) (int, error) {
	column := s.input.slots[0]
	switch {
	case p.excluded:
		return 0, nil
	case s.onlyNotNull:
		if err := column.flat.load(p.flatPage); err != nil || !p.hasNulls() {
			return copy(dst, p.rows), column.blame(err)
		}
		return p.validity.Keep(dst, p.rows, p.shift), nil
	case p.isCoded():
		if err := s.judgeDictionary(column.flat, len(p.rows)); err != nil {
			return 0, column.blame(err)
		}
		if s.verdicts.known {
			kept, err := s.applyToCodes(dst, p, column.flat)
			for _, f := range s.active {
				f.add(len(p.rows), kept)
			}
			return kept, column.blame(err)
		}
	}
	return s.applyToValues(dst, p.rows)
}

func (s *stage) applyToCodes(dst []int32, p piece, c *flatColumn) (int, error) {
	passes, nullCode := s.verdicts.passes, s.verdicts.nullCode
	nullPasses := passes.Has(nullCode)
	none, all, required := s.verdicts.passing == 0, s.verdicts.passing == nullCode, c.most.definition == 0
	switch {
	case none && (required || !nullPasses):
		return 0, nil
	case all && (required || nullPasses):
		return copy(dst, p.rows), nil
	}
	// Only a page's levels tell whether it has NULLs. Writers have got the count in the statistics wrong.
	switch err := c.load(p.flatPage); {
	case err != nil, p.form == formEmpty && !nullPasses, none && !p.hasNulls():
		return 0, err
	case p.form == formEmpty, all && !p.hasNulls():
		return copy(dst, p.rows), nil
	}
	kept := 0
	for p.rows = range slices.Chunk(p.rows, codeBlock) {
		codes := room(&c.scratch.codes, len(p.rows))
		if err := c.readCodes(codes, nil, p, int32(nullCode)); err != nil {
			return 0, err
		}
		kept += passes.Keep(dst[kept:], p.rows, codes)
	}
	return kept, nil
}

// judgeDictionary fills in the verdicts if that has become worthwhile. An entry on which a filter fails
// may belong to no row that the filter is meant to see, so after an error the rows are tested instead.
func (s *stage) judgeDictionary(c *flatColumn, rows int) error {
	v := &s.verdicts
	if v.rowsSeen += rows; v.known || v.failed || v.rowsSeen*dictionaryPayoff < c.dictionaryPage.Values {
		return nil
	}
	dictionary, err := c.dictionary()
	if err != nil {
		return err
	}
	v.passing, v.nullCode = 0, dictionary.Len
	v.passes.Reset(v.nullCode + 1)
	batch := s.input.batch
	for from := 0; from <= v.nullCode; from += batch.Len {
		if from < dictionary.Len {
			batch.Cols[0].Slice(dictionary, from, min(from+s.batchRows, dictionary.Len))
		} else {
			batch.Cols[0].ResetNull(1)
		}
		batch.Len = batch.Cols[0].Len
		passed, err := s.test(batch, false)
		if v.failed = err != nil; v.failed {
			return nil
		}
		for _, entry := range passed {
			v.passes.Add(from + int(entry))
		}
		if from < v.nullCode {
			v.passing += len(passed)
		}
	}
	v.known = true
	return nil
}

func (s *stage) applyToValues(dst, rows []int32) (int, error) {
	kept := 0
	for some := range slices.Chunk(rows, s.batchRows) {
		batch, err := s.input.read(some)
		if err != nil {
			return 0, err
		}
		passed, err := s.test(batch, true)
		if err != nil {
			return 0, err
		}
		packed.Gather32(dst[kept:kept+len(passed)], some, passed, 0)
		kept += len(passed)
	}
	return kept, nil
}

// test returns the rows of a batch that pass the active filters, and with count, tallies them.
func (s *stage) test(batch *vector.Batch, count bool) ([]int32, error) {
	positions := vector.AllRows(batch.Len)
	for _, f := range s.active {
		input := batch
		if len(positions) < batch.Len {
			s.narrowed.Gather(batch, positions)
			input = s.narrowed
		}
		passed, err := f.predicate.Select(input)
		if count {
			f.add(input.Len, len(passed))
		}
		if err != nil || len(passed) == 0 {
			return nil, err
		}
		if input != batch {
			s.positions = memory.Resize(s.positions, len(passed))
			packed.Gather32(s.positions, positions, passed, 0)
			passed = s.positions
		}
		positions = passed
	}
	return positions, nil
}
