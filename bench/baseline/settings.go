package baseline

import (
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/compiler"
)

// gateKeys are taken from the base for both sides, so that a change cannot loosen its own gate.
var gateKeys = []string{"thresholds", "budget", "metric", "measure.static"}

// selectConfigs gives each side its configuration: the present one, with the side's own committed [corpus] and the
// base's gateKeys. It returns the changes between the two sides' files.
func (c *comparer) selectConfigs(base, head *operand, renamedFiles map[string]string) (changes []string, err error) {
	base.config, head.config = c.Config, c.Config
	if base.commitHash == "" && head.commitHash == "" || c.Project.FindConfigFile() == "" {
		return nil, nil
	}
	baseFile, headFile, err := c.loadConfigFiles(*base, *head, renamedFiles)
	if err != nil || baseFile == nil && headFile == nil {
		return nil, err
	}
	if headFile == nil {
		headFile = c.Config
	}
	defaults, baseCorpus := config.NewDefault(), baseFile
	if baseFile == nil {
		// The head adds the file. It says where the shaders are, but what it excludes is newly excluded.
		baseFile = defaults
		if baseCorpus, err = headFile.ReplaceKeys(defaults, "corpus.exclude"); err != nil {
			return nil, err
		}
	}
	keys := gateKeys
	if baseFile != defaults {
		keys = slices.Concat(keys, listNarrowedKeys(baseFile.Measure, headFile.Measure))
	}
	shared, err := c.Config.ReplaceKeys(baseFile, keys...)
	if err != nil {
		return nil, err
	}
	if base.config, err = replaceCorpus(shared, baseCorpus); err != nil {
		return nil, err
	}
	head.config, err = replaceCorpus(shared, headFile)
	return config.DescribeChanges(baseFile, headFile), err
}

// listNarrowedKeys returns the keys of [measure] with which the head would compare less, and so loosen the gate too.
func listNarrowedKeys(base, head config.MeasureSection) (keys []string) {
	if head.Timeout.Duration < base.Timeout.Duration { // a shader that times out on both sides is not compared
		keys = append(keys, "measure.timeout")
	}
	isInBase := func(name string) bool {
		if len(base.Targets) > 0 {
			return slices.Contains(base.Targets, name) || slices.Contains(base.Targets, bench.MatchAll)
		}
		target, err := compiler.TargetNamed(name)
		return err == nil && target.IsDefault()
	}
	if base.Toolchain == head.Toolchain && len(head.Targets) > 0 && !slices.ContainsFunc(head.Targets, func(name string) bool { return !isInBase(name) }) {
		keys = append(keys, "measure.targets")
	}
	return keys
}

// replaceCorpus returns cfg with the [corpus] of source, and with the directory that its paths are relative to.
func replaceCorpus(cfg, source *config.Config) (*config.Config, error) {
	replaced, err := cfg.ReplaceKeys(source, "corpus")
	if err != nil {
		return nil, err
	}
	copied := *replaced
	copied.Path = source.Path
	return &copied, nil
}

// loadConfigFiles returns each side's configuration file: the committed one for a revision, or nil if it has none,
// and otherwise the present one. Both are nil if the file is not under version control.
func (c *comparer) loadConfigFiles(base, head operand, renamedFiles map[string]string) (baseFile, headFile *config.Config, err error) {
	headPath := c.Project.FindConfigFile()
	basePath := headPath
	for oldPath, newPath := range renamedFiles {
		if newPath == headPath {
			basePath = oldPath
		}
	}
	if head.commitHash != "" {
		if headFile, err = c.Project.LoadCommittedConfig(c.ctx, head.commitHash, headPath); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", head.label, err)
		}
	}
	if base.commitHash == "" {
		return c.Config, headFile, nil
	}
	if baseFile, err = c.Project.LoadCommittedConfig(c.ctx, base.commitHash, basePath); err != nil {
		// The change that repairs the file must be able to pass.
		c.warnings = append(c.warnings, fmt.Sprintf("the base's configuration is ignored: %v", err))
	}
	if head.commitHash == "" && baseFile == nil {
		if tip := ResolveGitCommit(c.ctx, c.Project, "HEAD", false); tip != "" {
			if committed, _ := c.Project.LoadCommittedConfig(c.ctx, tip, headPath); committed != nil { // the present file is valid
				headFile = c.Config
			}
		}
	}
	return baseFile, headFile, nil
}
