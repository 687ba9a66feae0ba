package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

func (p *parser) statement() Statement {
	defer p.descend()()
	at := p.here()
	if statement := p.functionStatement(); statement != nil {
		return statement
	}
	switch {
	case p.seesSetVariables():
		return p.setVariables(2)
	case p.seesDropVariable():
		return p.dropVariable()
	case p.seesDatabaseStatement():
		return p.databaseStatement()
	case p.seesTableStatement():
		return p.tableStatement()
	case p.sees("ALTER", "VIEW"):
		return p.alterView()
	case p.seesBlock():
		return p.outermostBlock()
	}
	switch p.peek(0).key {
	case "DECLARE":
		return p.declare()
	case "EXECUTE":
		return p.executeImmediate()
	case "SELECT", "VALUES", "TABLE", "FROM", "(", "WITH", "INSERT", "DELETE", "UPDATE", "MERGE":
		return p.queryOrInsert()
	case "USE":
		return p.use()
	case "SET":
		if p.sees("SET", "CATALOG") && (p.peek(2).isName() || p.peek(2).kind == tokenString) {
			return p.use()
		}
		return p.set()
	case "RESET":
		return &Reset{Place: at, Key: unquoteSetting(p.restAfterWord())}
	case "EXPLAIN":
		p.take()
		mode := p.acceptAny("EXTENDED", "FORMATTED", "COST", "CODEGEN", "ANALYZE")
		return &Explain{Place: at, Mode: mode, Statement: p.statement()}
	case "CREATE":
		return p.create()
	case "REPLACE":
		return p.replaceTable()
	case "OPTIMIZE", "VACUUM", "RESTORE", "REORG", "GENERATE":
		p.unsupported("Delta's " + p.peek(0).key + " statement")
	case "CONVERT":
		p.unsupported("CONVERT TO DELTA")
	case "DROP":
		return p.drop()
	case "DESCRIBE", "DESC":
		return p.describe()
	case "ANALYZE":
		return p.analyze()
	case "CACHE":
		return p.cache()
	case "UNCACHE", "CLEAR":
		return p.uncache()
	case "REFRESH":
		return p.refresh()
	case "SHOW":
		return p.show()
	case "ALTER", "BEGIN", "CALL", "COMMENT", "COMMIT",
		"EXPORT", "GRANT", "IMPORT", "LOAD", "LOCK",
		"REVOKE", "ROLLBACK", "START", "UNLOCK":
		p.unsupported("the " + p.peek(0).key + " statement")
	}
	p.unexpected("a statement, such as SELECT")
	return nil
}

// restAfterWord reads the rest of the statement as plain text: settings are not
// made of SQL's tokens.
func (p *parser) restAfterWord() string {
	p.take()
	start := p.peek(0).start
	end := start
	for p.peek(0).kind != tokenEnd && !p.sees(";") {
		if p.peek(0).kind == tokenUnclosed {
			p.unexpected("a value")
		}
		end = p.take().end
	}
	return p.text[start:end]
}

func unquoteSetting(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && text[0] == '`' && text[len(text)-1] == '`' {
		return unquoteName(text)
	}
	return text
}

func (p *parser) set() Statement {
	set := &Set{Place: p.here()}
	if p.accept("SET", "TIME", "ZONE") {
		set.Key, set.Value, set.HasValue = "spark.sql.session.timeZone", p.timeZone(), true
		return set
	}
	key, value, hasValue := strings.Cut(p.restAfterWord(), "=")
	set.Key, set.Value, set.HasValue = unquoteSetting(key), unquoteSetting(value), hasValue
	if hasValue && set.Key == "" || strings.ContainsAny(set.Key, " \t\r\n") {
		p.raise(set.At, diag.InvalidSetSyntax.With(), "syntax error: expected SET, SET key or SET key=value")
	}
	return set
}

// objectKind reads one of the kinds of object that verb supports.
func (p *parser) objectKind(verb string, kinds ...string) string {
	if t := p.peek(0); t.kind == tokenWord && !p.seesAny(kinds...) {
		p.unsupported(verb + " " + t.key)
	}
	return p.expectAny(kinds...)
}

func (p *parser) drop() Statement {
	drop := &Drop{Place: p.here()}
	p.take()
	drop.View = p.objectKind("DROP", "TABLE", "VIEW") == "VIEW"
	drop.IfExists = p.accept("IF", "EXISTS")
	drop.Name = p.name()
	p.accept("PURGE")
	return drop
}
