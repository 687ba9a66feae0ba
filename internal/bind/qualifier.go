package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// qualifier is what may be written before a column's name. An alias has only a name.
type qualifier struct{ catalog, database, name string }

// longestQualifier counts the parts of catalog.database.table.
const longestQualifier = 3

// qualifierOf returns the qualifier of the columns of a table that was written as name.
func qualifierOf(table *catalog.Table, name string) qualifier {
	switch parts := table.Name; {
	case len(parts) == longestQualifier:
		return qualifier{parts[0], parts[1], name}
	case len(parts) == 2 && table.Temporary && !table.Given:
		return qualifier{database: parts[0], name: name}
	case len(parts) == 2:
		return qualifier{catalog.SessionCatalog, parts[0], name}
	case table.Given:
		return qualifier{catalog.SessionCatalog, catalog.DefaultDatabase, name}
	}
	return qualifier{name: name}
}

// answersTo reports whether what is written is the end of a qualifier.
func (b *binder) answersTo(q qualifier, written []string) bool {
	return len(written) > 0 && b.endsWith([]string{q.catalog, q.database, q.name}, written)
}

func (b *binder) endsWith(name, end []string) bool {
	return len(end) <= len(name) && slices.EqualFunc(name[len(name)-len(end):], end, b.sameName)
}
