package collated

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/wellformed"
	"github.com/tenon-sql/tenon/internal/expr/chars"
)

// weigher cuts texts into units and weighs them. Under the collations of Unicode that is slow, so it remembers what it has met.
type weigher struct {
	collation types.Collation
	keyer     *collation.Keyer
	// ascii has the weights of each character, and asciiPairs whether two are one letter: 0 until that is known, then 1 or 2.
	ascii      [utf8.RuneSelf][]byte
	asciiPairs *[utf8.RuneSelf][utf8.RuneSelf]byte
	others     map[string][]byte
	otherPairs map[string]bool
	// letters weighs without accents and case, into whole and parts.
	letters      *collation.Keyer
	whole, parts []byte
}

func newWeigher(c types.Collation) weigher {
	w := weigher{collation: c, keyer: collation.NewKeyer(c)}
	if c.IsICU() {
		w.asciiPairs, w.others = new([utf8.RuneSelf][utf8.RuneSelf]byte), map[string][]byte{}
		w.otherPairs, w.letters = map[string]bool{}, collation.NewKeyer(c|types.IgnoreCase|types.IgnoreAccents)
	}
	return w
}

func (w *weigher) weigh(into *weighed, text string) {
	*into = weighed{weights: into.weights[:0], units: into.units[:0]}
	switch {
	case w.collation.IsICU():
		w.weighLetters(into, text)
	case !w.collation.IsLowercase() || chars.IsASCII(text):
		into.weights, into.aligned = w.keyer.AppendKey(into.weights, text), true
	default:
		for at := 0; at < len(text); {
			_, size := utf8.DecodeRuneInString(text[at:])
			into.units = append(into.units, unit{from: int32(at), to: int32(at + size), weightAt: int32(len(into.weights))})
			into.weights = w.keyer.AppendKey(into.weights, text[at:at+size])
			at += size
		}
	}
}

// weighLetters makes a unit of each cluster of a base and its marks, and of each contraction such as the ch of Czech.
func (w *weigher) weighLetters(into *weighed, text string) {
	const longestContraction = 32
	var last unit
	for at, clusterEnd := 0, 0; at < len(text); {
		next := unit{from: int32(at), weightAt: int32(len(into.weights)), midCluster: at < clusterEnd}
		if at == clusterEnd {
			clusterEnd += clusterSize(text[at:])
		}
		at += w.letterSize(text[at:clusterEnd])
		if from := int(last.from); last.to == next.from && last.to > 0 && at-from <= longestContraction && w.contracts(text[from:at], int(last.to)-from) {
			next, into.units, into.weights = last, into.units[:len(into.units)-1], into.weights[:last.weightAt]
		}
		if weights := w.weightsOf(text[next.from:at]); len(weights) > 0 {
			next.to = int32(at)
			last, into.units, into.weights = next, append(into.units, next), append(into.weights, weights...)
		}
	}
}

func clusterSize(text string) int {
	if len(text) == 1 || text[0]|text[1] < utf8.RuneSelf && text[0] != '\r' {
		return 1
	}
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return len(cluster)
}

// letterSize returns how much of a cluster comes before its second letter, such as a vowel sign of Hindi.
func (w *weigher) letterSize(cluster string) int {
	for last, at := 0, chars.Width(cluster[0]); at < len(cluster); last, at = at, at+chars.Width(cluster[at]) {
		c := cluster[at:min(len(cluster), at+chars.Width(cluster[at]))]
		if weights := w.weightsOf(c); len(weights) > 0 && weights[0] == collation.LetterElement &&
			(norm.NFD.PropertiesString(c).LeadCCC() == 0 || norm.NFD.PropertiesString(cluster[last:]).TrailCCC() == 0) {
			return at
		}
	}
	return len(cluster)
}

// contracts reports whether a pair of letters, of which the second begins at a cut, is another letter.
func (w *weigher) contracts(pair string, cut int) bool {
	if len(pair) == 2 && pair[0]|pair[1] < utf8.RuneSelf {
		known := &w.asciiPairs[pair[0]][pair[1]]
		if *known == 0 {
			if *known = 1; w.differsFromParts(pair, cut) {
				*known = 2
			}
		}
		return *known == 2
	}
	contracts, known := w.otherPairs[pair]
	if !known {
		contracts = w.differsFromParts(pair, cut)
		remember(w.otherPairs, pair, contracts)
	}
	return contracts
}

func (w *weigher) differsFromParts(pair string, cut int) bool {
	w.whole = w.letters.AppendElements(w.whole[:0], pair)
	w.parts = w.letters.AppendElements(w.letters.AppendElements(w.parts[:0], pair[:cut]), pair[cut:])
	return !bytes.Equal(w.whole, w.parts)
}

func remember[T any](known map[string]T, text string, value T) {
	const mostKept, longestKept = 1 << 13, 32
	if len(known) == mostKept {
		clear(known)
	}
	if len(text) <= longestKept {
		known[strings.Clone(text)] = value
	}
}

func (w *weigher) weightsOf(letter string) []byte {
	if len(letter) == 1 && letter[0] < utf8.RuneSelf {
		if w.ascii[letter[0]] == nil {
			w.ascii[letter[0]] = w.keyer.AppendElements([]byte{}, letter)
		}
		return w.ascii[letter[0]]
	}
	weights, known := w.others[letter]
	if !known {
		weights = w.keyer.AppendElements(nil, wellformed.String(letter))
		remember(w.others, letter, weights)
	}
	return weights
}
