package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// withDefaultCollation makes c the collation of the strings that the text being bound makes, until restore is called.
func (b *binder) withDefaultCollation(c types.Collation) (restore func()) {
	outer := b.collations.fallback
	b.collations.fallback = c
	return func() { b.collations.fallback = outer }
}

// collatedLiteral binds a literal, which takes the default collation if it is a string.
func (b *binder) collatedLiteral(written *syntax.Literal) (logical.Expr, error) {
	literal, err := b.literal(written)
	if err == nil && written.Kind == syntax.StringLiteral {
		literal.Type = literal.Type.WithDefaultCollation(b.collations.fallback)
	}
	return literal, err
}

// castType returns the type that a cast to a written type has.
func (b *binder) castType(written types.Type) types.Type {
	withoutLengths := written.MapStrings(func(t types.Type) types.Type { return types.Collated(t.Collation) })
	return withoutLengths.WithDefaultCollation(b.collations.fallback)
}

// collatedResult casts the result of a call to the default collation, if the function makes strings of its own.
func (b *binder) collatedResult(call *syntax.Call, result logical.Expr) logical.Expr {
	t := result.DataType()
	if b.collations.fallback.IsBinary() || !expr.MakesStrings(call.Name, len(call.Args)) || t.HasCollation() || !expr.HasString(t) {
		return result
	}
	return logical.WithStrength(b.coerce(call, result, t.WithCollation(b.collations.fallback)), logical.ImplicitStrength)
}

// isParsedWhole reports whether Spark's parser evaluates a list of rows, which it does before any default collation applies.
func isParsedWhole(values *syntax.Values) bool {
	return !slices.ContainsFunc(values.Rows, func(row []syntax.Expr) bool { return slices.ContainsFunc(row, needsAnalysis) })
}

func needsAnalysis(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Literal, *syntax.Interval:
		return false
	case *syntax.Cast:
		return needsAnalysis(e.Operand)
	case *syntax.Unary:
		return needsAnalysis(e.Operand)
	case *syntax.Binary:
		return needsAnalysis(e.Left) || needsAnalysis(e.Right)
	}
	return true
}

// checkDeterminateColumns refuses the columns of a table or a view if any has an indeterminate collation.
func checkDeterminateColumns(columns []types.Field) error {
	if paths := indeterminatePaths("", columns); paths != nil {
		list := strings.Join(paths, ", ")
		return diag.IndeterminateCollationInSchema.With(list).Errorf("strings of different collations are mixed in %s: choose one with COLLATE", list)
	}
	return nil
}

func indeterminatePaths(prefix string, fields []types.Field) (paths []string) {
	for _, f := range fields {
		if f.Type.Collation == types.Indeterminate {
			paths = append(paths, prefix+f.Name)
		} else if f.Type.HasCollation() {
			paths = append(paths, indeterminatePaths(prefix+f.Name+".", f.Type.Fields)...)
		}
	}
	return paths
}
