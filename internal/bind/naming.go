package bind

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// columnName returns the name that Spark gives a select item without an alias.
func (b *binder) columnName(e syntax.Expr) string {
	if key, ok := variantKey(e); ok {
		return key
	}
	switch e := e.(type) {
	case *syntax.Name:
		if !b.bareCalls[e] {
			return e.Last()
		}
	case *syntax.Cast:
		if name, ok := e.Operand.(*syntax.Name); ok && b.variableUses[name].Variable == nil && !b.bareCalls[name] {
			return name.Last()
		}
	}
	n := namer{binder: b}
	n.expr(e)
	return n.out.String()
}

// namer spells an expression as Spark does in a column's name: without qualifiers, implicit casts or quotes.
type namer struct {
	*binder
	out strings.Builder
	// operation is the expression whose operands are being spelled.
	operation syntax.Expr
}

// longestName bounds the time spent on a name, which for CASE can double with each level.
const longestName = 1 << 16

// write copies pattern, with the next operand in place of each #.
func (n *namer) write(pattern string, operands ...syntax.Expr) {
	for _, operand := range operands {
		before, after, _ := strings.Cut(pattern, "#")
		n.out.WriteString(before)
		n.expr(operand)
		pattern = after
	}
	n.out.WriteString(pattern)
}

func (n *namer) list(open string, list []syntax.Expr, end string) {
	n.write(open+strings.TrimSuffix(strings.Repeat("#, ", len(list)), ", ")+end, list...)
}

func (n *namer) expr(e syntax.Expr) {
	if n.out.Len() > longestName || n.collatedOperand(e) {
		return
	}
	outer := n.operation
	n.operation = e
	defer func() { n.operation = outer }()
	switch e := e.(type) {
	case *syntax.Name:
		n.write(n.spellName(e))
	case *syntax.Literal, *syntax.Interval, *syntax.Param:
		n.constant(e)
	case *syntax.Star:
		n.write("*")
	case *syntax.Unary:
		n.write(unaryPatterns[e.Op], e.Operand)
	case *syntax.Binary:
		n.write(cmp.Or(binaryPatterns[e.Op], "(# "+e.Op+" #)"), e.Left, e.Right)
	case *syntax.Is:
		n.write(isPattern(e), e.Operand)
	case *syntax.Between:
		n.write("between(#, #, #)", e.Operand, e.Low, e.High)
	case *syntax.InList:
		n.write("(# IN ", e.Operand)
		n.list("(", e.List, "))")
	case *syntax.InQuery:
		n.write("(# IN (listquery()))", e.Operand)
	case *syntax.Exists:
		n.write("exists()")
	case *syntax.Subquery:
		n.write("scalarsubquery()")
	case *syntax.Like:
		n.like(e)
	case *syntax.Case:
		pattern := "CASE" + strings.Repeat(" WHEN # THEN #", len(e.Branches))
		if e.Else != nil {
			pattern += " ELSE #"
		}
		n.write(pattern+" END", caseOperands(e)...)
	case *syntax.Cast:
		if e.Try {
			n.write("TRY_")
		}
		n.write("CAST(# AS "+strings.ToUpper(e.Type.String())+")", e.Operand)
	case *syntax.Field:
		n.write("#."+e.Name, e.Operand)
	case *syntax.Index:
		n.write("#[#]", e.Operand, e.Index)
	case *syntax.VariantPath:
		n.variantPath(e)
	case *syntax.Row:
		values := make([]syntax.Expr, len(e.Items))
		for i, item := range e.Items {
			values[i] = item.Expr
		}
		n.list("struct(", values, ")")
	case *syntax.Call:
		n.call(e)
	case *syntax.Lambda:
		n.write("lambdafunction(#, "+strings.Join(identNames(e.Params), ", ")+")", e.Body)
	}
}

var (
	unaryPatterns  = map[string]string{"-": "(- #)", "+": "(+ #)", "~": "~#", "not": "(NOT #)"}
	binaryPatterns = map[string]string{"and": "(# AND #)", "or": "(# OR #)", "!=": "(NOT (# = #))", "||": "concat(#, #)"}
	likePatterns   = map[string]string{"like": "# LIKE #", "ilike": "ilike(#, #)", "rlike": "RLIKE(#, #)"}
	// callPatterns has the calls that Spark spells in its own way, by name and number of arguments.
	// namedByText has the functions whose schema and options are no part of their names.
	namedByText = map[string]bool{
		"from_csv": true, "from_json": true, "from_xml": true, "to_csv": true, "to_json": true, "to_xml": true,
		"schema_of_csv": true, "schema_of_json": true, "schema_of_xml": true,
	}
	callPatterns = map[string]string{
		"if/3": "(IF(#, #, #))", "extract/2": "extract(# FROM #)",
		"trim/2": "TRIM(BOTH # FROM #)", "ltrim/2": "TRIM(LEADING # FROM #)", "rtrim/2": "TRIM(TRAILING # FROM #)",
		"like/2": "# LIKE #", "rlike/2": "RLIKE(#, #)", "regexp/2": "REGEXP(#, #)", "regexp_like/2": "REGEXP_LIKE(#, #)",
		"rank/0": "RANK()", "dense_rank/0": "DENSE_RANK()", "percent_rank/0": "PERCENT_RANK()",
		"variant_get/3": "variant_get(#, #)", "try_variant_get/3": "try_variant_get(#, #)",
		"current_database/0": "current_schema()", "spark_partition_id/0": "SPARK_PARTITION_ID()",
	}
)

func spellsMapType(schema syntax.Expr) bool {
	written, ok := schema.(*syntax.Literal)
	if !ok {
		return false
	}
	t, err := syntax.ParseType(written.Text)
	return err == nil && t.Kind == types.KindMap
}

func isPattern(is *syntax.Is) string {
	switch {
	case is.What == "null" && is.Not:
		return "(# IS NOT NULL)"
	case is.What == "null":
		return "(# IS NULL)"
	case is.Not:
		return "(NOT (# <=> " + is.What + "))"
	}
	return "(# <=> " + is.What + ")"
}

func (n *namer) constant(e syntax.Expr) {
	if written, ok := e.(*syntax.Literal); ok {
		switch written.Kind {
		case syntax.StringLiteral:
			n.write(written.Text)
			return
		case syntax.TimestampLiteral, syntax.TimestampLTZLiteral:
			n.write("TIMESTAMP '" + written.Text + "'")
			return
		}
	}
	if value, err := n.binder.constant(e, "a constant"); err == nil {
		n.write(spell.Literal(value.Type, value.Value))
	}
}

func (n *namer) like(like *syntax.Like) {
	switch {
	case len(like.Patterns) > 1 && like.All:
		n.write("likeall(#)", like.Operand)
	case len(like.Patterns) > 1:
		n.write("likeany(#)", like.Operand)
	case like.Not:
		n.write("(NOT "+likePatterns[like.Op]+")", like.Operand, like.Patterns[0])
	default:
		n.write(likePatterns[like.Op], like.Operand, like.Patterns[0])
	}
}

// routineCall spells a call of a SQL function, with its arguments in the order of its parameters.
func (n *namer) routineCall(call *syntax.Call, f *catalog.Function) {
	args := call.Args
	if r, err := n.parsedRoutine(f); err == nil {
		if ordered, err := n.byPosition(call, f.Name, r.parameters); err == nil {
			args = withDefaults(ordered, r.parameters)
		}
	}
	n.out.WriteString(strings.Join(f.FullName(), "."))
	n.list("(", args, ")")
}

func (n *namer) call(call *syntax.Call) {
	if f, _ := n.findRoutine(call, false); f != nil {
		n.routineCall(call, f)
		return
	}
	if positional, err := n.withoutNames(call); err == nil {
		call = positional
	}
	switch pattern := callPatterns[call.Name+"/"+strconv.Itoa(len(call.Args))]; {
	case n.callsTimeWindow(call):
		n.write(call.Name)
	case n.isCountStar(call):
		n.write("count(1)")
	case call.Name == "from_json" && len(call.Args) > 1 && spellsMapType(call.Args[1]):
		n.write("entries")
	case namedByText[call.Name] && len(call.Args) > 0:
		n.write(call.Name+"(#)", call.Args[0])
	case call.Name == "uuid" || call.Name == "shuffle" && len(call.Args) == 2: // their seeds are not shown
		n.list(call.Name+"(", call.Args[:max(len(call.Args)-1, 0)], ")")
	case pattern != "":
		n.write(pattern, call.Args[:strings.Count(pattern, "#")]...)
	case call.Distinct:
		n.list(call.Name+"(DISTINCT ", call.Args, ")")
	default:
		n.list(call.Name+"(", call.Args, shownDefaults(call.Name, len(call.Args))+")")
	}
	if call.Filter != nil {
		n.write(" FILTER (WHERE #)", call.Filter)
	}
	if call.Over != nil {
		n.over(call)
	}
}

func (n *namer) over(call *syntax.Call) {
	over := call.Over
	if over.Name != "" {
		n.write(" OVER " + over.Name)
		return
	}
	n.write(" OVER (")
	if over.PartitionBy != nil {
		n.list("PARTITION BY ", over.PartitionBy, " ")
	}
	separator := "ORDER BY "
	for _, key := range over.OrderBy {
		n.write(separator+"# "+pick(key.Descending, "DESC", "ASC")+" NULLS "+pick(key.NullsFirst, "FIRST", "LAST"), key.Expr)
		separator = ", "
	}
	frame := over.Frame
	if frame == nil {
		function := expr.Definition[*aggregates.Function](n.env.Functions, call.Name)
		frame = defaultFrame(function != nil && function.FixedFrame, over.OrderBy != nil)
	}
	n.write(pick(over.OrderBy != nil, " ", "") + pick(frame.Range, "RANGE", "ROWS") + " BETWEEN ")
	n.bound(frame.Start, " AND ")
	n.bound(frame.End, ")")
}

var boundWords = [...]string{
	syntax.UnboundedPreceding: "UNBOUNDED PRECEDING", syntax.Preceding: " PRECEDING", syntax.CurrentRow: "CURRENT ROW",
	syntax.Following: " FOLLOWING", syntax.UnboundedFollowing: "UNBOUNDED FOLLOWING",
}

func (n *namer) bound(bound syntax.Bound, after string) {
	n.expr(bound.Offset)
	n.write(boundWords[bound.Kind] + after)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
