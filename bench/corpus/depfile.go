package corpus

import (
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

var (
	ruleTargetPattern  = lazyregexp.New(`^(?:\\.|[^\\])*?:(?:\s|$)`)
	depfileWordPattern = lazyregexp.New(`(?:\\ |\S)+`)
	depfileUnescaper   = strings.NewReplacer(`\ `, " ", `\#`, "#", `\:`, ":", `\[`, "[", `\]`, "]", `\\`, `\`, "$$", "$")
)

// parseDepfile returns the prerequisites in make rules, as absolute paths. Relative ones start at dir.
func parseDepfile(text, dir string) (files []string) {
	isContinuation := false
	for line := range strings.Lines(strings.TrimRight(text, "\x00")) { // DXC's API includes the terminator
		line, isContinued := strings.CutSuffix(strings.TrimSpace(line), `\`)
		if !isContinuation {
			line = line[len(ruleTargetPattern.FindString(line)):]
		}
		isContinuation = isContinued
		words := depfileWordPattern.FindAllString(line, -1)
		// DXC writes one file on each line, and does not escape spaces.
		if file := makeAbsolutePath(dir, strings.TrimSpace(line)); len(words) > 1 && isExistingFile(file) {
			files, words = append(files, file), nil
		}
		for _, word := range words {
			files = append(files, makeAbsolutePath(dir, depfileUnescaper.Replace(word)))
		}
	}
	return files
}
