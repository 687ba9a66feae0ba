package types

import (
	"bytes"
	"encoding/json"
)

// Metadata is what is noted about a field, as a compact JSON object with at least one member, or empty.
// Tenon only passes most of it on, so it is kept in the form that Spark stores and sends.
type Metadata string

// CommentKey is the member that holds a column's COMMENT.
const CommentKey = "comment"

// The members that hold a column's DEFAULT as SQL: for new rows, and for those of files that lack the column.
const (
	CurrentDefaultKey = "CURRENT_DEFAULT"
	ExistsDefaultKey  = "EXISTS_DEFAULT"
)

// JSONMetadata returns the metadata in a JSON object, and none for any other text.
func JSONMetadata(text []byte) Metadata {
	var compact bytes.Buffer
	if json.Compact(&compact, text) != nil || !bytes.HasPrefix(compact.Bytes(), []byte(`{"`)) {
		return ""
	}
	return Metadata(compact.String())
}

// TextMetadata returns metadata whose members are all strings.
func TextMetadata(members map[string]string) Metadata {
	text, _ := json.Marshal(members) // strings cannot fail
	return JSONMetadata(text)
}

// Text returns a member, and reports whether there is one that is a string.
func (m Metadata) Text(key string) (text string, ok bool) {
	var members map[string]json.RawMessage
	if m == "" || json.Unmarshal([]byte(m), &members) != nil || !bytes.HasPrefix(members[key], []byte(`"`)) {
		return "", false
	}
	err := json.Unmarshal(members[key], &text)
	return text, err == nil
}

// With returns the metadata with a member that is a string.
func (m Metadata) With(key, text string) Metadata {
	return m.edited(func(members map[string]json.RawMessage) { members[key], _ = json.Marshal(text) })
}

// Without returns the metadata less a member.
func (m Metadata) Without(key string) Metadata {
	return m.edited(func(members map[string]json.RawMessage) { delete(members, key) })
}

func (m Metadata) edited(edit func(members map[string]json.RawMessage)) Metadata {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(m), &members) // it fails only for empty metadata
	edit(members)
	text, _ := json.Marshal(members)
	return JSONMetadata(text)
}
