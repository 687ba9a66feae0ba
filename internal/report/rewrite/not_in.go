package rewrite

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// asNotExists rewrites the NOT IN at a position. It then passes over the subquery's NULLs, and keeps the rows whose own value is NULL.
func (r *rewriter) asNotExists(at diag.Pos) (*draft, error) {
	for e := range r.Exprs {
		not, ok := e.(*syntax.Unary)
		if !ok || not.Op != "not" {
			continue
		}
		if in, ok := not.Operand.(*syntax.InQuery); ok && in.At == at {
			return r.notExists(not, in)
		}
	}
	return nil, errNotWritten
}

func (r *rewriter) notExists(not *syntax.Unary, in *syntax.InQuery) (*draft, error) {
	values := []syntax.Expr{in.Operand}
	if row, ok := in.Operand.(*syntax.Row); ok {
		values = nil
		for _, item := range row.Items {
			values = append(values, item.Expr)
		}
	}
	table := r.names.fresh("listed")
	var columns, equalities []text
	for _, value := range values {
		column := r.names.fresh("item")
		columns, equalities = append(columns, words("%s", column)), append(equalities, fill("# = #", words("%s.%s", table, column), r.closed(value)))
	}
	start := int(in.Query.At) - 1
	query := copied(syntax.Span{Start: start, End: start + len(in.Query.Text)})
	test := fill("NOT EXISTS (SELECT 1 FROM (#) #(#) WHERE #)", query, words("%s", table), separated(columns, ", "), separated(equalities, " AND "))
	return &draft{kind: "not-exists", summary: "NOT EXISTS", changesRows: true, at: r.Spans[not], findings: r.findings, edits: []edit{{r.Spans[not], test}}}, nil
}
