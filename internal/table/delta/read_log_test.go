package delta_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func TestReadMatchesRemovesByPlace(t *testing.T) {
	h := newHandmade(t)
	const odd = "a b/100%+[x]*:é"
	h.parquet(odd, "SELECT 9 AS k")
	h.parquet("../outside", "SELECT 8 AS k")
	folder := txlog.EncodePath(filepath.ToSlash(h.folder))
	outside := h.add("../outside", `"path":`+h.json("file://"+strings.TrimSuffix(folder, "t")+"outside"))
	h.commit(0, h.protocol(), h.metadata("k integer"), h.key(1), h.key(2), h.key(3), h.key(4), h.add(odd), outside, `{"futureAction":{"a":[1]}}`, "")
	h.holds("1 2 3 4 8 9")
	h.commit(1, h.remove("file:"+folder+"/k1"), h.remove(folder+"/k2"), h.remove("./%6b3"), h.remove("a%20b/100%25%2B%5Bx%5D%2A:é"), h.key(4))
	h.holds("4 8")
	h.commit(2, h.key(1), h.remove("never-added"))
	h.holds("1 4 8")
}

func TestReadPassesOverStrays(t *testing.T) {
	h := newHandmadeOfKeys(t, 3)
	for _, name := range []string{
		"00000000000000000003.crc", ".00000000000000000003.json.crc", "00000000000000000003.json.tmp", "3.json", "_commit_x.json.tmp",
		"00000000000000000001.00000000000000000005.compacted.json", "_staged_commits/00000000000000000003.x.json",
		"00000000000000000002.checkpoint.0000000001.0000000002.parquet", "00000000000000000002.checkpoint.0000000003.0000000002.parquet",
		"00000000000000000007.checkpoint.nonsense.json", "99999999999999999999.json",
	} {
		h.put("_delta_log/"+name, []byte("not to be read"))
	}
	h.put("_delta_log/"+txlog.CheckpointName(1), nil)
	h.parquet("uncommitted.parquet", "SELECT 7 AS k")
	h.holds("0 1 2")
}

func TestReadEachKindOfCheckpoint(t *testing.T) {
	const stem, id = "00000000000000000002.checkpoint.", "0b7f5a9e-3c1d-4e2f-8a6b-9d0c1e2f3a4b"
	sidecars := func(h *handmade) []string {
		h.checkpoint("_sidecars/a b.parquet", "", h.key(0), h.remove("k0"))
		h.checkpoint("_sidecars/c.parquet", "", h.key(1))
		return []string{
			h.protocol("v2Checkpoint"), h.metadata("k integer"), h.key(2), `{"checkpointMetadata":{"version":2}}`,
			`{"sidecar":{"path":"a%20b.parquet"}}`, `{"sidecar":{"path":"s3://moved/_delta_log/_sidecars/c.parquet"}}`,
		}
	}
	for name, write := range map[string]func(h *handmade){
		"classic": func(h *handmade) {
			h.checkpoint(stem+"parquet", "", h.key(0), h.key(1), h.protocol(), h.metadata("k integer"), h.key(2))
		},
		"parts": func(h *handmade) {
			h.checkpoint(stem+"0000000001.0000000002.parquet", "", h.key(0), h.protocol())
			h.checkpoint(stem+"0000000001.0000000003.parquet", "", h.key(5))
			h.checkpoint(stem+"0000000002.0000000002.parquet", "", h.metadata("k integer"), h.key(1), h.key(2))
			h.checkpoint(stem+"0000000003.0000000003.parquet", "", h.key(6))
		},
		"V2 in JSON":           func(h *handmade) { h.put("_delta_log/"+stem+id+".json", []byte(strings.Join(sidecars(h), "\n"))) },
		"V2 in Parquet":        func(h *handmade) { h.checkpoint(stem+id+".parquet", "", sidecars(h)...) },
		"V2 by a classic name": func(h *handmade) { h.checkpoint(stem+"parquet", "", sidecars(h)...) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHandmade(t)
			write(h)
			h.holds("0 1 2")
			h.commit(3, h.key(3), h.remove("k1"))
			for _, hint := range []string{`{"version":2}`, `{"version":1}`, `{"version":3,"parts":2}`, `{"version":77}`, `{"version":-4}`, `{"vers`, "", "[]"} {
				h.put("_delta_log/_last_checkpoint", []byte(hint))
				h.holds("0 2 3")
			}
			h.gives("SELECT * FROM $t VERSION AS OF 2", "0 1 2")
			h.refuses("SELECT * FROM $t VERSION AS OF 1", "DELTA_VERSION_NOT_FOUND", "2 to 3")
			if os.Remove(h.path("_delta_log/_sidecars/c.parquet")) == nil {
				h.isRefused("c.parquet")
			}
		})
	}
}

func TestReadFallsBackFromDamagedCheckpoint(t *testing.T) {
	h := newHandmadeOfKeys(t, 4)
	h.checkpoint(txlog.CheckpointName(1), "", h.protocol(), h.metadata("k integer"), h.key(0), h.key(1))
	h.put("_delta_log/"+txlog.CheckpointName(2), []byte("PAR1 and no more"))
	h.put("_delta_log/_last_checkpoint", []byte(`{"version":2}`))
	h.dropCommits(0, 1)
	h.holds("0 1 2 3")
	h.dropCommits(2)
	h.isRefused(txlog.CheckpointName(2))
}

func TestReadNamesDamage(t *testing.T) {
	for want, damage := range map[string]func(h *handmade){
		"version 1 (00000000000000000001.json) is missing": func(h *handmade) { h.dropCommits(1) },
		"version 0 (00000000000000000000.json) is missing": func(h *handmade) { h.dropCommits(0) },
		"version 3 (00000000000000000003.json) is missing": func(h *handmade) { h.commit(1<<60, h.key(1)) },
		"00000000000000000002.json is damaged: line 2":     func(h *handmade) { h.commit(2, h.key(2), `{"add":{"pa`) },
		"00000000000000000001.json is damaged: line 1":     func(h *handmade) { h.commit(1, strings.Repeat(`{"a":`, 1<<16)) },
		"is damaged: it is empty":                          func(h *handmade) { h.commit(3) },
		`"100%" is no URI`:                                 func(h *handmade) { h.commit(3, h.remove("100%")) },
		"the size of k1 is -1":                             func(h *handmade) { h.commit(3, h.key(1, `"size":-1`)) },
		"has the table's protocol":                         func(h *handmade) { h.commit(0, h.metadata("k integer")) },
		"has the table's metadata":                         func(h *handmade) { h.commit(0, h.protocol()) },
		"k2: the table's log names it, but it is missing":  func(h *handmade) { h.must(os.Remove(h.path("k2"))) },
		"reader version 4":                                 func(h *handmade) { h.commit(3, `{"protocol":{"minReaderVersion":4}}`) },
		"lacks: catalogManaged, future":                    func(h *handmade) { h.commit(3, h.protocol("timestampNtz", "catalogManaged", "future")) },
		"column v: the type geometry":                      func(h *handmade) { h.commit(3, h.protocol("variantType"), h.metadata("k integer; v geometry")) },
		"the type decimal(39,0)":                           func(h *handmade) { h.commit(3, h.metadata("k decimal(39,0)")) },
		"two of its columns are named K":                   func(h *handmade) { h.commit(3, h.metadata("k integer; K integer")) },
		"partitioned by p":                                 func(h *handmade) { h.commit(3, h.metadata("k integer", "p")) },
		"its files are orc":                                func(h *handmade) { h.commit(3, strings.Replace(h.metadata("k integer"), "parquet", "orc", 1)) },
		"the schema is not":                                func(h *handmade) { h.commit(3, `{"metaData":{"schemaString":"{\"fields\":["}}`) },
		"collation ICU.de":                                 func(h *handmade) { h.commit(3, h.metadata(`s string {"__COLLATIONS":{"s":"ICU.de"}}`)) },
		"changed from long to double": func(h *handmade) {
			h.commit(3, h.metadata(`k double {"delta.typeChanges":[{"fromType":"long","toType":"double"}]}`))
		},
		"k lacks a physical name": func(h *handmade) {
			h.commit(3, h.protocol("columnMapping"), h.metadata("k integer", "delta.columnMapping.mode=name"))
		},
		`p for k1 is "128", which is no tinyint`: func(h *handmade) {
			h.commit(3, h.metadata("k integer; p byte", "p"), h.key(1, `"partitionValues":{"p":"128"}`))
		},
	} {
		t.Run(want, func(t *testing.T) {
			h := newHandmadeOfKeys(t, 3)
			damage(h)
			h.isRefused(want)
		})
	}
}

func TestReadAllowsHarmlessFeatures(t *testing.T) {
	h := newHandmadeOfKeys(t, 1)
	h.commit(1, h.protocol("vacuumProtocolCheck", "variantType", "typeWidening-preview"), h.metadata("nothing void; k integer", "delta.columnMapping.mode=name"))
	h.holds("0")
	h.commit(2, `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["future"]}}`)
	h.holds("0")
}

func TestReadTellsNoTableFromPartOfOne(t *testing.T) {
	h := newHandmade(t)
	for _, stray := range []string{"../other", "plain.parquet", "_delta_log/stray"} {
		h.put(stray, []byte("x"))
		if _, err := h.open(); !errors.Is(err, delta.ErrNoTable) {
			t.Errorf("with %s: %v", stray, err)
		}
	}
	h.commit(0, h.protocol(), h.metadata("k integer"))
	h.holds("")
	h.put("p=1/file", nil)
	h.refuses("SELECT * FROM delta.`$path/p=1`", "is inside the Delta table")
}

func TestReadOpensOnlyWhatFollowsTheCheckpoint(t *testing.T) {
	h := newHandmade(t)
	for version := range int64(300) {
		h.commit(version, "not to be read")
	}
	h.checkpoint(txlog.CheckpointName(299), "", h.protocol(), h.metadata("k integer"), h.key(0, `"stats":"{}"`))
	h.put("_delta_log/_last_checkpoint", []byte(`{"version":299}`))
	h.commit(300, h.key(1))
	var accesses atomic.Int64
	h.store.Fault = func(storage.Op, string) error { accesses.Add(1); return nil }
	s, err := h.open()
	h.must(err)
	if files, _ := s.Files(); files != 2 || accesses.Load() > 40 {
		t.Errorf("%d files after %d accesses", files, accesses.Load())
	}
}

func TestReadWholeStateKeepsWhatCheckpointsNeed(t *testing.T) {
	h := newHandmade(t)
	h.checkpoint(txlog.CheckpointName(0), "", h.protocol(), h.metadata("k integer"),
		h.key(0, `"tags":{"a":"b"},"baseRowId":0,"clusteringProvider":"liquid"`), h.key(1),
		h.remove("old", `"deletionTimestamp":5`), h.remove("recent", `"deletionTimestamp":50`), h.remove("k2", `"deletionTimestamp":50`),
		`{"txn":{"appId":"a","version":9}}`, `{"txn":{"appId":"b","version":1}}`,
		`{"domainMetadata":{"domain":"stays","configuration":"{}","removed":false}}`, `{"domainMetadata":{"domain":"goes","removed":false}}`)
	h.commit(1, h.key(2), h.remove("k1", `"deletionTimestamp":60`), `{"txn":{"appId":"a","version":3}}`, `{"domainMetadata":{"domain":"goes","removed":true}}`)
	s, err := h.log().LoadWhole(t.Context(), txlog.Latest, time.UnixMilli(10))
	h.must(err)
	first := s.Files[0]
	got := fmt.Sprintln(s.Version, s.Checkpoint, first.Tags, *first.BaseRowID, first.ClusteringProvider, len(s.Files), h.json(s.Tombstones), h.json(s.Txns), h.json(s.Domains))
	want := `1 0 map[a:b] 0 liquid 2 [{"path":"k1","deletionTimestamp":60,"dataChange":false},{"path":"recent","deletionTimestamp":50,"dataChange":false}] ` +
		`[{"appId":"a","version":3},{"appId":"b","version":1}] [{"domain":"stays","configuration":"{}","removed":false}]` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if commits, err := h.log().CommitsAfter(t.Context(), 0); err != nil || len(commits) != 1 || len(commits[0].Actions) != 4 {
		t.Errorf("the commits after 0 are %v, error %v", commits, err)
	}
	h.commit(3, h.key(3))
	if _, err := h.log().CommitsAfter(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a gap gave the error %v", err)
	}
}

func TestReadLogThatAnEditorSaved(t *testing.T) {
	h := newHandmade(t)
	h.commit(0, "\ufeff"+`{"commitInfo":{"operation":"WRITE"}}`+"\r", h.protocol()+"\r", h.metadata("k integer")+"\r", "\r", h.key(7)+"\r")
	h.gives("SELECT * FROM $t", "7")
	if history, err := h.query("DESCRIBE HISTORY $t"); !strings.Contains(history, ",WRITE,") {
		t.Errorf("the history is %s, with error %v", history, err)
	}
}

func TestReadRefusesALogWhoseLastCommitsAreLost(t *testing.T) {
	for name, data := range map[string]string{"checkpoint.parquet": "", "checkpoint.0000000001.0000000002.parquet": "PAR1"} {
		h := newHandmadeOfKeys(t, 2)
		h.put("_delta_log/00000000000000000003."+name, []byte(data))
		h.refuses("SELECT * FROM $t", "DELTA_VERSIONS_NOT_CONTIGUOUS", "version 2")
	}
}
