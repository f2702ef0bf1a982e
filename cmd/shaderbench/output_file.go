package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// listProjectFiles returns the configuration, the database, and the words of front-end commands, which may name scripts.
func (g *globalFlags) listProjectFiles(cfg *config.Config) []string {
	database := g.resolveDatabasePath(cfg)
	paths := []string{cfg.Path, database, database + "-wal", database + "-shm"}
	for _, frontEnd := range cfg.Corpus.FrontEnds {
		for _, word := range frontEnd.Command {
			paths = append(paths, cfg.ResolvePath(word))
		}
	}
	return paths
}

// listReadFiles returns the files that loading plan's items has read.
func listReadFiles(plan *measure.Plan) []string {
	isRead := map[string]bool{}
	for _, item := range plan.Items {
		for _, path := range item.ListReadFiles() {
			isRead[path] = true
		}
	}
	return slices.Sorted(maps.Keys(isRead))
}

// checkOutputPath rejects the value of an output flag that is one of inputs, under any name or link.
func checkOutputPath(flag, path string, inputs []string) error {
	output, _ := os.Stat(path) // writing reports any error
	if output == nil || !output.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, output) {
			return fmt.Errorf("%s %s would overwrite the input %s", flag, path, input)
		}
	}
	return nil
}

// checkReportPaths rejects a report that would replace an operand, a project file or a shader.
func (g *globalFlags) checkReportPaths(cfg *config.Config, outputs []reportOutput, operands []string) error {
	inputs := g.listProjectFiles(cfg)
	for _, operand := range operands {
		inputs = append(inputs, strings.TrimPrefix(operand, "file:"))
	}
	for _, output := range outputs {
		if info, err := os.Stat(output.path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if _, err := (&corpus.Corpus{Corpus: cfg.Corpus, RootDir: cfg.Dir()}).FindItems(output.path); err == nil {
			inputs = append(inputs, output.path)
		}
		if err := checkOutputPath("--report", output.path, inputs); err != nil {
			return err
		}
	}
	return nil
}
