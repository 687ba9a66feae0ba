package csv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// looksTyped reports whether a cell reads like a number, a date, a time or a boolean, and so not like a name.
func looksTyped(cell string) bool {
	_, isBool := textvalue.ParseBool(cell)
	var numbers textvalue.Numbers
	return isBool || numbers.Add(cell) || strings.ContainsAny(cell, digits) && strings.Trim(cell, digits+" +-.,/:TZ") == ""
}

const digits = "0123456789"

func (s *sniffer) chooseHeader() (err error) {
	switch {
	case s.given("header") || len(s.records) == 0:
		s.header, err = s.in.Options.Bool("header", false)
	case !s.Inferred && s.namesInSchema() > 0:
		s.header = true
	default:
		s.header, err = s.guessHeader()
	}
	if s.assumesNoHeader && len(s.records) > 0 && s.namesInSchema() > 0 {
		s.warn(s.records[0], "this looks like a header, but as in Spark it is a row unless the table has OPTIONS (header true)")
	}
	if s.header && len(s.records) > 0 {
		for _, cell := range s.records[0].cells {
			s.names = append(s.names, strings.Clone(cell))
		}
		s.checkOrder()
	}
	return err
}

// namesInSchema counts the first row's cells that name columns of the user's schema. Fewer than half count as none.
func (s *sniffer) namesInSchema() (count int) {
	names := format.NamesOf(s.fields, s.in.Settings)
	for _, cell := range s.records[0].cells {
		if names.Index(cell) >= 0 {
			count++
		}
	}
	if 2*count <= len(s.records[0].cells) {
		return 0
	}
	return count
}

// checkOrder warns if the header has the names of the user's schema in other places.
func (s *sniffer) checkOrder() {
	names := format.NamesOf(s.fields, s.in.Settings)
	for i, name := range s.names {
		if at := names.Index(name); at >= 0 && at != i {
			s.warn(s.records[0], "%s is column %d of the header but column %d of the schema, which is matched by position",
				text.Quote(name), i+1, at+1)
			return
		}
	}
}

// guessHeader weighs the first row's words above typed columns against its typed cells.
// A wrong guess for a header would lose a row, so where as much speaks against one as for it, the user must say.
func (s *sniffer) guessHeader() (bool, error) {
	first := s.records[0]
	names, data, periods, hasDigits, likeData := 0, 0, 0, false, s.writtenBySpark()
	for i, cell := range first.cells {
		switch {
		case cell == "" || cell == s.null:
		case looksTyped(cell):
			if data++; s.namesPeriod(i) {
				periods++
			}
		case s.isTypedColumn(i):
			names++
		default:
			hasDigits = hasDigits || strings.ContainsAny(cell, digits)
			likeData = likeData || strings.Index(cell, "@") > 0 || s.recurs(i)
		}
	}
	pivoted := names > 0 && periods == data
	header := (names >= data || pivoted) && (s.Inferred || names > 0 && data == 0)
	switch {
	case header && !s.Inferred:
		s.warn(first, "taken as a header, since it does not fit the schema; option header settles it")
	case header && names == data && !pivoted && (data > 0 || likeData):
		return false, s.head.Errorf(s.top+first.start, "%s could be the header or a row of data; set option header to true or false",
			text.Quote(strings.Join(first.cells, s.separator)))
	case header && (data > 0 || names == 0 && hasDigits):
		s.warn(first, "taken as the header, though it could be data; option header settles it")
	case !header && s.Inferred:
		s.warn(first, "taken as data, so the columns are named _c0, _c1 and so on; option header settles it")
	}
	return header, nil
}

// period matches a year, a month or a day.
var period = lazyregexp.New(`^(19|20)\d\d(-\d\d){0,2}$`)

// namesPeriod reports whether the first row has a period above a column that is not of periods, as a pivoted table does.
func (s *sniffer) namesPeriod(column int) bool {
	others := 0
	for _, r := range s.records[1:] {
		if column < len(r.cells) && r.cells[column] != "" {
			if others++; period().MatchString(r.cells[column]) {
				others -= 2
			}
		}
	}
	return others > 0 && period().MatchString(s.records[0].cells[column])
}

func (s *sniffer) isTypedColumn(column int) bool {
	if !s.Inferred {
		return column < len(s.fields) && s.fields[column].Type.Layout() != types.LayoutBytes
	}
	return mostlyTyped(s.records[1:], column)
}

func mostlyTyped(records []record, column int) bool {
	balance := 0
	for _, r := range records {
		if column < len(r.cells) && r.cells[column] != "" {
			if balance--; looksTyped(r.cells[column]) {
				balance += 2
			}
		}
	}
	return balance > 0
}

// recurs reports whether a cell of the first row occurs again in its column.
func (s *sniffer) recurs(column int) bool {
	return slices.ContainsFunc(s.records[1:], func(r record) bool {
		return column < len(r.cells) && r.cells[column] == s.records[0].cells[column]
	})
}

// measureWidth finds the number of columns, and whether rows end in a separator.
func (s *sniffer) measureWidth() {
	if len(s.records) == 0 {
		return
	}
	if s.Inferred {
		s.width = len(s.records[0].cells)
		if s.header && s.width > 1 && s.names[s.width-1] == "" && allEndEmpty(s.records, s.width) {
			s.width--
			s.names = s.names[:s.width]
		}
	}
	rows := s.records
	if s.header && len(rows) > 1 {
		rows = rows[1:]
	}
	s.trailingSeparator = allEndEmpty(rows, s.width+1)
}

func allEndEmpty(records []record, width int) bool {
	return !slices.ContainsFunc(records, func(r record) bool {
		return r.filled > 0 && (len(r.cells) != width || r.cells[width-1] != "")
	})
}

// chooseValueHabits finds files that put a space after every separator, or quotes around every field.
func (s *sniffer) chooseValueHabits() (err error) {
	spaced, quoted := true, true
	for row, r := range s.records {
		for i, raw := range r.raw {
			spaced = spaced && (i == 0 || raw == "" || raw[0] == ' ' || row > 0 && raw[0] == s.quote)
			quoted = quoted && raw != "" && raw[0] == s.quote
		}
	}
	s.quotedEmptyIsNull = quoted && s.header && s.width > 1
	if s.given("nullValue") || s.given("emptyValue") {
		s.quotedEmptyIsNull = s.empty == s.null && s.given("nullValue")
	}
	s.trimLeft, err = s.in.Options.Bool("ignoreLeadingWhiteSpace", spaced && s.header && s.width > 1)
	return err
}

// columnNames returns the header's names made distinct and not empty, as Spark does it.
func (l *layout) columnNames() []string {
	uses := map[string]int{}
	for _, name := range l.names {
		uses[strings.ToLower(name)]++
	}
	names := make([]string, l.width)
	for i := range names {
		switch {
		case !l.header || l.names[i] == "":
			names[i] = "_c" + strconv.Itoa(i)
		case uses[strings.ToLower(l.names[i])] > 1:
			names[i] = l.names[i] + strconv.Itoa(i)
		default:
			names[i] = l.names[i]
		}
	}
	return names
}
