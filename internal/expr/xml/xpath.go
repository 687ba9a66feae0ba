package xml

import (
	"cmp"
	"errors"
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/expr/xml/xmltree"
	"github.com/tenon-sql/tenon/internal/logical"
)

// PathFunctions lists the functions that follow an XPath.
func PathFunctions() []expr.Scalar {
	define := func(name, summary string, result types.Type, kernel func(*follower) expr.Builder) expr.Scalar {
		return expr.Scalar{Usage: name + "(xml, path)", Summary: summary, Traits: logical.MayBeNull, Kernel: expr.WithState(kernel),
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				r.Constant(1)
				textual.NeedString(r, 0)
				textual.NeedString(r, 1)
				return r.Call(result)
			}, param.Any, param.Any)}
	}
	floats := func(f *follower) expr.Builder { return expr.Floats(f.number) }
	integers := func(f *follower) expr.Builder { return expr.Ints(f.integer) }
	double := define("xpath_double", "The number that an XPath gives, or NaN.", types.Float64, floats)
	double.Aliases = "xpath_number"
	return []expr.Scalar{
		define("xpath", "The texts and attributes that an XPath such as 'a/b/text()' finds. An element is NULL.", types.Array(types.String),
			func(f *follower) expr.Builder { return expr.Lists(f.list) }),
		define("xpath_string", "The text of the first node that an XPath finds, or the value that it gives.", types.String,
			func(f *follower) expr.Builder { return expr.NewStrs(f.text) }),
		define("xpath_boolean", "Whether an XPath finds a node, or is true.", types.Bool, func(f *follower) expr.Builder { return expr.Bools(f.truth) }),
		define("xpath_short", "xpath_double as a SMALLINT. NaN is 0.", types.Int16, integers),
		define("xpath_int", "xpath_double as an INT. NaN is 0.", types.Int32, integers),
		define("xpath_long", "xpath_double as a BIGINT. NaN is 0.", types.Int64, integers),
		define("xpath_float", "xpath_double as a FLOAT.", types.Float32, floats),
		double,
	}
}

type follower struct {
	paths    expr.ParseCache[*xmltree.Path]
	document xmltree.Document
}

func (f *follower) follow(r *expr.Row) (result xmltree.Result, err error) {
	text := r.Str(0)
	if text == "" || r.Str(1) == "" {
		return result, expr.ErrNull
	}
	path, err := f.paths.Get(r.Str(1), xmltree.Compile)
	if err != nil {
		return result, badPath(r, err)
	} else if err := r.Afford(xmltree.Bytes(text)); err != nil {
		return result, err
	}
	if f.document.Parse(text); f.document.Err == nil && f.document.DeclaresAttributes {
		f.document.Err = errors.New("a DTD that declares attributes is not supported")
	}
	if err := f.document.Err; err != nil {
		return result, r.Fail(diag.InvalidParameterValue.With("xml", r.Name), "%s cannot read %q as XML: %v", r.Name, expr.Shorten(text), err)
	}
	if result, err = path.Evaluate(r.Limits.Context, &f.document); err != nil {
		return result, cmp.Or(r.Limits.Context.Err(), badPath(r, err))
	}
	return result, nil
}

func badPath(r *expr.Row, cause error) error {
	return r.Fail(diag.InvalidParameterValue.With("path", r.Name), "%s cannot follow the path %q: %v", r.Name, expr.Shorten(r.Str(1)), cause)
}

func (f *follower) list(r *expr.Row, l *expr.ListBuilder) error {
	result, err := f.follow(r)
	if err != nil {
		return err
	} else if !result.IsNodes() {
		return badPath(r, errors.New("it gives a value and not nodes; use xpath_string"))
	}
	for text, has := range result.Values {
		l.AddValue(0, types.Value{Str: text, Null: !has})
	}
	return nil
}

func (f *follower) text(r *expr.Row) (string, error) {
	result, err := f.follow(r)
	return result.String(), err
}

func (f *follower) truth(r *expr.Row) (bool, error) {
	result, err := f.follow(r)
	return result.Bool(), err
}

func (f *follower) number(r *expr.Row) (float64, error) {
	result, err := f.follow(r)
	return result.Number(), err
}

// integer narrows as Java does: to the nearest INT or BIGINT, and then a SMALLINT wraps.
func (f *follower) integer(r *expr.Row) (int64, error) {
	x, err := f.number(r)
	switch {
	case math.IsNaN(x):
		return 0, err
	case r.Type.Kind != types.KindInt64:
		return expr.Wrap(int64(max(math.MinInt32, min(x, math.MaxInt32))), expr.WidthOf(r.Type)), err
	case x >= math.MaxInt64:
		return math.MaxInt64, err
	}
	return int64(max(x, math.MinInt64)), err
}
