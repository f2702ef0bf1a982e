// Command peers sets our compiler and simulators beside Mesa's compilers, ACO and brw, in one sitting.
//
//	go run ./bench/tools/peers [flags] [PATH...]
//
// The drivers are the radv and anv toolchains of the configuration. If it has none and SHADERBENCH_TEST_PEERS names
// a script, they are started through "SCRIPT exec aco" and "SCRIPT exec brw".
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// referenceCompiler is a compiler to compare with, on one target.
type referenceCompiler struct{ name, toolchain, target string }

func (p referenceCompiler) formatLabel(metric string) string {
	return fmt.Sprintf("%s against %s: %s", p.target, p.name, metric)
}

var referenceCompilers = []referenceCompiler{{"aco", "radv", "rdna2-w64"}, {"brw", "anv", "gen12-simd16"}}

// toolchainResults holds one toolchain's results: of the first compile of each shader, and of the warm run.
type toolchainResults struct{ firstRun, warmRun *bench.Table }

func main() {
	configPath := flag.String("config", "", "the configuration file (default: the nearest shaderbench.toml)")
	request := measure.Request{Variants: []string{"default"}, WorkerCount: 1, RepeatTimeLimit: time.Second / 2}
	flag.IntVar(&request.CompileCount, "count", 5, "how many times to compile each shader, within half a second")
	flag.BoolVar(&request.StaticOnly, "static", false, "compile without simulating")
	worst := flag.Int("worst", 0, "list this many of the worst shaders under each ratio")
	selected := referenceCompilers
	flag.Func("peer", "compare only with aco or with brw", func(name string) error {
		if selected = slices.DeleteFunc(slices.Clone(referenceCompilers), func(p referenceCompiler) bool { return p.name != name }); len(selected) == 0 {
			return errors.New("expected aco or brw")
		}
		return nil
	})
	flag.Parse()
	request.Paths = flag.Args()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := runComparison(ctx, *configPath, selected, request, *worst)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(2)
	}
}

func loadConfig(path string) (cfg *config.Config, err error) {
	if path != "" {
		cfg, err = config.Load(path)
	} else {
		cfg, err = config.Find(".")
	}
	if err != nil {
		return nil, err
	}
	if cfg.Toolchains == nil {
		cfg.Toolchains = map[string]config.Toolchain{}
	}
	for _, p := range referenceCompilers {
		_, configured := cfg.Toolchains[p.toolchain]
		if script := os.Getenv("SHADERBENCH_TEST_PEERS"); script != "" && !configured {
			cfg.Toolchains[p.toolchain] = config.Toolchain{Wrapper: []string{script, "exec", p.name}}
		}
	}
	return cfg, nil
}

// measureToolchain first compiles each shader once with a new compiler, as a gate does, and then measures request.
func measureToolchain(ctx context.Context, cfg *config.Config, request measure.Request) (toolchainResults, error) {
	once := request
	once.CompileCount, once.StaticOnly = 1, true
	first, err := measure.Run(ctx, cfg, once)
	if err != nil {
		return toolchainResults{}, err
	}
	warm, err := measure.Run(ctx, cfg, request)
	if err != nil {
		return toolchainResults{}, err
	}
	return toolchainResults{first.Tables[0], warm.Tables[0]}, nil
}

func runComparison(ctx context.Context, configPath string, selected []referenceCompiler, request measure.Request, worst int) error {
	cfg, err := loadConfig(configPath)
	if err != nil {
		return err
	}
	var rows []tableRow
	for _, p := range selected {
		var sides [2]toolchainResults
		for i, name := range []string{bench.BuiltinToolchain, p.toolchain} {
			fmt.Fprintf(os.Stderr, "measuring %s with %s\n", p.target, name)
			request.Toolchain, request.Targets = name, []string{p.target}
			if sides[i], err = measureToolchain(ctx, cfg, request); err != nil {
				return err
			}
		}
		rows = append(rows, computeSpeedupRow(p.formatLabel("first compile, geomean"), pairResults(sides[0].firstRun, sides[1].firstRun)))
		rows = append(rows, compareWithReferenceCompiler(p, sides[0].warmRun, sides[1].warmRun)...)
	}
	if !request.StaticOnly {
		start := time.Now()
		set, err := measure.Run(ctx, config.NewDefault(), measure.Request{})
		if err != nil {
			return err
		}
		rows = append(rows, tableRow{label: "Whole built-in corpus, all targets, checked", shaderCount: set.Len(), value: time.Since(start).Seconds(), threshold: corpusTimeThreshold})
	}
	return writeTable(os.Stdout, rows, worst)
}
