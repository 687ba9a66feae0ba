package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/lake"
)

// adopt names a Delta table that exists, if the statement says nothing else of it than its log does.
func (d deltaCreation) adopt(ctx context.Context, version *delta.Snapshot) error {
	logged, given, existing := version.Definition(), comparableProperties(editable(d.Properties)), comparableProperties(version.ShownProperties())
	for _, check := range d.Checks {
		given[bind.CheckProperty+check.Name] = check.Condition
	}
	switch difference := columnDifference(d.Columns, logged.Columns, true); {
	case d.Columns != nil && difference != "":
		return diag.DeltaDifferentSchema.With(d.location, types.Struct(d.Columns...), types.Struct(logged.Columns...), difference).Errorf(
			"the columns are not those of the Delta table in %s: %s; leave them out to take the log's", d.location, difference)
	case d.Columns != nil && !slices.Equal(d.PartitionBy, logged.PartitionBy):
		return diag.DeltaDifferentPartitioning.With(d.location, jsonText(d.PartitionBy), jsonText(logged.PartitionBy)).Errorf(
			"the Delta table in %s is partitioned by (%s), and not by (%s)", d.location, strings.Join(logged.PartitionBy, ", "), strings.Join(d.PartitionBy, ", "))
	case len(d.Properties)+len(d.Checks) > 0 && !maps.Equal(given, existing):
		return diag.DeltaDifferentProperties.With(d.location, jsonText(given), jsonText(existing)).Errorf(
			"the Delta table in %s has the properties %s, and not %s: leave them out, and change them with ALTER TABLE", d.location, jsonText(existing), jsonText(given))
	}
	if d.Comment != "" && d.Comment != logged.Comment {
		d.warnAt(d.tree.Pos(), "as in Spark, a Delta table that exists keeps the comment in its log: change it with COMMENT ON TABLE")
	}
	return d.giveName(ctx, d.described())
}

// comparableProperties leaves out the properties that Delta itself keeps up, or turns into the protocol.
func comparableProperties(all map[string]string) map[string]string {
	maps.DeleteFunc(all, func(key, _ string) bool { return policy.IsKept(key) || policy.IsOfProtocol(key) })
	return all
}

// columnDifference words the first way in which declared columns differ from a log's, in any order, or returns "".
func columnDifference(declared, logged []types.Field, withNotNull bool) string {
	for _, column := range logged {
		at := slices.IndexFunc(declared, func(f types.Field) bool { return f.Name == column.Name })
		switch {
		case at < 0:
			return fmt.Sprintf("%s is missing", column.Name)
		case declared[at].Type.String() != column.Type.String():
			return fmt.Sprintf("%s is %s there, and not %s", column.Name, column.Type, declared[at].Type)
		case withNotNull && declared[at].NotNull != column.NotNull:
			return fmt.Sprintf("%s is NOT NULL in only one of them", column.Name)
		}
	}
	for _, column := range declared {
		if !slices.Contains(types.Names(logged), column.Name) {
			return fmt.Sprintf("%s is not there", column.Name)
		}
	}
	return ""
}

// icebergTable names a table that exists.
func (c creation) icebergTable(ctx context.Context) error {
	switch tree := c.tree; {
	case tree.Query != nil:
		return errWritesIceberg("CREATE TABLE AS")
	case tree.Like != nil:
		return errWritesIceberg("CREATE TABLE LIKE")
	case c.kind == catalog.KindManaged:
		return errWritesIceberg("CREATE TABLE without a LOCATION")
	case !tree.Collation.IsBinary():
		return errors.New("DEFAULT COLLATION is not supported for an Iceberg table")
	case tree.PartitionedBy != nil, tree.Buckets != nil, tree.ClusterBy != nil, tree.Properties != nil, tree.Defaults != nil:
		return errors.New("an Iceberg table has the partitioning, the properties and the defaults in its metadata, and writing Iceberg is not supported: leave them out")
	}
	where, err := bind.TableStorage(c.Env(ctx), c.tree)
	if err != nil {
		return err
	}
	where.Format = catalog.Iceberg
	t := c.placed(catalog.Table{Storage: where, Stored: catalog.Stored{Comment: c.tree.Comment}})
	rows, err := lake.Open(ctx, c.warehouse().SpecOf(t.Storage), c.Settings())
	if err != nil {
		return err
	}
	if difference := columnDifference(c.tree.Schema, rows.Schema(), false); c.tree.Schema != nil && difference != "" {
		return fmt.Errorf("the columns are not those of the Iceberg table in %s: %s; leave them out to take its own", c.location, difference)
	}
	return c.giveName(ctx, t)
}
