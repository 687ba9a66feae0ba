package delta

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// Members of a field's metadata.
const (
	typeChangesKey = "delta.typeChanges"
	collationsKey  = "__COLLATIONS"
)

// layout is what a table's metadata says of its columns.
type layout struct {
	// declared has the columns with all their metadata, and physical the same ones as files know them. Neither has void fields.
	declared, physical []types.Field
	// partitions has the positions of the partition columns, in the order of their folders.
	partitions []int
	mapping    mapping
}

func layoutOf(state *txlog.State) (l layout, err error) {
	if provider := state.Metadata.Format.Provider; provider != "" && !strings.EqualFold(provider, "parquet") {
		return l, fmt.Errorf("its files are %s, and only Parquet is supported", provider)
	}
	if l.declared, err = txlog.ParseSchema(state.Metadata.SchemaString); err != nil {
		return l, err
	}
	if l.declared = withoutVoid(l.declared); len(l.declared) == 0 {
		return l, errors.New("it has no columns")
	}
	if err := checkFields(l.declared); err != nil {
		return l, err
	}
	if l.mapping, err = mappingOf(state, l.declared); err != nil {
		return l, err
	}
	for _, name := range state.Metadata.PartitionColumns {
		column := slices.IndexFunc(l.declared, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
		if column < 0 {
			return l, fmt.Errorf("it is partitioned by %s, which is not among its columns", name)
		}
		l.partitions = append(l.partitions, column)
	}
	l.physical, err = l.mapping.physical(l.declared)
	return l, err
}

// withoutVoid drops the fields that can hold only NULL, as the protocol advises and Spark does.
func withoutVoid(fields []types.Field) []types.Field {
	fields = slices.DeleteFunc(fields, func(f types.Field) bool { return f.Type.Kind == types.KindNull })
	for i, f := range fields {
		if f.Type.Kind == types.KindStruct {
			fields[i].Type.Fields = withoutVoid(f.Type.Fields)
		}
	}
	return fields
}

// checkFields refuses what a schema says, at any depth, that Tenon could not honour.
func checkFields(fields []types.Field) error {
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		name := strings.ToLower(f.Name)
		if seen[name] {
			return fmt.Errorf("two of its columns are named %s", f.Name)
		}
		seen[name] = true
		if err := errors.Join(checkCollations(f), checkTypeChanges(f), checkFields(f.Type.Fields)); err != nil {
			return err
		}
	}
	return nil
}

func checkCollations(f types.Field) error {
	for _, collation := range member(f.Metadata, collationsKey).Get("@values").Array() {
		if collation.Str != "" && !strings.HasSuffix(strings.ToUpper(collation.Str), "UTF8_BINARY") {
			return fmt.Errorf("column %s has the collation %s, which is not supported", f.Name, collation.Str)
		}
	}
	return nil
}

func checkTypeChanges(f types.Field) error {
	changes := member(f.Metadata, typeChangesKey)
	if changes.Type == gjson.String {
		changes = gjson.Parse(changes.Str)
	}
	for _, change := range changes.Array() {
		fromName, toName := change.Get("fromType").String(), change.Get("toType").String()
		from, fromErr := txlog.TypeNamed(fromName)
		to, toErr := txlog.TypeNamed(toName)
		if fromErr != nil || toErr != nil || !widens(from, to) {
			return diag.DeltaUnsupportedTypeChange.With(f.Name, fromName, toName).Errorf(
				"column %s was changed from %s to %s, which is no widening that Tenon knows", f.Name, fromName, toName)
		}
	}
	return nil
}

// widens reports whether the protocol lets a column's type change so.
func widens(from, to types.Type) bool {
	isSmall := from.IsIntegral() && from.Kind != types.KindInt64
	switch {
	case to.IsIntegral():
		return from.IsIntegral() && from.Kind <= to.Kind
	case to.Kind == types.KindFloat64:
		return isSmall || from.IsFloating()
	case to.Kind != types.KindDecimal:
		return from.Kind == to.Kind || from.Kind == types.KindDate && to.Kind == types.KindTimestampNTZ
	case isSmall:
		from = types.Decimal(10, 0)
	case from.IsIntegral():
		from = types.Decimal(20, 0)
	}
	return from.Kind == types.KindDecimal && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
}

// public returns fields without the metadata that is Delta's own, at any depth.
func public(fields []types.Field) []types.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		fields[i].Type.Fields = public(f.Type.Fields)
		var kept []string
		gjson.Parse(string(f.Metadata)).ForEach(func(key, value gjson.Result) bool {
			if key.Str != "" && !strings.HasPrefix(key.Str, "delta.") && !strings.HasPrefix(key.Str, "parquet.field.") {
				kept = append(kept, key.Raw+":"+value.Raw)
			}
			return true
		})
		if f.Metadata != "" {
			fields[i].Metadata = types.JSONMetadata([]byte("{" + strings.Join(kept, ",") + "}"))
		}
	}
	return fields
}
