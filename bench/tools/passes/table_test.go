package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

func TestTableIncludesOnlyAffectedTargets(t *testing.T) {
	var set bench.Set
	add := func(target, variant string, bytes, branches, cycles float64) {
		r := bench.Result{Values: map[string]float64{bench.CodeBytes: bytes, bench.Branches: branches, bench.Cycles: cycles}}
		r.Toolchain, r.Target, r.Variant = bench.BuiltinToolchain, target, variant
		r.Shader, r.Status, r.CodeHash = "a", bench.OK, bench.Hash(bytes)
		set.Add(r)
	}
	for _, target := range []string{"rdna2-w32", "gen12-simd8"} {
		add(target, bench.DefaultVariant, 100, 2, 100)
	}
	add("rdna2-w32", "flatten-off", 100, 2, 400)
	add("gen12-simd8", "flatten-off", 25, 0, 100)
	add("rdna2-w32", "mask-opt-off", 90, 2, 100)
	add("gen12-simd8", "mask-opt-off", 999, 2, 999)
	rows, err := compareValues(&set)
	if err != nil {
		t.Fatal(err)
	}
	for _, expected := range []string{"| `flatten` | `off` | 1 | -50.00% | -50.00% | +100.00% |", "| `mask-opt` | `off` | 1 | -10.00% | ~ | ~ |"} {
		if got := formatMarkdown(rows); !strings.Contains(got, expected) {
			t.Errorf("no %s in\n%s", expected, got)
		}
	}
	if winners := slices.DeleteFunc(rows, func(r tableRow) bool { return !r.isBetterThanDefault() }); len(winners) != 1 || winners[0].value != "off" {
		t.Errorf("got the winners %v, expected mask-opt=off alone", winners)
	}
}
