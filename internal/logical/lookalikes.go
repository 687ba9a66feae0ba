package logical

import (
	"hash/maphash"
	"math"
)

// Lookalikes finds, in a list that only grows, the entry that is written like a new one, without comparing it with all.
// The zero value is ready.
type Lookalikes struct{ byPrint map[uint64][]int }

// Place returns the position of the entry that same accepts, which it may do only if SameExpr finds that entry's
// expressions like exprs. If there is none it notes the new entry under next, and returns that.
func (l *Lookalikes) Place(next int, same func(position int) bool, exprs ...Expr) int {
	p := fingerprint{left: printedParts}
	for _, e := range exprs {
		p.add(e)
	}
	for _, position := range l.byPrint[p.sum] {
		if same(position) {
			return position
		}
	}
	if l.byPrint == nil {
		l.byPrint = map[uint64][]int{}
	}
	l.byPrint[p.sum] = append(l.byPrint[p.sum], next)
	return next
}

// printedParts bounds the work for an expression that uses its parts many times.
const printedParts = 256

var printSeed = maphash.MakeSeed()

// fingerprint is equal for expressions that are written alike.
type fingerprint struct {
	sum  uint64
	left int
}

func (p *fingerprint) mix(word uint64) { p.sum = maphash.Comparable(printSeed, [2]uint64{p.sum, word}) }

func (p *fingerprint) add(e Expr) {
	if p.left--; p.left < 0 {
		return
	}
	switch e := e.(type) {
	case *Column:
		p.mix(uint64(e.ID))
	case *Literal:
		p.mix(uint64(e.Value.Int) ^ math.Float64bits(e.Value.Float) ^ maphash.String(printSeed, e.Value.Str))
	case *Call:
		p.mix(maphash.Comparable(printSeed, e.Function))
		for _, arg := range e.Args {
			p.add(arg)
		}
	}
}
