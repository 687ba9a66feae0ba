package expr

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/jsontext"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// JSONMember returns one column of json_tuple: the member of an object that has a given name.
func JSONMember(object, name logical.Expr) logical.Expr {
	return &logical.Call{Function: member(), Args: []logical.Expr{object, name}, Type: types.String}
}

var member = sync.OnceValue(func() *logical.Function {
	return Scalar{name: "json_member", kernel: texts(namedMember), traits: logical.Safe | logical.MayBeNull}.Function()
})

func jsonFunctions() []Scalar {
	optionsType := types.Map(types.String, types.String)
	options := (&param{kinds: []types.Kind{}, castTo: &optionsType}).or(&logical.Literal{Type: optionsType})
	const optionNames = " The options are dateFormat, timestampFormat, timestampNTZFormat, timeZone and ignoreNullFields."
	return []Scalar{
		{usage: "get_json_object(json, path)", summary: "What a path such as '$.a[0]' or '$.a[*].b' leads to, or NULL.",
			resolve: returns(types.String, aString, aString), kernel: texts(followPath), evaluation: decidedByFirst(0), traits: logical.Safe | logical.MayBeNull},
		{usage: "json_array_length(json)", summary: "The length of an array, or NULL.", resolve: returns(types.Int32, aString), traits: logical.Safe | logical.MayBeNull,
			kernel: ints(func(r *row) (n int64, err error) {
				err = eachMember(r, gjson.Result.IsArray, func(string) { n++ })
				return n, err
			})},
		{usage: "json_object_keys(json)", summary: "The keys of an object, or NULL.", resolve: returns(stringArray, aString), traits: logical.Safe | logical.MayBeNull,
			kernel: lists(func(r *row, l *listBuilder) error {
				return eachMember(r, gjson.Result.IsObject, func(key string) { l.addValue(0, types.Value{Str: key}) })
			})},
		{usage: "to_json(a[, options])", summary: "A struct, an array or a map as JSON." + optionNames, kernel: toJSON, traits: logical.Safe | logical.MayBeNull,
			resolve: checked(func(r *Request) logical.Expr {
				if t := r.typeOf(0); len(t.Fields) == 0 && t.Kind != types.KindStruct {
					return r.mismatch("INVALID_JSON_SCHEMA", "%s is not a struct, an array or a map", t)
				}
				return r.withJSONOptions(true, types.String)
			}, anything, options)},
		{usage: "from_json(json, schema[, options])", summary: "A struct, an array or a map of a schema such as 'a INT, b ARRAY<STRING>'. What does not suit it is NULL.",
			resolve: checked(resolveFromJSON, aString, aString, options), kernel: fromJSON, traits: logical.Safe | logical.MayBeNull},
	}
}

func followPath(r *row) ([]byte, error) {
	path, err := r.path.get(r.str(1), func(text string) (jsontext.Path, error) {
		if path, ok := jsontext.ParsePath(text); ok {
			return path, nil
		}
		return nil, errNull
	})
	if value, ok := jsontext.Parse(r.str(0)); ok && err == nil {
		if text, found := path.Append(r.room, value); found {
			return text, nil
		}
	}
	return nil, errNull
}

func namedMember(r *row) (text []byte, err error) {
	value, ok := jsontext.Parse(r.str(0))
	if err = errNull; !ok || !value.IsObject() {
		return nil, err
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if key.Str == r.str(1) && member.Type != gjson.Null {
			text, _ = jsontext.Path{}.Append(r.room, member)
			err = nil
		}
		return true
	})
	return text, err
}

func eachMember(r *row, suits func(gjson.Result) bool, visit func(key string)) error {
	value, ok := jsontext.Parse(r.str(0))
	if !ok || !suits(value) {
		return errNull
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

func (r *Request) withJSONOptions(writing bool, result types.Type) logical.Expr {
	if r.constant(len(r.args) - 1); r.err != nil {
		return untypedNull()
	}
	if _, err := jsonOptions(writing, r.args, logical.ModeOf(r.settings)); err != nil {
		return r.fail("INVALID_OPTIONS", "%s: %v", r.function.Name, err)
	}
	return r.call(result)
}

func toJSON(s *site) kernel {
	options, _ := jsonOptions(true, s.Args, s.Mode.Or(s.settings)) // They have been checked.
	options.Longest = int(s.limits.value)
	return texts(func(r *row) ([]byte, error) { return options.Append(r.room, r.args[0], r.at), nil })(s)
}

func resolveFromJSON(r *Request) logical.Expr {
	schema := r.constant(1).Str
	dialect := syntax.DialectOf(r.settings)
	t, err := dialect.ParseType(schema)
	if err != nil {
		t.Kind = types.KindStruct
		t.Fields, err = dialect.ParseSchema(schema)
	}
	switch {
	case err != nil:
		return r.fail("PARSE_SYNTAX_ERROR", "the schema %s is invalid: %v", excerpt(r.args[1]), err)
	case !t.Nullable().IsPlain() && !r.settings.CharAsString:
		return r.fail("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", "the schema of from_json cannot have CHAR or VARCHAR; use STRING")
	case len(t.Fields) == 0:
		return r.mismatch("INVALID_JSON_SCHEMA", "%s is not a struct, an array or a map", t)
	case hasOtherKeys(t):
		return r.mismatch("INVALID_JSON_MAP_KEY_TYPE", "the keys of a map must be strings")
	}
	return r.withJSONOptions(false, t.Plain())
}

func hasOtherKeys(t types.Type) bool {
	return t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString || slices.ContainsFunc(types.Of(t.Fields), hasOtherKeys)
}

func fromJSON(s *site) kernel {
	options, _ := jsonOptions(false, s.Args, s.Mode.Or(s.settings)) // They have been checked.
	return values(func(r *row) (types.Value, error) {
		const itemBytes = 64 // while it is read
		if err := r.spend(int64(len(r.str(0)) + itemBytes*strings.Count(r.str(0), ","))); err != nil {
			return types.NullValue, err
		}
		value, ok := jsontext.Parse(r.str(0))
		switch t := r.Type; {
		case strings.TrimSpace(r.str(0)) == "":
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
