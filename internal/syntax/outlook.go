package syntax

import (
	"slices"
	"strings"
)

// Outlook is what can be told of a statement's result before its ${name} and its variables have their values.
type Outlook uint8

// The outlooks. A listing is the rows of SHOW, DESCRIBE, EXPLAIN or SET.
const (
	NoRows Outlook = iota
	Listing
	QueryRows
	AnyResult
)

// OutlookOf goes by a statement's words, so the statement need not parse.
func OutlookOf(source Source) Outlook {
	p := newParser(source)
	has := func(keys ...string) bool {
		for i := 0; i < len(p.tokens); i = max(i, p.closer[i]) + 1 {
			if slices.EqualFunc(p.tokens[i:min(i+len(keys), len(p.tokens))], keys, func(t token, key string) bool { return t.key == key }) {
				return true
			}
		}
		return false
	}
	switch p.peek(0).key {
	case "WITH", "FROM":
		if has("INSERT", "INTO") || has("INSERT", "OVERWRITE") || has("DELETE", "FROM") || has("MERGE", "INTO") ||
			has("MERGE", "WITH") || has("UPDATE") && has("SET") {
			return NoRows
		} else if has("$", "{") {
			return AnyResult
		}
		return QueryRows
	case "SELECT", "VALUES", "TABLE", "(":
		return QueryRows
	case "SHOW", "DESCRIBE", "DESC", "EXPLAIN":
		return Listing
	case "SET":
		if !strings.Contains(source.Text, "=") && !p.sees("SET", "TIME", "ZONE") && !p.sees("SET", "CATALOG") {
			return Listing
		}
	case "EXECUTE":
		if !has("INTO") {
			return AnyResult
		}
	}
	if p.sees("$", "{") || p.seesBlock() {
		return AnyResult
	}
	return NoRows
}
