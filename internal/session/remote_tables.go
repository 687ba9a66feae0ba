package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// shipment is a relation as it was when the cluster was given it. Its table is nil if only the cluster can open it.
type shipment struct {
	relation *relation
	table    catalog.Table
}

// shipTables gives the cluster each of the session's tables that the statement uses. It returns the statement's
// text with each format.`path` replaced by the name of a view, so that those files too are read as they are here.
func (st *Statement) shipTables(ctx context.Context) (string, error) {
	for _, r := range st.session.sortedRelations() {
		if !r.onCluster && st.uses(r.name) {
			if err := st.ship(ctx, r); err != nil {
				return "", fmt.Errorf("table %s: %w", r.name, err)
			}
		}
	}
	text := st.Source.Text
	if view, ok := st.tree().(*syntax.CreateView); st.Parsed == nil || ok && !view.Temporary {
		return text, nil // a lasting view may not use a temporary one
	}
	for _, use := range slices.Backward(st.Parsed.Tables) {
		parts := use.Name.Parts
		if len(parts) != 2 || !namesFiles(parts[0], parts[1]) {
			continue
		}
		where := Files{Format: strings.ToLower(parts[0]), Path: parts[1]}
		r := &relation{name: fmt.Sprintf("tenon_files_%x", xxh3.HashString(use.Name.String())), files: st.session.newFiles(where)}
		if err := st.ship(ctx, r); err != nil {
			return "", placed(use.Name.Pos(), err)
		}
		text = text[:use.Span.Start-st.Source.Offset] + r.name + text[use.Span.End-st.Source.Offset:]
	}
	return text, nil
}

// uses reports whether the statement may refer to a table. Outside a query, any word that spells its name counts.
func (st *Statement) uses(name string) bool {
	switch tree := st.tree().(type) {
	case *syntax.Query:
		return slices.ContainsFunc(st.Parsed.Tables, func(use syntax.TableUse) bool { return strings.EqualFold(use.Name.String(), name) })
	case *syntax.Show:
		return tree.Kind != syntax.ShowFunctions
	case *syntax.Set:
		return false
	}
	text, name := strings.ToLower(st.Source.Text), strings.ToLower(name)
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains(words, name) || strings.Contains(text, syntax.QuoteName(name))
}

// ship makes a relation a temporary view on the cluster, unless the cluster has it as it is now.
func (st *Statement) ship(ctx context.Context, r *relation) error {
	if r.fault != nil {
		return r.fault
	}
	remote, now := st.session.remote, shipment{relation: r, table: r.table}
	if r.files != nil {
		table, err := r.files.open(ctx, st.Settings())
		if err == nil {
			now.table = table
		} else if !errors.Is(err, fs.ErrNotExist) && !isURL(r.files.spec.Path) {
			return err
		}
	}
	remote.mutex.Lock()
	defer remote.mutex.Unlock()
	key := keyOf(r.name, true)
	if remote.sent[key] == now {
		return nil
	}
	rows, err := st.onCluster(ctx, now)
	if err == nil {
		err = rows.Define(ctx, r.name)
	}
	if err == nil {
		remote.sent[key] = now
	}
	return err
}

func (st *Statement) createRemoteFileView(ctx context.Context, tree *syntax.CreateFileView, where Files) error {
	where.Schema = tree.Schema
	return st.create(creation{name: tree.Name, temporary: true, replace: tree.Replace}, func() (*relation, error) {
		r := &relation{name: tree.Name.Last(), files: st.session.newFiles(where)}
		return r, placed(tree.Pos(), st.ship(ctx, r))
	})
}
