package pattern

// CallReference identifies one call of a stored turn.
type CallReference struct {
	TurnID    int64
	CallIndex int
}
