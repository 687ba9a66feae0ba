package txlog

import (
	"encoding/json"
	"errors"
)

// CommitInfo says who made a commit, and how.
type CommitInfo struct {
	InCommitTimestamp   *int64 `json:"inCommitTimestamp,omitempty"`
	Timestamp           int64  `json:"timestamp,omitempty"`
	UserID              string `json:"userId,omitempty"`
	UserName            string `json:"userName,omitempty"`
	Operation           string `json:"operation,omitempty"`
	OperationParameters Texts  `json:"operationParameters,omitzero"`
	Job                 Texts  `json:"job,omitzero"`
	Notebook            Texts  `json:"notebook,omitzero"`
	ClusterID           string `json:"clusterId,omitempty"`
	ReadVersion         *int64 `json:"readVersion,omitempty"`
	IsolationLevel      string `json:"isolationLevel,omitempty"`
	IsBlindAppend       *bool  `json:"isBlindAppend,omitempty"`
	OperationMetrics    Texts  `json:"operationMetrics,omitzero"`
	UserMetadata        string `json:"userMetadata,omitempty"`
	EngineInfo          string `json:"engineInfo,omitempty"`
	TxnID               string `json:"txnId,omitempty"`
}

// UnmarshalJSON passes over what has another type than Spark gives it, since the protocol lets a writer put anything here.
func (c *CommitInfo) UnmarshalJSON(data []byte) error {
	type plain CommitInfo
	err := json.Unmarshal(data, (*plain)(c))
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}

// Texts is an object in which a member that is no string is kept as its JSON, and a null one is dropped.
type Texts map[string]string

// UnmarshalJSON implements json.Unmarshaler. What is no object leaves the map nil.
func (t *Texts) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	var members map[string]json.RawMessage
	err := json.Unmarshal(data, &members)
	*t = make(Texts, len(members))
	for name, member := range members {
		text := string(member)
		if text != "null" {
			_ = json.Unmarshal(member, &text) // which leaves it alone if it is no string
			(*t)[name] = text
		}
	}
	return err
}
