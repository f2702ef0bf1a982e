package config

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// Limits that Vulkan implementations share.
const (
	maxImageSize       = 16384
	maxImageTexels     = 1 << 30
	maxTexelBufferSize = 1 << 20
	maxWorkgroupCount  = 65535
)

// Input sets inputs of bare shaders by name. When several match a file, later ones take precedence.
type Input struct {
	// Match is the glob of the files that it applies to.
	Match string `toml:"match"`
	// Values holds a number, a boolean, a list or a range for each member of a buffer or of the push constants.
	Values map[string]any `toml:"values,omitempty"`
	// Images holds the settings of each image and texel buffer.
	Images map[string]InputImage `toml:"images,omitempty"`
	// Dispatch is the number of workgroups along one to three axes.
	Dispatch []int `toml:"dispatch,omitempty"`
}

// InputImage is the size and format of an image. Either may be empty.
type InputImage struct {
	// Size lists the image's axes, and then its layers.
	Size   []int  `toml:"size,omitempty"`
	Format string `toml:"format,omitempty"`
}

// InputValue is one decoded entry of Input.Values.
type InputValue struct {
	Name string
	// Numbers is the flattened list or, with IsRange, the minimum and the maximum.
	Numbers []float64
	IsRange bool
}

// DecodeValues returns the values in order of name, except that one for an array element follows that for its array.
func (input Input) DecodeValues() ([]InputValue, error) {
	values, err := decodeValueTable("", input.Values)
	countIndices := func(v InputValue) int { return strings.Count(v.Name, "[") - strings.Count(v.Name, "[]") }
	slices.SortStableFunc(values, func(a, b InputValue) int { return countIndices(a) - countIndices(b) })
	return values, err
}

// decodeValueTable also decodes nested tables, which TOML makes of a dotted name without quotes.
func decodeValueTable(prefix string, table map[string]any) (values []InputValue, err error) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, raw := InputValue{Name: prefix + key}, table[key]
		if inner, isTable := raw.(map[string]any); isTable {
			if value.IsRange = len(inner) == 2 && inner["min"] != nil && inner["max"] != nil; !value.IsRange {
				nested, err := decodeValueTable(value.Name+".", inner)
				if err != nil {
					return nil, err
				}
				values = append(values, nested...)
				continue
			}
			raw = []any{inner["min"], inner["max"]}
		}
		switch value.Numbers, err = appendNumbers(nil, raw); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", value.Name, err)
		case value.Numbers == nil:
			return nil, fmt.Errorf("%s: the list is empty", value.Name)
		case value.IsRange && (len(value.Numbers) != 2 || value.Numbers[0] > value.Numbers[1]):
			return nil, fmt.Errorf("%s: min and max must be two numbers in ascending order, not %v", value.Name, value.Numbers)
		}
		values = append(values, value)
	}
	return values, nil
}

func appendNumbers(numbers []float64, value any) (_ []float64, err error) {
	switch v := value.(type) {
	case bool:
		if v {
			return append(numbers, 1), nil
		}
		return append(numbers, 0), nil
	case int64:
		return append(numbers, float64(v)), nil
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return append(numbers, v), nil
		}
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			numbers, err = appendNumbers(numbers, v[i])
		}
		return numbers, err
	}
	return nil, fmt.Errorf("%#v is not a finite number, a boolean, a list of them, or a range such as { min = 0, max = 9 }", value)
}

func (c *Config) checkInputs() error {
	for i, input := range c.Corpus.Inputs {
		key := fmt.Sprintf("corpus.input.%d", i)
		if err := c.checkGlobs(key+".match", input.Match); err != nil {
			return err
		}
		if _, err := input.DecodeValues(); err != nil {
			return c.Errorf(key+".values", "%w", err)
		}
		if !isValidExtent(input.Dispatch, maxWorkgroupCount, math.MaxInt32) {
			return c.Errorf(key+".dispatch", "dispatch %v must be 1 to 3 workgroup counts from 1 to %d, with a product below 2^31", input.Dispatch, maxWorkgroupCount)
		}
		for _, name := range slices.Sorted(maps.Keys(input.Images)) {
			size, limit := input.Images[name].Size, maxImageSize
			if len(size) == 1 {
				limit = maxTexelBufferSize
			}
			if !isValidExtent(size, limit, maxImageTexels) {
				return c.Errorf(key+".images."+name, "%s: size %v must be 1 to 3 numbers from 1 to %d, with a product of at most 2^30", name, size, limit)
			}
		}
	}
	return nil
}

// isValidExtent accepts an absent extent.
func isValidExtent(extent []int, maxLength int, maxProduct float64) bool {
	product := 1.0
	for _, length := range extent {
		if product *= float64(length); length < 1 || length > maxLength {
			return false
		}
	}
	return extent == nil || len(extent) >= 1 && len(extent) <= 3 && product <= maxProduct
}

// CheckoutFileName is the copy of the configuration that measures a commit in a checkout.
const CheckoutFileName = ".shaderbench-run.toml"

// IsCheckoutCopy reports whether the configuration measures a commit, whose shaders it may not have been written for.
func (c *Config) IsCheckoutCopy() bool { return filepath.Base(c.Path) == CheckoutFileName }
