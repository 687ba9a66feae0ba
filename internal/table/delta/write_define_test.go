package delta_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func (d *desk) protocol() string {
	p := d.state().Protocol
	return fmt.Sprint(p.MinReaderVersion, p.MinWriterVersion, p.ReaderFeatures, p.WriterFeatures)
}

func (d *desk) redefine(change func(*catalog.Definition)) error {
	s := d.open()
	definition := s.Definition()
	change(&definition)
	return s.Redefine(d.Context(), definition, catalog.Operation{Name: "CHANGE COLUMN"})
}

func (d *desk) set(key, value string) error {
	return d.redefine(func(to *catalog.Definition) { to.Properties[key] = value })
}

func TestANewTableHasTheLowestProtocol(t *testing.T) {
	for _, test := range []struct{ schema, properties, want string }{
		{"k INT NOT NULL", "delta.APPENDONLY=true delta.feature.invariants=supported", "1 2 [] []"},
		{"k INT", "delta.enableChangeDataFeed=true", "1 4 [] []"},
		{"`a b` INT", "delta.columnMapping.mode=name", "2 5 [] []"},
		{"k INT", "delta.minReaderVersion=2", "2 5 [] []"},
		{"k INT", "delta.minWriterVersion=3", "1 3 [] []"},
		{"k INT", "delta.minReaderVersion=3 delta.minWriterVersion=7", "3 7 [] [appendOnly invariants]"},
		{"k ARRAY<TIMESTAMP_NTZ>", "", "3 7 [timestampNtz] [timestampNtz appendOnly invariants]"},
		{"k INT", "delta.enableInCommitTimestamps=true delta.columnMapping.mode=id", "2 7 [] [columnMapping inCommitTimestamp appendOnly invariants]"},
		{"k INT", "delta.enableDeletionVectors=true delta.columnMapping.mode=id", "3 7 [columnMapping deletionVectors] [columnMapping deletionVectors appendOnly invariants]"},
		{"k INT", "delta.feature.domainmetadata=supported", "1 7 [] [domainMetadata appendOnly invariants]"},
	} {
		d := newDesk(t)
		if d.ok(d.define(d.definition(test.schema, "", test.properties), nil, "")); d.protocol() != test.want {
			t.Errorf("%s with %s: got %s, want %s", test.schema, test.properties, d.protocol(), test.want)
		}
	}
}

func TestARefusedDefinitionMakesNothing(t *testing.T) {
	for _, test := range []struct{ schema, partitionBy, properties, words string }{
		{"k INT", "", "delta.nonsense=1", "DELTA_UNKNOWN_CONFIGURATION"},
		{"k INT", "", "delta.appendOnly=maybe", "one of true, false"},
		{"k INT", "", "delta.checkpointInterval=0", "at least 1"},
		{"k INT", "", "delta.deletedFileRetentionDuration=1_month", "without months"},
		{"k INT", "", "delta.columnMapping.maxColumnId=7", "DELTA_CANNOT_MODIFY_TABLE_PROPERTY"},
		{"k INT", "", "delta.constraints.c=k>0", "ADD CONSTRAINT"},
		{"k INT", "", "delta.enableRowTracking=true", "lacks: rowTracking"},
		{"k INT", "", "delta.enableIcebergCompatV2=true", "lacks: icebergCompatV2"},
		{"k INT", "", "delta.feature.clustering=supported", "lacks: clustering"},
		{"k INT", "", "delta.universalFormat.enabledFormats=hudi", "other formats"},
		{"k INT, p INT", "p", "delta.dataSkippingStatsColumns=p", "names `p`"},
		{"`_change_type` INT", "", "delta.enableChangeDataFeed=true", "change data feed"},
		{"s STRUCT<`a b`: INT>", "", "", "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES"},
		{"k INT, K INT", "", "", "COLUMN_ALREADY_EXISTS"},
		{"k INTERVAL DAY", "", "", "does not support"},
		{"k INT, v VOID", "", "", "void"},
		{"k ARRAY<STRUCT<a: INT NOT NULL>>", "", "", "NOT NULL"},
		{"k INT", "k", "", "every column"},
		{"k INT", "p", "", "no column `p`"},
		{"k INT, p ARRAY<INT>", "p", "", "INVALID_PARTITION_COLUMN_DATA_TYPE"},
	} {
		d := newDesk(t)
		d.refusesWholly(test.words, func() error { return d.define(d.definition(test.schema, test.partitionBy, test.properties), nil, "") })
	}
	d := newDesk(t)
	strict := d.definition("k INT, p STRING NOT NULL", "p", "")
	d.refusesWholly("an empty value there is NULL", func() error { return d.define(strict, nil, "1,a 2,") })
	d.ok(os.MkdirAll(d.spec.Path+"/other", 0o700))
	d.refusesWholly("is not empty", func() error { return d.define(strict, nil, "") })
	inner := deskAt(t, newDesk(t).keyed("", "").spec.Path+"/inner")
	inner.refusesWholly("is a Delta table", func() error { return inner.define(strict, nil, "") })
}

func TestATableThatNeedsMoreOfAWriterIsRefused(t *testing.T) {
	for _, test := range []struct{ protocol, columnMetadata, words string }{
		{`"minWriterVersion":6`, `{"comment":"\"delta.identity.start"}`, ""},
		{`"minWriterVersion":7,"writerFeatures":["generatedColumns","identityColumns","icebergCompatV2"]`, `{}`, ""},
		{`"minWriterVersion":4`, `{"delta.generationExpression":"1"}`, "lacks: generatedColumns"},
		{`"minWriterVersion":6`, `{"delta.identity.start":1}`, "lacks: identityColumns"},
		{`"minWriterVersion":7,"writerFeatures":["rowTracking","domainMetadata","future"]`, `{}`, "lacks: rowTracking, future"},
		{`"minWriterVersion":8`, `{}`, "writer version 8"},
	} {
		d := newDesk(t).keyed("", "1,a")
		metadata := d.state().Metadata
		metadata.SchemaString = strings.Replace(metadata.SchemaString, "{}", test.columnMetadata, 1)
		text, err := json.Marshal(txlog.Action{Metadata: &metadata})
		d.ok(err)
		if d.plant(`{"protocol":{"minReaderVersion":1,` + test.protocol + "}}\n" + string(text)); test.words == "" {
			d.edit("1>2,a")
			d.holds(2, "2,a")
			continue
		}
		_, err = d.open().Target(catalog.Operation{Name: "WRITE"})
		d.refuses(err, test.words)
		d.refusesWholly(test.words, func() error { return d.set("owner", "me") })
	}
}

func TestRefusedOptionsAndRemovals(t *testing.T) {
	d := newDesk(t).keyed("delta.appendOnly=true", "1,a")
	for options, words := range map[string]string{
		"mergeSchema=true": "option mergeSchema", "dataChange=false": "option dataChange", "header=true": "option header", "compression=lzo": `"lzo"`,
		"txnAppId=a": "together", "txnAppId=a txnVersion=x": "txnVersion", "maxRecordsPerFile=x": "maxRecordsPerFile",
	} {
		d.refusesWholly(words, func() error { return d.write(d.open(), catalog.Append, options, "2,a") })
	}
	for _, removal := range []string{"overwrite 2,a", "overwrite-partitions 2,a", "replace 2,a", "merge +2,b -1", "unread"} {
		d.refusesWholly("DELTA_CANNOT_MODIFY_APPEND_ONLY", func() error { return d.act(d.open(), removal) })
	}
	d.edit("+2,a")
	d.holds(1, "1,a 2,a")
}

func TestRedefinition(t *testing.T) {
	d := newDesk(t).keyed("", "1,a")
	for words, change := range map[string]func(*catalog.Definition){
		"dropping or renaming column `k`": func(to *catalog.Definition) { to.Columns[0].Name = "key" },
		"from int to bigint":              func(to *catalog.Definition) { to.Columns[0].Type = types.Int64 },
		"adding NOT NULL":                 func(to *catalog.Definition) { to.Columns[0].NotNull = true },
		"partitioning":                    func(to *catalog.Definition) { to.PartitionBy = nil },
		"from none to id":                 func(to *catalog.Definition) { to.Properties["delta.columnMapping.mode"] = "id" },
		"allowColumnDefaults":             func(to *catalog.Definition) { to.Columns[0].Metadata = `{"CURRENT_DEFAULT":"1"}` },
		"the new column `n`": func(to *catalog.Definition) {
			to.Columns = append(to.Columns, types.Field{Name: "n", Type: types.Int32, NotNull: true})
		},
	} {
		d.refusesWholly(words, func() error { return d.redefine(change) })
	}
	d.ok(d.set("delta.columnMapping.mode", "name"))
	d.ok(d.redefine(func(to *catalog.Definition) {
		to.Columns = slices.Insert(to.Columns, 1, types.Field{Name: "a b", Type: types.Int32})
		to.Checks, to.Comment = []catalog.Check{{Name: "Small", Condition: "k < 9"}}, "noted"
	}))
	d.insert("2,7,b")
	d.ok(d.set("delta.enableInCommitTimestamps", "true"))
	d.ok(d.set("owner", "me"))
	d.holds(5, "1,NULL,a 2,7,b")
	want := settingsIn(fmt.Sprint(`delta.columnMapping.mode=name delta.columnMapping.maxColumnId=3 delta.constraints.small=k_<_9 owner=me
		delta.enableInCommitTimestamps=true delta.inCommitTimestampEnablementVersion=4 delta.inCommitTimestampEnablementTimestamp=`, *d.commit(4)[0].CommitInfo.InCommitTimestamp))
	if got := d.state().Metadata; !reflect.DeepEqual(map[string]string(got.Configuration), want) || got.Description != "noted" {
		t.Errorf("the metadata is %+v", got)
	}
	if want := "2 7 [] [inCommitTimestamp appendOnly invariants checkConstraints changeDataFeed generatedColumns columnMapping]"; d.protocol() != want {
		t.Errorf("the protocol is %s, want %s", d.protocol(), want)
	}
}

func TestACheckpointHoldsTheWholeState(t *testing.T) {
	for _, properties := range []string{"", "delta.checkpointPolicy=v2", "delta.checkpoint.writeStatsAsJson=false delta.columnMapping.mode=name"} {
		d := newDesk(t).keyed("delta.checkpointInterval=4 delta.feature.domainMetadata=supported "+properties, "1,a 2,a 3,NULL")
		d.plant(`{"domainMetadata":{"domain":"app","configuration":"{}","removed":false}}` + "\n" + `{"remove":{"path":"old","deletionTimestamp":5,"dataChange":true}}`)
		d.edit("-1")
		d.ok(d.act(d.open(), "once a"))
		d.insert("4,b")
		got := d.state()
		d.ok(os.Rename(d.log().Path(txlog.CheckpointName(4)), d.spec.Path+"/aside"))
		want := d.state()
		d.ok(os.Rename(d.spec.Path+"/aside", d.log().Path(txlog.CheckpointName(4))))
		want.Checkpoint, want.Tombstones = 4, slices.DeleteFunc(want.Tombstones, func(r *txlog.Remove) bool { return r.Path == "old" })
		if spellState(got) != spellState(want) || len(got.Tombstones) != 1 || len(got.Txns) != 1 || len(got.Domains) != 1 {
			t.Errorf("with %q the checkpoint has\n%s\nand the commits have\n%s", properties, spellState(got), spellState(want))
		}
		for version := range int64(5) {
			d.ok(os.Remove(d.log().Path(txlog.CommitName(version))))
		}
		d.insert("5,b")
		d.holds(5, "2,a 3,NULL 4,b 5,b 9,z")
	}
}

// spellState leaves out dataChange, which a checkpoint does not keep.
func spellState(state *txlog.State) string {
	text, _ := json.Marshal(state)
	return strings.ReplaceAll(string(text), `"dataChange":true`, `"dataChange":false`)
}

func TestAFailedCheckpointIsAWarning(t *testing.T) {
	d := newDesk(t).keyed("delta.checkpointInterval=1", "")
	d.spec.Store.Fault = func(op storage.Op, path string) error {
		if op == storage.OpCreate && strings.Contains(path, ".checkpoint.") {
			return os.ErrPermission
		}
		return nil
	}
	d.insert("1,a")
	if d.holds(1, "1,a"); len(d.warnings) != 1 || !strings.Contains(d.warnings[0], "its checkpoint failed") {
		t.Errorf("the warnings are %q", d.warnings)
	}
}
