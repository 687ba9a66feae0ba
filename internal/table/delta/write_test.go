package delta_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/source"
)

func TestWriteModes(t *testing.T) {
	d := newDesk(t).keyed("", "1,a 2,b 3,NULL")
	d.insert("4,a 5,c")
	d.holds(1, "1,a 2,b 3,NULL 4,a 5,c")
	d.ok(d.write(d.open(), catalog.OverwritePartitions, "", "6,a 7,"))
	d.holds(2, "2,b 5,c 6,a 7,NULL")
	d.ok(d.write(d.open(), catalog.Overwrite, "maxRecordsPerFile=2 compression=zstd userMetadata=mine", "1,%/: 2,%/: 3,%/:"))
	d.holds(3, "1,%/: 2,%/: 3,%/:")
	if files := d.state().Files; len(files) != 2 || !strings.HasPrefix(files[0].Path, "p=%2525%252F%253A/") || !strings.HasSuffix(files[0].Path, ".zstd.parquet") {
		t.Errorf("there are %d files, and the first is %s", len(files), files[0].Path)
	}
	if info := d.commit(3)[0].CommitInfo; info.UserMetadata != "mine" || *info.ReadVersion != 2 || *info.IsBlindAppend || !*d.commit(1)[0].CommitInfo.IsBlindAppend {
		t.Errorf("the overwrite is recorded as %+v", info)
	}
	d.ok(d.define(d.definition("n BIGINT", "", ""), d.open(), "9"))
	d.holds(4, "9")
	d.ok(d.write(d.open(), catalog.Overwrite, "", ""))
	d.holds(5, "")
}

func TestAWriteThatChangesNothingLeavesNoTrace(t *testing.T) {
	for _, partitionBy := range []string{"", "p"} {
		d := newDesk(t)
		d.ok(d.define(d.definition("k INT, p STRING", partitionBy, "delta.enableChangeDataFeed=true"), nil, ""))
		d.insert("")
		d.edit("-1")
		if d.holds(0, ""); len(d.tree()) != 3 {
			t.Errorf("the folder holds %q", d.tree())
		}
	}
}

func TestAnEditRewritesOnlyTheFilesThatLoseARow(t *testing.T) {
	d := newDesk(t).keyed("", "1,a 2,a 3,b 4,b 5,c 6,d 7,d")
	d.edit("-1 3>30,e -5 +8,a")
	d.holds(1, "2,a 4,b 6,d 7,d 8,a 30,e")
	got := d.commit(1)[0].CommitInfo.OperationMetrics
	for name, want := range settingsIn(`numTargetRowsInserted=1 numTargetRowsUpdated=1 numTargetRowsDeleted=2 numTargetRowsCopied=2
		numTargetFilesRemoved=3 numTargetFilesAdded=4`) {
		if got[name] != want {
			t.Errorf("%s is %s, want %s", name, got[name], want)
		}
	}
}

func TestAFileWithNoSurvivorIsOnlyRemoved(t *testing.T) {
	d := newDesk(t).keyed("delta.enableChangeDataFeed=true", "1,a 2,a")
	d.edit("-1 -2")
	if d.holds(1, ""); len(d.commit(1)) != 2 {
		t.Errorf("the commit has %d actions, want its description and one removal", len(d.commit(1)))
	}
}

func TestAWrongCountOfRowsLosesNone(t *testing.T) {
	d := newDesk(t).keyed("", "1,a 2,a 3,a")
	path := d.spec.Path + "/_delta_log/00000000000000000000.json"
	text, err := os.ReadFile(path)
	d.ok(err)
	before, after, found := strings.Cut(string(text), `numRecords\":3`)
	if !found {
		t.Fatalf("no count of rows is in %s", text)
	}
	d.ok(os.WriteFile(path, []byte(before+`numRecords\":2`+after), 0o600))
	d.edit("-1 -2")
	d.holds(1, "3,a")
}

func TestARowChangesOnlyOnce(t *testing.T) {
	d := newDesk(t).keyed("", "1,a 2,a")
	for changes, repeatedDeletes := range map[string]bool{"-1 -1": false, "1>3,a 1>3,a": true, "-1 +5,b 1>3,a": true} {
		d.refusesWholly("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE", func() error {
			return d.merge(d.open(), catalog.Operation{RepeatedDeletes: repeatedDeletes}, changes)
		})
	}
	d.ok(d.merge(d.open(), catalog.Operation{RepeatedDeletes: true}, "-1 -1"))
	d.holds(1, "2,a")
}

// inlineVector spells a deletion vector of the first rows of a file.
func inlineVector(rows uint64) string {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	deleted := roaring64.New()
	deleted.AddRange(0, rows)
	data, _ := deleted.ToBytes()
	data = append([]byte{0xd1, 0xd3, 0x39, 0x64}, data...)
	var text []byte
	for word := range slices.Chunk(append(slices.Clone(data), make([]byte, -len(data)&3)...), 4) {
		n := int(word[0])<<24 | int(word[1])<<16 | int(word[2])<<8 | int(word[3])
		for unit := 85 * 85 * 85 * 85; unit > 0; unit /= 85 {
			text = append(text, digits[n/unit%85])
		}
	}
	return fmt.Sprintf(`{"storageType":"i","pathOrInlineDv":%q,"sizeInBytes":%d,"cardinality":%d}`, text, len(data), rows)
}

func TestAnEditHonoursAndDropsDeletionVectors(t *testing.T) {
	d := newDesk(t).keyed("delta.enableDeletionVectors=true delta.checkpointInterval=2", "1,a 2,a 3,a 4,a 5,b 6,b 7,b 8,c 9,c 10,c")
	var actions string
	for _, add := range d.state().Files {
		actions += fmt.Sprintf(`{"remove":{"path":%[1]q,"dataChange":true}}`+"\n"+
			`{"add":{"path":%[1]q,"partitionValues":{"p":%q},"size":%d,"dataChange":true,"stats":%q,"deletionVector":%s}}`+"\n",
			add.Path, add.PartitionValues["p"], add.Size, add.Stats, inlineVector(2))
	}
	d.plant(actions)
	d.holds(1, "3,a 4,a 7,b 10,c")
	d.edit("-3 -7")
	if d.holds(2, "4,a 10,c"); len(d.state().Files) != 2 || d.state().Checkpoint != 2 {
		t.Errorf("the state is %+v", d.state())
	}
}

func TestTheFeedHasEachChangedRow(t *testing.T) {
	d := newDesk(t).keyed("delta.enableChangeDataFeed=true", "1,a 2,a 3,a 4,b")
	d.edit("-1 3>30,c -4 +5,a")
	var got []string
	for _, action := range d.commit(1) {
		if change := action.CDC; change != nil {
			// A file inside a table cannot be opened by itself.
			data, err := os.ReadFile(filepath.Join(d.spec.Path, change.Path))
			copied := filepath.Join(t.TempDir(), "changes.parquet")
			d.ok(err)
			d.ok(os.WriteFile(copied, data, 0o600))
			table, err := source.Open(t.Context(), source.Spec{Store: d.spec.Store, Path: copied, Warn: d.spec.Warn}, &d.settings)
			d.ok(err)
			rows, err := d.scan(table)
			d.ok(err)
			for _, row := range rows {
				got = append(got, change.PartitionValues["p"]+","+row)
			}
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != "a,1,delete a,3,update_preimage a,5,insert b,4,delete c,30,update_postimage" {
		t.Errorf("the feed has %q", got)
	}
}

func TestAnApplicationsWriteHappensOnce(t *testing.T) {
	d := newDesk(t).keyed("delta.checkpointInterval=1", "")
	for i, options := range []string{"txnAppId=a txnVersion=5", "txnAppId=a txnVersion=5", "txnAppId=a txnVersion=4", "txnAppId=b txnVersion=0", "txnAppId=a txnVersion=6"} {
		d.ok(d.write(d.open(), catalog.Append, options, fmt.Sprint(i, ",a")))
	}
	d.holds(3, "0,a 3,a 4,a")
}

func TestAnOverlayKeepsCommitsToItself(t *testing.T) {
	d := newDesk(t).keyed("", "1,a 2,a")
	before, dry := d.tree(), deskAt(t, d.spec.Path)
	dry.spec.Store = d.spec.Store.Overlay()
	dry.insert("3,b")
	dry.edit("-1 3>4,b")
	dry.holds(2, "2,a 4,b")
	dry.spec.Path += "2"
	dry.keyed("", "5,c").holds(0, "5,c")
	if !slices.Equal(d.tree(), before) || dry.tree() != nil {
		t.Errorf("the folders hold %q and %q", d.tree(), dry.tree())
	}
}

func TestSeededChangesEndWithTheModelsRows(t *testing.T) {
	for seed, properties := range []string{
		"", "delta.columnMapping.mode=name delta.enableChangeDataFeed=true", "delta.columnMapping.mode=id delta.checkpointPolicy=v2",
		"delta.checkpoint.writeStatsAsJson=false delta.enableInCommitTimestamps=true",
	} {
		random, model := rand.New(rand.NewPCG(uint64(seed), 1)), map[int]string{}
		d := newDesk(t).keyed("delta.checkpointInterval=3 "+properties, "")
		for version := range int64(10) {
			changes := ""
			for _, k := range random.Perm(30)[:8] {
				row := fmt.Sprintf("%d,%c", k, 'a'+random.IntN(3))
				if model[k] == "" {
					changes += " +" + row
				} else if random.IntN(2) == 0 {
					changes += fmt.Sprintf(" %d>%s", k, row)
				} else {
					changes, row = fmt.Sprint(changes, " -", k), ""
				}
				model[k] = row
			}
			d.edit(changes)
			d.holds(version+1, strings.Join(slices.Collect(maps.Values(model)), " "))
		}
		if len(d.warnings) > 0 {
			t.Error(d.warnings)
		}
	}
}

func TestATravelledVersionCannotBeWritten(t *testing.T) {
	d := newDesk(t).keyed("", "1,a")
	travelled, err := d.open().AsOf(t.Context(), catalog.AsOf{Version: "0"})
	d.ok(err)
	old := travelled.(*delta.Snapshot)
	d.refusesWholly("time travel", func() error { return d.write(old, catalog.Append, "", "2,a") })
	d.refusesWholly("time travel", func() error { return d.define(old.Definition(), old, "") })
	d.refusesWholly("time travel", func() error { return old.Redefine(t.Context(), old.Definition(), catalog.Operation{}) })
}
