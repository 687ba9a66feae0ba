package catalog

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Creation is a CREATE statement's claim to a name in a store.
type Creation struct {
	Store                           *Store
	Name                            Identifier
	Temporary, Replace, IfNotExists bool
	// Pos is where the name is written.
	Pos diag.Pos
}

// IsNeeded reports whether there is anything to make. A name that is taken is an error, unless the statement allows for it.
func (c Creation) IsNeeded() (bool, error) {
	if c.Replace || !c.Store.holds(c.Name, c.Temporary) {
		return true, nil
	}
	return false, c.taken()
}

// Add gives the name to t, or drops t if another statement has taken the name meanwhile.
func (c Creation) Add(t *Table) error {
	t.Name, t.Temporary = c.Name, c.Temporary
	if c.Replace {
		c.Store.Put(t)
	} else if !c.Store.add(t) {
		t.Drop()
		return c.taken()
	}
	return nil
}

func (c Creation) taken() error {
	if c.IfNotExists {
		return nil
	}
	exists := diag.TableOrViewAlreadyExists.With(diag.Parts(c.Name))
	if c.Temporary {
		exists = diag.TempTableOrViewAlreadyExists.With(diag.Parts(c.Name))
	}
	return exists.At(c.Pos, "%s exists already; drop it, or add OR REPLACE", c.Name)
}

// Filling returns a target that writes to t, whose Source is Writable, and adds it when the write commits.
func (c Creation) Filling(t *Table) Target { return newTable{c, t} }

type newTable struct {
	creation Creation
	table    *Table
}

func (n newTable) Begin(ctx context.Context, write Write) (Writer, error) {
	rows, err := n.table.Source.(Writable).Begin(ctx, write)
	if err != nil {
		return nil, err
	}
	return newTableWriter{rows, n}, nil
}

type newTableWriter struct {
	Writer
	target newTable
}

func (w newTableWriter) Commit() error {
	if err := w.Writer.Commit(); err != nil {
		return err
	}
	return w.target.creation.Add(w.target.table)
}
