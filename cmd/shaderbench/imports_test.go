package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const modulePrefix = "github.com/shaderbench/shaderbench/"

// layers lists the top-level directories. A package may import only its own layer and earlier ones.
var layers = []string{"internal", "shaders", "compiler", "bench", "store", "dashboard", "cmd"}

// forbiddenDependencies lists, by package tree, what it must not import directly or indirectly.
var forbiddenDependencies = map[string][]string{
	"internal":            layers,
	"shaders":             layers,
	"compiler/isa":        {"compiler/mir", "compiler/opt", "compiler/rdna2", "compiler/gen12"},
	"compiler/mir":        {"compiler/isa", "compiler/rdna2", "compiler/gen12"},
	"compiler/opt":        {"compiler/isa", "compiler/mir", "compiler/rdna2", "compiler/gen12"},
	"bench/alert":         {"bench/sim", "bench/toolchain", "bench/measure", "bench/track"},
	"bench/config":        {"bench/sim", "bench/toolchain", "bench/corpus", "compiler/ir", "compiler/isa"},
	"bench/workload":      {"bench/corpus"},
	"bench/sim":           {"bench/workload", "bench/toolchain", "compiler/mir", "compiler/opt"},
	"bench/sim/reference": {"compiler/isa", "compiler/rdna2", "compiler/gen12"},
	"bench/oracle":        {"bench/measure"},
}

// compilerForbiddenImports are the standard packages that would give the compiler files, processes or a network.
var compilerForbiddenImports = []string{"os", "os/exec", "net", "net/http", "syscall"}

// loadImportGraph returns the imports of each package, without its tests. Paths within the module are relative to it.
func loadImportGraph(t *testing.T) map[string][]string {
	root, graph := filepath.Join("..", ".."), map[string][]string{}
	err := filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == root {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "node_modules" || name[0] == '.' {
			return filepath.SkipDir
		}
		if pkg, err := build.ImportDir(dir, 0); err == nil {
			name := filepath.ToSlash(dir[len(root)+1:])
			graph[name] = []string{}
			for _, path := range pkg.Imports {
				graph[name] = append(graph[name], strings.TrimPrefix(path, modulePrefix))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

// collectDependencies adds the module's packages that pkg imports, directly or indirectly, to found.
func collectDependencies(graph map[string][]string, pkg string, found map[string]bool) {
	for _, path := range graph[pkg] {
		if _, inModule := graph[path]; inModule && !found[path] {
			found[path] = true
			collectDependencies(graph, path, found)
		}
	}
}

func isInTree(pkg, tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") }

func findLayer(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return isInTree(pkg, layer) })
}

func TestImportRules(t *testing.T) {
	graph := loadImportGraph(t)
	for tree := range forbiddenDependencies {
		hasPackage := false
		for pkg := range graph {
			hasPackage = hasPackage || isInTree(pkg, tree)
		}
		if !hasPackage {
			t.Errorf("the rule for %s matches no package", tree)
		}
	}
	for pkg, imports := range graph {
		if findLayer(pkg) < 0 {
			t.Errorf("%s is outside the top-level directories %v", pkg, layers)
		}
		dependencies := map[string]bool{}
		collectDependencies(graph, pkg, dependencies)
		for dependency := range dependencies {
			if findLayer(dependency) > findLayer(pkg) {
				t.Errorf("%s depends on %s, which is in a later layer", pkg, dependency)
			}
			for tree, forbidden := range forbiddenDependencies {
				if isInTree(pkg, tree) && slices.ContainsFunc(forbidden, func(f string) bool { return isInTree(dependency, f) }) {
					t.Errorf("%s depends on %s, which the rule for %s forbids", pkg, dependency, tree)
				}
			}
		}
		// Packages named like llvmtest support tests, and start the reference disassemblers.
		if isInTree(pkg, "compiler") && !strings.HasSuffix(pkg, "test") {
			for _, path := range imports {
				if slices.Contains(compilerForbiddenImports, path) {
					t.Errorf("%s imports %s, but the compiler must use no files or processes", pkg, path)
				}
			}
		}
	}
}
