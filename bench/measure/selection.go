package measure

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/compiler"
)

// selectItems returns the items that flags names or, without flags, those that the configuration names.
func selectItems[T any](cfg *config.Config, kind string, flags, configured []string, items []T, getName func(T) string) ([]T, error) {
	if len(flags) > 0 {
		return bench.SelectByName(kind, flags, items, getName)
	}
	selected, err := bench.SelectByName(kind, configured, items, getName)
	if err != nil {
		return nil, cfg.Errorf("measure."+kind+"s", "%w", err)
	}
	return selected, nil
}

func selectTargets(cfg *config.Config, t toolchain.Toolchain, flags []string) ([]toolchain.Target, error) {
	targets := t.Targets()
	if len(flags)+len(cfg.Measure.Targets) == 0 {
		return slices.DeleteFunc(targets, func(t toolchain.Target) bool { return t.IsOptional }), nil
	}
	isMissing := func(name string) bool {
		_, isKnown := compiler.FindAnyTarget(name)
		return isKnown && !slices.ContainsFunc(targets, func(t toolchain.Target) bool { return strings.EqualFold(t.Name, name) })
	}
	// One list serves every toolchain, so each skips the known targets that it lacks.
	configured := slices.DeleteFunc(slices.Clone(cfg.Measure.Targets), isMissing)
	if len(configured) == 0 {
		configured = cfg.Measure.Targets
	}
	requested := flags
	if len(flags) == 0 {
		requested = configured
	}
	targets = slices.DeleteFunc(targets, func(t toolchain.Target) bool {
		return t.IsAlias && !slices.ContainsFunc(requested, func(name string) bool { return strings.EqualFold(name, t.Name) })
	})
	selected, err := selectItems(cfg, "target", flags, configured, targets, func(t toolchain.Target) string { return t.Name })
	for _, name := range requested {
		if known, _ := compiler.FindAnyTarget(name); err != nil && known.IsExternal() && isMissing(name) {
			return nil, fmt.Errorf("%w; only the radv and llvm toolchains compile for %s", err, known.Name)
		}
	}
	return selected, err
}

// ListVariants returns a toolchain's own variants and then those of the configuration.
func ListVariants(cfg *config.Config, t toolchain.Toolchain) ([]toolchain.Variant, error) {
	variants := t.Variants()
	for _, name := range slices.Sorted(maps.Keys(cfg.Variants)) {
		if strings.EqualFold(name, bench.MatchAll) || slices.ContainsFunc(variants, func(v toolchain.Variant) bool { return strings.EqualFold(v.Name, name) }) {
			return nil, cfg.Errorf("variant."+name, "the variant name %q is reserved", name)
		}
		v := variants[0]
		v.Name = name
		for _, pass := range slices.Sorted(maps.Keys(cfg.Variants[name])) {
			value := cfg.Variants[name][pass]
			if on, ok := value.(bool); ok {
				value = map[bool]string{false: "off", true: "on"}[on]
			}
			if err := t.SetOption(&v, pass, fmt.Sprint(value)); err != nil {
				return nil, cfg.Errorf("variant."+name+"."+pass, "%w", err)
			}
		}
		variants = append(variants, v)
	}
	return variants, nil
}

// SelectVariants returns the variants that flags or else the configuration names, each changed by settings.
func SelectVariants(cfg *config.Config, t toolchain.Toolchain, flags, settings []string) ([]toolchain.Variant, error) {
	variants, err := ListVariants(cfg, t)
	if err != nil {
		return nil, err
	}
	if len(flags)+len(cfg.Measure.Variants) == 0 {
		flags = []string{bench.DefaultVariant}
	}
	if variants, err = selectItems(cfg, "variant", flags, cfg.Measure.Variants, variants, func(v toolchain.Variant) string { return v.Name }); err != nil {
		return nil, err
	}
	for _, setting := range settings {
		pass, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s: expected PASS=VALUE", setting)
		}
		for i := range variants {
			if err := t.SetOption(&variants[i], pass, value); err != nil {
				return nil, err
			}
			// A changed variant must not be mistaken for the original.
			variants[i].Name += "+" + strings.ToLower(setting)
		}
	}
	return variants, nil
}
