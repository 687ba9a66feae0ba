package textual

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Record is the value that a call such as from_json is making for a row. Its parts are in room that each row uses again.
type Record struct {
	*Options
	// Type is the result's, without the field for a malformed text.
	Type types.Type
	// Text is what that field gets.
	Text types.Value

	site      *expr.Site
	out       *vector.Vector
	failFast  bool
	corruptAt int
	fault     Fault
	// room holds the finished parts, and open the items of the lists that are not yet closed.
	room, open   []types.Value
	values, held int64
}

// Fault says why a record is malformed.
type Fault struct {
	Kind FaultKind
	// Cause is the fault in words, unless it is that Value is not of the Type of Field.
	Cause, Field, Value string
	Type                *types.Type
}

// FaultKind picks the class of the error that FAILFAST raises.
type FaultKind uint8

// The kinds of fault.
const (
	Malformed FaultKind = iota + 1
	ArrayAsStruct
	StringAsFloat
)

// Decoder makes the value of a text. NULL after a fault stands for a struct of NULLs, if the type is a struct.
type Decoder func(text string) types.Value

// Format makes a decoder for a record's type and options.
type Format func(*Record) Decoder

func newRecord(o *Options, t types.Type) *Record {
	r := &Record{Options: o, Type: t, failFast: o.FailFast(), corruptAt: -1}
	if t.Kind == types.KindStruct {
		r.corruptAt = slices.Index(types.Names(t.Fields), o.CorruptColumn())
	}
	if r.corruptAt >= 0 {
		if f := t.Fields[r.corruptAt]; f.Type.Kind != types.KindString {
			o.Fail(diag.InvalidCorruptRecordType.With(f.Name, f.Type), "the field %s is for malformed texts, so it must be a string", f.Name)
		}
		r.Type.Fields = slices.Delete(slices.Clone(t.Fields), r.corruptAt, r.corruptAt+1)
	}
	return r
}

// Call returns a call that reads values of t, if its options are sound.
func (f Format) Call(r *expr.Request, t types.Type) logical.Expr {
	return Checked(r, t, func(o *Options) { f(newRecord(o, t)) })
}

// FailsByOptions is the Fails of a function that reads. Without options a malformed text only makes NULLs.
func FailsByOptions(call *logical.Call) bool {
	options, ok := call.Args[len(call.Args)-1].(*logical.Literal)
	return !ok || len(options.Value.Items) > 0 || call.Mode.TimeParser == conf.Exception
}

// Kernel is the expr.Builder of such a call.
func (f Format) Kernel(s *expr.Site) expr.Kernel {
	r := newRecord(OptionsOf(s.Call, s.Settings), s.Type)
	decode := f(r)
	eachRow := expr.Values(func(row *expr.Row) (types.Value, error) { return r.read(row.Str(0), decode) })(s)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		r.site, r.out = s, out
		return eachRow(out, args, n)
	}
}

// What a value takes while its record is read, and then in a vector.
const heldBytes, storedBytes = 72, 16

func (r *Record) read(text string, decode Decoder) (types.Value, error) {
	r.room, r.open, r.values, r.held = r.room[:0], r.open[:0], 0, 0
	r.fault.Kind, r.Text, r.Err = 0, types.Value{Str: text}, nil
	value := decode(text)
	switch {
	case r.Err != nil:
		return value, r.Err
	case r.Full() || !r.site.Limits.Take(int64(len(text))+storedBytes*r.values):
		return value, r.site.TooLarge()
	case r.fault.Kind == 0:
		r.Text = types.NullValue
	case r.failFast:
		return value, r.refusal(text)
	case value.Null && r.Type.Kind == types.KindStruct:
		value = types.Value{Items: r.Nulls(len(r.Type.Fields))}
	}
	if r.corruptAt >= 0 && !value.Null {
		value.Items = slices.Insert(append(r.Nulls(len(value.Items) + 1)[:0], value.Items...), r.corruptAt, r.Text)
	}
	return value, nil
}

func (r *Record) refusal(text string) error {
	const mode = "FAILFAST"
	f, shown := r.fault, expr.Shorten(text)
	c := diag.MalformedRecord.With(shown, mode)
	switch f.Kind {
	case ArrayAsStruct:
		c = diag.MalformedArrayAsStruct.With(shown, mode)
	case StringAsFloat:
		c = diag.MalformedStringAsType.With(shown, mode, f.Field, f.Value, f.Type.SQL(), "STRING")
	}
	if f.Cause == "" {
		if f.Cause = fmt.Sprintf("%q is not a value of %s", expr.Shorten(f.Value), f.Type); f.Field != "" {
			f.Cause += " for the field " + f.Field
		}
	}
	r.Fail(c, "%q is malformed: %s; the mode PERMISSIVE would give NULL", shown, f.Cause)
	return r.Err
}

// Note marks the record as malformed. The first fault counts.
func (r *Record) Note(f Fault) {
	if r.fault.Kind == 0 {
		r.fault = f
	}
}

// Refuse is Note for a fault of the whole text, and returns NULL.
func (r *Record) Refuse(cause string) types.Value {
	r.Note(Fault{Kind: Malformed, Cause: cause})
	return types.NullValue
}

// Misfit is Note for a value that is not of its field's type.
func (r *Record) Misfit(f *types.Field, value string) {
	r.Note(Fault{Kind: Malformed, Field: f.Name, Value: value, Type: &f.Type})
}

// Full tells a decoder to stop, since the record has outgrown its allowance and the call will fail.
func (r *Record) Full() bool { return r.values*heldBytes+r.held > r.site.Limits.Left }

// Hold adds memory that a decoder needs only while it reads this record.
func (r *Record) Hold(bytes int64) { r.held += bytes }

// Count adds values that a decoder holds by itself to the record's size.
func (r *Record) Count(values int) { r.values += int64(values) }

// Nulls returns the fields of a new struct.
func (r *Record) Nulls(n int) []types.Value {
	r.Count(n)
	fields := r.take(n)
	for i := range fields {
		fields[i] = types.NullValue
	}
	return fields
}

func (r *Record) take(n int) []types.Value {
	const largestBlock = 1 << 12
	if len(r.room)+n > cap(r.room) {
		r.room = make([]types.Value, 0, max(n, min(2*cap(r.room)+n, largestBlock)))
	}
	start := len(r.room)
	r.room = r.room[:start+n]
	return r.room[start : start+n : start+n]
}

// Open begins an array or a map, and returns what Close needs.
func (r *Record) Open() int { return len(r.open) }

// Push adds an item to the list that was opened last.
func (r *Record) Push(item types.Value) { r.open, r.values = append(r.open, item), r.values+1 }

// Close returns that list.
func (r *Record) Close(opened int) types.Value {
	items := r.take(len(r.open) - opened)
	copy(items, r.open[opened:])
	r.open = r.open[:opened]
	return types.Value{Items: items}
}

// Keep returns a copy of text that lasts as long as the result.
func (r *Record) Keep(text []byte) string { return r.out.Keep(vector.View(text)) }
