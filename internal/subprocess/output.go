package subprocess

import (
	"strings"
	"sync"
)

const maxPrefixBytes = 64 << 10

// PrefixBuffer keeps the first bytes of a program's output, for an error message. Its zero value is ready,
// and safe for concurrent use.
type PrefixBuffer struct {
	mutex sync.Mutex
	text  []byte
}

func (h *PrefixBuffer) Write(p []byte) (int, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.text = append(h.text, p[:min(len(p), maxPrefixBytes-len(h.text))]...)
	return len(p), nil
}

// Reset discards the output.
func (h *PrefixBuffer) Reset() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.text = nil
}

// String returns the output as valid UTF-8.
func (h *PrefixBuffer) String() string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return strings.ToValidUTF8(string(h.text), "?")
}
