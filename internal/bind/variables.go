package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Variable is a session's variable or a block's. It never changes: SET VAR makes another.
type Variable struct {
	// Name is its key among Variables.
	Name  string
	Value *logical.Literal
	// Default is nil if the declaration has none.
	Default syntax.Expr
	// Declared is the type as written, with the lengths of its strings, or nil.
	Declared *types.Type
}

// Variables holds variables by name, which is in lower case unless case counts.
type Variables map[string]*Variable

// VariableName returns the name among Variables for x, session.x or system.session.x, and false for any other name.
func VariableName(parts []string, settings *conf.Settings) (string, bool) {
	namespace, last := []string{"system", "session"}, len(parts)-1
	if last > len(namespace) || !slices.EqualFunc(parts[:last], namespace[len(namespace)-last:], strings.EqualFold) {
		return "", false
	}
	if settings.CaseSensitive {
		return parts[last], true
	}
	return strings.ToLower(parts[last]), true
}

// Find returns the variable that a whole name stands for, or nil.
func (vs Variables) Find(parts []string, settings *conf.Settings) *Variable {
	if name, ok := VariableName(parts, settings); ok {
		return vs[name]
	}
	return nil
}

// variableUse is a variable that the start of a name refers to, and the fields named after it.
type variableUse struct {
	*Variable
	fields []string
}

// variable binds a name that no column answers to, and returns nil if no variable does either.
// The value is a literal, so it skips partitions and row groups as a written one does.
func (b *binder) variable(name *syntax.Name) (logical.Expr, error) {
	if b.assignedDefaults != nil && isDefault(name) {
		return b.assignedDefault(name)
	}
	if name.Of != 0 || b.lasting && b.viewUse != 0 { // a stored text sees none
		return nil, nil
	}
	for length := min(len(name.Parts), 3); length > 0; length-- {
		if v := b.readable(name.Parts[:length]); v != nil {
			if err := b.checkLasting("VARIABLE", []string{v.Name}, name); err != nil {
				return nil, err
			}
			b.uses.Variables = append(b.uses.Variables, v)
			if b.variableUses == nil {
				b.variableUses = map[*syntax.Name]variableUse{}
			}
			b.variableUses[name] = variableUse{v, name.Parts[length:]}
			return b.fields(logical.WithStrength(v.Value, logical.ImplicitStrength), name.Parts[length:], name)
		}
	}
	return nil, nil
}

// spellName spells a name that has been bound as Spark does within the name of a column.
func (b *binder) spellName(name *syntax.Name) string {
	if b.bareCalls[name] {
		return bareFunction(name.Last()) + "()"
	}
	use, ok := b.variableUses[name]
	if !ok {
		return name.Last()
	}
	value := syntax.ShowValue(use.Value.Type, use.Value.Value, b.settings.Zone)
	return strings.Join(append([]string{"variablereference(" + strings.Join(b.env.Locals.holderOf(use.Variable).fullName(use.Name), ".") + "=" + value + ")"}, use.fields...), ".")
}

func (b *binder) unresolvedVariable(name *syntax.Name) error {
	c := diag.UnresolvedVariable.With(diag.Parts(name.Parts), "`SYSTEM`.`SESSION`")
	if _, ok := VariableName(name.Parts, b.settings); !ok && b.env.Locals != nil {
		return b.raise(name, c, "there is no variable %s; in a block, only EXECUTE IMMEDIATE 'SET ...' changes a setting", name)
	} else if !ok {
		return b.raise(name, c, "%s cannot be a variable: write %s, session.%[2]s or system.session.%[2]s", name, name.Last())
	}
	return b.raise(name, c, "there is no variable %s: DECLARE it first", name)
}
