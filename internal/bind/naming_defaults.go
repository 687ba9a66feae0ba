package bind

import "strings"

// shownDefaults returns what Spark spells for the arguments that a call leaves out, each after a comma.
func shownDefaults(function string, given int) string {
	required, defaults := 0, []string(nil)
	switch function {
	case "round", "bround":
		required, defaults = 1, []string{"0"}
	case "lag", "lead":
		required, defaults = 1, []string{"1", "NULL"}
	case "mask":
		required, defaults = 1, []string{"X", "x", "n", "NULL"}
	case "sentences":
		required, defaults = 1, []string{"", ""}
	case "str_to_map":
		required, defaults = 1, []string{",", ":"}
	case "substring", "substr":
		required, defaults = 2, []string{"2147483647"}
	case "locate", "position", "regexp_extract", "regexp_extract_all":
		required, defaults = 2, []string{"1"}
	case "regexp_instr":
		required, defaults = 2, []string{"0"}
	case "split":
		required, defaults = 2, []string{"-1"}
	case "replace":
		required, defaults = 2, []string{""}
	case "lpad", "rpad":
		required, defaults = 2, []string{" "}
	case "aes_encrypt":
		required, defaults = 2, []string{"GCM", "DEFAULT", "", ""}
	case "aes_decrypt", "try_aes_decrypt":
		required, defaults = 2, []string{"GCM", "DEFAULT", ""}
	case "regexp_replace":
		required, defaults = 3, []string{"1"}
	case "overlay":
		required, defaults = 3, []string{"-1"}
	}
	if given < required || given >= required+len(defaults) {
		return ""
	}
	return ", " + strings.Join(defaults[given-required:], ", ")
}
