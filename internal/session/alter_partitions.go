package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// specBinder is bind.PartitionSpec or bind.WholePartitionSpec.
type specBinder func(bind.Env, *catalog.Table, *syntax.PartitionSpec) (catalog.PartitionSpec, error)

func (a alteration) spec(ctx context.Context, clause *syntax.PartitionSpec, binder specBinder) (catalog.PartitionSpec, error) {
	if clause != nil && a.seen.PartitionColumns == 0 {
		return nil, diag.At(clause.Pos(), "%s is not partitioned", a.tree.Name)
	}
	return binder(a.Env(ctx), a.seen, clause)
}

func spelledSpec(t *catalog.Table, spec catalog.PartitionSpec) string {
	var pairs []string
	for i, column := range t.PartitionFields() {
		if spec[i] != "" {
			pairs = append(pairs, syntax.QuoteName(column.Name)+" = "+spec[i])
		}
	}
	return "PARTITION (" + strings.Join(pairs, ", ") + ")"
}

func noPartition(t *catalog.Table, spec catalog.PartitionSpec) error {
	return diag.PartitionsNotFound.With(spelledSpec(t, spec), diag.Parts(t.Name)).Errorf("%s has no %s", t.Name, spelledSpec(t, spec))
}

func (a alteration) partitionExists(spec catalog.PartitionSpec) error {
	return diag.PartitionsAlreadyExist.With(spelledSpec(a.seen, spec), diag.Parts(a.seen.Name)).Errorf("%s has a %s already", a.tree.Name, spelledSpec(a.seen, spec))
}

func (a alteration) truncate(ctx context.Context, truncate *syntax.Truncate) (tableEdit, error) {
	spec, err := a.spec(ctx, truncate.Partition, bind.PartitionSpec)
	return func(c *warehouse.Change, t *catalog.Table) error {
		if t.Kind != catalog.KindManaged {
			return fmt.Errorf("%s is an external table, so TRUNCATE may not delete its files", a.tree.Name)
		} else if spec.IsWhole() && t.Matching(spec) == nil {
			return noPartition(a.seen, spec)
		}
		t.Analysis, t.OrderVaries = nil, t.OrderVaries && spec != nil
		return c.Truncate(ctx, t, spec)
	}, err
}

func (a alteration) addPartitions(ctx context.Context, add *syntax.AddPartitions) (tableEdit, error) {
	partitions := make([]catalog.Partition, len(add.Partitions))
	for i, written := range add.Partitions {
		values, err := a.spec(ctx, written.Spec, bind.WholePartitionSpec)
		if err == nil {
			partitions[i], err = warehouse.NewPartition(a.seen, values)
		}
		if err != nil {
			return nil, err
		}
	}
	return func(c *warehouse.Change, t *catalog.Table) (err error) {
		var located []catalog.Partition
		for i, p := range partitions {
			if _, found := t.FindPartition(p.Values); found && !add.IfNotExists {
				return a.partitionExists(p.Values)
			}
			if written := add.Partitions[i].Location; written != "" {
				if partitions[i], err = warehouse.Relocated(t, p, written); err != nil {
					return err
				}
				located = append(located, partitions[i])
			}
		}
		if t.Analysis, err = a.sizeWithPartitions(ctx, t, located); err != nil {
			return err
		}
		return c.AddPartitions(ctx, t, partitions)
	}, nil
}

func (a alteration) dropPartitions(ctx context.Context, drop *syntax.DropPartitions) (_ tableEdit, err error) {
	specs := make([]catalog.PartitionSpec, len(drop.Specs))
	for i, clause := range drop.Specs {
		if specs[i], err = a.spec(ctx, clause, bind.PartitionSpec); err != nil {
			return nil, err
		}
	}
	return func(c *warehouse.Change, t *catalog.Table) error {
		var picked []catalog.Partition
		for _, spec := range specs {
			matching := t.Matching(spec)
			if picked = append(picked, matching...); matching == nil && !drop.IfExists {
				return noPartition(a.seen, spec)
			}
		}
		t.Analysis = nil
		return c.DropPartitions(ctx, t, catalog.Among(picked))
	}, nil
}

func (a alteration) renamePartition(ctx context.Context, rename *syntax.RenamePartition) (tableEdit, error) {
	from, err := a.spec(ctx, rename.From, bind.WholePartitionSpec)
	if err != nil {
		return nil, err
	}
	to, err := a.spec(ctx, rename.To, bind.WholePartitionSpec)
	return func(c *warehouse.Change, t *catalog.Table) error {
		at, found := t.FindPartition(from)
		if !found {
			return noPartition(a.seen, from)
		} else if _, taken := t.FindPartition(to); taken {
			return a.partitionExists(to)
		}
		return c.RenamePartition(ctx, t, at, to)
	}, err
}

func (a alteration) setPartitionLocation(ctx context.Context, set *syntax.SetLocation) (tableEdit, error) {
	values, err := a.spec(ctx, set.Partition, bind.WholePartitionSpec)
	return func(_ *warehouse.Change, t *catalog.Table) (err error) {
		at, found := t.FindPartition(values)
		if !found {
			return noPartition(a.seen, values)
		}
		t.Analysis, t.Partitions = nil, slices.Clone(t.Partitions)
		t.Partitions[at], err = warehouse.Relocated(t, t.Partitions[at], set.Location)
		return err
	}, err
}

// repair keeps the table's statistics, as Spark does.
func (a alteration) repair(ctx context.Context, repair *syntax.Repair) (_ tableEdit, err error) {
	if operation := strings.Replace(a.tree.Operation, " ...", "", 1); a.seen.PartitionColumns == 0 {
		return nil, diag.NotAPartitionedTable.With(operation, fullName(a.seen)).At(a.tree.Name.Pos(), "%s is not partitioned", a.tree.Name)
	}
	var found, gone []catalog.Partition
	if repair.Add {
		found, err = a.warehouse().RecoverPartitions(ctx, a.seen, a.Settings())
	}
	if repair.Drop && err == nil {
		gone, err = a.warehouse().PartitionsWithoutFolders(ctx, a.seen)
	}
	return func(_ *warehouse.Change, t *catalog.Table) error {
		if t.Revision != a.seen.Revision {
			return fmt.Errorf("the table %s changed while its folders were listed: run the statement again", t.Name)
		}
		t.Partitions = slices.DeleteFunc(slices.Clone(t.Partitions), catalog.Among(gone))
		t.AddPartitions(found)
		return nil
	}, err
}
