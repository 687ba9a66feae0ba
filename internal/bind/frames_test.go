package bind_test

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// frame builds a tree as a DataFrame does: without text or positions, and with a plan ID on every node.
type frame struct {
	root syntax.Node
	ids  *syntax.PlanID
}

// frames starts a family of frames whose IDs are distinct.
func frames() frame { return frame{ids: new(syntax.PlanID)} }

func (f frame) tag() syntax.Tag {
	*f.ids++
	return syntax.Tag{ID: *f.ids}
}

func (f frame) then(node syntax.Node) frame { return frame{node, f.ids} }

func (f frame) table(name string) frame { return f.then(&syntax.Table{Tag: f.tag(), Name: col(name)}) }

func (f frame) as(name string) frame {
	return f.then(&syntax.Alias{Tag: f.tag(), Input: f.root, Name: syntax.Ident{Name: name}})
}

func (f frame) project(list ...syntax.SelectItem) frame {
	return f.then(&syntax.Project{Tag: f.tag(), Input: f.root, Items: list})
}

func (f frame) pick(list ...syntax.Expr) frame { return f.project(items(list...)...) }

func (f frame) filter(condition syntax.Expr) frame {
	return f.then(&syntax.Filter{Tag: f.tag(), Input: f.root, Condition: condition})
}

func (f frame) having(condition syntax.Expr) frame {
	return f.then(&syntax.Having{Tag: f.tag(), Input: f.root, Condition: condition})
}

func (f frame) group(key syntax.Expr, calls ...syntax.SelectItem) frame {
	by := &syntax.GroupBy{Elements: []syntax.GroupElement{{Exprs: []syntax.Expr{key}}}}
	return f.then(&syntax.Aggregate{Tag: f.tag(), Input: f.root, Items: append(items(key), calls...), GroupBy: by})
}

func (f frame) distinct() frame { return f.then(&syntax.Distinct{Tag: f.tag(), Input: f.root}) }

func (f frame) hint(name string, tables ...string) frame {
	hint := syntax.Hint{Name: name}
	for _, table := range tables {
		hint.Args = append(hint.Args, syntax.HintArg{Expr: col(table)})
	}
	return f.then(&syntax.Hinted{Tag: f.tag(), Input: f.root, Hints: []syntax.Hint{hint}})
}

func (f frame) join(right frame, on syntax.Expr) frame {
	return f.then(&syntax.Join{Tag: f.tag(), Left: f.root, Right: right.root, On: on})
}

func (f frame) joinUsing(kind syntax.JoinKind, right frame, key string) frame {
	return f.then(&syntax.Join{Tag: f.tag(), Kind: kind, Left: f.root, Right: right.root, Using: []syntax.Ident{{Name: key}}})
}

func (f frame) combine(kind syntax.SetOpKind, right frame) frame {
	return f.then(&syntax.SetOp{Tag: f.tag(), Kind: kind, All: true, Left: f.root, Right: right.root})
}

func (f frame) sort(key syntax.Expr) frame {
	return f.then(&syntax.Sort{Tag: f.tag(), Input: f.root, Keys: []syntax.SortItem{{Expr: key, NullsFirst: true}}, Global: true})
}

func (f frame) repartition(key syntax.Expr) frame {
	return f.then(&syntax.Repartition{Tag: f.tag(), Input: f.root, Keys: []syntax.Expr{key}})
}

func (f frame) limit(count int) frame {
	return f.then(&syntax.Limit{Tag: f.tag(), Input: f.root, Count: number(count)})
}

func (f frame) offset(count int) frame {
	return f.then(&syntax.Offset{Tag: f.tag(), Input: f.root, Count: number(count)})
}

func (f frame) sample(percent int) frame {
	return f.then(&syntax.Sample{Tag: f.tag(), Input: f.root, Amount: number(percent), OutOf: number(100), Seed: number(1)})
}

// col is df[name], and star is df["*"].
func (f frame) col(name string) *syntax.Name {
	return &syntax.Name{Parts: strings.Split(name, "."), Of: f.root.PlanID()}
}

func (f frame) star() *syntax.Star { return &syntax.Star{Of: f.root.PlanID()} }

func (f frame) bind() (*logical.Query, error) {
	return bind.Query(environment(), &syntax.Query{Root: f.root})
}

func (f frame) mustBind(t *testing.T) *logical.Query {
	t.Helper()
	query, err := f.bind()
	if err != nil {
		t.Fatal(err)
	}
	checkPlan(t, query.Root)
	return query
}

func col(name string) *syntax.Name { return &syntax.Name{Parts: strings.Split(name, ".")} }

func number(n int) syntax.Expr {
	return &syntax.Literal{Kind: syntax.NumberLiteral, Text: strconv.Itoa(n)}
}

func binary(left syntax.Expr, op string, right syntax.Expr) syntax.Expr {
	return &syntax.Binary{Op: op, Left: left, Right: right}
}

func positive(e syntax.Expr) syntax.Expr { return binary(e, ">", number(0)) }

func call(name string, args ...syntax.Expr) syntax.Expr { return &syntax.Call{Name: name, Args: args} }

func named(e syntax.Expr, name string) syntax.SelectItem {
	return syntax.SelectItem{Expr: e, Aliases: []syntax.Ident{{Name: name}}}
}

func items(list ...syntax.Expr) (items []syntax.SelectItem) {
	for _, e := range list {
		items = append(items, syntax.SelectItem{Expr: e})
	}
	return items
}

// spellPlan puts a plan's operators and expressions on one line.
func spellPlan(node logical.Node) string {
	if scan, ok := node.(*logical.Scan); ok {
		return scan.Name
	}
	var exprs, inputs []string
	for _, e := range logical.Exprs(node) {
		exprs = append(exprs, expr.Format(e))
	}
	for _, input := range logical.Inputs(node) {
		inputs = append(inputs, spellPlan(input))
	}
	text := reflect.TypeOf(node).Elem().Name()
	if exprs != nil {
		text += "[" + strings.Join(exprs, ", ") + "]"
	}
	return text + "(" + strings.Join(inputs, ", ") + ")"
}

// dump spells all of a plan but its positions, and numbers its columns in the order met.
func dump(node logical.Node) string {
	d := dumper{columns: map[*logical.Column]int{}}
	d.value(reflect.ValueOf(node))
	return d.String()
}

type dumper struct {
	strings.Builder
	columns map[*logical.Column]int
}

func (d *dumper) value(v reflect.Value) {
	if v.IsZero() || !v.CanInterface() {
		return
	}
	switch part := v.Interface().(type) {
	case diag.Pos, logical.Mode, *catalog.MemoryTable:
	case *logical.Column:
		if d.columns[part] == 0 {
			d.columns[part] = len(d.columns) + 1
		}
		fmt.Fprintf(&d.Builder, "%s#%d:%v:%v ", expr.Format(part), d.columns[part], part.Type, part.Declared)
	case *logical.Function:
		fmt.Fprint(&d.Builder, part.Name, " ")
	case *logical.Shared:
		fmt.Fprint(&d.Builder, part.Name, ":")
		d.value(reflect.ValueOf(part.Input))
	case types.Type, string, bool, int64, float64:
		fmt.Fprint(&d.Builder, part, " ")
	default:
		d.parts(v)
	}
}

func (d *dumper) parts(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		d.value(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			d.value(v.Index(i))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[logical.Origin]() {
			return
		}
		d.WriteString(v.Type().Name() + "{")
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
		d.WriteString("} ")
	default:
		fmt.Fprint(&d.Builder, v.Interface(), " ")
	}
}
