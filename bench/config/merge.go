package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// document is a decoded file, with the names of its sections and of their keys in lower case, as the decoder ignores case.
type document map[string]any

func (c *Config) decodeDocument() document {
	var decoded map[string]any
	_ = toml.Unmarshal(c.sourceText, &decoded) // Parse has checked the text
	lowered := document{}
	for name, value := range decoded {
		name = strings.ToLower(name)
		if section, ok := value.(map[string]any); ok && (name == "measure" || name == "corpus") {
			keys := map[string]any{}
			for key, value := range section {
				keys[strings.ToLower(key)] = value
			}
			value = keys
		}
		lowered[name] = value
	}
	return lowered
}

// locateKey returns the table that holds key, which is a section or SECTION.KEY, and the name within it. It adds a missing section.
func (d document) locateKey(key string) (map[string]any, string) {
	sectionName, name, isNested := strings.Cut(key, ".")
	if !isNested {
		return d, key
	}
	section, ok := d[sectionName].(map[string]any)
	if !ok {
		section = map[string]any{}
		d[sectionName] = section
	}
	return section, name
}

// ReplaceKeys returns the configuration with the given sections or keys, such as "corpus" or "measure.static", as
// source has them. It returns c itself if they are equal, so that errors keep their line numbers.
func (c *Config) ReplaceKeys(source *Config, keys ...string) (*Config, error) {
	merged, sourceDocument, isChanged := c.decodeDocument(), source.decodeDocument(), false
	for _, key := range keys {
		table, name := merged.locateKey(key)
		sourceTable, _ := sourceDocument.locateKey(key)
		isChanged = isChanged || !reflect.DeepEqual(table[name], sourceTable[name])
		if table[name] = sourceTable[name]; table[name] == nil {
			delete(table, name)
		}
	}
	if !isChanged {
		return c, nil
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return reflect.DeepEqual(value, map[string]any{}) })
	text, err := toml.Marshal(merged)
	if err != nil {
		return nil, err
	}
	return Parse(c.Path, text)
}

// DescribeChanges returns a line for each setting of measuring or of the gate that differs between two configurations.
func DescribeChanges(base, head *Config) (changes []string) {
	before, after := base.decodeDocument(), head.decodeDocument()
	for _, section := range slices.Concat(measureSections, []string{"thresholds", "budget", "metric"}) {
		changes = appendChanges(changes, section, before[section], after[section])
	}
	return changes
}

func appendChanges(changes []string, key string, before, after any) []string {
	beforeTable, isBeforeTable := before.(map[string]any)
	afterTable, isAfterTable := after.(map[string]any)
	switch {
	case reflect.DeepEqual(before, after):
	case strings.HasSuffix(key, ".env"): // its values may be secrets
		changes = append(changes, key+" changed")
	case isBeforeTable || isAfterTable:
		names := slices.Concat(slices.Collect(maps.Keys(beforeTable)), slices.Collect(maps.Keys(afterTable)))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			changes = appendChanges(changes, key+"."+name, beforeTable[name], afterTable[name])
		}
	default:
		changes = append(changes, fmt.Sprintf("%s: %s -> %s", key, formatSetting(before), formatSetting(after)))
	}
	return changes
}

func formatSetting(value any) string {
	if value == nil {
		return "not set"
	}
	text, _ := json.Marshal(value) // JSON has no infinity
	return cmp.Or(string(text), fmt.Sprint(value))
}
