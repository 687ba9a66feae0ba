package optimize

// These serve the tests that read a report, whose package imports this one.
var Validated, Must = validated, must
