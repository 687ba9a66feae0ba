package csv

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// dialect is the punctuation of a file.
type dialect struct {
	separator string
	// lineEnd is a line feed, with or without a carriage return before it, or a carriage return alone.
	lineEnd byte
	// quote and comment are 0 if there is none. An escape that equals the quote means that quotes are doubled.
	quote, escape, comment byte
}

// applyOptions sets what the options give.
func (d *dialect) applyOptions(options format.Options) error {
	for name, field := range map[string]*byte{"quote": &d.quote, "escape": &d.escape, "comment": &d.comment} {
		if value, ok := options.Get(name); ok {
			if len(value) > 1 {
				return fmt.Errorf("option %s is %q, which is not one ASCII character", name, value)
			}
			*field = (value + "\x00")[0]
		}
	}
	if _, ok := options.Get("escape"); !ok || d.escape == 0 {
		d.escape = d.quote
	}
	if value, ok := options.Get("lineSep"); ok {
		if value = unescape(value); len(value) != 1 && value != "\r\n" {
			return fmt.Errorf("option lineSep is %q, which is neither one ASCII character nor CRLF", value)
		}
		d.lineEnd = value[len(value)-1]
	}
	if value, ok := options.Get("sep", "delimiter"); ok {
		d.separator = unescape(value)
		if d.separator == "" || strings.ContainsAny(d.separator, string([]byte{d.lineEnd, d.quoteMark()})) {
			return fmt.Errorf("option sep is %q, but a separator cannot be empty or hold a quote or a line end", value)
		}
	}
	return nil
}

// unescape reads escapes such as \t, which are hard to type as themselves.
func unescape(value string) string {
	if unquoted, err := strconv.Unquote(`"` + value + `"`); err == nil {
		return unquoted
	}
	return value
}

// quoteMark returns the quote, or a byte that is special anyway if there is none.
func (d *dialect) quoteMark() byte {
	if d.quote == 0 {
		return d.lineEnd
	}
	return d.quote
}

// indexFrom returns where c first occurs in text from a position on, or the end of text.
func indexFrom(text string, from int, c byte) int {
	if at := strings.IndexByte(text[from:], c); at >= 0 {
		return from + at
	}
	return len(text)
}

// opensField reports whether only spaces stand between a quote and the start of its field. Any other quote is data.
func (d *dialect) opensField(text string, quote int) bool {
	before := text[:quote]
	for before != "" && before[len(before)-1] != d.lineEnd && !strings.HasSuffix(before, d.separator) {
		if before[len(before)-1] != ' ' {
			return false
		}
		before = before[:len(before)-1]
	}
	return true
}

// closingQuote returns the position of the quote that ends a quoted field, or the end of text.
func (d *dialect) closingQuote(text string, opening int) int {
	for at := opening; ; {
		if at = indexFrom(text, at+1, d.quote); at == len(text) {
			return at
		}
		if d.escape == d.quote {
			if at+1 == len(text) || text[at+1] != d.quote {
				return at
			}
			at++
			continue
		}
		escapes := 0
		for text[at-1-escapes] == d.escape {
			escapes++
		}
		if escapes%2 == 0 {
			return at
		}
	}
}

// wholeRecords returns the length of the records in text that have their line end. It hops from quote to quote.
func (d *dialect) wholeRecords(text string) (end int) {
	for at := 0; at < len(text); at++ {
		quote := len(text)
		if d.quote != 0 {
			quote = indexFrom(text, at, d.quote)
		}
		if last := strings.LastIndexByte(text[at:quote], d.lineEnd); last >= 0 {
			end = at + last + 1
		}
		if at = quote; quote < len(text) && !d.isComment(text[end:]) && d.opensField(text, quote) {
			at = d.closingQuote(text, quote)
		}
	}
	return end
}

func (d *dialect) isComment(line string) bool { return d.comment != 0 && line[0] == d.comment }

// unquote returns what a quoted field holds, using v's memory if escapes have to be removed.
// It reports false if the field is not quoted.
func (d *dialect) unquote(field string, v *vector.Vector) (string, bool) {
	if field == "" || field[0] != d.quote && field[0] != ' ' {
		return field, false
	}
	inner := trim(field)
	if len(inner) < 2 || d.quote == 0 || inner[0] != d.quote || inner[len(inner)-1] != d.quote {
		return field, false
	}
	if inner = inner[1 : len(inner)-1]; strings.IndexByte(inner, d.escape) < 0 {
		return inner, true
	}
	plain := v.Alloc(len(inner))[:0]
	for i := 0; i < len(inner); i++ {
		if inner[i] == d.escape && i+1 < len(inner) && (inner[i+1] == d.quote || inner[i+1] == d.escape) {
			i++
		}
		plain = append(plain, inner[i])
	}
	return vector.View(plain), true
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func trimLeft(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func trimRight(s string) string {
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func trim(s string) string { return trimLeft(trimRight(s)) }
