// Package lazyregexp compiles a regular expression on its first use. A command uses few of the program's expressions,
// and compiling all of them would take a third of its start-up.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Regexp has the methods of regexp.Regexp that the program uses. It is safe for concurrent use.
type Regexp struct{ compile func() *regexp.Regexp }

// New returns an expression whose first use panics if it is invalid.
func New(expression string) Regexp {
	return Regexp{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// FindAllString calls [regexp.Regexp.FindAllString].
func (r Regexp) FindAllString(s string, n int) []string {
	return r.compile().FindAllString(s, n)
}

// FindAllStringSubmatch calls [regexp.Regexp.FindAllStringSubmatch].
func (r Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	return r.compile().FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex calls [regexp.Regexp.FindAllStringSubmatchIndex].
func (r Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return r.compile().FindAllStringSubmatchIndex(s, n)
}

// FindString calls [regexp.Regexp.FindString].
func (r Regexp) FindString(s string) string {
	return r.compile().FindString(s)
}

// FindStringSubmatch calls [regexp.Regexp.FindStringSubmatch].
func (r Regexp) FindStringSubmatch(s string) []string {
	return r.compile().FindStringSubmatch(s)
}

// Match calls [regexp.Regexp.Match].
func (r Regexp) Match(b []byte) bool {
	return r.compile().Match(b)
}

// MatchString calls [regexp.Regexp.MatchString].
func (r Regexp) MatchString(s string) bool {
	return r.compile().MatchString(s)
}

// ReplaceAllString calls [regexp.Regexp.ReplaceAllString].
func (r Regexp) ReplaceAllString(s, replacement string) string {
	return r.compile().ReplaceAllString(s, replacement)
}

// ReplaceAllStringFunc calls [regexp.Regexp.ReplaceAllStringFunc].
func (r Regexp) ReplaceAllStringFunc(s string, replace func(string) string) string {
	return r.compile().ReplaceAllStringFunc(s, replace)
}
