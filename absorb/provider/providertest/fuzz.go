package providertest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"session-absorb/absorb/host"
)

// Fuzz puts arbitrary bytes in place of one JSON file of the sample home, starting from
// what each file holds. Every session that can still be read must pass Check.
func Fuzz(f *testing.F, suite Suite) {
	const largestSeed = 16 << 10
	home := Home(f, suite.Home)
	var paths []string
	var originals [][]byte
	err := eachFile(home, func(name string, data []byte) error {
		if slices.Contains([]string{".json", ".jsonl"}, filepath.Ext(name)) {
			f.Add(uint8(len(paths)), data[:min(len(data), largestSeed)])
			paths = append(paths, filepath.Join(home, name))
			originals = append(originals, data)
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		f.Fatalf("%s has no JSON file: %v", suite.Home, err)
	}
	p := suite.New(host.At(home))
	f.Fuzz(func(t *testing.T, choice uint8, data []byte) {
		i := int(choice) % len(paths)
		defer func() { Equal(t, "restoring", os.WriteFile(paths[i], originals[i], 0o600), nil) }()
		Equal(t, "writing", os.WriteFile(paths[i], data, 0o600), nil)
		refs, _ := p.Scan() // the damage may be reported
		for _, ref := range refs {
			_, _ = p.Header(ref) // it must not panic
			if s, err := p.Read(ref); err == nil {
				Check(t, s)
				Equal(t, "closing", s.Close(), nil)
			}
		}
	})
}
