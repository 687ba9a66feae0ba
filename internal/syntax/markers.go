package syntax

import (
	"slices"
	"strings"
)

// Marker is a ? or a :name in a statement's text.
type Marker struct {
	Span Span
	// Name is empty for a ?.
	Name string
}

// Markers lists the parameter markers of a statement, which need not parse.
func Markers(source Source) (markers []Marker) {
	var tokens []token
	l := lexer{text: source.Text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind != tokenComment {
			source.Dialect.classify(&t, source.Text[t.start:t.end])
			tokens = append(tokens, t)
		}
	}
	p := &parser{parsed: Parsed{Source: source}, text: source.Text, tokens: tokens}
	if p.seesAny("RESET", "ADD", "LIST") || p.sees("SET") && source.Role == OwnStatement && !p.seesSetVariables() && !p.sees("SET", "TIME", "ZONE") && !p.sees("SET", "CATALOG") {
		return nil // these take the rest as plain text
	}
	brackets := 0 // those of a STRUCT<...> and within it, where a colon may follow a field's name
	for i, t := range tokens {
		switch next := p.token(i + 1); {
		case t.key == "<" && (brackets > 0 || i > 0 && tokens[i-1].key == "STRUCT"):
			brackets++
		case t.key != "" && strings.Trim(t.key, ">") == "":
			brackets = max(0, brackets-len(t.key))
		case t.key == "?":
			markers = append(markers, Marker{Span: p.spanOf(t.start, t.end)})
		case t.key != ":" || brackets > 0 && tokens[i-1].isName() && slices.Contains([]string{"<", ","}, tokens[i-2].key):
		case p.beginsVariantPath(i):
		case next.kind == tokenWord:
			markers = append(markers, Marker{p.spanOf(t.start, next.end), p.textOf(next)})
		case next.kind == tokenQuotedWord:
			markers = append(markers, Marker{p.spanOf(t.start, next.end), unquoteName(p.textOf(next))})
		}
	}
	return markers
}

// PositionalMarkers lists those that are a ?.
func PositionalMarkers(source Source) []Marker {
	return slices.DeleteFunc(Markers(source), func(marker Marker) bool { return marker.Name != "" })
}
