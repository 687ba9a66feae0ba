package types

// HasVariant reports whether t is a variant or has one among its parts.
func (t Type) HasVariant() bool {
	return t.Holds(func(part Type) bool { return part.Kind == KindVariant })
}
