package tenon_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/session"
)

var oneSelect = regexp.MustCompile(`^(SELECT|WITH)\s[^;]*$`)

// The prediction of Spark's shuffles and stages must cope with every shape of plan that runs.
func TestCorpusJoinsCanBeAnalysed(t *testing.T) {
	paths, err := filepath.Glob("testdata/corpus/*.test")
	must(t, err)
	shuffling, followed := mode{settings: "autoBroadcastJoinThreshold=-1 adaptive.autoBroadcastJoinThreshold=100"}, 0
	for _, path := range paths {
		_, records := readCorpus(t, path)
		s := shuffling.open(t)
		for _, r := range records {
			if _, err := r.run(t.Context(), s); err != nil || !strings.HasPrefix(r.kind, "query") || !oneSelect.MatchString(r.sql) {
				continue
			}
			err := s.DryRun(t.Context(), func(d *session.DryRun) error {
				return d.EachQuery(t.Context(), r.sql, false, func(st *session.Statement) error {
					explanation, err := st.Explain(t.Context(), session.ExplainOptions{Analyze: true})
					if err != nil {
						return err
					}
					for _, join := range explanation.Report.Joins {
						if join.Adaptive != nil {
							followed++
							if doubts := strings.Join(join.Adaptive.Doubts, "; "); strings.Contains(doubts, "internal error") {
								t.Errorf("%s:%d\n%s\n%s", path, r.line+1, r.sql, doubts)
							}
						}
					}
					return nil
				})
			})
			if err != nil {
				t.Errorf("%s:%d\n%s\n%v", path, r.line+1, r.sql, err)
			}
		}
	}
	if followed == 0 {
		t.Error("no join was followed")
	}
}
