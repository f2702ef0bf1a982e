package toolchain

import (
	"maps"
	"slices"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
)

// Settings are a toolchain's section of the configuration, with the directory that its paths are relative to.
type Settings struct {
	config.Toolchain
	baseDir string
	options OpenOptions
}

// OpenOptions say how a driver is started.
type OpenOptions struct {
	// ShouldIdentify hashes the driver's files as it is opened, so that HashFiles and IdentifyBuild need not start it again.
	ShouldIdentify bool
	// BaseEnv, unless it is nil, replaces the environment of this process.
	BaseEnv []string
}

// startupTimeout limits the time that a toolchain may take to report its version.
const startupTimeout = time.Minute

func (s *Settings) buildEnvironment() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		env = append(env, name+"="+s.Env[name])
	}
	return env
}

func (s *Settings) listVariants() []Variant {
	variants := []Variant{{Name: bench.DefaultVariant, ExternalOptions: s.Extras[bench.DefaultVariant]}}
	for _, name := range slices.Sorted(maps.Keys(s.Extras)) {
		if name != bench.DefaultVariant {
			variants = append(variants, Variant{Name: name, ExternalOptions: s.Extras[name]})
		}
	}
	return variants
}
