package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) variantPath(e *syntax.VariantPath, s *scope) (logical.Expr, error) {
	operand, err := b.expr(e.Operand, s)
	if err != nil {
		return nil, err
	}
	if t := operand.DataType(); t.Kind != types.KindVariant && !t.HasUnknown() {
		return nil, b.errorf(e, "a path after a colon needs a variant, but %s is %s; parse_json makes one of JSON", expr.Excerpt(operand), t)
	}
	return b.apply(e, "variant_get", operand, expr.StringLiteral(e.Path))
}

// variantKey returns the key that names a path, or a cast of one.
func variantKey(e syntax.Expr) (key string, ok bool) {
	switch e := e.(type) {
	case *syntax.VariantPath:
		return e.Key, e.HasKey
	case *syntax.Cast:
		return variantKey(e.Operand)
	}
	return "", false
}

func (n *namer) variantPath(e *syntax.VariantPath) {
	n.write("variant_get(#, "+e.Path+")", e.Operand)
	if e.HasKey {
		n.write(" AS " + e.Key)
	}
}

// checkGroupable refuses a grouping key that holds a variant, since equal variants may have different bytes.
func (b *binder) checkGroupable(at placed, key logical.Expr) error {
	if t := key.DataType(); t.HasVariant() {
		return b.raise(at, diag.GroupExpressionNotOrderable.With(expr.Excerpt(key), t), "cannot group by %s, of type %s; cast it to another type", expr.Excerpt(key), t)
	}
	return nil
}

// checkDistributable is checkGroupable for a key that rows are partitioned by.
func (b *binder) checkDistributable(at placed, key logical.Expr) error {
	if t := key.DataType(); t.HasVariant() {
		return b.raise(at, diag.PartitionByVariant.With(expr.Excerpt(key), t), "cannot partition by %s, of type %s; cast it to another type", expr.Excerpt(key), t)
	}
	return nil
}
