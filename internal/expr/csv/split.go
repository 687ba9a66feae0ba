package csv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
)

// strayQuotes says what becomes of a quoted field that has a quote which is neither escaped nor its last.
type strayQuotes uint8

const (
	stopAtDelimiter strayQuotes = iota
	stopAtClosingQuote
	skipValue
	raiseError
	backToDelimiter
)

var strayQuoteNames = [...]string{"STOP_AT_DELIMITER", "STOP_AT_CLOSING_QUOTE", "SKIP_VALUE", "RAISE_ERROR", "BACK_TO_DELIMITER"}

// splitter finds the fields of one record, in which a line end is data. Unlike the reader of files, it makes of
// malformed quotes what Spark does.
type splitter struct {
	dialect
	options            *textual.Options
	empty              string
	trimStart, trimEnd bool
	strays             strayQuotes
	longest, most      int

	record, rest string
	fields       []string
	// unquoted holds the fields that are no part of the record as they stand.
	unquoted []byte
}

func newSplitter(o *textual.Options) *splitter {
	const option = "unescapedQuoteHandling"
	strays := slices.Index(strayQuoteNames[:], strings.ToUpper(o.Text(option, strayQuoteNames[0])))
	o.Require(strays >= 0, option, "is not one of "+strings.Join(strayQuoteNames[:], ", "))
	s := &splitter{
		dialect: dialectOf(o), options: o, empty: o.Text("emptyValue", ""), strays: strayQuotes(strays),
		trimStart: o.Bool("ignoreLeadingWhiteSpace", false), trimEnd: o.Bool("ignoreTrailingWhiteSpace", false),
		longest: o.Int("maxCharsPerColumn", -1), most: o.Int("maxColumns", 20480),
	}
	o.Only("charToEscapeQuoteEscaping", string(s.escape), "")
	return s
}

// split returns the fields, which last until the next call. One that is empty and bare is the spelling of NULL.
// An empty record and a comment have none.
func (s *splitter) split(record string) []string {
	s.record, s.rest, s.fields, s.unquoted = record, record, s.fields[:0], s.unquoted[:0]
	for more := record != "" && (s.comment == 0 || record[0] != s.comment); more && s.options.Err == nil; {
		field := s.field()
		if s.fields = append(s.fields, field); len(s.fields) > s.most {
			s.refuse("has more than %d fields, the option maxColumns", s.most)
		} else if s.longest >= 0 && len(field) > s.longest && utf8.RuneCountInString(field) > s.longest {
			s.refuse("has a field of more than %d characters, the option maxCharsPerColumn", s.longest)
		}
		s.rest, more = strings.CutPrefix(s.rest, s.separator)
	}
	return s.fields
}

func (s *splitter) refuse(format string, args ...any) {
	shown := expr.Shorten(s.record)
	s.options.Fail(diag.MalformedCSVRecord.With(shown), "%q %s", shown, fmt.Sprintf(format, args...))
}

func (s *splitter) atFieldEnd() bool { return s.rest == "" || strings.HasPrefix(s.rest, s.separator) }

// spaces moves past white space that is no separator, and returns it.
func (s *splitter) spaces() string {
	start := s.rest
	for !s.atFieldEnd() && s.rest[0] <= ' ' {
		s.rest = s.rest[1:]
	}
	return start[:len(start)-len(s.rest)]
}

// bare moves to the next separator, and returns what it passed.
func (s *splitter) bare() string {
	text, _, _ := strings.Cut(s.rest, s.separator)
	s.rest = s.rest[len(text):]
	return text
}

func (s *splitter) field() string {
	if s.trimStart {
		s.spaces()
	}
	if !s.atFieldEnd() && s.rest[0] == s.quote {
		return s.quoted()
	}
	return cmp.Or(s.trimmed(s.bare()), s.null)
}

func (s *splitter) trimmed(text string) string {
	if s.trimEnd {
		return textual.TrimEnd(text)
	}
	return text
}

func (s *splitter) quoted() string {
	if s.rest = s.rest[1:]; s.rest == "" {
		return string(s.quote)
	}
	start := len(s.unquoted)
	for s.toQuote() {
		gap := s.spaces()
		if s.atFieldEnd() {
			break
		}
		s.unquoted = append(append(s.unquoted, s.quote), gap...)
		switch s.strays {
		case stopAtDelimiter:
			s.unquoted = append(slices.Insert(s.unquoted, start, s.quote), s.bare()...)
			return s.trimmed(vector.View(s.unquoted[start:]))
		case skipValue:
			s.bare()
			return s.null
		case raiseError:
			s.refuse("has a quote that is not escaped")
		case backToDelimiter:
			s.refuse("has a quote that is not escaped, and BACK_TO_DELIMITER is not supported")
		}
	}
	return cmp.Or(vector.View(s.unquoted[start:]), s.empty)
}

// toQuote unquotes up to a quote that may close the field, moves past it, and reports whether there was one.
func (s *splitter) toQuote() bool {
	for s.rest != "" {
		c := s.rest[0]
		s.rest = s.rest[1:]
		switch {
		case c == s.escape && s.rest != "" && (s.rest[0] == s.quote || s.rest[0] == s.escape):
			c, s.rest = s.rest[0], s.rest[1:]
		case c == s.quote && (s.rest == "" || s.rest[0] != s.quote):
			return true
		case c == s.escape && s.rest == "":
			return false
		}
		s.unquoted = append(s.unquoted, c)
	}
	return false
}
