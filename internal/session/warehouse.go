package session

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// warehouseKey is one of Spark's static settings: it counts only when a session starts.
const warehouseKey = "spark.sql.warehouse.dir"

// warehouseFolder returns the folder that the options name, or nothing. A cluster reads the setting itself.
func (o *Options) warehouseFolder() (string, error) {
	if o.Backend != nil {
		if o.Warehouse != "" {
			return "", errors.New("a warehouse cannot be used with a remote Spark, which has its own catalog: leave out --warehouse, or --remote and $SPARK_REMOTE")
		}
		return "", nil
	}
	set := ""
	for _, setting := range o.Settings {
		if setting.Key == warehouseKey {
			set = setting.Value
		}
	}
	switch {
	case o.Warehouse == "":
		return set, nil
	case set != "" && storage.Absolute(set) != storage.Absolute(o.Warehouse):
		return "", fmt.Errorf("the warehouse is %s, but %s is %s: give one of them", o.Warehouse, warehouseKey, set)
	}
	return o.Warehouse, nil
}

func (s *Session) openWarehouse() (*warehouse.Warehouse, error) {
	folder, err := s.options.warehouseFolder()
	if err != nil {
		return nil, err
	}
	options := warehouse.Options{Store: s.store, Memory: s.scanMemory(), Warn: s.options.Warn}
	if folder != "" {
		return warehouse.Open(folder, options)
	}
	options.OnFirstUse = func() {
		s.options.Note("tables, views and functions last only until the process ends; --warehouse DIR keeps them")
	}
	return warehouse.NewTemporary(options), nil
}

// warehouseSetting is the value of warehouseKey, as Spark spells it.
func (s *Session) warehouseSetting() string { return "file:" + filepath.ToSlash(s.warehouse.Root()) }

// checkChangeable refuses SET and RESET of warehouseKey.
func checkChangeable(key string, pos diag.Pos) error {
	if key != warehouseKey {
		return nil
	}
	return diag.CannotModifyStaticConfig.With(key).At(pos, "%s cannot be changed once a session has started: give --warehouse instead", key)
}
