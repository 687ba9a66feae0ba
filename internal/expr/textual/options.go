// Package textual holds what the functions on CSV, JSON and XML have in common: their options and schemas,
// the reading and writing of single values, what becomes of a malformed record, and the merging of inferred types.
package textual

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Options are those of one call. The methods keep the first fault, so that a caller can read all and then look at Err.
// As in Spark, letter case does not count in a name, and a name that means nothing is passed over.
type Options struct {
	// Function is the name of what is called.
	Function      string
	Mode          logical.Mode
	CaseSensitive bool
	Err           error
	binary        conf.BinaryStyle
	// inferring says that the call infers a schema, for which the legacy parser of timestamps is stricter.
	inferring bool
	values    map[string]string
	pos       diag.Pos
}

// TakeOptions checks the number of arguments, and makes the one after the required a literal map, which may be empty.
func TakeOptions(r *expr.Request, required int) bool {
	stringMap := types.Map(types.String, types.String)
	switch len(r.Args) {
	case required:
		r.Args = append(r.Args, &logical.Literal{Type: stringMap})
		return true
	case required + 1:
	default:
		r.WrongCount(expr.ExpectedCounts(required, required+1))
		return false
	}
	t := r.TypeOf(required)
	switch call, isCall := r.Args[required].(*logical.Call); {
	case t.Kind != types.KindMap, isCall && call.Op != logical.MakeMap, !expr.Foldable(r.Args[required]):
		r.Mismatch(diag.OptionsNotMap.With(), "the options must be a call of map() with constants")
	case t.Fields[0].Type.Kind != types.KindString || t.Fields[1].Type.Kind != types.KindString:
		r.Mismatch(diag.OptionsNotStrings.With(t), "the options must be strings, but they are a %s", t)
	case slices.ContainsFunc(r.Constant(required).Items, func(v types.Value) bool { return v.Null }):
		r.Mismatch(diag.FailedFunctionCall.With(r.Written), "an option cannot be NULL")
	}
	return r.Err == nil
}

// OptionsOf reads the last argument of a call, which has been through TakeOptions.
func OptionsOf(call *logical.Call, s *conf.Settings) *Options {
	o := &Options{Mode: call.Mode.Or(s), values: map[string]string{}, Function: call.Name, CaseSensitive: s.CaseSensitive, binary: s.Binary, pos: call.Pos}
	for pair := range slices.Chunk(call.Args[len(call.Args)-1].(*logical.Literal).Value.Items, 2) {
		o.values[strings.ToLower(pair[0].Str)] = pair[1].Str
	}
	return o
}

// Lookup returns the first of some options that is given.
func (o *Options) Lookup(names ...string) (value string, given bool) {
	for _, name := range names {
		if value, given = o.values[strings.ToLower(name)]; given {
			break
		}
	}
	return value, given
}

// Text returns an option, or fallback if it is not given.
func (o *Options) Text(name, fallback string) string {
	if value, given := o.Lookup(name); given {
		return value
	}
	return fallback
}

// Bool is Text for true or false.
func (o *Options) Bool(name string, fallback bool) bool {
	value, ok := textvalue.ParseBool(o.Text(name, strconv.FormatBool(fallback)))
	o.Require(ok, name, "is neither true nor false")
	return value
}

// Int is Text for an integer.
func (o *Options) Int(name string, fallback int) int {
	value, err := strconv.ParseInt(o.Text(name, strconv.Itoa(fallback)), 10, 32)
	o.Require(err == nil, name, "is not an integer")
	return int(value)
}

// Only refuses an option that Tenon does not obey, unless it has one of the values that change nothing.
func (o *Options) Only(name string, harmless ...string) {
	value, given := o.Lookup(name)
	o.Require(!given || slices.ContainsFunc(harmless, func(h string) bool { return strings.EqualFold(h, value) }), name, "is not supported")
}

// Require notes what is wrong with an option, unless it holds.
func (o *Options) Require(holds bool, name, fault string) {
	if !holds {
		o.Fail(diag.InvalidOptions.With(), "the option %s is %q, which %s", name, o.Text(name, ""), fault)
	}
}

// Fail keeps an error if it is the first.
func (o *Options) Fail(c diag.Condition, format string, args ...any) {
	if o.Err == nil {
		o.Err = c.At(o.pos, "%s: %s", o.Function, fmt.Sprintf(format, args...))
	}
}

// FailFast reads the option mode. Spark takes one that it does not know for PERMISSIVE.
func (o *Options) FailFast() bool {
	mode := strings.ToUpper(o.Text("mode", ""))
	if mode == "DROPMALFORMED" {
		o.Fail(diag.ParseModeUnsupported.With(o.Function, mode), "the mode must be PERMISSIVE or FAILFAST, not %s", mode)
	}
	return mode == "FAILFAST"
}

// CorruptColumn names the field that gets the text of a malformed record.
func (o *Options) CorruptColumn() string {
	return o.Text("columnNameOfCorruptRecord", o.Mode.CorruptColumn())
}

// zone reads the options that say where times are and in which language.
func (o *Options) zone() *time.Location {
	o.Only("locale", "en-US")
	if name, given := o.Lookup("timeZone"); given {
		zone, err := conf.ParseZone(name)
		if err == nil {
			return zone
		}
		o.Fail(diag.InvalidTimezone.With(name), "%v", err)
	}
	return o.Mode.Zone
}
