package textual

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/typejson"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// NeedString refuses an argument that is no string. These functions cast nothing but NULL.
func NeedString(r *expr.Request, i int) {
	if kind := r.TypeOf(i).Kind; kind == types.KindNull {
		r.CastArg(i, types.String)
	} else if kind != types.KindString {
		r.WrongType(i, "string")
	}
}

// TakeSchema checks the arguments of a call such as from_json(text, schema[, options]), and returns the schema's type.
func TakeSchema(r *expr.Request) (t types.Type, ok bool) {
	if !TakeOptions(r, 2) {
		return t, false
	}
	t = TypeArgument(r, 1)
	NeedString(r, 0)
	return t, r.Err == nil
}

// TypeArgument reads an argument that spells a type.
func TypeArgument(r *expr.Request, i int) types.Type {
	shown := expr.Excerpt(r.Args[i])
	if r.TypeOf(i).Kind != types.KindString || !expr.Foldable(r.Args[i]) || r.Constant(i).Null {
		r.Mismatch(diag.SchemaNotLiteral.With(shown), "the schema must be a constant string, but it is %s", shown)
		return types.Null
	}
	text := r.Constant(i).Str
	t, err := parseSchema(text, syntax.DialectOf(r.Settings))
	switch {
	case strings.TrimSpace(text) == "":
		r.Mismatch(diag.ParseEmptyStatement.With(), "the schema is empty")
	case err != nil:
		r.Fail(diag.ParseSyntaxError.With(shown, ""), "the schema %s is invalid: %v", shown, diag.Unclassified(err))
	case !t.Nullable().IsPlain() && !r.Settings.CharAsString:
		r.Fail(diag.UnsupportedCharOrVarcharAsString.With(), "the schema of %s cannot have CHAR or VARCHAR; use STRING", r.Written)
	}
	return t.Plain()
}

// parseSchema reads a type, a list of columns, or the JSON of a type.
func parseSchema(text string, dialect syntax.Dialect) (types.Type, error) {
	if json.Valid([]byte(text)) {
		if strings.Contains(text, `"__COLLATIONS"`) {
			return types.Null, errors.New("collations in the JSON of a schema are not supported; write the schema as SQL")
		}
		return typejson.Reader{Named: syntax.ParseType}.Type(gjson.Parse(text))
	}
	if t, err := dialect.ParseType(text); err == nil {
		return t, nil
	}
	fields, err := dialect.ParseSchema(text)
	return types.Struct(fields...), err
}

// Find returns the first type in t, which may be t itself, that passes a test.
func Find(t types.Type, test func(types.Type) bool) (types.Type, bool) {
	if test(t) {
		return t, true
	}
	for _, f := range t.Fields {
		if found, ok := Find(f.Type, test); ok {
			return found, true
		}
	}
	return types.Null, false
}

// Is returns a test for some kinds of type.
func Is(kinds ...types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return slices.Contains(kinds, t.Kind) }
}

// HasOtherKeys reports whether t is a map whose keys are not strings.
func HasOtherKeys(t types.Type) bool {
	return t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString
}

// RefuseTypes fails if a type in t passes the test.
func RefuseTypes(r *expr.Request, t types.Type, test func(types.Type) bool) {
	if found, ok := Find(t, test); ok {
		r.Mismatch(diag.UnsupportedDatatype.With(found.SQL()), "values of %s are not supported here", found)
	}
}

// Checked returns the call, once configure has found no fault in its options.
func Checked(r *expr.Request, result types.Type, configure func(*Options)) logical.Expr {
	if r.Err != nil {
		return expr.UntypedNull()
	}
	call := r.Call(result).(*logical.Call)
	o := OptionsOf(call, r.Settings)
	configure(o)
	r.Err = o.Err
	return call
}

// Inferring makes a function such as schema_of_json(text[, options]). Its arguments are constants, so its result is a literal.
func Inferring(parameter string, infer func(text string, o *Options) *Shape) expr.Resolver {
	return func(r *expr.Request) logical.Expr {
		if !TakeOptions(r, 1) {
			return expr.UntypedNull()
		}
		sample := r.Constant(0)
		if sample.Null {
			return r.Mismatch(diag.UnexpectedNull.With(r.ShownCall(), parameter), "the text cannot be NULL")
		}
		NeedString(r, 0)
		var schema []byte
		Checked(r, types.String, func(o *Options) {
			o.inferring = true
			if shape := infer(sample.Str, o); o.Err == nil {
				schema = shape.appendSQL(nil)
			}
		})
		return expr.StringLiteral(string(schema))
	}
}
