package session

import (
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// catalogs returns where one statement looks for a name, in order.
func (s *Session) catalogs() catalog.Chain {
	if s.remote != nil {
		return catalog.Chain{&s.tables, newClusterCatalog(s.remote.client)}
	}
	return catalog.Chain{&s.tables}
}

func (st *Statement) newScope() *catalog.Scope {
	return catalog.NewScope(st.session.catalogs(), st.session.filesAt, st.Settings())
}

// filesAt is the session's catalog.Files.
func (s *Session) filesAt(format, path string) *catalog.Table {
	if !source.IsFormat(format) {
		return nil
	}
	return s.withFiles(catalog.Table{Storage: catalog.Storage{Format: format, Location: path}})
}
