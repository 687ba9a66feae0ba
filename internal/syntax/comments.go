package syntax

// Comments returns the places of a text's comments, in order. A hint is none.
func Comments(text string) (spans []Span) {
	l := lexer{text: text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind == tokenComment {
			spans = append(spans, Span{Start: t.start, End: t.end})
		}
	}
	return spans
}

// Tokens returns the places of a text's words, literals and symbols, in order. The text need not parse.
func Tokens(text string) (spans []Span) {
	l := lexer{text: text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind != tokenComment {
			spans = append(spans, Span{Start: t.start, End: t.end})
		}
	}
	return spans
}
