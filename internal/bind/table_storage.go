package bind

import (
	"cmp"
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// The classes with which Hive keeps Parquet.
const (
	ParquetSerde        = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
	ParquetInputFormat  = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
	ParquetOutputFormat = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"
)

// Storage reads the clauses that say where and how files are kept.
func Storage(clauses syntax.Storage) catalog.Storage {
	where := catalog.Storage{Format: clauses.Format, Location: clauses.Location, Options: map[string]string{}}
	for _, option := range clauses.Options {
		if !strings.EqualFold(option.Key, "path") {
			where.Options[option.Key] = option.Value
		} else if clauses.Location == "" {
			where.Location = option.Value
		}
	}
	return where
}

// TableStorage is Storage for CREATE TABLE. The location is as written, and the format is empty if none is named.
func TableStorage(env Env, create *syntax.CreateTable) (catalog.Storage, error) {
	return newBinder(env).tableStorage(create)
}

func (b *binder) tableStorage(create *syntax.CreateTable) (where catalog.Storage, err error) {
	clauses := create.Storage
	if clauses.Options, err = mapAll(clauses.Options, b.tableOption); err != nil {
		return where, err
	}
	where = Storage(clauses)
	for _, option := range clauses.Options {
		if strings.EqualFold(option.Key, "path") && (option.Value == "" || option.Value != where.Location) {
			return where, b.errorf(option, "a table has one path, which is not empty: give LOCATION or the option path")
		}
	}
	if create.External && where.Location == "" {
		return where, b.errorf(create, "CREATE EXTERNAL TABLE needs a LOCATION")
	}
	if isHive(create) {
		err = b.hiveStorage(create, &where)
	}
	return where, err
}

func (b *binder) tableOption(option syntax.Option) (syntax.Option, error) {
	if option.Computed != nil {
		value, err := b.constant(option.Computed, "the option "+option.Key)
		if err == nil {
			value, err = b.fold(b.coerce(option, value, types.String))
		}
		if err != nil {
			return option, b.locate(option, err)
		} else if value.Value.Null {
			return option, b.errorf(option, "the option %s cannot be NULL", option.Key)
		}
		option.Value = value.Value.Str
	}
	return option, b.locate(option, CheckTableOption(option))
}

// CheckTableOption refuses a bad value for an option that is not its format's.
func CheckTableOption(option syntax.Option) (err error) {
	if strings.EqualFold(option.Key, overwriteOption) {
		_, err = new(conf.Default()).Set("spark.sql.sources."+overwriteOption, option.Value)
	}
	return err
}

func isHive(create *syntax.CreateTable) bool { return create.Hive != nil || create.Format == "hive" }

// hiveStorage accepts each of Hive's ways to say Parquet.
func (b *binder) hiveStorage(create *syntax.CreateTable, where *catalog.Storage) error {
	hive, format := *cmp.Or(create.Hive, &syntax.HiveFormat{}), where.Format
	if create.Hive == nil {
		format = ""
		maps.DeleteFunc(where.Options, func(key, value string) bool {
			if strings.EqualFold(key, "fileFormat") {
				format = strings.ToLower(value)
			}
			return strings.EqualFold(key, "fileFormat")
		})
	}
	spelledOut := hive == syntax.HiveFormat{Serde: ParquetSerde, Input: ParquetInputFormat, Output: ParquetOutputFormat}
	switch named := format == "parquet" || format == "parquetfile"; {
	case spelledOut, named && !hive.Delimited && cmp.Or(hive.Serde, ParquetSerde) == ParquetSerde:
		where.Format = "parquet"
		return nil
	case hive.Delimited:
		return b.errorf(create, "ROW FORMAT DELIMITED is not supported: write USING csv OPTIONS (sep '...'), or STORED AS PARQUET")
	case hive.Serde != "" && hive.Serde != ParquetSerde:
		return b.errorf(create, "the SerDe %s is not supported: of Hive's formats only STORED AS PARQUET is", hive.Serde)
	}
	return b.errorf(create, "STORED AS %s is not supported: of Hive's formats only STORED AS PARQUET is", cmp.Or(hive.Input, strings.ToUpper(format), "TEXTFILE"))
}
