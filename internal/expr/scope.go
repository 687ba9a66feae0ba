package expr

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// cell holds a value of the current batch.
type cell struct {
	v *vector.Vector
	// unshared holds v with offsets for its lists, if anything needs that.
	unshared *cell
}

func read(room []*vector.Vector, cells []*cell) []*vector.Vector {
	room = room[:0]
	for _, c := range cells {
		room = append(room, c.v)
	}
	return room
}

// scope is a list of steps that all run on the same rows. The root runs on a whole batch.
// What only some rows reach, such as a result of CASE, is a branch: a scope that takes its inputs from its parent.
type scope struct {
	*compiler
	parent *scope
	known  map[*facts]*cell
	inputs []input
	steps  []func() error
	cost   cost
	// perRow stops calls from being computed on dictionaries.
	perRow bool

	rows   int
	picked []int32
}

// input is a column of the batch for the root, and a value of the parent for a branch.
type input struct {
	cell     *cell
	position int
	outer    *cell
	gathered *vector.Vector
}

type cost uint8

const (
	costFree cost = iota // columns and literals
	costLow
	costHigh
)

func newRoot(columns []*logical.Column, s *conf.Settings) *scope {
	c := &compiler{input: columns, Settings: s, Limits: newLimits(s), generations: &generations{}, facts: map[logical.Expr]*facts{}, byShape: map[shapeKey]*facts{}}
	return &scope{compiler: c, known: map[*facts]*cell{}}
}

func (s *scope) branch() *scope {
	return &scope{compiler: s.compiler, parent: s, known: map[*facts]*cell{}, perRow: s.perRow}
}

func (s *scope) fail(format string, args ...any) *cell {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
	return &cell{}
}

// shared is value for a caller that can read shared lists.
func (s *scope) shared(e logical.Expr) *cell {
	e = logical.Unwrapped(e) // no rewrite looks into a lambda
	f := s.factsOf(e)
	if s.known[f] == nil {
		s.known[f] = s.compile(e, f)
	}
	return s.known[f]
}

func (s *scope) computes(f *facts) bool {
	return s != nil && (s.known[f] != nil || s.parent.computes(f))
}

func (s *scope) compile(e logical.Expr, f *facts) *cell {
	switch e := e.(type) {
	case *logical.Literal:
		if holdsLists(e.Type) {
			return s.sharedLiteral(e)
		}
		return s.literal(e)
	case *logical.Lambda:
		return s.placeholder()
	case *logical.Column:
		if s.parent != nil {
			return s.take(input{outer: s.parent.shared(e)})
		}
		if position := slices.Index(s.input, e); position >= 0 {
			return s.take(input{position: position})
		}
		return s.fail("the column %s is not in the input of its expression", e.Name)
	case *logical.Call:
		if s.parent.computes(f) {
			return s.take(input{outer: s.parent.shared(e)})
		}
		if f.column == nil && !f.varies && !s.oneRow {
			return s.constant(e)
		}
		if column := s.dictionaryColumn(e); column != nil {
			return s.dictionaryValue(e, column)
		}
		return s.call(e)
	}
	return s.fail("%s is not supported in this place", Format(e))
}

func (s *scope) take(in input) *cell {
	in.cell = &cell{}
	s.inputs = append(s.inputs, in)
	return in.cell
}

func (s *scope) literal(l *logical.Literal) *cell {
	var full *vector.Vector
	c := &cell{v: vector.New(l.Type)}
	s.add(costFree, func() error {
		if full == nil || full.Len < s.rows {
			full = vector.Repeat(l.Type, l.Value, max(s.rows, min(2*c.v.Len, vector.BatchRows)))
		}
		if c.v.Len != s.rows {
			c.v.Slice(full, 0, s.rows)
		}
		return nil
	})
	return c
}

func (s *scope) add(c cost, step func() error) {
	s.cost, s.steps = max(s.cost, c), append(s.steps, step)
}

func (s *scope) call(call *logical.Call) *cell {
	switch {
	case call.Op == logical.Case:
		return s.caseWhen(call)
	case call.Op == logical.Coalesce:
		return s.coalesce(call)
	case call.Function == let:
		return s.let(call)
	case isTest(call):
		return s.testValue(call)
	}
	build := kernelOf(call)
	if build == nil {
		return s.fail("the function %s cannot be computed before it is resolved", call.Name)
	}
	cells, out := s.arguments(call.Function, call.Args), &cell{v: vector.New(call.Type)}
	compute, c := build(s.site(call)), costHigh
	if call.Is(logical.Cheap) && isWord(call.Type) && isWord(call.Args[0].DataType()) {
		c = costLow
	}
	var args []*vector.Vector
	s.add(c, func() error {
		args = read(args, cells)
		s.Limits.beginCall()
		return compute(out.v, args, s.rows)
	})
	return out
}

// kernelOf returns nil for a function without a kernel.
func kernelOf(call *logical.Call) Builder {
	switch f := scalarOf(call); {
	case f != nil:
		return f.Kernel
	case call.Op == logical.Cast, call.Op == logical.TryCast:
		return castKernel
	case call.Op == logical.GetField:
		return fieldKernel
	}
	return nil
}

func (s *scope) run(rows int) error {
	s.rows = rows
	for _, step := range s.steps {
		if err := step(); err != nil {
			return err
		}
		// A step that was cancelled may have left anything.
		if err := s.Limits.Context.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (s *scope) runOn(b *vector.Batch) error {
	for _, in := range s.inputs {
		in.cell.v = b.Cols[in.position]
	}
	return s.run(b.Len)
}

// runAll runs a branch on all of its parent's rows.
func (s *scope) runAll() error {
	for _, in := range s.inputs {
		in.cell.v = in.outer.v
	}
	return s.run(s.parent.rows)
}

// WorthAllRows is the share of rows, as a divisor, from which a cheap branch is computed on all of them.
const WorthAllRows = 8

// runFor runs a branch for some of its parent's rows, at least one. It returns nil if the results
// have a row for each of the parent's, and otherwise the rows that they are for.
func (s *scope) runFor(active mask.Mask) ([]int32, error) {
	count := active.Count()
	if count == s.parent.rows || s.cost == costFree {
		return nil, s.runAll()
	}
	// An error here may come from a row that is not active, so only the run below can tell.
	if s.cost == costLow && count*WorthAllRows >= s.parent.rows && s.runAll() == nil {
		return nil, nil
	}
	s.picked = active.Rows(s.picked)
	for i := range s.inputs {
		in := &s.inputs[i]
		if in.gathered == nil {
			in.gathered = vector.New(in.outer.v.Type)
		}
		in.gathered.Share(in.outer.v, s.picked)
		in.cell.v = in.gathered
	}
	return s.picked, s.run(count)
}

// placeholder stands for a lambda among a kernel's arguments.
func (s *scope) placeholder() *cell { return s.literal(logical.Null(types.Null)) }
