// Package collation names Spark's collations, and compares strings under them.
package collation

import (
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// The catalog and the schema that hold every collation.
const (
	Catalog = "SYSTEM"
	Schema  = "BUILTIN"
)

var basesByName = sync.OnceValue(func() map[string]types.Collation {
	bases := map[string]types.Collation{}
	for _, base := range types.BaseCollations() {
		bases[strings.ToUpper(base.String())] = base
	}
	return bases
})

// Parse finds a collation by its name, in any letter case and with its modifiers in any order.
func Parse(name string) (types.Collation, bool) {
	rest, modifiers, decided := cutModifiers(strings.ToUpper(name))
	base, found := basesByName()[rest]
	return base | modifiers, found && (base.IsICU() || decided&^types.TrimRight == 0)
}

// cutModifiers takes modifiers from the end of a name, until one contradicts another. CS and AS decide a modifier without setting it.
func cutModifiers(name string) (rest string, set, decided types.Collation) {
	for {
		at := strings.LastIndexByte(name, '_')
		var modifier, value types.Collation
		switch name[max(at, 0):] {
		case "_CI":
			modifier, value = types.IgnoreCase, types.IgnoreCase
		case "_AI":
			modifier, value = types.IgnoreAccents, types.IgnoreAccents
		case "_RTRIM":
			modifier, value = types.TrimRight, types.TrimRight
		case "_CS":
			modifier = types.IgnoreCase
		case "_AS":
			modifier = types.IgnoreAccents
		}
		if modifier == 0 || decided&modifier != 0 {
			return name, set, decided
		}
		name, set, decided = name[:at], set|value, decided|modifier
	}
}

// Resolve is Parse for a name that SQL wrote at pos, perhaps after SYSTEM.BUILTIN.
func Resolve(parts []string, pos diag.Pos) (types.Collation, error) {
	name := parts[len(parts)-1]
	c, ok := Parse(name)
	if qualifier := strings.Join(parts[:len(parts)-1], "."); len(parts) > 1 && !strings.EqualFold(qualifier, Catalog+"."+Schema) {
		return 0, diag.CollationInvalidName.With(name, proposal(name)).At(pos, "collations are in %s.%s, not in %s", Catalog, Schema, qualifier)
	} else if !ok {
		nearest := proposal(name)
		return 0, diag.CollationInvalidName.With(name, nearest).At(pos, "%s is not a collation; nearest: %s", name, nearest)
	}
	return c, nil
}

// proposal returns the valid name that is nearest to one that is not.
func proposal(name string) string {
	rest, modifiers, _ := cutModifiers(strings.ToUpper(name))
	var names []string
	for _, base := range types.BaseCollations() {
		names = append(names, base.String())
	}
	base, _ := Parse(diag.Nearest(rest, names)[0])
	if !base.IsICU() {
		modifiers &= types.TrimRight
	}
	return (base | modifiers).String()
}

// FullName returns the name with its catalog and schema.
func FullName(c types.Collation) string {
	if c == types.Indeterminate {
		return c.String()
	}
	return Catalog + "." + Schema + "." + c.String()
}
