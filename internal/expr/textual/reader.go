package textual

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
)

const (
	isoDate  = "yyyy-MM-dd"
	isoClock = "yyyy-MM-dd'T'HH:mm:ss.SSS"
)

// Spelling says how a format differs from the others in its dates and times.
type Spelling struct {
	// PrefersDate says that it has the option preferDate, under which a date is first read as exactly yyyy-MM-dd.
	PrefersDate bool
	// FallsBack says that it has the option enableDateTimeParsingFallback.
	FallsBack bool
}

// Readers makes the readers of one call.
type Readers struct {
	options                       *Options
	zone                          *time.Location
	date, timestamp, timestampNTZ calendar
	// PreferDate is the option of that name.
	PreferDate bool
}

// calendar is how one kind of date or time is read.
type calendar struct {
	text    string
	pattern *spell.Pattern // nil for the spellings of a cast
	// fault says why there is no pattern. As in Spark, it matters only once there is a value to read.
	fault error
	// fallsBack allows the spellings of a cast where the pattern does not fit.
	fallsBack bool
}

// NewReaders reads the options for dates and times.
func NewReaders(o *Options, s Spelling) *Readers {
	legacy := o.Mode.TimeParser == conf.Legacy
	rs := &Readers{options: o, zone: o.zone(), PreferDate: s.PrefersDate && !legacy && o.Bool("preferDate", true)}
	compile := func(c *calendar, option, usual string, hasUsual bool) {
		text, given := o.Lookup(option)
		c.fallsBack = s.FallsBack && o.Bool("enableDateTimeParsingFallback", legacy || !given)
		if c.text = text; !given {
			c.text = usual
		}
		if given || hasUsual {
			c.pattern, c.fault = spell.PatternReader(o.Mode.TimeParser, o.inferring && c == &rs.timestamp)(c.text)
		}
	}
	compile(&rs.date, "dateFormat", isoDate, legacy || rs.PreferDate)
	compile(&rs.timestamp, "timestampFormat", isoClock+"XXX", legacy)
	if text, given := o.Lookup("timestampNTZFormat"); given {
		rs.timestampNTZ.pattern, rs.timestampNTZ.fault = spell.CompilePattern(text)
	}
	for _, c := range []*calendar{&rs.date, &rs.timestamp} {
		if c.pattern != nil && !legacy && c.pattern.Has(spell.WriteOnlyLetters) {
			c.fault = fmt.Errorf("the letters E, F, Q and q can be written but not read, and the pattern is %q", c.text)
		}
	}
	return rs
}

// Reader reads values of one type that has no parts, as Java's parsers do.
type Reader struct {
	*Readers
	calendar
	parser  textvalue.Parser
	scratch *vector.Vector
}

// Of returns a reader for a type.
func (rs *Readers) Of(t types.Type) *Reader {
	r := &Reader{Readers: rs, scratch: vector.Of(t, types.NullValue)}
	r.scratch.Reset(1)
	switch t.Kind {
	case types.KindDate:
		r.calendar = rs.date
	case types.KindTimestamp:
		r.calendar = rs.timestamp
	case types.KindTimestampNTZ:
		r.calendar = rs.timestampNTZ
	}
	r.parser = textvalue.Parser{Zone: rs.zone, Pattern: r.pattern, AsSpark: true}
	return r
}

// Fits reports whether text is a value of the type.
func (r *Reader) Fits(text string) bool {
	_, ok := r.Read(text)
	return ok
}

// FitsPattern is Fits for a date or a time, without the fallback.
func (r *Reader) FitsPattern(text string) bool { return text != "" && r.setMoment(text) }

// Read returns the value that text spells, and whether there is one. A fault that ends the query is left in the options.
func (r *Reader) Read(text string) (types.Value, bool) {
	switch kind := r.scratch.Type.Kind; {
	case kind == types.KindString || kind == types.KindBinary:
		return types.Value{Str: text}, true
	case kind == types.KindCalendar:
		return r.readCalendar(text)
	case text == "":
	case isMoment(kind):
		return r.result(r.setMoment(text) || r.fallBack(text))
	case kind == types.KindFloat32 || kind == types.KindFloat64:
		text = Trim(text)
		return r.result(text != "Inf" && text != "-Inf" && r.parser.Set(r.scratch, 0, text))
	case kind != types.KindDecimal || Trim(text) == text:
		return r.result(r.parser.Set(r.scratch, 0, text))
	}
	return types.NullValue, false
}

// ReadQuoted is Read for a string of JSON, which is not empty.
func (r *Reader) ReadQuoted(text string) (types.Value, bool) {
	kind := r.scratch.Type.Kind
	if kind <= types.KindDecimal {
		return r.result(r.parser.SetQuoted(r.scratch, 0, text))
	}
	value, ok := r.Read(text)
	if !ok && kind == types.KindDate && r.fallsBack { // Spark 1.5 wrote days since 1970
		days, err := strconv.ParseInt(text, 10, 32)
		return types.IntValue(days), err == nil
	}
	return value, ok
}

func (r *Reader) result(ok bool) (types.Value, bool) {
	if !ok {
		return types.NullValue, false
	}
	return r.scratch.Value(0), true
}

func (r *Reader) readCalendar(text string) (types.Value, bool) {
	months, days, micros, ok := spell.ParseCalendar(text)
	if !ok || months != expr.Wrap(months, 32) || days != expr.Wrap(days, 32) {
		return types.NullValue, false
	}
	return types.Value{Items: []types.Value{types.IntValue(months), types.IntValue(days), types.IntValue(micros)}}, true
}

func (r *Reader) setMoment(text string) bool {
	zoneless := r.scratch.Type.Kind == types.KindTimestampNTZ
	switch {
	case r.fault != nil:
		// Spark takes a bad pattern for a bad value, unless an older Spark could have read by it.
		if fault := spell.PatternFault(r.text); errors.Is(r.fault, spell.ErrLegacyUnsupported) || !zoneless && diag.Is(fault.Errorf(""), diag.PatternOfSpark2) {
			r.options.Fail(fault, "%v", r.fault)
		}
		return false
	case zoneless && r.pattern != nil:
		local, zone, ok := r.pattern.ParseLocal(text)
		r.scratch.Ints[0] = local
		return ok && zone == nil
	case r.parser.Set(r.scratch, 0, text):
		return true
	case r.pattern != nil && r.options.Mode.TimeParser == conf.Exception:
		r.refuseIfLegacyFits(text)
	}
	return false
}

func (r *Reader) refuseIfLegacyFits(text string) {
	if legacy, err := spell.PatternReader(conf.Legacy, false)(r.text); err == nil {
		if _, fits := legacy.Parse(text, r.zone); fits {
			r.options.Fail(diag.ParsedOnlyBySpark2.With(text, conf.TimeParserKey), "only Spark 2 read %q by the pattern %q; set %s to LEGACY or CORRECTED", text, r.text, conf.TimeParserKey)
		}
	}
}

func (r *Reader) fallBack(text string) bool {
	parser := textvalue.Parser{Zone: r.zone}
	return r.fallsBack && parser.Set(r.scratch, 0, strings.Replace(text, "GMT", "", 1))
}

// Moment returns the type of timestamp that inference gives a text, if it is one.
func (rs *Readers) Moment(text string) (types.Type, bool) {
	if mode := &rs.options.Mode; (mode.ZonelessTimestamps || mode.TimeParser == conf.Legacy) && rs.Of(types.TimestampNTZ).FitsPattern(text) {
		if mode.ZonelessTimestamps {
			return types.TimestampNTZ, true
		}
		return types.Timestamp, true
	}
	return types.Timestamp, rs.Of(types.Timestamp).FitsPattern(text)
}

// Trim removes spaces and control characters from both ends, as Java does.
func Trim(s string) string { return TrimEnd(TrimStart(s)) }

// TrimStart is Trim for the start.
func TrimStart(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	return s
}

// TrimEnd is Trim for the end.
func TrimEnd(s string) string {
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}
