package running

// Claim is a CLI's own note that it is running. A kill leaves it behind, and the
// id may since have gone to another process.
type Claim struct {
	PID int
	// Ticks is when the process started, as /proc gives it on Linux, or "".
	Ticks string
	// Made is when the note was first written, in Unix milliseconds, or 0.
	Made int64
}

// Holds reports whether the process that made the claim still runs.
func (c Claim) Holds() bool { return c.PID > 0 && c.alive() }
