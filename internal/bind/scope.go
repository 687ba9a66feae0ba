package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// slot is a name by which a column can be reached.
type slot struct {
	table  qualifier
	name   string
	column *logical.Column
	// hidden says that a projection has dropped the column, as that of a USING join drops a key. It then
	// answers only to its qualified name, and must be supplied once that is used.
	hidden bool
	// scan is set while the _metadata of the column's table is in reach.
	scan *logical.Scan
}

func (s slot) asHidden() slot {
	s.hidden = true
	return s
}

func (s slot) String() string {
	if s.table.name == "" {
		return s.name
	}
	return s.table.name + "." + s.name
}

// relation is what a node of the tree is bound to: a plan and the names of its columns.
// It belongs to the one node above, which may change it.
type relation struct {
	// node is nil while selection is open.
	node      logical.Node
	selection *selection
	slots     []slot
	// dropped has the further columns that a filter or a sort may name.
	dropped *dropped
	// union is the union that node is, or is the DISTINCT of, when it was written as one.
	union *logical.Union
}

// relationOf names a node's columns after themselves.
func relationOf(node logical.Node) *relation {
	return &relation{node: node, slots: slotsOf("", node.Output())}
}

func slotsOf(table string, columns []*logical.Column) []slot {
	slots := make([]slot, len(columns))
	for i, column := range columns {
		slots[i] = slot{table: qualifier{name: table}, name: column.Name, column: column}
	}
	return slots
}

// over returns the same names over another node.
func (r *relation) over(node logical.Node) *relation {
	return &relation{node: node, slots: r.slots, dropped: r.dropped}
}

func (r *relation) names() []string { return slotNames(r.slots) }

func slotNames(slots []slot) []string {
	names := make([]string, len(slots))
	for i, s := range slots {
		names[i] = s.name
	}
	return names
}

func slotColumns(slots []slot) []*logical.Column {
	columns := make([]*logical.Column, len(slots))
	for i, s := range slots {
		columns[i] = s.column
	}
	return columns
}

func visible(slots []slot) []slot {
	return slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return s.hidden })
}

// enclosing is what a node can see of the statement around it.
type enclosing struct {
	with *cte
	// outer is the scope in which the query is a subquery, or nil.
	outer *scope
	// defining is the innermost WITH query whose definition the query is in, or nil.
	defining *cte
	// recursion is the recursive WITH query whose union is still to come, or nil.
	recursion *cte
	// started is false for the first node of a region.
	started bool
	// hints has the hints that can name a relation here, or is nil.
	hints        *hintSet
	namedWindows []syntax.NamedWindow
	// timeWindow is set for the expressions of a select list.
	timeWindow *timeWindow
	// rows is the input of a select list or a filter, to which its expressions may add the columns of a row's file.
	rows *relation
}

// scope is what an expression can name and use.
type scope struct {
	enclosing
	// input is the columns of the node's input.
	input []slot
	// before and after are further names, tried before and after the input's.
	before, after [][]slot
	// dropped is tried last.
	dropped *dropped
	// clause names the place for errors, as in "WHERE".
	clause string
	// selection collects aggregate and window calls. It is nil where neither may appear.
	selection *selection
	windows   bool
	// lendsAggregates says that a subquery may hold an aggregate of this query, as in HAVING.
	lendsAggregates bool
	// grouped is set in the clauses that follow an aggregation.
	grouped *groupedNames
}

// sealed is e without the hints and the windows, which do not reach into an alias or a WITH.
func (e enclosing) sealed() enclosing {
	e.hints, e.namedWindows = nil, nil
	return e
}

// within returns a scope of plain expressions over the given columns.
func (e enclosing) within(clause string, input []slot) *scope {
	return &scope{enclosing: e, clause: clause, input: input}
}

// inner returns what a subquery in the scope sees, which is not the aliases of the select list that it is in.
func (s *scope) inner() enclosing {
	outer := *s
	outer.after, outer.dropped = nil, nil
	return enclosing{with: s.with, outer: &outer, defining: s.defining}
}

func (s *scope) layers() [][]slot {
	return slices.Concat(s.before, [][]slot{s.input, s.timeWindow.slots()}, s.after)
}

// match is a column that the start of a name refers to, and the fields named after it.
type match struct {
	slot   slot
	fields []string
}

// find looks a name up in one query's scope.
func (b *binder) find(name *syntax.Name, s *scope) (found match, ok bool, err error) {
	if name.Of != 0 {
		return b.findInPlan(name, s)
	}
	for i, slots := range s.layers() {
		if i == len(s.before) {
			slots = b.wide.candidates(name.Parts, slots)
		}
		switch matches := b.matches(name.Parts, slots); {
		case len(matches) == 1:
			return matches[0], true, nil
		case len(matches) > 1 && i > len(s.before)+1 && s.grouped == nil:
			return match{}, false, b.raise(name, diag.AmbiguousLateralAlias.With(name.Parts[0], len(matches)), "%s is ambiguous: %d earlier aliases have that name", name, len(matches))
		case len(matches) > 1 && i >= len(s.before):
			return match{}, false, b.ambiguous(name, matches)
		case len(matches) > 1: // ORDER BY and HAVING go on to their next choice
			err = b.ambiguous(name, matches)
		}
	}
	for d := s.dropped; d != nil && err == nil; d = d.below {
		switch matches := b.matches(name.Parts, d.slots); {
		case len(matches) == 1:
			return match{matches[0].slot.asHidden(), matches[0].fields}, true, nil
		case len(matches) > 1:
			err = b.ambiguous(name, matches)
		}
	}
	return match{}, false, err
}

// matches prefers the longest qualifier: a.b is a table's column, and only then a column's field.
func (b *binder) matches(parts []string, slots []slot) []match {
	var matches []match
	add := func(s slot, fields []string) {
		if !slices.ContainsFunc(matches, func(m match) bool { return b.original(m.slot.column) == b.original(s.column) }) {
			matches = append(matches, match{s, fields})
		}
	}
	for length := min(len(parts)-1, longestQualifier); length > 0; length-- {
		for _, s := range slots {
			if b.sameName(s.name, parts[length]) && b.answersTo(s.table, parts[:length]) {
				add(s, parts[length+1:])
			}
		}
		if slices.ContainsFunc(matches, func(m match) bool { return !m.slot.hidden }) {
			return slices.DeleteFunc(matches, func(m match) bool { return m.slot.hidden })
		} else if matches != nil {
			return matches
		}
	}
	for _, s := range slots {
		if !s.hidden && b.sameName(s.name, parts[0]) {
			add(s, parts[1:])
		}
	}
	return matches
}

func (b *binder) ambiguous(name *syntax.Name, matches []match) error {
	choices := make([]string, len(matches))
	for i, m := range matches {
		choices[i] = m.slot.String()
	}
	c := diag.AmbiguousReference.With(diag.Parts(name.Parts), slices.Clone(choices))
	if choices = slices.Compact(choices); len(choices) == 1 {
		return b.raise(name, c, "%s is ambiguous: %d columns have that name", name, len(matches))
	}
	return b.raise(name, c, "%s is ambiguous: it could be %s", name, strings.Join(choices, " or "))
}

// name binds a column of this query or, failing that, of the one around it.
func (b *binder) name(name *syntax.Name, s *scope) (logical.Expr, error) {
	found, ok, err := b.find(name, s)
	switch {
	case err != nil:
		return nil, err
	case ok:
		b.env.Trace.name(name, found)
		return b.fields(b.use(found.slot), found.fields, name)
	case len(name.Parts) == 1 && bareFunction(name.Last()) != "":
		b.bareCalls[name] = true
		return b.apply(name, bareFunction(name.Last()))
	case len(name.Parts) == 1 && strings.EqualFold(name.Last(), "grouping__id"):
		return b.grouping(&syntax.Call{Place: name.Place, Name: "grouping_id"}, s)
	case s.outer != nil:
		if found, ok, err = b.find(name, s.outer); err != nil {
			return nil, err
		} else if ok {
			b.env.Trace.name(name, found)
			return b.fields(&logical.Outer{Column: b.use(found.slot)}, found.fields, name)
		}
	}
	if value, err := b.fileMetadata(name, s); value != nil || err != nil {
		return value, err
	}
	if value, err := b.insertedDefault(name, s); value != nil || err != nil {
		return value, err
	}
	if value, err := b.variable(name); value != nil || err != nil {
		return value, err
	}
	return nil, b.unresolved(name, s)
}

// bareFunction returns the function that a word calls without parentheses, if there is one.
func bareFunction(word string) string {
	switch word = strings.ToLower(word); word {
	case "current_date", "current_time", "current_timestamp":
		return word
	case "current_user", "session_user", "user":
		return "current_user"
	}
	return ""
}

func (b *binder) fields(e logical.Expr, names []string, at placed) (logical.Expr, error) {
	for _, name := range names {
		if hasUnknownType(e) {
			e = b.overUnknown(at, "element_at", []logical.Expr{e, expr.StringLiteral(name)}, nil)
			continue
		}
		var err error
		if e, err = builtin.Registry().Resolve("[]", []logical.Expr{e, expr.StringLiteral(name)}, b.pos(at), b.settings); err != nil {
			return nil, b.locate(at, err)
		}
	}
	return e, nil
}

func (b *binder) unresolved(name *syntax.Name, s *scope) error {
	layers := s.layers()
	if s.outer != nil {
		layers = append(layers, s.outer.layers()...)
		for far := s.outer.outer; far != nil; far = far.outer {
			if _, ok, _ := b.find(name, far); ok {
				return b.raise(name, unresolvedColumn(name.Parts, nil), "%s is more than one query away: a subquery sees only the query directly around it", name)
			}
		}
	}
	var candidates []string
	for _, known := range slices.Concat(layers...) {
		if len(name.Parts) > 1 {
			candidates = append(candidates, known.String())
		} else if !known.hidden {
			candidates = append(candidates, known.name)
		}
	}
	nearest := diag.Nearest(name.String(), candidates)
	return b.raise(name, unresolvedColumn(name.Parts, nearest), "there is no column %s%s", name, diag.Suggest(name.String(), nearest))
}

func unresolvedColumn(name diag.Parts, nearest []string) diag.Condition {
	if len(nearest) == 0 {
		return diag.UnresolvedColumnOfNone.With(name)
	}
	return diag.UnresolvedColumn.With(name, nearest)
}
