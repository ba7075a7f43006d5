package hook

// stackBytes is the stack size that a Stop event needs for the frames of SQLite and of the matcher.
const stackBytes = 48 << 10

// growStack makes the runtime enlarge the goroutine's stack once, while it has few frames. Each later doubling would
// unwind every frame, and that pages in megabytes of the executable's symbol tables. index must be negative, so that
// the frame is reserved but never written.
//
//go:noinline
func growStack(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [stackBytes]byte
	frame[index/2] = 1
	return frame[index]
}
