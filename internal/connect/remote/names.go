package remote

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// A temporary view is in no database. So the session's dw.stores is the view `dw.stores` on the cluster,
// and statements are rewritten to say so.

// viewName returns the name of the temporary view that the cluster has for one of the session's tables.
func viewName(t *catalog.Table) string {
	if t.Alias != nil {
		return t.Alias.Last()
	}
	return t.Name.Last()
}

// rewrite puts a text in place of a span of the statement's.
type rewrite struct {
	syntax.Span
	text string
}

func (st statement) rewritten(rewrites []rewrite) string {
	if rewrites == nil {
		return st.Typed()
	}
	slices.SortStableFunc(rewrites, func(a, b rewrite) int { return cmp.Compare(a.Start, b.Start) })
	var text strings.Builder
	copied := 0
	for _, r := range rewrites {
		text.WriteString(st.Source.Text[copied:r.Start-st.Source.Offset] + r.text)
		copied = r.End - st.Source.Offset
	}
	return text.String() + st.Source.Text[copied:]
}

// tableUses lists the names that the statement reads, but for those that a WITH defines.
func (st statement) tableUses() []syntax.TableUse {
	if st.Parsed == nil {
		return nil
	}
	from := st.Viewpoint()
	return slices.DeleteFunc(slices.Clone(st.Parsed.Tables), func(use syntax.TableUse) bool {
		return slices.ContainsFunc(use.Definitions, func(name string) bool { return slices.Equal(from.Fold(name), from.Fold(use.Name.Parts...)) })
	})
}

// unknownThere returns the session's table of a name, if the cluster would not find it by that name.
func (st statement) unknownThere(name []string) *catalog.Table {
	from := st.Viewpoint()
	if t := st.backend.session.Catalog().Find(name, from); t != nil && t.Given && !slices.Equal(from.Fold(name...), from.Fold(viewName(t))) {
		return t
	}
	return nil
}

// renameTables has the statement's names mean on the cluster what they mean here, or refuses it.
func (st statement) renameTables() (rewrites []rewrite, err error) {
	renamed, isUse := map[*catalog.Table]bool{}, map[int]bool{}
	if st.Parsed != nil {
		for _, use := range st.Parsed.Tables {
			isUse[use.Span.Start] = true
		}
	}
	for _, use := range st.tableUses() {
		name := use.Name.Parts
		switch t := st.unknownThere(name); {
		case t != nil && st.keepsItsQuery():
			return nil, cannotName(t, use.Name.Pos())
		case t != nil && use.AsOf != nil: // shipPastVersions names it
			renamed[t] = true
		case t != nil:
			renamed[t], rewrites = true, append(rewrites, rewrite{use.Span, syntax.QuoteName(viewName(t))})
			if at := use.AliasAt; at > 0 {
				rewrites = append(rewrites, rewrite{syntax.Span{Start: at, End: at}, " AS " + syntax.QuoteName(use.Name.Last())})
			}
		case len(name) == 1 && st.backend.isElsewhere(st.Viewpoint()) && st.backend.session.Catalog().Find(name, st.Viewpoint()) == nil:
			rewrites = append(rewrites, rewrite{use.Span, inFull(name[0], st.Viewpoint()).String()})
		}
	}
	for _, m := range syntax.Mentions(st.Source) {
		if isUse[m.Starts[0]] {
			continue
		}
		if !st.IsQuery() && (len(m.Parts) > 1 || slices.Contains(beforeTables, m.After)) {
			if t := st.unknownThere(m.Parts); t != nil && len(t.Name) > 1 {
				return nil, cannotName(t, diag.Pos(m.Starts[0]+1))
			}
		}
		for parts := 2; parts < len(m.Parts); parts++ { // dw.stores.id becomes stores.id
			if renamed[st.unknownThere(m.Parts[:parts])] {
				rewrites = append(rewrites, rewrite{syntax.Span{Start: m.Starts[0], End: m.Starts[parts-1]}, ""})
				break
			}
		}
	}
	return rewrites, nil
}

// beforeTables are the words after which a command names a table.
var beforeTables = strings.Fields(`TABLE VIEW INTO OVERWRITE EXISTS LIKE TO FROM IN JOIN USING UPDATE
	DESC DESCRIBE EXTENDED FORMATTED PARTITIONS TBLPROPERTIES REFRESH`)

func cannotName(t *catalog.Table, at diag.Pos) error {
	return diag.At(at, "on the cluster the given table %s is only the temporary view %s, so this statement cannot use it by this name",
		t.Name, syntax.QuoteName(viewName(t)))
}

// keepsItsQuery reports whether the statement makes something lasting, which may not read a temporary view.
func (st statement) keepsItsQuery() bool {
	switch tree := st.Tree().(type) {
	case *syntax.CreateView:
		return !tree.Temporary
	case *syntax.AlterView:
		return st.backend.session.Catalog().Find(tree.Name.Parts, st.Viewpoint()) == nil
	case *syntax.CreateFunction:
		return !tree.Temporary
	}
	return false
}
