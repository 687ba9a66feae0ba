package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/scratch"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// lookup is the bind.Catalog of one statement, in which a name keeps its meaning.
type lookup struct {
	ctx      context.Context
	session  *Session
	settings *conf.Settings
	names    map[string]bind.Relation
	paths    map[[2]string]catalog.Snapshot
}

func (s *Session) newLookup(ctx context.Context, settings *conf.Settings) *lookup {
	return &lookup{ctx, s, settings, map[string]bind.Relation{}, map[[2]string]catalog.Snapshot{}}
}

func (l *lookup) Names() []string { return l.session.Tables() }

func (l *lookup) Lookup(name string) (bind.Relation, bool, error) {
	found, ok := l.names[strings.ToLower(name)]
	if ok {
		return found, true, nil
	}
	var err error
	r := l.session.find(name)
	if r != nil {
		found.Declared = r.declared
	}
	switch {
	case r == nil && l.session.remote != nil:
		found.Table, err = l.session.remote.describe(l.ctx, name)
	case r == nil:
		return found, false, nil
	case r.files != nil:
		found.Table, err = r.files.open(l.ctx, l.settings)
	case r.partitionColumns > 0 && r.table != nil && r.fault == nil:
		found.Table = scratch.Partitioned{Snapshot: r.table, Columns: r.partitionColumns}
	default:
		found.Table, found.View, err = r.table, r.view, r.fault
	}
	if errors.Is(err, errNotOnCluster) {
		return bind.Relation{}, false, nil
	} else if err != nil {
		return bind.Relation{}, false, err
	}
	l.names[strings.ToLower(name)] = found
	return found, true, nil
}

// OpenFiles is asked for every name of two parts, so also for a table in a database of a cluster or a catalog file.
func (l *lookup) OpenFiles(format, path string) (table catalog.Snapshot, err error) {
	key := [2]string{format, path}
	if l.paths[key] != nil {
		return l.paths[key], nil
	}
	switch r := l.session.find(format + "." + path); {
	case r != nil && r.table != nil:
		table = r.table
	case namesFiles(format, path) || l.session.remote == nil && isFormat(format):
		table, err = l.session.newFiles(Files{Path: path, Format: format}).open(l.ctx, l.settings)
	case l.session.remote != nil:
		table, err = l.session.remote.describe(l.ctx, format, path)
	default:
		err = fmt.Errorf("[TABLE_OR_VIEW_NOT_FOUND] there is no table %s.%s, and files in a format named %[1]s are not supported", format, path)
	}
	if err != nil {
		return nil, err
	}
	l.paths[key] = table
	return table, nil
}

func isFormat(name string) bool {
	_, known := source.FormatOf("." + name)
	return known
}

// namesFiles reports whether first.second can only be format.`path`, as no table of Spark's has such a name.
func namesFiles(first, second string) bool {
	return isFormat(first) && strings.ContainsAny(second, `./\-`)
}
