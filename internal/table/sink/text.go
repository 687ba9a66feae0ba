package sink

import (
	"io"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// textBufferBytes is how much text is gathered for one write.
const textBufferBytes = 64 << 10

// rowSpeller is a format with a line for each row.
type rowSpeller interface {
	appendRows(dst []byte, b *vector.Batch) []byte
}

type textEncoder struct {
	out           io.Writer
	rows          rowSpeller
	terminal      bool
	text, escaped []byte
}

func newTextEncoder(w io.Writer, rows rowSpeller, header []byte, o Options) *textEncoder {
	return &textEncoder{out: w, rows: rows, terminal: o.Terminal, text: header}
}

func (e *textEncoder) write(b *vector.Batch) error {
	if e.text = e.rows.appendRows(e.text, b); len(e.text) < textBufferBytes && !e.terminal {
		return nil
	}
	return e.flush()
}

func (e *textEncoder) flush() error {
	lines := e.text
	if len(lines) == 0 {
		return nil
	}
	if e.terminal {
		e.escaped = appendHarmless(e.escaped[:0], vector.View(lines), true)
		lines = e.escaped
	}
	e.text = e.text[:0]
	_, err := e.out.Write(lines)
	return err
}

func (e *textEncoder) close() error { return e.flush() }

type sparkSQLRows struct{ zone *time.Location }

func (s sparkSQLRows) appendRows(dst []byte, b *vector.Batch) []byte {
	for row := range b.Len {
		for i, col := range b.Cols {
			if i > 0 {
				dst = append(dst, '\t')
			}
			dst = spell.AppendResult(dst, col, row, s.zone)
		}
		dst = append(dst, '\n')
	}
	return dst
}

// scalarSpeller spells values that have no parts as Spark does in CSV and JSON files, but keeps microseconds unless
// the file is a table's.
type scalarSpeller struct {
	times  text.Times
	millis bool
}

func newScalarSpeller(o Options) (scalarSpeller, error) {
	times, err := text.ParseTimes(o.Settings, o.Zone, spell.PatternWriter(o.TimeParser))
	return scalarSpeller{times, o.ofTable}, err
}

func (s *scalarSpeller) appendScalar(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case kind == types.KindDate && s.times.Date != nil:
		return s.times.Date.Append(dst, v.Ints[row]*datetime.Day, time.UTC)
	case kind == types.KindTimestamp && s.times.Timestamp != nil:
		return s.times.Timestamp.Append(dst, v.Ints[row], s.times.Zone)
	case kind == types.KindTimestamp:
		return appendInstant(dst, s.kept(v.Ints[row]), s.times.Zone)
	case kind == types.KindTimestampNTZ && s.times.TimestampNTZ != nil:
		return s.times.TimestampNTZ.Append(dst, v.Ints[row], time.UTC)
	case kind == types.KindTimestampNTZ:
		return appendWallClock(dst, s.kept(v.Ints[row]))
	}
	return spell.AppendCast(dst, v, row, s.times.Zone)
}

func (s *scalarSpeller) kept(micros int64) int64 {
	if !s.millis {
		return micros
	}
	_, clock := datetime.Split(micros)
	return micros - clock%1000
}

// appendWallClock appends yyyy-MM-ddTHH:mm:ss and three decimals, or six where they are needed.
func appendWallClock(dst []byte, micros int64) []byte {
	_, clock := datetime.Split(micros)
	fraction := clock % datetime.Second
	dst = spell.AppendTimestamp(dst, micros-fraction, time.UTC)
	dst[len(dst)-len(" 00:00:00")] = 'T'
	if fraction%1000 == 0 {
		return datetime.AppendPadded(append(dst, '.'), fraction/1000, 3)
	}
	return datetime.AppendPadded(append(dst, '.'), fraction, 6)
}

// appendInstant appends the zone's time with its offset. Few readers take an offset with seconds, so those go in UTC.
func appendInstant(dst []byte, micros int64, zone *time.Location) []byte {
	offset := datetime.Offset(micros, zone)
	if offset == 0 || offset%datetime.Minute != 0 {
		return append(appendWallClock(dst, micros), 'Z')
	}
	dst = append(appendWallClock(dst, micros+offset), '+')
	if offset < 0 {
		dst[len(dst)-1], offset = '-', -offset
	}
	dst = append(datetime.AppendPadded(dst, offset/datetime.Hour, 2), ':')
	return datetime.AppendPadded(dst, offset/datetime.Minute%60, 2)
}
