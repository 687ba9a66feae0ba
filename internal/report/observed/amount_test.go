package observed

import "testing"

func TestRounded(t *testing.T) {
	for n, want := range map[float64]string{
		0: "0", 2.54: "2.5", 10: "10", 99.7: "100", 1234: "1,200", 999_999: "1,000,000", 12_987_654_321: "13,000,000,000",
		2.2e23: "220,000,000,000,000,000,000,000",
	} {
		if got := Rounded(n); got != want {
			t.Errorf("%g is spelled %s, not %s", n, got, want)
		}
	}
}
