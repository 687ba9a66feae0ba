package bind

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// The limits on a statement once its views, functions and WITH queries are inlined, which
// can multiply its size with every line.
const (
	MaxRelations   = 20_000
	MaxExpressions = 1_000_000
	MaxQueryDepth  = 1000
)

// spend counts one more of something that is limited. It is also where a cancelled statement ends.
func (b *binder) spend(at placed, count *int, limit int, what string) error {
	if err := b.ctx.Err(); err != nil {
		return err
	}
	if *count++; *count > limit {
		return b.errorf(at, "the statement has more than %d %s once its views, functions and WITH queries are written out", limit, what)
	}
	return nil
}

func (b *binder) spendRelation(at placed) error {
	return b.spend(at, &b.relations, MaxRelations, "tables")
}

// spendLevel enters a query or a subquery in FROM, however many operators it has. The caller leaves it again.
func (b *binder) spendLevel(at placed) error {
	return b.spend(at, &b.depth, MaxQueryDepth, "levels of queries")
}

func (b *binder) spendExpressions(at placed, count int) error {
	b.expressions += count - 1
	return b.spend(at, &b.expressions, MaxExpressions, "expressions")
}

// maxAliasChain bounds the projections under a select list, each of which passes on all the columns before it.
// Spark's analyzer gives up at about 100.
const maxAliasChain = 256

// checkAliasChain sets the depth of a new item.
func (b *binder) checkAliasChain(user *item, k *selection) error {
	for _, column := range columnsUsed(user.value) {
		if used := k.pending[column]; used != nil {
			user.depth = max(user.depth, used.depth+1)
		}
	}
	if user.depth > maxAliasChain {
		return b.errorf(user.at, "the select list has a chain of more than %d aliases that use each other", maxAliasChain)
	}
	return nil
}

// largestRepeated is the size up to which an operand is written out at each use, where rewrites can see it.
const largestRepeated = 64

// withoutRepeats returns e, which was built from operands, with one copy of each that is large or random.
// Functions such as nullif use an operand twice, which would draw twice, and double e with each level of nesting.
func (b *binder) withoutRepeats(e logical.Expr, operands ...logical.Expr) logical.Expr {
	var costly []logical.Expr
	for _, operand := range operands {
		if b.size(operand) > largestRepeated || !expr.Deterministic(operand) {
			costly = append(costly, operand)
		}
	}
	if costly == nil {
		return e
	}
	return expr.Once(e, costly)
}

// size counts the parts of e, each as often as it is used.
func (b *binder) size(e logical.Expr) int {
	if lambda, ok := e.(*logical.Lambda); ok {
		return b.size(lambda.Body)
	}
	call, ok := e.(*logical.Call)
	if !ok {
		return 1
	}
	if b.sizes[call] == 0 {
		size := 1
		for _, arg := range call.Args {
			size += b.size(arg)
		}
		b.sizes[call] = size
	}
	return b.sizes[call]
}

// spendOnCall counts what resolving a call added to its arguments.
func (b *binder) spendOnCall(at placed, call logical.Expr, args []logical.Expr) error {
	added := b.size(call) - 1
	for _, arg := range args {
		added -= b.size(arg)
	}
	return b.spendExpressions(at, max(added, 0))
}

// boundExpr is an operand that is used several times and bound once.
type boundExpr struct {
	syntax.Expr
	value logical.Expr
}

// reusable binds e for several uses. One with a large subquery is left to be bound at each, so that the limits count it.
func (b *binder) reusable(e syntax.Expr, s *scope) (syntax.Expr, logical.Expr, error) {
	value, err := b.expr(e, s)
	if err != nil || logical.ContainsExpr(value, isLargeSubquery) {
		return e, value, err
	}
	return boundExpr{e, value}, value, nil
}

func isLargeSubquery(e logical.Expr) bool {
	subquery, ok := e.(*logical.Subquery)
	return ok && derive.TooLargeToCopy(subquery.Plan)
}
