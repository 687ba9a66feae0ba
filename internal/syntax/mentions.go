package syntax

// Mention is a name of one part or more, or a keyword, anywhere in a statement's text. A last * counts as a part.
type Mention struct {
	Parts []string
	// Starts has the offset of each part, and End that after the last.
	Starts []int
	End    int
	// After is the word before it in upper case, or the symbol.
	After string
}

// Mentions lists those of a statement, which need not parse.
func Mentions(source Source) (mentions []Mention) {
	var last, beforeLast token
	l := lexer{text: source.Text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind == tokenComment {
			continue
		}
		text := source.Text[t.start:t.end]
		source.Dialect.classify(&t, text)
		if goesOn := last.key == "." && beforeLast.isName(); t.isName() || goesOn && t.key == "*" {
			if !goesOn {
				mentions = append(mentions, Mention{After: last.key})
			}
			if t.kind == tokenQuotedWord {
				text = unquoteName(text)
			}
			m := &mentions[len(mentions)-1]
			m.Parts, m.Starts = append(m.Parts, text), append(m.Starts, source.Offset+t.start)
			m.End = source.Offset + t.end
		}
		last, beforeLast = t, last
	}
	return mentions
}
