package track

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/format"
)

// FormatLogTail returns the last lines of a log, indented and safe for a terminal.
func FormatLogTail(log string) string {
	const lineCount = 20
	lines := slices.Collect(strings.Lines(log))
	var text strings.Builder
	for _, line := range lines[max(0, len(lines)-lineCount):] {
		fmt.Fprintf(&text, "    %s\n", strings.TrimRight(format.SanitizeText(line), " "))
	}
	return text.String()
}
