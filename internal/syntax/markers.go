package syntax

// Markers returns the offset of each ? marker in a text, which need not parse.
func Markers(text string) (offsets []int) {
	l := lexer{text: text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind == tokenSymbol && text[t.start] == '?' {
			offsets = append(offsets, t.start)
		}
	}
	return offsets
}
