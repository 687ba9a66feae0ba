package delta_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// stamp gives the commits' files times, in seconds into 2024.
func (h *handmade) stamp(seconds ...int) {
	for version, second := range seconds {
		at := time.Date(2024, 1, 1, 0, 0, second, 0, time.UTC)
		h.must(os.Chtimes(h.path("_delta_log/"+txlog.CommitName(int64(version))), at, at))
	}
}

func (h *handmade) latestKeyAt(second string) string {
	return "SELECT max(k) FROM $t TIMESTAMP AS OF '2024-01-01 00:00:" + second + "'"
}

func TestReadAsOfFileTimes(t *testing.T) {
	h := newHandmadeOfKeys(t, 4)
	h.stamp(10, 20, 15, 30)
	for second, want := range map[string]string{"10": "0", "19.999": "0", "20": "1", "20.001": "2", "29": "2", "30.0009": "3"} {
		h.gives(h.latestKeyAt(second), want)
	}
	h.refuses(h.latestKeyAt("09.999"), "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "00:00:10")
	h.refuses(h.latestKeyAt("30.001"), "DELTA_TIMESTAMP_GREATER_THAN_COMMIT", "00:00:30")
	h.refuses("SELECT * FROM $t VERSION AS OF 4", "DELTA_VERSION_NOT_FOUND", "0 to 3")
	h.refuses("SELECT * FROM $t VERSION AS OF '-1'", "DELTA_VERSION_NOT_FOUND")
	h.refuses("SELECT * FROM $t VERSION AS OF 'main'", "DELTA_VERSION_INVALID")

	h.gives("SELECT * FROM delta.`$path@v1`", "0 1")
	h.gives("SELECT * FROM delta.`$path@v1/`", "0 1")
	h.gives("SELECT * FROM delta.`$path@20240101000020001`", "0 1 2")
	h.refuses("SELECT * FROM delta.`$path@v1` VERSION AS OF 0", "picked twice")
	h.refuses("SELECT * FROM delta.`$path@2024`", "no Delta table")

	h.checkpoint(txlog.CheckpointName(3), "", h.protocol(), h.metadata("k integer"), h.key(3))
	h.dropCommits(1)
	h.refuses(h.latestKeyAt("12"), "version 1", "missing")
	h.refuses("SELECT * FROM $t VERSION AS OF 2", "version 1", "missing")
	h.dropCommits(0)
	h.refuses(h.latestKeyAt("29"), "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "version 3")
	h.dropCommits(2, 3)
	h.refuses(h.latestKeyAt("30"), "no commit left")
}

func TestReadAsOfInCommitTimes(t *testing.T) {
	h := newHandmadeOfKeys(t, 2)
	info := func(second int) string {
		return fmt.Sprintf(`{"commitInfo":{"inCommitTimestamp":%d}}`, time.Date(2024, 1, 1, 0, 0, second, 0, time.UTC).UnixMilli())
	}
	h.commit(2, info(30), h.key(2), h.metadata("k integer", "delta.enableInCommitTimestamps=true", "delta.inCommitTimestampEnablementVersion=2"))
	h.commit(3, info(40), h.key(3))
	h.commit(4, info(50), h.key(4))
	h.stamp(10, 45, 1, 1, 59)
	for second, want := range map[string]string{"10": "0", "29": "0", "30": "2", "46": "3", "50": "4"} {
		h.gives(h.latestKeyAt(second), want)
	}
	h.refuses(h.latestKeyAt("51"), "DELTA_TIMESTAMP_GREATER_THAN_COMMIT")
	var history []string
	for version, second := range []int{10, 45, 30, 40, 50} {
		history = append(history, fmt.Sprintf("%d,2024-01-01T00:00:%dZ%s", version, second, strings.Repeat(",NULL", 13)))
	}
	h.gives("DESCRIBE HISTORY $t", strings.Join(history, " "))
	h.commit(3, h.key(3))
	h.refuses("DESCRIBE HISTORY $t", txlog.CommitName(3), "in-commit timestamps")
}

func TestReadHistory(t *testing.T) {
	h := newHandmadeOfKeys(t, 1)
	h.commit(1, h.key(1), `{"commitInfo":{"timestamp":"soon","operation":7,"job":[],"operationMetrics":{"rows":2,"none":null},"userName":"ada"}}`)
	h.commit(2, `{"commitInfo":{"userId":"1","operation":"MERGE","operationParameters":{"on":"a","by":["k"]},"job":{"jobId":"j"},"notebook":{"notebookId":"n"},`+
		`"clusterId":"c","readVersion":1,"isolationLevel":"Serializable","isBlindAppend":false,"userMetadata":"m","engineInfo":"e"}}`)
	h.stamp(1, 2, 2)
	const latest = `2,2024-01-01T00:00:02.001Z,1,NULL,MERGE,{"by":"["k"]","on":"a"},` +
		`{"jobId":"j","jobName":null,"jobRunId":null,"runId":null,"jobOwnerId":null,"triggerType":null},{"notebookId":"n"},c,1,Serializable,false,NULL,m,e`
	h.gives("DESCRIBE HISTORY $t LIMIT 1", latest)
	h.dropCommits(0)
	h.checkpoint(txlog.CheckpointName(1), "", h.protocol(), h.metadata("k integer"))
	h.gives("DESCRIBE HISTORY $t", `1,2024-01-01T00:00:02Z,NULL,ada,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,{"rows":"2"},NULL,NULL `+latest)
}
