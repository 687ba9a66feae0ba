package remote

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// namespace is a cluster's current database.
type namespace struct {
	database string
	// qualifier is what goes before a table's name, as SQL. It has the catalog unless that is the session's.
	qualifier string
}

// adoptDatabase has the session resolve names where the cluster now does. A cluster that will not say only makes predictions worse.
func (st statement) adoptDatabase(ctx context.Context) error {
	in, database, err := st.backend.client.CurrentNamespace(ctx)
	if err != nil {
		return ctx.Err()
	}
	now := &namespace{database, database}
	if !strings.EqualFold(in, catalog.SessionCatalog) {
		now.qualifier = strings.TrimSuffix(catalog.Identifier{in}.String()+"."+database, ".")
	}
	st.backend.current.Store(now)
	st.AdoptDatabase(now.database, now.qualifier)
	return nil
}

// isElsewhere reports whether names are read in another database than the cluster's current one. That is so in a view
// that was made before a USE, and after a dry run's USE of a database that it has not made.
func (b *backend) isElsewhere(from catalog.Viewpoint) bool {
	return from.Database != b.current.Load().qualifier
}

// inFull returns a table's name with its database, and with its catalog if that is not the session's.
func inFull(table string, from catalog.Viewpoint) (name catalog.Identifier) {
	for _, qualifier := range syntax.Mentions(syntax.Source{Text: from.Database}) {
		name = qualifier.Parts
	}
	return append(name, table)
}
