package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/filestats"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// Create makes a table, or with a previous version replaces its definition and all its rows in one commit.
// A writer that gets no rows makes an empty table.
func Create(spec source.Spec, settings *conf.Settings, definition catalog.Definition, previous *Snapshot, op catalog.Operation) (catalog.Target, error) {
	log := logOf(spec, settings)
	state := txlog.State{
		Protocol: txlog.Protocol{MinReaderVersion: 1, MinWriterVersion: 2},
		Metadata: txlog.Metadata{ID: uuid.NewString(), Format: txlog.Format{Provider: "parquet"}, CreatedTime: new(time.Now().UnixMilli())},
	}
	if op.Edits {
		return nil, refusal(log, errors.New("an edit cannot define it too"))
	} else if previous != nil {
		if err := previous.checkReplaceable(); err != nil {
			return nil, refusal(log, err)
		}
		state.Protocol, state.Metadata = previous.state.Protocol, previous.state.Metadata
	}
	next, err := define(spec, log, state, definition, nil)
	if err != nil {
		return nil, refusal(log, err)
	}
	return newTarget(previous, next, op)
}

// checkReplaceable passes over what only the old columns need.
func (s *Snapshot) checkReplaceable() error {
	bare := *s
	bare.declared = nil
	if err := bare.checkWritable(); err != nil {
		return err
	}
	return s.checkRemovable()
}

// Redefine commits new properties, checks, comments or added columns, and refuses by name what it cannot do.
// The caller has held the rows to any new check.
func (s *Snapshot) Redefine(ctx context.Context, definition catalog.Definition, op catalog.Operation) error {
	if err := s.checkWritable(); err != nil {
		return refusal(s.log, err)
	}
	old := s.Definition()
	if !slices.EqualFunc(definition.PartitionBy, old.PartitionBy, strings.EqualFold) {
		return refusal(s.log, errors.New("its partitioning can change only if the table is replaced"))
	}
	next, err := define(s.spec, s.log, txlog.State{Protocol: s.state.Protocol, Metadata: s.state.Metadata}, definition, s)
	if err != nil {
		return refusal(s.log, err)
	}
	t := &target{base: s, next: next, op: op}
	if t.writeOptions, err = next.readOptions(op.Options); err != nil {
		return refusal(s.log, err)
	}
	txn, err := t.beginTransaction(ctx)
	if err != nil {
		return err
	}
	if done, err := txn.wasDone(ctx); done || err != nil {
		return err
	}
	txn.readAll = slices.ContainsFunc(definition.Checks, func(check catalog.Check) bool { return !slices.Contains(old.Checks, check) })
	return txn.commit(ctx)
}

// define returns a table without files: the state's, under a definition. If its rows are to stay, they are those of kept.
func define(spec source.Spec, log *txlog.Log, state txlog.State, definition catalog.Definition, kept *Snapshot) (*Snapshot, error) {
	config, asked, err := policy.Configure(definition.Properties, policy.Config(state.Metadata.Configuration))
	if err != nil {
		return nil, err
	}
	table := policy.Table{Config: config}
	if table.Columns, err = defineColumns(definition.Columns, config, kept); err != nil {
		return nil, err
	}
	if err := addChecks(config, definition.Checks, table.Columns); err != nil {
		return nil, err
	}
	state.Protocol = table.Protocol(state.Protocol, asked)
	if err := cmp.Or(checkNoVoid(table.Columns), table.CheckColumns(state.Protocol)); err != nil {
		return nil, err
	}
	m := &state.Metadata
	m.Description, m.Configuration = definition.Comment, txlog.Properties(config)
	if m.PartitionColumns, err = partitionColumns(table.Columns, definition.PartitionBy); err != nil {
		return nil, err
	}
	if m.SchemaString, err = txlog.FormatSchema(table.Columns); err != nil {
		return nil, err
	}
	next, err := newSnapshot(spec, log, &state)
	if err != nil {
		return nil, err
	}
	if kept == nil || kept.config()[policy.StatsColumns] != config[policy.StatsColumns] {
		err = filestats.CheckNames(config, fieldsAt(next.declared, next.dataColumns()))
	}
	return next, cmp.Or(err, next.checkWritable())
}

func defineColumns(given []types.Field, config policy.Config, kept *Snapshot) ([]types.Field, error) {
	d := definer{maps: config.MapsColumns(), lastID: config.Int(policy.MaxColumnID, 0, 0), keepsRows: kept != nil}
	var old []types.Field
	if kept != nil {
		mode := unmapped
		if d.maps {
			mode = mapping(strings.ToLower(config[policy.MappingMode]))
		}
		if mode != kept.mapping && (kept.mapping != unmapped || mode != mapsByName) {
			return nil, fmt.Errorf("%s cannot change from %s to %s", policy.MappingMode, kept.mapping, mode)
		}
		old, d.startsMapping, d.lastID = kept.declared, mode != kept.mapping, max(d.lastID, highestID(kept.physical))
	}
	columns, err := d.fields(given, old, "")
	if d.maps {
		config[policy.MaxColumnID] = strconv.Itoa(d.lastID)
	}
	return columns, err
}

func highestID(fields []types.Field) (highest int) {
	for _, f := range fields {
		highest = max(highest, int(f.ID.Number), highestID(f.Type.Fields))
	}
	return highest
}

// addChecks leaves out those that a column's own metadata holds.
func addChecks(config policy.Config, checks []catalog.Check, columns []types.Field) error {
	invariants := invariantsOf(columns)
	for _, check := range checks {
		key := policy.ConstraintPrefix + strings.ToLower(check.Name)
		if slices.Contains(invariants, check) {
			continue
		} else if _, taken := config[key]; taken {
			return fmt.Errorf("it has a constraint named %s already", check.Name)
		}
		config[key] = check.Condition
	}
	return nil
}

func partitionColumns(columns []types.Field, names []string) (spelled []string, err error) {
	for _, name := range names {
		at := slices.IndexFunc(columns, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
		if at < 0 {
			return nil, fmt.Errorf("it has no column `%s` to be partitioned by", name)
		}
		spelled = append(spelled, columns[at].Name)
	}
	return spelled, nil
}
