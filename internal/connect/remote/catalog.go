package remote

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// clusterCatalog is a cluster's own tables during one statement. It describes them, which is enough to plan with.
type clusterCatalog struct {
	*backend
	// listed holds the tables of the databases that are named as formats are.
	listed map[string][]string
}

func newClusterCatalog(b *backend) *clusterCatalog {
	return &clusterCatalog{b, map[string][]string{}}
}

func (b *backend) Catalog(*session.Statement) catalog.Catalog { return newClusterCatalog(b) }

func (b *backend) Tables(ctx context.Context, database string) (names []catalog.Identifier, err error) {
	listed, err := b.client.Tables(ctx, database)
	for _, name := range listed {
		if database == "" {
			names = append(names, catalog.Identifier{name})
		} else {
			names = append(names, catalog.Identifier{database, name})
		}
	}
	return names, err
}

// Lookup implements catalog.Catalog.
func (c *clusterCatalog) Lookup(ctx context.Context, name catalog.Identifier, from catalog.Viewpoint) (*catalog.Table, error) {
	if isPath, err := c.leavesAsPath(ctx, name); isPath || err != nil {
		return nil, err
	} else if c.isLoggedPath(ctx, name, catalog.Delta) && c.holds(ctx, name[1], catalog.Delta) {
		return nil, nil
	}
	asked := name
	if len(name) == 1 && c.isElsewhere(from) {
		if temporary, err := c.hasTemporaryView(ctx, name[0], from); err != nil {
			return nil, err
		} else if !temporary {
			asked = inFull(name[0], from)
		}
	}
	estimate, err := c.client.Table(asked...).Estimate(ctx)
	if cluster.IsNoSuchName(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if qualified := from.Qualify(name); qualified != nil { // so that a column may be named with its table's database
		name = qualified
	}
	return &catalog.Table{Name: name, Kind: catalog.KindUnreachable, Temporary: true, Given: true, Source: clusterTable{c.backend, asked, name, estimate}}, nil
}

func (b *backend) hasTemporaryView(ctx context.Context, name string, from catalog.Viewpoint) (bool, error) {
	views, err := b.client.TemporaryViews(ctx)
	return slices.Contains(from.Fold(views...), from.Fold(name)[0]), err
}

// Names implements catalog.Catalog. A suggestion is not worth a call to the cluster.
func (c *clusterCatalog) Names(context.Context, catalog.Viewpoint) []catalog.Identifier { return nil }

// leavesAsPath reports whether a name can be format.`path` and is no table of the cluster's. It goes by a listing,
// since the cluster, if it were asked for the name, would open the files in its own way.
func (c *clusterCatalog) leavesAsPath(ctx context.Context, name catalog.Identifier) (_ bool, err error) {
	if c.isLoggedPath(ctx, name, catalog.Iceberg) {
		return true, nil
	}
	if len(name) != 2 || !source.IsFormat(name[0]) {
		return false, nil
	}
	tables, listed := c.listed[name[0]]
	if !listed {
		if tables, err = c.client.Tables(ctx, name[0]); err != nil {
			return false, err
		}
		c.listed[name[0]] = tables
	}
	return !slices.ContainsFunc(tables, func(table string) bool { return strings.EqualFold(table, name[1]) }), nil
}
