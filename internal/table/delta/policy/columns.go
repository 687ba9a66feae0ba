package policy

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

// ChangeTypeColumn says what happened to a row of the change data feed.
const ChangeTypeColumn = "_change_type"

// needMapping are the characters that a name can have only if files know the column by another.
const needMapping = " ,;{}()\n\t="

func hasMember(metadata types.Metadata, start string) (found bool) {
	gjson.Parse(string(metadata)).ForEach(func(key, _ gjson.Result) bool {
		found = strings.HasPrefix(key.Str, start)
		return !found
	})
	return found
}

// CheckColumns refuses those that Delta would not give to a table of the protocol.
func (t Table) CheckColumns(p txlog.Protocol) error {
	if len(t.Columns) == 0 {
		return errors.New("a Delta table needs at least one column")
	}
	for _, column := range t.Columns {
		if t.Config.HasChangeFeed() && slices.Contains([]string{ChangeTypeColumn, "_commit_version", "_commit_timestamp"}, strings.ToLower(column.Name)) {
			return fmt.Errorf("the name of column `%s` is one that the change data feed takes for itself", column.Name)
		}
		if _, has := column.Metadata.Text(types.CurrentDefaultKey); has && !Supports(p, "allowColumnDefaults") {
			return diag.DeltaDefaultsNotEnabled.With().Errorf(
				"column `%s` has a DEFAULT, which needs the property '%sallowColumnDefaults' = 'supported'", column.Name, featurePrefix)
		}
	}
	return t.checkFields(t.Columns, "", false)
}

// checkFields takes those of a struct, whose path is empty or ends in a dot.
func (t Table) checkFields(fields []types.Field, path string, inList bool) error {
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		name, lower := path+f.Name, strings.ToLower(f.Name)
		switch {
		case seen[lower]:
			return diag.ColumnAlreadyExists.With(name).Errorf("two columns are named `%s`, and Delta does not tell names apart by their case", name)
		case strings.ContainsAny(f.Name, needMapping) && !t.Config.MapsColumns():
			return diag.DeltaInvalidCharactersInNames.With(name).Errorf(
				"the name `%s` has one of %q: rename the column, or set the property '%s' = 'name'", name, needMapping, MappingMode)
		case f.NotNull && inList:
			return fmt.Errorf("`%s` is inside an array or a map, where Delta does not support NOT NULL", name)
		}
		seen[lower] = true
		if err := t.checkType(f.Type, name, inList); err != nil {
			return err
		}
	}
	return nil
}

func (t Table) checkType(of types.Type, name string, inList bool) error {
	if of.Kind == types.KindStruct {
		return t.checkFields(of.Fields, name+".", inList)
	}
	for _, part := range of.Fields {
		if err := t.checkType(part.Type, name+"."+part.Name, true); err != nil {
			return err
		}
	}
	return nil
}
