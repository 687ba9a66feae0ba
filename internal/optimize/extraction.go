package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// extractedFrom returns the call that makes a struct, an array or a map, if call takes one member of its first argument.
func extractedFrom(call *logical.Call, first logical.Expr) *logical.Call {
	made, ok := first.(*logical.Call)
	if !ok {
		return nil
	}
	switch byIndex := call.Op == logical.Subscript || call.Op == logical.Get; {
	case made.Op == logical.MakeStruct && call.Op == logical.GetField && len(made.Args) == len(made.Type.Fields),
		made.Op == logical.MakeArray && (call.Op == logical.GetField || byIndex && isConstant(call.Args[1])),
		made.Op == logical.MakeMap && byIndex:
		return made
	}
	return nil
}

// simplifyExtraction takes a member straight from the call that makes a struct, an array or a map,
// so that the other members are not computed.
func (s *simplifier) simplifyExtraction(call *logical.Call) logical.Expr {
	made := extractedFrom(call, withCastEntries(call.Args[0]))
	if made == nil {
		return call
	}
	which := call.Args[1]
	if made.Op == logical.MakeStruct {
		return made.Args[which.(*logical.Literal).Value.Int]
	}
	// Spark has computed constants and lists of rows by now, and so has met a bad index or a repeated key.
	_, overValues := firstInput(s.node).(*logical.Values)
	switch {
	case overValues || expr.Foldable(made):
		return call
	case made.Op == logical.MakeMap:
		return lookUp(call, made.Args, which)
	case call.Op == logical.GetField:
		fields := make([]logical.Expr, len(made.Args))
		for i, element := range made.Args {
			fields[i] = &logical.Call{Function: logical.GetField.Function(), Args: []logical.Expr{element, which}, Type: call.Type.Fields[0].Type, Pos: call.Pos}
		}
		return &logical.Call{Function: made.Function, Args: fields, Type: call.Type, Pos: made.Pos}
	}
	if index := which.(*logical.Literal).Value.Int; index >= 0 && index < int64(len(made.Args)) {
		return made.Args[index]
	}
	return logical.Null(call.Type)
}

// withCastEntries moves a cast of map(...) to its keys and values.
func withCastEntries(e logical.Expr) logical.Expr {
	cast, ok := logical.AsCall(e, logical.Cast)
	if !ok || cast.Type.Kind != types.KindMap {
		return e
	}
	made, ok := logical.AsCall(cast.Args[0], logical.MakeMap)
	if !ok {
		return e
	}
	entries := make([]logical.Expr, len(made.Args))
	for i, arg := range made.Args {
		entries[i] = expr.CoerceIn(cast.Mode, arg, cast.Type.Fields[i%2].Type, cast.Pos)
	}
	return logical.Edited(made, func(c *logical.Call) { c.Args, c.Type = entries, cast.Type })
}

// lookUp spells map(entries)[key] as a CASE.
func lookUp(call *logical.Call, entries []logical.Expr, key logical.Expr) logical.Expr {
	var args []logical.Expr
	for entry := range slices.Chunk(entries, 2) {
		args = append(args, logical.Test(logical.Equal, key, entry[0]), entry[1])
	}
	choice := &logical.Call{Function: logical.Case.Function(), Args: append(args, logical.Null(call.Type)), Type: call.Type, Pos: call.Pos}
	if len(logical.Operands(key)) == 0 {
		return choice
	}
	return expr.Once(choice, []logical.Expr{key})
}

func firstInput(n logical.Node) logical.Node {
	if inputs := logical.Inputs(n); len(inputs) > 0 {
		return inputs[0]
	}
	return nil
}

// onlyExtracted reports whether item makes a value that can fail, of which the users take only single members.
// Inlining it then spares the other members.
func onlyExtracted(item logical.Item, users []logical.Item) bool {
	var needsWhole func(logical.Expr) bool
	needsWhole = func(e logical.Expr) bool {
		if call, ok := e.(*logical.Call); ok && len(call.Args) == 2 && call.Args[0] == item.Column && extractedFrom(call, item.Expr) != nil {
			return needsWhole(call.Args[1])
		}
		return e == item.Column || slices.ContainsFunc(logical.Operands(e), needsWhole)
	}
	return len(item.Column.Type.Fields) > 0 && expr.CanFail(item.Expr) && all(users, func(user logical.Item) bool {
		return !needsWhole(user.Expr) && !growsTooLarge(user.Expr, inline(user.Expr, []logical.Item{item}))
	})
}

// projectExtractedKeys moves grouping keys into a projection if they take single members of a value that can fail,
// so that collapsing it spares the other members. Spark moves every computed key there.
func projectExtractedKeys(_ *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		a, ok := n.(*logical.Aggregate)
		if !ok {
			return n
		}
		lower, ok := a.Input.(*logical.Project)
		if !ok || !slices.ContainsFunc(lower.Items, func(item logical.Item) bool {
			return onlyExtracted(item, a.Keys) && slices.ContainsFunc(a.Keys, func(key logical.Item) bool {
				return slices.Contains(logical.ColumnsIn(key.Expr), item.Column)
			})
		}) {
			return n
		}
		grouped := &logical.Aggregate{Calls: a.Calls}
		keys := &logical.Project{Input: lower, Items: logical.PassThrough(logical.ColumnsIn(logical.Exprs(grouped)...))}
		for _, key := range a.Keys {
			value := key.Column.Fresh()
			keys.Items = append(keys.Items, logical.Item{Column: value, Expr: key.Expr})
			grouped.Keys = append(grouped.Keys, logical.Item{Column: key.Column, Expr: value})
		}
		grouped.Input = keys
		return grouped
	})
}
