package expr

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// program runs compiled expressions on batches. It takes fewer rows at a time if their results are too large,
// and after any other error it turns to the guarded form of the expressions.
type program struct {
	root  *scope
	exprs []logical.Expr
	// compile adds the steps for exprs to a new root, and decide is what is left to do once they have run.
	compile func(root *scope, exprs []logical.Expr)
	decide  func() error
	guarded bool

	// stride is the most rows that are taken at a time, or zero for all.
	stride int
	part   *vector.Batch
	// drawn is the generators as they were before the part, for another attempt to start from.
	drawn []RandomState
}

// RandomState is all that a generator of random values remembers.
type RandomState struct {
	Bits uint64
	// Spare is the second of two values that were made at once.
	Spare    float64
	HasSpare bool
	// Block holds the words of a Twister, and never changes.
	Block *[twisterWords]uint32
}

// Draws notes that a kernel draws from a generator, so that rows which are computed again get the same values.
func (s *Site) Draws(state *RandomState) { s.draws = append(s.draws, state) }

// start compiles the program for batches of the given columns.
func (p *program) start(root *scope, exprs []logical.Expr) error {
	p.root, p.exprs = root, exprs
	// A program that is compiled again would draw its random values again.
	if slices.ContainsFunc(exprs, func(e logical.Expr) bool { return !Deterministic(e) }) {
		p.exprs, p.guarded = root.guardAll(exprs), true
	}
	p.compile(root, p.exprs)
	return root.err
}

// run computes all of a batch at once.
func (p *program) run(b *vector.Batch) error {
	p.root.Limits.beginRun(b.Len)
	p.root.generations.batches++
	err := p.root.runOn(b)
	if err == nil && p.decide != nil {
		err = p.decide()
	}
	if stopped := p.root.Limits.Context.Err(); stopped != nil || err == nil || p.guarded || b.Len > 1 && IsSizeError(err) {
		return cmp.Or(stopped, err)
	}
	p.guarded = true
	exprs := p.root.guardAll(p.exprs)
	if slices.Equal(exprs, p.exprs) {
		return err
	}
	first := p.root
	p.root = newRoot(first.input, first.Settings)
	first.Limits.constants = 0
	p.root.Limits, p.root.generations, p.root.oneRow = first.Limits, first.generations, first.oneRow
	// A guard shares its operand with the call, which a test on a dictionary would compile again.
	p.root.perRow = true
	if p.compile(p.root, exprs); p.root.err != nil {
		return p.root.err
	}
	return p.run(b)
}

// inParts runs on one part of a batch after another, usually a single one, and calls done with the first row of each.
func (p *program) inParts(b *vector.Batch, done func(from, rows int) error) error {
	if p.stride *= 2; p.stride >= b.Len {
		p.stride = 0
	}
	for from := 0; from < b.Len; {
		part := p.rowsOf(b, from)
		p.drawn = p.drawn[:0]
		for _, g := range p.root.draws {
			p.drawn = append(p.drawn, *g)
		}
		err := p.run(part)
		if err != nil && part.Len > 1 && IsSizeError(err) {
			for i, g := range p.root.draws {
				*g = p.drawn[i]
			}
			p.stride = part.Len / 2
			continue
		}
		if err == nil {
			err = done(from, part.Len)
		}
		if err != nil {
			return err
		}
		from += part.Len
	}
	return nil
}

func (p *program) rowsOf(b *vector.Batch, from int) *vector.Batch {
	if p.stride == 0 {
		return b
	}
	if p.part == nil {
		p.part = vector.NewBatch(b.Types())
	}
	p.part.Slice(b, from, min(from+p.stride, b.Len))
	return p.part
}
