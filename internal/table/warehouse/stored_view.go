package warehouse

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

type storedView struct {
	Text         string            `json:"text"`
	Database     string            `json:"database"`
	Settings     map[string]string `json:"settings,omitempty"`
	QueryColumns []string          `json:"query_columns,omitempty"`
	Columns      []string          `json:"columns,omitempty"`
	Comments     []json.RawMessage `json:"comments,omitempty"`
}

func storeView(v *catalog.View) *storedView {
	captured := v.Settings.Capture()
	return &storedView{
		Text: v.Text, Database: captured.Database, Settings: captured.Values, QueryColumns: v.QueryColumns, Columns: v.Columns,
		Comments: convert(v.Comments, func(m types.Metadata) json.RawMessage {
			if m == "" {
				m = "{}"
			}
			return json.RawMessage(m)
		}),
	}
}

// loadInto gives the table a Fault if its query no longer parses. It can then still be dropped or replaced.
func (s *storedView) loadInto(t *catalog.Table) error {
	if len(s.Columns) != len(s.QueryColumns) || s.Comments != nil && len(s.Comments) != len(s.Columns) {
		return errors.New("the view's lists of columns differ in length")
	}
	v := &catalog.View{
		Text: s.Text, QueryColumns: s.QueryColumns, Columns: s.Columns,
		Comments: convert(s.Comments, func(text json.RawMessage) types.Metadata { return types.JSONMetadata(text) }),
	}
	var err error
	if v.Settings, err = (conf.Captured{Database: s.Database, Values: s.Settings}).Settings(); err == nil {
		v.Query, err = syntax.DialectOf(&v.Settings).ParseQuery(s.Text)
	}
	if t.View = v; err != nil {
		// The cause's place is in the view's text and not in the script, so it is not wrapped.
		t.Fault = fmt.Errorf("the stored view %s can no longer be read, so replace or drop it: %s", t.Name, err.Error())
	}
	return nil
}
