package absorb

import (
	"errors"
	"testing"

	"session-absorb/absorb/host"
)

func TestAbsorbingNoSessionFindsNothing(t *testing.T) {
	l := Open(host.At(t.TempDir()), Options{})
	defer l.Close()
	if _, err := l.Absorb(t.Context(), nil, DigestOptions{}); !errors.Is(err, ErrNotFound) {
		t.Errorf("Absorb gives %v", err)
	}
}
