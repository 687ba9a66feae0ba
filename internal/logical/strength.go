package logical

// Strength says how firmly an expression holds to its collation when it meets another. The greater prevails.
type Strength uint8

// The strengths.
const (
	// UsualStrength is implicit for a column, the default for a literal, and for a call that of its arguments.
	UsualStrength Strength = iota
	DefaultStrength
	ImplicitStrength
	IndeterminateStrength
	ExplicitStrength
)

// WithStrength returns e holding to the collations of its type with the given strength.
func WithStrength(e Expr, strength Strength) Expr {
	switch e := e.(type) {
	case *Literal:
		return Edited(e, func(l *Literal) { l.Strength = strength })
	case *Call:
		return Edited(e, func(c *Call) { c.Strength = strength })
	}
	if strength == ImplicitStrength {
		return e
	}
	return &Call{Function: Cast.Function(), Args: []Expr{e}, Type: e.DataType(), Strength: strength}
}
