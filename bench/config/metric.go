package config

import (
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// MetricSection describes a metric of imported results.
type MetricSection struct {
	Better bench.Direction `toml:"better"`
}

// CollectDirections returns the declared direction of each metric.
func (c *Config) CollectDirections() map[string]bench.Direction {
	directions := map[string]bench.Direction{}
	for name, section := range c.Metrics {
		directions[name] = section.Better
	}
	return directions
}

func (c *Config) checkMetricSections() error {
	for _, name := range slices.Sorted(maps.Keys(c.Metrics)) {
		if err := c.checkMetric("metric."+name, name); err != nil {
			return err
		}
		if err := (bench.Metric{Name: name, Direction: c.Metrics[name].Better}).Validate(); err != nil {
			return c.Errorf("metric."+name+".better", "%w", err)
		}
	}
	return nil
}
