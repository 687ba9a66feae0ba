package tables

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/variants"
	"github.com/tenon-sql/tenon/internal/logical"
)

func variantExplode(name, summary string, outer bool) *expr.Entry {
	entry := Function{Usage: name + "(v)", Summary: summary, Generate: Generator{Inline: true, Outer: outer}.ofVariant, OnlyInFrom: true}.Entry()
	entry.Parameters = []expr.NamedParameter{{Name: "input"}}
	return entry
}

func (g Generator) ofVariant(call Call) (Generator, error) {
	if call.Len() == 0 {
		return g, diag.RequiredParameterNotFound.With(call.Name(), "input", 0).Errorf("%s needs a variant", call.Name())
	}
	g, err := g.ofArgument(call)
	if err != nil {
		return g, err
	}
	v := g.Collection
	if t := v.DataType(); t.Kind != types.KindVariant && t.Kind != types.KindNull {
		c := diag.UnexpectedInputType.With(expr.ExcerptCall(call.Name(), []logical.Expr{v}), 1, `"VARIANT"`, expr.Excerpt(v), t)
		return g, c.At(call.Pos(0), "%s takes a variant, not %s", call.Name(), t)
	}
	g.Collection = variants.Members(expr.Coerce(v, types.Variant, call.Pos(0)))
	return g, nil
}
