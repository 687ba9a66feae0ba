package csv

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// readings is a set of ways to read a value. The bits from firstCalendar on are those of a list of calendars.
type readings uint64

const (
	asBool readings = 1 << iota
	asNumber
	asPointGroups // 1,234.5
	asCommaNumber // 1.234,5
	firstCalendar = iota
)

// example is a value and where it stands.
type example struct {
	value, place string
	// offset is the place within the chunk. Naming a place is slow, so it waits until the example is kept.
	offset int
}

// adopt takes an example from a chunk, unless there is one already.
func (e *example) adopt(o example, c *text.Chunk) {
	if e.place == "" && o.value != "" {
		*e = example{value: text.Quote(o.value), place: c.Place(o.offset)}
	}
}

// columnTally is what a sample says about one column.
type columnTally struct {
	// ruledOut has the readings that some value does not allow.
	ruledOut readings
	// grouped has the numbers as they are with commas between groups of digits, and hasAmount says that one has both marks.
	numbers, grouped textvalue.Numbers
	hasAmount        bool
	// values counts those that are not NULL, and words those that no reading and no code fits.
	values, words, longest int
	// The first value, the first word, and the first value with spaces around it.
	first, word, padded example
	// wordsLackDigits says that some word has no digit, and so is no oddly spelled number or date.
	wordsLackDigits bool
	hasCodes        bool
	// hasEmptyString says that some field is a pair of quotes.
	hasEmptyString bool
}

// tally is what a sample says about a table.
type tally struct {
	columns []columnTally
	chunk   *text.Chunk
	// emptyRow and totals are the places of the first doubtful empty row and of a last row of totals.
	emptyRow, totals string
}

func (t *tally) merge(o *tally) {
	t.emptyRow, t.totals = cmp.Or(t.emptyRow, o.emptyRow), cmp.Or(t.totals, o.totals)
	for i := range t.columns {
		a, b := &t.columns[i], &o.columns[i]
		a.ruledOut |= b.ruledOut
		a.numbers.Merge(b.numbers)
		a.values, a.words, a.longest = a.values+b.values, a.words+b.words, max(a.longest, b.longest)
		a.grouped.Merge(b.grouped)
		a.first.adopt(b.first, o.chunk)
		a.word.adopt(b.word, o.chunk)
		a.padded.adopt(b.padded, o.chunk)
		a.wordsLackDigits, a.hasCodes = a.wordsLackDigits || b.wordsLackDigits, a.hasCodes || b.hasCodes
		a.hasEmptyString, a.hasAmount = a.hasEmptyString || b.hasEmptyString, a.hasAmount || b.hasAmount
	}
}

// tallier looks at every value of a chunk.
type tallier struct {
	rowReader
	calendars []calendar
	// given has a bit for each calendar that is the user's.
	given   readings
	numbers textvalue.Parser
	memory  *vector.Vector
	plain   []byte
}

func (l *layout) tallyChunk(c *text.Chunk, calendars []calendar) (*tally, error) {
	t := &tallier{rowReader: rowReader{layout: l}, calendars: calendars, numbers: l.parser(types.KindFloat64), memory: vector.New(types.String)}
	for i, calendar := range calendars {
		if calendar.guessed == "" && calendar.parser.Pattern != nil {
			t.given |= 1 << i
		}
	}
	result := &tally{columns: make([]columnTally, l.width), chunk: c}
	for t.start(c); ; {
		rows, err := t.read(vector.BatchRows)
		if err != nil {
			return nil, err
		}
		if rows == 0 {
			break
		}
		for column := range result.columns {
			t.memory.Reset(0)
			for row := range rows {
				t.add(&result.columns[column], t.index(column)+row*(l.width+1))
			}
		}
		if last := (rows - 1) * (l.width + 1); c.Last && !t.more() && isTotalsLabel(l.bare(t.field(last), t.memory)) {
			result.totals = c.Place(int(t.starts[last]))
		}
	}
	if t.firstEmpty >= 0 {
		result.emptyRow = c.Place(t.firstEmpty)
	}
	return result, nil
}

func isTotalsLabel(cell string) bool {
	switch strings.ToLower(strings.TrimSuffix(cell, ":")) {
	case "total", "totals", "grand total", "sum":
		return true
	}
	return false
}

func (t *tallier) note(e *example, value string, index int) {
	if e.value == "" {
		*e = example{value: strings.Clone(value[:min(len(value), text.QuotedBytes+1)]), offset: int(t.starts[index])}
	}
}

func (t *tallier) add(c *columnTally, index int) {
	field := t.field(index)
	value := t.layout.bare(field, t.memory)
	if value == "" {
		c.hasEmptyString = c.hasEmptyString || len(field) == 2 && field[0] == t.quote
		return
	}
	c.values, c.longest = c.values+1, max(c.longest, len(value))
	t.note(&c.first, value, index)
	if len(value) < len(field) && c.padded.value == "" && trim(field)[0] != t.quote {
		if kept, _ := t.layout.value(field, t.memory); kept != value {
			t.note(&c.padded, kept, index)
		}
	}
	fits := t.readingsOf(c, value)
	if c.ruledOut |= ^fits; fits != 0 {
		return
	}
	if textvalue.AllDigits(strings.TrimPrefix(value, "+")) {
		c.hasCodes = true
		return
	}
	c.words++
	c.wordsLackDigits = c.wordsLackDigits || !strings.ContainsAny(value, digits)
	t.note(&c.word, value, index)
}

// readingsOf returns how a value can be read. The costly readings are tried only while the column allows them.
func (t *tallier) readingsOf(c *columnTally, value string) (fits readings) {
	plain, isPlain := t.layout.usualFloat(value), true
	if t.layout.decimalMark != 0 {
		plain, isPlain = t.numbers.PlainNumber(plain)
	}
	if isPlain && c.numbers.Add(plain) {
		if fits = asNumber | asPointGroups | asCommaNumber; c.ruledOut&asCommaNumber == 0 && !t.isGrouped(value, ',', new(textvalue.Numbers)) {
			fits &^= asCommaNumber
		}
		// A pattern that the user gave, such as yyyyMMdd, may fit a number.
		return fits | t.calendarsOf(c, value, t.given)
	}
	if _, ok := textvalue.ParseBool(value); ok {
		return asBool
	}
	if c.ruledOut&asPointGroups == 0 && t.isGrouped(value, '.', &c.grouped) {
		fits |= asPointGroups
		c.hasAmount = c.hasAmount || strings.Contains(value, ",") && strings.Contains(value, ".")
	}
	if c.ruledOut&asCommaNumber == 0 && t.isGrouped(value, ',', new(textvalue.Numbers)) {
		fits |= asCommaNumber
	}
	return fits | t.calendarsOf(c, value, 1<<len(t.calendars)-1)
}

func (t *tallier) isGrouped(value string, mark byte, numbers *textvalue.Numbers) (ok bool) {
	if textvalue.AllDigits(value) {
		return value[0] != '0' || len(value) == 1
	}
	t.plain, ok = textvalue.AppendPlainNumber(t.plain[:0], value, mark)
	return ok && numbers.Add(vector.View(t.plain))
}

func (t *tallier) calendarsOf(c *columnTally, value string, among readings) (fits readings) {
	// The ISO calendars are cheap to refuse, and are always tried so that a date is never counted as a word.
	open := (^c.ruledOut>>firstCalendar | isoCalendars) & among
	for ; open != 0; open &= open - 1 {
		if i := bits.TrailingZeros64(uint64(open)); t.calendars[i].fits(value) {
			fits |= 1 << (firstCalendar + i)
		}
	}
	return fits
}
