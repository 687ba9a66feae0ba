package expr

import (
	"net/url"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func urlFunctions() []Scalar {
	ofString, ofURL := returns(types.String, aString), returns(types.String, aString, aString, aString.maybe())
	return []Scalar{
		{usage: "url_encode(s)", summary: "s as a form encodes it.", resolve: ofString, kernel: texts(encodeURL), traits: logical.Safe},
		{usage: "url_decode(s)", summary: "The inverse of url_encode.", resolve: ofString, kernel: newStrs(decodeURL)},
		{usage: "try_url_decode(s)", summary: "url_decode, or NULL for a malformed value.", resolve: ofString, kernel: newStrs(decodeURL), traits: logical.Trying},
		{usage: "parse_url(url, part[, key])", summary: "The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, QUERY or REF of a URL, or one key of its QUERY.",
			resolve: ofURL, kernel: strs(partOfURL), traits: logical.MayBeNull},
		{usage: "try_parse_url(url, part[, key])", summary: "parse_url, or NULL for a malformed URL.", resolve: ofURL, kernel: strs(partOfURL), traits: logical.Trying},
	}
}

func encodeURL(r *row) ([]byte, error) {
	const digits = "0123456789ABCDEF"
	text := r.room
	for _, c := range r.bytes(0) {
		switch {
		case r.overruns(text):
			return nil, r.tooLarge()
		case c|0x20-'a' < 26, c-'0' <= 9, strings.IndexByte(".-*_", c) >= 0:
			text = append(text, c)
		case c == ' ':
			text = append(text, '+')
		default:
			text = append(text, '%', digits[c>>4], digits[c&15])
		}
	}
	return text, nil
}

func decodeURL(r *row) (string, error) {
	decoded, err := url.QueryUnescape(r.str(0))
	if err != nil {
		return "", r.fail("CANNOT_DECODE_URL", "%s has a %% without two hexadecimal digits", r.shown(0))
	}
	return decoded, nil
}

// partOfURL cuts the text itself, since net/url decodes what Java leaves as it is written.
func partOfURL(r *row) (string, error) {
	s := r.str(0)
	if _, err := url.PathUnescape(s); err != nil || strings.HasPrefix(s, ":") || strings.ContainsAny(s, " \t\r\n\"<>\\^`{|}") {
		return "", r.invalid("INVALID_URL", "%s is not a URL; try_parse_url gives NULL instead", r.shown(0))
	}
	s, ref, hasRef := strings.Cut(s, "#")
	scheme, file, hasScheme := strings.Cut(s, ":")
	if hasScheme = hasScheme && !strings.ContainsAny(scheme, "/?"); !hasScheme {
		file = s
	}
	var authority string
	hasPath := !hasScheme || strings.HasPrefix(file, "/")
	if rest, ok := strings.CutPrefix(file, "//"); ok {
		authority = rest[:strings.IndexAny(rest+"/", "/?")]
		file = rest[len(authority):]
	}
	path, query, hasQuery := strings.Cut(file, "?")
	user := strings.LastIndexByte(authority, '@')
	var part string
	var present bool
	switch name := r.str(1); {
	case len(r.args) == 3:
		part, present = queryValue(query, r.str(2))
		present = present && name == "QUERY"
	case name == "PROTOCOL":
		part, present = scheme, hasScheme
	case name == "AUTHORITY":
		part, present = authority, authority != ""
	case name == "USERINFO":
		part, present = authority[:max(user, 0)], user >= 0
	case name == "HOST":
		if part = authority[user+1:]; strings.HasSuffix(strings.TrimRight(part, "0123456789"), ":") {
			part = part[:strings.LastIndexByte(part, ':')]
		}
		present = part != "" && !strings.Contains(part, "_")
	case name == "PATH":
		part, present = path, hasPath
	case name == "FILE":
		part, present = file, hasPath
	case name == "QUERY":
		part, present = query, hasQuery && hasPath
	case name == "REF":
		part, present = ref, hasRef
	}
	if !present {
		return "", errNull
	}
	return part, nil
}

func queryValue(query, key string) (string, bool) {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok && name == key {
			return value, true
		}
	}
	return "", false
}
