package parquet

import (
	"errors"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
)

var errCodeRange = errors.New("a page refers to an entry that its dictionary lacks")

// form says which fields of a page hold its values.
type form uint8

const (
	formEmpty   form = iota // every row is NULL
	formCodes               // codes, into dictionary
	formInt32               // narrow
	formInt64               // ints, and high for a decimal that needs it
	formStrings             // strings
	formViews               // decoded
)

// page is a data page whose values can be reached by index. The common encodings are read in place.
type page struct {
	storedPage
	body buffer

	form       form
	codes      packed.Runs
	dictionary *vector.Vector
	narrow     []int32
	ints, high []int64
	strings    packed.Strings
	decoded    *vector.Vector
	// plain holds the values of a rarer encoding, rewritten as PLAIN.
	plain []byte
}

func (p *storedPage) isCoded() bool {
	return p.Encoding == meta.PlainDictionary || p.Encoding == meta.RLEDictionary
}

// sections are the parts of a data page. The levels are runs, and empty where the schema implies them.
type sections struct{ repetition, definition, values []byte }

func (p *page) read(c *chunk) (s sections, err error) {
	if more := p.PlainBytes - c.largestPage; more > 0 {
		if err := c.scratch.pages.add(more); err != nil {
			return s, err
		}
		c.largestPage = p.PlainBytes
	}
	body := p.body.sized(p.PlainBytes)
	if err := c.readBody(&p.storedPage, body); err != nil {
		return s, err
	}
	if p.Kind == meta.DataPageV2 {
		levels := p.RepetitionBytes + p.DefinitionBytes
		return sections{body[:p.RepetitionBytes], body[p.RepetitionBytes:levels], body[levels:]}, nil
	}
	if s.repetition, body, err = p.cutLevels(body, c.most.repetition, p.RepetitionEncoding); err == nil {
		s.definition, s.values, err = p.cutLevels(body, c.most.definition, p.DefinitionEncoding)
	}
	return s, err
}

func (p *page) cutLevels(body []byte, most int32, encoding meta.Encoding) (runs, rest []byte, err error) {
	switch {
	case most == 0:
		return body[:0], body, nil
	case encoding == meta.RLE:
		return packed.CutSized(body)
	case encoding == meta.BitPacked:
		return packed.FromBitPacked(body, p.Values, levelWidth(most))
	}
	return nil, nil, unsupportedEncoding(encoding)
}

func levelWidth(most int32) int { return bits.Len32(uint32(most)) }

// setValues makes the page's count values, which are in data, ready to be read.
func (p *page) setValues(c *chunk, data []byte, count int) (err error) {
	p.high = nil
	switch {
	case count == 0:
		p.form = formEmpty
		return nil
	case p.isCoded():
		if len(data) == 0 || data[0] > packed.MaxWidth {
			return packed.ErrShort
		}
		p.form = formCodes
		p.codes.Reset(data[1:], int(data[0]))
		p.dictionary, err = c.dictionary()
		return err
	case p.Encoding != meta.Plain:
		if p.plain, err = p.rewrite(c.leaf, data, count); err != nil {
			return err
		}
		data = p.plain
	}
	return p.setPlain(c.conversion, data, count)
}

func (p *page) rewrite(l *leaf, data []byte, count int) ([]byte, error) {
	switch e := p.Encoding; {
	case e == meta.RLE && l.Type == meta.Boolean:
		return packed.FromBooleanRuns(p.plain, data, count)
	case e == meta.DeltaBinaryPacked && (l.Type == meta.Int32 || l.Type == meta.Int64):
		return packed.FromDelta(p.plain, data, count, l.width())
	case (e == meta.DeltaLengthByteArray || e == meta.DeltaByteArray) && l.Type >= meta.ByteArray:
		return packed.FromDeltaStrings(p.plain, data, count, e == meta.DeltaByteArray, l.width())
	case e == meta.ByteStreamSplit && l.width() > 0:
		return packed.FromStreams(p.plain, data, count, l.width())
	}
	return nil, unsupportedEncoding(p.Encoding)
}

func (p *page) setPlain(c *conversion, data []byte, count int) error {
	isBytes, asStored := c.target.Layout() == types.LayoutBytes, len(c.steps) == 0
	switch {
	case !c.holds(data, count):
		return packed.ErrShort
	case asStored && c.Type == meta.Int32:
		p.form, p.narrow = formInt32, viewAs[int32](data, count)
	case asStored && (c.Type == meta.Int64 || c.Type == meta.Double):
		p.form, p.ints = formInt64, viewAs[int64](data, count)
	case isBytes && c.Type == meta.ByteArray:
		p.form = formStrings
		p.strings.Reset(data)
	default:
		if p.decoded == nil {
			p.decoded = vector.New(c.target)
		}
		if err := c.decode(p.decoded, data, count); err != nil {
			return err
		}
		if p.form, p.ints, p.high = formInt64, p.decoded.Ints, p.decoded.High; isBytes {
			p.form = formViews
		}
	}
	return nil
}

// span names some of a page's values: those at indexes[i]+shift, or if indexes is nil, those from shift onwards.
type span struct {
	indexes []int32
	shift   int
}

func fetch[T any](dst, src []T, s span) {
	if s.indexes == nil {
		copy(dst, src[s.shift:s.shift+len(dst)])
		return
	}
	for i, index := range s.indexes[:len(dst)] {
		dst[i] = src[int(index)+s.shift]
	}
}

// fetchCodes reads from a page of formCodes.
func (p *page) fetchCodes(dst []int32, s span) (err error) {
	if s.indexes == nil {
		err = p.codes.Read(dst, s.shift)
	} else {
		err = p.codes.Pick(dst, s.indexes, s.shift)
	}
	if err == nil && !packed.Below(dst, p.dictionary.Len) {
		return errCodeRange
	}
	return err
}

// fetchInts reads from a page of formInt32 or formInt64.
func (p *page) fetchInts(dst []int64, s span) {
	switch {
	case p.form == formInt64 && s.indexes == nil:
		fetch(dst, p.ints, s)
	case p.form == formInt64:
		packed.Gather64(dst, p.ints, s.indexes, s.shift)
	case s.indexes == nil:
		packed.Widen(dst, p.narrow[s.shift:])
	default:
		narrow := p.narrow
		for i, index := range s.indexes[:len(dst)] {
			dst[i] = int64(narrow[int(index)+s.shift])
		}
	}
}

// fetchInto writes n values to out, a flat vector, from row at.
func (p *page) fetchInto(out *vector.Vector, at, n int, s span, scratch *scratch) error {
	switch p.form {
	case formCodes:
		codes := room(&scratch.codes, n)
		if err := p.fetchCodes(codes, s); err != nil {
			return err
		}
		lookUp(out, at, p.dictionary, codes)
	case formStrings:
		if s.indexes == nil {
			return p.strings.Read(out.Strings()[at:at+n], s.shift)
		}
		return p.strings.Pick(out.Strings()[at:at+n], s.indexes, s.shift)
	case formViews:
		fetch(out.Strings()[at:at+n], p.decoded.Strings(), s)
	default:
		p.fetchInts(out.Ints[at:at+n], s)
		fetchHigh(out, at, n, p.high, s)
	}
	return nil
}

// lookUp writes the entries with the given codes to out, a flat vector, from row at.
func lookUp(out *vector.Vector, at int, dictionary *vector.Vector, codes []int32) {
	if out.Type.Layout() == types.LayoutBytes {
		fetch(out.Strings()[at:at+len(codes)], dictionary.Strings(), span{indexes: codes})
		return
	}
	packed.Gather64(out.Ints[at:at+len(codes)], dictionary.Ints, codes, 0)
	fetchHigh(out, at, len(codes), dictionary.High, span{indexes: codes})
}

// fetchHigh completes n decimals whose low words are in place. high is nil if they have no others.
func fetchHigh(out *vector.Vector, at, n int, high []int64, s span) {
	if high != nil {
		fetch(out.EnsureHigh()[at:at+n], high, s)
	} else if out.High != nil {
		for i := at; i < at+n; i++ {
			out.High[i] = out.Ints[i] >> 63
		}
	}
}
