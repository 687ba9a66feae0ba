package remote

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/iceberg"
	"github.com/tenon-sql/tenon/internal/table/lake"
)

// A Delta or Iceberg table goes to the cluster in its own format, so the cluster's plug-in reads the log.

// loggedFormat returns the format of a table with a log that can be seen from here, and otherwise nothing.
// It does not open the table, since the cluster may have features that Tenon lacks.
func (b *backend) loggedFormat(ctx context.Context, t *catalog.Table) string {
	if t.Kind != catalog.KindExternal || t.Format != "" && !lake.IsFormat(t.Format) {
		return ""
	}
	found, err := lake.FormatAt(ctx, b.session.Storage(), t.Location)
	if found == "" || err != nil {
		return ""
	}
	return cmp.Or(strings.ToLower(t.Format), found)
}

func (st statement) loggedInPlace(ctx context.Context, s shipment) (*cluster.Relation, error) {
	path := s.table.Location
	if s.format == catalog.Iceberg {
		var err error
		if path, err = iceberg.PathForSpark(ctx, st.backend.session.Storage(), path); err != nil {
			return nil, err
		}
	}
	return st.backend.client.Files(cluster.Files{Format: s.format, Path: hadoopPath(path), Options: s.table.Options}), nil
}

// isLoggedPath reports whether a name of two parts is a format and a table's path. It might also be a catalog's or a database's table.
func (b *backend) isLoggedPath(ctx context.Context, name []string, format string) bool {
	if len(name) != 2 || !strings.EqualFold(name[0], format) {
		return false
	}
	return strings.Contains(filepath.ToSlash(name[1]), "/") || b.holds(ctx, name[1], format)
}

// holds reports whether this machine has a table of a format at a path.
func (b *backend) holds(ctx context.Context, path, format string) bool {
	if isURL(path) {
		return false
	}
	found, _ := lake.FormatAt(ctx, b.session.Storage(), path)
	return found == format
}

// anchorDeltaPaths makes each delta.`path` that is on this machine mean the same on the cluster.
// No view takes its place, since any statement can name it there, also one that changes the table.
func (st statement) anchorDeltaPaths(ctx context.Context) (rewrites []rewrite) {
	for _, m := range syntax.Mentions(st.Source) {
		if !st.backend.isLoggedPath(ctx, m.Parts, catalog.Delta) || st.unknownThere(m.Parts) != nil {
			continue
		}
		path := m.Parts[1]
		if isRelative := !filepath.IsAbs(path) && !strings.Contains(path, ":/"); isRelative || st.backend.holds(ctx, path, catalog.Delta) {
			rewrites = append(rewrites, rewrite{syntax.Span{Start: m.Starts[1], End: m.End}, syntax.QuoteName(hadoopPath(path))})
		}
	}
	return rewrites
}

// ownTable returns the session's files that a name stands for and that a view shows to the cluster, or nil.
func (st statement) ownTable(ctx context.Context, name []string) *catalog.Table {
	if t := st.backend.session.Catalog().Find(name, st.Viewpoint()); t != nil && t.Kind == catalog.KindExternal {
		return t
	} else if st.backend.isLoggedPath(ctx, name, catalog.Iceberg) {
		return st.backend.viewOfPath(name)
	}
	return nil
}

// shipPastVersions gives the cluster a view for each AS OF on the session's own tables, as Spark has no time travel on a view.
func (st statement) shipPastVersions(ctx context.Context, why purpose) (rewrites []rewrite, err error) {
	for _, use := range st.tableUses() {
		if use.AsOf == nil || st.keepsItsQuery() {
			continue
		}
		t := st.ownTable(ctx, use.Name.Parts)
		if t == nil {
			continue
		}
		when, err := bind.AsOf(st.Env(ctx), use.AsOf)
		if err != nil {
			return nil, err
		}
		past := st.backend.viewOfPast(t, when)
		if err := st.ship(ctx, past, why); err != nil {
			return nil, diag.Place(use.Name.Pos(), err)
		}
		rewrites = append(rewrites, rewrite{syntax.Span{Start: use.Span.Start, End: use.AsOf.Span.End}, past.Name.String()})
		if at := use.AliasAt; at > 0 {
			rewrites = append(rewrites, rewrite{syntax.Span{Start: at, End: at}, " AS " + syntax.QuoteName(use.Name.Last())})
		}
	}
	return rewrites, nil
}

// viewOfPast describes a table with the option that picks a version, under a name for the cluster.
func (b *backend) viewOfPast(t *catalog.Table, when catalog.AsOf) *catalog.Table {
	past := *t
	if when.Version != "" {
		past.Options = format.Options(t.Options).With(lake.OptionVersion, when.Version)
	} else {
		past.Options = format.Options(t.Options).With(lake.OptionTimestamp, when.Time.UTC().Format(time.RFC3339Nano))
	}
	past.Name, past.Alias = catalog.Identifier{fmt.Sprintf("tenon_files_%x", xxh3.HashString(fmt.Sprint(past.Storage)))}, nil
	return b.session.WithFiles(past)
}
