package bench

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchAll is the name that selects every target or variant.
const MatchAll = "all"

// Filter selects results. An empty list selects everything.
type Filter struct {
	// Toolchains, Targets and Variants hold names in any letter case, or All.
	Toolchains, Targets, Variants []string
	// Shaders holds patterns for MatchShader.
	Shaders []string
}

// NewConfigFilter returns the filter that selects by each field of c that is not empty.
func NewConfigFilter(c Config) Filter {
	toList := func(name string) []string {
		if name == "" {
			return nil
		}
		return []string{name}
	}
	return Filter{Toolchains: toList(c.Toolchain), Targets: toList(c.Target), Variants: toList(c.Variant)}
}

// MatchConfig reports whether the filter selects a toolchain, target and variant.
func (f Filter) MatchConfig(c Config) bool {
	return MatchName(f.Toolchains, c.Toolchain) && MatchName(f.Targets, c.Target) && MatchName(f.Variants, c.Variant)
}

// SelectConfigs returns the configs that the filter selects, in a new slice.
func (f Filter) SelectConfigs(configs []Config) []Config {
	return slices.DeleteFunc(slices.Clone(configs), func(c Config) bool { return !f.MatchConfig(c) })
}

// Apply returns the results that the filter selects. An empty filter returns set itself.
func (f Filter) Apply(set *Set) *Set {
	if len(f.Toolchains)+len(f.Targets)+len(f.Variants)+len(f.Shaders) == 0 {
		return set
	}
	return set.Filter(func(c Config, row *Row) bool {
		return f.MatchConfig(c) && (len(f.Shaders) == 0 || MatchAnyPattern(f.Shaders, row.Shader))
	})
}

// MatchName reports whether names is empty, or contains All or name in any letter case.
func MatchName(names []string, name string) bool {
	return len(names) == 0 || slices.ContainsFunc(names, func(item string) bool {
		return strings.EqualFold(item, MatchAll) || strings.EqualFold(item, name)
	})
}

// SelectByName returns the items that names selects, once each and in the order of names.
// A name that selects nothing is an error, in which kind says what the items are.
func SelectByName[T any](kind string, names []string, items []T, getName func(T) string) ([]T, error) {
	itemNames := make([]string, len(items))
	for i, item := range items {
		itemNames[i] = getName(item)
	}
	var selected []T
	isSelected := make([]bool, len(items))
	for n, name := range names {
		found := false
		for i, item := range items {
			if MatchName(names[n:n+1], itemNames[i]) {
				if found = true; !isSelected[i] {
					selected, isSelected[i] = append(selected, item), true
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("unknown %s %q; expected one of %s", kind, name, strings.Join(itemNames, ", "))
		}
	}
	return selected, nil
}

// MatchShader reports whether pattern selects a shader. The pattern is the shader's name, its file, a parent
// directory, or a glob of one of those. A pattern without a slash may also match the file's base name.
func MatchShader(pattern, shader string) bool {
	pattern = path.Clean(pattern)
	return pattern == "." || MatchShaderFile(path.Clean(shader), func(file string) bool {
		return file == pattern || strings.HasPrefix(file, pattern+"/") || doublestar.MatchUnvalidated(pattern, file) ||
			doublestar.MatchUnvalidated(pattern+"/**", file) || doublestar.MatchUnvalidated(pattern, path.Base(file))
	})
}

// MatchAnyPattern reports whether MatchShader holds for one of patterns.
func MatchAnyPattern(patterns []string, shader string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return MatchShader(pattern, shader) })
}

// HasShader reports whether pattern selects any shader of the table.
func (t *Table) HasShader(pattern string) bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return MatchShader(pattern, row.Shader) })
}

// MatchShaderFile calls match with a shader's name, and then with each ":suffix" removed, until it returns true.
// A file name may itself contain a colon, so any of these may be the shader's file.
func MatchShaderFile(shader string, match func(file string) bool) bool {
	for !match(shader) {
		colon := strings.LastIndexByte(shader, ':')
		if colon < 0 {
			return false
		}
		shader = shader[:colon]
	}
	return true
}
