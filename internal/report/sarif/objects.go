package sarif

import "github.com/tenon-sql/tenon/internal/report/finding"

type log struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    []run  `json:"runs"`
}

type run struct {
	Tool        tool          `json:"tool"`
	Invocations []invocation  `json:"invocations"`
	ColumnKind  string        `json:"columnKind"`
	Results     []result      `json:"results"`
	Properties  runProperties `json:"properties"`
}

type runProperties struct {
	Checked  finding.Checked  `json:"checked"`
	Accepted finding.Accepted `json:"accepted"`
}

type tool struct {
	Driver driver `json:"driver"`
}

type driver struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Rules   []rule `json:"rules"`
}

type rule struct {
	ID    finding.Code `json:"id"`
	Short message      `json:"shortDescription"`
	Full  message      `json:"fullDescription"`
	Help  message      `json:"help"`
}

type message struct {
	Text string `json:"text"`
}

type invocation struct {
	Successful    bool           `json:"executionSuccessful"`
	Notifications []notification `json:"toolExecutionNotifications,omitempty"`
}

type notification struct {
	Level   string  `json:"level"`
	Message message `json:"message"`
}

type result struct {
	RuleID       finding.Code `json:"ruleId"`
	RuleIndex    int          `json:"ruleIndex"`
	Level        string       `json:"level"`
	Message      message      `json:"message"`
	Locations    []location   `json:"locations"`
	Fingerprints fingerprints `json:"partialFingerprints"`
}

type fingerprints struct {
	Subject string `json:"subjectHash/v1"`
}

type location struct {
	Physical physicalLocation `json:"physicalLocation"`
}

type physicalLocation struct {
	Artifact artifactLocation `json:"artifactLocation"`
	Region   *region          `json:"region,omitempty"`
}

type artifactLocation struct {
	URI string `json:"uri"`
}

type region struct {
	Line   int `json:"startLine"`
	Column int `json:"startColumn,omitempty"`
}
