package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Review is what a statement is bound in when it is only there to be advised on. An unknown function is then opaque,
// any table may be the target of a MERGE, and a position inside a view tells where it is in the view's text.
type Review interface {
	// Blanks lists the columns of a table that were written without their values.
	Blanks(table *catalog.Table) []Blank
	// Undeclared is told of each call of a function that is neither built in nor declared.
	Undeclared(function string)
	// InView and InFunction return the Inside of a text, which is named at use.
	InView(view *catalog.Table, use diag.Pos) Inside
	InFunction(f *catalog.Function, use diag.Pos) Inside
}

// Inside turns a position in the tree of a view or a function into one of the statement.
type Inside func(diag.Pos) diag.Pos

// Blank is a column whose values depend on an unknown function, and are NULL in their stead.
type Blank struct {
	Column, Function string
	// Untyped says that the column's type is a stand-in too.
	Untyped bool
}

// BlanksOf lists the columns of a plan that opaque.Reach.Blanked leaves without values.
func BlanksOf(reach *opaque.Reach, columns []*logical.Column, names []string) (blanks []Blank) {
	for i, column := range columns {
		if function := reach.Columns(column); function != "" {
			blanks = append(blanks, Blank{names[i], function, column.Type.HasUnknown()})
		}
	}
	return blanks
}

// within runs bind, in which positions count into another text. Outside a review they all stand for its use.
func within[T any](b *binder, inside func(Review) Inside, bind func() (T, error)) (T, error) {
	if b.env.Review == nil {
		return bind()
	}
	outer := b.text
	b.text = inside(b.env.Review)
	defer func() { b.text = outer }()
	return bind()
}

func (b *binder) inBody(f *catalog.Function) func(Review) Inside {
	return func(review Review) Inside { return review.InFunction(f, b.viewUse) }
}

// withoutTarget binds as much of an edit as needs no target: the source of a MERGE.
func (b *binder) withoutTarget(edit syntax.Edit, in enclosing) (*relation, error) {
	if merge, ok := edit.(*syntax.Merge); ok {
		return b.relation(merge.Source, in)
	}
	return relationOf(&logical.OneRow{}), nil
}
