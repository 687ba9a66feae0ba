package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// Merge is MERGE INTO.
type Merge struct {
	EditHead
	// Evolves is set by WITH SCHEMA EVOLUTION.
	Evolves bool
	// Using is where that keyword is, which stands for the join.
	Using  Place
	Source Node
	On     *Written
	// Clauses are in the order of their MatchKind.
	Clauses []MergeClause
}

// MatchKind says which rows a clause of MERGE is for.
type MatchKind uint8

// The kinds, in the order in which they must be written.
const (
	Matched MatchKind = iota
	// NotMatched rows are in the source alone.
	NotMatched
	// NotMatchedBySource rows are in the target alone.
	NotMatchedBySource
)

func (k MatchKind) String() string {
	return [...]string{"WHEN MATCHED", "WHEN NOT MATCHED", "WHEN NOT MATCHED BY SOURCE"}[k]
}

// MergeClause is one WHEN.
type MergeClause struct {
	Place
	Kind MatchKind
	// Condition is nil for all rows of the kind.
	Condition *Written
	// Verb is DELETE, UPDATE or INSERT.
	Verb string
	// Star stands for a Set that gives each of the target's columns the source's of that name.
	Star bool
	Set  []Assignment
}

func (p *parser) merge(head EditHead) *Merge {
	merge := &Merge{EditHead: head, Evolves: p.accept("WITH", "SCHEMA", "EVOLUTION")}
	p.expect("INTO")
	p.editTarget(&merge.EditHead)
	merge.Using = p.here()
	p.expect("USING")
	merge.Source = p.mergeSource()
	p.expect("ON")
	merge.On = p.spelledExpr()
	for p.sees("WHEN") {
		p.lengthen()
		clause := p.mergeClause()
		if last := len(merge.Clauses) - 1; last >= 0 {
			p.checkClauseOrder(merge.Clauses[last], clause)
		}
		merge.Clauses = append(merge.Clauses, clause)
	}
	if merge.Clauses == nil && (p.peek(0).kind == tokenEnd || p.sees(";")) {
		p.raise(head.At, diag.MergeWithoutWhen.With(), "MERGE needs at least one WHEN clause")
	}
	return merge
}

func (p *parser) mergeSource() Node {
	start := p.tag()
	if p.sees("(") {
		return &Alias{Tag: start, Input: p.subquery().Root, Name: p.editAlias("MERGE")}
	}
	if p.seesCall() || p.sees("VALUES") && p.queryAt(p.at) {
		p.unexpected("a table, or a query in parentheses")
	}
	use := len(p.parsed.Tables)
	table := tableCalled(p.tableName())
	source := Node(table)
	if alias := p.editAlias("MERGE"); alias.Name != "" {
		source = &Alias{Tag: start, Input: table, Name: alias}
	} else {
		p.parsed.Tables[use].AliasAt = p.parsed.Tables[use].Span.End
	}
	p.parsed.Selects = append(p.parsed.Selects, &SelectText{From: table, Around: new(p.parsed.Tables[use])})
	return source
}

func (p *parser) mergeClause() MergeClause {
	clause := MergeClause{Place: p.here()}
	p.expect("WHEN")
	not := p.acceptNot()
	if p.expect("MATCHED"); not {
		if clause.Kind = NotMatched; p.accept("BY") && p.expectAny("TARGET", "SOURCE") == "SOURCE" {
			clause.Kind = NotMatchedBySource
		}
	}
	clause.Condition = p.conditionAfter("AND")
	p.expect("THEN")
	if clause.Kind == NotMatched {
		clause.Verb = p.expectAny("INSERT")
		if clause.Star = p.accept("*"); !clause.Star {
			clause.Set = p.insertedValues()
		}
	} else if clause.Verb = p.expectAny("UPDATE", "DELETE"); clause.Verb == "UPDATE" {
		p.expect("SET")
		if clause.Star = clause.Kind == Matched && p.accept("*"); !clause.Star {
			clause.Set = list(p, p.assignment)
		}
	}
	return clause
}

// insertedValues reads (columns) VALUES (values).
func (p *parser) insertedValues() (set []Assignment) {
	columns, at := parenList(p, p.name), p.here()
	p.expect("VALUES")
	values := parenList(p, p.expr)
	if len(values) != len(columns) {
		p.failAt(at.At, "INSERT names %d columns, but has %d values", len(columns), len(values))
		return nil
	}
	for i, column := range columns {
		set = append(set, Assignment{Column: column, Value: values[i]})
	}
	return set
}

func (p *parser) checkClauseOrder(before, clause MergeClause) {
	switch {
	case clause.Kind < before.Kind:
		p.raise(clause.At, syntaxErrorAt("WHEN"), "syntax error: %s must come before %s", clause.Kind, before.Kind)
	case clause.Kind == before.Kind && before.Condition == nil:
		c := [...]diag.Condition{diag.MatchedOmitsCondition.With(), diag.NotMatchedOmitsCondition.With(), diag.NotMatchedBySourceOmitsCondition.With()}
		p.raise(before.At, c[clause.Kind], "only the last %s may be without a condition", clause.Kind)
	}
}
