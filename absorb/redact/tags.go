package redact

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// KeyFile is the name of the key in the data folder.
const KeyFile = "mask.key"

const (
	keyBytes = 32
	tagBytes = 4
)

// Keyed returns a Masker whose placeholders tell secrets apart, as in
// [REDACTED:1f3a9c0e]. The tag is a keyed hash, so no guess can be checked against
// it without keyFile. That file is read, or made, when the first secret is met.
func Keyed(keyFile string) *Masker {
	return &Masker{key: sync.OnceValue(func() []byte { return loadKey(keyFile) })}
}

// KeyedReadOnly is [Keyed] for a dry run: it does not make keyFile.
func KeyedReadOnly(keyFile string) *Masker {
	return &Masker{key: sync.OnceValue(func() []byte {
		key, _ := readKey(keyFile)
		return key
	})}
}

// readKey returns the saved key, or else a new one.
func readKey(path string) (key []byte, isSaved bool) {
	key, err := os.ReadFile(path)
	if err == nil && len(key) == keyBytes {
		return key, true
	}
	key = make([]byte, keyBytes)
	_, _ = rand.Read(key)
	return key, false
}

// loadKey cannot fail: a key that was not saved only makes the next run's tags differ.
func loadKey(path string) []byte {
	key, isSaved := readKey(path)
	if !isSaved && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, key, 0o600)
	}
	return key
}

// placeholder counts a secret and returns what stands in for it.
func (m *Masker) placeholder(secret string) string {
	m.count.Add(1)
	if m.key == nil {
		return Mask
	}
	hash := hmac.New(sha256.New, m.key())
	hash.Write([]byte(secret))
	return fmt.Sprintf("%s:%x]", maskPrefix, hash.Sum(nil)[:tagBytes])
}
