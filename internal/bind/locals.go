package bind

import (
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Locals is the variables of a block or of a FOR's row, inside those of the blocks around it. They hide the session's.
// One statement at a time uses them.
type Locals struct {
	outer     *Locals
	label     string
	variables Variables
	// assignOnly says that no expression sees any.
	assignOnly bool
}

// Inner returns an empty scope within l, which may be nil. The label is in lower case, or empty.
func (l *Locals) Inner(label string) *Locals {
	return &Locals{outer: l, label: label, variables: Variables{}}
}

// AssignOnly returns the scope of an EXECUTE IMMEDIATE ... INTO, which assigns variables that its text cannot read.
func (l *Locals) AssignOnly() *Locals { return &Locals{outer: l, assignOnly: true} }

// Copy returns scopes whose changes l does not see.
func (l *Locals) Copy() *Locals {
	if l == nil {
		return nil
	}
	return &Locals{outer: l.outer.Copy(), label: l.label, variables: maps.Clone(l.variables)}
}

// Declare adds a variable with no default, such as a column of a FOR's row.
func (l *Locals) Declare(name string, value *logical.Literal, settings *conf.Settings) error {
	key, _ := VariableName([]string{name}, settings)
	if l.variables[key] != nil {
		return diag.VariableAlreadyExists.With(l.fullName(key)).Errorf("two columns are called %s, and each becomes a variable", name)
	}
	l.variables[key] = &Variable{Name: key, Value: value}
	return nil
}

// Add takes the variables that Declare has made for this scope.
func (l *Locals) Add(declared []*Variable) {
	for _, v := range declared {
		l.variables[v.Name] = v
	}
}

// Replace puts a variable in the place of another, and reports false if that is no local one.
func (l *Locals) Replace(old, with *Variable) bool {
	holder := l.holderOf(old)
	if holder != nil {
		holder.variables[old.Name] = with
	}
	return holder != nil
}

func (l *Locals) holderOf(v *Variable) *Locals {
	for l != nil && l.variables[v.Name] != v {
		l = l.outer
	}
	return l
}

// find returns the variable that x or label.x stands for, or nil.
func (l *Locals) find(parts []string, settings *conf.Settings) *Variable {
	name, _ := VariableName(parts[len(parts)-1:], settings)
	for ; l != nil && len(parts) <= 2; l = l.outer {
		if v := l.variables[name]; v != nil && (len(parts) == 1 || strings.EqualFold(parts[0], l.label)) {
			return v
		}
	}
	return nil
}

// fullName qualifies a variable of this scope, or with nil of the session.
func (l *Locals) fullName(name string) diag.Parts {
	switch {
	case l == nil:
		return diag.Parts{"system", "session", name}
	case l.label == "":
		return diag.Parts{"local", name}
	}
	return diag.Parts{"local", l.label, name}
}

// readable returns the variable that a whole name in an expression stands for, or nil.
func (b *binder) readable(parts []string) *Variable {
	if locals := b.env.Locals; locals != nil && locals.assignOnly {
		return b.env.Variables.Find(parts, b.settings)
	}
	return b.assignable(parts)
}

// assignable returns the variable that the target of an assignment stands for, or nil.
func (b *binder) assignable(parts []string) *Variable {
	if v := b.env.Locals.find(parts, b.settings); v != nil {
		return v
	}
	return b.env.Variables.Find(parts, b.settings)
}

// declaredBeside returns the variables that a new one joins, once it has checked that it may.
func (b *binder) declaredBeside(name *syntax.Name, replace bool) (Variables, error) {
	switch {
	case b.env.Locals == nil:
		return b.env.Variables, nil
	case len(name.Parts) > 1:
		return nil, b.raise(name, diag.QualifiedLocalVariable.With(diag.Parts(name.Parts)), "a block's variable is declared by its name alone")
	case replace:
		return nil, b.raise(name, diag.ReplaceLocalVariable.With(diag.Parts(name.Parts)), "DECLARE takes no OR REPLACE in a block")
	}
	return b.env.Locals.variables, nil
}
