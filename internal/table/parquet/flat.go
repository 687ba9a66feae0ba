package parquet

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
)

// pickingCost is how many codes can be decoded in a row for the cost of picking out one.
const pickingCost = 8

// flatColumn reads a column that is not nested. It holds the pages that the window touches,
// and decompresses one only when a row of it is asked for.
type flatColumn struct {
	chunk
	window window
	// pages covers the rows up to rowsSeen, without gaps.
	pages    []*flatPage
	rowsSeen int
	idle     []*flatPage
	pieces   []piece
	// bounds are those of the filters on this column, by which a page's statistics may rule it out.
	bounds *bounds
}

type flatPage struct {
	page
	firstRow int
	// excluded says that no row of the page passes the filters.
	excluded bool
	loaded   bool
	validity packed.Validity
}

func (p *flatPage) hasNulls() bool { return p.validity.Values < p.Values }

// piece is some rows of the window that lie in one page. Adding shift to a row gives its place in the page.
type piece struct {
	*flatPage
	rows  []int32
	shift int
}

func isDense(rows []int32) bool { return int(rows[len(rows)-1]-rows[0]) == len(rows)-1 }

func (p piece) first() int { return int(p.rows[0]) + p.shift }

// span returns the piece's values, if its page has no NULLs.
func (p piece) span() span {
	if isDense(p.rows) {
		return span{shift: p.first()}
	}
	return span{p.rows, p.shift}
}

// denseSpan returns the values of a dense piece of a page with NULLs, and their number.
func (p piece) denseSpan() (span, int) {
	from := p.validity.Rank(p.first())
	return span{shift: from}, p.validity.Rank(p.first()+len(p.rows)) - from
}

// locate sets nulls for a piece of a page with NULLs, and returns a value for each row.
func (p piece) locate(nulls []bool, scratch *scratch) span {
	indexes := room(&scratch.indexes, len(p.rows))
	p.validity.Locate(indexes, nulls, p.rows, p.shift)
	return span{indexes: indexes}
}

func (c *flatColumn) start(group *rowGroup) error {
	c.idle, c.pages, c.rowsSeen = append(c.idle, c.pages...), c.pages[:0], 0
	return c.chunk.start(group)
}

func (c *flatColumn) moveTo(w window) {
	c.window = w
	c.dropPassedPages()
	if len(c.pages) > 0 {
		c.pages[0].codes.Forget()
		c.pages[0].strings.Forget()
	}
}

func (c *flatColumn) dropPassedPages() {
	passed := 0
	for passed < len(c.pages) && c.pages[passed].firstRow+c.pages[passed].Values <= c.window.from {
		passed++
	}
	if passed > 0 {
		c.idle = append(c.idle, c.pages[:passed]...)
		c.pages = slices.Delete(c.pages, 0, passed)
	}
}

func (c *flatColumn) chunks() []*chunk { return []*chunk{&c.chunk} }

func (c *flatColumn) close() {
	for _, p := range append(c.idle, c.pages...) {
		p.body.free()
	}
	c.aheadBuffer.free()
}

// addPage reads the next page's header.
func (c *flatColumn) addPage() error {
	if len(c.idle) == 0 {
		c.idle = append(c.idle, new(flatPage))
	}
	p := c.idle[len(c.idle)-1]
	if err := c.nextPage(&p.storedPage); err != nil {
		return err
	}
	p.firstRow, p.loaded = c.rowsSeen, false
	if c.rowsSeen += p.Values; int64(c.rowsSeen) > c.info.Values {
		return errPageHeader
	}
	if c.rowsSeen > c.window.from && p.Values > 0 {
		p.excluded = c.bounds != nil && c.bounds.exclude(p.Statistics, int64(p.Values))
		c.idle, c.pages = c.idle[:len(c.idle)-1], append(c.pages, p)
	}
	return nil
}

// firstPiece returns as many of rows as lie in the page of the first. The page may not be loaded.
func (c *flatColumn) firstPiece(rows []int32) (piece, error) {
	row := c.window.from + int(rows[0])
	for c.rowsSeen <= row {
		if err := c.addPage(); err != nil {
			return piece{}, err
		}
	}
	at := len(c.pages) - 1
	for c.pages[at].firstRow > row {
		at--
	}
	p := piece{flatPage: c.pages[at], rows: rows, shift: c.window.from - c.pages[at].firstRow}
	if end := p.Values - p.shift; int(rows[len(rows)-1]) >= end {
		n, _ := slices.BinarySearch(rows, int32(end))
		p.rows = rows[:n]
	}
	return p, nil
}

func (c *flatColumn) load(p *flatPage) error {
	if p.loaded {
		return nil
	}
	sections, err := p.read(&c.chunk)
	if p.validity.Values = p.Values; err == nil && c.most.definition > 0 {
		err = p.validity.Parse(sections.definition, p.Values)
	}
	if err == nil {
		err = p.setValues(&c.chunk, sections.values, p.validity.Values)
	}
	p.loaded = err == nil
	return err
}

func (c *flatColumn) read(out *vector.Vector, rows []int32) error {
	coded := c.target.Layout() == types.LayoutBytes
	c.pieces = c.pieces[:0]
	for rest := rows; len(rest) > 0; {
		p, err := c.firstPiece(rest)
		if err == nil {
			err = c.load(p.flatPage)
		}
		if err != nil {
			return err
		}
		c.pieces, rest, coded = append(c.pieces, p), rest[len(p.rows):], coded && p.form == formCodes
	}
	if coded {
		out.ResetCoded(c.entries, len(rows))
	} else {
		out.Reset(len(rows))
	}
	if p := c.pieces[0]; len(c.pieces) == 1 && p.form == formInt64 && p.high == nil && !p.hasNulls() && isDense(rows) {
		out.Ints = p.ints[p.first() : p.first()+len(rows) : p.first()+len(rows)]
		return nil
	}
	at := 0
	for _, p := range c.pieces {
		if err := c.readPiece(out, at, p); err != nil {
			return err
		}
		at += len(p.rows)
	}
	return nil
}

func (c *flatColumn) readPiece(out *vector.Vector, at int, p piece) error {
	n := len(p.rows)
	var nulls []bool
	if p.hasNulls() {
		nulls = out.EnsureNulls()[at : at+n]
	}
	switch {
	case out.Dict != nil:
		return c.readCodes(out.Codes[at:at+n], nulls, p, 0)
	case p.form == formCodes:
		codes := room(&c.scratch.codes, n)
		if err := c.readCodes(codes, nulls, p, 0); err != nil {
			return err
		}
		lookUp(out, at, p.dictionary, codes)
	case nulls == nil:
		return p.fetchInto(out, at, n, p.span(), c.scratch)
	case p.form == formEmpty:
		setAllNull(out, at, n)
	case isDense(p.rows) && p.high == nil && (p.form == formInt32 || p.form == formInt64):
		values, count := p.denseSpan()
		ints := room(&c.scratch.ints, count)
		p.fetchInts(ints, values)
		p.validity.SpreadInts(out.Ints[at:at+n], ints, p.first())
		p.validity.Nulls(nulls, p.first())
		fetchHigh(out, at, n, nil, values)
	default:
		return p.fetchInto(out, at, n, p.locate(nulls, c.scratch), c.scratch)
	}
	return nil
}

func setAllNull(out *vector.Vector, at, n int) {
	for i := at; i < at+n; i++ {
		out.Nulls[i] = true
	}
	if out.Type.Layout() == types.LayoutBytes {
		clear(out.Strings()[at : at+n])
	} else {
		clear(out.Ints[at : at+n])
	}
}

// readAllAndGather is readCodes for rows that lie so close that decoding those between them is cheaper than skipping them.
func (c *flatColumn) readAllAndGather(dst []int32, nulls []bool, p piece, nullCode int32) error {
	rows, first := p.rows, int(p.rows[0])
	p.rows = allRows(int(rows[len(rows)-1]) + 1)[first:]
	all := room(&c.scratch.all, len(p.rows))
	if err := c.readCodes(all, nil, p, nullCode); err != nil {
		return err
	}
	packed.Gather32(dst, all, rows, -first)
	if nulls != nil {
		allNulls := room(&c.scratch.nulls, len(all))
		p.validity.Nulls(allNulls, p.first())
		fetch(nulls, allNulls, span{rows, -first})
	}
	return nil
}

// readCodes reads a piece of a page of formCodes. If the page has NULLs, it sets nulls, or if that is nil,
// gives them nullCode.
func (c *flatColumn) readCodes(dst []int32, nulls []bool, p piece, nullCode int32) error {
	switch extent := int(p.rows[len(p.rows)-1]-p.rows[0]) + 1; {
	case extent > len(p.rows) && extent < pickingCost*len(p.rows):
		return c.readAllAndGather(dst, nulls, p, nullCode)
	case !p.hasNulls():
		return p.fetchCodes(dst, p.span())
	case isDense(p.rows):
		values, count := p.denseSpan()
		codes := room(&c.scratch.spread, count)
		if err := p.fetchCodes(codes, values); err != nil {
			return err
		}
		p.validity.SpreadCodes(dst, codes, p.first(), nullCode)
		p.validity.Nulls(nulls, p.first())
		return nil
	case nulls != nil:
		return p.fetchCodes(dst, p.locate(nulls, c.scratch))
	}
	nulls = room(&c.scratch.nulls, len(dst))
	err := p.fetchCodes(dst, p.locate(nulls, c.scratch))
	for i, null := range nulls {
		code := dst[i]
		if null {
			code = nullCode
		}
		dst[i] = code
	}
	return err
}
