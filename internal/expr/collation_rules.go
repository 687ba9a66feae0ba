package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// collationRule says what Spark does with the collations of a function's arguments. Without one, each keeps its own.
type collationRule uint8

const (
	// shares: the strings among the arguments are cast to the collation that prevails.
	shares collationRule = 1 << iota
	// decides: the result depends on the collation, which therefore cannot be indeterminate.
	decides
	// matches: the same for the first argument, but Spark finds that out only when it runs, and has another error.
	matches
	// keeps: the strings of the result have the shared collation, or else that of the first argument.
	keeps
)

func collationRuleOf(name string) collationRule {
	switch name {
	case "=", "==", "!=", "<>", "<=>", "<", "<=", ">", ">=", "equal_null", "in",
		"contains", "startswith", "endswith", "find_in_set", "instr", "locate", "position":
		return shares | decides
	case "replace", "substring_index", "translate", "trim", "btrim", "ltrim", "rtrim", "split_part":
		return shares | decides | keeps
	case "concat", "||", "concat_ws", "array_join", "elt", "mask", "overlay", "lpad", "rpad", "regexp_replace":
		return shares | keeps
	case "str_to_map":
		return shares | matches | keeps
	case "array_remove", "map":
		return shares | matches
	case "case", "if", "coalesce", "greatest", "least", "array", "levenshtein", "to_number", "try_to_number",
		"array_append", "array_contains", "array_except", "array_intersect", "array_position", "array_union", "arrays_overlap":
		return shares
	case "upper", "ucase", "lower", "lcase", "initcap":
		return decides | keeps
	case "substring", "substr", "left", "right", "repeat", "reverse", "split", "sentences", "format_string", "printf", "conv", "hex",
		"regexp_extract", "regexp_extract_all", "regexp_substr", "make_valid_utf8", "validate_utf8", "try_validate_utf8":
		return keeps
	}
	return 0
}

// SharesCollation reports whether a function casts its strings to one collation.
func SharesCollation(name string) bool { return collationRuleOf(name)&shares != 0 }

// MakesStrings reports whether a call with so many arguments makes strings of its own, which take a view's default collation.
func MakesStrings(name string, arguments int) bool {
	switch name {
	case "base64", "bin", "char", "chr", "collation", "current_catalog", "current_database", "current_schema", "current_timezone", "current_user",
		"date_format", "dayname", "format_number", "from_unixtime", "get_json_object", "hex", "json_object_keys", "md5", "monthname", "parse_url",
		"quote", "randstr", "schema_of_csv", "schema_of_json", "schema_of_variant", "schema_of_xml", "session_user", "sha", "sha1", "sha2", "soundex",
		"space", "to_char", "to_csv", "to_json", "to_varchar", "to_xml", "try_parse_url", "try_url_decode", "typeof", "url_decode", "url_encode", "user",
		"uuid", "version", "xpath", "xpath_string":
		return true
	}
	return name == "decode" && arguments == 2
}

// resolveCollated resolves a call that has a collation among its arguments.
func (r *Request) resolveCollated(f *Scalar) logical.Expr {
	rule, written := collationRuleOf(r.Written), slices.Clone(r.Args)
	kept := r.TypeOf(0).Collation
	if rule&shares != 0 {
		r.collation = r.shareAmongArguments()
		kept = r.collation
	}
	if rule&decides != 0 {
		r.NeedDeterminate(written, slices.Concat(written, r.Args))
	}
	if rule&matches != 0 && HasIndeterminate(r.TypeOf(0)) {
		r.Mismatch(diag.IndeterminateCollation.With(), "the arguments mix strings of different collations: choose one with COLLATE")
	}
	r.matchMapKey()
	if r.Err != nil {
		return UntypedNull()
	}
	e := f.Resolve(r)
	if r.Err != nil || rule == 0 || !HasString(e.DataType()) {
		return e
	}
	if rule&keeps != 0 && !e.DataType().HasCollation() {
		e = r.withCollation(e, kept)
	}
	// With its strength noted, a long chain of calls is not walked again for each link.
	if call, ok := e.(*logical.Call); ok && call.Type.Kind == types.KindString {
		if c := new(Request).claimFrom(call.Type, r.Args); c.collation == call.Type.Collation {
			return logical.WithStrength(call, c.strength)
		}
	}
	return e
}

// withCollation gives the strings of the call's result a collation.
func (r *Request) withCollation(e logical.Expr, c types.Collation) logical.Expr {
	to := e.DataType().WithCollation(c)
	if call, ok := e.(*logical.Call); ok && call.Function == r.Function {
		return logical.Edited(call, func(call *logical.Call) { call.Type = to })
	}
	return r.Cast(e, to)
}

// shareAmongArguments is ShareCollation for the arguments, of which a map has two sets.
func (r *Request) shareAmongArguments() types.Collation {
	if r.Written != "map" {
		return r.ShareCollation(r.Args)
	}
	for first := range 2 {
		var picked []logical.Expr
		for i := first; i < len(r.Args); i += 2 {
			picked = append(picked, r.Args[i])
		}
		r.ShareCollation(picked)
		for k, e := range picked {
			r.Args[first+2*k] = e
		}
	}
	return types.UTF8Binary
}

// NeedDeterminate fails if any of the operands has an indeterminate collation. The error shows those that were written.
func (r *Request) NeedDeterminate(written, operands []logical.Expr) {
	if slices.ContainsFunc(operands, func(e logical.Expr) bool { return HasIndeterminate(e.DataType()) }) {
		shown := *r
		shown.Args = written
		r.Fail(diag.IndeterminateCollationInExpression.With(shown.ShownCall()),
			"%s mixes strings of different collations: choose one with COLLATE", shown.ShownCall())
	}
}

// matchMapKey refuses a key whose collation is not that of the map's keys. Only a literal in brackets takes theirs.
func (r *Request) matchMapKey() {
	if len(r.Args) != 2 || r.TypeOf(0).Kind != types.KindMap {
		return
	}
	keys, key := r.TypeOf(0).Fields[0].Type, r.TypeOf(1)
	if keys.SameShape(key) || !keys.WithCollation(types.UTF8Binary).SameShape(key.WithCollation(types.UTF8Binary)) {
		return
	}
	switch r.Written {
	case "[]":
		if literal, ok := r.Args[1].(*logical.Literal); ok && literal.Strength == logical.UsualStrength {
			r.CastArg(1, keys)
		} else {
			r.WrongType(1, keys.String())
		}
	case "element_at", "try_element_at", "map_contains_key":
		r.Mismatch(diag.MapFunctionDiffTypes.With(r.ShownCall(), r.Written, "MAP", r.TypeOf(0), key), "the map's keys are %s, but this one is %s", keys, key)
	}
}

// Referenced returns an operand as Spark sees one that it computes once and refers to twice, as in BETWEEN and nullif:
// where it meets a collation, it holds to its own no more than a literal does.
func Referenced(operand, other logical.Expr) logical.Expr {
	t := operand.DataType()
	if !HasString(t) || !AnyCollated(operand, other) {
		return operand
	}
	// A copy of the operand would be computed again.
	return &logical.Call{Function: logical.Cast.Function(), Args: []logical.Expr{operand}, Type: t, Strength: logical.DefaultStrength}
}

// passedType returns the type that an argument is cast to for a parameter of type to, which names no collation.
func (r *Request) passedType(from, to types.Type) types.Type {
	if from.HasCollation() {
		return claimOfType(from, logical.UsualStrength).impose(to)
	} else if !r.collation.IsBinary() {
		return to.WithCollation(r.collation)
	}
	return to
}
