package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// Backend is where a session's statements run: in this process, or on a cluster. Either way the session keeps
// the settings and the tables that it was given, and predicts plans from them.
type Backend interface {
	// Prepare is called before a statement is planned here.
	Prepare(ctx context.Context, st *Statement) error
	// Run is Statement.Run.
	Run(ctx context.Context, st *Statement) (*Result, error)
	// Explain is Statement.Explain.
	Explain(ctx context.Context, st *Statement, how ExplainOptions) (*Explanation, error)
	// Rehearse starts a dry run in the backend's session.
	Rehearse(s *Session) Rehearsal

	// Catalog returns the backend's own tables, for one statement. The session's hide them.
	Catalog(st *Statement) catalog.Catalog
	// Tables lists those of them that are in a database, or with none in the current one.
	Tables(ctx context.Context, database string) ([]catalog.Identifier, error)
	// CheckUnobeyed judges a setting that Tenon does not obey.
	CheckUnobeyed(setting Setting) (warning string, err error)
	Close() error
}

// Rehearsal does as much of a dry run's statements as later ones need, and changes nothing that lasts.
type Rehearsal interface {
	// Session returns the one that the statements belong to.
	Session() *Session
	// Before is called before each statement is examined.
	Before(ctx context.Context, st *Statement) error
	// CarryOut is called afterwards, for a statement that may change something.
	CarryOut(ctx context.Context, st *Statement) error
	End(ctx context.Context) error
}
