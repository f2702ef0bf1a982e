package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// parseNumber reads a decimal number. Nearly all are short integers, which take the fast path.
func parseNumber(text string) (float64, bool) {
	if n, digits := parseLeadingInteger(text); digits == len(text) {
		return float64(n), digits > 0
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && !strings.ContainsAny(text, "xXnN_")
}

// parseLeadingInteger parses up to 15 digits, which a float64 represents exactly.
func parseLeadingInteger(text string) (n int64, digits int) {
	for ; digits < min(len(text), 15) && text[digits]-'0' <= 9; digits++ {
		n = n*10 + int64(text[digits]-'0')
	}
	return n, digits
}

// missingValueMarkers are the cells that people and tools write in place of an empty one.
var missingValueMarkers = []string{"n/a", "na", "n.a.", "#n/a", "null", "-", "--", "\u2013", "\u2014"}

func isMissingValue(cell string) bool {
	return cell == "" || !startsWithDigit(cell) && slices.Contains(missingValueMarkers, strings.ToLower(cell))
}

// groupedDigitsPattern matches an integer with thousands separators, in Western or Indian grouping.
var groupedDigitsPattern = lazyregexp.New(`^[-+]?[1-9]\d{0,2}(?:(?:[.,' \x{a0}\x{202f}\x{2009}\x{2019}]\d{3})+|(?:,\d\d)+,\d{3})$`)

// parseLocalizedNumber reads a number that has the given decimal separator, and may have thousands separators.
func parseLocalizedNumber(text string, decimalSeparator byte) (float64, bool) {
	integer, fraction, hasFraction := cutByte(strings.Replace(text, "\u2212", "-", 1), decimalSeparator)
	if groupedDigitsPattern.MatchString(integer) {
		integer = strings.Map(func(r rune) rune {
			if r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, integer)
	} else if strings.Contains(integer, ".") {
		return 0, false
	}
	if hasFraction {
		integer += "." + fraction
	}
	return parseNumber(integer)
}
