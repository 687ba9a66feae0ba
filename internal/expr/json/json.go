// Package json holds the functions that read and write JSON.
package json

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/json/jsontext"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Member returns one column of json_tuple: the member of an object that has a given name.
func Member(object, name logical.Expr) logical.Expr {
	return &logical.Call{Function: member(), Args: []logical.Expr{object, name}, Type: types.String}
}

var member = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "json_member", Kernel: expr.Texts(namedMember), Traits: logical.Safe | logical.MayBeNull}.Function()
})

// Functions lists the functions of JSON.
func Functions() []expr.Scalar {
	optionsType := types.Map(types.String, types.String)
	options := param.AlwaysCastTo(&optionsType).Or(&logical.Literal{Type: optionsType})
	const optionNames = " The options are dateFormat, timestampFormat, timestampNTZFormat, timeZone and ignoreNullFields."
	return []expr.Scalar{
		{Usage: "get_json_object(json, path)", Summary: "What a path such as '$.a[0]' or '$.a[*].b' leads to, or NULL.",
			Resolve: expr.Returns(types.String, param.String, param.String), Kernel: pathKernel, Evaluation: expr.DecidedByFirst(0), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "json_array_length(json)", Summary: "The length of an array, or NULL.", Resolve: expr.Returns(types.Int32, param.String), Traits: logical.Safe | logical.MayBeNull,
			Kernel: expr.Ints(func(r *expr.Row) (n int64, err error) {
				err = eachMember(r, gjson.Result.IsArray, func(string) { n++ })
				return n, err
			})},
		{Usage: "json_object_keys(json)", Summary: "The keys of an object, or NULL.", Resolve: expr.Returns(types.Array(types.String), param.String), Traits: logical.Safe | logical.MayBeNull,
			Kernel: expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
				return eachMember(r, gjson.Result.IsObject, func(key string) { l.AddValue(0, types.Value{Str: key}) })
			})},
		{Usage: "to_json(a[, options])", Summary: "A struct, an array or a map as JSON." + optionNames, Kernel: toJSON, Traits: logical.Safe | logical.MayBeNull,
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				if t := r.TypeOf(0); len(t.Fields) == 0 && t.Kind != types.KindStruct {
					return r.Mismatch(diag.InvalidJSONSchema.With(r.ShownCall(), t), "%s is not a struct, an array or a map", t)
				}
				return withJSONOptions(r, true, types.String)
			}, param.Any, options)},
		{Usage: "from_json(json, schema[, options])", Summary: "A struct, an array or a map of a schema such as 'a INT, b ARRAY<STRING>'. What does not suit it is NULL.",
			Resolve: expr.Checked(resolveFromJSON, param.String, param.String, options), Kernel: fromJSON, Traits: logical.Safe | logical.MayBeNull},
	}
}

func pathKernel(s *expr.Site) expr.Kernel {
	var paths expr.ParseCache[jsontext.Path]
	return expr.Texts(func(r *expr.Row) ([]byte, error) { return followPath(r, &paths) })(s)
}

func followPath(r *expr.Row, paths *expr.ParseCache[jsontext.Path]) ([]byte, error) {
	path, err := paths.Get(r.Str(1), func(text string) (jsontext.Path, error) {
		if path, ok := jsontext.ParsePath(text); ok {
			return path, nil
		}
		return nil, expr.ErrNull
	})
	if value, ok := jsontext.Parse(r.Str(0)); ok && err == nil {
		if text, found := path.Append(r.Room, value); found {
			return text, nil
		}
	}
	return nil, expr.ErrNull
}

func namedMember(r *expr.Row) (text []byte, err error) {
	value, ok := jsontext.Parse(r.Str(0))
	if err = expr.ErrNull; !ok || !value.IsObject() {
		return nil, err
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if key.Str == r.Str(1) && member.Type != gjson.Null {
			text, _ = jsontext.Path{}.Append(r.Room, member)
			err = nil
		}
		return true
	})
	return text, err
}

func eachMember(r *expr.Row, suits func(gjson.Result) bool, visit func(key string)) error {
	value, ok := jsontext.Parse(r.Str(0))
	if !ok || !suits(value) {
		return expr.ErrNull
	}
	value.ForEach(func(key, _ gjson.Result) bool {
		visit(key.Str)
		return true
	})
	return nil
}

// jsonOptions reads the keys and values of the last argument, a literal. Later keys replace earlier ones.
func jsonOptions(writing bool, args []logical.Expr, mode logical.Mode) (*jsontext.Options, error) {
	const clock = "yyyy-MM-dd'T'HH:mm:ss.SSS"
	o := &jsontext.Options{Zone: mode.Zone, Patterns: map[types.Kind]*spell.Pattern{}, KeepNulls: mode.KeepJSONNulls}
	compile := spell.PatternReader(mode.TimeParser, false)
	var defaults []types.Value
	if writing {
		compile = spell.PatternWriter(mode.TimeParser)
		defaults = []types.Value{{Str: "timestampFormat"}, {Str: clock + "XXX"}, {Str: "timestampNTZFormat"}, {Str: clock}}
	} else if mode.TimeParser == conf.Legacy {
		defaults = []types.Value{{Str: "timestampFormat"}, {Str: clock + "XXX"}, {Str: "dateFormat"}, {Str: "yyyy-MM-dd"}}
	}
	for option := range slices.Chunk(slices.Concat(defaults, args[len(args)-1].(*logical.Literal).Value.Items), 2) {
		var err error
		known, value := true, option[1].Str
		switch strings.ToLower(option[0].Str) {
		case "dateformat":
			o.Patterns[types.KindDate], err = compile(value)
		case "timestampformat":
			o.Patterns[types.KindTimestamp], err = compile(value)
		case "timestampntzformat":
			o.Patterns[types.KindTimestampNTZ], err = spell.CompilePattern(value)
		case "timezone":
			o.Zone, known = spell.ParseZone(value)
		case "ignorenullfields":
			o.KeepNulls = strings.EqualFold(value, "false")
		default:
			known = strings.EqualFold(option[0].Str, "mode") && strings.EqualFold(value, "permissive")
		}
		if !known {
			err = fmt.Errorf("the option %q with the value %q is not supported", option[0].Str, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

func withJSONOptions(r *expr.Request, writing bool, result types.Type) logical.Expr {
	if r.Constant(len(r.Args) - 1); r.Err != nil {
		return expr.UntypedNull()
	}
	if _, err := jsonOptions(writing, r.Args, logical.ModeOf(r.Settings)); err != nil {
		return r.Fail(diag.InvalidOptions.With(), "%s: %v", r.Function.Name, err)
	}
	return r.Call(result)
}

func toJSON(s *expr.Site) expr.Kernel {
	options, _ := jsonOptions(true, s.Args, s.Mode.Or(s.Settings)) // They have been checked.
	options.Longest = int(s.Limits.Value)
	return expr.Texts(func(r *expr.Row) ([]byte, error) { return options.Append(r.Room, r.Vectors[0], r.At), nil })(s)
}

func resolveFromJSON(r *expr.Request) logical.Expr {
	schema := r.Constant(1).Str
	dialect := syntax.DialectOf(r.Settings)
	t, err := dialect.ParseType(schema)
	if err != nil {
		t.Kind = types.KindStruct
		t.Fields, err = dialect.ParseSchema(schema)
	}
	switch {
	case err != nil:
		return r.Fail(diag.ParseSyntaxError.With(expr.Excerpt(r.Args[1]), ""), "the schema %s is invalid: %v", expr.Excerpt(r.Args[1]), diag.Unclassified(err))
	case !t.Nullable().IsPlain() && !r.Settings.CharAsString:
		return r.Fail(diag.UnsupportedCharOrVarcharAsString.With(), "the schema of from_json cannot have CHAR or VARCHAR; use STRING")
	case len(t.Fields) == 0:
		return r.Mismatch(diag.InvalidJSONSchema.With(r.ShownCall(), t), "%s is not a struct, an array or a map", t)
	case hasOtherKeys(t):
		return r.Mismatch(diag.InvalidJSONMapKeyType.With(r.ShownCall(), t), "the keys of a map must be strings")
	}
	return withJSONOptions(r, false, t.Plain())
}

func hasOtherKeys(t types.Type) bool {
	return t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString || slices.ContainsFunc(types.Of(t.Fields), hasOtherKeys)
}

func fromJSON(s *expr.Site) expr.Kernel {
	options, _ := jsonOptions(false, s.Args, s.Mode.Or(s.Settings)) // They have been checked.
	return expr.Values(func(r *expr.Row) (types.Value, error) {
		const itemBytes = 64 // while it is read
		if err := r.Spend(int64(len(r.Str(0)) + itemBytes*strings.Count(r.Str(0), ","))); err != nil {
			return types.NullValue, err
		}
		value, ok := jsontext.Parse(r.Str(0))
		switch t := r.Type; {
		case strings.TrimSpace(r.Str(0)) == "":
			return types.NullValue, nil
		case t.Kind == types.KindStruct && (!ok || !value.IsObject()):
			return types.Value{Items: slices.Repeat([]types.Value{types.NullValue}, len(t.Fields))}, nil
		case !ok:
			return types.NullValue, nil
		case t.Kind == types.KindArray && t.Fields[0].Type.Kind == types.KindStruct && value.IsObject():
			return types.Value{Items: []types.Value{options.Value(value, t.Fields[0].Type)}}, nil
		}
		return options.Value(value, r.Type), nil
	})(s)
}
