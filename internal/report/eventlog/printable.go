package eventlog

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

// All that is printed of a log's text passes through this file. Each function keeps what it knows to be harmless, and nothing else.

const hidden = "…"

var (
	attribute = lazyregexp.New(`([\pL\pN_]*)#\d+L?`)
	// token is a word of an expression, with the parenthesis that makes it a call.
	token = lazyregexp.New(`[^ (),]+\(?`)
	// column allows for a field of a struct.
	column      = lazyregexp.New(`^(-?[\pL\pN_]*)#\d+L?((?:\.\w+|\[\d{1,4}\])*)$`)
	plainToken  = lazyregexp.New(`^(?:(?:[a-z][a-z0-9_]*|[A-Z][a-zA-Z]*|-)\(|-?\d{1,4}(?:\.\d{1,4})?|[-+*/%<>=&|^]{1,3})$`)
	hiddenRun   = lazyregexp.New(hidden + `(?:[ ,]*` + hidden + `)+`)
	plainName   = lazyregexp.New(`^[\pL\pN_][\pL\pN_.$-]{0,99}$`)
	mayBeSecret = lazyregexp.New(`(?i)['"=$]|\w+:(?://|\w+:)|\S+@|\b(?:options|(?:tbl|db|serde)?properties)\b|\bkey ?:|` +
		`\S*(?:passw|passphrase|pwd|secret|token|credential|bearer|authoriz|\bauth\b|signature|(?:api|access|account|private).?key)`)
	// A longRun that is unlikeWords is taken for a key, though no word announces it.
	longRun     = lazyregexp.New(`[A-Za-z0-9]{16,}`)
	unlikeWords = lazyregexp.New(`(?:\d[A-Za-z].*){3}|^A[KS]IA|(?:[A-Z][a-z0-9]?){6}.*[a-z]|\d{16}|.{40}`)
	keywords    = strings.Fields("AND OR NOT IN INSET LIKE RLIKE CASE WHEN THEN ELSE END if else as true false null " +
		"boolean tinyint smallint int bigint float double string binary date timestamp timestamp_ntz")
)

// printable spells an expression without its columns' IDs and its literals, which Spark prints with no quotes.
func printable(expression string) string {
	const most = 240
	text := token().ReplaceAllStringFunc(expression, func(word string) string {
		if m := column().FindStringSubmatch(word); m != nil {
			return m[1] + m[2]
		}
		if plainToken().MatchString(word) || slices.Contains(keywords, word) {
			return word
		}
		if strings.HasSuffix(word, "(") {
			return hidden + "("
		}
		return hidden
	})
	return shortened(hiddenRun().ReplaceAllString(text, hidden), most)
}

// label spells a name or a description, which may be SQL, up to the first thing that could lead to a secret.
// Quotes are not paired, as one in a comment would turn the rest inside out.
func label(text string) string {
	const most = 100
	end := randomFrom(text)
	if at := mayBeSecret().FindStringIndex(text); at != nil {
		end = min(end, at[0])
	}
	if end < len(text) {
		text = text[:end] + hidden
	}
	return shortened(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "), most)
}

// randomFrom returns where the first word starts that looks drawn at random, or else the text's length.
func randomFrom(text string) int {
	for _, at := range longRun().FindAllStringIndex(text, -1) {
		if unlikeWords().MatchString(text[at[0]:at[1]]) {
			return strings.LastIndexAny(text[:at[0]], " \t\n") + 1
		}
	}
	return len(text)
}

var callSite = lazyregexp.New(`^(\$?\w[\w$]* at )(?:.*[/\\])?([\w.<>-]+:\d+)$`)

// description drops the folder from a call site.
func description(text string) string {
	if m := callSite().FindStringSubmatch(text); m != nil && len(m[1]+m[2]) <= mostNameBytes {
		return m[1] + m[2]
	}
	return label(text)
}

func shortened(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + hidden
	}
	return text
}

func wordOr(word, other string) string {
	if plainName().MatchString(word) {
		return word
	}
	return other
}

const (
	mostTables = 4
	// These stand for rows that are in no table.
	rangeName, localName = "range", "local rows"
)

// tableNames lists, in order, the first few tables under a node.
func (n *node) tableNames() []string {
	if n.tables != nil {
		return n.tables
	}
	n.tables = []string{}
	if len(n.inputs) == 0 {
		n.tables = append(n.tables, n.tableName())
	}
	for _, input := range n.inputs {
		n.tables = append(n.tables, input.tableNames()...)
	}
	slices.Sort(n.tables)
	if n.tables = slices.Compact(n.tables); len(n.tables) > mostTables {
		n.tables = append(n.tables[:mostTables:mostTables], hidden)
	}
	return n.tables
}

// tableName reads names such as "Scan parquet spark_catalog.shop.orders", "BatchScan lake.shop.orders" and "Scan JDBCRelation(orders) [numPartitions=1]".
func (n *node) tableName() string {
	words := strings.Fields(n.name)
	switch {
	case n.is("Range"):
		return rangeName
	case n.is("EmptyRelation"):
		return "no rows"
	case n.is("LocalTableScan"), strings.HasPrefix(n.name, "Scan OneRowRelation"):
		return localName
	case !n.isScan() || len(words) < 2:
	case strings.HasPrefix(words[1], "JDBCRelation("):
		return wordOr(strings.TrimSuffix(strings.TrimPrefix(words[1], "JDBCRelation("), ")"), "JDBC")
	case strings.HasPrefix(words[1], "ExistingRDD"):
		return "RDD"
	case len(words) == 3 && plainName().MatchString(words[2]), len(words) == 2 && n.location == "" && strings.Contains(words[1], "."):
		return wordOr(strings.TrimPrefix(strings.TrimPrefix(words[len(words)-1], "spark_catalog."), "default."), "a table")
	default:
		return wordOr(lastFolder(n.location), wordOr(words[1], "a table"))
	}
	return wordOr(n.kind, "a table")
}

// lastFolder returns the end of the first path in "InMemoryFileIndex(1 paths)[s3a://bucket/orders/day=1]", short of its partitions.
// It returns "" for one that Spark has cut short, which may end within its credentials.
func lastFolder(location string) string {
	_, paths, _ := strings.Cut(location, "[")
	end := strings.IndexAny(paths, ",]")
	if end < 0 || strings.HasSuffix(paths[:end], "...") {
		return ""
	}
	first, _, _ := strings.Cut(paths[:end], "?")
	if strings.Contains(paths[end:], "@") && !strings.Contains(first, "@") && strings.Contains(first, "://") {
		return ""
	}
	for strings.Contains(path.Base(first), "=") || strings.HasPrefix(path.Base(first), "part-") {
		first = path.Dir(first)
	}
	if folder := path.Base(first); randomFrom(folder) == len(folder) {
		return folder
	}
	return ""
}
