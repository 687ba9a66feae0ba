package textvalue

import "strings"

// CSVQuoting spells the fields of CSV as Spark does.
type CSVQuoting struct {
	Separator, LineEnd string
	// Null and Empty stand for NULL and for an empty string, and may bring their own quotes.
	Null, Empty                            string
	Quote, Escape, EscapeOfEscape, Comment byte
	// QuoteQuotes quotes a field that has a quote anywhere, and not only at its start.
	QuoteAll, QuoteQuotes bool
	TrimStart, TrimEnd    bool

	// forcesQuotes marks the bytes that a bare field cannot hold.
	forcesQuotes [256]bool
}

// Prepare is called once the fields are set.
func (q *CSVQuoting) Prepare() {
	for _, c := range []byte(q.LineEnd + "\r\n") {
		q.forcesQuotes[c] = true
	}
	q.forcesQuotes[q.Quote] = q.QuoteQuotes
	if len(q.Separator) == 1 {
		q.forcesQuotes[q.Separator[0]] = true
	}
}

// AppendText appends the field of a column that is not NULL.
func (q *CSVQuoting) AppendText(dst []byte, text string, column int) []byte {
	likeComment := q.isLikeComment(text, column) // Spark looks before it trims.
	for q.TrimStart && text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	untrimmed := text
	for q.TrimEnd && text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	if text == "" {
		return q.appendMarker(dst, q.Empty, column)
	}
	return q.appendField(dst, text, likeComment || q.needsQuotes(untrimmed))
}

// AppendNull appends the field of a column that is NULL.
func (q *CSVQuoting) AppendNull(dst []byte, column int) []byte {
	return q.appendMarker(dst, q.Null, column)
}

func (q *CSVQuoting) appendMarker(dst []byte, text string, column int) []byte {
	if len(text) >= 2 && text[0] == q.Quote && text[len(text)-1] == q.Quote {
		return append(dst, text...)
	}
	return q.appendField(dst, text, q.isLikeComment(text, column) || q.needsQuotes(text))
}

func (q *CSVQuoting) isLikeComment(text string, column int) bool {
	return column == 0 && text != "" && text[0] == q.Comment
}

func (q *CSVQuoting) needsQuotes(text string) bool {
	return q.QuoteAll || text != "" && (text[0] == q.Quote || q.splits(text))
}

func (q *CSVQuoting) appendField(dst []byte, text string, inQuotes bool) []byte {
	if !inQuotes {
		return append(dst, text...)
	}
	dst = append(dst, q.Quote)
	for i := range len(text) {
		if c := text[i]; c == q.Quote {
			dst = append(dst, q.Escape)
		} else if c == q.Escape {
			dst = append(dst, q.EscapeOfEscape)
		}
		dst = append(dst, text[i])
	}
	return append(dst, q.Quote)
}

// splits reports whether a reader could take a bare text for more or less than one field.
func (q *CSVQuoting) splits(text string) bool {
	for i := range len(text) {
		if q.forcesQuotes[text[i]] {
			return true
		}
	}
	return len(q.Separator) > 1 && strings.Contains(text, q.Separator)
}
