package datetime

// A time of day, unlike all else here, is in nanoseconds.
const (
	NanosPerMicro  = 1000
	NanosPerSecond = Second * NanosPerMicro
)

// TimeStep returns the nanoseconds between times of day that have so many digits after the second.
func TimeStep(digits int) int64 {
	step := int64(NanosPerSecond)
	for range digits {
		step /= 10
	}
	return step
}
