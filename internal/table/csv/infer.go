package csv

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// longestKey is the length up to which a column's values could be keys, and so are worth a warning. Longer ones are prose.
const longestKey = 32

// looksMeasured matches a quoted amount with a sign or unit, such as $12.50, (3.75) or 20 kg, and a date or time of any order.
var looksMeasured = lazyregexp.New(`^"([-−(]?\p{Sc} ?[\d.,]+\)?|[−(][\d.,]+\)?|-?[\d.,]+( ?[-%\p{Sc}]| \pL{1,3})|\d\d?[-/.]\w{1,3}[-/.]\d\d(\d\d)?([ T].*)?)"$`)

// inference turns a tally into types, and tells the user of each guess and each doubt.
type inference struct {
	*layout
	in         format.Input
	calendars  []calendar
	tally      *tally
	sampled    bool // not every row was seen
	preferDate bool
	// options are the user's with the patterns that were inferred.
	options format.Options
}

func (l *layout) inferTypes(ctx context.Context, files *text.Files, in format.Input) (format.Options, error) {
	wanted, err := in.Options.Bool("inferSchema", true)
	if err != nil {
		return nil, err
	}
	for _, name := range l.columnNames() {
		l.fields, l.parsers = append(l.fields, types.Field{Name: name, Type: types.String}), append(l.parsers, textvalue.Parser{})
	}
	if !wanted {
		return in.Options, nil
	}
	i := &inference{layout: l, in: in, options: in.Options}
	if i.preferDate, err = in.Options.Bool("preferDate", true); err != nil {
		return nil, err
	}
	if i.calendars, err = l.calendars(); err != nil {
		return nil, err
	}
	if err := i.sample(ctx, files); err != nil {
		return nil, err
	}
	if i.adoptDecimalComma() {
		if err := i.sample(ctx, files); err != nil {
			return nil, err
		}
	}
	for column := range l.fields {
		i.chooseType(column)
		i.keepEmptyStrings(column)
	}
	i.warnOfRows()
	return i.options, nil
}

func (i *inference) sample(ctx context.Context, files *text.Files) error {
	i.tally = &tally{columns: make([]columnTally, i.width)}
	whole, err := text.Sample(ctx, files, i.in.Options,
		func(c *text.Chunk) (*tally, error) { return i.tallyChunk(c, i.calendars) }, i.tally.merge)
	i.sampled = !whole
	return err
}

func (i *inference) warn(e example, column int, format string, args ...any) {
	i.in.Warn(fmt.Sprintf("%s: column %q ", e.place, i.fields[column].Name) + fmt.Sprintf(format, args...))
}

func (c *columnTally) allows(r readings) bool { return c.values > 0 && c.ruledOut&r == 0 }

// adoptDecimalComma does so if commas do not separate fields, some column proves it, and none speaks against it.
func (i *inference) adoptDecimalComma() bool {
	only := func(reading, other readings) int {
		return slices.IndexFunc(i.tally.columns, func(c columnTally) bool { return c.allows(reading) && !c.allows(other) })
	}
	proof := only(asCommaNumber, asPointGroups)
	if i.decimalMark != 0 || i.separator != ";" || proof < 0 || only(asPointGroups, asCommaNumber) >= 0 {
		return false
	}
	i.decimalMark = ','
	i.warn(i.tally.columns[proof].first, proof, "has decimal commas, so the table's numbers are read that way; option decimalSeparator settles it")
	return true
}

func (i *inference) chooseType(column int) {
	c, field := &i.tally.columns[column], &i.fields[column]
	var fitting []calendar
	for n, calendar := range i.calendars {
		if c.allows(1<<(firstCalendar+n)) && (i.preferDate || calendar.of.Kind != types.KindDate) && (!i.LegacyTimes || calendar.inferredByLegacy()) {
			fitting = append(fitting, calendar)
		}
	}
	switch {
	case len(fitting) > 1 && fitting[0].guessed != "":
		i.warn(c.first, column, "is read as strings, since dates such as %s could be %s or %s; option %s settles it",
			c.first.value, fitting[0].guessed, fitting[1].guessed, fitting[0].option())
	case len(fitting) > 0:
		i.adoptCalendar(column, fitting)
	case c.allows(asBool):
		field.Type = types.Bool
	case c.allows(asNumber) && c.numbers.MayBeCodes():
		i.warn(c.first, column, "is read as strings, since digits with an E among them could be codes or powers of ten; a schema settles it")
	case c.allows(asNumber|asCommaNumber) && c.numbers.HasPoint() && i.separator == ";" && i.decimalMark == 0:
		i.warn(c.first, column, "is read as strings, since between semicolons a point before three digits could mark thousands; "+
			"set option decimalSeparator to the point or the comma")
	case c.allows(asNumber):
		field.Type, i.parsers[column] = c.numbers.Type(i.sampled), i.parser(types.KindFloat64)
	case !i.adoptAmounts(column):
		i.warnOfStrings(column)
	}
}

// adoptAmounts makes a column of values such as 1,234.50 a decimal, the one type in which Spark too reads them.
func (i *inference) adoptAmounts(column int) bool {
	c := &i.tally.columns[column]
	c.grouped.Merge(c.numbers)
	of, fits := c.grouped.Decimal(i.sampled)
	if !fits || !c.hasAmount || !c.allows(asPointGroups) || i.decimalMark != 0 {
		return false
	}
	i.fields[column].Type, i.parsers[column] = of, textvalue.Parser{DecimalMark: '.', Strict: true}
	return true
}

// keepEmptyStrings gives Spark a nullValue that no file holds. With its default it reads a pair of quotes as NULL.
func (i *inference) keepEmptyStrings(column int) {
	if i.tally.columns[column].hasEmptyString && i.fields[column].Type.Kind == types.KindString && !i.quotedEmptyIsNull && i.null+i.empty == "" {
		i.options = i.options.With("nullValue", "\uffff")
	}
}

func (i *inference) adoptCalendar(column int, fitting []calendar) {
	chosen := fitting[0]
	// The user's pattern wins over ISO, which it may resemble: yyyy-dd-MM.
	if at := slices.IndexFunc(fitting, func(c calendar) bool { return c.parser.Pattern != nil }); at >= 0 {
		chosen = fitting[at]
	}
	i.fields[column].Type, i.parsers[column] = chosen.of, chosen.parser
	if chosen.guessed != "" {
		i.options = i.options.With(chosen.option(), chosen.guessed)
		i.warn(i.tally.columns[column].first, column, "is read as %s, the one pattern that fits; option %s settles it", chosen.guessed, chosen.option())
	}
}

// warnOfStrings says why a column that resembles numbers or dates is read as strings, and if its values have spaces around them.
func (i *inference) warnOfStrings(column int) {
	switch c := &i.tally.columns[column]; {
	case c.allows(asPointGroups) || c.allows(asCommaNumber):
		i.warn(c.first, column, "is read as strings, since a comma or a space in a number can mean several things; "+
			"set option decimalSeparator to the point or the comma")
	case c.words > 0 && 2*c.words <= c.values && !c.hasCodes:
		i.warn(c.word, column, "is read as strings because of %s, which is unlike its other values; if that means no value, set option nullValue",
			c.word.value)
	case c.words > 0 && !c.wordsLackDigits && looksMeasured().MatchString(c.word.value):
		i.warn(c.word, column, "is read as strings, since values such as %s are not plain numbers or dates; "+
			"convert them in SQL, or set option dateFormat or timestampFormat", c.word.value)
	case c.padded.place != "" && c.longest <= longestKey && !i.given("ignoreLeadingWhiteSpace") && !i.given("ignoreTrailingWhiteSpace"):
		i.warn(c.padded, column, "keeps the spaces around %s; options ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace remove them",
			c.padded.value)
	}
}

func (i *inference) given(option string) bool {
	_, ok := i.in.Options.Get(option)
	return ok
}

func (i *inference) warnOfRows() {
	if place := i.tally.emptyRow; place != "" && !i.given("skipEmptyRows") {
		if i.width == 1 {
			i.in.Warn(place + ": empty lines are skipped; set option skipEmptyRows to false to read them as NULL")
		} else {
			i.in.Warn(place + ": empty rows are read as NULLs; set option skipEmptyRows to true to leave them out")
		}
	}
	if place := i.tally.totals; place != "" {
		i.in.Warn(place + ": the last row looks like a row of totals, and is read as data; leave it out with WHERE")
	}
}
