package track

import (
	"strings"
	"sync"
)

// maxLogBytes limits the retained tail of a job's output.
const maxLogBytes = 256 << 10

// tailBuffer keeps the end of what is written to it. It is safe for concurrent use.
type tailBuffer struct {
	mu          sync.Mutex
	text        []byte
	isTruncated bool
}

func (t *tailBuffer) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, p...); len(t.text) > 2*maxLogBytes {
		t.text, t.isTruncated = append(t.text[:0], t.text[len(t.text)-maxLogBytes:]...), true
	}
	return len(p), nil
}

// readTail returns up to limit trailing bytes. It truncates at a line boundary, so that it cannot split a secret.
func (t *tailBuffer) readTail(limit int) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text[max(0, len(t.text)-limit):])
	if t.isTruncated || len(t.text) > limit {
		_, text, _ = strings.Cut(text, "\n")
		text = "[earlier output truncated]\n" + text
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
