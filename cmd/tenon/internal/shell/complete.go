package shell

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Names is what the prompt and completion ask of a session.
type Names interface {
	// Database returns the current one.
	Database() string
	// Names lists all but the columns that may follow a qualifier, which may be empty.
	Names(ctx context.Context, qualifier []string) []string
	// Tables lists the tables and views that need no qualifier.
	Tables(ctx context.Context) []string
	// Columns lists a table's columns, or nothing if it cannot be opened.
	Columns(ctx context.Context, table []string) []string
}

const namePart = "(?:[\\pL\\pN_]+|`[^`]+`)"

var (
	part       = lazyregexp.New(namePart)
	dottedName = lazyregexp.New(namePart + `(?:\.` + namePart + ")*")
	// endingQualifier is what stands before the word that is being typed.
	endingQualifier = lazyregexp.New("(?:" + namePart + `\.)+$`)
)

func breaksWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func partsOf(name string) []string {
	parts := part().FindAllString(name, -1)
	for i := range parts {
		parts[i] = strings.Trim(parts[i], "`")
	}
	return parts
}

// complete splits line around the word that ends at its rune number at, and lists what the word may become.
// The earlier lines of the statement say which tables are in use.
func complete(ctx context.Context, names Names, earlier, line string, at int) (head string, words []string, tail string) {
	runes := []rune(line)
	if head, paths, isPath := completePath(string(runes[:at])); isPath && earlier == "" {
		return head, paths, string(runes[at:])
	}
	start := at
	for start > 0 && !breaksWord(runes[start-1]) {
		start--
	}
	head, typed, tail := string(runes[:start]), string(runes[start:at]), string(runes[at:])
	if typed == "" && !strings.HasSuffix(head, ".") {
		return head, []string{"  "}, tail // a tab that indents, typed or pasted
	}
	var candidates []string
	if qualifier := partsOf(endingQualifier().FindString(head)); qualifier != nil {
		candidates = slices.Concat(names.Names(ctx, qualifier), names.Columns(ctx, qualifier))
	}
	if candidates == nil { // there is no qualifier, or it is an alias
		candidates = columnsInUse(ctx, names, earlier+"\n"+line)
	}
	if !strings.HasSuffix(head, ".") {
		candidates = slices.Concat(candidates, names.Names(ctx, nil), keywordsLike(typed))
	}
	if strings.TrimSpace(earlier+head) == "" {
		candidates = append(candidates, ownWords...)
	}
	for _, candidate := range candidates {
		if strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(typed)) {
			if strings.ContainsFunc(candidate, breaksWord) {
				candidate = syntax.QuoteName(candidate)
			}
			words = append(words, candidate)
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return head, slices.CompactFunc(words, strings.EqualFold), tail
}

// columnsInUse lists the columns of the tables that text names, or if it names none yet, of those that need no qualifier.
func columnsInUse(ctx context.Context, names Names, text string) (columns []string) {
	// Opening more tables than this would stall the keyboard.
	const mostOpened = 32
	var tables [][]string
	near := names.Tables(ctx)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(dottedName().FindAllString(text, -1)))) {
		parts, known := partsOf(name), near
		last := len(parts) - 1
		if last > 0 {
			known = names.Names(ctx, parts[:last])
		}
		if slices.ContainsFunc(known, func(table string) bool { return strings.EqualFold(table, parts[last]) }) {
			tables = append(tables, parts)
		}
	}
	if tables == nil {
		tables = slices.Collect(slices.Chunk(near, 1))
	}
	for _, table := range tables[:min(len(tables), mostOpened)] {
		columns = append(columns, names.Columns(ctx, table)...)
	}
	return columns
}

// keywordsLike returns the keywords in the letter case that the user is typing.
func keywordsLike(typed string) []string {
	keywords := slices.Clone(syntax.Keywords())
	if typed == strings.ToLower(typed) {
		for i, keyword := range keywords {
			keywords[i] = strings.ToLower(keyword)
		}
	}
	return keywords
}
