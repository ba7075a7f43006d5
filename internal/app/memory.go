package app

import "runtime/debug"

// setMemoryBudget tunes garbage collection for processing turnCount turns. With the default settings, collection
// is too frequent on a small heap and lets a large heap double. The memory limit only bounds outliers: it
// must stay well above the live heap, because the collector runs continuously as the two converge.
func setMemoryBudget(turnCount int) (restore func()) {
	const baseBytes, bytesPerTurn, headroomBytes, minPercent = 16 << 20, 900, 32 << 20, 40
	liveBytes := baseBytes + bytesPerTurn*int64(turnCount)
	previousPercent := debug.SetGCPercent(int(max(100*headroomBytes/liveBytes, minPercent)))
	previousLimit := debug.SetMemoryLimit(2*liveBytes + headroomBytes)
	return func() {
		debug.SetGCPercent(previousPercent)
		debug.SetMemoryLimit(previousLimit)
	}
}
