package config

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

func (c *Config) checkPolicy() error {
	t := c.Thresholds
	if err := c.checkThreshold("thresholds", t.Threshold); err != nil {
		return err
	}
	for _, name := range t.Ignore {
		if err := c.checkMetric("thresholds.ignore", name); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.Metrics)) {
		key := "thresholds.metric." + name
		if err := c.checkMetric(key, name); err != nil {
			return err
		}
		if err := c.checkThreshold(key, t.Metrics[name]); err != nil {
			return err
		}
	}
	for i, budget := range c.Budgets {
		if err := c.checkBudget(fmt.Sprintf("budget.%d", i), budget); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) checkThreshold(key string, t compare.Threshold) error {
	for i, percent := range []*float64{t.Shader, t.Total, t.Drift} {
		if percent != nil && !(*percent >= 0) {
			return c.Errorf(key+[]string{".shader", ".total", ".drift"}[i], "threshold %g must be a percentage of at least 0", *percent)
		}
	}
	return nil
}

func (c *Config) checkBudget(key string, b compare.Budget) error {
	if err := c.checkGlobs(key+".match", b.Match); err != nil {
		return err
	}
	if len(b.Max)+len(b.Min) == 0 {
		return c.Errorf(key, "a budget needs a limit, such as max = { registers = 64 }")
	}
	for i, limits := range []map[string]float64{b.Max, b.Min} {
		for _, name := range slices.Sorted(maps.Keys(limits)) {
			key := key + []string{".max.", ".min."}[i] + name
			if err := c.checkMetric(key, name); err != nil {
				return err
			}
			if limit := limits[name]; math.IsNaN(limit) || math.IsInf(limit, 0) {
				return c.Errorf(key, "the limit of %s must be a number", name)
			}
		}
	}
	return nil
}

// checkMetric cannot refuse a name for being unknown, since imported results bring their own.
func (c *Config) checkMetric(key, name string) error {
	if normalized := bench.NormalizeMetricName(name); normalized != name || name == "" {
		return c.Errorf(key, "write the metric %q as reports do: %q", name, normalized)
	}
	return nil
}
