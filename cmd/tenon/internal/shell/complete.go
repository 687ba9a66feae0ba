package shell

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// Names is what completion asks of a session.
type Names interface {
	// Tables lists the tables and views.
	Tables() []string
	// Columns lists a table's columns, or nothing if it cannot be opened.
	Columns(ctx context.Context, table string) []string
	Functions() []string
}

func breaksWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// complete splits line around the word that ends at its rune number at, and lists what the word may become.
// The earlier lines of the statement say which tables are in use.
func complete(ctx context.Context, names Names, earlier, line string, at int) (head string, words []string, tail string) {
	runes := []rune(line)
	start := at
	for start > 0 && !breaksWord(runes[start-1]) {
		start--
	}
	head, typed, tail := string(runes[:start]), string(runes[start:at]), string(runes[at:])
	if typed == "" && !strings.HasSuffix(head, ".") {
		return head, []string{"  "}, tail // a tab that indents, typed or pasted
	}
	candidates := columnsInUse(ctx, names, earlier+"\n"+line)
	if !strings.HasSuffix(head, ".") {
		candidates = slices.Concat(candidates, names.Tables(), names.Functions(), keywordsLike(typed))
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

// columnsInUse lists the columns of the tables that text names, or of all tables if it names none yet.
func columnsInUse(ctx context.Context, names Names, text string) (columns []string) {
	// Opening more tables than this would stall the keyboard.
	const mostOpened = 32
	words := strings.FieldsFunc(strings.ToLower(text), breaksWord)
	tables := slices.DeleteFunc(names.Tables(), func(table string) bool { return !slices.Contains(words, strings.ToLower(table)) })
	if len(tables) == 0 {
		tables = names.Tables()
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
