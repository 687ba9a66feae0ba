package parquet

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
)

// levelBlock is how many levels are decoded at once.
const levelBlock = 1024

// leafReader reads the levels and values of one leaf of a nested column, front to back. A row may span pages.
type leafReader struct {
	chunk
	page page
	// unread counts the chunk's levels that are not yet in a block, and rowsSeen the rows that have been started.
	unread   int64
	rowsSeen int

	repetitionRuns, definitionRuns packed.Runs
	// pageLevels and pageValues count what has been taken from the page.
	pageLevels, pageValues int
	// block is the decoded levels that are still to be taken.
	block, blockBuffer levelSlices

	// These hold the window. values has no NULLs.
	levelSlices
	values, fetched *vector.Vector
	from            int
	// heldBytes is about what the window takes. It is counted only in a heavy chunk.
	heldBytes int64
}

type levelSlices struct{ repetitions, definitions []int32 }

func newLeafReader(conv *conversion, target types.Type, scratch *scratch) *leafReader {
	return &leafReader{chunk: chunk{conversion: conv, scratch: scratch}, values: vector.New(target), fetched: vector.New(target)}
}

func (l *leafReader) start(group *rowGroup) error {
	err := l.chunk.start(group)
	l.unread, l.rowsSeen, l.pageLevels, l.page.Values, l.block = l.info.Values, 0, 0, 0, levelSlices{}
	l.from = -1
	return err
}

func (l *leafReader) close() {
	l.page.body.free()
	l.aheadBuffer.free()
}

// readWindow reads a later window, or the rest of a longer one with the same start.
func (l *leafReader) readWindow(w window) error {
	if w.from != l.from {
		l.from, l.heldBytes, l.repetitions, l.definitions = w.from, 0, l.repetitions[:0], l.definitions[:0]
		l.values.Reset(0)
		if err := l.advanceTo(w.from, false); err != nil {
			return err
		}
	}
	if err := l.advanceTo(w.to, true); err != nil {
		return err
	}
	if int64(w.to) == l.group.Groups[l.group.index].Rows && len(l.block.repetitions) > 0 {
		return errors.New("it has more rows than its row group")
	}
	return nil
}

// advanceTo moves to the start of a row, and with keep, adds what it passes to the window.
func (l *leafReader) advanceTo(row int, keep bool) error {
	for {
		if len(l.block.repetitions) == 0 {
			if l.unread <= 0 {
				return nil
			}
			if err := l.nextBlock(); err != nil {
				return err
			}
		}
		taken, values := l.measure(row)
		if keep {
			if err := l.appendTaken(taken, values); err != nil {
				return err
			}
		}
		l.pageValues += values
		l.block = levelSlices{l.block.repetitions[taken:], l.block.definitions[taken:]}
		if len(l.block.repetitions) > 0 {
			return nil
		}
	}
}

// measure counts the block's levels that come before a row, and their values.
func (l *leafReader) measure(row int) (taken, values int) {
	for i, repetition := range l.block.repetitions {
		if repetition == 0 {
			if l.rowsSeen == row {
				return i, values
			}
			l.rowsSeen++
		}
		if l.block.definitions[i] == l.most.definition {
			values++
		}
	}
	return len(l.block.repetitions), values
}

func (l *leafReader) appendTaken(taken, values int) error {
	l.repetitions = append(l.repetitions, l.block.repetitions[:taken]...)
	l.definitions = append(l.definitions, l.block.definitions[:taken]...)
	if l.heldBytes += int64(taken) * levelBytes; values == 0 {
		return nil
	}
	l.fetched.Reset(values)
	if err := l.page.fetchInto(l.fetched, 0, values, span{shift: l.pageValues}, l.scratch); err != nil {
		return err
	}
	if l.heavy {
		l.heldBytes += l.fetched.Bytes()
	}
	l.values.Append(l.fetched)
	return nil
}

func (l *leafReader) nextBlock() error {
	for l.pageLevels == l.page.Values {
		if err := l.loadPage(); err != nil {
			return err
		}
	}
	n, b := min(levelBlock, l.page.Values-l.pageLevels), &l.blockBuffer
	b.repetitions, b.definitions = memory.Resize(b.repetitions, n), memory.Resize(b.definitions, n)
	if err := readLevels(b.repetitions, &l.repetitionRuns, l.pageLevels, l.most.repetition); err != nil {
		return err
	}
	if err := readLevels(b.definitions, &l.definitionRuns, l.pageLevels, l.most.definition); err != nil {
		return err
	}
	l.block, l.pageLevels, l.unread = *b, l.pageLevels+n, l.unread-int64(n)
	return nil
}

func readLevels(dst []int32, runs *packed.Runs, from int, most int32) error {
	if most == 0 {
		clear(dst)
		return nil
	}
	if err := runs.Read(dst, from); err != nil {
		return err
	}
	if !packed.Below(dst, int(most)+1) {
		return errLevels
	}
	return nil
}

func (l *leafReader) loadPage() error {
	if err := l.nextPage(&l.page.storedPage); err != nil {
		return err
	}
	sections, err := l.page.read(&l.chunk)
	if err != nil {
		return err
	}
	l.repetitionRuns.Reset(sections.repetition, levelWidth(l.most.repetition))
	l.definitionRuns.Reset(sections.definition, levelWidth(l.most.definition))
	l.pageLevels, l.pageValues = 0, 0
	count, err := l.countValues()
	if err != nil {
		return err
	}
	return l.page.setValues(&l.chunk, sections.values, count)
}

func (l *leafReader) countValues() (int, error) {
	count := 0
	for from := 0; from < l.page.Values; from += levelBlock {
		definitions := room(&l.scratch.codes, min(levelBlock, l.page.Values-from))
		if err := readLevels(definitions, &l.definitionRuns, from, l.most.definition); err != nil {
			return 0, err
		}
		for _, definition := range definitions {
			if definition == l.most.definition {
				count++
			}
		}
	}
	return count, nil
}
