package config

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// validators holds one function for each section, run after decoding.
var validators = []func(*Config) error{
	(*Config).checkDatabase,
	(*Config).checkCorpus,
	(*Config).checkFrontEnds,
	(*Config).checkInputs,
	(*Config).checkMeasure,
	(*Config).checkGPUs,
	(*Config).checkTrack,
	(*Config).checkWebhook,
	(*Config).checkMetricSections,
	(*Config).checkPolicy,
	(*Config).checkServer,
}

// windowsSeparatorPattern matches a Windows path, in which a glob would see an escape and match nothing.
var windowsSeparatorPattern = lazyregexp.New(`\\([\pL\d_.]|\*\*|\*\.)`)

// checkGlobs checks the patterns at a key.
func (c *Config) checkGlobs(key string, globs ...string) error {
	for _, glob := range globs {
		switch {
		case glob == "":
			return c.Errorf(key, "%s needs a file, directory or glob", key[strings.LastIndexByte(key, '.')+1:])
		case windowsSeparatorPattern.MatchString(glob):
			return c.Errorf(key, "write %q with forward slashes", glob)
		case !doublestar.ValidatePattern(glob):
			return c.Errorf(key, "%q is not a valid glob", glob)
		}
	}
	return nil
}

func (c *Config) checkCorpus() error {
	if err := c.checkGlobs("corpus.paths", c.Corpus.Paths...); err != nil {
		return err
	}
	if err := c.checkGlobs("corpus.exclude", c.Corpus.Exclude...); err != nil {
		return err
	}
	for i, permutation := range c.Corpus.Permutations {
		key := fmt.Sprintf("corpus.permutation.%d", i)
		if err := c.checkGlobs(key+".match", permutation.Match); err != nil {
			return err
		}
		if err := permutation.Validate(); err != nil {
			return c.Errorf(key, "%w", err)
		}
	}
	return nil
}

func (c *Config) checkMeasure() error {
	if c.Measure.Count < 1 {
		return c.Errorf("measure.count", "count must be at least 1, not %d", c.Measure.Count)
	}
	return c.checkTimeout("measure.timeout", c.Measure.Timeout)
}

func (c *Config) checkTimeout(key string, timeout Duration) error {
	if timeout.Duration <= 0 {
		return c.Errorf(key, `timeout must be a positive duration, such as "90s" or "1h30m"`)
	}
	return nil
}

func (c *Config) checkDatabase() error {
	if c.Database == "" {
		return c.Errorf("database", "database must name a file")
	}
	return nil
}
