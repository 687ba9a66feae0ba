package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Dialect is the settings that bear on the grammar. Its zero value is Spark's defaults.
// None of them moves the end of a token, so a script splits alike under all.
type Dialect struct {
	conf.Parsing
	zonelessTimestamps, calendarIntervals bool
	flatSetOps, havingIsWhere             bool
}

// DialectOf returns the dialect of statements that are read under s.
func DialectOf(s *conf.Settings) Dialect {
	d := Dialect{Parsing: s.Parsing, zonelessTimestamps: s.ZonelessTimestamps, calendarIntervals: s.CalendarIntervals}
	d.flatSetOps, d.havingIsWhere = s.LegacySetPrecedence, s.LegacyHaving
	if !s.ANSI {
		d.DoubleQuotedNames, d.ReservedKeywords, d.JoinBeforeComma = false, false, false
	}
	return d
}

// classify gives a token of the lexer the kind and the key that it has in the dialect.
func (d *Dialect) classify(t *token, text string) {
	switch {
	case d.DoubleQuotedNames && t.kind == tokenString && text[0] == '"':
		t.kind = tokenQuotedWord
	case d.BangIsNot && text == "!":
		t.key = "NOT"
	case t.kind == tokenWord || t.kind == tokenSymbol:
		t.key = strings.ToUpper(text)
	}
}

// bareFunctions need no parentheses. Where keywords are reserved, no column hides them.
var bareFunctions = strings.Fields("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER SESSION_USER USER")

// reservedWords are those for which Spark's sql_keywords() says reserved.
var reservedWords = append(strings.Fields(`ALL AND ANY AS AUTHORIZATION BOTH CALL CASE CAST CHECK COLLATE COLLATION COLUMN
	CONSTRAINT CREATE CROSS DISTINCT ELSE END ESCAPE EXCEPT EXECUTE FALSE FETCH FILTER FOR FOREIGN FROM FULL GRANT GROUP
	HAVING IN INNER INTERSECT INTO IS JOIN LATERAL LEADING LEFT NATURAL NOT NULL OFFSET ON ONLY OR ORDER OUTER OVERLAPS
	PRIMARY RECURSIVE REFERENCES RIGHT SELECT SOME SQL TABLE THEN TIME TO TRAILING UNION UNIQUE UNKNOWN USING WHEN WHERE
	WITH WITHIN`), bareFunctions...)

// refuseReserved fails if the next word cannot be a name.
func (p *parser) refuseReserved() {
	if t := p.peek(0); p.dialect.ReservedKeywords && slices.Contains(reservedWords, t.key) {
		p.raise(p.here().At, p.syntaxError(), "syntax error: %s is reserved under spark.sql.ansi.enforceReservedKeywords; put the name in backquotes", p.textOf(t))
	}
}

// endsAlias reports whether the next word starts a join and so is no alias. The standard reserves neither SEMI nor ANTI.
func (p *parser) endsAlias() bool {
	return p.startsJoin() && (!p.dialect.ReservedKeywords || !p.seesAny("SEMI", "ANTI"))
}

// acceptNot reads the NOT of NOT IN, IS NOT and the like.
func (p *parser) acceptNot() bool {
	if p.sees("!") {
		p.raise(p.here().At, diag.BangEqualsNot.With("!"), "! means NOT only before an expression; write NOT, or set spark.sql.legacy.bangEqualsNot")
	}
	return p.accept("NOT")
}

// columnPattern returns the columns that a name just read stands for if it is a regular expression, or nil.
func (p *parser) columnPattern(name *Name) *Star {
	last := len(name.Parts) - 1
	if !p.dialect.RegexColumns || p.selectLists == 0 || last > 1 || p.err != nil ||
		p.text[p.token(p.at-1).start] != '`' || wordLength(name.Last()) == len(name.Last()) {
		return nil
	}
	star := &Star{Place: name.Place, Pattern: name.Last()}
	if last > 0 {
		star.Qualifier = name.Parts[:last]
	}
	return star
}
